//! Java objects, as Rust code holds them.

mod allocate;
mod array;
mod boxing;
mod place;
mod roots;
mod string;

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use classfile::ElementType;
use heap::{HASH_SHIFT, Ref};

pub use place::{Place, copy_elements};
pub(crate) use roots::Globals;
pub use roots::{Global, Root, Weak};
pub(crate) use string::InternedStrings;

use crate::{Class, Field, Thread, Value};

/// A handle to an object that is not null: the address of a slot that the collector keeps up to date.
///
/// It is also a `jobject`, and `Option<Object>` is one that may be null. `==` compares the objects.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object(NonNull<Cell<Ref>>);

/// Where a field or an element lies within an object. Only its class hands one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset(pub(crate) u64);

impl Offset {
    /// The distance from the start of the object.
    #[inline(always)]
    pub fn bytes(self) -> usize {
        self.0 as usize
    }
}

/// The Rust type of a primitive field or array element.
pub trait Primitive: Copy + Into<Value> + 'static {
    /// The Java type that it stands for.
    const TYPE: ElementType;
}

macro_rules! primitives {
    ($($type:ty => $element:ident),*) => {$(
        impl Primitive for $type {
            const TYPE: ElementType = ElementType::$element;
        }
    )*};
}
primitives!(bool => Boolean, i8 => Byte, u16 => Char, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double);

// The accessors below trust that an `Offset` is used with an instance of the class that it came from.
impl Object {
    #[inline(always)]
    pub(crate) fn in_slot(slot: NonNull<Cell<Ref>>) -> Self {
        Self(slot)
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> &Cell<Ref> {
        // SAFETY: handle slots belong to a thread, a frame or the table of globals, all of which outlast their scopes.
        unsafe { self.0.as_ref() }
    }

    /// The handle as a `jobject`.
    #[inline(always)]
    pub fn as_ptr(self) -> *mut Ref {
        self.0.as_ptr().cast()
    }

    /// The object behind a `jobject`; `None` for null and for a cleared weak reference.
    ///
    /// # Safety
    /// `pointer` is null, or came from [`Self::as_ptr`], [`Global::into_ptr`] or [`Weak::into_ptr`] and is still live.
    #[inline(always)]
    pub unsafe fn from_ptr(pointer: *mut Ref) -> Option<Self> {
        NonNull::new(pointer.cast()).map(Self).filter(|object| !object.raw().is_null())
    }

    /// Where the object is now. That holds until the thread allocates, blocks or runs Java code.
    #[inline(always)]
    pub fn raw(self) -> Ref {
        self.slot().get()
    }

    /// [`Self::raw`] of what may be null.
    #[inline(always)]
    pub fn raw_or_null(object: Option<Self>) -> Ref {
        object.map_or(Ref::NULL, Self::raw)
    }

    /// The object's class.
    #[inline(always)]
    pub fn class(self) -> &'static Class {
        Class::of(self.raw())
    }

    /// `instanceof`.
    #[inline]
    pub fn is_instance_of(self, class: &Class) -> bool {
        self.class().is_subtype_of(class)
    }

    /// Reads a primitive field.
    #[inline]
    pub fn get<T: Primitive>(self, offset: Offset) -> T {
        debug_assert!(offset.bytes() + size_of::<T>() <= self.raw().size());
        // SAFETY: the field is inside the object. Volatile, because other threads may write it.
        unsafe { self.raw().pointer::<T>(offset.bytes()).read_volatile() }
    }

    /// Writes a primitive field.
    #[inline]
    pub fn set<T: Primitive>(self, offset: Offset, value: T) {
        debug_assert!(offset.bytes() + size_of::<T>() <= self.raw().size());
        // SAFETY: as in `get`.
        unsafe { self.raw().pointer::<T>(offset.bytes()).write_volatile(value) }
    }

    /// Reads a reference field.
    #[inline]
    pub fn get_object(self, thread: &Thread, offset: Offset) -> Option<Object> {
        thread.handle(Ref::from_bits(self.get::<i32>(offset) as u32))
    }

    /// Writes a reference field.
    #[inline]
    pub fn set_object(self, offset: Offset, value: impl Into<Option<Object>>) {
        debug_assert!(offset.bytes() + size_of::<Ref>() <= self.raw().size());
        // SAFETY: the field is inside the object, and both references come straight from handles.
        unsafe { self.raw().write_ref(offset.bytes(), Self::raw_or_null(value.into())) }
    }

    /// Reads a field or an element of any type.
    pub fn get_value(self, thread: &Thread, offset: Offset, element: ElementType) -> Value {
        match element {
            ElementType::Boolean | ElementType::Byte => self.get::<i8>(offset).into(),
            ElementType::Char => self.get::<u16>(offset).into(),
            ElementType::Short => self.get::<i16>(offset).into(),
            ElementType::Int => self.get::<i32>(offset).into(),
            ElementType::Long => self.get::<i64>(offset).into(),
            ElementType::Float => self.get::<f32>(offset).into(),
            ElementType::Double => self.get::<f64>(offset).into(),
            ElementType::Reference => self.get_object(thread, offset).into(),
        }
    }

    /// Writes a field or an element of any type.
    pub fn set_value(self, offset: Offset, element: ElementType, value: Value) {
        match element {
            ElementType::Boolean | ElementType::Byte => self.set(offset, value.narrowed(element).int() as i8),
            ElementType::Char | ElementType::Short => self.set(offset, value.int() as i16),
            ElementType::Int | ElementType::Float => self.set(offset, value.int()),
            ElementType::Long | ElementType::Double => self.set(offset, value.bits() as i64),
            ElementType::Reference => self.set_object(offset, value.object()),
        }
    }

    /// Reads `field`; for a static one, `self` is the mirror of its class.
    pub fn get_field(self, thread: &Thread, field: &Field) -> Value {
        self.get_value(thread, field.offset, field.element)
    }

    /// Writes `field`; for a static one, `self` is the mirror of its class.
    pub fn set_field(self, field: &Field, value: Value) {
        self.set_value(field.offset, field.element, value);
        if field.is_volatile() {
            std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
        }
    }

    /// The identity hash, if anything has asked for it yet.
    #[inline]
    pub fn existing_identity_hash(self) -> Option<i32> {
        let hash = self.raw().status().load(Relaxed) >> HASH_SHIFT;
        (hash != 0).then_some(hash as i32)
    }

    /// `System.identityHashCode`.
    ///
    /// How many of its own objects the library hashes depends on the start-up cache. The program's objects have a
    /// sequence of their own, so it prints the same hashes with the cache, without it, and under a trace.
    pub fn identity_hash(self, thread: &Thread) -> i32 {
        let class = self.class();
        let is_plain = class.is_array() || class.superclass.is_none();
        self.hash_from(thread, (is_plain || !class.loader.is_privileged()) && crate::vm().booted.load(Relaxed))
    }

    pub(crate) fn hash_from(self, thread: &Thread, is_for_program: bool) -> i32 {
        self.existing_identity_hash().unwrap_or_else(|| {
            let hash = thread.next_hash(is_for_program) >> HASH_SHIFT;
            let assign = |status: u32| (status >> HASH_SHIFT == 0).then_some(status | hash << HASH_SHIFT);
            let raced = self.raw().status().fetch_update(Relaxed, Relaxed, assign).err();
            raced.map_or(hash, |status| status >> HASH_SHIFT) as i32
        })
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}@{:?}", self.class(), self.raw())
    }
}
