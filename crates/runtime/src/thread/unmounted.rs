//! Virtual threads that wait for a monitor without a carrier (JEP 491).
//!
//! Such a thread is queued by its object, and its continuation yields. When its turn comes, the library's unblocker
//! thread schedules it again. That may also happen early, so a thread that resumes leaves the queue and tries again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use hashbrown::HashTable;
use parking_lot::Mutex;

use super::continuation::monitors_unmount;
use super::held::CONTENDED;
use super::monitor::mark_contended;
use super::parked::ParkingSpace;
use super::{Event, Fp, MonitorWait, Thread};
use crate::{Global, KnownField, Object, Result, Resumption, Thrown, Value, vm, widen};

const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";
static CONTINUATION: KnownField = KnownField::new(VIRTUAL_THREAD, "cont");
static STATE: KnownField = KnownField::new(VIRTUAL_THREAD, "state");
static TIMEOUT: KnownField = KnownField::new(VIRTUAL_THREAD, "timeout");
static NOTIFIED: KnownField = KnownField::new(VIRTUAL_THREAD, "notified");
static ON_WAITING_LIST: KnownField = KnownField::new(VIRTUAL_THREAD, "onWaitingList");
/// The monitor that the thread was unmounted for.
static MONITOR: KnownField = KnownField::new(VIRTUAL_THREAD, "vmMonitor");
/// Whether that was in `Object.wait`.
static IN_WAIT: KnownField = KnownField::new(VIRTUAL_THREAD, "vmInWait");
/// Its place in one of that monitor's queues, or zero. The lock of the queues guards this.
static PLACE: KnownField = KnownField::new(VIRTUAL_THREAD, "vmPlace");

// The values of `VirtualThread.state` that the VM takes part in.
const RUNNING: i32 = 2;
const BLOCKING: i32 = 12;
const BLOCKED: i32 = 13;
const WAITING: i32 = 15;
const WAIT: i32 = 16;
const TIMED_WAITING: i32 = 17;
const TIMED_WAIT: i32 = 18;

/// The unmounted threads of one monitor, by their places. One that gives up leaves from the middle of its queue.
struct Waiters {
    monitor: Global,
    entering: BTreeMap<i64, Global>,
    waiting: BTreeMap<i64, Global>,
    last_place: i64,
}

impl Waiters {
    fn enqueue(&mut self, thread: VirtualThread, wait: MonitorWait) {
        self.last_place += 1;
        thread.set(&MONITOR, self.monitor.object());
        thread.set(&PLACE, self.last_place);
        let queue = if wait == MonitorWait::Entering { &mut self.entering } else { &mut self.waiting };
        queue.insert(self.last_place, Global::new(thread.1));
    }
}

/// The monitors that have unmounted threads, by identity hash.
#[derive(Default)]
pub(super) struct UnmountedQueues(HashTable<Waiters>);

/// The threads whose turn has come, on their way to the unblocker.
#[derive(Default)]
pub(super) struct Unblocked(Mutex<VecDeque<Global>>, Event);

fn hash_of(monitor: Object) -> u64 {
    widen((monitor.existing_identity_hash().unwrap_or(0) as u32).wrapping_mul(0x9e37_79b9))
}

/// The fields of a virtual thread. Its class is loaded, so looking one up neither throws nor collects.
#[derive(Clone, Copy)]
struct VirtualThread<'a>(&'a Thread, Object);

impl VirtualThread<'_> {
    fn get(self, field: &KnownField) -> Value {
        field.read(self.0, self.1).expect("the JDK has the fields of JEP 491")
    }

    fn set(self, field: &KnownField, value: impl Into<Value>) {
        field.write(self.0, self.1, value).expect("the JDK has the fields of JEP 491");
    }

    fn change_state(self, from: i32, to: i32) {
        let offset = STATE.offset(self.0).expect("the JDK has the fields of JEP 491");
        // SAFETY: the field is a volatile `int`.
        let state = unsafe { AtomicI32::from_ptr(self.1.raw().pointer(offset.bytes())) };
        _ = state.compare_exchange(from, to, SeqCst, SeqCst);
    }
}

impl UnmountedQueues {
    fn with<T>(&mut self, monitor: Object, work: impl FnOnce(&mut Waiters) -> T) -> T {
        let is_same = |waiters: &Waiters| waiters.monitor.object() == monitor;
        let entry = self.0.entry(hash_of(monitor), is_same, |waiters| hash_of(waiters.monitor.object()));
        let empty = || Waiters {
            monitor: Global::new(monitor),
            entering: BTreeMap::new(),
            waiting: BTreeMap::new(),
            last_place: 0,
        };
        let mut entry = entry.or_insert_with(empty);
        let result = work(entry.get_mut());
        if entry.get().entering.is_empty() && entry.get().waiting.is_empty() {
            entry.remove();
        }
        result
    }

    /// Unblocks the first thread that wants to enter, and says whether others still do.
    pub(super) fn unblock_next(&mut self, thread: &Thread, monitor: Object) -> bool {
        !self.0.is_empty()
            && self.with(monitor, |waiters| {
                if let Some((_, next)) = waiters.entering.pop_first() {
                    VirtualThread(thread, next.object()).set(&PLACE, 0_i64);
                    let Unblocked(list, filled) = &vm().wait_queues.unblocked;
                    list.lock().push_back(next);
                    filled.raise();
                }
                !waiters.entering.is_empty()
            })
    }

    /// Notifies up to `count` threads.
    pub(super) fn notify(&mut self, thread: &Thread, monitor: Object, count: usize) {
        if self.0.is_empty() {
            return;
        }
        self.with(monitor, |waiters| {
            for _ in 0..count {
                let Some((_, next)) = waiters.waiting.pop_first() else { break };
                let notified = VirtualThread(thread, next.object());
                notified.set(&NOTIFIED, true);
                notified.change_state(WAIT, BLOCKED);
                notified.change_state(TIMED_WAIT, BLOCKED);
                monitor.raw().status().fetch_or(CONTENDED, Relaxed);
                waiters.enqueue(notified, MonitorWait::Entering);
            }
        });
    }
}

/// A virtual thread that is ready to give up its carrier.
pub(super) struct Unmounting<'a> {
    owner: VirtualThread<'a>,
    continuation: Object,
    space: ParkingSpace,
}

impl Thread {
    /// The running virtual thread, if `continuation` is its own and it may be unmounted for a monitor.
    fn owner_of(&self, continuation: Object) -> Option<VirtualThread<'_>> {
        let object = self.current_object().filter(|object| object.class().name == VIRTUAL_THREAD.as_bytes());
        let owner = VirtualThread(self, object.filter(|_| monitors_unmount())?);
        (owner.get(&CONTINUATION).object() == Some(continuation) && owner.get(&STATE).int() == RUNNING).then_some(owner)
    }

    /// What it takes to unmount the running virtual thread. One whose frames have no room keeps its carrier.
    pub(super) fn unmounting(&self, new_monitors: usize) -> Option<Unmounting<'_>> {
        let continuation = self.yieldable_continuation().ok()?;
        Some(Unmounting { owner: self.owner_of(continuation)?, continuation, space: self.parking_space(new_monitors)? })
    }

    /// [`Self::enter_monitor`] for an instruction. A virtual thread that has to wait yields instead, and is
    /// [resumed](Resumption::Entered) once it has the monitor.
    pub fn enter_monitor_or_yield(&self, object: Object, frame: Fp) -> Result<()> {
        let may_wait = self.is_in_continuation() && !self.holds_monitor(object);
        let Some(Unmounting { owner, continuation, space }) = may_wait.then(|| self.unmounting(1)).flatten() else {
            return self.enter_monitor(object, frame);
        };
        self.reserve_entry(frame)?;
        self.held.add(object.raw(), frame, false);
        if self.acquire_or_queue(owner, object) { Ok(()) } else { Err(self.yield_into(continuation, space)) }
    }

    /// Returns whether the monitor was acquired. Otherwise the caller must unmount the thread.
    fn acquire_or_queue(&self, owner: VirtualThread, monitor: Object) -> bool {
        while !self.spin_for(monitor) {
            let mut queue = self.queue_of(monitor);
            if mark_contended(monitor.raw()) {
                owner.set(&STATE, BLOCKING);
                queue.unmounted.with(monitor, |waiters| waiters.enqueue(owner, MonitorWait::Entering));
                return false;
            }
        }
        true
    }

    /// The first half of `Object.wait`; [`Self::regain_monitor`] is the second.
    pub(super) fn wait_unmounted(
        &self,
        Unmounting { owner, continuation, space }: Unmounting,
        monitor: Object,
        timeout: Option<Duration>,
    ) -> Thrown {
        owner.set(&IN_WAIT, true);
        owner.set(&NOTIFIED, false);
        owner.set(&TIMEOUT, timeout.map_or(0, |timeout| timeout.as_millis() as i64));
        owner.set(&STATE, if timeout.is_some() { TIMED_WAITING } else { WAITING });
        self.queue_of(monitor).unmounted.with(monitor, |waiters| waiters.enqueue(owner, MonitorWait::Waiting));
        self.release(monitor);
        self.yield_into(continuation, space)
    }

    /// How a continuation goes on, or `None` if it must go on waiting for a monitor.
    pub(super) fn regain_monitor(&self, continuation: Object) -> Option<Resumption> {
        let awaited = self.owner_of(continuation).and_then(|owner| Some((owner, owner.get(&MONITOR).object()?)));
        let Some((owner, monitor)) = awaited else { return Some(Resumption::Return) };
        let mut queue = self.queue_of(monitor);
        let place = owner.get(&PLACE).bits() as i64;
        if place != 0 {
            owner.set(&PLACE, 0_i64);
            queue.unmounted.with(monitor, |waiters| waiters.waiting.remove(&place).or(waiters.entering.remove(&place)));
        }
        drop(queue);
        if !self.acquire_or_queue(owner, monitor) {
            return None;
        }
        let resumption = match owner.get(&IN_WAIT).int() {
            0 => Resumption::Entered,
            // A notification must not be lost to an interrupt (JLS §17.2.4).
            _ if owner.get(&NOTIFIED).int() != 0 => Resumption::Return,
            _ => Resumption::Throw,
        };
        owner.set(&MONITOR, Value::NULL);
        owner.set(&IN_WAIT, false);
        Some(resumption)
    }

    /// Waits until a virtual thread's turn has come, for the library to schedule it.
    pub fn take_unblocked_thread(&self) -> Option<Object> {
        let Unblocked(list, filled) = &vm().wait_queues.unblocked;
        loop {
            if let Some(next) = list.lock().pop_front() {
                VirtualThread(self, next.object()).set(&ON_WAITING_LIST, true);
                return self.handle(next.object().raw());
            }
            self.blocking(|| filled.wait(None));
        }
    }
}
