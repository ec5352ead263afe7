//! The memory that `Unsafe` reaches. Its native methods and the interpreter's intrinsics both work through this.

use std::sync::atomic::Ordering;

use heap::Ref;
use os::guarded::{self, Integer};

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
        self.write_barrier();
        self.put(value.bits() as i32, order)
    }

    /// [`Self::compare_and_exchange`] for a reference.
    #[inline(always)]
    pub fn compare_and_exchange_reference(self, expected: Ref, new: Ref) -> Option<Ref> {
        self.write_barrier();
        self.compare_and_exchange(expected.bits() as i32, new.bits() as i32).map(|bits| Ref::from_bits(bits as u32))
    }

    #[inline(always)]
    fn write_barrier(self) {
        if !self.base.is_null() {
            // SAFETY: the promise made to `new` puts the place inside the object.
            unsafe { heap::mark_card(self.address()) };
        }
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
