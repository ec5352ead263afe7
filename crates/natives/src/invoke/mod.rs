//! `java.lang.invoke`, and the instructions and constants that rest on it (JVMS §5.4.3.5, §5.4.3.6).
//!
//! The library does the general work: it runs bootstrap methods and writes the bytecode behind method handles. It
//! names fields and methods to the VM by `MemberName`s, which [`member_name`] resolves.

mod bootstrap;
pub(crate) mod member_name;
mod polymorphic;
mod spin;

use classfile::ConstantIndex;
use runtime::{CallSite, Class, Result, Thread};

pub(crate) use bootstrap::make_constant;
pub(crate) use polymorphic::link_polymorphic;

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[member_name::NATIVES, polymorphic::NATIVES];

/// Links an `invokedynamic` instruction of `class`.
pub(crate) fn link_call_site(thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<CallSite> {
    bootstrap::Specifier::read(thread, class, index)?.link_by_library(thread)
}
