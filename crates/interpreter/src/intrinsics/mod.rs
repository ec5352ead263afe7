//! Methods of the JDK that one step can do: what the processor has an instruction for, loops over arrays, and natives
//! that are too small to be worth a call.
//!
//! An intrinsic does the usual case only. Where it gives `None`, before it has changed anything, the real method
//! runs, so every exception and its stack trace come from the library's own code.

use heap::Ref;
use runtime::{Class, Method};

use crate::forms::packed_offsets;
use crate::machine::{Exit, Form, Machine, Next, Scalar};

/// Declares intrinsics for the methods of one class, each under one or more names with descriptors. The parameters
/// start with the receiver. `fields` names fields whose offsets the body needs.
///
/// A function is `sure`, and returns its result, or may `try`, and returns an `Option`.
macro_rules! intrinsics {
    ($table:ident: $($class:literal { $(
        $($signature:literal)|+ => $mode:ident $name:ident $([$($field:ident: $owner:ident . $field_name:literal),+])?
        ($($parameter:ident: $type:ty),*) $(on $thread:ident)? $body:block
    )* })*) => {
        $($(
            $crate::steps::step! {
                $name |machine, N| {
                    $(let &[$($field),+] = machine.offsets();)?
                    $(let $parameter = machine.read::<$type, $crate::machine::Slot>();)*
                    $(let $thread = machine.thread;)?
                    intrinsics!(@finish $mode machine N $body)
                }
            }
        )*)*

        pub(super) const $table: &[(&str, &[super::Intrinsic])] = &[$(($class, &[$(super::Intrinsic {
            signatures: &[$($signature),+],
            fields: &[$($(($owner, $field_name)),+)?],
            can_fail: intrinsics!(@can_fail $mode),
            form: $crate::machine::Form::of::<$name>,
        }),*])),*];
    };
    (@finish sure $machine:ident $next:ident $body:block) => {
        super::Outcome::finish::<$next>($body, $machine)
    };
    (@finish try $machine:ident $next:ident $body:block) => {
        super::attempt::<$next, _>($machine, #[inline(always)] || $body)
    };
    (@can_fail sure) => { false };
    (@can_fail try) => { true };
}

pub(crate) mod arrays;
pub(crate) mod big_integers;
pub(crate) mod memory;
pub(crate) mod numbers;
pub(crate) mod objects;
pub(crate) mod strings;

/// The step for a method. Its words are: the fields' offsets if there are any, the slot of each argument, the
/// target for failure if it can fail, and the destination if there is a result.
pub(crate) struct Intrinsic {
    signatures: &'static [&'static str],
    pub fields: &'static [(&'static str, &'static str)],
    pub can_fail: bool,
    pub form: fn() -> Form,
}

/// The intrinsic for a method, and its words of offsets.
pub(crate) fn find(method: &Method) -> Option<(&'static Intrinsic, [u32; 2])> {
    if !method.class.loader.is_boot() {
        return None;
    }
    let tables = [
        arrays::ARRAYS,
        big_integers::BIG_INTEGERS,
        memory::MEMORY,
        numbers::NUMBERS,
        objects::OBJECTS,
        strings::STRINGS,
    ];
    let of_class = tables.into_iter().flatten().filter(|(class, _)| class.as_bytes() == method.class.name);
    let is_method = |signature: &&str| signature.as_bytes().strip_prefix(method.name) == Some(method.descriptor);
    let intrinsic = of_class.flat_map(|(_, all)| *all).find(|intrinsic| intrinsic.signatures.iter().any(is_method))?;
    // Where HotSpot has no version of its own of these, their results are exactly `StrictMath`'s.
    if matches!(method.name, b"cbrt" | b"tanh")
        && !method.has_annotation("Ljdk/internal/vm/annotation/IntrinsicCandidate;")
    {
        return None;
    }
    let (first, second) = intrinsic.fields.split_at(intrinsic.fields.len().min(4));
    Some((intrinsic, [packed_offsets(first)?, packed_offsets(second)?]))
}

/// What an intrinsic gives.
trait Outcome {
    fn finish<N: Next>(self, machine: Machine) -> Exit;
}

impl Outcome for () {
    #[inline(always)]
    fn finish<N: Next>(self, machine: Machine) -> Exit {
        N::go(machine)
    }
}

impl<T: Scalar> Outcome for T {
    #[inline(always)]
    fn finish<N: Next>(self, machine: Machine) -> Exit {
        machine.finish::<N>(self)
    }
}

#[inline(always)]
fn attempt<N: Next, T: Outcome>(mut machine: Machine, body: impl FnOnce() -> Option<T>) -> Exit {
    let Some(outcome) = body() else {
        std::hint::cold_path();
        return machine.toward(machine.peek(0)).jump();
    };
    machine.skip(1);
    outcome.finish::<N>(machine)
}

// The functions below trust the method's descriptor, which the verifier has checked the arguments against, and use
// what they return only within the step, where no object moves.

/// A reference that is not null.
#[inline(always)]
fn present(reference: Ref) -> Option<Ref> {
    (!reference.is_null()).then_some(reference)
}

/// A field of an object that may be null.
#[inline(always)]
fn field<T: Copy>(object: Ref, offset: u8) -> Option<T> {
    // SAFETY: the offset is that of a field of type `T` in the object's class.
    present(object).map(|object| unsafe { object.read(offset.into()) })
}

/// Writes a primitive field of an object that is not null.
#[inline(always)]
fn set_field<T: Copy>(object: Ref, offset: u8, value: T) {
    // SAFETY: as in `field`.
    unsafe { object.write(offset.into(), value) }
}

/// The elements of an array of `T` that may be null.
#[inline(always)]
fn elements<T>(array: Ref) -> Option<&'static mut [T]> {
    // SAFETY: the array has that many elements of that type.
    present(array).map(|array| unsafe {
        std::slice::from_raw_parts_mut(array.pointer(heap::ARRAY_ELEMENTS_OFFSET), array.array_length() as usize)
    })
}

/// So many elements of an array from `start` on, if it has them.
#[inline(always)]
fn range<T>(array: Ref, start: i32, length: i32) -> Option<&'static mut [T]> {
    elements(array)?.get_mut(start as u32 as usize..)?.get_mut(..length as u32 as usize)
}

/// The class that a `java.lang.Class` stands for.
#[inline(always)]
fn mirrored(mirror: Ref, vm_class: u8) -> Option<&'static Class> {
    // SAFETY: a mirror holds the address of its class, and keeps that loaded.
    field(mirror, vm_class).map(|address| unsafe { Class::at(address) })
}
