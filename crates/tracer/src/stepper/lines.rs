//! The stepper for scripts and pipes: a command a line in, plain text out.

use super::command::Command;
use super::state::{State, Status};
use super::{Leaving, Stepper};
use crate::sources::Sources;
use crate::text::{self, Palette};
use std::io::{self, BufRead, Write};

pub(super) fn run(
    stepper: &Stepper,
    sources: &Sources,
    commands: impl BufRead,
    mut out: impl Write,
) -> io::Result<Leaving> {
    let mut lines = commands.split(b'\n');
    let mut has_moved = true;
    loop {
        let state = stepper.wait_while(|state| state.status() == Status::Running);
        let status = state.status();
        let report = match status {
            Status::Ended(code) => format!("the program has ended with exit status {code}\n"),
            Status::Stopped if has_moved => describe_stop(&state, sources),
            _ => String::new(),
        };
        drop(state);
        out.write_all(report.as_bytes())?;
        let line = if let Status::Ended(_) = status { None } else { lines.next().transpose()? };
        let Some(line) = line else { return Ok(Leaving::LetRun) };
        let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(&line));
        let command = match (line.parse(), status) {
            (Ok(Command::Quit), _) => return Ok(Leaving::Quit),
            (Ok(command @ (Command::Input(_) | Command::EndInput)), _) => Ok(command),
            // Lines are taken in the order in which they are needed, by the stepper or by the program.
            (_, Status::AwaitingInput) => Ok(Command::Input(line.into_owned())),
            (_, _) if line.trim().is_empty() => Err(None),
            (command, _) => command.map_err(Some),
        };
        let moves = matches!(command, Ok(Command::Move(..) | Command::Back(_) | Command::Thread(_)));
        let answer = command.and_then(|command| stepper.update(|state| state.execute(command)).map_err(Some));
        has_moved = (moves && answer.is_ok()) || status == Status::AwaitingInput;
        for line in answer.unwrap_or_else(|error| error.iter().map(|error| format!("error: {error}")).collect()) {
            writeln!(out, "{}", crate::printable(&line))?;
        }
    }
}

fn describe_stop(state: &State, sources: &Sources) -> String {
    let Some(step) = state.history.shown() else { return String::new() };
    let (place, mut report) = (&step.frame.place, String::new());
    step.notes.iter().for_each(|note| report.extend([note.as_str(), "\n"]));
    let thread = if &*step.thread.name == "main" { String::new() } else { format!("[{}] ", step.thread.name) };
    report.extend([thread.as_str(), step.calls.first().map_or("", |call| &**call)]);
    let source = sources.of(&place.method).zip(place.instruction().line);
    if let Some(line) = source.as_ref().and_then(|(source, line)| source.get(usize::from(*line).checked_sub(1)?)) {
        report.extend(["    ", line.trim()]);
    }
    report.push('\n');
    // Writing to a string cannot fail.
    _ = text::write_frame(&mut report, &step.frame, Palette::PLAIN);
    report + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::step;
    use crate::stepper::Release;

    /// The offsets of the stops that the commands lead to while a thread runs `Sum.printSth`.
    fn stops(commands: &str) -> Vec<u32> {
        let (stepper, mut out) = (Stepper::new(None).unwrap(), Vec::new());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for step in (0..8).map(step) {
                    while stepper.must_wait((&step).into(), &[]) && stepper.hold(step.clone(), &[]) != Release::Run {}
                }
                stepper.close(0);
            });
            run(&stepper, &Sources::new(&[], "".as_ref()), commands.as_bytes(), &mut out).unwrap();
            stepper.let_run();
        });
        String::from_utf8(out).unwrap().lines().filter_map(|line| line.split_once(':')?.0.trim().parse().ok()).collect()
    }

    #[test]
    fn each_move_reports_where_it_stopped() {
        assert_eq!(stops("step\r\n\nnext 2\nline\nnonsense\nout\nstep"), [0, 2, 5, 6]);
        assert_eq!(stops("break @8\nbreak 4\ncontinue\ncontinue\ncontinue"), [0, 3, 8]);
    }

    #[test]
    fn going_forward_retraces_the_history_before_it_runs_on() {
        assert_eq!(stops("back\nstep 3\nback 2\nstep\nstep 2\nback 99\nline"), [0, 5, 2, 3, 6, 0, 3]);
    }
}
