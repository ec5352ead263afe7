//! Calls from C into the VM: the change of the thread's state, and the conversion of arguments and results.

use std::ffi::{CStr, c_char};
use std::mem::offset_of;
use std::ptr::{NonNull, null_mut};

use classfile::ElementType;
use jni_sys::{JNI_ERR, JNI_OK};
use runtime::{Class, Field, Method, Object, Ref, Result, Thread, Value, exceptions};

use crate::system_v::Scalar;
use crate::table;

/// A `jobject`.
pub(crate) type Handle = *mut Ref;

/// A C string without its terminator. It is good for the length of the call.
pub(crate) type Text = &'static [u8];

/// A `JNIEnv*`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Env(NonNull<Thread>);

impl Env {
    #[inline]
    pub(crate) fn of(thread: &Thread) -> Self {
        thread.jni_functions.set(table::address());
        Self(NonNull::from(thread).map_addr(|address| address.saturating_add(offset_of!(Thread, jni_functions))))
    }

    #[inline]
    pub(crate) fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline]
    pub(crate) fn thread(self) -> &'static Thread {
        // SAFETY: C code has the pointer from `of`, and may use it only on its own thread.
        unsafe { self.0.byte_sub(offset_of!(Thread, jni_functions)).as_ref() }
    }

    /// Runs `work`, which may touch the heap, for C code.
    #[inline]
    pub(crate) fn in_vm<T>(self, work: impl FnOnce(&'static Thread) -> T) -> T {
        let thread = self.thread();
        if thread.is_blocked() {
            thread.leave_blocked();
        }
        let result = work(thread);
        if thread.jni_critical_depth.get() == 0 {
            thread.enter_blocked();
        }
        result
    }

    /// [`Self::in_vm`] for work that may run Java code. A pending exception is set aside meanwhile, and the only
    /// handle that remains is the result's.
    #[inline]
    pub(crate) fn serve<R: IntoC>(self, work: impl FnOnce(&'static Thread) -> R) -> R::Raw {
        self.in_vm(|thread| {
            let mark = thread.handle_mark();
            let earlier = if thread.has_exception() { thread.take_exception() } else { None };
            let result = work(thread);
            if let Some(earlier) = earlier.filter(|_| !thread.has_exception()) {
                thread.throw_object(earlier);
            }
            // The result's slot keeps its contents until the next handle is made, which is the one for C.
            thread.release_handles(mark);
            result.into_c(thread)
        })
    }
}

/// The type of a parameter of a function that C calls. C code is trusted to pass what JNI's specification demands.
pub(crate) trait FromC: Sized {
    type Raw;

    /// # Safety
    /// `raw` is what the specification demands, or null.
    unsafe fn from_c(thread: &Thread, raw: Self::Raw) -> Result<Self>;
}

/// The type of the result of a function that C calls.
pub(crate) trait IntoC {
    type Raw;
    /// What C gets when an exception was thrown.
    const FAILED: Self::Raw;

    fn into_c(self, thread: &Thread) -> Self::Raw;
}

macro_rules! unconverted {
    ($($(for <$generic:ident>)? ($type:ty) or $failed:expr;)*) => {$(
        impl$(<$generic>)? FromC for $type {
            type Raw = Self;

            #[inline]
            unsafe fn from_c(_: &Thread, raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }

        impl$(<$generic>)? IntoC for $type {
            type Raw = Self;
            const FAILED: Self = $failed;

            #[inline]
            fn into_c(self, _: &Thread) -> Self {
                self
            }
        }
    )*};
}

unconverted! {
    (()) or ();
    (i32) or 0;
    (i64) or 0;
    (usize) or 0;
    (Scalar) or Scalar::new(0);
    for <T> (*mut T) or null_mut();
    for <T> (*const T) or std::ptr::null();
}

/// A new handle, which keeps the object alive even if C passed a weak one.
///
/// # Safety
/// `handle` is null or a live `jobject`.
#[inline]
unsafe fn own_handle(thread: &Thread, handle: Handle) -> Option<Object> {
    // SAFETY: the caller's promise.
    thread.handle(Object::raw_or_null(unsafe { Object::from_ptr(handle) }))
}

/// Declares parameter types that may not be null, each with an `Option` that may.
macro_rules! nullable {
    ($($type:ty: |$thread:pat_param, $raw:ident: $raw_type:ty| $convert:expr;)*) => {$(
        impl FromC for Option<$type> {
            type Raw = $raw_type;

            #[inline]
            unsafe fn from_c($thread: &Thread, $raw: $raw_type) -> Result<Self> {
                // SAFETY: the caller's promise.
                Ok(unsafe { $convert })
            }
        }

        impl FromC for $type {
            type Raw = $raw_type;

            #[inline]
            unsafe fn from_c(thread: &Thread, raw: $raw_type) -> Result<Self> {
                // SAFETY: the caller's promise.
                let value = unsafe { Option::<$type>::from_c(thread, raw) }?;
                value.ok_or_else(|| thread.throw_optional(exceptions::NULL_POINTER, None))
            }
        }
    )*};
}

nullable! {
    Object: |thread, raw: Handle| own_handle(thread, raw);
    &'static Class: |_, raw: Handle| Object::from_ptr(raw).map(Class::of_mirror);
    &'static Method: |_, raw: *const Method| raw.as_ref();
    &'static Field: |_, raw: *const Field| raw.as_ref();
    Text: |_, raw: *const c_char| (!raw.is_null()).then(|| CStr::from_ptr(raw).to_bytes());
}

/// Where C wants a second result, if it does.
#[repr(transparent)]
pub(crate) struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub(crate) fn set(self, value: T) {
        if let Some(place) = self.0 {
            // SAFETY: only C makes an `Out`, from a pointer to a variable of that type.
            unsafe { place.write(value) }
        }
    }
}

impl<T> FromC for Out<T> {
    type Raw = Self;

    unsafe fn from_c(_: &Thread, raw: Self) -> Result<Self> {
        Ok(raw)
    }
}

/// The result of a function that returns `JNI_OK` or `JNI_ERR`.
pub(crate) struct Done;

macro_rules! results {
    ($($type:ty as $raw:ty, or $failed:expr, |$thread:pat_param, $value:pat_param| $convert:expr;)*) => {$(
        impl IntoC for $type {
            type Raw = $raw;
            const FAILED: $raw = $failed;

            #[inline]
            fn into_c(self, $thread: &Thread) -> $raw {
                let $value = self;
                $convert
            }
        }
    )*};
}

results! {
    Done as i32, or JNI_ERR, |_, Done| JNI_OK;
    bool as u8, or 0, |_, value| value.into();
    Object as Handle, or null_mut(), |thread, object| Some(object).into_c(thread);
    Option<Object> as Handle, or null_mut(),
        |thread, object| thread.handle(Object::raw_or_null(object)).map_or(null_mut(), Object::as_ptr);
    &'static Method as *const Method, or std::ptr::null(), |_, method| method;
    &'static Field as *const Field, or std::ptr::null(), |_, field| field;
    Value as Scalar, or Scalar::new(0), |thread, value| Scalar::new(match value {
        Value::Object(object) => object.into_c(thread) as u64,
        primitive => primitive.bits(),
    });
}

impl<T: IntoC> IntoC for Result<T> {
    type Raw = T::Raw;
    const FAILED: T::Raw = T::FAILED;

    #[inline]
    fn into_c(self, thread: &Thread) -> T::Raw {
        self.map_or(T::FAILED, |value| value.into_c(thread))
    }
}

/// The Java value that C passed, of which only the type's own width counts.
///
/// # Safety
/// A reference is null or a live `jobject`.
#[inline(always)]
pub(crate) unsafe fn value_from_c(thread: &Thread, element: ElementType, value: Scalar) -> Value {
    let bits = value.integer;
    match element {
        ElementType::Boolean => (bits as u8 != 0).into(),
        ElementType::Byte => (bits as i8).into(),
        ElementType::Char => (bits as u16).into(),
        ElementType::Short => (bits as i16).into(),
        ElementType::Int => (bits as i32).into(),
        ElementType::Long => (bits as i64).into(),
        ElementType::Float => f32::from_bits(value.float.to_bits() as u32).into(),
        ElementType::Double => value.float.into(),
        // SAFETY: the caller's promise.
        ElementType::Reference => unsafe { own_handle(thread, bits as Handle) }.into(),
    }
}

/// A Rust function that C can call: it takes the thread, and then parameters that are [`FromC`].
pub(crate) trait Function<Parameters> {
    /// The address of its C form, which takes a `JNIEnv*` in place of the thread.
    const ENTRY: *const ();
}

macro_rules! functions {
    ($(($($argument:ident: $type:ident),*);)*) => {$(
        impl<F: Fn(&Thread, $($type),*) -> R + Copy, R: IntoC, $($type: FromC),*> Function<($($type,)*)> for F {
            const ENTRY: *const () = {
                unsafe extern "C" fn entry<F: Fn(&Thread, $($type),*) -> R + Copy, R: IntoC, $($type: FromC),*>(
                    env: Env,
                    $($argument: $type::Raw),*
                ) -> R::Raw {
                    const { assert!(size_of::<F>() == 0) };
                    env.serve(|thread| {
                        // SAFETY: a function item has no contents, and C code passes what the specification demands.
                        Ok(unsafe { std::mem::zeroed::<F>()(thread, $($type::from_c(thread, $argument)?),*) })
                    })
                }
                entry::<F, R, $($type),*> as *const ()
            };
        }
    )*};
}

functions! {
    ();
    (a: A);
    (a: A, b: B);
    (a: A, b: B, c: C);
    (a: A, b: B, c: C, d: D);
}
