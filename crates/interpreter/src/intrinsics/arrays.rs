//! Copying, filling and comparing arrays.

use classfile::ElementType;
use heap::{ARRAY_ELEMENTS_OFFSET, Ref};
use runtime::Class;

use super::{elements, present, range};

intrinsics! { ARRAYS:
    "java/lang/System" {
        "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V"
            => try ArrayCopy(source: Ref, from: i32, target: Ref, to: i32, length: i32) { copy(source, from, target, to, length) }
    }
    "java/util/Arrays" {
        "fill([BB)V" | "fill([ZZ)V" => try FillBytes(array: Ref, value: i32) { elements(array).map(|all| all.fill(value as u8)) }
        "fill([CC)V" | "fill([SS)V" => try FillShorts(array: Ref, value: i32) { elements(array).map(|all| all.fill(value as u16)) }
        "fill([II)V" | "fill([FF)V" => try FillInts(array: Ref, value: i32) { elements(array).map(|all| all.fill(value)) }
        "fill([JJ)V" | "fill([DD)V" => try FillLongs(array: Ref, value: i64) { elements(array).map(|all| all.fill(value)) }
        "fill([IIII)V" => try FillIntRange(array: Ref, from: i32, to: i32, value: i32) {
            range(array, from, to.checked_sub(from)?).map(|all| all.fill(value))
        }
        "equals([B[B)Z" => try EqualBytes(a: Ref, b: Ref) { Some(elements::<u8>(a)? == elements::<u8>(b)?) }
        "equals([C[C)Z" => try EqualChars(a: Ref, b: Ref) { Some(elements::<u16>(a)? == elements::<u16>(b)?) }
        "equals([I[I)Z" => try EqualInts(a: Ref, b: Ref) { Some(elements::<i32>(a)? == elements::<i32>(b)?) }
    }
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
