//! The JDK's native methods that are written in Rust: those for which HotSpot's `libjava` only calls back into the VM.
//!
//! Each file serves some classes of the library, and lists its functions with `natives!`. A native method is looked
//! up here first, by [`find`], and then in the C libraries that Java code has loaded. The JDK's own provide files,
//! sockets and the like that way.
//!
//! `lang` has objects, threads, loaders and `Unsafe`; `reflect` has classes, members and stacks; `management` has the
//! beans, which read both.

mod lang;
mod management;
mod reflect;
pub mod signal;
pub mod unsupported;

use bridge::ClassNatives;
use bridge::declare::Declared;

pub use lang::system::{note_booted, processor_count};
pub use management::version as management_version;
pub use reflect::member::{field_object, method_object};

/// Every class that has natives in Rust. One may come several times.
pub fn classes() -> impl Iterator<Item = &'static ClassNatives> {
    const TABLES: &[&[&[ClassNatives]]] =
        &[lang::TABLES, reflect::TABLES, invoke::TABLES, management::TABLES, &[signal::NATIVES, unsupported::NATIVES]];
    TABLES.iter().copied().flatten().copied().flatten()
}

/// The Rust function for a native method of the JDK, if there is one.
pub fn find(class: &[u8], name: &[u8], descriptor: &[u8]) -> Option<&'static Declared> {
    classes().find_map(|natives| natives.find(class, name, descriptor))
}
