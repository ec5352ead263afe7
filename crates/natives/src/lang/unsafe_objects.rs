//! `Unsafe`'s knowledge of classes, objects and threads. The base of a static field is the mirror of its class.

use std::time::Duration;

use bridge::errors::{throw_with_string, unsupported};
use bridge::members::field_of;
use bridge::objects::allocate_instance;
use bridge::{ClassNatives, natives, nothing};
use runtime::{Class, Field, Object, Result, Thread, ThreadRef, exceptions};

use super::system::since_epoch;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Unsafe" {
        "registerNatives" => nothing,
        "objectFieldOffset0" => |thread: &Thread, _: Object, field| offset_of(thread, field, false),
        "staticFieldOffset0" => |thread: &Thread, _: Object, field| offset_of(thread, field, true),
        "objectFieldOffset1" => offset_by_name,
        "staticFieldBase0" => |thread: &Thread, _: Object, field| Ok(reflected(thread, field, true)?.class),
        "arrayBaseOffset0" =>
            |thread: &Thread, _: Object, class| element_size(thread, class).map(|_| heap::ARRAY_ELEMENTS_OFFSET as i32),
        "arrayIndexScale0" => |thread: &Thread, _: Object, class| element_size(thread, class),
        "shouldBeInitialized0" => |_: &Thread, _: Object, class: &Class| !class.is_initialized(),
        "ensureClassInitialized0" => |thread: &Thread, _: Object, class: &'static Class| class.initialize(thread),
        "allocateInstance" => |thread: &Thread, _: Object, class| allocate_instance(thread, class),
        "throwException" => |thread: &Thread, _: Object, exception| thread.throw_object(exception),
        "getUncompressedObject" => |thread: &Thread| unsupported(thread, "Unsafe.getUncompressedObject"),
        "park" => park,
        "unpark" => |_: &Thread, _: Object, target: Option<Object>| target.and_then(ThreadRef::of).map_or((), ThreadRef::unpark),
        "getLoadAverage0" => load_average,
    }
};

/// The field behind a `java.lang.reflect.Field`.
fn reflected(thread: &Thread, field: Object, is_static: bool) -> Result<&'static Field> {
    let field = Some(field_of(thread, field)?).filter(|field| field.is_static() == is_static);
    field.ok_or_else(|| thread.throw_optional(exceptions::ILLEGAL_ARGUMENT, None))
}

fn offset_of(thread: &Thread, field: Object, is_static: bool) -> Result<i64> {
    reflected(thread, field, is_static).map(|field| field.offset.bytes() as i64)
}

fn offset_by_name(thread: &Thread, _: Object, class: &Class, name: Object) -> Result<i64> {
    let field = bridge::c_heap::symbol(name).and_then(|name| class.field_named(name));
    let field = field.ok_or_else(|| throw_with_string(thread, exceptions::INTERNAL, name))?;
    Ok(field.offset.bytes() as i64)
}

fn element_size(thread: &Thread, class: &Class) -> Result<i32> {
    let size = class.is_array().then(|| 1 << class.element_shift());
    size.ok_or_else(|| thread.throw(exceptions::ILLEGAL_ARGUMENT, format_args!("{class} is not an array class")))
}

/// `time` is a moment in milliseconds, or a span in nanoseconds of which zero means no limit.
fn park(thread: &Thread, _: Object, is_absolute: bool, time: i64) {
    let amount = time.max(0) as u64;
    thread.park(match (is_absolute, time) {
        (true, _) => Some(Duration::from_millis(amount).saturating_sub(since_epoch())),
        (false, 0) => None,
        (false, _) => Some(Duration::from_nanos(amount)),
    });
}

fn load_average(_: &Thread, _: Object, averages: Object, count: i32) -> i32 {
    // SAFETY: the call writes no more elements than the array has.
    averages.with_elements(|all: &mut [f64]| unsafe { libc::getloadavg(all.as_mut_ptr(), count.min(all.len() as i32)) })
}
