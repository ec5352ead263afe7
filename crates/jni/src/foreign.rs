//! Functions across the boundary: C's, which the VM loads and calls, and the entries by which C calls Rust's.
//!
//! A program that loads a C library answers for it, and for each function having the types of its native method.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use classfile::{ElementType, Kind};
use os::c_abi::{self, Arguments, Places, Register, SharedLibrary, VaList};
use runtime::{Method, Native, NativeArguments, Object, Result, Thread, Thrown, Value, exceptions};

use crate::boundary::{FromC, IntoC};
use crate::c_data::{CValue, register_for};
use crate::env::{self, Env};

/// Most functions have no arguments on the stack, nearly all have few, and none has more than a method has parameters.
const FEW_WORDS: usize = 8;
const MOST_WORDS: usize = 255;

/// A library that is loaded. The JDK's C code holds these, and closes each at most once.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct LoadedLibrary(SharedLibrary);

impl LoadedLibrary {
    /// Loads a library, or gives the dynamic linker's message.
    pub fn open(path: &CStr) -> std::result::Result<Self, String> {
        // SAFETY: the program answers for the library.
        unsafe { SharedLibrary::open(path) }.map(Self)
    }

    /// A function of `library`, or of any that is global.
    pub fn find(library: Option<Self>, symbol: &CStr) -> Option<CFunction> {
        // SAFETY: only `close` unloads a library, when the JDK is done with it.
        CFunction::at(unsafe { SharedLibrary::find(library.map(|library| library.0), symbol) }?)
    }

    /// For the JDK, once the library's class loader has died.
    pub fn close(self) {
        // SAFETY: no method that could call the library is left.
        unsafe { self.0.close() }
    }
}

/// A function of a loaded library.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CFunction(NonZeroUsize);

impl CFunction {
    /// From what the dynamic linker has found, for the VM or for the JDK's class loaders.
    pub fn at(address: usize) -> Option<Self> {
        NonZeroUsize::new(address).map(Self)
    }

    /// Calls `JNU_NewStringPlatform`, which this is.
    pub fn new_platform_string(self, thread: &Thread, text: &CStr) -> Result<Object> {
        let (mut arguments, mut places) = (Arguments::<0>::default(), Places::default());
        for word in [Env::current().address(), text.as_ptr() as usize] {
            arguments.set(places.next(Register::Integer), word as u64);
        }
        // SAFETY: those are its parameters, and it returns a local reference or throws.
        let string = env::in_native(thread, || unsafe { CValue::returned(arguments.call(self.0.get())) });
        string.to_java(thread, ElementType::Reference).object().ok_or(Thrown)
    }
}

/// A C function, and how to pass it a method's arguments. [`Method::foreign_function`] points at it.
struct Binding {
    function: CFunction,
    /// The places of the `JNIEnv*`, and of the class or the receiver.
    leading: [u16; 2],
    arguments: Box<[Argument]>,
}

struct Argument {
    slot: u32,
    place: u16,
    is_reference: bool,
}

/// Makes the body that passes a method's arguments on to `function`.
pub(crate) fn bind_to(method: &Method, function: CFunction) -> Native {
    let mut places = Places::default();
    let leading = [(); 2].map(|()| places.next(Register::Integer) as u16);
    let argument = |(slot, kind)| {
        let is_receiver = slot == 0 && !method.is_static();
        let place = if is_receiver { leading[1] } else { places.next(register_for(kind)) as u16 };
        Argument { slot, place, is_reference: kind == Kind::Reference }
    };
    let arguments = method.parameter_slots_and_kinds().map(argument).collect();
    // It is never freed, since another thread may be calling through it when the method is bound anew.
    let binding = Box::into_raw(Box::new(Binding { function, leading, arguments }));
    method.foreign_function.store(binding as usize, Release);
    match places.stack {
        0 => call::<0>,
        1..=FEW_WORDS => call::<FEW_WORDS>,
        _ => call::<MOST_WORDS>,
    }
}

fn call<const STACK: usize>(thread: &Thread, method: &'static Method, frame: NativeArguments) -> Result<Value> {
    exceptions::check_native_stack(thread)?;
    // SAFETY: `bind_to` stored the pointer before it handed out this function.
    let binding = unsafe { &*(method.foreign_function.load(Acquire) as *const Binding) };
    let mut arguments = Arguments::<STACK>::default();
    arguments.set(binding.leading[0].into(), Env::current().address() as u64);
    // The class's own root serves as its handle. A receiver overwrites it.
    arguments.set(binding.leading[1].into(), std::ptr::from_ref(method.class.mirror_root()) as u64);
    for &Argument { slot, place, is_reference } in &binding.arguments {
        let handle = || frame.object(slot).map_or(0, |object| object.as_ptr() as u64);
        arguments.set(place.into(), if is_reference { handle() } else { frame.get(slot) });
    }
    // SAFETY: the function has the method's types.
    let result = env::in_native(thread, || unsafe { CValue::returned(arguments.call(binding.function.0.get())) });
    if thread.has_exception() {
        return Err(Thrown);
    }
    Ok(method.result.map_or(Value::Void, |element| result.to_java(thread, element)))
}

/// The address of a function for C to call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Entry(pub *const ());

// SAFETY: Rust never follows the pointer.
unsafe impl Sync for Entry {}

/// A Rust function that C can call: it takes the thread, and then parameters that are [`FromC`].
pub(crate) trait Function<Parameters> {
    /// Its C form, which takes a `JNIEnv*` in place of the thread.
    const ENTRY: Entry;
}

macro_rules! functions {
    ($(($($argument:ident: $type:ident),*);)*) => {$(
        impl<F: Fn(&Thread, $($type),*) -> R + Copy, R: IntoC, $($type: FromC),*> Function<($($type,)*)> for F {
            const ENTRY: Entry = {
                extern "C" fn entry<F: Fn(&Thread, $($type),*) -> R + Copy, R: IntoC, $($type: FromC),*>(
                    env: Env,
                    $($argument: $type::Raw),*
                ) -> R::Raw {
                    const { assert!(size_of::<F>() == 0) };
                    // SAFETY: a function item has no contents.
                    let function = unsafe { std::mem::zeroed::<F>() };
                    env.serve(|thread| Ok(function(thread, $($type::from_c(thread, $argument)?),*)))
                }
                Entry(entry::<F, R, $($type),*> as *const ())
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

/// Exports functions under their own names, which are those of `libjvm.so` and of no other library.
macro_rules! exported {
    ($($function:item)*) => { $(#[unsafe(no_mangle)] $function)* };
}
pub(crate) use exported;

// The JDK's forms of `printf`.
exported! {
    /// `vsnprintf`, except that a text that does not fit is an error.
    unsafe extern "C" fn jio_vsnprintf(to: *mut c_char, size: usize, format: *const c_char, list: *mut VaList) -> c_int {
        // SAFETY: the caller's promise is the one that `vsnprintf` needs.
        let length = unsafe { c_abi::vsnprintf(to, size, format, list) };
        if (length as usize) < size { length } else { -1 }
    }

    unsafe extern "C" fn jio_vfprintf(file: *mut c_void, format: *const c_char, list: *mut VaList) -> c_int {
        // SAFETY: the caller's promise is the one that `vfprintf` needs.
        unsafe { c_abi::vfprintf(file, format, list) }
    }

    #[unsafe(naked)]
    unsafe extern "C" fn jio_snprintf() {
        os::variadic_form_of!(jio_vsnprintf, after 3)
    }

    #[unsafe(naked)]
    unsafe extern "C" fn jio_fprintf() {
        os::variadic_form_of!(jio_vfprintf, after 2)
    }
}
