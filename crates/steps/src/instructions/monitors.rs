//! The fast paths of monitors. The runtime's `lock` module has the rest.

use heap::Ref;

use crate::machine::places::Source;
use crate::machine::{Effect, Machine, Next};
use crate::{Exit, Form, Input, Runnable, Slot};

step! {
    /// `monitorenter`, and the start of a synchronized method (JVMS §6.5.monitorenter): `…, object → …`.
    MonitorEnter<A = Input> { object: A }
}

impl Effect for MonitorEnter<Slot> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let object = non_null!(machine, self.object.read(machine));
        if !machine.thread.held.try_enter(object.object(), machine.fp) {
            return machine.exit(Exit::MonitorEnter { object: object.raw(), next: machine.next() });
        }
        N::go(machine)
    }
}

impl Runnable for MonitorEnter {
    fn form(&self) -> Option<Form> {
        form!(MonitorEnter: (self.object) => [(Slot)])
    }
}

step! {
    /// `monitorexit` (JVMS §6.5.monitorexit): `…, object → …`.
    MonitorExit<A = Input> { object: A }
}

impl Effect for MonitorExit<Slot> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let object = non_null!(machine, self.object.read(machine)).raw();
        if !machine.thread.held.try_exit(Some(object), machine.fp) {
            return machine.exit(Exit::MonitorExit { object, next: machine.next() });
        }
        N::go(machine)
    }
}

impl Runnable for MonitorExit {
    fn form(&self) -> Option<Form> {
        form!(MonitorExit: (self.object) => [(Slot)])
    }
}

step! {
    /// The end of a synchronized method in hot code, which knows that the method holds no other monitor.
    ExitLastMonitor {}
}

impl Effect for ExitLastMonitor {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        if !machine.thread.held.try_exit(None, machine.fp) {
            return machine.exit(Exit::MonitorExit { object: Ref::NULL, next: machine.next() });
        }
        N::go(machine)
    }
}

step! {
    /// Before a return: checks that the frame holds so many monitors, and exits the one of a synchronized method
    /// (JVMS §2.11.10).
    Unlock { monitors: u32 }
}

impl Effect for Unlock {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let held = &machine.thread.held;
        let is_balanced = held.count_in(machine.fp) == self.monitors as usize;
        if !(is_balanced && (self.monitors == 0 || held.try_exit(None, machine.fp))) {
            return machine.exit(Exit::Unlock { next: machine.next() });
        }
        N::go(machine)
    }
}

one_form!(ExitLastMonitor, Unlock);
