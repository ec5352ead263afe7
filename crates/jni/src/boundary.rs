//! Calls from C into the VM: the conversion of arguments and results.

use std::ptr::null_mut;

use jni_sys::{JNI_ERR, JNI_OK};
use os::c_abi::Scalar;
use runtime::{Class, Field, Method, Object, Result, Thread, Value, exceptions};

use crate::c_data::{ArgumentList, CArray, CText, CValue, FieldId, Handle, MethodId, Out, RawHandle};
use crate::env::Env;

/// A C string without its terminator. It is good for the length of the call.
pub(crate) type Text = &'static [u8];

impl Env {
    /// [`Self::in_vm`] for work that may run Java code. A pending exception is set aside meanwhile, and the only
    /// handle that remains is the result's.
    #[inline]
    pub(crate) fn serve<R: IntoC>(self, work: impl FnOnce(&'static Thread) -> R) -> R::Raw {
        self.in_vm(|thread| {
            let mark = thread.handle_mark();
            let earlier = if thread.has_exception() { thread.take_exception() } else { None };
            let result = work(thread);
            if let Some(earlier) = earlier.filter(|_| !thread.has_exception()) {
                exceptions::throw_object(thread, earlier);
            }
            result.into_c(Leaving { thread, mark })
        })
    }
}

/// The end of a call from C, at which the handles made since `mark` are freed.
pub(crate) struct Leaving<'a> {
    pub thread: &'a Thread,
    pub mark: runtime::HandleMark,
}

impl Leaving<'_> {
    /// Frees the handles, and makes one for the result.
    #[inline]
    pub fn keeping(self, result: Option<Object>) -> RawHandle {
        let this = std::mem::ManuallyDrop::new(self);
        this.thread.release_handles_keeping(this.mark, result).map_or(null_mut(), Object::as_ptr)
    }
}

impl Drop for Leaving<'_> {
    #[inline]
    fn drop(&mut self) {
        self.thread.release_handles(self.mark);
    }
}

/// The type of a parameter of a function that C calls.
pub(crate) trait FromC: Sized {
    /// What C passes for it.
    type Raw;

    fn from_c(thread: &Thread, raw: Self::Raw) -> Result<Self>;
}

/// The type of the result of a function that C calls.
pub(crate) trait IntoC {
    /// What C gets for it.
    type Raw;
    /// What C gets when an exception was thrown.
    const FAILED: Self::Raw;

    fn into_c(self, leaving: Leaving) -> Self::Raw;
}

macro_rules! unconverted_parameters {
    ($($(for <$generic:ident>)? ($type:ty)),*) => {$(
        impl$(<$generic>)? FromC for $type {
            type Raw = Self;

            #[inline]
            fn from_c(_: &Thread, raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}

unconverted_parameters!((i32), (usize), (Handle), (CValue), (ArgumentList), for <T> (CArray<T>), for <T> (Out<T>));

/// Declares parameter types that may not be null, each with an `Option` that may.
macro_rules! nullable_parameters {
    ($($type:ty: |$thread:pat_param, $raw:ident: $raw_type:ty| $convert:expr;)*) => {$(
        impl FromC for Option<$type> {
            type Raw = $raw_type;

            #[inline]
            fn from_c($thread: &Thread, $raw: $raw_type) -> Result<Self> {
                Ok($convert)
            }
        }

        impl FromC for $type {
            type Raw = $raw_type;

            #[inline]
            fn from_c(thread: &Thread, raw: $raw_type) -> Result<Self> {
                let value = Option::<$type>::from_c(thread, raw)?;
                value.ok_or_else(|| exceptions::throw_optional(thread, exceptions::NULL_POINTER, None))
            }
        }
    )*};
}

nullable_parameters! {
    Object: |thread, raw: Handle| raw.object(thread);
    &'static Class: |_, raw: Handle| raw.peek().map(Class::of_mirror);
    &'static Method: |_, raw: MethodId| raw;
    &'static Field: |_, raw: FieldId| raw;
    Text: |_, raw: CText| raw.get().map(std::ffi::CStr::to_bytes);
}

/// The result of a function that returns `JNI_OK` or `JNI_ERR`.
pub(crate) struct Done;

macro_rules! results {
    ($($(for <$generic:ident>)? ($type:ty) as $raw:ty, or $failed:expr, |$leaving:pat_param, $value:pat_param| $convert:expr;)*) => {$(
        impl$(<$generic>)? IntoC for $type {
            type Raw = $raw;
            const FAILED: $raw = $failed;

            #[inline]
            fn into_c(self, $leaving: Leaving) -> $raw {
                let $value = self;
                $convert
            }
        }
    )*};
}

results! {
    (()) as (), or (), |_, ()| ();
    (i32) as i32, or 0, |_, value| value;
    (i64) as i64, or 0, |_, value| value;
    (usize) as usize, or 0, |_, value| value;
    for <T> (*mut T) as *mut T, or null_mut(), |_, value| value;
    (Done) as i32, or JNI_ERR, |_, Done| JNI_OK;
    (bool) as u8, or 0, |_, value| value.into();
    (Object) as RawHandle, or null_mut(), |leaving, object| leaving.keeping(Some(object));
    (Option<Object>) as RawHandle, or null_mut(), |leaving, object| leaving.keeping(object);
    (&'static Method) as MethodId, or None, |_, method| Some(method);
    (&'static Field) as FieldId, or None, |_, field| Some(field);
    (Value) as Scalar, or Scalar::new(0), |leaving, value| Scalar::new(match value {
        Value::Object(object) => leaving.keeping(object) as u64,
        primitive => primitive.bits(),
    });
}

impl<T: IntoC> IntoC for Result<T> {
    type Raw = T::Raw;
    const FAILED: T::Raw = T::FAILED;

    #[inline]
    fn into_c(self, leaving: Leaving) -> T::Raw {
        self.map_or(T::FAILED, |value| value.into_c(leaving))
    }
}
