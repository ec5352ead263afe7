//! `Unsafe`'s reads, writes and atomic updates. A place is an object and an offset in it, or null and an address.

use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicI64, fence};

use heap::Ref;
use runtime::{Fp, Object, Primitive, Result, Thread};

use crate::declare::{Argument, ClassNatives};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Unsafe" {
        "getBoolean" | "getBooleanVolatile" => |thread: &Thread, this, place| get::<i8>(thread, this, place) != 0,
        "getByte" | "getByteVolatile" => get::<i8>,
        "getShort" | "getShortVolatile" => get::<i16>,
        "getChar" | "getCharVolatile" => get::<u16>,
        "getInt" | "getIntVolatile" => get::<i32>,
        "getLong" | "getLongVolatile" => get::<i64>,
        "getFloat" | "getFloatVolatile" => get::<f32>,
        "getDouble" | "getDoubleVolatile" => get::<f64>,
        "getReference" | "getReferenceVolatile" => |thread: &Thread, this, place| object(thread, get(thread, this, place)),

        "putBoolean" | "putByte" => put::<i8, PLAIN>,
        "putShort" | "putChar" => put::<i16, PLAIN>,
        "putInt" | "putFloat" => put::<i32, PLAIN>,
        "putLong" | "putDouble" => put::<i64, PLAIN>,
        "putReference" => put_reference::<PLAIN>,
        "putBooleanVolatile" | "putByteVolatile" => put::<i8, VOLATILE>,
        "putShortVolatile" | "putCharVolatile" => put::<i16, VOLATILE>,
        "putIntVolatile" | "putFloatVolatile" => put::<i32, VOLATILE>,
        "putLongVolatile" | "putDoubleVolatile" => put::<i64, VOLATILE>,
        "putReferenceVolatile" => put_reference::<VOLATILE>,

        "compareAndExchangeInt" => |_: &Thread, _: Object, place: Place, old, new| place.exchange_int(old, new),
        "compareAndSetInt" => |_: &Thread, _: Object, place: Place, old, new| place.exchange_int(old, new) == old,
        "compareAndExchangeLong" => |_: &Thread, _: Object, place: Place, old, new| place.exchange_long(old, new),
        "compareAndSetLong" => |_: &Thread, _: Object, place: Place, old, new| place.exchange_long(old, new) == old,
        "compareAndExchangeReference" =>
            |thread: &Thread, _: Object, place: Place, old, new| object(thread, place.exchange_reference(old, new)),
        "compareAndSetReference" =>
            |_: &Thread, _: Object, place: Place, old, new| place.exchange_reference(old, new) == bits(old),

        "loadFence" => |_: &Thread| fence(Acquire),
        "storeFence" => |_: &Thread| fence(Release),
        "fullFence" => |_: &Thread| fence(SeqCst),
    }
};

const PLAIN: bool = false;
const VOLATILE: bool = true;

/// Two parameters, an object and a `long`. Whoever calls `Unsafe` vouches that they name memory of the right type.
#[derive(Clone, Copy)]
pub(super) struct Place {
    base: Option<Object>,
    offset: i64,
}

impl Argument for Place {
    const SLOTS: u32 = 3;

    #[inline]
    fn read(_: &Thread, frame: Fp, slot: u32) -> Result<Self> {
        Ok(Self { base: frame.object(slot), offset: frame.get(slot + 1) as i64 })
    }
}

impl Place {
    /// Where the place is until the next collection.
    pub(super) fn pointer<T>(self) -> *mut T {
        Object::raw_or_null(self.base).address().wrapping_add(self.offset as usize) as *mut T
    }

    fn exchange_int(self, expected: i32, new: i32) -> i32 {
        // SAFETY: the Java caller's promise.
        let cell = unsafe { AtomicI32::from_ptr(self.pointer()) };
        cell.compare_exchange(expected, new, SeqCst, SeqCst).unwrap_or_else(|found| found)
    }

    fn exchange_long(self, expected: i64, new: i64) -> i64 {
        // SAFETY: the Java caller's promise.
        let cell = unsafe { AtomicI64::from_ptr(self.pointer()) };
        cell.compare_exchange(expected, new, SeqCst, SeqCst).unwrap_or_else(|found| found)
    }

    fn exchange_reference(self, expected: Option<Object>, new: Option<Object>) -> i32 {
        self.mark_card();
        self.exchange_int(bits(expected), bits(new))
    }

    fn mark_card(self) {
        if self.base.is_some() {
            // SAFETY: the Java caller's promise puts the place inside the object.
            unsafe { heap::mark_card(self.pointer::<Ref>() as usize) };
        }
    }
}

fn bits(object: Option<Object>) -> i32 {
    Object::raw_or_null(object).bits() as i32
}

fn object(thread: &Thread, bits: i32) -> Option<Object> {
    thread.handle(Ref::from_bits(bits as u32))
}

/// The library also reads at addresses that are not aligned.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned<T>(T);

/// Volatile writes end in a full fence, so an acquiring read serves as a volatile one.
fn get<T: Primitive>(_: &Thread, _: Object, place: Place) -> T {
    // SAFETY: the Java caller's promise.
    let value = unsafe { place.pointer::<Unaligned<T>>().read_volatile() }.0;
    fence(Acquire);
    value
}

fn put<T: Primitive, const IS_VOLATILE: bool>(_: &Thread, _: Object, place: Place, value: T) {
    fence(Release);
    // SAFETY: the Java caller's promise.
    unsafe { place.pointer::<Unaligned<T>>().write_volatile(Unaligned(value)) };
    if IS_VOLATILE {
        fence(SeqCst);
    }
}

fn put_reference<const IS_VOLATILE: bool>(thread: &Thread, this: Object, place: Place, value: Option<Object>) {
    place.mark_card();
    put::<i32, IS_VOLATILE>(thread, this, place, bits(value));
}
