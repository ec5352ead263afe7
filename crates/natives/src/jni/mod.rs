//! Natives.

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[];

pub(crate) fn bind(thread: &runtime::Thread, method: &'static runtime::Method) -> runtime::Result<runtime::Native> {
    Err(thread.throw(runtime::exceptions::UNSATISFIED_LINK, format_args!("'{method}'")))
}

pub(crate) fn load_libjava(thread: &runtime::Thread) -> runtime::Result<()> {
    Err(thread.throw(runtime::exceptions::UNSATISFIED_LINK, "JNI is not implemented"))
}

pub(crate) fn platform_string(thread: &runtime::Thread, _: &[u8]) -> runtime::Result<runtime::Object> {
    Err(thread.throw(runtime::exceptions::UNSATISFIED_LINK, "JNI is not implemented"))
}
