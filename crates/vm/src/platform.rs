//! What the runtime asks of the JDK's platform, and which crate answers.

use classfile::ConstantIndex;
use runtime::{CallSite, Class, Loader, Method, Native, Object, Platform, Result, Thread};

use crate::builtin_loaders;

pub(crate) struct JdkPlatform;

impl Platform for JdkPlatform {
    fn bind_native(&self, thread: &Thread, method: &'static Method) -> Result<Native> {
        if !method.class.loader.is_privileged() {
            return jni::bind(thread, method);
        }
        let (class, name, descriptor) = (method.class.name, method.name, method.descriptor);
        let own = || builtin_loaders::NATIVES.iter().find_map(|natives| natives.find(class, name, descriptor));
        match natives::find(class, name, descriptor).or_else(own) {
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

    fn routine(&self, method: &'static Method) -> Option<runtime::Routine> {
        intrinsics::find(method)
    }

    fn method_of_member(&self, thread: &Thread, member: Object) -> Option<&'static Method> {
        invoke::resolved_method_in(thread, member)
    }

    fn load_directly(&self, thread: &Thread, loader: &'static Loader, name: &[u8]) -> Result<Option<&'static Class>> {
        builtin_loaders::load(thread, loader, name)
    }

    fn exit(&self, status: i32) -> ! {
        bridge::exit::exit(status)
    }
}
