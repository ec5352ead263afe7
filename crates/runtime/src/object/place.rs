//! The memory that `Unsafe` and `System.arraycopy` reach. The native methods and the interpreter's intrinsics both
//! work through this.

use std::sync::atomic::Ordering;

use classfile::ElementType;
use heap::{ARRAY_ELEMENTS_OFFSET, RawObject, Ref};
use os::guarded;
use os::guarded::Integer;

use crate::{Class, Object};

/// An object and an offset in it, or null and an address.
///
/// An access gives `None` where a mapped file has nothing behind the address. Single accesses make no call.
#[derive(Clone, Copy)]
pub struct Place {
    base: Ref,
    offset: i64,
}

impl Place {
    /// # Safety
    /// Each access is to memory that is mapped, has the access's type and size, and that Rust holds no reference to.
    /// Whoever calls `Unsafe` answers for that. No collection runs while the place is in use.
    #[inline(always)]
    pub unsafe fn new(base: Ref, offset: i64) -> Self {
        Self { base, offset }
    }

    #[inline(always)]
    fn address(self) -> usize {
        self.base.address().wrapping_add(self.offset as usize)
    }

    /// Reads, as from a volatile field.
    #[inline(always)]
    pub fn get<T: Integer>(self) -> Option<T> {
        // SAFETY: the promise made to `new`.
        unsafe { T::load(self.address()) }
    }

    /// Writes. `order` is `SeqCst` for a volatile write, and otherwise `Release`.
    #[inline(always)]
    pub fn put<T: Integer>(self, value: T, order: Ordering) -> Option<()> {
        // SAFETY: the promise made to `new`.
        unsafe { T::store(self.address(), value, order) }
    }

    /// Writes `new` if `expected` is there, and gives what was there.
    #[inline(always)]
    pub fn compare_and_exchange<T: Integer>(self, expected: T, new: T) -> Option<T> {
        // SAFETY: the promise made to `new`.
        unsafe { T::compare_and_exchange(self.address(), expected, new) }
    }

    /// Adds, and gives what was there.
    #[inline(always)]
    pub fn get_and_add<T: Integer>(self, amount: T) -> Option<T> {
        // SAFETY: the promise made to `new`.
        unsafe { T::fetch_add(self.address(), amount) }
    }

    /// [`Self::get`] for a reference.
    #[inline(always)]
    pub fn get_reference(self) -> Option<Ref> {
        self.get().map(|bits: i32| Ref::from_bits(bits as u32))
    }

    /// [`Self::put`] for a reference.
    #[inline(always)]
    pub fn put_reference(self, value: Ref, order: Ordering) -> Option<()> {
        if self.base.is_null() {
            return self.put(value.bits() as i32, order);
        }
        // SAFETY: the promise made to `new` puts the place inside the object.
        unsafe { heap::store_reference(self.address(), value, order) };
        Some(())
    }

    /// [`Self::compare_and_exchange`] for a reference.
    #[inline(always)]
    pub fn compare_and_exchange_reference(self, expected: Ref, new: Ref) -> Option<Ref> {
        if self.base.is_null() {
            return self
                .compare_and_exchange(expected.bits() as i32, new.bits() as i32)
                .map(|bits| Ref::from_bits(bits as u32));
        }
        // SAFETY: as in `put_reference`.
        Some(unsafe { heap::exchange_reference(self.address(), expected, new) })
    }

    /// Sets `bytes` from here on to `value`.
    pub fn fill(self, bytes: usize, value: u8) -> Option<()> {
        // SAFETY: the promise made to `new`.
        unsafe { guarded::fill(self.address(), bytes, value) }
    }

    /// Copies `bytes` that hold no references, as if through a buffer.
    pub fn copy_to(self, target: Self, bytes: usize) -> Option<()> {
        // SAFETY: the promises made to `new`.
        unsafe { guarded::copy(self.address(), target.address(), bytes) }
    }

    /// Reverses the order of bytes in each element of `element_size` among the `bytes` from here on.
    pub fn reverse_each(self, bytes: usize, element_size: usize) -> Option<()> {
        let all = std::ptr::slice_from_raw_parts_mut(self.address() as *mut u8, bytes);
        // SAFETY: the promise made to `new`, and the loop owns nothing.
        unsafe { guarded::attempt(|| (*all).chunks_exact_mut(element_size).for_each(<[u8]>::reverse)) }
    }

    /// How many of the `bytes` from here on are the same as those from `other` on, before the first that is not.
    #[inline(always)]
    pub fn common_prefix(self, other: Self, bytes: usize) -> Option<usize> {
        let advanced = |place: Self, by: usize| Self { offset: place.offset + by as i64, ..place };
        let mut same = 0;
        while bytes - same >= size_of::<i64>() {
            let difference = advanced(self, same).get::<i64>()? ^ advanced(other, same).get::<i64>()?;
            if difference != 0 {
                return Some(same + difference.to_le().trailing_zeros() as usize / 8);
            }
            same += size_of::<i64>();
        }
        while same < bytes && advanced(self, same).get::<i8>()? == advanced(other, same).get::<i8>()? {
            same += 1;
        }
        Some(same)
    }
}

/// `System.arraycopy`, where no element needs a check. It copies nothing and gives `None` unless both ranges are inside
/// arrays, and `is_subtype` says yes to their classes' components.
///
/// # Safety
/// `is_subtype` says yes only to a subtype.
#[inline(always)]
pub unsafe fn copy_elements(
    (source, from): (RawObject, i32),
    (target, to): (RawObject, i32),
    length: i32,
    is_subtype: impl FnOnce(&Class, &Class) -> bool,
) -> Option<()> {
    let (class, target_class) = (Class::of(source), Class::of(target));
    let is_compatible = class == target_class || is_subtype(class.component()?, target_class.component()?);
    if !(class.is_array() && is_compatible) {
        return None;
    }
    // SAFETY: both are arrays.
    let length_of = |array: RawObject| u64::from(unsafe { array.array_length() });
    let fits = |array, start: i32| u64::from(start as u32) + u64::from(length as u32) <= length_of(array);
    if !(fits(source, from) && fits(target, to)) {
        return None;
    }
    let shift = class.element_shift();
    let address = |array: RawObject, index: i32| {
        array.reference().address() + ARRAY_ELEMENTS_OFFSET + ((index as usize) << shift)
    };
    let (from, to, bytes) = (address(source, from), address(target, to), (length as usize) << shift);
    // SAFETY: both ranges are inside their arrays, and the target can hold each element.
    unsafe {
        match class.element_type() {
            Some(ElementType::Reference) => heap::copy_references(from, to, bytes),
            _ => std::ptr::copy(from as *const u8, to as *mut u8, bytes),
        }
    }
    Some(())
}

impl Object {
    /// [`copy_elements`] for handles.
    #[inline]
    pub fn copy_elements(self, from: i32, target: Self, to: i32, length: i32) -> Option<()> {
        // SAFETY: that is the real test.
        unsafe { copy_elements((self.peek(), from), (target.peek(), to), length, Class::is_subtype_of) }
    }

    /// Copies references into another array one by one, and gives `None` at the first that it cannot hold.
    pub fn copy_elements_checking(self, from: usize, target: Self, to: usize, count: usize) -> Option<()> {
        let holds = |array: Self, start: usize| {
            array.class().element_type() == Some(ElementType::Reference)
                && start.saturating_add(count) <= array.length()
        };
        assert!(holds(self, from) && holds(target, to));
        let component = target.class().component()?;
        let element = |array: Self, index: usize| {
            // SAFETY: the element is inside an array of references, and nothing here collects.
            unsafe { Place::new(array.raw(), (ARRAY_ELEMENTS_OFFSET + index * size_of::<Ref>()) as i64) }
        };
        for index in 0..count {
            let value = element(self, from + index).get_reference()?;
            // SAFETY: it has just been read.
            if !value.is_null() && !Class::of(unsafe { RawObject::new(value) }).is_subtype_of(component) {
                return None;
            }
            element(target, to + index).put_reference(value, Ordering::Release)?;
        }
        Some(())
    }
}
