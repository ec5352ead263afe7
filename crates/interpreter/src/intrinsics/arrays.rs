//! Copying, filling and comparing arrays.

use classfile::ElementType;
use heap::{ARRAY_ELEMENTS_OFFSET, Ref};
use runtime::{Class, Thread};

use super::memory::place;
use super::{elements, present, range};

intrinsics! { ARRAYS:
    "java/lang/System" {
        "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V"
            => try ArrayCopy(source: Ref, from: i32, target: Ref, to: i32, length: i32) { copy(source, from, target, to, length) }
    }
    "java/lang/Object" {
        "clone()Ljava/lang/Object;" => try CloneArray(this: Ref) on thread {
            Class::of(present(this)?).component()?;
            copy_of(thread, this, 0, this.array_length() as i32)
        }
    }
    "jdk/internal/util/ArraysSupport" {
        // The result is the index of the first difference, or the complement of how many elements were left out.
        "vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I"
            => try Mismatch(left: Ref, left_offset: i64, right: Ref, right_offset: i64, length: i32, shift: i32) {
                let bytes = (length.max(0) as usize) << shift;
                let same = place(left, left_offset).common_prefix(place(right, right_offset), bytes)?;
                Some(if same == bytes { !0 } else { (same >> shift) as i32 })
            }
        // The last argument is one of `newarray`'s type codes, where that of `boolean` means unsigned bytes.
        "vectorizedHashCode(Ljava/lang/Object;IIII)I" => try HashRange(array: Ref, from: i32, length: i32, start: i32, code: i32) {
            match (Class::of(present(array)?).element_type()?, code) {
                (ElementType::Byte, 4) => Some(polynomial_hash::<u8>(start, range(array, from, length)?)),
                (ElementType::Char, 5) => Some(polynomial_hash::<u16>(start, range(array, from, length)?)),
                _ => None,
            }
        }
    }
    "java/util/Arrays" {
        "fill([BB)V" | "fill([ZZ)V" => try FillBytes(array: Ref, value: i32) { elements(array).map(|all| all.fill(value as u8)) }
        "fill([CC)V" | "fill([SS)V" => try FillShorts(array: Ref, value: i32) { elements(array).map(|all| all.fill(value as u16)) }
        "fill([II)V" | "fill([FF)V" => try FillInts(array: Ref, value: i32) { elements(array).map(|all| all.fill(value)) }
        "fill([JJ)V" | "fill([DD)V" => try FillLongs(array: Ref, value: i64) { elements(array).map(|all| all.fill(value)) }
        "fill([IIII)V" => try FillIntRange(array: Ref, from: i32, to: i32, value: i32) {
            range(array, from, to.checked_sub(from)?).map(|all| all.fill(value))
        }
        "copyOf([BI)[B" | "copyOf([CI)[C" | "copyOf([II)[I" | "copyOf([JI)[J" | "copyOf([DI)[D"
            | "copyOf([Ljava/lang/Object;I)[Ljava/lang/Object;"
            => try CopyOf(array: Ref, length: i32) on thread { copy_of(thread, array, 0, length) }
        "copyOfRange([BII)[B" | "copyOfRange([CII)[C" | "copyOfRange([III)[I" | "copyOfRange([Ljava/lang/Object;II)[Ljava/lang/Object;"
            => try CopyOfRange(array: Ref, from: i32, to: i32) on thread { copy_of(thread, array, from, to.checked_sub(from)?) }
        "hashCode([B)I" => try HashBytes(array: Ref) { Some(polynomial_hash::<i8>(1, elements(array)?)) }
        "hashCode([I)I" => try HashInts(array: Ref) { Some(polynomial_hash::<i32>(1, elements(array)?)) }
        "equals([B[B)Z" => try EqualBytes(a: Ref, b: Ref) { Some(elements::<u8>(a)? == elements::<u8>(b)?) }
        "equals([C[C)Z" => try EqualChars(a: Ref, b: Ref) { Some(elements::<u16>(a)? == elements::<u16>(b)?) }
        "equals([I[I)Z" => try EqualInts(a: Ref, b: Ref) { Some(elements::<i32>(a)? == elements::<i32>(b)?) }
    }
}

/// The hash of strings and arrays.
#[inline(always)]
pub(super) fn polynomial_hash<T: Copy + Into<i32>>(start: i32, elements: &[T]) -> i32 {
    elements.iter().fold(start, |hash, &element| hash.wrapping_mul(31).wrapping_add(element.into()))
}

/// A new array of `length` that starts with the elements of `array` from `from` on, if the allocation buffer has room.
#[inline(always)]
fn copy_of(thread: &Thread, array: Ref, from: i32, length: i32) -> Option<Ref> {
    let available = present(array)?.array_length().checked_sub(from as u32)?;
    let made = thread.try_new_array(Class::of(array), length as u32)?;
    copy(array, from, made, 0, length.min(available as i32)).map(|()| made)
}

/// `System.arraycopy`, where no element needs a check.
#[inline(always)]
fn copy(source: Ref, from: i32, target: Ref, to: i32, length: i32) -> Option<()> {
    let (class, target_class) = (Class::of(present(source)?), Class::of(present(target)?));
    let is_compatible = class == target_class || class.component()?.quick_subtype_test(target_class.component()?)?;
    let fits =
        |array: Ref, start: i32| u64::from(start as u32) + u64::from(length as u32) <= array.array_length().into();
    if !(class.is_array() && is_compatible && fits(source, from) && fits(target, to)) {
        return None;
    }
    let shift = class.element_shift();
    let address = |array: Ref, index: i32| array.address() + ARRAY_ELEMENTS_OFFSET + ((index as usize) << shift);
    let bytes = (length as usize) << shift;
    // SAFETY: both ranges are inside their arrays, and the target can hold each element. The C library moves aligned
    // memory in units no smaller than a reference.
    unsafe {
        std::ptr::copy(address(source, from) as *const u8, address(target, to) as *mut u8, bytes);
        if !target.is_young() && bytes > 0 && class.element_type() == Some(ElementType::Reference) {
            heap::mark_cards(address(target, to), bytes);
        }
    }
    Some(())
}
