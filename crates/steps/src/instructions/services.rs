//! Steps that stand for no instruction, and hand over to the driver.

use std::sync::atomic::Ordering::Relaxed;

use super::profile::Counters;
use crate::machine::places::Target;
use crate::machine::{Effect, Machine, Next, routine_at};
use crate::{ClassRef, Exit, Form, Label, Runnable, Slot};

step! {
    /// The body of a native method, whose arguments are the frame's first slots.
    Native { result: Slot }
}

impl Effect for Native {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Native { result: self.result, next: machine.next() })
    }
}

step! {
    /// Offers a method's work to its routine in Rust. If that declines, the bytecode starts at `declined`.
    Routine<J = Label> { function: u32, declined: J, result: Slot }
}

impl Routine {
    /// The step for `routine`.
    pub fn new(routine: runtime::Routine, declined: Label, result: Slot) -> Self {
        Self { function: routine as usize as u32, declined, result }
    }
}

impl Effect for Routine<Target> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let Self { function, declined, result } = *self;
        machine.exit(Exit::Routine { routine: routine_at(function), result, next: machine.next(), declined })
    }
}

impl Runnable for Routine {
    fn form(&self) -> Option<Form> {
        form!(Routine<Target>)
    }
}

step! {
    /// The start of an observed method.
    Entered {}
}

impl Effect for Entered {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Entered { next: machine.next() })
    }
}

step! {
    /// What comes before each instruction of an observed method.
    Observe {}
}

impl Effect for Observe {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Observe { next: machine.next() })
    }
}

step! {
    /// Where hot code has nothing for what comes next, as that had never run.
    Unexplored {}
}

impl Effect for Unexplored {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Unexplored)
    }
}

step! {
    /// Where a *guard* goes: a branch of hot code that is expected never to be taken.
    Leave {}
}

impl Effect for Leave {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Leave)
    }
}

step! {
    /// In stress mode, a [`Leave`] the first time that it is passed, and the second, fourth, eighth and so on.
    MaybeLeave { passes: Counters<1> }
}

impl Effect for MaybeLeave {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let passes = self.passes.0[0].fetch_add(1, Relaxed).wrapping_add(1);
        if passes.is_power_of_two() { machine.exit(Exit::StressLeave) } else { N::go(machine) }
    }
}

step! {
    /// Lets hot code use a class that was still being initialised when the code was made (JVMS §5.5). Any thread that
    /// would have to wait for that leaves.
    CheckInitialized { class: ClassRef }
}

impl Effect for CheckInitialized {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let class = self.class.get();
        let is_usable = class.is_initialized() || class.is_being_initialized_by(machine.thread);
        if is_usable { N::go(machine) } else { machine.exit(Exit::Leave) }
    }
}

one_form!(Native, Entered, Observe, Unexplored, Leave, MaybeLeave, CheckInitialized);
