//! Small questions that the library asks about the VM: its arguments, its clock, its counters and its features.

use bridge::errors::unsupported;
use bridge::objects::direct_buffer;
use bridge::platform_text::os_strings;
use bridge::{ClassNatives, natives, nothing};
use runtime::{Object, Result, Thread, allocate, vm};

use super::system::{nano_time, since_epoch};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/VM" {
        "initialize" => nothing,
        "getNanoTimeAdjustment" => nanoseconds_after,
        "getRuntimeArguments" => |thread: &Thread| os_strings(thread, &vm().options.arguments),
    }
    // HotSpot's class data sharing is neither in use nor being prepared.
    "jdk/internal/misc/CDS" {
        "isDumpingClassList0" | "isDumpingArchive0" | "isSharingEnabled0" | "needsClassInitBarrier0" => |_: &Thread| false,
        "getCDSConfigStatus" => |_: &Thread| 0,
        "getRandomSeedForDumping" => |_: &Thread| 0_i64,
        "initializeFromArchive" | "defineArchivedModules" | "logLambdaFormInvoker" => nothing,
        "dumpClassList" | "dumpDynamicArchive" => |thread: &Thread| unsupported(thread, "CDS archives"),
    }
    "jdk/internal/misc/PreviewFeatures" { "isPreviewEnabled" => |_: &Thread| vm().options.enable_preview }
    "java/util/concurrent/atomic/AtomicLong" { "VMSupportsCS8" => |_: &Thread| true }
    // The counters are private to the process, as under HotSpot's `-XX:+PerfDisableSharedMem`.
    "jdk/internal/perf/Perf" {
        "registerNatives" | "detach" => nothing,
        "createLong" => create_long_counter,
        "createByteArray" => create_text_counter,
        "highResCounter" => nano_time,
        "highResFrequency" => |_: &Thread| 1_000_000_000_i64,
        "attach" | "attach0" => |thread: &Thread| unsupported(thread, "attaching to performance counters"),
    }
    // Without a compiler there are no vector registers, and the library then computes lane by lane.
    "jdk/internal/vm/vector/VectorSupport" {
        "registerNatives" => |_: &Thread| 0,
        "getMaxLaneCount" => |_: &Thread| -1,
        "getCPUFeatures" => |_: &Thread| String::new(),
    }
};

/// The time since `seconds` after the epoch, or -1 if that is too far from now.
fn nanoseconds_after(_: &Thread, seconds: i64) -> i64 {
    let now = since_epoch();
    let difference = (now.as_secs() as i64).saturating_sub(seconds);
    if difference.unsigned_abs() >= 1 << 32 { -1 } else { difference * 1_000_000_000 + i64::from(now.subsec_nanos()) }
}

fn create_long_counter(thread: &Thread, _: Object, _name: Object, _: i32, _: i32, value: i64) -> Result<Object> {
    direct_buffer(thread, Box::into_raw(Box::new(value)).cast(), size_of::<i64>())
}

fn create_text_counter(
    thread: &Thread,
    _: Object,
    _: Object,
    _: i32,
    _: i32,
    value: Object,
    size: i32,
) -> Result<Object> {
    let size = allocate::array_length(thread, size)?;
    let mut bytes = bridge::c_heap::with_capacity(thread, size)?;
    Object::read_bytes([value], |[value]| bytes.extend(value.iter().chain(std::iter::repeat(&0)).take(size)));
    direct_buffer(thread, bytes.leak().as_mut_ptr(), size)
}
