//! Copying, filling and comparing arrays.

use classfile::ElementType;
use heap::Ref;
use runtime::Thread;

use super::{changeable_range, elements, range, short};
use crate::machine::memory::{Live, place};

intrinsics! { ARRAYS:
    "java/lang/System" {
        "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V"
            => try WritesArrays ArrayCopy(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
                Live::new(source)?.copy_elements(from, Live::new(target)?, to, length)
            }
    }
    "java/lang/Object" {
        "clone()Ljava/lang/Object;" => try Allocates CloneArray(this: Ref) on thread {
            let array = Live::new(this).filter(|object| object.class().is_array())?;
            copy_of(thread, this, 0, array.length() as i32)
        }
    }
    "jdk/internal/util/ArraysSupport" {
        // The result is the index of the first difference, or the complement of how many elements were left out.
        "vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I"
            => try Reads Mismatch(left: Ref, left_offset: i64, right: Ref, right_offset: i64, length: i32, shift: i32) {
                let bytes = (length.max(0) as usize) << shift;
                let same = place(left, left_offset).common_prefix(place(right, right_offset), bytes)?;
                Some(if same == bytes { !0 } else { (same >> shift) as i32 })
            }
        // The last argument is one of `newarray`'s type codes, where that of `boolean` means unsigned bytes.
        "vectorizedHashCode(Ljava/lang/Object;IIII)I" => try Reads HashRange(array: Ref, from: i32, length: i32, start: i32, code: i32) {
            match (Live::new(array)?.class().element_type()?, code) {
                (ElementType::Byte, 4) => Some(polynomial_hash::<u8>(start, range(array, from, length)?)),
                (ElementType::Char, 5) => Some(polynomial_hash::<u16>(start, range(array, from, length)?)),
                _ => None,
            }
        }
    }
    "java/util/Arrays" {
        "fill([BB)V" | "fill([ZZ)V" => try WritesArrays FillBytes(array: Ref, value: i32) { fill(array, value as u8) }
        "fill([CC)V" | "fill([SS)V" => try WritesArrays FillShorts(array: Ref, value: i32) { fill(array, value as u16) }
        "fill([II)V" | "fill([FF)V" => try WritesArrays FillInts(array: Ref, value: i32) { fill(array, value) }
        "fill([JJ)V" | "fill([DD)V" => try WritesArrays FillLongs(array: Ref, value: i64) { fill(array, value) }
        "fill([IIII)V" => try WritesArrays FillIntRange(array: Ref, from: i32, to: i32, value: i32) {
            fill_range(array, from, to.checked_sub(from)?, value)
        }
        "copyOf([BI)[B" | "copyOf([CI)[C" | "copyOf([II)[I" | "copyOf([JI)[J" | "copyOf([DI)[D"
            | "copyOf([Ljava/lang/Object;I)[Ljava/lang/Object;"
            => try Allocates CopyOf(array: Ref, length: i32) on thread { copy_of(thread, array, 0, length) }
        "copyOfRange([BII)[B" | "copyOfRange([CII)[C" | "copyOfRange([III)[I" | "copyOfRange([Ljava/lang/Object;II)[Ljava/lang/Object;"
            => try Allocates CopyOfRange(array: Ref, from: i32, to: i32) on thread { copy_of(thread, array, from, to.checked_sub(from)?) }
        "hashCode([B)I" => try Reads HashBytes(array: Ref) { Some(polynomial_hash::<i8>(1, short(elements(array)?)?)) }
        "hashCode([I)I" => try Reads HashInts(array: Ref) { Some(polynomial_hash::<i32>(1, short(elements(array)?)?)) }
        "equals([B[B)Z" => try Reads EqualBytes(a: Ref, b: Ref) { Some(elements::<u8>(a)? == elements::<u8>(b)?) }
        "equals([C[C)Z" => try Reads EqualChars(a: Ref, b: Ref) { Some(elements::<u16>(a)? == elements::<u16>(b)?) }
        "equals([I[I)Z" => try Reads EqualInts(a: Ref, b: Ref) { Some(elements::<i32>(a)? == elements::<i32>(b)?) }
    }
}

/// The hash of strings and arrays.
#[inline(always)]
pub(super) fn polynomial_hash<T: Copy + Into<i32>>(start: i32, elements: &[T]) -> i32 {
    elements.iter().fold(start, |hash, &element| hash.wrapping_mul(31).wrapping_add(element.into()))
}

#[inline(always)]
fn fill<T: Copy + 'static>(array: Ref, value: T) -> Option<()> {
    fill_range(array, 0, Live::new(array)?.length() as i32, value)
}

#[inline(always)]
fn fill_range<T: Copy + 'static>(array: Ref, start: i32, length: i32, value: T) -> Option<()> {
    for element in changeable_range(array, start, length, Ref::NULL)? {
        element.set(value);
    }
    Some(())
}

/// A new array of `length` that starts with the elements of `array` from `from` on, if the allocation buffer has room.
#[inline(always)]
pub(super) fn copy_of(thread: &Thread, array: Ref, from: i32, length: i32) -> Option<Ref> {
    let array = Live::new(array)?;
    let available = array.length().checked_sub(from as u32)?;
    let made = crate::machine::memory::new_array(thread, array.class(), length as u32)?;
    array.copy_elements(from, Live::new(made)?, 0, length.min(available as i32)).map(|()| made)
}
