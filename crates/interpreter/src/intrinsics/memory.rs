//! `Unsafe`'s accesses, behind var handles, atomics, concurrent collections and buffers.
//!
//! `Unsafe` is only ever called through its one instance, so the receiver needs no check. An address is an object's
//! plus an offset, or the offset alone for null.

use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, fence};

use heap::Ref;

use crate::steps::memory::{Byte, Char, Long, Reference, Short, Storage, Word};

#[inline(always)]
fn address(object: Ref, offset: i64) -> usize {
    object.address().wrapping_add(offset as usize)
}

/// `None` for an access off the heap that is not aligned, which the library has other ways for.
#[inline(always)]
fn get<S: Storage>(object: Ref, offset: i64) -> Option<S::Value> {
    // SAFETY: whoever calls `Unsafe` answers for the address.
    (offset as usize).is_multiple_of(S::SIZE).then(|| unsafe { S::load(address(object, offset)) })
}

#[inline(always)]
fn put<S: Storage>(object: Ref, offset: i64, value: S::Value, is_volatile: bool) -> Option<()> {
    let order = if is_volatile { SeqCst } else { Release };
    // SAFETY: as in `get`.
    (offset as usize).is_multiple_of(S::SIZE).then(|| unsafe { S::store(address(object, offset), value, order) })
}

#[inline(always)]
fn atomic<T>(object: Ref, offset: i64) -> &'static T {
    // SAFETY: as in `get`.
    unsafe { &*(address(object, offset) as *const T) }
}

#[inline(always)]
fn get_unaligned<T>(object: Ref, offset: i64) -> T {
    // SAFETY: as in `get`.
    unsafe { (address(object, offset) as *const T).read_unaligned() }
}

#[inline(always)]
fn put_unaligned<T>(object: Ref, offset: i64, value: T) {
    // SAFETY: as in `get`.
    unsafe { (address(object, offset) as *mut T).write_unaligned(value) }
}

intrinsics! { MEMORY:
    "jdk/internal/misc/Unsafe" {
        "getByte(Ljava/lang/Object;J)B" | "getByteVolatile(Ljava/lang/Object;J)B"
            => try GetByte(_this: Ref, object: Ref, offset: i64) { get::<Byte>(object, offset) }
        "getChar(Ljava/lang/Object;J)C" => try GetChar(_this: Ref, object: Ref, offset: i64) { get::<Char>(object, offset) }
        "getShort(Ljava/lang/Object;J)S" => try GetShort(_this: Ref, object: Ref, offset: i64) { get::<Short>(object, offset) }
        "getInt(Ljava/lang/Object;J)I" | "getIntVolatile(Ljava/lang/Object;J)I" | "getFloat(Ljava/lang/Object;J)F"
            | "getReference(Ljava/lang/Object;J)Ljava/lang/Object;" | "getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;"
            => try GetWord(_this: Ref, object: Ref, offset: i64) { get::<Word>(object, offset) }
        "getLong(Ljava/lang/Object;J)J" | "getLongVolatile(Ljava/lang/Object;J)J"
            => try GetLong(_this: Ref, object: Ref, offset: i64) { get::<Long>(object, offset) }
        "getCharUnaligned(Ljava/lang/Object;J)C"
            => sure GetCharUnaligned(_this: Ref, object: Ref, offset: i64) { i32::from(get_unaligned::<u16>(object, offset)) }
        "getShortUnaligned(Ljava/lang/Object;J)S"
            => sure GetShortUnaligned(_this: Ref, object: Ref, offset: i64) { i32::from(get_unaligned::<i16>(object, offset)) }
        "getIntUnaligned(Ljava/lang/Object;J)I"
            => sure GetIntUnaligned(_this: Ref, object: Ref, offset: i64) { get_unaligned::<i32>(object, offset) }
        "getLongUnaligned(Ljava/lang/Object;J)J"
            => sure GetLongUnaligned(_this: Ref, object: Ref, offset: i64) { get_unaligned::<i64>(object, offset) }
        "putCharUnaligned(Ljava/lang/Object;JC)V" | "putShortUnaligned(Ljava/lang/Object;JS)V"
            => sure PutShortUnaligned(_this: Ref, object: Ref, offset: i64, value: i32) { put_unaligned(object, offset, value as i16) }
        "putIntUnaligned(Ljava/lang/Object;JI)V"
            => sure PutIntUnaligned(_this: Ref, object: Ref, offset: i64, value: i32) { put_unaligned(object, offset, value) }
        "putLongUnaligned(Ljava/lang/Object;JJ)V"
            => sure PutLongUnaligned(_this: Ref, object: Ref, offset: i64, value: i64) { put_unaligned(object, offset, value) }
        "putByte(Ljava/lang/Object;JB)V"
            => try PutByte(_this: Ref, object: Ref, offset: i64, value: i32) { put::<Byte>(object, offset, value, false) }
        "putInt(Ljava/lang/Object;JI)V" | "putIntRelease(Ljava/lang/Object;JI)V" | "putIntOpaque(Ljava/lang/Object;JI)V"
            => try PutInt(_this: Ref, object: Ref, offset: i64, value: i32) { put::<Word>(object, offset, value, false) }
        "putIntVolatile(Ljava/lang/Object;JI)V"
            => try PutIntVolatile(_this: Ref, object: Ref, offset: i64, value: i32) { put::<Word>(object, offset, value, true) }
        "putLong(Ljava/lang/Object;JJ)V" | "putLongRelease(Ljava/lang/Object;JJ)V"
            => try PutLong(_this: Ref, object: Ref, offset: i64, value: i64) { put::<Long>(object, offset, value, false) }
        "putLongVolatile(Ljava/lang/Object;JJ)V"
            => try PutLongVolatile(_this: Ref, object: Ref, offset: i64, value: i64) { put::<Long>(object, offset, value, true) }
        "putReference(Ljava/lang/Object;JLjava/lang/Object;)V" | "putReferenceRelease(Ljava/lang/Object;JLjava/lang/Object;)V"
            | "putReferenceOpaque(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try PutReference(_this: Ref, object: Ref, offset: i64, value: Ref) {
                put::<Reference>(super::present(object)?, offset, value, false)
            }
        "putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try PutReferenceVolatile(_this: Ref, object: Ref, offset: i64, value: Ref) {
                put::<Reference>(super::present(object)?, offset, value, true)
            }
        "compareAndSetInt(Ljava/lang/Object;JII)Z" => sure CompareAndSetInt(_this: Ref, object: Ref, offset: i64, old: i32, new: i32) {
            atomic::<AtomicI32>(object, offset).compare_exchange(old, new, SeqCst, SeqCst).is_ok()
        }
        "compareAndSetLong(Ljava/lang/Object;JJJ)Z" => sure CompareAndSetLong(_this: Ref, object: Ref, offset: i64, old: i64, new: i64) {
            atomic::<AtomicI64>(object, offset).compare_exchange(old, new, SeqCst, SeqCst).is_ok()
        }
        "compareAndSetReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
            => try CompareAndSetReference(_this: Ref, object: Ref, offset: i64, old: Ref, new: Ref) {
                // SAFETY: the address is inside the object.
                unsafe { heap::mark_card(address(super::present(object)?, offset)) };
                Some(atomic::<AtomicU32>(object, offset).compare_exchange(old.bits(), new.bits(), SeqCst, SeqCst).is_ok())
            }
        "getAndAddInt(Ljava/lang/Object;JI)I" => sure GetAndAddInt(_this: Ref, object: Ref, offset: i64, amount: i32) {
            atomic::<AtomicI32>(object, offset).fetch_add(amount, SeqCst)
        }
        "getAndAddLong(Ljava/lang/Object;JJ)J" => sure GetAndAddLong(_this: Ref, object: Ref, offset: i64, amount: i64) {
            atomic::<AtomicI64>(object, offset).fetch_add(amount, SeqCst)
        }
        "fullFence()V" => sure FullFence(_this: Ref) { fence(SeqCst) }
        "loadFence()V" | "storeFence()V" | "storeStoreFence()V" => sure Fence(_this: Ref) { fence(std::sync::atomic::Ordering::AcqRel) }
    }
}
