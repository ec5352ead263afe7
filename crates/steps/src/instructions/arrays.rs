//! The elements of arrays.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Release;

use classfile::ElementType;

use super::type_tests::{Quick, Search, Tests};
use crate::machine::memory::{Byte, Char, Double, Float, Live, Long, Reference, Short, Storage, Word};
use crate::machine::places::{Acc, Destination, Imm, Keep, Source, Temp};
use crate::machine::{Effect, Machine, Next};
use crate::{Form, Input, Output, Runnable, Slot, Trap};

step! {
    /// `arraylength` (JVMS §6.5.arraylength): `…, array → …, length`.
    ArrayLength<A = Input, D = Output> { array: A, result: D }
}

impl<A: Source, D: Destination> Effect for ArrayLength<A, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let array = non_null!(machine, self.array.read(machine));
        machine.finish::<N>(&self.result, array.length() as i32)
    }
}

impl Runnable for ArrayLength {
    fn form(&self) -> Option<Form> {
        form!(ArrayLength: (self.array) => [(Slot) (Acc)], (self.result) => [(Keep) (Temp)])
    }
}

/// Reads a step's array and index, and gives the array and the element. It stops the step unless there is one.
macro_rules! element {
    ($step:ident, $machine:ident, $storage:ty) => {{
        let array = non_null!($machine, $step.array.read($machine));
        let index = $step.index.read($machine);
        match array.element::<$storage>(index) {
            Some(element) => (array, element),
            None => return $machine.trap(Trap::IndexOutOfBounds { index, length: array.length() }),
        }
    }};
}

step! {
    /// `iaload` and its kin (JVMS §6.5.iaload): `…, array, index → …, value`.
    ArrayLoad<S = ElementType, A = Input, B = Input, D = Output> { element: S, array: A, index: B, result: D }
}

impl<S: Storage, A: Source, B: Source, D: Destination> Effect for ArrayLoad<S, A, B, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (_, element) = element!(self, machine, S);
        machine.finish::<N>(&self.result, S::load(element))
    }
}

impl Runnable for ArrayLoad {
    fn form(&self) -> Option<Form> {
        form!(ArrayLoad:
            (self.element) => [(Word) (Byte) (Short) (Char) (Long) (Float) (Double)],
            (self.array, self.index) => [(Slot, Slot) (Slot, Imm) (Slot, Acc) (Acc, Slot) (Acc, Imm) (Imm, Slot) (Imm, Acc)],
            (self.result) => [(Keep) (Temp)])
    }
}

step! {
    /// `iastore` and its kin (JVMS §6.5.iastore): `…, array, index, value → …`.
    ///
    /// `bastore` has the element `Boolean`, which stands for both of its kinds of array. `Byte` says that it makes no
    /// difference which this is.
    ArrayStore<S = ElementType, A = Input, B = Input, C = Input> { element: S, array: A, index: B, value: C }
}

impl<S: Storage, A: Source, B: Source, C: Source> Effect for ArrayStore<S, A, B, C> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (_, element) = element!(self, machine, S);
        S::store(element, self.value.read(machine), Release);
        N::go(machine)
    }
}

/// `bastore` keeps only one bit for an array of `boolean` (JVMS §6.5.bastore).
pub(crate) struct ByteOrBoolean;

impl<A: Source, B: Source, C: Source> Effect for ArrayStore<ByteOrBoolean, A, B, C> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (array, element) = element!(self, machine, Byte);
        let mask = if array.class().element_type() == Some(ElementType::Boolean) { 1 } else { -1 };
        Byte::store(element, self.value.read::<i32>(machine) & mask, Release);
        N::go(machine)
    }
}

/// `aastore` checks the value against the array's own type (JVMS §6.5.aastore).
pub(crate) struct Checked<T>(PhantomData<T>);

impl<T: Tests, A: Source, B: Source, C: Source> Effect for ArrayStore<Checked<T>, A, B, C> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (array, element) = element!(self, machine, Reference);
        let value = self.value.read(machine);
        if let Some(value) = Live::new(value) {
            match T::is_subtype(value.class(), array.component()) {
                Some(true) => {}
                Some(false) => return machine.trap(Trap::ArrayStore { actual: value.class() }),
                None => return machine.slow_path::<ArrayStore<Checked<Search>, A, B, C>>(),
            }
        }
        Reference::store(element, value, Release);
        N::go(machine)
    }
}

stands_for!(ElementType { ByteOrBoolean: ElementType::Boolean, Checked<Quick>: ElementType::Reference });

impl Runnable for ArrayStore {
    fn form(&self) -> Option<Form> {
        form!(ArrayStore:
        (self.element) => [(Checked<Quick>) (ByteOrBoolean) (Word) (Byte) (Char) (Long) (Float) (Double)],
        (self.array, self.index, self.value) => [
            (Slot, Slot, Slot) (Slot, Slot, Imm) (Slot, Imm, Slot) (Slot, Imm, Imm)
            (Slot, Slot, Acc) (Slot, Imm, Acc) (Slot, Acc, Slot) (Slot, Acc, Imm)
            (Acc, Slot, Slot) (Acc, Slot, Imm) (Acc, Imm, Slot)
        ])
    }
}
