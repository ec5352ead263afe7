//! `Unsafe`'s knowledge of classes, objects and threads. The base of a static field is the mirror of its class.

use std::time::Duration;

use bridge::errors::{throw_with_string, unsupported};
use bridge::members::{MemberKind, field_of};
use bridge::objects::allocate_instance;
use bridge::{ClassNatives, natives, nothing};
use runtime::{Class, Field, Object, Result, Thread, ThreadRef, exceptions, scheduling};

use super::system::since_epoch;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Unsafe" {
        "registerNatives" => nothing,
        "objectFieldOffset0" => |thread: &Thread, _: Object, field| offset_of(thread, field, MemberKind::Instance),
        "staticFieldOffset0" => |thread: &Thread, _: Object, field| offset_of(thread, field, MemberKind::Static),
        "objectFieldOffset1" => offset_by_name,
        "staticFieldBase0" => |thread: &Thread, _: Object, field| Ok(reflected(thread, field, MemberKind::Static)?.class),
        "arrayBaseOffset0" =>
            |thread: &Thread, _: Object, class| element_size(thread, class).map(|_| heap::ARRAY_ELEMENTS_OFFSET as i32),
        "arrayIndexScale0" => |thread: &Thread, _: Object, class| element_size(thread, class),
        "shouldBeInitialized0" => |_: &Thread, _: Object, class: &Class| !class.is_initialized(),
        "ensureClassInitialized0" => |thread: &Thread, _: Object, class: &'static Class| class.initialize(thread),
        "allocateInstance" => |thread: &Thread, _: Object, class| allocate_instance(thread, class),
        "throwException" => |thread: &Thread, _: Object, exception| exceptions::throw_object(thread, exception),
        "getUncompressedObject" => |thread: &Thread| unsupported(thread, "Unsafe.getUncompressedObject"),
        "park" => park,
        "unpark" => |_: &Thread, _: Object, target: Option<Object>| target.and_then(ThreadRef::of).map_or((), ThreadRef::unpark),
        "getLoadAverage0" => load_average,
    }
};

/// The field behind a `java.lang.reflect.Field`.
fn reflected(thread: &Thread, field: Object, kind: MemberKind) -> Result<&'static Field> {
    let field = Some(field_of(thread, field)?).filter(|field| field.is_static() == (kind == MemberKind::Static));
    field.ok_or_else(|| exceptions::throw_optional(thread, exceptions::ILLEGAL_ARGUMENT, None))
}

fn offset_of(thread: &Thread, field: Object, kind: MemberKind) -> Result<i64> {
    reflected(thread, field, kind).map(|field| field.offset.bytes() as i64)
}

fn offset_by_name(thread: &Thread, _: Object, class: &Class, name: Object) -> Result<i64> {
    let field = bridge::c_heap::symbol(name).and_then(|name| class.field_named(name));
    let field = field.ok_or_else(|| throw_with_string(thread, exceptions::INTERNAL, name))?;
    Ok(field.offset.bytes() as i64)
}

fn element_size(thread: &Thread, class: &Class) -> Result<i32> {
    let size = class.is_array().then(|| 1 << class.element_shift());
    size.ok_or_else(|| {
        exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, format_args!("{class} is not an array class"))
    })
}

/// `time` is a moment in milliseconds, or a span in nanoseconds of which zero means no limit.
fn park(thread: &Thread, _: Object, is_absolute: bool, time: i64) {
    let amount = time.max(0) as u64;
    scheduling::park(
        thread,
        match (is_absolute, time) {
            (true, _) => Some(Duration::from_millis(amount).saturating_sub(since_epoch())),
            (false, 0) => None,
            (false, _) => Some(Duration::from_nanos(amount)),
        },
    );
}

fn load_average(_: &Thread, _: Object, averages: Object, count: i32) -> i32 {
    let wanted = averages.length().min(count.max(0) as usize);
    averages.with_elements(|all| os::process::load_averages(&mut all[..wanted])).map_or(-1, |filled| filled as i32)
}
