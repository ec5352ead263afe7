//! `Unsafe`'s accesses, behind var handles, atomics, concurrent collections and buffers.
//!
//! `Unsafe` is only ever called through its one instance, so the receiver needs no check. An access that faults on a
//! mapped file declines, and the native method then throws.

use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::fence;

use heap::Ref;
use runtime::Place;

#[inline(always)]
pub(super) fn place(object: Ref, offset: i64) -> Place {
    // SAFETY: whoever calls `Unsafe` answers for the address, and no object moves within a step.
    unsafe { Place::new(object, offset) }
}

intrinsics! { MEMORY:
    "jdk/internal/misc/Unsafe" {
        "getByte(Ljava/lang/Object;J)B" | "getByteVolatile(Ljava/lang/Object;J)B"
            => try GetByte(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i8>().map(i32::from) }
        "getChar(Ljava/lang/Object;J)C" => try GetChar(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i16>().map(|bits| i32::from(bits as u16)) }
        "getShort(Ljava/lang/Object;J)S" => try GetShort(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i16>().map(i32::from) }
        "getInt(Ljava/lang/Object;J)I" | "getIntVolatile(Ljava/lang/Object;J)I" | "getFloat(Ljava/lang/Object;J)F"
            | "getReference(Ljava/lang/Object;J)Ljava/lang/Object;" | "getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;"
            => try GetWord(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i32>() }
        "getLong(Ljava/lang/Object;J)J" | "getLongVolatile(Ljava/lang/Object;J)J"
            => try GetLong(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i64>() }
        "getCharUnaligned(Ljava/lang/Object;J)C"
            => try GetCharUnaligned(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i16>().map(|bits| i32::from(bits as u16)) }
        "getShortUnaligned(Ljava/lang/Object;J)S"
            => try GetShortUnaligned(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i16>().map(i32::from) }
        "getIntUnaligned(Ljava/lang/Object;J)I"
            => try GetIntUnaligned(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i32>() }
        "getLongUnaligned(Ljava/lang/Object;J)J"
            => try GetLongUnaligned(_this: Ref, object: Ref, offset: i64) { place(object, offset).get::<i64>() }
        "putCharUnaligned(Ljava/lang/Object;JC)V" | "putShortUnaligned(Ljava/lang/Object;JS)V"
            => try PutShortUnaligned(_this: Ref, object: Ref, offset: i64, value: i32) { place(object, offset).put(value as i16, Release) }
        "putIntUnaligned(Ljava/lang/Object;JI)V"
            => try PutIntUnaligned(_this: Ref, object: Ref, offset: i64, value: i32) { place(object, offset).put(value, Release) }
        "putLongUnaligned(Ljava/lang/Object;JJ)V"
            => try PutLongUnaligned(_this: Ref, object: Ref, offset: i64, value: i64) { place(object, offset).put(value, Release) }
        "putByte(Ljava/lang/Object;JB)V"
            => try PutByte(_this: Ref, object: Ref, offset: i64, value: i32) { place(object, offset).put(value as i8, Release) }
        "putInt(Ljava/lang/Object;JI)V" | "putIntRelease(Ljava/lang/Object;JI)V" | "putIntOpaque(Ljava/lang/Object;JI)V"
            => try PutInt(_this: Ref, object: Ref, offset: i64, value: i32) { place(object, offset).put(value, Release) }
        "putIntVolatile(Ljava/lang/Object;JI)V"
            => try PutIntVolatile(_this: Ref, object: Ref, offset: i64, value: i32) { place(object, offset).put(value, SeqCst) }
        "putLong(Ljava/lang/Object;JJ)V" | "putLongRelease(Ljava/lang/Object;JJ)V"
            => try PutLong(_this: Ref, object: Ref, offset: i64, value: i64) { place(object, offset).put(value, Release) }
        "putLongVolatile(Ljava/lang/Object;JJ)V"
            => try PutLongVolatile(_this: Ref, object: Ref, offset: i64, value: i64) { place(object, offset).put(value, SeqCst) }
        "putReference(Ljava/lang/Object;JLjava/lang/Object;)V" | "putReferenceRelease(Ljava/lang/Object;JLjava/lang/Object;)V"
            | "putReferenceOpaque(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try PutReference(_this: Ref, object: Ref, offset: i64, value: Ref) {
                place(object, offset).put_reference(value, Release)
            }
        "putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try PutReferenceVolatile(_this: Ref, object: Ref, offset: i64, value: Ref) {
                place(object, offset).put_reference(value, SeqCst)
            }
        "compareAndSetInt(Ljava/lang/Object;JII)Z" => try CompareAndSetInt(_this: Ref, object: Ref, offset: i64, old: i32, new: i32) {
            Some(place(object, offset).compare_and_exchange(old, new)? == old)
        }
        "compareAndSetLong(Ljava/lang/Object;JJJ)Z" => try CompareAndSetLong(_this: Ref, object: Ref, offset: i64, old: i64, new: i64) {
            Some(place(object, offset).compare_and_exchange(old, new)? == old)
        }
        "compareAndSetReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
            => try CompareAndSetReference(_this: Ref, object: Ref, offset: i64, old: Ref, new: Ref) {
                Some(place(object, offset).compare_and_exchange_reference(old, new)? == old)
            }
        "getAndAddInt(Ljava/lang/Object;JI)I" => try GetAndAddInt(_this: Ref, object: Ref, offset: i64, amount: i32) {
            place(object, offset).get_and_add(amount)
        }
        "getAndAddLong(Ljava/lang/Object;JJ)J" => try GetAndAddLong(_this: Ref, object: Ref, offset: i64, amount: i64) {
            place(object, offset).get_and_add(amount)
        }
        "fullFence()V" => sure FullFence(_this: Ref) { fence(SeqCst) }
        "loadFence()V" | "storeFence()V" | "storeStoreFence()V" => sure Fence(_this: Ref) { fence(std::sync::atomic::Ordering::AcqRel) }
    }
}
