//! What the JDK's library needs from a VM, besides running its bytecode.
//!
//! A native method is looked up first among the Rust functions of this crate, which are declared with `natives!`,
//! and then in the C libraries that Java code has loaded, through JNI. The JDK's own libraries provide files,
//! sockets and the like that way, and call back through the `JVM_*` functions.
//!
//! [`boot()`] creates the VM and has the library initialise itself; [`finish_main`] and [`exit`] end the run.

#[macro_use]
mod declare;
mod boot;
mod builtin_loaders;
#[macro_use]
mod jni;

mod c_heap;
mod cache;
mod exports;
mod invoke;
mod lang;
mod management;
mod reflect;
mod unsupported;

use classfile::ConstantIndex;
use runtime::{CallSite, Class, Loader, Method, Native, Object, Platform, Result, Thread};

pub use boot::exit::{exit, finish_main, on_exit};
pub use boot::{BootError, Rescue, boot, on_crash, on_crash_report};
pub use builtin_loaders::application_class_path;
pub use cache::record_if_asked;
pub use lang::os_thread::tune_allocator;

/// The runtime's way into this crate.
pub struct Natives;

/// Every native that is written in Rust.
const TABLES: &[&[&[declare::ClassNatives]]] = &[
    lang::TABLES,
    reflect::TABLES,
    invoke::TABLES,
    management::TABLES,
    &[builtin_loaders::NATIVES, unsupported::NATIVES],
];

/// The Rust function for a native method of the JDK, if there is one.
pub(crate) fn builtin(class: &[u8], name: &[u8], descriptor: &[u8]) -> Option<&'static declare::Declared> {
    let mut classes = TABLES.iter().copied().flatten().copied().flatten();
    classes.find_map(|natives| natives.find(class, name, descriptor))
}

impl Platform for Natives {
    fn bind_native(&self, thread: &Thread, method: &'static Method) -> Result<Native> {
        if !method.class.loader.is_privileged() {
            return jni::bind(thread, method);
        }
        match builtin(method.class.name, method.name, method.descriptor) {
            Some(declared) => declared.bind(thread, method),
            None => invoke::unlisted_native(method).map_or_else(|| jni::bind(thread, method), Ok),
        }
    }

    fn link_call_site(&self, thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<CallSite> {
        invoke::link_call_site(thread, class, index)
    }

    fn link_polymorphic(
        &self,
        thread: &Thread,
        class: &'static Class,
        index: ConstantIndex,
        method: &'static Method,
    ) -> Result<CallSite> {
        invoke::link_polymorphic(thread, class, index, method)
    }

    fn make_constant(&self, thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<Option<Object>> {
        invoke::make_constant(thread, class, index)
    }

    fn load_directly(&self, thread: &Thread, loader: &'static Loader, name: &[u8]) -> Result<Option<&'static Class>> {
        builtin_loaders::load(thread, loader, name)
    }

    fn exit(&self, status: i32) -> ! {
        exit(status)
    }
}
