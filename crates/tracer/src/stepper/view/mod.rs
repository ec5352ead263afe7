//! The stepper's terminal view: its loop, and what each key does.

mod draw;
mod panes;
mod terminal;

pub(super) use terminal::is_open;
pub use terminal::restore_terminal;

use super::breakpoint::Breakpoint;
use super::command::{Command, Motion};
use super::state::{State, Status};
use super::{Leaving, Stepper};
use crate::sources::Sources;
use crate::value::ObjectId;
use panes::{Pane, Row, Target};
use ratatui::buffer::Buffer;
use ratatui::termion::event::Key;
use std::collections::{BTreeSet, VecDeque};
use std::fs::File;
use std::io;
use std::time::Duration;
use terminal::Terminal;

/// How often the view looks for new output and a new window size.
const REFRESH: Duration = Duration::from_millis(50);
const PAGE: isize = 8;
/// A JVM that a signal ends exits with this status plus the signal's number.
const SIGNALLED: std::ops::RangeInclusive<i32> = 129..=159;

const KEYS: &str = "\
▶ marks what runs next, and » what the last move changed.

s or →       step: run one instruction, following calls into your own code
← or p       show the step before; moving forward retraces the same steps
n            next: run one instruction, and the whole of a call
l            run to the next source line
o            out: run until this method has returned
i            into: like step, but follow a call into the JDK too
c            continue to a breakpoint or to the end; Ctrl-C pauses
Tab, ↑ ↓     choose a pane, and a row in it
Enter        open or close the chosen object or array
b            set or clear a breakpoint on the chosen line or instruction
t            switch to the next thread
q            quit
:            type a command:
  break Sum.add   break Sum.java:12   break @8   break exception [CLASS]
  break (lists them)   delete [N]   print this.items[2]   step 100
  thread [N]   input TEXT (a line for the program to read)   eof";

pub(super) fn run(stepper: &Stepper, sources: &Sources, keyboard: File) -> io::Result<Leaving> {
    let opened = Terminal::open(keyboard);
    let mut terminal = opened.inspect_err(|error| crate::warn(format_args!("cannot use the terminal: {error}")))?;
    let mut view = View::new(sources);
    let mut keys = VecDeque::new();
    loop {
        // Most moves end at once. Waiting for that keeps fast typing in step, and the screen from flickering.
        let state = stepper.settle(if keys.is_empty() { REFRESH } else { 2 * super::HOLD_TIMEOUT });
        if matches!(state.status(), Status::Ended(status) if SIGNALLED.contains(&status)) {
            return Ok(Leaving::LetRun);
        }
        let mut picture = Buffer::empty(terminal.area());
        view.follow(&state);
        view.draw(&state, &mut picture);
        drop(state);
        terminal.show(picture)?;
        match keys.pop_front() {
            Some(key) if stepper.update(|state| view.press(key, state)) == Some(Leaving::Quit) => {
                return Ok(Leaving::Quit);
            }
            Some(_) => {}
            None => keys.extend(terminal.keys(REFRESH)?),
        }
    }
}

/// What the view remembers besides the stepper's state.
struct View<'a> {
    sources: &'a Sources,
    focus: Pane,
    /// The chosen row of the focused pane, once the user has chosen one.
    cursor: Option<usize>,
    opened: BTreeSet<ObjectId>,
    /// The number of the step that the cursor was set in.
    step_number: usize,
    /// What has been typed at the prompt, while that is open.
    typed: Option<String>,
    /// Whether the prompt is for the program's input rather than for a command.
    types_input: bool,
    answer: Result<Vec<String>, String>,
}

impl<'a> View<'a> {
    fn new(sources: &'a Sources) -> View<'a> {
        View {
            sources,
            focus: Pane::Source,
            cursor: None,
            opened: BTreeSet::new(),
            step_number: 0,
            typed: None,
            types_input: false,
            answer: Ok(Vec::new()),
        }
    }

    /// Catches up with the program.
    fn follow(&mut self, state: &State) {
        let has_moved = std::mem::replace(&mut self.step_number, state.history.number()) != self.step_number;
        if has_moved && self.focus != Pane::Variables {
            self.cursor = None;
        }
        let awaits_input = state.status() == Status::AwaitingInput;
        if awaits_input != self.types_input {
            (self.types_input, self.typed) = (awaits_input, awaits_input.then(String::new));
        }
    }

    fn press(&mut self, key: Key, state: &mut State) -> Option<Leaving> {
        let answer = std::mem::replace(&mut self.answer, Ok(Vec::new()));
        if answer.is_ok_and(|lines| lines.len() > 1) {
            return None;
        }
        let command = if self.typed.is_some() { self.edit(key) } else { self.command_for(key, state) }?;
        if command == Command::Quit {
            return Some(Leaving::Quit);
        }
        self.answer = state.execute(command);
        // The program may ask again before the view has seen it satisfied.
        self.types_input &= self.typed.is_some();
        None
    }

    fn edit(&mut self, key: Key) -> Option<Command> {
        match key {
            Key::Char('\n') if self.types_input => return self.typed.take().map(Command::Input),
            Key::Char('\n') => {
                let line = self.typed.take().filter(|line| !line.trim().is_empty())?;
                match line.parse() {
                    Ok(command) => return Some(command),
                    Err(error) => self.answer = Err(error),
                }
            }
            Key::Ctrl('d') if self.types_input => return self.typed.take().and(Some(Command::EndInput)),
            Key::Ctrl('c') if self.types_input => return Some(Command::Quit),
            Key::Esc | Key::Ctrl('c') if !self.types_input => self.typed = None,
            Key::Backspace | Key::Ctrl('h') => {
                self.typed.as_mut()?.pop();
            }
            Key::Char(character) => self.typed.as_mut()?.push(character),
            _ => {}
        }
        None
    }

    fn command_for(&mut self, key: Key, state: &mut State) -> Option<Command> {
        let once = |motion| Some(Command::Move(motion, 1));
        match key {
            Key::Char('s' | ' ') | Key::Right => return once(Motion::Step),
            Key::Char('n') => return once(Motion::Next),
            Key::Char('l') => return once(Motion::Line),
            Key::Char('o') => return once(Motion::Out),
            Key::Char('i') => return once(Motion::Into),
            Key::Char('c') => return once(Motion::Continue),
            Key::Char('p') | Key::Left | Key::Backspace => return Some(Command::Back(1)),
            Key::Ctrl('c') if state.status() == Status::Running && !state.is_interrupted() => state.interrupt(),
            Key::Char('q') | Key::Ctrl('c' | 'd') => return Some(Command::Quit),
            Key::Char('t') => return self.next_thread(state),
            Key::Char('b') => return self.toggle_breakpoint(state),
            Key::Char('\n') => return self.activate(state),
            Key::Char(':') => self.typed = Some(String::new()),
            Key::Char('?' | 'h') | Key::F(1) => self.answer = Ok(KEYS.lines().map(str::to_owned).collect()),
            Key::Char('\t') => (self.focus, self.cursor) = (self.focus.after(1), None),
            Key::BackTab => (self.focus, self.cursor) = (self.focus.after(Pane::ALL.len() - 1), None),
            Key::Up => self.move_cursor(-1, state),
            Key::Down => self.move_cursor(1, state),
            Key::PageUp => self.move_cursor(-PAGE, state),
            Key::PageDown => self.move_cursor(PAGE, state),
            _ => {}
        }
        None
    }

    /// The row of a pane that the cursor is on, or else the one that matters most.
    fn chosen(&self, pane: Pane, rows: &[Row]) -> usize {
        let last = rows.len().saturating_sub(1);
        let natural = || {
            if pane == Pane::Output {
                last
            } else {
                rows.iter().position(|row| row.is_current || row.is_changed).unwrap_or(0)
            }
        };
        self.cursor.filter(|_| pane == self.focus).unwrap_or_else(natural).min(last)
    }

    fn move_cursor(&mut self, distance: isize, state: &State) {
        self.cursor = Some(self.chosen(self.focus, &self.rows(self.focus, state)).saturating_add_signed(distance));
    }

    fn target(&self, state: &State) -> Option<Target> {
        let rows = self.rows(self.focus, state);
        rows.get(self.chosen(self.focus, &rows))?.target
    }

    fn activate(&mut self, state: &State) -> Option<Command> {
        match self.target(state) {
            Some(Target::Object(id)) => {
                let was_open = self.opened.remove(&id);
                if !was_open {
                    self.opened.insert(id);
                }
            }
            _ => self.answer = Err("Enter opens an object: choose one with Tab and ↑ ↓".to_owned()),
        }
        None
    }

    fn toggle_breakpoint(&mut self, state: &State) -> Option<Command> {
        let text = match self.target(state) {
            Some(Target::Line(line)) => line.to_string(),
            Some(Target::Offset(pc)) => format!("@{pc}"),
            _ => {
                self.typed = Some("break ".to_owned());
                return None;
            }
        };
        let breakpoint = Breakpoint::parse(&text, &state.history.shown()?.frame.place).ok()?;
        Some(state.number_of(&breakpoint).map_or(Command::Break(text), |number| Command::Delete(Some(number))))
    }

    fn next_thread(&mut self, state: &State) -> Option<Command> {
        let shown = state.history.shown()?.thread.id;
        let next = state.held.range(shown + 1..).chain(state.held.range(..shown)).next();
        if next.is_none() {
            self.answer = Err("no other thread is in your code".to_owned());
        }
        next.map(|(id, _)| Command::Thread(id.to_string()))
    }
}
