//! `Unsafe`'s reads, writes, atomic updates and blocks of memory.

use std::sync::atomic::Ordering::{self, Acquire, Release, SeqCst};
use std::sync::atomic::fence;

use bridge::declare::Argument;
use bridge::errors::unsupported;
use bridge::{ClassNatives, natives};
use os::guarded::Integer;
use runtime::{NativeArguments, Object, Place, Ref, Result, Thread, exceptions};

// A `float` or a `double` is passed on as its bits.
pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Unsafe" {
        "getBoolean" | "getBooleanVolatile" => |it: &Thread, this, place| get(it, this, place).map(|byte: i8| byte != 0),
        "getByte" | "getByteVolatile" => get::<i8>,
        "getShort" | "getShortVolatile" => get::<i16>,
        "getChar" | "getCharVolatile" => |it: &Thread, this, place| get(it, this, place).map(i16::cast_unsigned),
        "getInt" | "getIntVolatile" => get::<i32>,
        "getLong" | "getLongVolatile" => get::<i64>,
        "getFloat" | "getFloatVolatile" =>
            |it: &Thread, this, place| get(it, this, place).map(|bits: i32| f32::from_bits(bits as u32)),
        "getDouble" | "getDoubleVolatile" =>
            |it: &Thread, this, place| get(it, this, place).map(|bits: i64| f64::from_bits(bits as u64)),
        "getReference" | "getReferenceVolatile" => get_reference,

        "putBoolean" => put::<bool, Plain>, "putBooleanVolatile" => put::<bool, Volatile>,
        "putByte" => put::<i8, Plain>, "putByteVolatile" => put::<i8, Volatile>,
        "putShort" => put::<i16, Plain>, "putShortVolatile" => put::<i16, Volatile>,
        "putChar" => put::<u16, Plain>, "putCharVolatile" => put::<u16, Volatile>,
        "putInt" => put::<i32, Plain>, "putIntVolatile" => put::<i32, Volatile>,
        "putLong" => put::<i64, Plain>, "putLongVolatile" => put::<i64, Volatile>,
        "putFloat" => put::<f32, Plain>, "putFloatVolatile" => put::<f32, Volatile>,
        "putDouble" => put::<f64, Plain>, "putDoubleVolatile" => put::<f64, Volatile>,
        "putReference" => put_reference::<Plain>, "putReferenceVolatile" => put_reference::<Volatile>,

        "compareAndExchangeInt" => exchange::<i32>,
        "compareAndExchangeLong" => exchange::<i64>,
        "compareAndExchangeReference" => exchange_reference,
        "compareAndSetInt" => |it: &Thread, this, place, old: i32, new| Ok(exchange(it, this, place, old, new)? == old),
        "compareAndSetLong" => |it: &Thread, this, place, old: i64, new| Ok(exchange(it, this, place, old, new)? == old),
        "compareAndSetReference" =>
            |it: &Thread, this, place, old, new| Ok(exchange_reference(it, this, place, old, new)? == old),

        "loadFence" => |_: &Thread| fence(Acquire),
        "storeFence" => |_: &Thread| fence(Release),
        "fullFence" => |_: &Thread| fence(SeqCst),

        // The library has checked each size, and takes a null address for a failure.
        "allocateMemory0" => |thread: &Thread, this, size| reallocate(thread, this, 0, size),
        "reallocateMemory0" => reallocate,
        "freeMemory0" => free,
        "setMemory0" => fill,
        "copyMemory0" => copy,
        "copySwapMemory0" => copy_swapping,
        // `UnsafeConstants` tells the library that these are not available.
        "writeback0" | "writebackPreSync0" | "writebackPostSync0" =>
            |thread: &Thread| unsupported(thread, "writing back cache lines"),
    }
};

/// A place that two parameters name, an object and a `long`.
struct At(Place);

impl Argument for At {
    const TYPES: &[&str] = &["L", "J"];
    const SLOTS: u32 = 3;

    #[inline]
    fn read(_: &Thread, frame: NativeArguments, slot: u32) -> Result<Self> {
        // SAFETY: whoever calls `Unsafe` answers for the address, and its natives allocate only after the access.
        Ok(Self(unsafe { Place::new(Object::raw_or_null(frame.object(slot)), frame.get(slot + 1) as i64) }))
    }
}

/// How a write is ordered.
trait WriteMode {
    const ORDER: Ordering;
}

struct Plain;
struct Volatile;

impl WriteMode for Plain {
    const ORDER: Ordering = Release;
}

impl WriteMode for Volatile {
    const ORDER: Ordering = SeqCst;
}

/// A primitive type, and the integer of its size.
trait Stored {
    fn bits(self) -> impl Integer;
}

macro_rules! stored {
    ($($type:ty => $bits:expr,)*) => {$(
        impl Stored for $type {
            fn bits(self) -> impl Integer {
                $bits(self)
            }
        }
    )*};
}

stored! {
    bool => i8::from,
    i8 => i8::from,
    i16 => i16::from,
    u16 => u16::cast_signed,
    i32 => i32::from,
    i64 => i64::from,
    f32 => |value: f32| value.to_bits() as i32,
    f64 => |value: f64| value.to_bits() as i64,
}

/// Throws for an access that found nothing behind a mapped file.
#[inline]
fn or_fault<T>(thread: &Thread, outcome: Option<T>) -> Result<T> {
    outcome.ok_or_else(|| {
        exceptions::throw(thread, exceptions::INTERNAL, "a fault occurred in an unsafe memory access operation")
    })
}

fn get<T: Integer>(thread: &Thread, _: Object, At(place): At) -> Result<T> {
    or_fault(thread, place.get())
}

fn handle(thread: &Thread, found: Ref) -> Option<Object> {
    // SAFETY: it has just been read, from where the caller of `Unsafe` says that there is a reference.
    unsafe { thread.handle(found) }
}

fn get_reference(thread: &Thread, _: Object, At(place): At) -> Result<Option<Object>> {
    or_fault(thread, place.get_reference()).map(|found| handle(thread, found))
}

fn put<T: Stored, M: WriteMode>(thread: &Thread, _: Object, At(place): At, value: T) -> Result<()> {
    or_fault(thread, place.put(value.bits(), M::ORDER))
}

fn put_reference<M: WriteMode>(thread: &Thread, _: Object, At(place): At, value: Option<Object>) -> Result<()> {
    or_fault(thread, place.put_reference(Object::raw_or_null(value), M::ORDER))
}

fn exchange<T: Integer>(thread: &Thread, _: Object, At(place): At, expected: T, new: T) -> Result<T> {
    or_fault(thread, place.compare_and_exchange(expected, new))
}

fn exchange_reference(
    thread: &Thread,
    _: Object,
    At(place): At,
    expected: Option<Object>,
    new: Option<Object>,
) -> Result<Option<Object>> {
    let found = place.compare_and_exchange_reference(Object::raw_or_null(expected), Object::raw_or_null(new));
    or_fault(thread, found).map(|found| handle(thread, found))
}

fn reallocate(_: &Thread, _: Object, address: i64, size: i64) -> i64 {
    // SAFETY: the Java caller promises that the address is null or came from here.
    unsafe { os::c_abi::reallocate(address as usize, size as usize) as i64 }
}

fn free(_: &Thread, _: Object, address: i64) {
    // SAFETY: as in `reallocate`.
    unsafe { os::c_abi::free(address as usize) }
}

fn fill(thread: &Thread, _: Object, At(place): At, size: i64, value: i8) -> Result<()> {
    or_fault(thread, place.fill(size as usize, value as u8))
}

fn copy(thread: &Thread, _: Object, At(from): At, At(to): At, size: i64) -> Result<()> {
    or_fault(thread, from.copy_to(to, size as usize))
}

/// Copies, and reverses the bytes of each element.
fn copy_swapping(thread: &Thread, _: Object, At(from): At, At(to): At, size: i64, element_size: i64) -> Result<()> {
    or_fault(thread, from.copy_to(to, size as usize))?;
    or_fault(thread, to.reverse_each(size as usize, element_size as usize))
}

/// A copy of `length` bytes of a direct buffer, from `offset` on. The library has checked both.
pub(super) fn copy_of_buffer(thread: &Thread, buffer: Object, offset: i32, length: i32) -> Result<Vec<u8>> {
    static ADDRESS: runtime::KnownField = runtime::KnownField::new("java/nio/Buffer", "address");
    let (start, length) = (ADDRESS.read(thread, buffer)?.bits() as usize + offset as usize, length.max(0) as usize);
    let mut copy = bridge::c_heap::with_capacity(thread, length)?;
    copy.resize(length, 0);
    // SAFETY: the buffer has those bytes, and its handle keeps them mapped.
    or_fault(thread, unsafe { os::guarded::copy(start, copy.as_mut_ptr() as usize, length) }).map(|()| copy)
}
