//! Throwing and catching Java exceptions from Rust.

use std::fmt::Display;

use super::{instances, load};
use crate::failure::exceptions;
use crate::memory::{exhaustion, new_strings};
use crate::{Class, Failure, Object, Result, Thread, Thrown, vm};

impl Failure {
    /// Makes and throws the exception.
    pub fn throw(self, thread: &Thread) -> Thrown {
        if self.class == exceptions::OUT_OF_MEMORY {
            return exhaustion::throw_out_of_memory(thread, &self.message);
        }
        throw_optional(thread, self.class, Some(&self.message))
    }
}

/// Throws the Java error for a fault in the class file of `class`.
pub fn throw_malformed(thread: &Thread, class: impl std::fmt::Display, error: &classfile::Error) -> Thrown {
    throw(thread, error.kind().java_class(), format_args!("{class}: {error}"))
}

/// Throws a new exception of the boot loader's class `class`.
#[cold]
pub fn throw(thread: &Thread, class: &str, message: impl Display) -> Thrown {
    throw_optional(thread, class, Some(&message.to_string()))
}

/// [`throw`], perhaps without a message.
#[cold]
pub fn throw_optional(thread: &Thread, class: &str, message: Option<&str>) -> Thrown {
    throw_with_cause(thread, class, message, None)
}

/// [`throw`], perhaps without a message and perhaps with a cause.
#[cold]
pub fn throw_with_cause(thread: &Thread, class: &str, message: Option<&str>, cause: Option<Object>) -> Thrown {
    if vm().universe.known.get().is_none() {
        panic!("{class} while loading the first classes: {}", message.unwrap_or_default());
    }
    thread.scope(|| {
        let make = || {
            new_exception(
                thread,
                load::boot_class(thread, class)?,
                message.map(|it| new_strings::new_string(thread, it)).transpose()?,
            )
        };
        if let Ok(exception) = make() {
            if cause.is_some() {
                exception.set_object(vm().known().throwable_cause, cause);
            }
            exhaustion::throw_object(thread, exception);
        }
        Thrown
    })
}

/// Constructs an exception with its message, or without arguments if there is none.
pub fn new_exception(thread: &Thread, class: &'static Class, message: Option<Object>) -> Result<Object> {
    match message {
        Some(message) => instances::construct(thread, class, "(Ljava/lang/String;)V", &[message.into()]),
        None => instances::construct(thread, class, "()V", &[]),
    }
}

/// Takes the pending exception if it is an instance of the boot loader's class `class`.
pub fn catch(thread: &Thread, class: &str) -> Option<Object> {
    thread.pending_exception().filter(|exception| exception.class().extends_boot_class(class))?;
    thread.take_exception()
}

/// An exception's class and message, as `Throwable.toString` gives them, without running Java code.
pub fn describe_exception(thread: &Thread, exception: Object) -> String {
    match exception.get_object(thread, vm().known().throwable_message) {
        Some(message) => format!("{}: {}", exception.class(), message.to_message()),
        None => exception.class().to_string(),
    }
}
