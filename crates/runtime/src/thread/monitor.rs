//! Monitors (JLS §17.1, §17.2).
//!
//! An object's header has two bits for its monitor: locked, and contended. The owner is the thread that has the
//! object in its list of held monitors, once for each time that it entered. Threads that wait are queued in a table
//! by the object's identity hash, so a monitor needs no memory of its own.

use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

use heap::Ref;
use parking_lot::{Mutex, MutexGuard};

use super::unmounted::{Unblocked, UnmountedQueues};
use super::{Fp, Thread, ThreadRef, ThreadStatus};
use crate::{Object, Result, exceptions, vm};

const LOCKED: u32 = 1;
pub(super) const CONTENDED: u32 = 2;
const QUEUES: usize = 64;
/// Most critical sections end sooner than a thread can go to sleep.
const SPINS: u32 = 200;

/// One entry into a monitor.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) object: Ref,
    /// Whether the thread held the monitor already.
    reentered: bool,
    /// The address of the frame that entered, or zero for C and Rust code.
    pub(super) frame: usize,
}

/// The monitors that a thread holds, oldest first.
#[derive(Default)]
pub struct HeldMonitors(UnsafeCell<Vec<Held>>);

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

#[inline(always)]
fn try_lock(object: Ref) -> bool {
    let status = object.status().load(Relaxed);
    status & LOCKED == 0 && object.status().compare_exchange(status, status | LOCKED, Acquire, Relaxed).is_ok()
}

#[inline(always)]
fn try_unlock(object: Ref) -> bool {
    let status = object.status().load(Relaxed);
    status & CONTENDED == 0 && object.status().compare_exchange(status, status & !LOCKED, Release, Relaxed).is_ok()
}

/// Makes the owner look at the queue when it releases the monitor. Returns false if there is no owner any more.
pub(super) fn mark_contended(object: Ref) -> bool {
    object
        .status()
        .fetch_update(Relaxed, Relaxed, |status| (status & LOCKED != 0).then_some(status | CONTENDED))
        .is_ok()
}

impl HeldMonitors {
    #[inline(always)]
    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Vec<Held>) -> T) -> T {
        // SAFETY: one thread uses the list at a time, and no closure passed here reaches it again.
        work(unsafe { &mut *self.0.get() })
    }

    /// Enters a monitor if that takes no waiting, searching or allocation.
    #[inline(always)]
    pub fn try_enter(&self, object: Ref, frame: Fp) -> bool {
        self.with(|held| {
            if held.len() == held.capacity() {
                return false;
            }
            let reentered = held.last().is_some_and(|last| last.object == object);
            if !reentered && !try_lock(object) {
                return false;
            }
            // SAFETY: there is room, as checked above. `push` would bring a call into the interpreter's handler.
            unsafe {
                held.as_mut_ptr().add(held.len()).write(Held { object, reentered, frame: frame.address() });
                held.set_len(held.len() + 1);
            }
            true
        })
    }

    /// Exits the monitor that was entered last, if `frame` entered it, it is `object`'s where that is given, and
    /// no thread has to be woken.
    #[inline(always)]
    pub fn try_exit(&self, object: Option<Ref>, frame: Fp) -> bool {
        self.with(|held| {
            let Some(last) = held.last() else { return false };
            let exits = last.frame == frame.address()
                && object.is_none_or(|object| object == last.object)
                && (last.reentered || try_unlock(last.object));
            if exits {
                held.pop();
            }
            exits
        })
    }

    /// How many entries `frame`, the top frame, has made and not undone.
    #[inline(always)]
    pub fn count_in(&self, frame: Fp) -> usize {
        self.with(|held| held.iter().rev().take_while(|entry| entry.frame == frame.address()).count())
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.with(|held| held.iter_mut().for_each(|entry| visit(&mut entry.object)));
    }
}

impl Thread {
    pub(super) fn queue_of(&self, object: Object) -> MutexGuard<'static, Queue> {
        vm().wait_queues.queues[object.hash_from(self, false) as usize % QUEUES].lock()
    }

    /// `Thread.holdsLock`.
    pub fn holds_monitor(&self, object: Object) -> bool {
        object.raw().status().load(Relaxed) & LOCKED != 0
            && self.held.with(|held| held.iter().rev().any(|entry| entry.object == object.raw()))
    }

    /// The monitors that this thread has entered, oldest first, each with the frame that entered it
    /// ([`Fp::NONE`] for native code). Handles are made in `asking`.
    pub fn held_monitors(&self, asking: &Thread) -> Vec<(Object, Fp)> {
        let entries = self.held.with(|held| held.clone());
        entries.iter().filter_map(|entry| Some((asking.handle(entry.object)?, Fp::at(entry.frame)))).collect()
    }

    /// The monitor that this stopped thread is queued on. The handle is made in `asking`.
    pub fn awaited_monitor(&self, asking: &Thread) -> Option<(Object, MonitorWait)> {
        let object = asking.handle(self.blocked_on.get())?;
        let queue = asking.queue_of(object);
        let entry = queue.threads.iter().find(|(queued, _)| queued.address() == self.address());
        Some((object, entry.map_or(MonitorWait::Entering, |(_, wait)| *wait)))
    }

    /// Enters a monitor for `frame`, which is [`Fp::NONE`] for native code.
    pub fn enter_monitor(&self, object: Object, frame: Fp) {
        let reentered = self.holds_monitor(object);
        if !reentered {
            self.acquire(object);
        }
        self.record_entry(object, reentered, frame);
    }

    pub(super) fn record_entry(&self, object: Object, reentered: bool, frame: Fp) {
        self.held.with(|held| held.push(Held { object: object.raw(), reentered, frame: frame.address() }));
    }

    /// Exits a monitor that `frame` entered.
    pub fn exit_monitor(&self, object: Object, frame: Fp) -> Result<()> {
        let entered = |entry: &Held| entry.object == object.raw() && entry.frame == frame.address();
        match self.held.with(|held| held.iter().rposition(entered)) {
            Some(position) => self.exit_entry(position),
            None if frame == Fp::NONE => return Err(self.not_owner()),
            None => return Err(self.throw_optional(exceptions::ILLEGAL_MONITOR_STATE, None)),
        }
        Ok(())
    }

    /// Runs `work` inside `object`'s monitor.
    pub fn synchronized<T>(&self, object: Object, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.enter_monitor(object, Fp::NONE);
        let result = work();
        self.exit_monitor(object, Fp::NONE)?;
        result
    }

    /// Exits every monitor that `frame` or a frame above it entered, and says how many those were.
    pub fn exit_monitors_from(&self, frame: Fp) -> usize {
        let mut count = 0;
        let last = |held: &mut Vec<Held>| {
            let position = held.iter().rposition(|entry| entry.frame != 0 || frame == Fp::NONE)?;
            (held[position].frame >= frame.address()).then_some(position)
        };
        while let Some(position) = self.held.with(last) {
            self.exit_entry(position);
            count += 1;
        }
        count
    }

    fn exit_entry(&self, position: usize) {
        let released = self.held.with(|held| {
            let entry = held.remove(position);
            if entry.reentered {
                return Ref::NULL;
            }
            // Entries need not be undone in order: a later one then takes over.
            match held[position..].iter_mut().find(|later| later.object == entry.object) {
                Some(later) => later.reentered = false,
                None => return entry.object,
            }
            Ref::NULL
        });
        self.scope(|| self.handle(released).map(|object| self.release(object)));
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
        if let Some(virtual_thread) = self.unmountable() {
            return Err(self.wait_unmounted(virtual_thread, object, timeout));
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
