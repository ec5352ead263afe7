//! `java.lang.Thread`, and the fields of it that the VM reads.

use std::sync::atomic::AtomicI64;
use std::time::Duration;

use runtime::{Field, KnownClass, Object, Result, Thread, ThreadRef, ThreadStatus, exceptions, vm};

use super::{lifecycle, nothing, os_thread};
use crate::declare::ClassNatives;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Thread" {
        "registerNatives" | "setPriority0" | "clearInterruptEvent" => nothing,
        "currentThread" => Thread::current_object,
        "currentCarrierThread" => Thread::carrier_object,
        "setCurrentThread" => |thread: &Thread, _: Object, mounted| thread.set_current_object(mounted),
        "start0" => lifecycle::start,
        "yield" | "yield0" => |thread: &Thread| thread.blocking(std::thread::yield_now),
        "sleep" => |thread: &Thread, time| thread.sleep(duration_of(thread, time, Duration::from_millis)?),
        "sleep0" | "sleepNanos0" => |thread: &Thread, time| thread.sleep(duration_of(thread, time, Duration::from_nanos)?),
        "interrupt0" => |_: &Thread, target| ThreadRef::of(target).map_or((), ThreadRef::interrupt),
        "holdsLock" => Thread::holds_monitor,
        "getThreads" | "getAllThreads" => thread_array,
        "setNativeName" => set_native_name,
        "getNextThreadIdOffset" => |_: &Thread| NEXT_ID.as_ptr() as i64,
        "stop0" => stop,
        "suspend0" => |thread: &Thread, target| thread.set_suspended(target, true),
        "resume0" => |thread: &Thread, target| thread.set_suspended(target, false),
    }
};

pub(crate) static THREAD: KnownClass = KnownClass::new("java/lang/Thread");

/// From JDK 21 on, the library counts thread ids here, through `Unsafe`.
pub(super) static NEXT_ID: AtomicI64 = AtomicI64::new(0);

/// Finds a field of a thread: in its `FieldHolder` if this JDK keeps it there, and otherwise in the thread itself.
pub(super) fn locate(thread: &Thread, object: Object, name: &str) -> Option<(Object, &'static Field)> {
    let holder = vm().known().thread_holder.and_then(|offset| object.get_object(thread, offset));
    let in_holder = holder.and_then(|holder| Some((holder, holder.class().field_named(name)?)));
    in_holder.or_else(|| Some((object, THREAD.get(thread).ok()?.field_named(name)?)))
}

/// The bits of a thread's primitive field. They are zero where a virtual thread does not have it.
pub(super) fn number(thread: &Thread, object: Object, name: &str) -> i64 {
    locate(thread, object, name).map_or(0, |(owner, field)| owner.get_field(thread, field).bits() as i64)
}

pub(crate) fn is_daemon(thread: &Thread, object: Object) -> bool {
    number(thread, object, "daemon") != 0
}

pub(crate) fn id(thread: &Thread, object: Object) -> i64 {
    number(thread, object, "tid")
}

/// One of the values of [`ThreadStatus`], or zero for a thread that has not been started.
pub(crate) fn status(thread: &Thread, object: Object) -> i32 {
    number(thread, object, "threadStatus") as i32
}

/// The name for a report or for the OS.
pub(crate) fn name(thread: &Thread, object: Object) -> String {
    object.get_object(thread, vm().known().thread_name).map_or(String::new(), Object::to_message)
}

/// Starts the library's thread for cleaners, unless it runs. HotSpot has it before `main`. Here it would start at
/// its first use, so that two lists of threads could differ though the program started none.
pub(crate) fn start_common_cleaner(thread: &Thread) -> Result<()> {
    static CLEANER_FACTORY: KnownClass = KnownClass::new("jdk/internal/ref/CleanerFactory");
    CLEANER_FACTORY.initialized(thread).map(drop)
}

/// Whether a platform thread has been started and has not ended.
pub(crate) fn is_live(thread: &Thread, object: Object) -> bool {
    ![0, ThreadStatus::Terminated as i32].contains(&status(thread, object))
}

/// The live platform threads, oldest first.
pub(crate) fn thread_array(thread: &Thread) -> Result<Object> {
    start_common_cleaner(thread)?;
    let threads: Vec<_> = thread.stop_the_world(|threads| {
        let objects = threads.iter().filter_map(|other| thread.handle(other.carrier_ref()));
        objects.filter(|&object| is_live(thread, object)).map(Some).collect()
    });
    thread.new_object_array(THREAD.get(thread)?, &threads)
}

/// Checks a time that Java code gave.
pub(super) fn duration_of(thread: &Thread, time: i64, unit: fn(u64) -> Duration) -> Result<Duration> {
    u64::try_from(time).map(unit).map_err(|_| thread.throw(exceptions::ILLEGAL_ARGUMENT, "timeout value is negative"))
}

fn set_native_name(thread: &Thread, target: Object) {
    if thread.carrier_object() == Some(target) {
        os_thread::set_name(&name(thread, target));
    }
}

/// JDK 17's `Thread.stop`. Later JDKs refuse it altogether.
fn stop(thread: &Thread, target: Object, exception: Object) -> Result<()> {
    if thread.carrier_object() == Some(target) {
        return Err(thread.throw_object(exception));
    }
    thread.stop(target, exception);
    Ok(())
}
