//! Calls from Java into C: finding a native method's function, and passing it the frame's arguments.

use std::ffi::CStr;
use std::sync::atomic::Ordering::{Acquire, Release};

use classfile::Kind;
use classloader::Change;
use jni_sys::JNINativeMethod;
use runtime::{Class, Fp, KnownMethod, Method, Native, Result, Thread, Thrown, Value, exceptions, vm};

use crate::boundary::{Done, Env, value_from_c};
use crate::system_v::{Arguments, Places};
use crate::{libraries, names};

static FIND_NATIVE: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J");
/// From JDK 24 on it also warns of native access that was not enabled.
static FIND_NATIVE_FOR_CLASS: KnownMethod = KnownMethod::new(
    "java/lang/ClassLoader",
    "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
);

/// Most functions have no arguments on the stack, nearly all have few, and none has more than a method has parameters.
const FEW_WORDS: usize = 8;
const MOST_WORDS: usize = 255;

/// A C function, and how to pass it a method's arguments. [`Method::foreign_function`] points at it.
struct Binding {
    function: usize,
    arguments: Box<[Argument]>,
}

struct Argument {
    slot: u32,
    place: u16,
    is_reference: bool,
}

/// Finds the C function of a native method, or throws `UnsatisfiedLinkError`.
pub fn bind(thread: &Thread, method: &'static Method) -> Result<Native> {
    if method.class.loader.is_privileged() {
        natives::unsupported::check(thread, method)?;
    }
    let names = names::of(method.class.name, method.name, method.descriptor);
    if method.class.loader.is_boot()
        && let Some(function) = names.iter().find_map(|name| libraries::find_in_jdk(name))
    {
        return Ok(bind_to(method, function));
    }
    for name in &names {
        match ask_loader(thread, method, name)? {
            0 => {}
            function => return Ok(bind_to(method, function)),
        }
    }
    Err(thread.throw(exceptions::UNSATISFIED_LINK, format_args!("'{method}'")))
}

/// Looks for a symbol in the libraries that the loader of the method's class has loaded.
fn ask_loader(thread: &Thread, method: &'static Method, symbol: &CStr) -> Result<usize> {
    let loader = method.class.loader.object(thread).into();
    let symbol = thread.new_string_mutf8(symbol.to_bytes())?.into();
    let address = if !vm().jdk.has(Change::RestrictedNativeBinding) {
        FIND_NATIVE.call(thread, &[loader, symbol])?
    } else {
        let (class, name) = (method.class.mirror(thread)?, thread.new_string_mutf8(method.name)?);
        FIND_NATIVE_FOR_CLASS.call(thread, &[loader, class.into(), symbol, name.into()])?
    };
    Ok(address.bits() as usize)
}

fn bind_to(method: &Method, function: usize) -> Native {
    let mut places = Places::default();
    // The `JNIEnv*` comes first, and then the class in place of a receiver.
    for _ in 0..=u8::from(method.is_static()) {
        places.next(Kind::Reference);
    }
    let argument =
        |(slot, kind)| Argument { slot, place: places.next(kind) as u16, is_reference: kind == Kind::Reference };
    let arguments = method.parameter_slots_and_kinds().map(argument).collect();
    // It is never freed, since another thread may be calling through it when the method is bound anew.
    let binding = Box::into_raw(Box::new(Binding { function, arguments }));
    method.foreign_function.store(binding as usize, Release);
    match places.stack {
        0 => call::<0>,
        1..=FEW_WORDS => call::<FEW_WORDS>,
        _ => call::<MOST_WORDS>,
    }
}

fn call<const STACK: usize>(thread: &Thread, method: &'static Method, frame: Fp) -> Result<Value> {
    thread.check_native_stack()?;
    // SAFETY: `bind_to` stored the pointer before it handed out this function.
    let binding = unsafe { &*(method.foreign_function.load(Acquire) as *const Binding) };
    let mut arguments = Arguments::<STACK>::new();
    arguments.set(0, Env::of(thread).address() as u64);
    // The class's own root serves as its handle. A receiver overwrites it.
    arguments.set(1, std::ptr::from_ref(method.class.mirror_root()) as u64);
    for &Argument { slot, place, is_reference } in &binding.arguments {
        let handle = || frame.object(slot).map_or(0, |object| object.as_ptr() as u64);
        arguments.set(place.into(), if is_reference { handle() } else { frame.get(slot) });
    }
    let outer_frames = thread.jni_frames.borrow().len();
    thread.jni_frames.borrow_mut().push(thread.handle_mark());
    let outer_depth = thread.jni_critical_depth.get();
    // SAFETY: the library's author promises that the function matches the method's descriptor.
    let result = thread.blocking(|| unsafe { arguments.call(binding.function) });
    thread.jni_critical_depth.set(outer_depth);
    thread.jni_frames.borrow_mut().truncate(outer_frames);
    if thread.has_exception() {
        return Err(Thrown);
    }
    let Some(element) = method.result else { return Ok(Value::Void) };
    // SAFETY: as above.
    Ok(unsafe { value_from_c(thread, element, result) })
}

/// Whether the method has been bound to a C function.
pub fn is_foreign(method: &Method) -> bool {
    method.foreign_function.load(Acquire) != 0
}

/// Makes a native method as it was before its first call. No thread is in it.
pub fn unbind(method: &Method) {
    method.bind(None);
    method.foreign_function.store(0, Release);
}

/// `RegisterNatives`.
pub(crate) fn register(
    thread: &Thread,
    class: &'static Class,
    list: *const JNINativeMethod,
    count: i32,
) -> Result<Done> {
    for index in 0..count.max(0) as usize {
        // SAFETY: C passes that many entries, each with two strings.
        let (name, descriptor, function) = unsafe {
            let entry = list.add(index).read();
            (CStr::from_ptr(entry.name).to_bytes(), CStr::from_ptr(entry.signature).to_bytes(), entry.fnPtr as usize)
        };
        let refuse = |reason| {
            let method = Method::spell(class, name, descriptor);
            thread.throw(exceptions::NO_SUCH_METHOD, format_args!("Method '{method}' {reason}"))
        };
        let method = class.superclasses().find_map(|class| class.declared_method(name, descriptor));
        let method = method.ok_or_else(|| refuse("name or signature does not match"))?;
        if !method.is_native() {
            return Err(refuse("is not declared as native"));
        }
        // The JDK's libraries register functions for methods that are written in Rust here.
        let is_builtin =
            method.class.loader.is_privileged() && natives::find(method.class.name, name, descriptor).is_some();
        method.bind((function != 0 && !is_builtin).then(|| bind_to(method, function)));
    }
    Ok(Done)
}

/// `UnregisterNatives`.
pub(crate) fn unregister(_: &Thread, class: &'static Class) -> Done {
    class.methods.iter().filter(|method| method.is_native()).for_each(|method| method.bind(None));
    Done
}
