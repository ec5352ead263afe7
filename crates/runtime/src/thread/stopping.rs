//! JDK 17's `Thread.stop`, `suspend` and `resume`. While one is asked of a thread, its frame limit stays lowered.

use std::sync::atomic::Ordering::Relaxed;

use heap::Ref;

use super::{Thread, ThreadRef};
use crate::{Object, Result, vm};

impl Thread {
    /// Changes the thread behind `object` while it is stopped, unless it has ended.
    fn with_stopped(&self, object: Object, change: impl FnOnce(&Thread)) {
        self.stop_the_world(|_| ThreadRef::of(object).map(|target| change(target.0)));
    }

    /// Makes another thread throw `exception` at its next call or loop.
    pub fn stop(&self, object: Object, exception: Object) {
        self.with_stopped(object, |target| {
            target.stop_request.set(exception.raw());
            object.set(vm().known().thread_interrupted, true);
            target.shared().interrupt();
        });
    }

    /// Holds a thread at its next safepoint, or lets it go on.
    pub fn set_suspended(&self, object: Object, is_suspended: bool) {
        self.with_stopped(object, |target| {
            target.is_suspended.store(is_suspended, Relaxed);
            target.resumed.raise();
        });
        self.poll();
    }

    /// Whether [`Self::set_suspended`] holds this thread.
    pub fn is_suspended(&self) -> bool {
        self.is_suspended.load(Relaxed)
    }

    pub(super) fn has_request(&self) -> bool {
        self.is_suspended.load(Relaxed) || self.has_stop_request()
    }

    /// Whether [`Self::check_stop_request`] would throw.
    pub fn has_stop_request(&self) -> bool {
        !self.stop_request.get().is_null()
    }

    /// Throws what [`Self::stop`] has sent to this thread, if anything.
    #[inline]
    pub fn check_stop_request(&self) -> Result<()> {
        if !self.has_stop_request() {
            return Ok(());
        }
        let exception = self.stop_the_world(|_| self.handle(self.stop_request.replace(Ref::NULL)));
        exception.map_or(Ok(()), |exception| Err(self.throw_object(exception)))
    }
}
