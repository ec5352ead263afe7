//! Monitors (JLS §17.1, §17.2).
//!
//! An object's header has two bits for its monitor: locked, and contended. The owner is the thread that has the
//! object among its [held monitors](super::HeldMonitors). Threads that wait are queued in a table by the object's
//! identity hash, so a monitor needs no memory of its own.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::time::{Duration, Instant};

use heap::Ref;
use parking_lot::{Mutex, MutexGuard};

use super::held::{CONTENDED, LOCKED, Undone, try_lock, try_unlock};
use super::unmounted::{Unblocked, UnmountedQueues};
use super::{ActivationId, Fp, Frame, Thread, ThreadRef, ThreadStatus};
use crate::{Object, Result, exceptions, vm};

const QUEUES: usize = 64;
/// Most critical sections end sooner than a thread can go to sleep.
const SPINS: u32 = 200;

/// Why a thread is queued on a monitor.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MonitorWait {
    /// It wants to enter.
    Entering,
    /// It is in `Object.wait` and has not been notified.
    Waiting,
}

/// The threads that are queued on the monitors whose hashes have the same lowest bits.
#[derive(Default)]
pub(super) struct Queue {
    threads: Vec<(ThreadRef, MonitorWait)>,
    pub(super) unmounted: UnmountedQueues,
}

/// The threads that are queued on any monitor.
pub(crate) struct WaitQueues {
    queues: [Mutex<Queue>; QUEUES],
    pub(super) unblocked: Unblocked,
}

impl Default for WaitQueues {
    fn default() -> Self {
        Self { queues: std::array::from_fn(|_| Mutex::default()), unblocked: Unblocked::default() }
    }
}

/// Makes the owner look at the queue when it releases the monitor. Returns false if there is no owner any more.
pub(super) fn mark_contended(object: Ref) -> bool {
    object
        .status()
        .fetch_update(Relaxed, Relaxed, |status| (status & LOCKED != 0).then_some(status | CONTENDED))
        .is_ok()
}

impl Thread {
    pub(super) fn queue_of(&self, object: Object) -> MutexGuard<'static, Queue> {
        vm().wait_queues.queues[object.hash_from(self, false) as usize % QUEUES].lock()
    }

    /// `Thread.holdsLock`.
    pub fn holds_monitor(&self, object: Object) -> bool {
        object.raw().status().load(Relaxed) & LOCKED != 0 && self.held.contains(object.raw())
    }

    /// The monitors that this thread has entered, oldest first, each with the activation that entered it (`None` for
    /// native code). Handles are made in `asking`.
    pub fn held_monitors(&self, asking: &Thread) -> Vec<(Object, Option<ActivationId>)> {
        let mut frames = self.frames();
        let mut held = Vec::new();
        for same_frame in self.held.list().chunk_by(|one, other| one.1 == other.1).rev() {
            let mut owners =
                frames.find(|frame| frame.fp() == same_frame[0].1).into_iter().flat_map(Frame::monitor_owners);
            let own: Vec<_> =
                same_frame.iter().filter_map(|entry| Some((asking.handle(entry.0)?, owners.next()))).collect();
            held.extend(own.into_iter().rev());
        }
        held.reverse();
        held
    }

    /// The monitor that this stopped thread is queued on. The handle is made in `asking`.
    pub fn awaited_monitor(&self, asking: &Thread) -> Option<(Object, MonitorWait)> {
        let object = asking.handle(self.blocked_on.get())?;
        let queue = asking.queue_of(object);
        let entry = queue.threads.iter().find(|(queued, _)| queued.address() == self.address());
        Some((object, entry.map_or(MonitorWait::Entering, |(_, wait)| *wait)))
    }

    /// Enters a monitor for `frame`, which is [`Fp::NONE`] for native code.
    pub fn enter_monitor(&self, object: Object, frame: Fp) -> Result<()> {
        self.reserve_entry(frame)?;
        let reentered = self.holds_monitor(object);
        if !reentered {
            self.acquire(object);
        }
        self.held.add(object.raw(), frame, reentered);
        Ok(())
    }

    pub(super) fn reserve_entry(&self, frame: Fp) -> Result<()> {
        self.held.reserve(frame).map_err(|_| self.throw_out_of_memory("no memory to hold another monitor"))
    }

    /// Exits a monitor that `frame` entered.
    pub fn exit_monitor(&self, object: Object, frame: Fp) -> Result<()> {
        match self.held.remove(object.raw(), frame) {
            Some(Undone::Last) => self.release(object),
            Some(Undone::OneOfSeveral) => {}
            None if frame == Fp::NONE => return Err(self.not_owner()),
            None => return Err(self.throw_optional(exceptions::ILLEGAL_MONITOR_STATE, None)),
        }
        Ok(())
    }

    /// Runs `work` inside `object`'s monitor.
    pub fn synchronized<T>(&self, object: Object, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.enter_monitor(object, Fp::NONE)?;
        let result = work();
        self.exit_monitor(object, Fp::NONE)?;
        result
    }

    /// Exits every monitor that `frame` or a frame above it entered, and says how many those were.
    pub fn exit_monitors_from(&self, frame: Fp) -> usize {
        let mut count = 0;
        while let Some((object, undone)) = self.held.pop_from(frame) {
            if undone == Undone::Last {
                self.scope(|| _ = self.handle(object).map(|object| self.release(object)));
            }
            count += 1;
        }
        count
    }

    /// Exits the monitors that C code has left entered when its thread ends.
    pub(super) fn exit_all_monitors(&self) {
        self.exit_monitors_from(Fp::NONE);
        for object in self.held.take_native() {
            self.scope(|| _ = self.handle(object).map(|object| self.release(object)));
        }
    }

    /// Tries for a short while to take the monitor.
    pub(super) fn spin_for(&self, object: Object) -> bool {
        (0..SPINS).any(|_| {
            try_lock(object.raw()) || {
                std::hint::spin_loop();
                false
            }
        })
    }

    fn acquire(&self, object: Object) {
        while !self.spin_for(object) {
            let mut queue = self.queue_of(object);
            if mark_contended(object.raw()) {
                self.blocked_on.set(object.raw());
                queue.threads.push((self.shared(), MonitorWait::Entering));
                drop(queue);
                self.wait_for_turn(object);
            }
        }
        self.blocked_on.set(Ref::NULL);
    }

    /// Sleeps until a thread that releases the monitor takes this one off the queue.
    fn wait_for_turn(&self, object: Object) {
        while self.queue_of(object).threads.iter().any(|(queued, _)| queued.address() == self.address()) {
            self.wait_as(ThreadStatus::Blocked, &self.wakeup, None);
        }
    }

    pub(super) fn release(&self, object: Object) {
        if try_unlock(object.raw()) {
            return;
        }
        let mut queue = self.queue_of(object);
        let entering = |entry: &(ThreadRef, _)| is_queued(entry, object, MonitorWait::Entering);
        let next = queue.threads.iter().position(entering).map(|position| queue.threads.remove(position).0);
        // One of each kind goes on, because an unmounted thread may find no carrier until the other has.
        let is_contended = queue.unmounted.unblock_next(self, object) || queue.threads.iter().any(entering);
        let cleared = if is_contended { LOCKED } else { LOCKED | CONTENDED };
        object.raw().status().fetch_and(!cleared, Release);
        drop(queue);
        if let Some(next) = next {
            next.0.wakeup.raise();
        }
    }

    fn not_owner(&self) -> crate::Thrown {
        self.throw(exceptions::ILLEGAL_MONITOR_STATE, "current thread is not owner")
    }

    /// `Object.wait`.
    pub fn wait(&self, object: Object, timeout: Option<Duration>) -> Result<()> {
        if !self.holds_monitor(object) {
            return Err(self.not_owner());
        }
        self.check_interrupt(None)?;
        if let Some(unmounting) = self.unmounting(0) {
            return Err(self.wait_unmounted(unmounting, object, timeout));
        }
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let status = if timeout.is_some() { ThreadStatus::TimedWaiting } else { ThreadStatus::Waiting };
        self.blocked_on.set(object.raw());
        self.queue_of(object).threads.push((self.shared(), MonitorWait::Waiting));
        self.release(object);
        let notified = loop {
            let gives_up = !self.wait_as(status, &self.wakeup, deadline) || self.is_interrupted();
            let mut queue = self.queue_of(object);
            let waiting =
                |(queued, wait): &(ThreadRef, _)| queued.address() == self.address() && *wait == MonitorWait::Waiting;
            match queue.threads.iter().position(waiting) {
                None => break true,
                Some(position) if gives_up => {
                    queue.threads.remove(position);
                    break false;
                }
                Some(_) => {}
            }
        };
        self.wait_for_turn(object);
        self.acquire(object);
        // A notification must not be lost to an interrupt (JLS §17.2.4).
        if notified { Ok(()) } else { self.check_interrupt(None) }
    }

    /// `Object.notify` and `notifyAll`. The chosen threads are woken when the monitor is released.
    pub fn notify(&self, object: Object, all: bool) -> Result<()> {
        if !self.holds_monitor(object) {
            return Err(self.not_owner());
        }
        // A thread that waits gives the object a hash.
        if object.existing_identity_hash().is_none() {
            return Ok(());
        }
        let mut queue = self.queue_of(object);
        let waiting = queue.threads.iter_mut().filter(|entry| is_queued(entry, object, MonitorWait::Waiting));
        let mut count = if all { usize::MAX } else { 1 };
        for (thread, wait) in waiting.take(count) {
            count -= 1;
            *wait = MonitorWait::Entering;
            object.raw().status().fetch_or(CONTENDED, Relaxed);
            self.set_status_of(thread.0, ThreadStatus::Blocked);
        }
        queue.unmounted.notify(self, object, count);
        Ok(())
    }
}

fn is_queued((thread, wait): &(ThreadRef, MonitorWait), object: Object, wanted: MonitorWait) -> bool {
    *wait == wanted && thread.0.blocked_on.get() == object.raw()
}
