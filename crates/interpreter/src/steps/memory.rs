//! Fields and array elements.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{self, Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicU16, AtomicU32, AtomicU64};

use classfile::ElementType;
use heap::{ARRAY_ELEMENTS_OFFSET, Ref};
use runtime::Class;

use crate::machine::{Exit, Machine, Scalar, Source};

/// How a field or an element is kept in memory.
///
/// Every load acquires and every store releases. That is free on x86-64, and publishes new objects safely.
pub(crate) trait Storage {
    /// What it is on the operand stack.
    type Value: Scalar;
    const SIZE: usize;

    /// # Safety
    /// `address` is that of a field or an element of this type.
    unsafe fn load(address: usize) -> Self::Value;

    /// # Safety
    /// As for `load`.
    unsafe fn store(address: usize, value: Self::Value, order: Ordering);
}

macro_rules! storages {
    ($($(#[$doc:meta])* $name:ident: $value:ty as $atomic:ty, $widen:expr, $narrow:expr $(, $barrier:path)?;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        impl Storage for $name {
            type Value = $value;
            const SIZE: usize = size_of::<$atomic>();

            #[inline(always)]
            unsafe fn load(address: usize) -> $value {
                // SAFETY: the caller's promise.
                $widen(unsafe { &*(address as *const $atomic) }.load(Acquire))
            }

            #[inline(always)]
            unsafe fn store(address: usize, value: $value, order: Ordering) {
                // SAFETY: the caller's promise.
                unsafe {
                    (*(address as *const $atomic)).store($narrow(value), order);
                    $($barrier(address);)?
                }
            }
        }
    )*};
}

storages! {
    Boolean: i32 as AtomicI8, i32::from, |value| value as i8 & 1;
    Byte: i32 as AtomicI8, i32::from, |value| value as i8;
    Char: i32 as AtomicU16, i32::from, |value| value as u16;
    Short: i32 as AtomicI16, i32::from, |value| value as i16;
    /// An `int` or a `float`, and a reference that is only read.
    Word: i32 as AtomicI32, i32::from, i32::from;
    Long: i64 as AtomicI64, i64::from, i64::from;
    Double: f64 as AtomicU64, f64::from_bits, f64::to_bits;
    Reference: Ref as AtomicU32, Ref::from_bits, Ref::bits, heap::mark_card;
}

/// A volatile field, whose stores are ordered before later loads too.
pub(crate) struct Volatile<S>(PhantomData<S>);

impl<S: Storage> Storage for Volatile<S> {
    type Value = S::Value;
    const SIZE: usize = S::SIZE;

    #[inline(always)]
    unsafe fn load(address: usize) -> S::Value {
        // SAFETY: the caller's promise.
        unsafe { S::load(address) }
    }

    #[inline(always)]
    unsafe fn store(address: usize, value: S::Value, _: Ordering) {
        // SAFETY: the caller's promise.
        unsafe { S::store(address, value, SeqCst) }
    }
}

/// The object of a static field: the mirror of the class in the next word.
pub(crate) struct Statics;

impl Source for Statics {
    #[inline(always)]
    fn read<T: Scalar>(machine: &mut Machine) -> T {
        let mirror = machine.class().mirror_root().raw();
        // SAFETY: a class has its mirror before it is initialised.
        unsafe { std::hint::assert_unchecked(!mirror.is_null()) };
        T::from_bits(mirror.to_bits())
    }
}

step! {
    /// `getfield` and `getstatic`: offset, object, destination.
    GetField<S: Storage, A: Source> |machine, N| {
        let offset = machine.word() as usize;
        let object = non_null!(machine, machine.read::<_, A>());
        // SAFETY: the verifier has checked that the object has this field.
        machine.finish::<N>(unsafe { S::load(object.address() + offset) })
    }
}

step! {
    /// `putfield` and `putstatic`: offset, object, value.
    PutField<S: Storage, A: Source, B: Source> |machine, N| {
        let offset = machine.word() as usize;
        let object = non_null!(machine, machine.read::<_, A>());
        // SAFETY: the verifier has checked that the object has this field.
        unsafe { S::store(object.address() + offset, machine.read::<_, B>(), Release) };
        N::go(machine)
    }
}

step! {
    /// `ldc` of an object: the root that keeps it, destination.
    LoadRoot |machine, N| {
        let object = machine.root();
        machine.finish::<N>(object)
    }
}

step! {
    /// `arraylength`: array, destination.
    ArrayLength<A: Source> |machine, N| {
        let array = non_null!(machine, machine.read::<_, A>());
        machine.finish::<N>(array.array_length() as i32)
    }
}

/// Reads an array and an index, and gives the array and the element's address. It throws unless there is one.
macro_rules! element {
    ($machine:ident, $storage:ty, $array:ty, $index:ty) => {{
        let array = non_null!($machine, $machine.read::<_, $array>());
        let index = $machine.read::<i32, $index>() as u32;
        if index >= array.array_length() {
            return $machine.exit_with(Exit::IndexOutOfBounds, array.array_length(), index);
        }
        (array, array.address() + ARRAY_ELEMENTS_OFFSET + index as usize * <$storage>::SIZE)
    }};
}

step! {
    /// `iaload` and its kin: array, index, destination.
    ArrayLoad<S: Storage, A: Source, B: Source> |machine, N| {
        let (_, address) = element!(machine, S, A, B);
        // SAFETY: the index is in range, and the verifier has checked the element type.
        machine.finish::<N>(unsafe { S::load(address) })
    }
}

step! {
    /// `iastore` and its kin: array, index, value.
    ArrayStore<S: Storage, A: Source, B: Source, C: Source> |machine, N| {
        let (_, address) = element!(machine, S, A, B);
        // SAFETY: as for a load.
        unsafe { S::store(address, machine.read::<_, C>(), Release) };
        N::go(machine)
    }
}

step! {
    /// `bastore`, which keeps one bit for an array of `boolean`: array, index, value.
    ByteArrayStore<A: Source, B: Source, C: Source> |machine, N| {
        let (array, address) = element!(machine, Byte, A, B);
        let mask = if Class::of(array).element_type() == Some(ElementType::Boolean) { 1 } else { -1 };
        // SAFETY: as for a load.
        unsafe { Byte::store(address, machine.read::<i32, C>() & mask, Release) };
        N::go(machine)
    }
}

step! {
    /// `aastore`: array, index, value.
    ReferenceArrayStore<[SEARCH: bool] A: Source, B: Source, C: Source> |machine, N| {
        let (array, address) = element!(machine, Reference, A, B);
        let value = machine.read::<Ref, C>();
        if !value.is_null() {
            // SAFETY: the verifier has checked that this is an array.
            let component = unsafe { Class::of(array).component().unwrap_unchecked() };
            match super::object::is_instance::<SEARCH>(value, component) {
                Some(true) => {}
                Some(false) => return machine.exit_with(Exit::ArrayStore, 0, value.layout_address()),
                None => return machine.restart_as::<ReferenceArrayStore<true, A, B, C>>(),
            }
        }
        // SAFETY: the index is in range, and the value has the element type.
        unsafe { Reference::store(address, value, Release) };
        N::go(machine)
    }
}
