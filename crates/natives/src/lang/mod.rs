//! The natives of `java.lang` and of the internal classes under it: objects, threads, loaders, modules and `Unsafe`.
//!
//! In HotSpot most of these pass through a C function of `libjava` that only calls back into the VM. Here they are
//! bound directly, so their classes' `registerNatives` have nothing to do.

mod access_control;
pub(crate) mod arraycopy;
mod assertions;
pub(crate) mod class_loader;
mod continuation;
pub(crate) mod dump;
pub(crate) mod lifecycle;
mod module;
mod object;
pub(crate) mod os_thread;
mod reference;
mod scoped;
pub(crate) mod services;
pub(crate) mod signal;
pub(crate) mod system;
pub(crate) mod thread;
mod unsafe_access;
mod unsafe_memory;
mod unsafe_objects;

use runtime::{Thread, Thrown, exceptions};

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[
    object::NATIVES,
    system::NATIVES,
    thread::NATIVES,
    unsafe_access::NATIVES,
    unsafe_memory::NATIVES,
    unsafe_objects::NATIVES,
    class_loader::NATIVES,
    assertions::NATIVES,
    module::NATIVES,
    reference::NATIVES,
    access_control::NATIVES,
    services::NATIVES,
    signal::NATIVES,
    scoped::NATIVES,
    continuation::NATIVES,
];

/// The body of a native that prepares, or tells of, something that this VM does not have.
fn nothing(_: &Thread) {}

/// Refuses a feature of HotSpot that rjvm does not have.
pub(crate) fn unsupported(thread: &Thread, feature: &str) -> Thrown {
    thread.throw(exceptions::UNSUPPORTED_OPERATION, format_args!("rjvm does not support {feature}"))
}

/// Throws an exception whose message is a string of the program's, which may be too long to copy.
pub(crate) fn throw_with_string(thread: &Thread, class: &str, message: runtime::Object) -> Thrown {
    let exception = thread.boot_class(class).and_then(|class| thread.new_exception(class, Some(message)));
    exception.map_or(Thrown, |exception| thread.throw_object(exception))
}

/// The internal spelling of the class or package name in a string, `java/lang/String`, unless it is too long to be one.
fn class_name(string: runtime::Object) -> Option<Vec<u8>> {
    let mut name = crate::c_heap::symbol(string)?;
    name.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
    Some(name)
}
