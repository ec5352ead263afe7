//! `Object`, `String`, and the bits of floating-point numbers.

use bridge::{ClassNatives, natives};
use runtime::{Object, Result, Thread, allocate, exceptions, monitors, strings, vm};

use super::thread::duration_of;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Object" {
        "getClass" => |_: &Thread, object: Object| object.class(),
        "hashCode" => |thread: &Thread, object: Object| object.identity_hash(thread),
        "clone" => clone,
        "notify" => |thread: &Thread, object| monitors::notify(thread, object, false),
        "notifyAll" => |thread: &Thread, object| monitors::notify(thread, object, true),
        "wait" | "wait0" => wait,
    }
    "java/lang/String" { "intern" => strings::intern }
    "java/lang/StringUTF16" { "isBigEndian" => |_: &Thread| cfg!(target_endian = "big") }
    "java/lang/Float" {
        "floatToRawIntBits" => |_: &Thread, value: f32| value.to_bits() as i32,
        "intBitsToFloat" => |_: &Thread, bits: i32| f32::from_bits(bits as u32),
    }
    "java/lang/Double" {
        "doubleToRawLongBits" => |_: &Thread, value: f64| value.to_bits() as i64,
        "longBitsToDouble" => |_: &Thread, bits: i64| f64::from_bits(bits as u64),
    }
    "java/lang/StrictMath" { "sqrt" => |_: &Thread, value: f64| value.sqrt() }
};

fn clone(thread: &Thread, object: Object) -> Result<Object> {
    if !object.is_instance_of(vm().known().cloneable) {
        return Err(exceptions::throw(thread, "java/lang/CloneNotSupportedException", object.class()));
    }
    allocate::clone_object(thread, object)
}

fn wait(thread: &Thread, object: Object, milliseconds: i64) -> Result<()> {
    let timeout = duration_of(thread, milliseconds, std::time::Duration::from_millis)?;
    monitors::wait(thread, object, (!timeout.is_zero()).then_some(timeout))
}
