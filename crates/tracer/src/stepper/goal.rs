//! Where the program is to stop next.

use super::command::Motion;
use crate::event::Place;
use crate::step::Step;
use std::sync::Arc;
use std::time::Instant;

/// As much of a step as decides whether to stop there. It is cheap to make.
#[derive(Clone, Copy)]
pub(crate) struct Position<'a> {
    pub thread: u64,
    pub depth: usize,
    pub place: &'a Place,
}

impl<'a> From<&'a Step> for Position<'a> {
    fn from(step: &'a Step) -> Position<'a> {
        Position { thread: step.thread.id, depth: step.depth, place: &step.frame.place }
    }
}

pub(crate) enum Goal {
    /// The program has stopped.
    Reached,
    /// Any thread's next instruction in the program's own code, or only in a method of this name.
    Program(Option<String>),
    /// Where this thread is now.
    Thread(u64),
    Move(Move),
    /// The user has left, and the program runs to its end.
    Never,
}

pub(crate) struct Move {
    pub motion: Motion,
    pub from: Arc<Step>,
    /// How many more such moves follow.
    pub repeats: usize,
    pub started: Instant,
}

impl Goal {
    pub fn is_at(&self, position: Position) -> bool {
        let method = &position.place.method;
        match self {
            Goal::Reached | Goal::Never => false,
            Goal::Program(name) => !method.in_jdk() && name.as_ref().is_none_or(|name| *name == method.name),
            Goal::Thread(thread) => *thread == position.thread,
            Goal::Move(Move { motion, from, .. }) => motion.ends_at(from, position),
        }
    }
}

impl Motion {
    /// Whether a move that starts at `from` can end in the JDK's code.
    pub fn shows_jdk(self, from: &Step) -> bool {
        self == Motion::Into || (self != Motion::Continue && from.frame.place.method.in_jdk())
    }

    pub fn ends_at(self, from: &Step, to: Position) -> bool {
        let start = &from.frame.place;
        // The JDK also runs to load classes and link call sites. Only the method that was called is of interest.
        let is_callee = || start.instruction().callee.as_ref() == Some(&to.place.method.name);
        let is_shown = !to.place.method.in_jdk() || (self.shows_jdk(from) && (to.depth <= from.depth || is_callee()));
        let is_other_line = || {
            let line = to.place.instruction().line;
            line.is_none() || line != start.instruction().line || to.place.index <= start.index
        };
        let is_far_enough = match self {
            Motion::Step | Motion::Into => true,
            Motion::Next => to.depth <= from.depth,
            Motion::Line => to.depth < from.depth || (to.depth == from.depth && is_other_line()),
            Motion::Out => to.depth < from.depth,
            Motion::Continue => false,
        };
        to.thread == from.thread.id && is_shown && is_far_enough
    }
}
