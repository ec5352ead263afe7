//! JDK 17's `Thread.stop`, `suspend` and `resume`. While one is asked of a thread, its frame limit stays lowered.

use std::sync::atomic::Ordering::Relaxed;

use heap::Ref;

use crate::memory::exhaustion;
use crate::{Object, Result, Thread, ThreadRef, vm};

/// Changes the thread behind `object` while it is stopped, unless it has ended.
fn with_stopped(thread: &Thread, object: Object, change: impl FnOnce(&Thread)) {
    thread.stop_the_world(|_| ThreadRef::of(object).map(|target| change(target.0)));
}

/// Makes another thread throw `exception` at its next call or loop.
pub fn stop(thread: &Thread, object: Object, exception: Object) {
    with_stopped(thread, object, |target| {
        target.stop_request.set(exception.raw());
        object.set(vm().known().thread_interrupted, true);
        target.shared().interrupt();
    });
}

/// Holds a thread at its next safepoint, or lets it go on.
pub fn set_suspended(thread: &Thread, object: Object, is_suspended: bool) {
    with_stopped(thread, object, |target| {
        target.is_suspended.store(is_suspended, Relaxed);
        target.resumed.raise();
    });
    thread.poll();
}

/// Throws what [`stop`] has sent to this thread, if anything.
#[inline]
pub fn check_stop_request(thread: &Thread) -> Result<()> {
    if !thread.has_stop_request() {
        return Ok(());
    }
    let exception = thread.stop_the_world(|_| thread.keep(thread.stop_request.replace(Ref::NULL)));
    exception.map_or(Ok(()), |exception| Err(exhaustion::throw_object(thread, exception)))
}
