//! Who called: the questions that the library asks of the stack to decide on access and on class loaders.

use bridge::objects::class_array;
use bridge::{ClassNatives, natives};
use runtime::{Class, Method, Object, Result, Thread, exceptions};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/reflect/Reflection" { "getCallerClass" => caller_class }
    "java/lang/SecurityManager" { "getClassContext" => class_context }
    "jdk/internal/misc/VM" { "latestUserDefinedLoader0" => latest_user_defined_loader }
};

/// Whether the method only passes on a call that was made through reflection or a method handle.
pub(crate) fn is_intermediary(method: &Method) -> bool {
    let class = method.class;
    let is_accessor = || class.extends_boot_class("jdk/internal/reflect/MethodAccessorImpl");
    match class.name.strip_prefix(b"java/lang/") {
        Some(b"reflect/Method") => method.name == b"invoke",
        Some(name) => name.starts_with(b"invoke/") && method.has_annotation("Ljava/lang/invoke/LambdaForm$Compiled;"),
        None => class.name.starts_with(b"jdk/internal/reflect/") && (method.is_hidden() || is_accessor()),
    }
}

/// The class that called the caller-sensitive method that is asking.
pub(crate) fn caller_class(thread: &Thread) -> Result<Option<&'static Class>> {
    let mut methods = thread.activations().skip(1).map(|activation| activation.method);
    if methods.next().is_some_and(|asking| !asking.is_caller_sensitive()) {
        return Err(exceptions::throw(thread, exceptions::INTERNAL, "CallerSensitive annotation expected at frame 1"));
    }
    Ok(methods.find(|method| !is_intermediary(method)).map(|method| method.class))
}

/// The class of each method on the stack that has bytecode.
pub(crate) fn class_context(thread: &Thread) -> Result<Object> {
    let methods = thread.own_activations().map(|activation| activation.method);
    class_array(thread, methods.filter(|method| !method.is_native() && !is_intermediary(method)).map(|it| it.class))
}

/// The loader of the innermost method that is not the JDK's.
pub(crate) fn latest_user_defined_loader(thread: &Thread) -> Option<Object> {
    let is_users = |class: &&Class| {
        !class.loader.is_privileged() && !class.extends_boot_class("jdk/internal/reflect/MagicAccessorImpl")
    };
    thread.own_activations().map(|activation| activation.method.class).find(is_users)?.loader.object(thread)
}
