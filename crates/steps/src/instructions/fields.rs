//! Fields. A static field is one of its class's `java.lang.Class`, so the same steps reach it.
//!
//! `Class::resolve_field` finds the field, `Field::check_use` checks the instruction against it, and the `Reference`
//! storage in `machine/memory.rs` has the collector's barrier.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{self, Release, SeqCst};

use classfile::ElementType;
use runtime::Field;

use crate::declare::StandsFor;
use crate::machine::memory::{Boolean, Byte, Cell, Char, Double, Float, Long, Reference, Short, Storage, Word};
use crate::machine::places::{Acc, Destination, Imm, Keep, Source, Temp};
use crate::machine::{Effect, Machine, Next, operands};
use crate::{Form, Input, Offset, Operands, Output, Rooted, Runnable, Slot};

/// The field of a step, which chooses its form and takes no word. A placeholder has none.
#[derive(Clone, Copy, PartialEq)]
pub struct Member(pub Option<&'static Field>);

impl Operands for Member {
    #[inline(always)]
    fn encode(&self, _: &mut impl FnMut(operands::Word)) {}

    fn print(&self, out: &mut String) {
        out.push_str(&self.0.map_or("?".into(), Field::to_string));
    }
}

step! {
    /// `getfield` and `getstatic` (JVMS §6.5.getfield): `…, object → …, value`.
    GetField<S = Member, A = Input, D = Output> { field: S, offset: Offset, object: A, result: D }
}

impl GetField {
    /// Reads `field`, or is a placeholder without one.
    pub fn new(field: Option<&'static Field>, object: Input, result: Output) -> Self {
        Self { field: Member(field), offset: field.map(Offset::of).unwrap_or_default(), object, result }
    }
}

impl<S: Storage, A: Source, D: Destination> Effect for GetField<S, A, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let object = non_null!(machine, self.object.read(machine));
        machine.finish::<N>(&self.result, S::load(object.field(self.offset)))
    }
}

impl Runnable for GetField {
    fn form(&self) -> Option<Form> {
        let element = self.field.0?.element;
        form!(GetField:
            (element) => [(Word) (Byte) (Short) (Char) (Long) (Float) (Double)],
            (self.object, self.result) => [(Slot, Keep) (Rooted, Keep) (Acc, Keep) (Imm, Keep) (Slot, Temp) (Acc, Temp) (Imm, Temp)])
    }
}

/// A volatile field, whose stores are ordered before later loads too.
pub(crate) struct Volatile<S>(PhantomData<S>);

impl<S: Storage> Storage for Volatile<S> {
    type Value = S::Value;
    const SIZE: usize = S::SIZE;

    #[inline(always)]
    fn load(cell: Cell) -> S::Value {
        S::load(cell)
    }

    #[inline(always)]
    fn store(cell: Cell, value: S::Value, _: Ordering) {
        S::store(cell, value, SeqCst)
    }
}

impl<S: StandsFor<ElementType>> StandsFor<ElementType> for Volatile<S> {
    fn stands_for(element: &ElementType) -> bool {
        S::stands_for(element)
    }
}

step! {
    /// `putfield` and `putstatic` (JVMS §6.5.putfield): `…, object, value → …`.
    PutField<S = Member, A = Input, B = Input> { field: S, offset: Offset, object: A, value: B }
}

impl PutField {
    /// Writes `field`, or is a placeholder without one.
    pub fn new(field: Option<&'static Field>, object: Input, value: Input) -> Self {
        Self { field: Member(field), offset: field.map(Offset::of).unwrap_or_default(), object, value }
    }
}

impl<S: Storage, A: Source, B: Source> Effect for PutField<S, A, B> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let object = non_null!(machine, self.object.read(machine));
        S::store(object.field(self.offset), self.value.read(machine), Release);
        N::go(machine)
    }
}

impl Runnable for PutField {
    fn form(&self) -> Option<Form> {
        let field = self.field.0?;
        if field.is_volatile() {
            return form!(PutField:
                (field.element) => [
                    (Volatile<Reference>) (Volatile<Word>) (Volatile<Boolean>) (Volatile<Byte>) (Volatile<Char>)
                    (Volatile<Long>) (Volatile<Float>) (Volatile<Double>)
                ],
                (self.object, self.value) => [(Slot, Slot) (Rooted, Slot)]);
        }
        form!(PutField:
        (field.element) => [(Reference) (Word) (Boolean) (Byte) (Char) (Long) (Float) (Double)],
        (self.object, self.value) => [
            (Slot, Slot) (Slot, Imm) (Rooted, Slot) (Slot, Acc) (Acc, Slot) (Acc, Imm) (Imm, Slot) (Imm, Acc)
        ])
    }
}
