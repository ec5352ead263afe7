//! The operands of steps as lowering holds them, and the words that they are encoded as.

use std::fmt::Write;

use classfile::{ElementType, Kind};
use runtime::{Class, Field, Root};
use smallvec::SmallVec;

/// One operand, or all those of a step.
pub trait Operands {
    /// Gives the words, in the order in which handlers expect them.
    fn encode(&self, out: &mut impl FnMut(Word));

    /// Adds a description for people.
    fn print(&self, out: &mut String);

    /// Shows each value that is read.
    #[inline(always)]
    fn for_each_input(&self, _visit: &mut impl FnMut(Input)) {}

    /// Lets each value that is read be replaced.
    #[inline(always)]
    fn rewrite_inputs(&mut self, _rewrite: &mut impl FnMut(&mut Input)) {}

    /// Lets each branch target be replaced.
    #[inline(always)]
    fn rewrite_labels(&mut self, _rewrite: &mut impl FnMut(&mut Label)) {}

    /// Where the result goes, if there is one.
    #[inline(always)]
    fn output(&mut self) -> Option<&mut Output> {
        None
    }
}

/// A word of code, before the code has an address.
#[derive(Clone, Copy)]
pub enum Word<'a> {
    /// The number of a slot. Quickening keeps these words, and writes the others.
    Slot(Slot),
    /// Any other number.
    Constant(u32),
    /// A count that the running code changes, and its first value.
    Counter(u32),
    /// The address of a label.
    Label(Label),
    /// A reference, which the collector updates.
    Object(ObjectIndex),
    /// The address of more words, which lie after the steps.
    Table(&'a [Word<'a>]),
}

/// A slot of the frame: a local, an operand, or in hot code any value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct Slot(pub u32);

/// The result of one step of hot code, before it has been given a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Value(pub u32);

/// The position of an object among the constants of hot code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ObjectIndex(pub u32);

/// A place that steps can jump to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(pub u32);

/// The address of a root, whose object is the operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Rooted(pub(super) u32);

/// The address of a class.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct ClassRef(pub(super) u32);

/// Where a field is in its object.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
#[repr(transparent)]
pub struct Offset(pub(super) u32);

/// Where a step finds a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Input {
    /// That has not been decided.
    Value(Value),
    /// In a slot.
    Slot(Slot),
    /// In the accumulator. It takes no word.
    Acc,
    /// In one word of the step, from which it is sign-extended.
    Imm(i32),
    /// In two words of the step.
    Wide([u32; 2]),
    /// In one word of the step, as a reference.
    Object(ObjectIndex),
    /// In a root.
    Rooted(Rooted),
}

/// Where a step puts its result, besides the accumulator.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Output {
    /// That has not been decided.
    Value(Value),
    /// In a slot.
    Keep(Slot),
    /// Nowhere else. It takes no word.
    Temp,
}

/// The arguments of a call or an intrinsic, all of which must be in slots.
#[derive(Clone, PartialEq, Default)]
pub struct Inputs(pub SmallVec<[Input; 4]>);

impl Rooted {
    /// For a placeholder, which reads no root.
    pub const UNRESOLVED: Self = Self(0);

    /// The operand for a root in the metaspace.
    pub fn of(root: &Root) -> Self {
        Self(root.address())
    }
}

impl ClassRef {
    /// For a placeholder, which reads no class.
    pub const UNRESOLVED: Self = Self(0);

    /// The operand for a class, which must stay loaded as long as the code is used.
    pub fn of(class: &'static Class) -> Self {
        Self(class.address())
    }

    /// The class, unless this is a placeholder's operand.
    pub fn class(self) -> Option<&'static Class> {
        (self != Self::UNRESOLVED).then(|| self.get())
    }
}

impl Offset {
    /// The operand for a field.
    pub fn of(field: &Field) -> Self {
        Self(field.offset.bytes() as u32)
    }
}

impl Input {
    /// The operand for any 64 bits.
    pub fn wide(bits: u64) -> Self {
        Self::Wide([bits as u32, (bits >> 32) as u32])
    }

    /// The shortest operand for a constant, of which one of 32 bits is given sign-extended.
    pub fn constant(bits: i64) -> Self {
        i32::try_from(bits).map_or_else(|_| Self::wide(bits as u64), Self::Imm)
    }
}

impl Inputs {
    /// More slots than this are listed in a table, so that one handler serves any number.
    pub(crate) const MOST_INLINE: usize = 8;
}

impl Operands for Input {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        match *self {
            Self::Value(_) => unreachable!("each value is given a place before it is encoded"),
            Self::Slot(slot) => out(Word::Slot(slot)),
            Self::Acc => {}
            Self::Imm(value) => out(Word::Constant(value as u32)),
            Self::Wide(halves) => halves.into_iter().map(Word::Constant).for_each(out),
            Self::Object(index) => out(Word::Object(index)),
            Self::Rooted(root) => out(Word::Constant(root.0)),
        }
    }

    fn print(&self, out: &mut String) {
        _ = match *self {
            Self::Value(value) => write!(out, "v{}", value.0),
            Self::Slot(slot) => write!(out, "s{}", slot.0),
            Self::Acc => write!(out, "acc"),
            Self::Imm(value) => write!(out, "{value}"),
            Self::Wide([low, high]) => write!(out, "{:#x}", u64::from(high) << 32 | u64::from(low)),
            Self::Object(index) => write!(out, "object{}", index.0),
            Self::Rooted(Rooted::UNRESOLVED) => write!(out, "?"),
            Self::Rooted(_) => write!(out, "root"),
        };
    }

    #[inline(always)]
    fn for_each_input(&self, visit: &mut impl FnMut(Input)) {
        visit(*self);
    }

    #[inline(always)]
    fn rewrite_inputs(&mut self, rewrite: &mut impl FnMut(&mut Input)) {
        rewrite(self);
    }
}

impl Operands for Output {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        if let Self::Keep(slot) = *self {
            out(Word::Slot(slot));
        }
    }

    fn print(&self, out: &mut String) {
        match *self {
            Self::Value(value) => Input::Value(value).print(out),
            Self::Keep(slot) => slot.print(out),
            Self::Temp => Input::Acc.print(out),
        }
    }

    #[inline(always)]
    fn output(&mut self) -> Option<&mut Output> {
        Some(self)
    }
}

impl Operands for Inputs {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        if self.0.len() <= Self::MOST_INLINE {
            return self.0.iter().for_each(|input| input.encode(out));
        }
        let slot = |input: &Input| if let Input::Slot(slot) = *input { Some(Word::Slot(slot)) } else { None };
        out(Word::Constant(self.0.len() as u32));
        out(Word::Table(&self.0.iter().filter_map(slot).collect::<Vec<_>>()));
    }

    fn print(&self, out: &mut String) {
        out.push('(');
        for (position, input) in self.0.iter().enumerate() {
            out.push_str(if position == 0 { "" } else { ", " });
            input.print(out);
        }
        out.push(')');
    }

    #[inline(always)]
    fn for_each_input(&self, visit: &mut impl FnMut(Input)) {
        self.0.iter().copied().for_each(visit);
    }

    #[inline(always)]
    fn rewrite_inputs(&mut self, rewrite: &mut impl FnMut(&mut Input)) {
        self.0.iter_mut().for_each(rewrite);
    }
}

impl Operands for Slot {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Slot(*self));
    }

    fn print(&self, out: &mut String) {
        Input::Slot(*self).print(out);
    }
}

impl Operands for Label {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Label(*self));
    }

    fn print(&self, out: &mut String) {
        _ = write!(out, "L{}", self.0);
    }

    #[inline(always)]
    fn rewrite_labels(&mut self, rewrite: &mut impl FnMut(&mut Label)) {
        rewrite(self);
    }
}

impl Operands for ClassRef {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Constant(self.0));
    }

    fn print(&self, out: &mut String) {
        _ = if *self == Self::UNRESOLVED { write!(out, "?") } else { write!(out, "{}", self.get()) };
    }
}

impl Operands for Offset {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Constant(self.0));
    }

    // The field's name says more.
    fn print(&self, _: &mut String) {}
}

impl Operands for u32 {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Constant(*self));
    }

    fn print(&self, out: &mut String) {
        out.push_str(&self.to_string());
    }
}

selectors!(Kind, ElementType);
