//! Making objects.

use crate::machine::places::{Acc, Imm, Keep, Many, Slots, Source};
use crate::machine::{Effect, Machine, Next};
use crate::{ClassRef, Exit, Form, Input, Inputs, Output, Runnable, Slot};

step! {
    /// `new` (JVMS §6.5.new): `… → …, object`. The class has been initialised.
    New<D = Output> { class: ClassRef, result: D }
}

impl Effect for New<Keep> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let class = self.class.get();
        match crate::machine::memory::new_instance(machine.thread, class) {
            Some(object) => machine.finish::<N>(&self.result, object),
            None => machine.exit(Exit::NewInstance { class, result: self.result.0, next: machine.next() }),
        }
    }
}

impl Runnable for New {
    fn form(&self) -> Option<Form> {
        form!(New: (self.result) => [(Keep)])
    }
}

step! {
    /// `newarray` and `anewarray` (JVMS §6.5.newarray): `…, length → …, array`. The class is the array's own.
    NewArray<A = Input, D = Output> { class: ClassRef, length: A, result: D }
}

impl<A: Source> Effect for NewArray<A, Keep> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (class, length) = (self.class.get(), self.length.read::<i32>(machine));
        match crate::machine::memory::new_array(machine.thread, class, length as u32) {
            Some(array) => machine.finish::<N>(&self.result, array),
            None => machine.exit(Exit::NewArray { class, length, result: self.result.0, next: machine.next() }),
        }
    }
}

impl Runnable for NewArray {
    fn form(&self) -> Option<Form> {
        form!(NewArray: (self.length) => [(Slot) (Acc) (Imm)], (self.result) => [(Keep)])
    }
}

step! {
    /// `multianewarray` (JVMS §6.5.multianewarray): `…, lengths → …, array`.
    NewMultiArray<A = Inputs, D = Output> { class: ClassRef, lengths: A, result: D }
}

impl<A: Slots> Effect for NewMultiArray<A, Keep> {
    #[inline(always)]
    fn run<N: Next>(&'static self, machine: Machine) {
        let (class, lengths) = (self.class.get(), self.lengths.slots());
        machine.exit(Exit::NewMultiArray { class, lengths, result: self.result.0, next: machine.next() })
    }
}

impl Runnable for NewMultiArray {
    fn form(&self) -> Option<Form> {
        form!(NewMultiArray:
            (self.lengths) => [([Slot; 1]) ([Slot; 2]) ([Slot; 3]) ([Slot; 4]) ([Slot; 5]) ([Slot; 6]) ([Slot; 7]) ([Slot; 8]) (Many)],
            (self.result) => [(Keep)])
    }
}

step! {
    /// The end of `Object.<init>`, from where on an object is to be finalized if its class says so (JLS §12.6.1).
    Constructed { object: Slot }
}

impl Effect for Constructed {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let object = non_null!(machine, self.object.read(machine));
        if object.class().is_finalizable() {
            return machine.exit(Exit::RegisterFinalizer { object: object.raw(), next: machine.next() });
        }
        N::go(machine)
    }
}

one_form!(Constructed);

step! {
    /// What is left of a call whose method was inlined: the test of its receiver.
    NullCheck<A = Input> { object: A }
}

impl<A: Source> Effect for NullCheck<A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        non_null!(machine, self.object.read(machine));
        N::go(machine)
    }
}

impl Runnable for NullCheck {
    fn form(&self) -> Option<Form> {
        form!(NullCheck: (self.object) => [(Slot) (Acc)])
    }
}
