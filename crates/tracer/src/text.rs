//! An event as a line of text.

use crate::event::{Action, Event, Frame, Variable};
use crate::value::Show;
use std::fmt::{self, Display, Formatter, Write};
use std::io::IsTerminal;

/// Beyond this depth a line states its depth, so that deep recursion does not make a trace quadratic.
const DEEPEST_INDENT: usize = 32;
const OPERATION_WIDTH: usize = 24;
const STACK_WIDTH: usize = 18;
const SPACES: &str = "                                                                ";

/// The escape sequences around each part of a line.
#[derive(Clone, Copy)]
pub(crate) struct Palette {
    faint: &'static str,
    bold: &'static str,
    stack: &'static str,
    flow: &'static str,
    alarm: &'static str,
    reset: &'static str,
}

impl Palette {
    pub const PLAIN: Palette = Palette { faint: "", bold: "", stack: "", flow: "", alarm: "", reset: "" };
    pub const COLORED: Palette = Palette {
        faint: "\x1b[2m",
        bold: "\x1b[1m",
        stack: "\x1b[36m",
        flow: "\x1b[32m",
        alarm: "\x1b[31m",
        reset: "\x1b[0m",
    };

    /// Colour for a terminal, unless the user has asked for none.
    pub fn for_output(output: &impl IsTerminal) -> Palette {
        if output.is_terminal() && spelling::wants_color() { Palette::COLORED } else { Palette::PLAIN }
    }
}

/// Appends an event's line, without its end.
pub(crate) fn write_event(line: &mut String, event: &Event, palette: Palette) -> fmt::Result {
    let Palette { faint, flow, alarm, reset, .. } = palette;
    if &*event.thread.name != "main" {
        write!(line, "{faint}[{}]{reset} ", event.thread.name)?;
    }
    line.push_str(&SPACES[..2 * event.depth.min(DEEPEST_INDENT)]);
    if event.depth > DEEPEST_INDENT {
        write!(line, "{faint}(depth {}){reset} ", event.depth)?;
    }
    match &event.action {
        Action::Instruction(frame) => write_frame(line, frame, palette),
        action @ (Action::Throw(..) | Action::Catch(..) | Action::Unwind(..)) => write!(line, "{alarm}{action}{reset}"),
        action => write!(line, "{flow}{action}{reset}"),
    }
}

/// Appends an instruction with the stack and locals that it finds.
pub(crate) fn write_frame(line: &mut String, frame: &Frame, palette: Palette) -> fmt::Result {
    let Palette { faint, bold, stack, reset, .. } = palette;
    let instruction = frame.place.instruction();
    let mut digits = itoa::Buffer::new();
    let pc = digits.format(instruction.pc);
    line.extend([
        &SPACES[..3usize.saturating_sub(pc.len())],
        pc,
        ": ",
        bold,
        instruction.op,
        reset,
        " ",
        &instruction.operands,
    ]);
    pad(line, instruction.op.len() + 1 + instruction.operands.len(), OPERATION_WIDTH);
    line.extend([faint, "stack ", reset, stack, "["]);
    let start = line.len();
    Commas(&frame.stack).show(line)?;
    let used = line.len() - start;
    line.extend(["]", reset]);
    pad(line, used, STACK_WIDTH);
    line.extend([faint, "locals ", reset, "{"]);
    Commas(&frame.locals).show(line)?;
    line.write_char('}')
}

fn pad(line: &mut String, used: usize, width: usize) {
    line.push_str(&SPACES[..width.saturating_sub(used).max(2)]);
}

/// A list with commas between its items.
pub(crate) struct Commas<'a, T>(pub &'a [T]);

impl<T: Show> Show for Commas<'_, T> {
    fn show(&self, out: &mut impl Write) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { ", " })?;
            item.show(out)?;
        }
        Ok(())
    }
}

impl<T: Show> Display for Commas<'_, T> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.show(out)
    }
}

impl Show for Variable {
    fn show(&self, out: &mut impl Write) -> fmt::Result {
        out.write_str(self.name).and(out.write_char('=')).and(self.value.show(out))
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Action::Instruction(frame) => out.write_str(&frame.place.instruction().text()),
            Action::Call(method, arguments) => {
                let (class, name) = (crate::printable(&method.class), crate::printable(&method.name));
                write!(out, "call {class}.{name}({})", Commas(arguments))
            }
            Action::Return(method, Some(value)) => write!(out, "return {value} from {}", method.label()),
            Action::Return(method, None) => write!(out, "return from {}", method.label()),
            Action::Throw(place, exception) => write!(out, "throw {exception} in {}", place.method.label()),
            Action::Catch(place, exception) => {
                write!(out, "catch {exception} in {} at {}", place.method.label(), place.instruction().pc)
            }
            Action::Unwind(method, exception) => write!(out, "unwind {} with {exception}", method.label()),
            Action::Initialize(class) => write!(out, "initialize class {}", crate::printable(class)),
            Action::Lock(object) => write!(out, "lock monitor of {object}"),
            Action::Unlock(object) => write!(out, "unlock monitor of {object}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::addition;

    fn line(event: &Event) -> String {
        let mut line = String::new();
        write_event(&mut line, event, Palette::PLAIN).unwrap();
        line
    }

    #[test]
    fn an_instruction_shows_its_stack_and_locals() {
        let expected = "    8: iadd                    stack [95, 27]            locals {a=95, b=27}";
        assert_eq!(line(&addition()), expected);
    }

    #[test]
    fn depth_does_not_lengthen_lines_without_end() {
        let line = line(&Event { depth: 100_000, ..addition() });
        assert!(line.len() < 200 && line.contains("(depth 100000)"), "{line}");
    }
}
