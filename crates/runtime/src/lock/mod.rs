//! Monitors when threads meet on them: the queues, and passing a monitor on.

pub(crate) mod contention;
pub(crate) mod status;
pub(crate) mod unmounted;
