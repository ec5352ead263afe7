//! `System`, `Runtime` and `Shutdown`.

use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use heap::CollectionKind;
use runtime::{Global, KnownField, KnownMethod, Object, Result, Thread, collector, strings, vm};

pub(crate) use super::arraycopy::arraycopy;
use super::properties;
use bridge::exit;
use bridge::nothing;
use bridge::{ClassNatives, natives};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/System" {
        "registerNatives" => nothing,
        "arraycopy" => arraycopy,
        "nanoTime" => nano_time,
        "currentTimeMillis" => current_time_millis,
        "identityHashCode" => |thread: &Thread, object: Option<Object>| object.map_or(0, |it| it.identity_hash(thread)),
        "setIn0" => |thread: &Thread, stream| set_stream(thread, &IN, stream),
        "setOut0" => |thread: &Thread, stream| set_stream(thread, &OUT, stream),
        "setErr0" => |thread: &Thread, stream| set_stream(thread, &ERR, stream),
    }
    "java/lang/Runtime" {
        "availableProcessors" => available_processors,
        "maxMemory" => |_: &Thread| vm().heap.usage().max as i64,
        "totalMemory" => |_: &Thread| vm().heap.usage().committed as i64,
        "freeMemory" => free_memory,
        "gc" => collect_garbage,
    }
    "java/lang/Shutdown" { "beforeHalt" => nothing, "halt0" => halt }
    "jdk/internal/util/SystemProps$Raw" { "vmProperties" => properties::vm_properties }
};

static IN: KnownField = KnownField::new("java/lang/System", "in");
static OUT: KnownField = KnownField::new("java/lang/System", "out");
static ERR: KnownField = KnownField::new("java/lang/System", "err");

static PROPERTIES: KnownField = KnownField::new("java/lang/System", "props");
static GET_PROPERTY: KnownMethod =
    KnownMethod::new("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");

/// The properties that `main` started with.
static BOOT_PROPERTIES: OnceLock<Option<Global>> = OnceLock::new();

/// Notes the state that the program starts in.
pub fn note_booted(thread: &Thread) -> Result<()> {
    let properties = PROPERTIES.read(thread, PROPERTIES.statics(thread)?)?.object();
    BOOT_PROPERTIES.get_or_init(|| properties.map(Global::new));
    Ok(())
}

/// Whether the program has neither replaced the system properties, nor taken `java.home` out of them, nor installed
/// a security manager. Work that was done ahead of time, or that the VM does for the library, relies on that.
pub(crate) fn is_as_booted(thread: &Thread) -> Result<bool> {
    let Some(Some(original)) = BOOT_PROPERTIES.get() else { return Ok(true) };
    let statics = PROPERTIES.statics(thread)?;
    let manager = PROPERTIES.get(thread)?.class.field_named("security");
    Ok(manager.is_none_or(|field| statics.get_field(thread, field).object().is_none())
        && PROPERTIES.read(thread, statics)?.object() == Some(original.object())
        && GET_PROPERTY.call(thread, &[strings::intern_mutf8(thread, b"java.home")?.into()])?.object().is_some())
}

/// The fields are final, so Java code cannot do this.
fn set_stream(thread: &Thread, field: &KnownField, stream: Option<Object>) -> Result<()> {
    field.write(thread, field.statics(thread)?, stream)
}

pub(crate) fn nano_time(_: &Thread) -> i64 {
    os::process::monotonic_time().as_nanos() as i64
}

pub(super) fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn current_time_millis(_: &Thread) -> i64 {
    since_epoch().as_millis() as i64
}

pub(crate) fn available_processors(_: &Thread) -> i32 {
    processor_count(&vm().options)
}

/// `Runtime.availableProcessors`.
pub fn processor_count(options: &runtime::Options) -> i32 {
    // Finding the container's quota reads several files.
    static COUNT: OnceLock<i32> = OnceLock::new();
    let found = || os::resources::processors(options.resource_scope) as i32;
    *COUNT.get_or_init(|| options.processors.map_or_else(found, |count| count as i32))
}

fn free_memory(_: &Thread) -> i64 {
    let usage = vm().heap.usage();
    usage.committed.saturating_sub(usage.used) as i64
}

fn collect_garbage(thread: &Thread) {
    if vm().options.explicit_gc {
        collector::collect(thread, CollectionKind::Full);
    }
}

fn halt(_: &Thread, status: i32) {
    exit::exit(status)
}
