//! The one way to declare a native: a typed Rust function, whose arguments and result are converted for it.
//!
//! The function takes the thread, then the receiver unless the method is static, then the parameters. It may leave
//! out trailing ones. A null for a parameter that is not an `Option` is a `NullPointerException`.

use classfile::{FieldType, MethodDescriptor};
use runtime::{
    Class, Loader, Method, Native, NativeArguments, Object, Result, Thread, Thrown, Value, exceptions, strings,
};

/// Lists natives by class. A name may be followed by its descriptor, where the JDKs or overloads differ.
///
/// ```text
/// pub const NATIVES: &[ClassNatives] = natives! {
///     "java/lang/Class" { "isInstance" => is_instance, "forName0(Ljava/lang/String;)Ljava/lang/Class;" => for_name }
/// };
/// ```
#[macro_export]
macro_rules! natives {
    ($($class:literal { $($($name:literal)|+ => $function:expr),* $(,)? })*) => {
        &[$($crate::declare::ClassNatives {
            class: $class,
            methods: &[$($crate::declare::Declared {
                names: &[$($name),+],
                body: |thread, _, frame| $crate::declare::Body::run($function, thread, frame),
                signature: || $crate::declare::Body::signature(&$function),
            }),*],
        }),*]
    };
}

/// The body of a native that prepares, or tells of, something that this VM does not have.
pub fn nothing(_: &Thread) {}

/// Some natives of one class, each under one or more names.
pub struct ClassNatives {
    /// Its internal name.
    pub class: &'static str,
    /// The functions.
    pub methods: &'static [Declared],
}

impl ClassNatives {
    /// The function for a method, if it is one of these.
    pub fn find(&self, class: &[u8], name: &[u8], descriptor: &[u8]) -> Option<&'static Declared> {
        let matches = |listed: &&str| {
            listed.as_bytes().strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest == descriptor)
        };
        let methods = if self.class.as_bytes() == class { self.methods } else { &[] };
        methods.iter().find(|declared| declared.names.iter().any(matches))
    }
}

/// One Rust function, as [`natives!`] lists it.
pub struct Declared {
    /// The methods that it serves.
    pub names: &'static [&'static str],
    /// Converts the arguments, calls it and converts the result.
    pub body: Native,
    /// Its types.
    pub signature: fn() -> Signature,
}

/// The Java types that a Rust function takes and gives, each as the start of a descriptor: `L` is any reference, and
/// the empty text any type.
pub struct Signature {
    parameters: &'static [&'static [&'static str]],
    result: &'static str,
}

impl Declared {
    /// Whether the function reads only arguments that such a method has, each as its own type, and gives its result.
    /// `receiver` is the method's class, unless the method is static.
    pub fn fits(&self, receiver: Option<&[u8]>, descriptor: &[u8]) -> bool {
        let Some(descriptor) = MethodDescriptor::parse(descriptor) else { return false };
        let Signature { parameters, result } = (self.signature)();
        let is = |given: &[u8], wanted: &str| given.starts_with(wanted.as_bytes()) || wanted == "L" && given[0] == b'[';
        let receiver = receiver.map(|class| [b"L", class, b";"].concat());
        let mut given = receiver.as_deref().into_iter().chain(descriptor.parameters().map(FieldType::descriptor));
        parameters.iter().copied().flatten().all(|wanted| given.next().is_some_and(|given| is(given, wanted)))
            && is(descriptor.return_type().map_or(b"V", FieldType::descriptor), result)
    }

    /// The body for `method`. A JDK that has changed the method's types gets an error, not a misread frame.
    pub fn bind(&self, thread: &Thread, method: &Method) -> Result<Native> {
        if self.fits((!method.is_static()).then_some(method.class.name), method.descriptor) {
            return Ok(self.body);
        }
        Err(exceptions::throw(thread, exceptions::UNSATISFIED_LINK, format_args!("rjvm's '{method}' has other types")))
    }
}

/// The type of a native's parameter.
pub trait Argument: Sized {
    /// The parameters that it is made from, as in a [`Signature`].
    const TYPES: &[&str];
    /// How many slots they take.
    const SLOTS: u32 = 1;

    /// Converts the argument that starts at `slot`.
    fn read(thread: &Thread, frame: NativeArguments, slot: u32) -> Result<Self>;
}

macro_rules! primitive_arguments {
    ($($type:ty: $letter:literal, $slots:literal, $convert:expr;)*) => {$(
        impl Argument for $type {
            const TYPES: &[&str] = &[$letter];
            const SLOTS: u32 = $slots;

            #[inline]
            fn read(_: &Thread, frame: NativeArguments, slot: u32) -> Result<Self> {
                Ok($convert(frame.get(slot)))
            }
        }
    )*};
}

primitive_arguments! {
    bool: "Z", 1, |bits| bits as u8 != 0;
    i8: "B", 1, |bits| bits as i8;
    u16: "C", 1, |bits| bits as u16;
    i16: "S", 1, |bits| bits as i16;
    i32: "I", 1, |bits| bits as i32;
    i64: "J", 2, |bits| bits as i64;
    f32: "F", 1, |bits| f32::from_bits(bits as u32);
    f64: "D", 2, f64::from_bits;
}

/// What a reference parameter can be turned into.
pub trait FromObject: Sized {
    /// The parameter's type, as in a [`Signature`].
    const TYPE: &str;

    /// Converts an argument that is not null.
    fn from_object(thread: &Thread, object: Object) -> Result<Self>;
}

impl FromObject for Object {
    const TYPE: &str = "L";

    #[inline]
    fn from_object(_: &Thread, object: Object) -> Result<Self> {
        Ok(object)
    }
}

impl FromObject for &'static Class {
    const TYPE: &'static str = "Ljava/lang/Class;";

    #[inline]
    fn from_object(_: &Thread, mirror: Object) -> Result<Self> {
        Ok(Class::of_mirror(mirror))
    }
}

impl FromObject for String {
    const TYPE: &str = "Ljava/lang/String;";

    fn from_object(thread: &Thread, string: Object) -> Result<Self> {
        crate::c_heap::text(thread, string)
    }
}

impl<T: FromObject> Argument for Option<T> {
    const TYPES: &[&str] = &[T::TYPE];

    #[inline]
    fn read(thread: &Thread, frame: NativeArguments, slot: u32) -> Result<Self> {
        frame.object(slot).map(|object| T::from_object(thread, object)).transpose()
    }
}

impl<T: FromObject> Argument for T {
    const TYPES: &[&str] = &[T::TYPE];

    #[inline]
    fn read(thread: &Thread, frame: NativeArguments, slot: u32) -> Result<Self> {
        Option::read(thread, frame, slot)?
            .ok_or_else(|| exceptions::throw_optional(thread, exceptions::NULL_POINTER, None))
    }
}

/// From a `java.lang.ClassLoader`, or null for the boot loader.
impl Argument for &'static Loader {
    const TYPES: &'static [&'static str] = &["Ljava/lang/ClassLoader;"];

    fn read(thread: &Thread, frame: NativeArguments, slot: u32) -> Result<Self> {
        Ok(Loader::of(thread, frame.object(slot)))
    }
}

/// The type of a native's result.
pub trait Returned {
    /// The result type, as in a [`Signature`].
    const TYPE: &str;

    /// Converts the result.
    fn into_value(self, thread: &Thread) -> Result<Value>;
}

macro_rules! plain_results {
    ($($type:ty: $letter:literal),*) => {$(
        impl Returned for $type {
            const TYPE: &str = $letter;

            #[inline]
            fn into_value(self, _: &Thread) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

plain_results! {
    (): "V", bool: "Z", i8: "B", u16: "C", i16: "S", i32: "I", i64: "J", f32: "F", f64: "D", Object: "L", Value: ""
}

impl Returned for &'static Class {
    const TYPE: &'static str = "L";

    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self.mirror(thread).map(Value::from)
    }
}

/// For a native that always throws.
impl Returned for Thrown {
    const TYPE: &str = "";

    fn into_value(self, _: &Thread) -> Result<Value> {
        Err(self)
    }
}

impl Returned for String {
    const TYPE: &str = "Ljava/lang/String;";

    fn into_value(self, thread: &Thread) -> Result<Value> {
        strings::new_string(thread, &self).map(Value::from)
    }
}

impl<T: Returned> Returned for Option<T> {
    const TYPE: &str = T::TYPE;

    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self.map_or(Ok(Value::NULL), |value| value.into_value(thread))
    }
}

impl<T: Returned> Returned for Result<T> {
    const TYPE: &str = T::TYPE;

    #[inline]
    fn into_value(self, thread: &Thread) -> Result<Value> {
        self?.into_value(thread)
    }
}

/// A function that can be a native's body.
pub trait Body<Arguments> {
    /// Calls it with the arguments in `frame`.
    fn run(self, thread: &Thread, frame: NativeArguments) -> Result<Value>;

    /// Its types.
    fn signature(&self) -> Signature;
}

macro_rules! bodies {
    () => {
        impl<Function: Fn(&Thread) -> R, R: Returned> Body<()> for Function {
            #[inline]
            fn run(self, thread: &Thread, _: NativeArguments) -> Result<Value> {
                self(thread).into_value(thread)
            }

            fn signature(&self) -> Signature {
                Signature { parameters: &[], result: R::TYPE }
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<Function, R: Returned, $first: Argument, $($rest: Argument),*> Body<($first, $($rest),*)> for Function
        where
            Function: Fn(&Thread, $first, $($rest),*) -> R,
        {
            #[inline]
            fn run(self, thread: &Thread, frame: NativeArguments) -> Result<Value> {
                let mut next = 0;
                let mut slot = |slots| {
                    next += slots;
                    next - slots
                };
                let first = $first::read(thread, frame, slot($first::SLOTS))?;
                self(thread, first, $($rest::read(thread, frame, slot($rest::SLOTS))?),*).into_value(thread)
            }

            fn signature(&self) -> Signature {
                Signature { parameters: const { &[$first::TYPES, $($rest::TYPES),*] }, result: R::TYPE }
            }
        }
        bodies!($($rest)*);
    };
}

bodies!(A B C D E F G H I J);
