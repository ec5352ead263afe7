//! Monitors (JLS §17.1, §17.2).
//!
//! An object's header has two bits for its monitor: locked, and contended. The owner is the thread that has the
//! object among its [held monitors](crate::HeldMonitors). Threads that wait are queued in a table by the object's
//! identity hash, so a monitor needs no memory of its own.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Relaxed, Release};

use heap::{RawObject, Ref};
use parking_lot::{Mutex, MutexGuard};

use super::status;
use super::unmounted::{Unblocked, UnmountedQueues};
use crate::memory::exhaustion;
use crate::thread::HashSequence;
use crate::thread::held::{CONTENDED, LOCKED, Undone, try_lock, try_unlock};
use crate::{ActivationId, Fp, Frame, Object, Result, Thread, ThreadRef, ThreadStatus};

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
pub(crate) struct Queue {
    pub(crate) threads: Vec<(ThreadRef, MonitorWait)>,
    pub(crate) unmounted: UnmountedQueues,
}

/// The threads that are queued on any monitor.
pub(crate) struct WaitQueues {
    queues: [Mutex<Queue>; QUEUES],
    pub(super) unblocked: Unblocked,
}

pub(crate) static WAIT_QUEUES: LazyLock<WaitQueues> = LazyLock::new(WaitQueues::default);

impl Default for WaitQueues {
    fn default() -> Self {
        Self { queues: std::array::from_fn(|_| Mutex::default()), unblocked: Unblocked::default() }
    }
}

/// Makes the owner look at the queue when it releases the monitor. Returns false if there is no owner any more.
pub(crate) fn mark_contended(object: RawObject) -> bool {
    object
        .status()
        .fetch_update(Relaxed, Relaxed, |status| (status & LOCKED != 0).then_some(status | CONTENDED))
        .is_ok()
}

pub(crate) fn is_queued((thread, wait): &(ThreadRef, MonitorWait), object: Object, wanted: MonitorWait) -> bool {
    *wait == wanted && thread.0.blocked_on.get() == object.raw()
}

pub(crate) fn queue_of(thread: &Thread, object: Object) -> MutexGuard<'static, Queue> {
    WAIT_QUEUES.queues[object.hash_from(thread, HashSequence::Library) as usize % QUEUES].lock()
}

/// `Thread.holdsLock`.
pub fn is_held(thread: &Thread, object: Object) -> bool {
    object.peek().status().load(Relaxed) & LOCKED != 0 && thread.held.contains(object.raw())
}

/// The monitors that this thread has entered, oldest first, each with the activation that entered it (`None` for
/// native code). Handles are made in `asking`.
pub fn held_by(thread: &Thread, asking: &Thread) -> Vec<(Object, Option<ActivationId>)> {
    let mut frames = thread.frames();
    let mut held = Vec::new();
    for same_frame in thread.held.list().chunk_by(|one, other| one.1 == other.1).rev() {
        let mut owners = frames.find(|frame| frame.fp() == same_frame[0].1).into_iter().flat_map(Frame::monitor_owners);
        let own: Vec<_> = same_frame.iter().filter_map(|entry| Some((asking.keep(entry.0)?, owners.next()))).collect();
        held.extend(own.into_iter().rev());
    }
    held.reverse();
    held
}

/// The monitor that this stopped thread is queued on. The handle is made in `asking`.
pub fn awaited_by(thread: &Thread, asking: &Thread) -> Option<(Object, MonitorWait)> {
    let object = asking.keep(thread.blocked_on.get())?;
    let queue = queue_of(asking, object);
    let entry = queue.threads.iter().find(|(queued, _)| queued.address() == thread.address());
    Some((object, entry.map_or(MonitorWait::Entering, |(_, wait)| *wait)))
}

/// Enters a monitor for `frame`, which is [`Fp::NONE`] for native code.
pub fn enter(thread: &Thread, object: Object, frame: Fp) -> Result<()> {
    reserve_entry(thread, frame)?;
    let reentered = is_held(thread, object);
    if !reentered {
        acquire(thread, object);
    }
    thread.held.add(object.raw(), frame, reentered);
    Ok(())
}

pub(crate) fn reserve_entry(thread: &Thread, frame: Fp) -> Result<()> {
    thread.held.reserve(frame).map_err(|_| exhaustion::throw_out_of_memory(thread, "no memory to hold another monitor"))
}

/// Exits a monitor, and returns false if `frame` had not entered it.
pub(crate) fn undo_entry(thread: &Thread, object: Object, frame: Fp) -> bool {
    let undone = thread.held.remove(object.raw(), frame);
    if undone == Some(Undone::Last) {
        release(thread, object);
    }
    undone.is_some()
}

/// Runs `work` inside `object`'s monitor.
pub fn synchronized<T>(thread: &Thread, object: Object, work: impl FnOnce() -> Result<T>) -> Result<T> {
    enter(thread, object, Fp::NONE)?;
    let result = work();
    undo_entry(thread, object, Fp::NONE);
    result
}

/// Exits every monitor that `frame` or a frame above it entered, and says how many those were.
pub fn exit_from(thread: &Thread, frame: Fp) -> usize {
    let mut count = 0;
    while let Some((object, undone)) = thread.held.pop_from(frame) {
        if undone == Undone::Last {
            thread.scope(|| _ = thread.keep(object).map(|object| release(thread, object)));
        }
        count += 1;
    }
    count
}

/// Exits the monitors that C code has left entered when its thread ends.
pub(crate) fn exit_all_monitors(thread: &Thread) {
    exit_from(thread, Fp::NONE);
    for object in thread.held.take_native() {
        thread.scope(|| _ = thread.keep(object).map(|object| release(thread, object)));
    }
}

/// Tries for a short while to take the monitor.
pub(crate) fn spin_for(object: Object) -> bool {
    (0..SPINS).any(|_| {
        try_lock(object.peek()) || {
            std::hint::spin_loop();
            false
        }
    })
}

pub(crate) fn acquire(thread: &Thread, object: Object) {
    while !spin_for(object) {
        let mut queue = queue_of(thread, object);
        if mark_contended(object.peek()) {
            thread.blocked_on.set(object.raw());
            queue.threads.push((thread.shared(), MonitorWait::Entering));
            drop(queue);
            wait_for_turn(thread, object);
        }
    }
    thread.blocked_on.set(Ref::NULL);
}

/// Sleeps until a thread that releases the monitor takes this one off the queue.
pub(crate) fn wait_for_turn(thread: &Thread, object: Object) {
    while queue_of(thread, object).threads.iter().any(|(queued, _)| queued.address() == thread.address()) {
        status::wait_as(thread, ThreadStatus::Blocked, &thread.wakeup, None);
    }
}

pub(crate) fn release(thread: &Thread, object: Object) {
    if try_unlock(object.peek()) {
        return;
    }
    let mut queue = queue_of(thread, object);
    let entering = |entry: &(ThreadRef, _)| is_queued(entry, object, MonitorWait::Entering);
    let next = queue.threads.iter().position(entering).map(|position| queue.threads.remove(position).0);
    // One of each kind goes on, because an unmounted thread may find no carrier until the other has.
    let is_contended = queue.unmounted.unblock_next(thread, object) || queue.threads.iter().any(entering);
    let cleared = if is_contended { LOCKED } else { LOCKED | CONTENDED };
    object.peek().status().fetch_and(!cleared, Release);
    drop(queue);
    if let Some(next) = next {
        next.0.wakeup.raise();
    }
}
