//! The monitor operations that can throw: `monitorexit`, `Object.wait` and `Object.notify` (JLS §17.2).

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{life_cycle, unmounting};
use crate::failure::exceptions;
use crate::link::throwing;
use crate::lock::contention::is_queued;
use crate::lock::{contention, status};
use crate::thread::held::CONTENDED;
use crate::{Fp, MonitorWait, Object, Result, Thread, ThreadRef, ThreadStatus};

/// Exits a monitor that `frame` entered.
pub fn exit(thread: &Thread, object: Object, frame: Fp) -> Result<()> {
    match contention::undo_entry(thread, object, frame) {
        true => Ok(()),
        false if frame == Fp::NONE => Err(not_owner(thread)),
        false => Err(throwing::throw_optional(thread, exceptions::ILLEGAL_MONITOR_STATE, None)),
    }
}

fn not_owner(thread: &Thread) -> crate::Thrown {
    throwing::throw(thread, exceptions::ILLEGAL_MONITOR_STATE, "current thread is not owner")
}

/// `Object.wait`.
pub fn wait(thread: &Thread, object: Object, timeout: Option<Duration>) -> Result<()> {
    if !contention::is_held(thread, object) {
        return Err(not_owner(thread));
    }
    life_cycle::check_interrupt(thread, None)?;
    if let Some(unmounting) = unmounting::prepare(thread, 0) {
        return Err(unmounting::wait_unmounted(thread, unmounting, object, timeout));
    }
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let status = if timeout.is_some() { ThreadStatus::TimedWaiting } else { ThreadStatus::Waiting };
    thread.blocked_on.set(object.raw());
    contention::queue_of(thread, object).threads.push((thread.shared(), MonitorWait::Waiting));
    contention::release(thread, object);
    let notified = loop {
        let gives_up = !status::wait_as(thread, status, &thread.wakeup, deadline) || life_cycle::is_interrupted(thread);
        let mut queue = contention::queue_of(thread, object);
        let waiting =
            |(queued, wait): &(ThreadRef, _)| queued.address() == thread.address() && *wait == MonitorWait::Waiting;
        match queue.threads.iter().position(waiting) {
            None => break true,
            Some(position) if gives_up => {
                queue.threads.remove(position);
                break false;
            }
            Some(_) => {}
        }
    };
    contention::wait_for_turn(thread, object);
    contention::acquire(thread, object);
    // A notification must not be lost to an interrupt (JLS §17.2.4).
    if notified { Ok(()) } else { life_cycle::check_interrupt(thread, None) }
}

/// `Object.notify` and `notifyAll`. The chosen threads are woken when the monitor is released.
pub fn notify(thread: &Thread, object: Object, all: bool) -> Result<()> {
    if !contention::is_held(thread, object) {
        return Err(not_owner(thread));
    }
    // A thread that waits gives the object a hash.
    if object.existing_identity_hash().is_none() {
        return Ok(());
    }
    let mut queue = contention::queue_of(thread, object);
    let waiting = queue.threads.iter_mut().filter(|entry| is_queued(entry, object, MonitorWait::Waiting));
    let mut count = if all { usize::MAX } else { 1 };
    for (waiter, wait) in waiting.take(count) {
        count -= 1;
        *wait = MonitorWait::Entering;
        object.peek().status().fetch_or(CONTENDED, Relaxed);
        status::set_status_of(thread, waiter.0, ThreadStatus::Blocked);
    }
    queue.unmounted.notify(thread, object, count);
    Ok(())
}
