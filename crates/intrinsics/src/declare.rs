//! How a routine is declared: as a typed function, whose arguments and result are converted for it.
//!
//! The function takes the thread, then the receiver unless the method is static, then the parameters. It may leave
//! out trailing ones. It is not called if one of them is null.

use runtime::{NativeArguments, Object, Routine, Thread, Thrown, Value};

/// Lists routines by class, each under one or more names with descriptors, since the JDKs differ.
macro_rules! routines {
    ($($class:literal { $($($signature:literal)|+ => $function:expr),* $(,)? })*) => {
        &[$($crate::declare::ClassRoutines {
            class: $class,
            methods: &[$((
                &[$($signature),+],
                |thread, _, arguments| $crate::declare::conclude($crate::declare::Body::run($function, thread, arguments)),
            )),*],
        }),*]
    };
}

/// Some routines of one class.
pub(crate) struct ClassRoutines {
    pub class: &'static str,
    pub methods: &'static [(&'static [&'static str], Routine)],
}

/// Why a routine has no result.
pub(crate) enum Stop {
    /// The bytecode is to run. Nothing has been changed that it would notice.
    Declined,
    /// An exception is pending.
    Thrown,
}

impl From<Thrown> for Stop {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

pub(crate) type Outcome<T> = Result<T, Stop>;

/// Declines unless `condition` holds.
#[inline]
pub(crate) fn require(condition: bool) -> Outcome<()> {
    if condition { Ok(()) } else { Err(Stop::Declined) }
}

/// An `Option` whose absence is a reason to decline.
pub(crate) trait Required<T> {
    fn required(self) -> Outcome<T>;
}

impl<T> Required<T> for Option<T> {
    #[inline]
    fn required(self) -> Outcome<T> {
        self.ok_or(Stop::Declined)
    }
}

#[inline]
pub(crate) fn conclude(outcome: Outcome<Value>) -> runtime::Result<Option<Value>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Declined) => Ok(None),
        Err(Stop::Thrown) => Err(Thrown),
    }
}

/// What a reference that is not null can be turned into.
pub(crate) trait FromObject: Sized {
    fn from_object(object: Object) -> Outcome<Self>;
}

impl FromObject for Object {
    #[inline]
    fn from_object(object: Object) -> Outcome<Self> {
        Ok(object)
    }
}

/// The type of a routine's parameter.
pub(crate) trait Argument: Sized {
    /// Reads the argument at `slot`, and moves that on to the next one.
    fn take(arguments: NativeArguments, slot: &mut u32) -> Outcome<Self>;
}

impl<T: FromObject> Argument for T {
    #[inline(always)]
    fn take(arguments: NativeArguments, slot: &mut u32) -> Outcome<Self> {
        *slot += 1;
        T::from_object(arguments.object(*slot - 1).required()?)
    }
}

/// A reference parameter that the routine has no use for, and that may be null.
pub(crate) struct Ignored;

macro_rules! primitive_arguments {
    ($($type:ty: $slots:literal, $convert:expr;)*) => {$(
        impl Argument for $type {
            #[inline]
            fn take(arguments: NativeArguments, slot: &mut u32) -> Outcome<Self> {
                *slot += $slots;
                Ok($convert(arguments.get(*slot - $slots)))
            }
        }
    )*};
}

primitive_arguments! {
    Ignored: 1, |_| Ignored;
    bool: 1, |bits| bits as u8 != 0;
    i8: 1, |bits| bits as i8;
    u16: 1, |bits| bits as u16;
    i16: 1, |bits| bits as i16;
    i32: 1, |bits| bits as i32;
    i64: 2, |bits| bits as i64;
}

/// A function that can be a routine.
pub(crate) trait Body<Arguments> {
    fn run(self, thread: &Thread, arguments: NativeArguments) -> Outcome<Value>;
}

macro_rules! bodies {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<Function, R: Into<Value>, $first: Argument, $($rest: Argument),*> Body<($first, $($rest),*)> for Function
        where
            Function: Fn(&Thread, $first, $($rest),*) -> Outcome<R>,
        {
            #[inline]
            fn run(self, thread: &Thread, arguments: NativeArguments) -> Outcome<Value> {
                let slot = &mut 0;
                self(thread, $first::take(arguments, slot)?, $($rest::take(arguments, slot)?),*).map(R::into)
            }
        }
        bodies!($($rest)*);
    };
}

bodies!(A B C D E F G H);
