//! Exceptions that natives of all kinds throw.

use runtime::{Object, Thread, Thrown, exceptions, loading};

/// Refuses a feature of HotSpot that rjvm does not have.
pub fn unsupported(thread: &Thread, feature: &str) -> Thrown {
    exceptions::throw(thread, exceptions::UNSUPPORTED_OPERATION, format_args!("rjvm does not support {feature}"))
}

/// Throws an exception whose message is a string of the program's, which may be too long to copy.
pub fn throw_with_string(thread: &Thread, class: &str, message: Object) -> Thrown {
    let exception =
        loading::boot_class(thread, class).and_then(|class| exceptions::new_exception(thread, class, Some(message)));
    exception.map_or(Thrown, |exception| exceptions::throw_object(thread, exception))
}

/// Throws `IllegalArgumentException`.
pub fn illegal_argument(thread: &Thread, message: &str) -> Thrown {
    exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, message)
}
