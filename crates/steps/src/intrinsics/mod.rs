//! Methods of the JDK that one step can do: what the processor has an instruction for, short loops over arrays, and
//! natives that are too small to be worth a call.
//!
//! An intrinsic does the usual case only. Where it declines, before it has changed anything, the real method runs, so
//! every exception and its stack trace come from the library's own code.

use std::cell::Cell;

use heap::Ref;
use runtime::Method;

use crate::machine::memory::{Live, Storage, field_offsets};
use crate::machine::operands::Word;
use crate::machine::places::{Keep, Target};
use crate::machine::scalar::Scalar;
use crate::machine::{Effect, Machine, Next};
use crate::{Conversion, Form, Input, Inputs, Label, Operands, Operation, Output, Runnable};

/// Declares intrinsics for the methods of some classes, each under one or more names with descriptors.
///
/// A function is `sure`, and gives its result, or may `try`, and gives an `Option`. Next comes its use of [`Memory`],
/// and in brackets the fields whose offsets it needs. Its parameters are the method's first ones, from the receiver
/// on, but without that of `Unsafe`.
macro_rules! intrinsics {
    ($table:ident: $($class:literal { $(
        $($signature:literal)|+ => $mode:ident $memory:ident $name:ident
        $([$($field:ident: $owner:ident . $field_name:literal),+])?
        ($($parameter:ident: $type:ty),*) $(on $thread:ident)? $body:block
    )* })*) => {
        $($(
            #[repr(transparent)]
            pub(crate) struct $name([u8; <[&str]>::len(&[$($($field_name),+)?]).next_multiple_of(4)]);

            impl super::Applies for $name {
                type Arguments = [$crate::Slot; <[&str]>::len(&[$(stringify!($parameter)),*])];

                #[inline(always)]
                #[allow(unused_variables, reason = "some have no parameters")]
                fn apply(&self, arguments: &Self::Arguments, machine: $crate::machine::Machine) -> Option<impl super::Outcome> {
                    $(let [$($field,)+ ..] = self.0;)?
                    let [$($parameter),*] = arguments;
                    $(let $parameter: $type = $crate::machine::places::Source::read($parameter, machine);)*
                    $(let $thread = machine.thread;)?
                    intrinsics!(@as_option $mode $body)
                }
            }
        )*)*

        pub(super) const $table: &[(&str, &[super::Definition])] = &[$(($class, &[$(super::Definition {
            name: stringify!($name),
            signatures: &[$($signature),+],
            fields: &[$($(($owner, $field_name)),+)?],
            parameters: <[&str]>::len(&[$(stringify!($parameter)),*]),
            can_decline: intrinsics!(@can_decline $mode),
            memory: super::Memory::$memory,
            form: super::form_of::<$name>,
        }),*])),*];
    };
    (@as_option sure $body:block) => { Some($body) };
    (@as_option try $body:block) => { $body };
    (@can_decline sure) => { false };
    (@can_decline try) => { true };
}

pub(crate) mod arrays;
pub(crate) mod memory;
pub(crate) mod numbers;
pub(crate) mod objects;
pub(crate) mod strings;

/// What an intrinsic does with memory that can change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// Nothing: the same arguments give the same result.
    Pure,
    /// It reads some.
    Reads,
    /// It reads some, and makes an object if the allocation buffer has room.
    Allocates,
    /// It writes the elements of arrays.
    WritesArrays,
    /// It may write anything, or it orders this thread's accesses.
    Writes,
}

struct Definition {
    name: &'static str,
    signatures: &'static [&'static str],
    fields: &'static [(&'static str, &'static str)],
    parameters: usize,
    can_decline: bool,
    memory: Memory,
    form: fn() -> Form,
}

/// What takes the place of a method.
#[derive(Clone, Copy)]
pub enum Substitute {
    /// A [`Unary`](crate::Unary) step.
    Unary(Conversion),
    /// A [`Binary`](crate::Binary) step.
    Binary(Operation),
    /// An [`Intrinsic`] step.
    Function(Function),
}

/// The function of an [`Intrinsic`] step. Its words are the offsets of the fields that it needs, a byte each.
#[derive(Clone, Copy)]
pub struct Function {
    definition: &'static Definition,
    offsets: [u8; 8],
    /// What it does with memory.
    pub memory: Memory,
    takes_receiver: bool,
    skips_receiver: bool,
}

impl Function {
    /// Whether it may leave the work to the real method.
    pub fn can_decline(self) -> bool {
        self.definition.can_decline
    }

    /// Whether its first argument is a receiver, and it declines if that is null. All that can decline do.
    pub fn declines_null_receiver(self) -> bool {
        self.can_decline() && self.takes_receiver
    }

    /// A number that no other function has.
    pub fn id(self) -> u32 {
        (self.definition.form)().handler
    }

    /// The step's arguments, out of the method's, which are given once each whatever their size.
    pub fn arguments(self, all: impl Iterator<Item = Input>) -> Inputs {
        Inputs(all.skip(self.skips_receiver.into()).take(self.definition.parameters).collect())
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.definition, other.definition)
    }
}

impl Operands for Function {
    fn encode(&self, out: &mut impl FnMut(Word)) {
        let words = self.offsets.as_chunks().0.iter().take(self.definition.fields.len().div_ceil(4));
        words.for_each(|&bytes| out(Word::Constant(u32::from_le_bytes(bytes))));
    }

    fn print(&self, out: &mut String) {
        out.push_str(self.definition.name);
    }
}

step! {
    /// A call that one step does. It goes to `declined` where the real method has to run.
    Intrinsic<F = Function, A = Inputs, J = Label, D = Output> { function: F, arguments: A, declined: J, result: D }
}

/// A [`Function`] that a handler is compiled for.
pub(crate) trait Applies: 'static {
    type Arguments;

    fn apply(&self, arguments: &Self::Arguments, machine: Machine) -> Option<impl Outcome>;
}

/// What a function gives: a value, or nothing.
pub(crate) trait Outcome {
    fn finish<N: Next>(self, machine: Machine, result: &Keep);
}

impl Outcome for () {
    #[inline(always)]
    fn finish<N: Next>(self, machine: Machine, _: &Keep) {
        N::go(machine)
    }
}

impl<T: Scalar> Outcome for T {
    #[inline(always)]
    fn finish<N: Next>(self, machine: Machine, result: &Keep) {
        machine.finish::<N>(result, self)
    }
}

impl<F: Applies<Arguments = A>, A: 'static> Effect for Intrinsic<F, A, Target, Keep> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match self.function.apply(&self.arguments, machine) {
            Some(outcome) => outcome.finish::<N>(machine, &self.result),
            None => {
                std::hint::cold_path();
                machine.jump(self.declined)
            }
        }
    }
}

fn form_of<F: Applies>() -> Form {
    Form::of::<Intrinsic<F, F::Arguments, Target, Keep>>()
}

impl Runnable for Intrinsic {
    fn form(&self) -> Option<Form> {
        let in_slots = self.arguments.0.iter().all(|input| matches!(input, Input::Slot(_) | Input::Value(_)));
        (in_slots && self.result != Output::Temp).then(self.function.definition.form)
    }
}

/// What can take the place of a method, if anything.
pub fn find(method: &Method) -> Option<Substitute> {
    if !method.class.loader.is_boot() {
        return None;
    }
    let is_class = |name: &str| name.as_bytes() == method.class.name;
    let is_method = |signature: &str| signature.as_bytes().strip_prefix(method.name) == Some(method.descriptor);
    let mut operations = numbers::OPERATIONS.iter().filter(|(class, _)| is_class(class)).flat_map(|(_, all)| *all);
    if let Some(&(_, substitute)) = operations.find(|(signature, _)| is_method(signature)) {
        return Some(substitute);
    }
    let tables = [arrays::ARRAYS, memory::MEMORY, numbers::NUMBERS, objects::OBJECTS, strings::STRINGS];
    let mut of_class = tables.into_iter().flatten().filter(|(class, _)| is_class(class)).flat_map(|(_, all)| *all);
    let definition = of_class.find(|definition| definition.signatures.iter().copied().any(is_method))?;
    if numbers::must_equal_strict_math(method) {
        return None;
    }
    Some(Substitute::Function(Function {
        definition,
        offsets: field_offsets(definition.fields)?,
        memory: if method.name.ends_with(b"Volatile") { Memory::Writes } else { definition.memory },
        takes_receiver: !method.is_static() && !is_class(memory::UNSAFE),
        skips_receiver: is_class(memory::UNSAFE),
    }))
}

// The functions below decline null, and indices that are out of range.

#[inline(always)]
fn field<S: Storage>(object: Ref, offset: u8) -> Option<S::Value> {
    Live::new(object).map(|object| S::load(object.near_field(offset)))
}

#[inline(always)]
fn set_field<S: Storage>(object: Ref, offset: u8, value: S::Value) -> Option<()> {
    Live::new(object).map(|object| S::store(object.near_field(offset), value, std::sync::atomic::Ordering::Release))
}

#[inline(always)]
fn elements<T>(array: Ref) -> Option<&'static [T]> {
    Live::new(array).map(Live::elements)
}

/// So many elements of an array from `start` on.
#[inline(always)]
fn range<T>(array: Ref, start: i32, length: i32) -> Option<&'static [T]> {
    elements(array)?.get(start as u32 as usize..)?.get(..length as u32 as usize)
}

/// [`range`] for elements that are to be changed, while `source` is the only array that is read.
#[inline(always)]
fn changeable_range<T>(array: Ref, start: i32, length: i32, source: Ref) -> Option<&'static [Cell<T>]> {
    Live::new(array)?.changeable_elements(source)?.get(start as u32 as usize..)?.get(..length as u32 as usize)
}

/// Beyond so many elements a routine is faster than a step's simple loop, and it lets a safepoint in.
const SHORT: usize = 256;

#[inline(always)]
fn short<T>(elements: &[T]) -> Option<&[T]> {
    (elements.len() <= SHORT).then_some(elements)
}
