//! Exceptions that natives of all kinds throw.

use runtime::{Object, Thread, Thrown, exceptions};

/// Refuses a feature of HotSpot that rjvm does not have.
pub fn unsupported(thread: &Thread, feature: &str) -> Thrown {
    thread.throw(exceptions::UNSUPPORTED_OPERATION, format_args!("rjvm does not support {feature}"))
}

/// Throws an exception whose message is a string of the program's, which may be too long to copy.
pub fn throw_with_string(thread: &Thread, class: &str, message: Object) -> Thrown {
    let exception = thread.boot_class(class).and_then(|class| thread.new_exception(class, Some(message)));
    exception.map_or(Thrown, |exception| thread.throw_object(exception))
}

/// Throws `IllegalArgumentException`.
pub fn illegal_argument(thread: &Thread, message: &str) -> Thrown {
    thread.throw(exceptions::ILLEGAL_ARGUMENT, message)
}
