//! JNI's functions on exceptions.

use std::io::{Write, stderr};

use classfile::mutf8;
use runtime::{Class, KnownMethod, Object, Result, Thread, exceptions, strings, vm};

use crate::boundary::{Done, IntoC, Text};
use crate::c_data::RawHandle;
use crate::env::Env;

static PRINT_STACK_TRACE: KnownMethod = KnownMethod::new("java/lang/Throwable", "printStackTrace", "()V");

/// `Throw`.
pub(crate) fn throw(thread: &Thread, exception: Object) -> Done {
    exceptions::throw_object(thread, exception);
    Done
}

/// `ThrowNew`.
pub(crate) fn throw_new(thread: &Thread, class: &'static Class, message: Option<Text>) -> Result<Done> {
    let message = message.map(|message| strings::new_string_mutf8(thread, message)).transpose()?;
    let exception = os::with_standard_arithmetic(|| exceptions::new_exception(thread, class, message))?;
    Ok(throw(thread, exception))
}

/// `ExceptionCheck`. A collection cannot change the answer, so the thread stays blocked.
pub(crate) extern "C" fn check(env: Env) -> bool {
    env.thread().has_exception()
}

/// `ExceptionOccurred`.
pub(crate) extern "C" fn occurred(env: Env) -> RawHandle {
    if !check(env) {
        return Object::FAILED;
    }
    env.in_vm(|thread| thread.pending_exception().map_or(Object::FAILED, Object::as_ptr))
}

/// `ExceptionClear`.
pub(crate) extern "C" fn clear(env: Env) {
    env.in_vm(|thread| thread.scope(|| _ = thread.take_exception()));
}

/// `ExceptionDescribe`.
pub(crate) extern "C" fn describe(env: Env) {
    env.in_vm(|thread| {
        thread.scope(|| {
            let Some(exception) = thread.take_exception() else { return };
            let name = thread.current_object().and_then(|object| object.get_object(thread, vm().known().thread_name));
            _ = write!(stderr(), "Exception in thread \"{}\" ", name.map_or(String::new(), Object::to_message));
            _ = os::with_standard_arithmetic(|| PRINT_STACK_TRACE.call(thread, &[exception.into()]));
            thread.take_exception();
        });
    });
}

/// `FatalError`.
pub(crate) fn fatal_error(thread: &Thread, message: Option<Text>) {
    let mut report = format!("FATAL ERROR in native method: {}\n", mutf8::to_string_lossy(message.unwrap_or_default()));
    for frame in thread.activations().filter(|frame| !frame.method.is_hidden()) {
        report += &format!("\tat {}.{}\n", frame.method.class, mutf8::to_string_lossy(frame.method.name));
    }
    _ = std::io::stdout().write_all(report.as_bytes());
    std::process::abort()
}
