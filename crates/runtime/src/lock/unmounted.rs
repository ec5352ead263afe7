//! Virtual threads that wait for a monitor without a carrier (JEP 491).
//!
//! Such a thread is queued by its object, and its continuation yields. When its turn comes, the library's unblocker
//! thread schedules it again. That may also happen early, so a thread that resumes leaves the queue and tries again.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use parking_lot::Mutex;

use super::contention::WAIT_QUEUES;
use crate::thread::held::CONTENDED;
use crate::{Event, Field, Global, MonitorWait, Object, Thread, Value, widen};

pub(crate) const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";
pub(crate) const OWN_CONTINUATION: &str = "cont";
pub(crate) const STATE: &str = "state";
pub(crate) const TIMEOUT: &str = "timeout";
pub(crate) const NOTIFIED: &str = "notified";
const ON_WAITING_LIST: &str = "onWaitingList";
/// The monitor that the thread was unmounted for.
pub(crate) const MONITOR: &str = "vmMonitor";
/// Whether that was in `Object.wait`.
pub(crate) const IN_WAIT: &str = "vmInWait";
/// Its place in one of that monitor's queues, or zero. The lock of the queues guards this.
pub(crate) const PLACE: &str = "vmPlace";

// The values of `VirtualThread.state` that the VM takes part in.
pub(crate) const RUNNING: i32 = 2;
pub(crate) const BLOCKING: i32 = 12;
const BLOCKED: i32 = 13;
pub(crate) const WAITING: i32 = 15;
const WAIT: i32 = 16;
pub(crate) const TIMED_WAITING: i32 = 17;
const TIMED_WAIT: i32 = 18;

/// The unmounted threads of one monitor, by their places. One that gives up leaves from the middle of its queue.
pub(crate) struct Waiters {
    monitor: Global,
    pub(crate) entering: BTreeMap<i64, Global>,
    pub(crate) waiting: BTreeMap<i64, Global>,
    last_place: i64,
}

impl Waiters {
    pub(crate) fn enqueue(&mut self, thread: VirtualThread, wait: MonitorWait) {
        self.last_place += 1;
        thread.set(MONITOR, self.monitor.object());
        thread.set(PLACE, self.last_place);
        let queue = if wait == MonitorWait::Entering { &mut self.entering } else { &mut self.waiting };
        queue.insert(self.last_place, Global::new(thread.1));
    }
}

/// The monitors that have unmounted threads, by identity hash.
#[derive(Default)]
pub(crate) struct UnmountedQueues(HashTable<Waiters>);

/// The threads whose turn has come, on their way to the unblocker.
#[derive(Default)]
pub(crate) struct Unblocked(Mutex<VecDeque<Global>>, Event);

fn hash_of(monitor: Object) -> u64 {
    widen((monitor.existing_identity_hash().unwrap_or(0) as u32).wrapping_mul(0x9e37_79b9))
}

/// The fields of a virtual thread, by name.
#[derive(Clone, Copy)]
pub(crate) struct VirtualThread<'a>(pub &'a Thread, pub Object);

impl VirtualThread<'_> {
    fn field(self, name: &str) -> &'static Field {
        self.1.class().field_named(name).expect("the JDK has the fields of JEP 491")
    }

    pub fn get(self, name: &str) -> Value {
        self.1.get_field(self.0, self.field(name))
    }

    pub fn set(self, name: &str, value: impl Into<Value>) {
        self.1.set_field(self.field(name), value.into());
    }

    fn change_state(self, from: i32, to: i32) {
        self.1.field(self.field(STATE).offset).compare_and_set(from, to);
    }
}

impl UnmountedQueues {
    pub(crate) fn with<T>(&mut self, monitor: Object, work: impl FnOnce(&mut Waiters) -> T) -> T {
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
                    VirtualThread(thread, next.object()).set(PLACE, 0_i64);
                    let Unblocked(list, filled) = &WAIT_QUEUES.unblocked;
                    list.lock().push_back(next);
                    filled.raise();
                }
                !waiters.entering.is_empty()
            })
    }

    /// Notifies up to `count` threads.
    pub(crate) fn notify(&mut self, thread: &Thread, monitor: Object, count: usize) {
        if self.0.is_empty() {
            return;
        }
        self.with(monitor, |waiters| {
            for _ in 0..count {
                let Some((_, next)) = waiters.waiting.pop_first() else { break };
                let notified = VirtualThread(thread, next.object());
                notified.set(NOTIFIED, true);
                notified.change_state(WAIT, BLOCKED);
                notified.change_state(TIMED_WAIT, BLOCKED);
                monitor.peek().status().fetch_or(CONTENDED, Relaxed);
                waiters.enqueue(notified, MonitorWait::Entering);
            }
        });
    }
}

/// Waits until a virtual thread's turn has come, for the library to schedule it.
pub fn take_unblocked_thread(thread: &Thread) -> Option<Object> {
    let Unblocked(list, filled) = &WAIT_QUEUES.unblocked;
    loop {
        if let Some(next) = list.lock().pop_front() {
            VirtualThread(thread, next.object()).set(ON_WAITING_LIST, true);
            return thread.keep(next.object().raw());
        }
        thread.blocking(|| filled.wait(None));
    }
}
