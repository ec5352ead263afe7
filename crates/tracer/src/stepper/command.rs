//! The stepper's commands. The line mode reads them; the terminal view has keys for them and a prompt.

use std::str::FromStr;

pub(crate) const HELP: &str = "\
step [N]       run one instruction, following calls into your own code
next [N]       run one instruction, and the whole of a call
line [N]       run to the next source line
out            run until this method has returned
into           like step, but follow a call into the JDK too
back [N]       show the step before; step, next and continue go forward again
continue       run to a breakpoint or to the end
break WHERE    12 | Sum.java:12 | Sum.add | @8 | Sum.add@8 | exception [CLASS]
break          list the breakpoints
delete [N]     remove one breakpoint, or all
print [NAME]   the stack and locals, or a value such as this.items[2] or #3
where          the call stack and the monitors held
list           the method's bytecode
thread [N]     list the threads, or switch to one
input TEXT     give the program a line to read; eof ends its input
quit           end the program";

/// How far the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Step,
    Into,
    Next,
    Line,
    Out,
    Continue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Move(Motion, usize),
    Back(usize),
    Break(String),
    Breakpoints,
    Delete(Option<usize>),
    Print(String),
    Where,
    List,
    Threads,
    Thread(String),
    Input(String),
    EndInput,
    Help,
    Quit,
}

impl FromStr for Command {
    type Err = String;

    fn from_str(line: &str) -> Result<Command, String> {
        let line = line.trim_start();
        let (word, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let argument = text.trim();
        let number = || match argument.parse() {
            Ok(number @ 1..) => Ok(number),
            _ if argument.is_empty() => Ok(1),
            _ => Err(format!("{word} takes a number from 1 up, not '{argument}'")),
        };
        Ok(match (word, argument) {
            ("step" | "s", _) => Command::Move(Motion::Step, number()?),
            ("into" | "i", _) => Command::Move(Motion::Into, number()?),
            ("next" | "n" | "over", _) => Command::Move(Motion::Next, number()?),
            ("line" | "l", _) => Command::Move(Motion::Line, number()?),
            ("out" | "o" | "finish", _) => Command::Move(Motion::Out, number()?),
            ("continue" | "c" | "cont" | "run", _) => Command::Move(Motion::Continue, number()?),
            ("back", _) => Command::Back(number()?),
            ("break" | "b", "") => Command::Breakpoints,
            ("break" | "b", _) => Command::Break(argument.to_owned()),
            ("delete", "") => Command::Delete(None),
            ("delete", _) => Command::Delete(Some(number()?)),
            ("print" | "p", _) => Command::Print(argument.to_owned()),
            ("where" | "w" | "bt", _) => Command::Where,
            ("list", _) => Command::List,
            ("thread" | "threads" | "t", "") => Command::Threads,
            ("thread" | "t", _) => Command::Thread(argument.to_owned()),
            ("input", _) => Command::Input(text.to_owned()),
            ("eof", _) => Command::EndInput,
            ("help" | "h" | "?", _) => Command::Help,
            ("quit" | "q" | "exit", _) => Command::Quit,
            _ => return Err(format!("unknown command '{word}'; help lists the commands")),
        })
    }
}
