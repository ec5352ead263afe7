//! `Unsafe`'s accesses, behind var handles, atomics, concurrent collections and buffers.
//!
//! `Unsafe` is only ever called through its one instance, so the receiver needs no check. An access that faults on a
//! mapped file declines, and the native method then throws.

use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::fence;

use heap::Ref;

use crate::machine::memory::place;

pub(super) const UNSAFE: &str = "jdk/internal/misc/Unsafe";

intrinsics! { MEMORY:
    "jdk/internal/misc/Unsafe" {
        "getByte(Ljava/lang/Object;J)B" | "getByteVolatile(Ljava/lang/Object;J)B"
            => try Reads GetByte(object: Ref, offset: i64) { place(object, offset).get::<i8>().map(i32::from) }
        "getChar(Ljava/lang/Object;J)C" | "getCharUnaligned(Ljava/lang/Object;J)C"
            => try Reads GetChar(object: Ref, offset: i64) { place(object, offset).get::<i16>().map(|bits| i32::from(bits as u16)) }
        "getShort(Ljava/lang/Object;J)S" | "getShortUnaligned(Ljava/lang/Object;J)S"
            => try Reads GetShort(object: Ref, offset: i64) { place(object, offset).get::<i16>().map(i32::from) }
        "getInt(Ljava/lang/Object;J)I" | "getIntUnaligned(Ljava/lang/Object;J)I"
            | "getIntVolatile(Ljava/lang/Object;J)I"
            | "getReference(Ljava/lang/Object;J)Ljava/lang/Object;" | "getReferenceVolatile(Ljava/lang/Object;J)Ljava/lang/Object;"
            => try Reads GetWord(object: Ref, offset: i64) { place(object, offset).get::<i32>() }
        "getLong(Ljava/lang/Object;J)J" | "getLongUnaligned(Ljava/lang/Object;J)J"
            | "getLongVolatile(Ljava/lang/Object;J)J"
            => try Reads GetLong(object: Ref, offset: i64) { place(object, offset).get::<i64>() }
        "getFloat(Ljava/lang/Object;J)F"
            => try Reads GetFloat(object: Ref, offset: i64) { place(object, offset).get().map(|bits: i32| f32::from_bits(bits as u32)) }
        "getDouble(Ljava/lang/Object;J)D"
            => try Reads GetDouble(object: Ref, offset: i64) { place(object, offset).get().map(|bits: i64| f64::from_bits(bits as u64)) }
        "putChar(Ljava/lang/Object;JC)V" | "putShort(Ljava/lang/Object;JS)V"
            | "putCharUnaligned(Ljava/lang/Object;JC)V" | "putShortUnaligned(Ljava/lang/Object;JS)V"
            => try Writes PutShort(object: Ref, offset: i64, value: i32) { place(object, offset).put(value as i16, Release) }
        "putByte(Ljava/lang/Object;JB)V"
            => try Writes PutByte(object: Ref, offset: i64, value: i32) { place(object, offset).put(value as i8, Release) }
        "putInt(Ljava/lang/Object;JI)V" | "putIntUnaligned(Ljava/lang/Object;JI)V" | "putFloat(Ljava/lang/Object;JF)V"
            | "putIntRelease(Ljava/lang/Object;JI)V" | "putIntOpaque(Ljava/lang/Object;JI)V"
            => try Writes PutInt(object: Ref, offset: i64, value: i32) { place(object, offset).put(value, Release) }
        "putIntVolatile(Ljava/lang/Object;JI)V"
            => try Writes PutIntVolatile(object: Ref, offset: i64, value: i32) { place(object, offset).put(value, SeqCst) }
        "putLong(Ljava/lang/Object;JJ)V" | "putLongUnaligned(Ljava/lang/Object;JJ)V" | "putDouble(Ljava/lang/Object;JD)V"
            | "putLongRelease(Ljava/lang/Object;JJ)V"
            => try Writes PutLong(object: Ref, offset: i64, value: i64) { place(object, offset).put(value, Release) }
        "putLongVolatile(Ljava/lang/Object;JJ)V"
            => try Writes PutLongVolatile(object: Ref, offset: i64, value: i64) { place(object, offset).put(value, SeqCst) }
        "putReference(Ljava/lang/Object;JLjava/lang/Object;)V" | "putReferenceRelease(Ljava/lang/Object;JLjava/lang/Object;)V"
            | "putReferenceOpaque(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try Writes PutReference(object: Ref, offset: i64, value: Ref) {
                place(object, offset).put_reference(value, Release)
            }
        "putReferenceVolatile(Ljava/lang/Object;JLjava/lang/Object;)V"
            => try Writes PutReferenceVolatile(object: Ref, offset: i64, value: Ref) {
                place(object, offset).put_reference(value, SeqCst)
            }
        "compareAndSetInt(Ljava/lang/Object;JII)Z" => try Writes CompareAndSetInt(object: Ref, offset: i64, old: i32, new: i32) {
            Some(place(object, offset).compare_and_exchange(old, new)? == old)
        }
        "compareAndSetLong(Ljava/lang/Object;JJJ)Z" => try Writes CompareAndSetLong(object: Ref, offset: i64, old: i64, new: i64) {
            Some(place(object, offset).compare_and_exchange(old, new)? == old)
        }
        "compareAndSetReference(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z"
            => try Writes CompareAndSetReference(object: Ref, offset: i64, old: Ref, new: Ref) {
                Some(place(object, offset).compare_and_exchange_reference(old, new)? == old)
            }
        "getAndAddInt(Ljava/lang/Object;JI)I" => try Writes GetAndAddInt(object: Ref, offset: i64, amount: i32) {
            place(object, offset).get_and_add(amount)
        }
        "getAndAddLong(Ljava/lang/Object;JJ)J" => try Writes GetAndAddLong(object: Ref, offset: i64, amount: i64) {
            place(object, offset).get_and_add(amount)
        }
        "fullFence()V" => sure Writes FullFence() { fence(SeqCst) }
        "loadFence()V" | "storeFence()V" | "storeStoreFence()V" => sure Writes Fence() { fence(std::sync::atomic::Ordering::AcqRel) }
    }
}
