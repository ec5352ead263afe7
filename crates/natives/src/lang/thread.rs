//! `java.lang.Thread`.

use std::time::Duration;

use bridge::thread_fields::{NEXT_ID, THREAD, is_live, name};
use bridge::{ClassNatives, lifecycle, natives, nothing};
use runtime::{KnownClass, Object, Result, Thread, ThreadRef, allocate, exceptions, monitors, scheduling};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Thread" {
        "registerNatives" | "setPriority0" | "clearInterruptEvent" => nothing,
        "currentThread" => Thread::current_object,
        "currentCarrierThread" => Thread::carrier_object,
        "setCurrentThread" => |thread: &Thread, _: Object, mounted| thread.set_current_object(mounted),
        "start0" => lifecycle::start,
        "yield" | "yield0" => |thread: &Thread| thread.blocking(std::thread::yield_now),
        "sleep" => |thread: &Thread, time| scheduling::sleep(thread, duration_of(thread, time, Duration::from_millis)?),
        "sleep0" | "sleepNanos0" => |thread: &Thread, time| scheduling::sleep(thread, duration_of(thread, time, Duration::from_nanos)?),
        "interrupt0" => |_: &Thread, target| ThreadRef::of(target).map_or((), ThreadRef::interrupt),
        "holdsLock" => monitors::is_held,
        "getThreads" | "getAllThreads" => thread_array,
        "setNativeName" => set_native_name,
        "getNextThreadIdOffset" => |_: &Thread| NEXT_ID.as_ptr() as i64,
        "stop0" => stop,
        "suspend0" => |thread: &Thread, target| scheduling::set_suspended(thread, target, true),
        "resume0" => |thread: &Thread, target| scheduling::set_suspended(thread, target, false),
    }
};

/// Starts the library's thread for cleaners, unless it runs. HotSpot has it before `main`. Here it would start at
/// its first use, so that two lists of threads could differ though the program started none.
pub(crate) fn start_common_cleaner(thread: &Thread) -> Result<()> {
    static CLEANER_FACTORY: KnownClass = KnownClass::new("jdk/internal/ref/CleanerFactory");
    CLEANER_FACTORY.initialized(thread).map(drop)
}

/// The live platform threads, oldest first.
pub(crate) fn thread_array(thread: &Thread) -> Result<Object> {
    start_common_cleaner(thread)?;
    let threads: Vec<_> = thread.stop_the_world(|threads| {
        let objects = threads.iter().filter_map(|other| other.carrier_object_for(thread));
        objects.filter(|&object| is_live(thread, object)).map(Some).collect()
    });
    allocate::new_object_array(thread, THREAD.get(thread)?, &threads)
}

/// Checks a time that Java code gave.
pub(super) fn duration_of(thread: &Thread, time: i64, unit: fn(u64) -> Duration) -> Result<Duration> {
    u64::try_from(time)
        .map(unit)
        .map_err(|_| exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, "timeout value is negative"))
}

fn set_native_name(thread: &Thread, target: Object) {
    if thread.carrier_object() == Some(target) {
        os::thread::set_name(&name(thread, target));
    }
}

/// JDK 17's `Thread.stop`. Later JDKs refuse it altogether.
fn stop(thread: &Thread, target: Object, exception: Object) -> Result<()> {
    if thread.carrier_object() == Some(target) {
        return Err(exceptions::throw_object(thread, exception));
    }
    scheduling::stop(thread, target, exception);
    Ok(())
}
