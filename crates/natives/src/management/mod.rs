//! The natives behind `java.lang.management` and `com.sun.management`.
//!
//! They stand in for those of `libmanagement`, which would only call back into the VM. The operating system's bean
//! needs nothing of the VM, and is left to the JDK's C code.

pub(crate) mod dump;
mod flags;
mod locks;
mod memory;
mod snapshot;
mod threads;

use std::sync::OnceLock;

use bridge::platform_text::os_strings;
use bridge::{ClassNatives, lifecycle, natives};
use classloader::Change;
use runtime::{KnownField, LogTopic, Object, Result, Thread, vm};

use crate::lang::system;

pub(crate) const TABLES: &[&[ClassNatives]] =
    &[NATIVES, flags::NATIVES, memory::NATIVES, snapshot::NATIVES, threads::NATIVES];

const MANAGEMENT: &str = "sun/management/VMManagementImpl";

const NATIVES: &[ClassNatives] = natives! {
    "sun/management/VMManagementImpl" {
        "getVersion0" => |_: &Thread| format!("{}.0", version()),
        "initOptionalSupportFields" => announce_features,
        "getVmArguments0" => |thread: &Thread| os_strings(thread, &vm().options.arguments),
        "getProcessId" => |_: &Thread| std::process::id() as i32,
        "getAvailableProcessors" => system::available_processors,
        "getUptime0" => uptime,
        "getStartupTime" => start_time,
        "getTotalClassCount" => |_: &Thread| loaded() + unloaded(),
        "getUnloadedClassCount" => |_: &Thread| unloaded(),
        "getVerboseClass" => |_: &Thread| is_verbose(LogTopic::ClassLoad),
        "getVerboseGC" => |_: &Thread| is_verbose(LogTopic::Gc),
        "getTotalThreadCount" => |_: &Thread| lifecycle::counts().started as i64,
        "getLiveThreadCount" => |_: &Thread| lifecycle::counts().live as i32,
        "getPeakThreadCount" => |_: &Thread| lifecycle::counts().peak as i32,
        "getDaemonThreadCount" => |_: &Thread| lifecycle::counts().daemon as i32,
    }
    "sun/management/ClassLoadingImpl" {
        "setVerboseClass" => |_: &Thread, on: bool| set_verbose(LogTopic::ClassLoad, on),
    }
    "sun/management/MemoryImpl" {
        "setVerboseGC" => |_: &Thread, _: Object, on: bool| set_verbose(LogTopic::Gc, on),
    }
};

/// The version of the management interface that the JDK expects.
pub fn version() -> i32 {
    if vm().jdk.has(Change::FourthManagementInterface) { 4 } else { 3 }
}

/// Tells the library which of the optional parts there are.
fn announce_features(thread: &Thread) -> Result<()> {
    const FEATURES: [&str; 6] = [
        "threadContentionMonitoringSupport",
        "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport",
        "objectMonitorUsageSupport",
        "synchronizerUsageSupport",
        "threadAllocatedMemorySupport",
    ];
    crate::lang::thread::start_common_cleaner(thread)?;
    let mut fields = FEATURES.into_iter().map(|name| KnownField::new(MANAGEMENT, name));
    fields.try_for_each(|field| field.write(thread, field.statics(thread)?, true))
}

fn loaded() -> i64 {
    vm().universe.class_count() as i64
}

fn unloaded() -> i64 {
    vm().universe.unloaded_classes().into()
}

fn uptime(_: &Thread) -> i64 {
    vm().started.elapsed().as_millis() as i64
}

fn start_time(thread: &Thread) -> i64 {
    static START: OnceLock<i64> = OnceLock::new();
    *START.get_or_init(|| system::current_time_millis(thread) - uptime(thread))
}

fn is_verbose(topic: LogTopic) -> bool {
    vm().options.log.is_some_and(|log| log.is_verbose(topic))
}

fn set_verbose(topic: LogTopic, is_on: bool) {
    if let Some(log) = vm().options.log {
        log.set_verbose(topic, is_on);
    }
}
