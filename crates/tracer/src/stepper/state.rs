//! What the stepper knows, and what each command does to it.

use super::breakpoint::Breakpoint;
use super::command::{Command, HELP, Motion};
use super::goal::{Goal, Move};
use super::history::History;
use super::input::ProgramInput;
use crate::output::Output;
use crate::step::{Notes, Step};
use crate::text::Commas;
use crate::value::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

/// What the program is doing, as the user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    Stopped,
    AwaitingInput,
    Ended(i32),
}

pub(crate) struct State {
    pub goal: Goal,
    pub history: History,
    /// By their numbers.
    pub breakpoints: BTreeMap<usize, Breakpoint>,
    /// Where each thread that waits for the user stands, by its id.
    pub held: BTreeMap<u64, Arc<Step>>,
    /// The exception that was last stopped at, and the depth of that stop.
    pub last_throw: Option<(Value, usize)>,
    pub notes: Notes,
    pub output: Output,
    pub input: ProgramInput,
    pub awaits_input: bool,
    pub exit_status: Option<i32>,
}

impl State {
    pub fn new(entry_method: Option<String>, input: ProgramInput) -> State {
        State {
            goal: Goal::Program(entry_method),
            history: History::default(),
            breakpoints: BTreeMap::new(),
            held: BTreeMap::new(),
            last_throw: None,
            notes: Notes::default(),
            output: Output::default(),
            input,
            awaits_input: false,
            exit_status: None,
        }
    }

    pub fn status(&self) -> Status {
        match (self.exit_status, &self.goal) {
            (Some(status), _) => Status::Ended(status),
            (None, Goal::Reached) => Status::Stopped,
            _ if self.awaits_input => Status::AwaitingInput,
            _ => Status::Running,
        }
    }

    /// Carries out a command and gives its answer. Quitting is left to the caller.
    pub fn execute(&mut self, command: Command) -> Result<Vec<String>, String> {
        let shown = self.history.shown().ok_or("the program has not started")?.clone();
        match command {
            Command::Move(motion, count) => self.advance(motion, count)?,
            Command::Back(count) if self.history.back(count) => {}
            Command::Back(_) => return Err("there is no earlier step".to_owned()),
            Command::Break(text) => return Ok(vec![self.add(Breakpoint::parse(&text, &shown.frame.place)?)]),
            Command::Breakpoints if self.breakpoints.is_empty() => return Err("there are no breakpoints".to_owned()),
            Command::Breakpoints => return Ok(self.breakpoints.iter().map(describe_breakpoint).collect()),
            Command::Delete(None) => self.breakpoints.clear(),
            Command::Delete(Some(number)) => {
                self.breakpoints.remove(&number).ok_or_else(|| format!("there is no breakpoint {number}"))?;
            }
            Command::Print(path) => return print(&shown, &path),
            Command::Where => return Ok(call_stack(&shown)),
            Command::List => return Ok(listing(&shown)),
            Command::Threads => return Ok(self.threads(&shown)),
            Command::Thread(name) => self.switch_thread(&name)?,
            Command::Input(line) => {
                self.input.send(&line)?;
                self.output.push(format!("{line}\n").as_bytes());
                self.awaits_input = false;
            }
            Command::EndInput => {
                self.input.end();
                self.awaits_input = false;
            }
            Command::Help => return Ok(HELP.lines().map(str::to_owned).collect()),
            Command::Quit => {}
        }
        Ok(Vec::new())
    }

    /// Moves through the history while there is any ahead, and then lets the program run.
    fn advance(&mut self, motion: Motion, count: usize) -> Result<(), String> {
        for repeats in (0..count).rev() {
            let Some(from) = self.history.shown().cloned() else { break };
            let is_breakpoint = |step: &Step| self.breakpoints.values().any(|each| each.is_at(&step.frame.place));
            let is_wanted =
                |step: &Step| motion == Motion::Step || motion.ends_at(&from, step.into()) || is_breakpoint(step);
            if self.history.forward_to(is_wanted) {
                continue;
            }
            let latest = self.history.latest().filter(|latest| latest.thread.id != from.thread.id);
            let from = latest.cloned().unwrap_or(from);
            return match self.status() {
                Status::Stopped => {
                    self.goal = Goal::Move(Move { motion, from, repeats, started: Instant::now() });
                    Ok(())
                }
                Status::Ended(_) => Err("the program has ended".to_owned()),
                Status::Running | Status::AwaitingInput => Err("the program is running".to_owned()),
            };
        }
        Ok(())
    }

    /// Stops at the program's next instruction.
    pub fn interrupt(&mut self) {
        if matches!(self.goal, Goal::Move(_)) {
            self.goal = Goal::Program(None);
        }
    }

    pub fn is_interrupted(&self) -> bool {
        matches!(self.goal, Goal::Program(_))
    }

    fn add(&mut self, breakpoint: Breakpoint) -> String {
        let next = self.breakpoints.last_key_value().map_or(1, |(last, _)| last + 1);
        let number = self.number_of(&breakpoint).unwrap_or(next);
        describe_breakpoint((&number, self.breakpoints.entry(number).or_insert(breakpoint)))
    }

    pub fn number_of(&self, breakpoint: &Breakpoint) -> Option<usize> {
        self.breakpoints.iter().find(|(_, other)| *other == breakpoint).map(|(number, _)| *number)
    }

    fn threads(&self, shown: &Step) -> Vec<String> {
        let describe = |step: &Arc<Step>| {
            let mark = if step.thread.id == shown.thread.id { '>' } else { ' ' };
            format!("{mark} {} {} in {}", step.thread.id, step.thread.name, step.frame.place.method.label())
        };
        self.held.values().map(describe).collect()
    }

    fn switch_thread(&mut self, name: &str) -> Result<(), String> {
        let mut threads = self.held.values().map(|step| &step.thread).filter(|_| self.exit_status.is_none());
        let thread = threads.find(|thread| &*thread.name == name || name.parse() == Ok(thread.id));
        self.goal = Goal::Thread(thread.ok_or_else(|| format!("no thread {name} is stopped in your code"))?.id);
        Ok(())
    }
}

pub(crate) fn describe_breakpoint((number, breakpoint): (&usize, &Breakpoint)) -> String {
    format!("breakpoint {number} {breakpoint}")
}

fn print(step: &Step, path: &str) -> Result<Vec<String>, String> {
    let stack = format!("stack [{}]", Commas(&step.frame.stack));
    let describe = |indent, name: &str, value| format!("{indent}{name} = {}", step.preview(value));
    let locals = step.frame.locals.iter().map(|local| describe("", local.name, &local.value));
    let statics = step.statics.iter().map(|field| describe("static ", field.name, &field.value));
    let value = match (step.evaluate(path), path) {
        (Ok(value), _) => value,
        (_, "") => return Ok([stack].into_iter().chain(locals).chain(statics).collect()),
        (_, "stack") => return Ok(vec![stack]),
        (_, "locals") => return Ok(locals.collect()),
        (Err(error), _) => return Err(error),
    };
    let mut lines = vec![format!("{path} = {value}")];
    if let Some(contents) = step.contents(&value) {
        lines.extend(contents.members.iter().map(|member| describe("  ", member.name, &member.value)));
        lines.extend((contents.omitted > 0).then(|| format!("  and {} more", contents.omitted)));
    }
    Ok(lines)
}

fn call_stack(step: &Step) -> Vec<String> {
    let calls = step.calls.iter().map(|call| format!("  at {call}"));
    calls.chain(step.monitors.iter().map(|monitor| format!("  holds the monitor of {monitor}"))).collect()
}

fn listing(step: &Step) -> Vec<String> {
    let place = &step.frame.place;
    let mark = |index| if index == place.index { '>' } else { ' ' };
    let instructions = place.method.instructions.iter().enumerate();
    instructions.map(|(index, each)| format!("{} {:>3}: {}", mark(index), each.pc, each.text())).collect()
}
