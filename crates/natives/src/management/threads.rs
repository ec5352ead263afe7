//! `ThreadMXBean`.

use runtime::collector;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bridge::objects::array_of;
use bridge::thread_fields::{THREAD, id, is_live, status};
use bridge::{ClassNatives, c_heap, lifecycle, natives};
use runtime::{
    Activation, KnownClass, Map, Object, Result, Statistics, Thread, Value, allocate, exceptions, monitors, vm,
};

use super::locks::{self, Locks, Wait};
use crate::lang::thread::thread_array;
use crate::reflect::stack_trace::Snapshot;

static THREAD_INFO: KnownClass = KnownClass::new("java/lang/management/ThreadInfo");

/// Threads are always measured, which costs next to nothing. These say what the library wants reported.
static REPORTS_CONTENTION: AtomicBool = AtomicBool::new(false);
static REPORTS_CPU_TIME: AtomicBool = AtomicBool::new(true);
static REPORTS_ALLOCATION: AtomicBool = AtomicBool::new(true);

/// What stands for a figure that is not known.
const UNKNOWN: i64 = -1;

// What a `ThreadInfo` has besides the status.
const IS_SUSPENDED: i32 = 0x10_0000;
const IS_IN_NATIVE: i32 = 0x40_0000;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "sun/management/VMManagementImpl" {
        "isThreadContentionMonitoringEnabled" => |_: &Thread| REPORTS_CONTENTION.load(Relaxed),
        "isThreadCpuTimeEnabled" => |_: &Thread| REPORTS_CPU_TIME.load(Relaxed),
        "isThreadAllocatedMemoryEnabled" => |_: &Thread| REPORTS_ALLOCATION.load(Relaxed),
    }
    "sun/management/ThreadImpl" {
        "setThreadContentionMonitoringEnabled0" => |_: &Thread, on: bool| REPORTS_CONTENTION.store(on, Relaxed),
        "resetContentionTimes0" => Thread::reset_wait_times,
        "setThreadCpuTimeEnabled0" => |_: &Thread, on: bool| REPORTS_CPU_TIME.store(on, Relaxed),
        "setThreadAllocatedMemoryEnabled0" => |_: &Thread, on: bool| REPORTS_ALLOCATION.store(on, Relaxed),
        "resetPeakThreadCount0" => |_: &Thread| lifecycle::reset_peak(),
        "getThreads" => thread_array,
        "getThreadTotalCpuTime0" => |thread: &Thread, id: i64| measure(thread, id, total_time),
        "getThreadUserCpuTime0" => |thread: &Thread, id: i64| measure(thread, id, user_time),
        "getThreadAllocatedMemory0" => |thread: &Thread, id: i64| measure(thread, id, allocated),
        "getThreadTotalCpuTime1" => |it: &Thread, ids: Object, out: Object| measure_all(it, ids, out, total_time),
        "getThreadUserCpuTime1" => |it: &Thread, ids: Object, out: Object| measure_all(it, ids, out, user_time),
        "getThreadAllocatedMemory1" => |it: &Thread, ids: Object, out: Object| measure_all(it, ids, out, allocated),
        "getTotalThreadAllocatedMemory" => |thread: &Thread| thread.allocated_by_all() as i64,
        "getThreadInfo1" => fill_infos,
        "dumpThreads0" => infos,
        "findMonitorDeadlockedThreads0" => |thread: &Thread| deadlocked(thread, Locks::Monitors),
        "findDeadlockedThreads0" => |thread: &Thread| deadlocked(thread, Locks::All),
    }
};

fn total_time(statistics: Statistics) -> Option<i64> {
    statistics.cpu_clock.map_or(Some(0), |clock| Some(clock.total_time()?.as_nanos() as i64))
}

fn user_time(statistics: Statistics) -> Option<i64> {
    statistics.cpu_clock.map_or(Some(0), |clock| Some(clock.user_time()?.as_nanos() as i64))
}

fn allocated(statistics: Statistics) -> Option<i64> {
    Some(statistics.allocated as i64)
}

/// The `java.lang.Thread` of a stopped thread, unless that is still attaching or has ended.
fn live_object(asking: &Thread, thread: &Thread) -> Option<Object> {
    thread.carrier_object_for(asking).filter(|&object| is_live(asking, object))
}

fn with_id<'a>(asking: &Thread, threads: &[&'a Thread], wanted: i64) -> Option<&'a Thread> {
    let has_id =
        |thread: &&Thread| asking.scope(|| live_object(asking, thread).is_some_and(|it| id(asking, it) == wanted));
    threads.iter().copied().find(has_id)
}

/// A figure of the thread with this id, or of the caller for zero.
fn measure(thread: &Thread, id: i64, figure: fn(Statistics) -> Option<i64>) -> i64 {
    let of_other = || thread.stop_the_world(|threads| figure(with_id(thread, threads, id)?.statistics()));
    if id == 0 { figure(thread.statistics()) } else { of_other() }.unwrap_or(UNKNOWN)
}

fn measure_all(thread: &Thread, ids: Object, result: Object, figure: fn(Statistics) -> Option<i64>) {
    for index in 0..ids.length().min(result.length()) {
        let id = ids.read_elements(|ids: &[i64]| ids[index]);
        let measured = measure(thread, id, figure);
        result.with_elements(|result| result[index] = measured);
    }
}

fn deadlocked(thread: &Thread, locks: Locks) -> Result<Option<Object>> {
    let objects: Vec<_> = thread.stop_the_world(|threads| {
        let cycles = locks::deadlocks(thread, threads, locks);
        cycles.into_iter().flatten().map(|(at, _)| threads[at].carrier_object_for(thread)).collect()
    });
    (!objects.is_empty()).then(|| allocate::new_object_array(thread, THREAD.get(thread)?, &objects)).transpose()
}

/// A thread at one moment.
pub(super) struct Sample {
    object: Object,
    status: i32,
    statistics: Statistics,
    pub wait: Option<Wait>,
    lock_owner: Option<Object>,
    pub stack: Snapshot,
    /// Each monitor that it owns, with the depth of the frame that entered it, or -1 for C code.
    pub monitors: Vec<(Object, i32)>,
}

impl Sample {
    /// `frames` are the thread's, or the part of them that belongs to `object`.
    pub(super) fn new(
        asking: &Thread,
        threads: &[&Thread],
        thread: &Thread,
        object: Object,
        frames: impl Iterator<Item = Activation>,
    ) -> Self {
        let held = monitors::held_by(thread, asking);
        let mut depths: Map<_, _> = held.iter().map(|&(_, owner)| (owner, None)).collect();
        let frames = (0..).zip(frames.filter(|frame| !frame.method.is_hidden())).map(|(depth, frame)| {
            depths.entry(Some(frame.id())).and_modify(|found| *found = Some(depth));
            frame
        });
        let stack = Snapshot::new(asking, frames);
        let held = held.into_iter().rev();
        let monitors = held
            .filter(|&(monitor, _)| locks::owns_monitor(asking, thread, monitor))
            .filter_map(|(monitor, owner)| Some((monitor, depths[&owner].or(owner.is_none().then_some(-1))?)));
        let wait = locks::wait_of(asking, threads, thread);
        let is_in_c = thread.is_blocked()
            && thread.activations().next().is_some_and(|top| top.method.foreign_function.load(Relaxed) != 0);
        let flag = |is_set: bool, flag: i32| if is_set { flag } else { 0 };
        Self {
            object,
            status: status(asking, object) | flag(thread.is_suspended(), IS_SUSPENDED) | flag(is_in_c, IS_IN_NATIVE),
            statistics: thread.statistics(),
            wait,
            lock_owner: wait.and_then(|wait| threads[wait.owner?].carrier_object_for(asking)),
            monitors: monitors.collect(),
            stack,
        }
    }

    fn info(&self, thread: &Thread, with_monitors: bool, owned_locks: &[Object]) -> Result<Object> {
        const DESCRIPTOR: &str = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ\
            [Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
        let objects = vm().known().object;
        let (monitors, depths): (Vec<_>, Vec<_>) = self.monitors.iter().copied().filter(|_| with_monitors).unzip();
        let is_own = |&lock: &Object| locks::exclusive_owner(thread, lock) == Some(self.object);
        let Statistics { blocked, waited, .. } = self.statistics;
        let milliseconds =
            |time: Duration| if REPORTS_CONTENTION.load(Relaxed) { time.as_millis() as i64 } else { UNKNOWN };
        let arguments: [Value; _] = [
            self.object.into(),
            self.status.into(),
            self.wait.map(|wait| wait.lock).into(),
            self.lock_owner.into(),
            (blocked.count as i64).into(),
            milliseconds(blocked.time()).into(),
            (waited.count as i64).into(),
            milliseconds(waited.time()).into(),
            self.stack.elements(thread)?.into(),
            array_of(thread, objects, monitors, Ok)?.into(),
            allocate::new_primitive_array(thread, &depths)?.into(),
            array_of(thread, objects, owned_locks.iter().copied().filter(is_own), Ok)?.into(),
        ];
        allocate::construct(thread, THREAD_INFO.get(thread)?, DESCRIPTOR, &arguments)
    }
}

/// Every lock of `java.util.concurrent` that a thread holds. Only a walk of the heap finds them.
fn owned_locks(thread: &Thread, threads: &[&Thread]) -> Vec<Object> {
    collector::find_objects(thread, threads, |object| locks::exclusive_owner(thread, object).is_some())
}

/// A `ThreadInfo` for each of `ids`, or for every thread. A negative `depth` asks for whole stacks.
fn infos(thread: &Thread, ids: Option<Object>, with_monitors: bool, with_locks: bool, depth: i32) -> Result<Object> {
    let ids = ids.map(|ids| c_heap::copy_elements::<i64>(thread, ids)).transpose()?;
    if ids.iter().flatten().any(|&id| id <= 0) {
        return Err(exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, "Invalid thread ID entry"));
    }
    let mut samples = c_heap::with_capacity(thread, ids.as_ref().map_or(0, Vec::len))?;
    let owned = thread.stop_the_world(|threads| {
        let sample = |other: &Thread| {
            let virtual_frames = other.activations().position(|frame| frame.enters_virtual_thread());
            let frames =
                other.activations().skip(virtual_frames.unwrap_or(0)).filter(|frame| !frame.method.is_hidden());
            let frames = frames.take(usize::try_from(depth).unwrap_or(usize::MAX));
            Some(Box::new(Sample::new(thread, threads, other, live_object(thread, other)?, frames)))
        };
        match &ids {
            Some(ids) => samples.extend(ids.iter().map(|&id| sample(with_id(thread, threads, id)?))),
            None => samples.extend(threads.iter().filter_map(|other| sample(other)).map(Some)),
        }
        if with_locks { owned_locks(thread, threads) } else { Vec::new() }
    });
    let infos = allocate::new_array(thread, THREAD_INFO.get(thread)?.array_class(thread)?, samples.len())?;
    for (index, sample) in samples.iter().enumerate() {
        let Some(sample) = sample else { continue };
        thread.scope(|| sample.info(thread, with_monitors, &owned).map(|info| infos.set_element(index, info)))?;
    }
    Ok(infos)
}

fn fill_infos(thread: &Thread, ids: Object, depth: i32, result: Object) -> Result<()> {
    let infos = infos(thread, Some(ids), false, false, depth)?;
    infos.elements(thread).enumerate().for_each(|(index, info)| result.set_element(index, info));
    Ok(())
}
