//! The snapshots of threads from which JDK 25 writes its thread dumps.

use bridge::objects::{array_of, new_filled};
use bridge::{ClassNatives, natives};
use runtime::{KnownClass, KnownField, KnownMethod, MonitorWait, Object, Result, Thread, ThreadStatus, Value, vm};

use super::locks::PARK_BLOCKER;
use super::threads::Sample;

pub(super) const NATIVES: &[ClassNatives] = natives! { "jdk/internal/vm/ThreadSnapshot" { "create" => snapshot } };

static THREAD_SNAPSHOT: KnownClass = KnownClass::new("jdk/internal/vm/ThreadSnapshot");
static THREAD_LOCK: KnownClass = KnownClass::new("jdk/internal/vm/ThreadSnapshot$ThreadLock");
static STACK_TRACE: KnownMethod =
    KnownMethod::new("java/lang/Thread", "getStackTrace", "()[Ljava/lang/StackTraceElement;");
/// Decides which loaders and versions the elements show.
static FORMAT: KnownMethod = KnownMethod::new(
    "java/lang/StackTraceElement",
    "of",
    "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;",
);
static STATE: KnownMethod = KnownMethod::new("java/lang/Thread", "getState", "()Ljava/lang/Thread$State;");
static ORDINAL: KnownField = KnownField::new("java/lang/Enum", "ordinal");
/// The status for each `Thread.State`.
const STATUSES: [i32; 6] = [
    0,
    ThreadStatus::Runnable as _,
    ThreadStatus::Blocked as _,
    ThreadStatus::Waiting as _,
    ThreadStatus::TimedWaiting as _,
    ThreadStatus::Terminated as _,
];

/// `ThreadSnapshot.create`, for a platform thread or a virtual one.
fn snapshot(thread: &Thread, object: Object) -> Result<Option<Object>> {
    let running = thread.stop_the_world(|threads| {
        let other = threads.iter().find(|other| other.current_ref() == object.raw())?;
        let carrier = other.carrier_object_for(thread).filter(|&carrier| carrier != object);
        Some((Sample::new(thread, threads, other, object, other.own_activations()), carrier))
    });
    // Only the library knows the state of a virtual thread, and the stack of one that is not mounted.
    let state = STATE.call(thread, &[object.into()])?.object().map(|state| ORDINAL.read(thread, state)).transpose()?;
    let status = STATUSES[state.map_or(0, Value::int) as usize];
    if status == ThreadStatus::Terminated as i32 {
        return Ok(None);
    }
    let (stack, monitors, wait, carrier) = match running {
        Some((sample, carrier)) => {
            (FORMAT.call(thread, &[sample.stack.elements(thread)?.into()])?, sample.monitors, sample.wait, carrier)
        }
        None => (STACK_TRACE.call(thread, &[object.into()])?, Vec::new(), None, None),
    };
    let (blocker, blocker_type) = match wait.map(|wait| (wait.lock, wait.monitor)) {
        Some((lock, Some(MonitorWait::Entering))) => (lock.into(), 1),
        Some((lock, Some(MonitorWait::Waiting))) => (lock.into(), 2),
        _ => (PARK_BLOCKER.read(thread, object)?, 0),
    };
    let lock = |(monitor, depth): (Object, i32)| {
        new_filled(thread, &THREAD_LOCK, &[("obj", monitor.into()), ("depth", depth.into())])
    };
    let fields = [
        ("name", object.get_object(thread, vm().known().thread_name).into()),
        ("threadStatus", status.into()),
        ("carrierThread", carrier.into()),
        ("stackTrace", stack),
        ("locks", array_of(thread, THREAD_LOCK.get(thread)?, monitors, lock)?.into()),
        ("blockerTypeOrdinal", blocker_type.into()),
        ("blockerObject", blocker),
    ];
    new_filled(thread, &THREAD_SNAPSHOT, &fields).map(Some)
}
