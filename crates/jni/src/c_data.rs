//! What C code passes: pointers, handles and values.
//!
//! Nothing in Rust can make one of these types. Each arrives as a parameter of a function that C calls, and C code is
//! trusted to pass what JNI's specification demands. Every `unsafe` block here rests on that, and on the rest of this
//! crate using a parameter only during the call, with the counts and types that came with it.

use std::ffi::{CStr, c_char};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use classfile::ElementType;
use os::c_abi::{self, Register, Scalar, VaList};
use runtime::{Field, Global, Method, Object, Ref, Thread, Value, Weak};

/// A `jobject` on its way to C.
pub(crate) type RawHandle = *mut Ref;

/// A `jobject`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Handle(RawHandle);

impl Handle {
    /// The object, which a weak reference does not keep alive.
    #[inline]
    pub fn peek(self) -> Option<Object> {
        // SAFETY: it is null or a live handle.
        unsafe { Object::from_ptr(self.0) }
    }

    /// The object, in a new handle that keeps it alive.
    #[inline]
    pub fn object(self, thread: &Thread) -> Option<Object> {
        self.peek().map(|object| thread.local(object))
    }

    pub fn raw(self) -> RawHandle {
        self.0
    }

    /// Lends out a global reference, or null.
    pub fn with_global<T>(self, work: impl FnOnce(Option<&Global>) -> T) -> T {
        // SAFETY: it is one, and it is only borrowed.
        work((!self.0.is_null()).then(|| ManuallyDrop::new(unsafe { Global::from_ptr(self.0) })).as_deref())
    }

    /// `DeleteGlobalRef`. Deleting one twice, which HotSpot forgives, finds it empty.
    pub fn delete_global(self) {
        // SAFETY: it is a global reference that C gives up.
        drop(self.peek().map(|_| unsafe { Global::from_ptr(self.0) }));
    }

    /// `DeleteWeakGlobalRef`.
    pub fn delete_weak(self) {
        // SAFETY: it is a weak reference that C gives up.
        drop((!self.0.is_null()).then(|| unsafe { Weak::from_ptr(self.0) }));
    }
}

/// A `jmethodID`.
pub(crate) type MethodId = Option<&'static Method>;

/// A `jfieldID`.
pub(crate) type FieldId = Option<&'static Field>;

/// A string with a terminator, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CText(*const c_char);

impl CText {
    #[inline]
    pub fn get(self) -> Option<&'static CStr> {
        // SAFETY: it has a terminator.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// Where C wants a second result, if it does.
#[repr(transparent)]
pub(crate) struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub fn set(self, value: T) {
        // SAFETY: it points at a variable of that type.
        self.0.map_or((), |place| unsafe { place.write(value) })
    }
}

/// An array in C's memory, which need not be aligned. Another parameter says how long it is.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CArray<T>(*mut T);

// SAFETY: it is only an address. This lets it into the closures that borrow a Java array.
unsafe impl<T> Send for CArray<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for CArray<T> {}

impl<T: Copy> CArray<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The first `count` items.
    pub fn read(self, count: usize) -> impl Iterator<Item = T> + Clone + Send {
        let all = (0..count).zip(std::iter::repeat(self));
        // SAFETY: it has that many.
        all.map(|(index, array)| unsafe { array.0.add(index).read_unaligned() })
    }

    /// Writes `items` from the start.
    pub fn write(self, items: impl Iterator<Item = T>) {
        // SAFETY: it has room for them.
        items.enumerate().for_each(|(index, item)| unsafe { self.0.add(index).write_unaligned(item) });
    }

    /// A copy for C of `count` items and then a zero. `None` if there is no memory for it.
    pub fn allocate(count: usize, items: impl Iterator<Item = T>) -> Option<*mut T>
    where
        T: Default,
    {
        let copy = Self(c_abi::allocate((count + 1) * size_of::<T>())?.as_ptr().cast());
        copy.write(items.take(count));
        Self(copy.0.wrapping_add(count)).write(std::iter::once(T::default()));
        Some(copy.0)
    }

    /// Frees what [`Self::allocate`] made, or nothing.
    pub fn free(self) {
        // SAFETY: C gives it back once.
        unsafe { c_abi::free(self.0 as usize) }
    }
}

impl CArray<u8> {
    /// The first `count` bytes.
    #[inline]
    pub fn bytes(&self, count: usize) -> &[u8] {
        // SAFETY: it has that many.
        if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0, count) } }
    }

    /// Fills `target`, which C may also have a pointer to.
    #[inline]
    pub fn copy_to(self, target: &mut [u8]) {
        // SAFETY: it has that many bytes.
        unsafe { self.0.copy_to(target.as_mut_ptr(), target.len()) }
    }

    /// The inverse of [`Self::copy_to`].
    #[inline]
    pub fn copy_from(self, source: &[u8]) {
        // SAFETY: it has room for that many bytes.
        unsafe { self.0.copy_from(source.as_ptr(), source.len()) }
    }
}

/// A `JNINativeMethod`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct NativeMethod {
    pub name: CText,
    pub descriptor: CText,
    pub function: Option<crate::foreign::CFunction>,
}

/// A `JavaVMAttachArgs`.
#[repr(C)]
pub(crate) struct AttachArguments {
    pub version: i32,
    pub name: CText,
    pub group: Handle,
}

/// A value of the Java type that a method or a field calls for.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CValue(Scalar);

impl CValue {
    /// # Safety
    /// C has returned `result`, for a function with a Java type.
    #[inline(always)]
    pub unsafe fn returned(result: Scalar) -> Self {
        Self(result)
    }

    /// Only the type's own width counts.
    #[inline(always)]
    pub fn to_java(self, thread: &Thread, element: ElementType) -> Value {
        let (bits, float) = (self.0.integer, self.0.float);
        match element {
            ElementType::Boolean => (bits as u8 != 0).into(),
            ElementType::Byte => (bits as i8).into(),
            ElementType::Char => (bits as u16).into(),
            ElementType::Short => (bits as i16).into(),
            ElementType::Int => (bits as i32).into(),
            ElementType::Long => (bits as i64).into(),
            ElementType::Float => f32::from_bits(float.to_bits() as u32).into(),
            ElementType::Double => float.into(),
            ElementType::Reference => Handle(bits as RawHandle).object(thread).into(),
        }
    }
}

/// A way in which C passes a method's arguments.
pub(crate) trait Arguments: Copy {
    /// Gives each in turn, when it is asked for the method's parameter types.
    fn reader(self) -> impl FnMut(ElementType) -> CValue;
}

/// A `va_list`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct ArgumentList(*const VaList);

impl Arguments for ArgumentList {
    fn reader(self) -> impl FnMut(ElementType) -> CValue {
        // SAFETY: it is a list. This reads a copy, so that C may use its own again.
        let mut list = unsafe { self.0.read() };
        move |element| {
            // SAFETY: the list has an argument for each parameter.
            let bits = unsafe { list.next(register_for(element.kind())) };
            // C passes a variadic `float` as a `double`.
            let narrowed = || (f64::from_bits(bits) as f32).to_bits().into();
            CValue(Scalar::new(if element == ElementType::Float { narrowed() } else { bits }))
        }
    }
}

/// A `jvalue`, or a parameter that is an integer or a pointer.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Word(u64);

impl Word {
    pub fn as_handle(self) -> Handle {
        Handle(self.0 as RawHandle)
    }
}

fn read_words(mut words: impl Iterator<Item = Word>) -> impl FnMut(ElementType) -> CValue {
    move |_| CValue(Scalar::new(words.next().map_or(0, |word| word.0)))
}

impl Arguments for CArray<Word> {
    fn reader(self) -> impl FnMut(ElementType) -> CValue {
        read_words(self.read(usize::MAX))
    }
}

impl Arguments for &[Word] {
    fn reader(self) -> impl FnMut(ElementType) -> CValue {
        read_words(self.iter().copied())
    }
}

/// The kind of register that C passes a Java value in.
pub(crate) fn register_for(kind: classfile::Kind) -> Register {
    if matches!(kind, classfile::Kind::Float | classfile::Kind::Double) { Register::Float } else { Register::Integer }
}
