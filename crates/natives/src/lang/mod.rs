//! The natives of `java.lang` and of the internal classes under it: objects, threads, loaders, modules and `Unsafe`.
//!
//! In HotSpot most of these pass through a C function of `libjava` that only calls back into the VM. Here they are
//! bound directly, so their classes' `registerNatives` have nothing to do.

mod access_control;
mod arraycopy;
mod assertions;
mod class_loader;
mod continuation;
mod module;
mod object;
pub(crate) mod properties;
mod reference;
mod scoped;
mod services;
pub(crate) mod system;
pub(crate) mod thread;
mod unsafe_access;
mod unsafe_objects;

pub(crate) const TABLES: &[&[bridge::ClassNatives]] = &[
    object::NATIVES,
    system::NATIVES,
    thread::NATIVES,
    unsafe_access::NATIVES,
    unsafe_objects::NATIVES,
    class_loader::NATIVES,
    assertions::NATIVES,
    module::NATIVES,
    reference::NATIVES,
    access_control::NATIVES,
    services::NATIVES,
    scoped::NATIVES,
    continuation::NATIVES,
];

/// The internal spelling of the class or package name in a string, `java/lang/String`, unless it is too long to be one.
fn class_name(string: runtime::Object) -> Option<Vec<u8>> {
    let mut name = bridge::c_heap::symbol(string)?;
    name.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
    Some(name)
}
