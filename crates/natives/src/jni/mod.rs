//! Natives.

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[];

pub(crate) fn bind(thread: &runtime::Thread, method: &'static runtime::Method) -> runtime::Result<runtime::Native> {
    Err(thread.throw(runtime::exceptions::UNSATISFIED_LINK, format_args!("'{method}'")))
}
