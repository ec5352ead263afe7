//! Stopping every thread, so that one of them may move objects or read the others' stacks.
//!
//! A running thread is asked to stop by lowering its frame limit, which each call and each loop compares with the
//! frame pointer. A blocked thread is stopped already: it checks for a request before it runs again.

use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::time::Duration;

use parking_lot::MutexGuard;

use super::registry::THREADS;
use crate::{Fp, Thread};

impl Thread {
    /// Whether a frame at `fp` must leave the fast path: for a safepoint, or because the stack is full.
    #[inline(always)]
    pub fn must_poll(&self, fp: Fp) -> bool {
        fp.address() >= self.frame_limit.load(Relaxed)
    }

    /// Stops here if another thread has asked for that. Objects may move.
    pub fn poll(&self) {
        if self.frame_limit.load(Relaxed) == 0 {
            self.blocking(|| ());
        }
    }

    /// Runs `work`, which may take long, while other threads are free to collect. Handles and threads are not `Send`,
    /// so it cannot touch the heap.
    #[inline]
    pub fn blocking<T>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.enter_blocked();
        let result = work();
        self.leave_blocked();
        result
    }

    /// The first half of [`Self::blocking`], for returning to C code.
    #[inline]
    pub fn enter_blocked(&self) {
        self.blocked.store(true, Release);
    }

    /// The second half of [`Self::blocking`], for calls from C code.
    #[inline]
    pub fn leave_blocked(&self) {
        self.blocked.store(false, SeqCst);
        if self.frame_limit.load(SeqCst) == 0 {
            self.wait_for_world();
        }
    }

    /// Whether the thread is in [`Self::blocking`] or in C code.
    pub fn is_blocked(&self) -> bool {
        self.blocked.load(Relaxed)
    }

    #[cold]
    fn wait_for_world(&self) {
        self.enter_blocked();
        // Whoever stops the world holds this lock until it runs again.
        let mut threads = THREADS.all.lock();
        while self.is_suspended.load(Relaxed) {
            MutexGuard::unlocked(&mut threads, || self.resumed.wait(None));
        }
        self.blocked.store(false, SeqCst);
    }

    /// Runs `work` while every other thread is stopped, and shows it all threads, this one included.
    pub fn stop_the_world<T>(&self, work: impl FnOnce(&[&Thread]) -> T) -> T {
        self.enter_blocked();
        let all = THREADS.all.lock();
        self.blocked.store(false, SeqCst);
        let threads: Vec<&Thread> = all.iter().map(|thread| thread.0).collect();
        let others = || threads.iter().filter(|other| other.address() != self.address());
        others().for_each(|other| other.frame_limit.store(0, SeqCst));
        for other in others() {
            let mut rounds = 0_u32;
            while !other.blocked.load(SeqCst) {
                rounds += 1;
                match rounds {
                    0..200 => std::hint::spin_loop(),
                    200..400 => std::thread::yield_now(),
                    _ => std::thread::sleep(Duration::from_micros(50)),
                }
            }
        }
        let result = work(&threads);
        for thread in threads {
            thread.frame_limit.store(if thread.has_request() { 0 } else { thread.stack.limit() }, SeqCst);
        }
        result
    }
}

impl Thread {
    /// Whether `Thread.suspend` holds this thread.
    pub fn is_suspended(&self) -> bool {
        self.is_suspended.load(Relaxed)
    }

    pub(super) fn has_request(&self) -> bool {
        self.is_suspended.load(Relaxed) || self.has_stop_request()
    }

    /// Whether `Thread.stop` has sent an exception that is still to be thrown.
    pub fn has_stop_request(&self) -> bool {
        !self.stop_request.get().is_null()
    }
}
