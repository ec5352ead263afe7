//! Every access that a handle makes to its object's memory, each behind a check of the object's class.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};

use classfile::{Bci, ElementType};
use heap::{ARRAY_ELEMENTS_OFFSET, HEADER_SIZE, Ref};

use crate::class::field::shift_of;
use crate::{Class, Loader, Method, Module, Object, Offset, Thread, ThreadRef, Value, vm};

/// The Rust type of a primitive field or array element.
pub trait Primitive: Copy + Into<Value> + Send + Sync + 'static {
    /// The Java type that it stands for.
    const TYPE: ElementType;
    /// What the heap holds for it. `Unsafe` can put any byte into a `boolean`, which a `bool` could not hold.
    type Stored: bytemuck::Pod + From<Self>;

    /// The value for what the heap holds.
    fn from_stored(stored: Self::Stored) -> Self;
}

macro_rules! primitives {
    ($($type:ty => $element:ident),*) => {$(
        impl Primitive for $type {
            const TYPE: ElementType = ElementType::$element;
            type Stored = Self;

            fn from_stored(stored: Self) -> Self {
                stored
            }
        }
    )*};
}
primitives!(i8 => Byte, u16 => Char, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double);

impl Primitive for bool {
    const TYPE: ElementType = ElementType::Boolean;
    type Stored = u8;

    fn from_stored(stored: u8) -> Self {
        stored != 0
    }
}

/// A field or an element that its object is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    object: Object,
    offset: usize,
    element: ElementType,
}

impl Object {
    /// The object's class.
    #[inline(always)]
    pub fn class(self) -> &'static Class {
        Class::of(self.peek())
    }

    #[inline]
    pub(crate) fn field(self, offset: Offset) -> Variable {
        // SAFETY: an offset comes from a field, which lasts as long as its class.
        let owner = unsafe { Class::at(offset.owner) };
        let has_it =
            if offset.is_static { owner.mirror_root().raw() == self.raw() } else { self.is_instance_of(owner) };
        assert!(has_it, "{self:?} has the fields of {owner}");
        Variable { object: self, offset: offset.bytes(), element: offset.element }
    }

    /// The length of an array.
    #[inline]
    pub fn length(self) -> usize {
        assert!(self.class().is_array(), "{self:?} is an array");
        // SAFETY: that has just been checked.
        unsafe { self.peek().array_length() as usize }
    }

    #[inline]
    pub(crate) fn element_at(self, index: usize) -> Variable {
        let class = self.class();
        let element = class.element_type().filter(|_| index < self.length()).expect("the array has the element");
        Variable { object: self, offset: ARRAY_ELEMENTS_OFFSET + (index << class.element_shift()), element }
    }

    /// The address of an element of this array, or of its end.
    #[inline]
    pub fn element_address(self, index: usize) -> *mut u8 {
        assert!(index <= self.length());
        self.raw().pointer(ARRAY_ELEMENTS_OFFSET + (index << self.class().element_shift()))
    }

    /// Makes this new object, of the same class and size as `original`, a copy of that.
    pub(crate) fn copy_fields_of(self, original: Object) {
        assert!(self != original && self.class() == original.class() && self.peek().size() == original.peek().size());
        let (from, to) = (original.raw().address() + HEADER_SIZE, self.raw().address() + HEADER_SIZE);
        // SAFETY: both objects have the same size and layout.
        unsafe { heap::copy_references(from, to, self.peek().size() - HEADER_SIZE) };
    }
}

impl Variable {
    #[inline]
    fn pointer<T>(self) -> *mut T {
        assert!(
            self.element != ElementType::Reference && 1 << shift_of(self.element) == size_of::<T>(),
            "the types match"
        );
        self.object.raw().pointer(self.offset)
    }

    #[inline]
    pub fn read<T: Primitive>(self) -> T {
        // SAFETY: any bits of that size are a `Stored`. Volatile, because other threads may write it.
        T::from_stored(unsafe { self.pointer::<T::Stored>().read_volatile() })
    }

    #[inline]
    pub fn write<T: Primitive>(self, value: T) {
        // SAFETY: as in `read`.
        unsafe { self.pointer::<T::Stored>().write_volatile(T::Stored::from(value)) }
    }

    /// Writes `new` to an `int` that is `expected`.
    pub fn compare_and_set(self, expected: i32, new: i32) {
        // SAFETY: as in `read`, and fields are aligned.
        _ = unsafe { AtomicI32::from_ptr(self.pointer()) }.compare_exchange(expected, new, SeqCst, SeqCst);
    }

    #[inline]
    pub fn reference(self) -> Ref {
        assert!(self.element == ElementType::Reference, "the types match");
        // SAFETY: the object has a reference there.
        unsafe { self.object.raw().pointer::<Ref>(self.offset).read_volatile() }
    }

    #[inline]
    pub fn read_object(self, thread: &Thread) -> Option<Object> {
        thread.keep(self.reference())
    }

    #[inline]
    pub fn write_object(self, value: Option<Object>) {
        assert!(self.element == ElementType::Reference, "the types match");
        // SAFETY: the object has a reference there, and the value comes straight from a handle.
        unsafe { heap::store_reference(self.object.raw().address() + self.offset, Object::raw_or_null(value), Release) }
    }

    pub fn read_value(self, thread: &Thread) -> Value {
        match self.element {
            ElementType::Boolean | ElementType::Byte => self.read::<i8>().into(),
            ElementType::Char => self.read::<u16>().into(),
            ElementType::Short => self.read::<i16>().into(),
            ElementType::Int => self.read::<i32>().into(),
            ElementType::Long => self.read::<i64>().into(),
            ElementType::Float => self.read::<f32>().into(),
            ElementType::Double => self.read::<f64>().into(),
            ElementType::Reference => self.read_object(thread).into(),
        }
    }

    pub fn write_value(self, value: Value) {
        match self.element {
            ElementType::Boolean | ElementType::Byte => self.write(value.narrowed(self.element).int() as i8),
            ElementType::Char | ElementType::Short => self.write(value.int() as i16),
            ElementType::Int | ElementType::Float => self.write(value.int()),
            ElementType::Long | ElementType::Double => self.write(value.bits() as i64),
            ElementType::Reference => self.write_object(value.object()),
        }
    }
}

impl Object {
    /// The bytes of any primitive array.
    #[inline]
    fn primitive_bytes(self) -> *mut [u8] {
        assert_ne!(self.class().element_type(), Some(ElementType::Reference));
        std::ptr::slice_from_raw_parts_mut(self.element_address(0), self.length() << self.class().element_shift())
    }

    /// Lends out the bytes of any primitive array.
    #[inline]
    pub fn with_bytes<R>(self, work: impl FnOnce(&mut [u8]) -> R + Send) -> R {
        // SAFETY: `Send` keeps threads and handles out of `work`, so it can neither collect nor borrow the array again.
        work(unsafe { &mut *self.primitive_bytes() })
    }

    /// Lends out the bytes of several primitive arrays for reading. They need not be different arrays.
    #[inline]
    pub fn read_bytes<const N: usize, R>(arrays: [Self; N], work: impl FnOnce([&[u8]; N]) -> R + Send) -> R {
        // SAFETY: as in `with_bytes`, and all the borrows are shared.
        work(arrays.map(|array| unsafe { &*array.primitive_bytes() }))
    }

    /// Lends out the bytes of this primitive array for writing, and those of `sources` for reading. `None` if it is
    /// one of them.
    #[inline]
    pub fn write_bytes_from<const N: usize, R>(
        self,
        sources: [Self; N],
        work: impl FnOnce(&mut [u8], [&[u8]; N]) -> R + Send,
    ) -> Option<R> {
        if sources.contains(&self) {
            return None;
        }
        // SAFETY: as in `with_bytes`, and no other borrow is of this array.
        let target = unsafe { &mut *self.primitive_bytes() };
        Some(Self::read_bytes(sources, |sources| work(target, sources)))
    }
}

impl Class {
    /// The class that a `java.lang.Class` stands for.
    #[inline]
    pub fn of_mirror(mirror: Object) -> &'static Self {
        // SAFETY: `make_mirror` stored the address, and a mirror keeps its class loaded.
        unsafe { Self::at(mirror.get::<i32>(vm().known().class_vm_class) as u32) }
    }
}

impl Module {
    /// The module behind a `java.lang.Module`; `None` if that has not been defined or, unnamed, its loader not used.
    pub fn of(object: Object) -> Option<&'static Self> {
        // SAFETY: only `bind` writes the field, and the object keeps the loader that owns the module alive.
        unsafe { (object.get::<i64>(vm().known().module_vm_module) as *const Self).as_ref() }
    }
}

impl ThreadRef {
    /// The thread behind a `java.lang.Thread`, if that is a live platform thread.
    pub fn of(object: Object) -> Option<Self> {
        let address = object.get::<i64>(vm().known().thread_eetop) as usize;
        // SAFETY: only `bind_object` stores a nonzero `eetop`, and thread structures are never freed.
        let thread = unsafe { (address as *const Thread).as_ref() }?;
        thread.attached.load(Acquire).then_some(Self(thread))
    }
}

/// A frame of a `Throwable.backtrace`.
pub(crate) fn backtrace_entry([method, bci]: [i32; 2]) -> (&'static Method, Bci) {
    // SAFETY: only `fill_in_stack_trace` makes backtraces, and they keep their classes loaded.
    (unsafe { Method::at(method as u32) }, Bci(bci as u16))
}

impl Loader {
    /// What [`Self::of`] has made for a `java.lang.ClassLoader`.
    pub(crate) fn existing(object: Object) -> Option<&'static Self> {
        // SAFETY: only that writes the field, and the loader is freed only after its object has died.
        unsafe { (object.get::<i64>(vm().known().loader_vm_loader) as *const Self).as_ref() }
    }
}

/// A [`Primitive`] for which any bits are a value, so that an array of them can be lent out: any but `bool`.
pub trait Number: Primitive + bytemuck::Pod {}

impl<T: Primitive + bytemuck::Pod> Number for T {}
