//! The operands of steps as handlers see them: one type for each place where a value can be.

use classfile::Kind;

use super::Machine;
use super::operands::{Input, Inputs, Label, Output, Rooted, Slot};
use super::scalar::Scalar;
use crate::declare::StandsFor;

/// Where a handler finds a value.
pub(crate) trait Source: 'static {
    fn read<T: Scalar>(&self, machine: Machine) -> T;
}

/// [`Input::Acc`].
pub(crate) struct Acc;

/// [`Input::Imm`], and [`Input::Object`].
#[repr(transparent)]
pub(crate) struct Imm(i32);

/// [`Input::Wide`].
#[repr(C, packed(4))]
pub(crate) struct Wide(u64);

impl Source for Slot {
    #[inline(always)]
    fn read<T: Scalar>(&self, machine: Machine) -> T {
        machine.read(*self)
    }
}

impl Source for Acc {
    #[inline(always)]
    fn read<T: Scalar>(&self, machine: Machine) -> T {
        T::accumulated(machine.accumulators)
    }
}

impl Source for Imm {
    #[inline(always)]
    fn read<T: Scalar>(&self, _: Machine) -> T {
        T::from_bits(i64::from(self.0) as u64)
    }
}

impl Source for Wide {
    #[inline(always)]
    fn read<T: Scalar>(&self, _: Machine) -> T {
        T::from_bits(self.0)
    }
}

impl Source for Rooted {
    #[inline(always)]
    fn read<T: Scalar>(&self, _: Machine) -> T {
        T::from_bits(self.get().to_bits())
    }
}

// A value that has no place yet can always be given a slot.
stands_for!(Input {
    Slot: Input::Slot(_) | Input::Value(_),
    Acc: Input::Acc,
    Imm: Input::Imm(_) | Input::Object(_),
    Wide: Input::Wide(_),
    Rooted: Input::Rooted(_),
});

/// Where a handler puts a result, besides the accumulator.
pub(crate) trait Destination: 'static {
    fn write(&self, machine: Machine, bits: u64);
}

/// [`Output::Keep`].
#[repr(transparent)]
pub(crate) struct Keep(pub Slot);

/// [`Output::Temp`].
pub(crate) struct Temp;

impl Destination for Keep {
    #[inline(always)]
    fn write(&self, machine: Machine, bits: u64) {
        machine.set(self.0, bits);
    }
}

impl Destination for Temp {
    #[inline(always)]
    fn write(&self, _: Machine, _: u64) {}
}

stands_for!(Output { Keep: Output::Keep(_) | Output::Value(_), Temp: Output::Temp });

/// Where a handler finds the slots of a list of arguments.
pub(crate) trait Slots: 'static {
    fn slots(&self) -> &[Slot];
}

/// More than [`Inputs::MOST_INLINE`] slots.
#[repr(C)]
pub(crate) struct Many {
    count: u32,
    table: super::Table,
}

impl<const COUNT: usize> Slots for [Slot; COUNT] {
    #[inline(always)]
    fn slots(&self) -> &[Slot] {
        self
    }
}

impl Slots for Many {
    #[inline(always)]
    fn slots(&self) -> &[Slot] {
        self.table.entries(self.count)
    }
}

impl<const COUNT: usize> StandsFor<Inputs> for [Slot; COUNT] {
    #[inline(always)]
    fn stands_for(inputs: &Inputs) -> bool {
        inputs.0.len() == COUNT && inputs.0.iter().all(Slot::stands_for)
    }
}

stands_for!(Inputs { Many: inputs if inputs.0.len() > Inputs::MOST_INLINE && inputs.0.iter().all(Slot::stands_for) });

/// The address that a [`Label`] was given.
pub(crate) type Target = runtime::Ip;

stands_for!(Label { Target: _ });

// Steps that only compare or move a reference treat it as an int.
stands_for!(Kind { i32: Kind::Int | Kind::Reference, i64: Kind::Long, f32: Kind::Float, f64: Kind::Double });
