//! How steps reach into objects. They trust the verifier that an object has the field or the elements asked for, and
//! use what they get only within one step, where no object moves.

use std::sync::atomic::Ordering::{self, Acquire, Relaxed};
use std::sync::atomic::{AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicU16, AtomicU32, AtomicU64};

use classfile::ElementType;
use heap::{ARRAY_ELEMENTS_OFFSET, HASH_SHIFT, RawObject, Ref};
use runtime::{Class, Method, Place, Thread, allocate};

use super::operands::Offset;
use super::scalar::Scalar;

/// A reference that is not null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Live(Ref);

/// The address of a field, or of an element that exists.
#[derive(Clone, Copy)]
pub(crate) struct Cell(usize);

impl Live {
    #[inline(always)]
    pub(crate) fn new(reference: Ref) -> Option<Self> {
        (!reference.is_null()).then_some(Self(reference))
    }

    #[inline(always)]
    pub(crate) fn raw(self) -> Ref {
        self.0
    }

    #[inline(always)]
    pub(crate) fn class(self) -> &'static Class {
        Class::of(self.object())
    }

    #[inline(always)]
    pub(crate) fn object(self) -> RawObject {
        // SAFETY: a step reads references from roots and objects, and no collection runs until it has ended.
        unsafe { RawObject::new(self.0) }
    }

    /// The method at an index of the vtable.
    #[inline(always)]
    pub(crate) fn virtual_method(self, index: u32) -> &'static Method {
        // SAFETY: the object's class has the method whose index this is.
        unsafe { self.class().virtual_method(index) }
    }

    /// The identity hash, if it has been asked for before.
    #[inline(always)]
    pub(crate) fn existing_hash(self) -> Option<i32> {
        let hash = self.object().status().load(Relaxed) >> HASH_SHIFT;
        (hash != 0).then_some(hash as i32)
    }

    #[inline(always)]
    pub(crate) fn field(self, offset: Offset) -> Cell {
        Cell(self.0.address() + offset.0 as usize)
    }

    /// A field near the start of the object.
    #[inline(always)]
    pub(crate) fn near_field(self, offset: u8) -> Cell {
        self.field(Offset(offset.into()))
    }

    #[inline(always)]
    pub(crate) fn length(self) -> u32 {
        // SAFETY: the object is an array.
        unsafe { self.object().array_length() }
    }

    /// The class of an array's elements.
    #[inline(always)]
    pub(crate) fn component(self) -> &'static Class {
        // SAFETY: the object is an array.
        unsafe { self.class().component().unwrap_unchecked() }
    }

    #[inline(always)]
    pub(crate) fn element<S: Storage>(self, index: i32) -> Option<Cell> {
        let index = index as u32;
        (index < self.length()).then(|| Cell(self.0.address() + ARRAY_ELEMENTS_OFFSET + index as usize * S::SIZE))
    }

    /// The elements of an array of a primitive type.
    #[inline(always)]
    pub(crate) fn elements<T>(self) -> &'static [T] {
        // SAFETY: the array has that many elements of that type.
        unsafe { std::slice::from_raw_parts(self.0.pointer(ARRAY_ELEMENTS_OFFSET), self.length() as usize) }
    }

    /// The elements, to be changed while `source` is the only array that is read. `None` if that is this one.
    #[inline(always)]
    pub(crate) fn changeable_elements<T>(self, source: Ref) -> Option<&'static [std::cell::Cell<T>]> {
        (self.0 != source).then(|| self.elements())
    }

    /// `System.arraycopy`, where no element needs a check.
    #[inline(always)]
    pub(crate) fn copy_elements(self, from: i32, target: Self, to: i32, length: i32) -> Option<()> {
        let is_subtype = |class: &Class, other: &Class| class.quick_subtype_test(other) == Some(true);
        // SAFETY: the quick test says yes only to a subtype.
        unsafe { runtime::copy_elements((self.object(), from), (target.object(), to), length, is_subtype) }
    }
}

/// Makes an instance for `new`, if the allocation buffer has room.
#[inline(always)]
pub(crate) fn new_instance(thread: &Thread, class: &Class) -> Option<Ref> {
    // SAFETY: resolution has checked that the class can be instantiated.
    unsafe { allocate::try_new_instance(thread, class) }
}

/// Makes an array, likewise.
#[inline(always)]
pub(crate) fn new_array(thread: &Thread, class: &Class, length: u32) -> Option<Ref> {
    // SAFETY: it is the class that the instruction names, or that of another array.
    unsafe { allocate::try_new_array(thread, class, length) }
}

/// What `Unsafe` is asked to reach.
#[inline(always)]
pub(crate) fn place(object: Ref, offset: i64) -> Place {
    // SAFETY: whoever calls `Unsafe` answers for the address.
    unsafe { Place::new(object, offset) }
}

/// How a field or an element is kept in memory.
///
/// Every load acquires and every store releases. That is free on x86-64, and publishes new objects safely.
pub(crate) trait Storage: 'static {
    /// What it is on the operand stack.
    type Value: Scalar;
    const SIZE: usize;

    fn load(cell: Cell) -> Self::Value;

    fn store(cell: Cell, value: Self::Value, order: Ordering);
}

macro_rules! storages {
    (@store $atomic:ty, $address:expr, $value:expr, $order:expr, $narrow:expr) => {
        (*($address as *const $atomic)).store($narrow($value), $order)
    };
    (@store $atomic:ty, $address:expr, $value:expr, $order:expr, $narrow:expr, $barrier:expr) => {
        $barrier($address, $value, $order)
    };
    ($($(#[$doc:meta])* $name:ident: $value:ty as $atomic:ty, $widen:expr, $narrow:expr $(, $barrier:path)?;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        impl Storage for $name {
            type Value = $value;
            const SIZE: usize = size_of::<$atomic>();

            #[inline(always)]
            fn load(cell: Cell) -> $value {
                // SAFETY: the cell has this type.
                $widen(unsafe { &*(cell.0 as *const $atomic) }.load(Acquire))
            }

            #[inline(always)]
            fn store(cell: Cell, value: $value, order: Ordering) {
                // SAFETY: the cell has this type, and is inside an object.
                unsafe { storages!(@store $atomic, cell.0, value, order, $narrow $(, $barrier)?) }
            }
        }
    )*};
}

storages! {
    Boolean: i32 as AtomicI8, i32::from, |value| value as i8 & 1;
    Byte: i32 as AtomicI8, i32::from, |value| value as i8;
    Char: i32 as AtomicU16, i32::from, |value| value as u16;
    Short: i32 as AtomicI16, i32::from, |value| value as i16;
    /// An `int`, and a reference that is only read.
    Word: i32 as AtomicI32, i32::from, i32::from;
    Long: i64 as AtomicI64, i64::from, i64::from;
    Float: f32 as AtomicU32, f32::from_bits, f32::to_bits;
    Double: f64 as AtomicU64, f64::from_bits, f64::to_bits;
    /// A store marks the card, which tells a minor collection where old objects may refer to young ones.
    Reference: Ref as AtomicU32, Ref::from_bits, Ref::bits, heap::store_reference;
}

// Where two stand for one type, a step lists the better one first.
stands_for!(ElementType {
    Boolean: ElementType::Boolean,
    Byte: ElementType::Byte | ElementType::Boolean,
    Short: ElementType::Short,
    Char: ElementType::Char | ElementType::Short,
    Reference: ElementType::Reference,
    Word: ElementType::Int | ElementType::Reference,
    Long: ElementType::Long,
    Float: ElementType::Float,
    Double: ElementType::Double,
});

/// The offsets of fields of the JDK's classes, a byte each; `None` if one is not loaded or does not fit.
pub(crate) fn field_offsets<const ROOM: usize>(fields: &[(&str, &str)]) -> Option<[u8; ROOM]> {
    let mut offsets = [0; ROOM];
    for (offset, (class, name)) in offsets.iter_mut().zip(fields) {
        let class = runtime::vm().universe.boot_loader.find_loaded(class.as_bytes())?;
        *offset = class.field_named(name)?.offset.bytes().try_into().ok()?;
    }
    Some(offsets)
}
