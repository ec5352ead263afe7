//! Natives.

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[];

use classfile::ConstantIndex;
use runtime::{CallSite, Class, Method, Object, Result, Thread, exceptions};

pub(crate) fn link_call_site(thread: &Thread, _: &'static Class, _: ConstantIndex) -> Result<CallSite> {
    Err(thread.throw(exceptions::INTERNAL, "invokedynamic is not implemented"))
}

pub(crate) fn link_polymorphic(
    thread: &Thread,
    _: &'static Class,
    _: ConstantIndex,
    _: &'static Method,
) -> Result<CallSite> {
    Err(thread.throw(exceptions::INTERNAL, "method handles are not implemented"))
}

pub(crate) fn make_constant(thread: &Thread, _: &'static Class, _: ConstantIndex) -> Result<Option<Object>> {
    Err(thread.throw(exceptions::INTERNAL, "dynamic constants are not implemented"))
}
