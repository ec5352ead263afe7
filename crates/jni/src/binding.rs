//! Finding the C function of a native method.

use std::ffi::CStr;
use std::sync::atomic::Ordering::{Acquire, Release};

use classloader::Change;
use runtime::{Class, KnownMethod, Method, Native, Result, Thread, exceptions, strings, vm};

use crate::boundary::Done;
use crate::c_data::{CArray, NativeMethod};
use crate::foreign::{CFunction, bind_to};
use crate::{libraries, names};

static FIND_NATIVE: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J");
/// From JDK 24 on it also warns of native access that was not enabled.
static FIND_NATIVE_FOR_CLASS: KnownMethod = KnownMethod::new(
    "java/lang/ClassLoader",
    "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
);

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
        if let Some(function) = ask_loader(thread, method, name)? {
            return Ok(bind_to(method, function));
        }
    }
    Err(exceptions::throw(thread, exceptions::UNSATISFIED_LINK, format_args!("'{method}'")))
}

/// Looks for a symbol in the libraries that the loader of the method's class has loaded.
fn ask_loader(thread: &Thread, method: &'static Method, symbol: &CStr) -> Result<Option<CFunction>> {
    let loader = method.class.loader.object(thread).into();
    let symbol = strings::new_string_mutf8(thread, symbol.to_bytes())?.into();
    let address = if !vm().jdk.has(Change::RestrictedNativeBinding) {
        FIND_NATIVE.call(thread, &[loader, symbol])?
    } else {
        let (class, name) = (method.class.mirror(thread)?, strings::new_string_mutf8(thread, method.name)?);
        FIND_NATIVE_FOR_CLASS.call(thread, &[loader, class.into(), symbol, name.into()])?
    };
    Ok(CFunction::at(address.bits() as usize))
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
pub(crate) fn register(thread: &Thread, class: &'static Class, list: CArray<NativeMethod>, count: i32) -> Result<Done> {
    for NativeMethod { name, descriptor, function } in list.read(count.max(0) as usize) {
        let [name, descriptor] = [name, descriptor].map(|text| text.get().unwrap_or_default().to_bytes());
        let refuse = |reason| {
            let method = Method::spell(class, name, descriptor);
            exceptions::throw(thread, exceptions::NO_SUCH_METHOD, format_args!("Method '{method}' {reason}"))
        };
        let method = class.superclasses().find_map(|class| class.declared_method(name, descriptor));
        let method = method.ok_or_else(|| refuse("name or signature does not match"))?;
        if !method.is_native() {
            return Err(refuse("is not declared as native"));
        }
        // The JDK's libraries register functions for methods that are written in Rust here.
        let is_builtin =
            method.class.loader.is_privileged() && natives::find(method.class.name, name, descriptor).is_some();
        method.bind(function.filter(|_| !is_builtin).map(|function| bind_to(method, function)));
    }
    Ok(Done)
}

/// `UnregisterNatives`.
pub(crate) fn unregister(_: &Thread, class: &'static Class) -> Done {
    class.methods.iter().filter(|method| method.is_native()).for_each(|method| method.bind(None));
    Done
}
