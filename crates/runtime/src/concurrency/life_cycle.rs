//! Attaching and detaching threads, and what makes one sleep or wake.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::failure::exceptions;
use crate::link::throwing;
use crate::lock::{contention, status};
use crate::{Attachment, Object, Result, Thread, ThreadRef, ThreadStatus, Threads, vm};

impl Threads {
    /// Registers a thread with a stack for `-Xss<stack_size>`, or returns `None` if there is no memory for it.
    /// `parent` is the calling thread, if that is attached, and `object` the new thread's `java.lang.Thread`.
    pub fn register(&self, stack_size: usize, parent: Option<(&Thread, Object)>) -> Option<Attachment> {
        let thread = self.prepare(stack_size)?;
        let in_program = if vm().booted.load(Relaxed) { self.started_by_program.fetch_add(1, Relaxed) + 1 } else { 0 };
        let seeds = [self.started.fetch_add(1, Relaxed) ^ vm().hash_seed, in_program ^ 0x4000_0000];
        thread
            .hash_states
            .iter()
            .zip(seeds)
            .for_each(|(state, seed)| state.set((seed + 1).wrapping_mul(0x9e37_79b9) | 1));
        let shared = ThreadRef(thread);
        let add = move || self.all.lock().push(shared);
        match parent {
            Some((parent, object)) => {
                parent.blocking(add);
                bind_object(thread, object);
            }
            None => add(),
        }
        Some(Attachment(ThreadRef(thread)))
    }
}

/// Ties this thread to its `java.lang.Thread`, which makes that alive.
pub fn bind_object(thread: &Thread, object: Object) {
    thread.carrier.set(object.raw());
    thread.current.set(object.raw());
    object.set(vm().known().thread_eetop, thread.address() as i64);
}

/// Ends the calling thread's life as a Java thread. It has no frames, and must not use `thread` again.
pub fn detach(thread: &Thread) {
    contention::exit_all_monitors(thread);
    thread.leave();
}

/// Undoes a registration whose OS thread could not be started.
pub fn cancel(thread: &Thread, attachment: Attachment) {
    let cancelled = attachment.0;
    if let Some(object) = thread.keep(cancelled.0.carrier.get()) {
        object.set(vm().known().thread_eetop, 0_i64);
    }
    thread.blocking(move || { cancelled }.0.unregister());
}

/// Whether the platform thread's interrupt flag is set.
pub fn is_interrupted(thread: &Thread) -> bool {
    thread.scope(|| thread.carrier_object().is_some_and(|object| object.get(vm().known().thread_interrupted)))
}

/// Clears the interrupt flag and throws `InterruptedException`, if it was set.
pub fn check_interrupt(thread: &Thread, message: Option<&str>) -> Result<()> {
    let Some(object) = is_interrupted(thread).then(|| thread.carrier_object()).flatten() else { return Ok(()) };
    object.set(vm().known().thread_interrupted, false);
    Err(throwing::throw_optional(thread, exceptions::INTERRUPTED, message))
}

/// `Thread.sleep`.
pub fn sleep(thread: &Thread, duration: Duration) -> Result<()> {
    let deadline = Instant::now().checked_add(duration);
    loop {
        check_interrupt(thread, Some("sleep interrupted"))?;
        if !status::wait_as(thread, ThreadStatus::Sleeping, &thread.wakeup, deadline) {
            return Ok(());
        }
    }
}

/// `LockSupport.park`.
pub fn park(thread: &Thread, timeout: Option<Duration>) {
    if thread.permit.take() || is_interrupted(thread) {
        return;
    }
    let status = if timeout.is_some() { ThreadStatus::TimedParked } else { ThreadStatus::Parked };
    status::wait_as(thread, status, &thread.permit, timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
}
