//! The one way to declare a native: a typed Rust function, whose arguments and result are converted for it.
//!
//! The function takes the thread, then the receiver unless the method is static, then the parameters. It may leave
//! out trailing ones. A null for a parameter that is not an `Option` is a `NullPointerException`.

use runtime::{Class, Fp, Loader, Native, Object, Result, Thread, Value, exceptions};

/// Lists natives by class. A name may be followed by its descriptor, where the JDKs or overloads differ.
///
/// ```text
/// pub(super) const NATIVES: &[ClassNatives] = natives! {
///     "java/lang/Class" { "isInstance" => is_instance, "forName0(Ljava/lang/String;)Ljava/lang/Class;" => for_name }
/// };
/// ```
macro_rules! natives {
    ($($class:literal { $($($name:literal)|+ => $function:expr),* $(,)? })*) => {
        &[$($crate::declare::ClassNatives {
            class: $class,
            methods: &[$((
                &[$($name),+],
                |thread, _, frame| $crate::declare::Body::run($function, thread, frame),
            )),*],
        }),*]
    };
}

/// Some natives of one class, each under one or more names.
pub(crate) struct ClassNatives {
    pub class: &'static str,
    pub methods: &'static [(&'static [&'static str], Native)],
}

impl ClassNatives {
    pub(crate) fn find(&self, class: &[u8], name: &[u8], descriptor: &[u8]) -> Option<Native> {
        let matches = |listed: &&str| {
            listed.as_bytes().strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest == descriptor)
        };
        let methods = if self.class.as_bytes() == class { self.methods } else { &[] };
        methods.iter().find(|(names, _)| names.iter().any(matches)).map(|&(_, native)| native)
    }
}

/// The type of a native's parameter.
pub(crate) trait Argument: Sized {
    /// How many slots it takes.
    const SLOTS: u32 = 1;

    fn read(thread: &Thread, frame: Fp, slot: u32) -> Result<Self>;
}

macro_rules! primitive_arguments {
    ($($type:ty: $slots:literal, $convert:expr;)*) => {$(
        impl Argument for $type {
            const SLOTS: u32 = $slots;

            #[inline]
            fn read(_: &Thread, frame: Fp, slot: u32) -> Result<Self> {
                Ok($convert(frame.get(slot)))
            }
        }
    )*};
}

primitive_arguments! {
    bool: 1, |bits| bits as u8 != 0;
    i8: 1, |bits| bits as i8;
    u16: 1, |bits| bits as u16;
    i16: 1, |bits| bits as i16;
    i32: 1, |bits| bits as i32;
    i64: 2, |bits| bits as i64;
    f32: 1, |bits| f32::from_bits(bits as u32);
    f64: 2, f64::from_bits;
}

/// What a reference parameter can be turned into.
pub(crate) trait FromObject {
    fn from_object(object: Object) -> Self;
}

impl FromObject for Object {
    #[inline]
    fn from_object(object: Object) -> Self {
        object
    }
}

/// From a `java.lang.Class`.
impl FromObject for &'static Class {
    #[inline]
    fn from_object(mirror: Object) -> Self {
        Class::of_mirror(mirror)
    }
}

/// From a `java.lang.String`.
impl FromObject for String {
    fn from_object(string: Object) -> Self {
        string.to_text()
    }
}

impl<T: FromObject> Argument for Option<T> {
    #[inline]
    fn read(_: &Thread, frame: Fp, slot: u32) -> Result<Self> {
        Ok(frame.object(slot).map(T::from_object))
    }
}

impl<T: FromObject> Argument for T {
    #[inline]
    fn read(thread: &Thread, frame: Fp, slot: u32) -> Result<Self> {
        frame.object(slot).map(T::from_object).ok_or_else(|| thread.throw_optional(exceptions::NULL_POINTER, None))
    }
}

/// From a `java.lang.ClassLoader`, or null for the boot loader.
impl Argument for &'static Loader {
    fn read(thread: &Thread, frame: Fp, slot: u32) -> Result<Self> {
        Ok(Loader::of(thread, frame.object(slot)))
    }
}

/// The type of a native's result.
pub(crate) trait Returned {
    fn into_value(self, thread: &Thread) -> Result<Value>;
}

macro_rules! plain_results {
    ($($type:ty),*) => {$(
        impl Returned for $type {
            #[inline]
            fn into_value(self, _: &Thread) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

plain_results!((), bool, i8, u16, i16, i32, i64, f32, f64, Object, Value);

impl Returned for &'static Class {
    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self.mirror(thread).map(Value::from)
    }
}

impl Returned for String {
    fn into_value(self, thread: &Thread) -> Result<Value> {
        thread.new_string(&self).map(Value::from)
    }
}

impl<T: Returned> Returned for Option<T> {
    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self.map_or(Ok(Value::NULL), |value| value.into_value(thread))
    }
}

impl<T: Returned> Returned for Result<T> {
    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self?.into_value(thread)
    }
}

/// A function that can be a native's body.
pub(crate) trait Body<Arguments> {
    fn run(self, thread: &Thread, frame: Fp) -> Result<Value>;
}

macro_rules! bodies {
    () => {
        impl<Function: Fn(&Thread) -> R, R: Returned> Body<()> for Function {
            #[inline]
            fn run(self, thread: &Thread, _: Fp) -> Result<Value> {
                self(thread).into_value(thread)
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<Function, R: Returned, $first: Argument, $($rest: Argument),*> Body<($first, $($rest),*)> for Function
        where
            Function: Fn(&Thread, $first, $($rest),*) -> R,
        {
            #[inline]
            fn run(self, thread: &Thread, frame: Fp) -> Result<Value> {
                let mut next = 0;
                let mut slot = |slots| {
                    next += slots;
                    next - slots
                };
                let first = $first::read(thread, frame, slot($first::SLOTS))?;
                self(thread, first, $($rest::read(thread, frame, slot($rest::SLOTS))?),*).into_value(thread)
            }
        }
        bodies!($($rest)*);
    };
}

bodies!(A B C D E F G H I J);
