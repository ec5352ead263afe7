//! How a virtual thread gives up its carrier for a monitor, and gets both back (JEP 491).

use std::time::Duration;

use super::continuation;
use super::continuation::monitors_unmount;
use crate::lock::contention;
use crate::lock::contention::mark_contended;
use crate::lock::unmounted::{
    BLOCKING, IN_WAIT, MONITOR, NOTIFIED, OWN_CONTINUATION, PLACE, RUNNING, STATE, TIMED_WAITING, TIMEOUT,
    VIRTUAL_THREAD, VirtualThread, WAITING,
};
use crate::memory::parked;
use crate::memory::parked::ParkingSpace;
use crate::{Fp, MonitorWait, Object, Result, Resumption, Thread, Thrown, Value};

/// A virtual thread that is ready to give up its carrier.
pub(crate) struct Unmounting<'a> {
    owner: VirtualThread<'a>,
    continuation: Object,
    space: ParkingSpace,
}

/// The running virtual thread, if `continuation` is its own and it may be unmounted for a monitor.
fn owner_of(thread: &Thread, continuation: Object) -> Option<VirtualThread<'_>> {
    let object = thread.current_object().filter(|object| object.class().name == VIRTUAL_THREAD.as_bytes());
    let owner = VirtualThread(thread, object.filter(|_| monitors_unmount())?);
    (owner.get(OWN_CONTINUATION).object() == Some(continuation) && owner.get(STATE).int() == RUNNING).then_some(owner)
}

/// What it takes to unmount the running virtual thread. One whose frames have no room keeps its carrier.
pub(crate) fn prepare(thread: &Thread, new_monitors: usize) -> Option<Unmounting<'_>> {
    let continuation = continuation::yieldable(thread).ok()?;
    Some(Unmounting {
        owner: owner_of(thread, continuation)?,
        continuation,
        space: parked::parking_space(thread, new_monitors)?,
    })
}

/// [`contention::enter`] for an instruction. A virtual thread that has to wait yields instead, and is
/// [resumed](Resumption::Entered) once it has the monitor.
pub fn enter_or_yield(thread: &Thread, object: Object, frame: Fp) -> Result<()> {
    let may_wait = continuation::is_running(thread) && !contention::is_held(thread, object);
    let Some(Unmounting { owner, continuation, space }) = may_wait.then(|| prepare(thread, 1)).flatten() else {
        return contention::enter(thread, object, frame);
    };
    contention::reserve_entry(thread, frame)?;
    thread.held.add(object.raw(), frame, false);
    if acquire_or_queue(thread, owner, object) {
        Ok(())
    } else {
        Err(continuation::yield_into(thread, continuation, space))
    }
}

/// Returns whether the monitor was acquired. Otherwise the caller must unmount the thread.
fn acquire_or_queue(thread: &Thread, owner: VirtualThread, monitor: Object) -> bool {
    while !contention::spin_for(monitor) {
        let mut queue = contention::queue_of(thread, monitor);
        if mark_contended(monitor.peek()) {
            owner.set(STATE, BLOCKING);
            queue.unmounted.with(monitor, |waiters| waiters.enqueue(owner, MonitorWait::Entering));
            return false;
        }
    }
    true
}

/// The first half of `Object.wait`; [`regain_monitor`] is the second.
pub(crate) fn wait_unmounted(
    thread: &Thread,
    Unmounting { owner, continuation, space }: Unmounting,
    monitor: Object,
    timeout: Option<Duration>,
) -> Thrown {
    owner.set(IN_WAIT, true);
    owner.set(NOTIFIED, false);
    owner.set(TIMEOUT, timeout.map_or(0, |timeout| timeout.as_millis() as i64));
    owner.set(STATE, if timeout.is_some() { TIMED_WAITING } else { WAITING });
    contention::queue_of(thread, monitor)
        .unmounted
        .with(monitor, |waiters| waiters.enqueue(owner, MonitorWait::Waiting));
    contention::release(thread, monitor);
    continuation::yield_into(thread, continuation, space)
}

/// How a continuation goes on, or `None` if it must go on waiting for a monitor.
pub(crate) fn regain_monitor(thread: &Thread, continuation: Object) -> Option<Resumption> {
    let awaited = owner_of(thread, continuation).and_then(|owner| Some((owner, owner.get(MONITOR).object()?)));
    let Some((owner, monitor)) = awaited else { return Some(Resumption::Return) };
    let mut queue = contention::queue_of(thread, monitor);
    let place = owner.get(PLACE).bits() as i64;
    if place != 0 {
        owner.set(PLACE, 0_i64);
        queue.unmounted.with(monitor, |waiters| waiters.waiting.remove(&place).or(waiters.entering.remove(&place)));
    }
    drop(queue);
    if !acquire_or_queue(thread, owner, monitor) {
        return None;
    }
    let resumption = match owner.get(IN_WAIT).int() {
        0 => Resumption::Entered,
        // A notification must not be lost to an interrupt (JLS §17.2.4).
        _ if owner.get(NOTIFIED).int() != 0 => Resumption::Return,
        _ => Resumption::Throw,
    };
    owner.set(MONITOR, Value::NULL);
    owner.set(IN_WAIT, false);
    Some(resumption)
}
