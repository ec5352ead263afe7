//! The errors for a lack of stack or memory. They are made without loading a class or running Java code.

use super::{allocation, backtrace, new_strings};
use crate::{Boundary, Class, Object, Result, Thread, Thrown, vm};

/// Makes `exception` pending.
pub fn throw_object(thread: &Thread, exception: Object) -> Thrown {
    thread.exception.set(exception.raw());
    Thrown
}

/// Throws `StackOverflowError`.
#[cold]
pub fn throw_stack_overflow(thread: &Thread) -> Thrown {
    throw_bare(thread, vm().known().stack_overflow_error, None)
}

/// Throws `OutOfMemoryError` for the heap or the metaspace, after what the command line asks for then.
#[cold]
pub fn throw_out_of_memory(thread: &Thread, message: &str) -> Thrown {
    vm().options.on_out_of_memory.take(message);
    if !thread.exhausted.replace(true) {
        let thrown = throw_bare(thread, vm().known().out_of_memory_error, Some(message));
        thread.exhausted.set(false);
        return thrown;
    }
    thread.exception.set(vm().universe.last_resort_error.raw());
    Thrown
}

/// Throws an error whose constructor there may be no room to run.
fn throw_bare(thread: &Thread, class: &'static Class, message: Option<&str>) -> Thrown {
    thread.scope(|| {
        let error = bare_error(thread, class, message);
        error
            .and_then(|error| backtrace::fill_in_stack_trace(thread, error).map(|()| throw_object(thread, error)))
            .unwrap_or(Thrown)
    })
}

pub(crate) fn bare_error(thread: &Thread, class: &'static Class, message: Option<&str>) -> Result<Object> {
    let error = allocation::new_instance(thread, class)?;
    error.set_object(
        vm().known().throwable_message,
        message.map(|text| new_strings::new_string(thread, text)).transpose()?,
    );
    Ok(error)
}

/// Throws the `OutOfMemoryError` for a class or a code that has no room.
pub fn out_of_metaspace(thread: &Thread) -> crate::Thrown {
    throw_out_of_memory(thread, "Metaspace")
}

/// Throws `StackOverflowError` if Rust code must not recurse any further.
#[inline]
pub fn check_native_stack(thread: &Thread) -> Result<()> {
    if thread.has_native_stack() { Ok(()) } else { Err(throw_stack_overflow(thread)) }
}

/// Runs `work` on a new boundary frame, or throws `StackOverflowError`.
#[inline]
pub(crate) fn with_boundary<T>(thread: &Thread, work: impl FnOnce(&Boundary) -> Result<T>) -> Result<T> {
    thread.try_with_boundary(work).unwrap_or_else(|| Err(throw_stack_overflow(thread)))
}
