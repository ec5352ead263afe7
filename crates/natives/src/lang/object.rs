//! `Object`, `String`, and the bits of floating-point numbers.

use bridge::{ClassNatives, natives};
use runtime::{Object, Result, Thread, vm};

use super::thread::duration_of;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Object" {
        "getClass" => |_: &Thread, object: Object| object.class(),
        "hashCode" => |thread: &Thread, object: Object| object.identity_hash(thread),
        "clone" => clone,
        "notify" => |thread: &Thread, object| thread.notify(object, false),
        "notifyAll" => |thread: &Thread, object| thread.notify(object, true),
        "wait" | "wait0" => wait,
    }
    "java/lang/String" { "intern" => Thread::intern }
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
        return Err(thread.throw("java/lang/CloneNotSupportedException", object.class()));
    }
    thread.clone_object(object)
}

fn wait(thread: &Thread, object: Object, milliseconds: i64) -> Result<()> {
    let timeout = duration_of(thread, milliseconds, std::time::Duration::from_millis)?;
    thread.wait(object, (!timeout.is_zero()).then_some(timeout))
}
