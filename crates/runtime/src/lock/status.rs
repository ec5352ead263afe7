//! What `Thread.getState` reports, and waiting in a state.

use std::time::Instant;

use crate::{Event, Thread, ThreadStatus, vm};

/// Sets what `Thread.getState` reports for this OS thread.
pub fn set_status(thread: &Thread, status: ThreadStatus) {
    set_status_of(thread, thread, status);
}

pub(crate) fn set_status_of(thread: &Thread, other: &Thread, status: ThreadStatus) {
    let known = vm().known();
    thread.scope(|| {
        let Some(object) = thread.keep(other.carrier.get()) else { return };
        let holder = known.thread_holder.map_or(Some(object), |holder| object.get_object(thread, holder));
        if let Some(holder) = holder {
            holder.set(known.thread_status, status as i32);
        }
    });
}

/// Waits for `event` with the thread shown in `status`. Returns false if the deadline came first.
pub(crate) fn wait_as(thread: &Thread, status: ThreadStatus, event: &Event, deadline: Option<Instant>) -> bool {
    set_status(thread, status);
    thread.count(|counted| counted.waits(status).begin());
    let raised = thread.blocking(|| event.wait(deadline));
    thread.count(|counted| counted.waits(status).end());
    set_status(thread, ThreadStatus::Runnable);
    raised
}
