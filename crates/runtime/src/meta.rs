//! Values in the metaspace, whose addresses fit in an instruction's 32-bit operand.

use std::alloc::Layout;
use std::ptr::NonNull;

use heap::metaspace::Pool;

/// Room for a `T` followed by `extra` zeroed bytes. `None` when memory has run out.
fn reserve<T>(pool: Pool, extra: usize) -> Option<NonNull<T>> {
    pool.allocate(layout_of::<T>(extra)).map(NonNull::cast)
}

/// Moves `value` to the metaspace, followed by `extra` zeroed bytes.
pub(crate) fn place<T>(value: T, extra: usize) -> Option<&'static mut T> {
    place_in(Pool::Records, value, extra)
}

/// [`place`] for another pool.
pub(crate) fn place_in<T>(pool: Pool, value: T, extra: usize) -> Option<&'static mut T> {
    let mut pointer = reserve::<T>(pool, extra)?;
    // SAFETY: the block is fresh, and large enough and aligned for a `T`.
    unsafe {
        pointer.write(value);
        Some(pointer.as_mut())
    }
}

/// Moves `items` to the metaspace.
pub(crate) fn place_all<T>(items: impl ExactSizeIterator<Item = T>) -> Option<&'static mut [T]> {
    let count = items.len();
    if count == 0 {
        return Some(&mut []);
    }
    let first = reserve::<T>(Pool::Tables, (count - 1) * size_of::<T>())?;
    for (index, item) in (0..count).zip(items) {
        // SAFETY: the block has room for `count` items.
        unsafe { first.add(index).write(item) };
    }
    // SAFETY: every item has just been written.
    Some(unsafe { std::slice::from_raw_parts_mut(first.as_ptr(), count) })
}

/// Drops and frees what [`place`] made.
///
/// # Safety
/// `extra` is as it was given then, and nothing uses the value afterwards.
pub(crate) unsafe fn free<T>(value: *const T, extra: usize) {
    // SAFETY: the caller's promise.
    unsafe { free_in(Pool::Records, value, extra) }
}

/// [`free`] for what [`place_in`] made.
///
/// # Safety
/// As for [`free`].
pub(crate) unsafe fn free_in<T>(pool: Pool, value: *const T, extra: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        value.cast_mut().drop_in_place();
        pool.free(NonNull::new_unchecked(value.cast_mut()).cast(), layout_of::<T>(extra));
    }
}

/// Drops and frees what [`place_all`] made.
///
/// # Safety
/// Nothing uses the items afterwards.
pub(crate) unsafe fn free_all<T>(items: *const [T]) {
    let Some(others) = items.len().checked_sub(1) else { return };
    // SAFETY: the caller's promise.
    unsafe {
        items.cast_mut().drop_in_place();
        Pool::Tables.free(NonNull::new_unchecked(items.cast_mut()).cast(), layout_of::<T>(others * size_of::<T>()));
    }
}

fn layout_of<T>(extra: usize) -> Layout {
    Layout::from_size_align(size_of::<T>() + extra, align_of::<T>()).expect("metadata is far smaller than memory")
}

/// Gives a metaspace type its 32-bit address, the way back from one, and identity as its equality.
macro_rules! addressed {
    ($type:ty) => {
        impl $type {
            /// Its address in the metaspace.
            #[inline(always)]
            pub fn address(&self) -> u32 {
                std::ptr::from_ref(self) as usize as u32
            }

            /// The inverse of [`Self::address`].
            ///
            /// # Safety
            /// `address` came from there, and the class that owns the value has not been unloaded.
            #[inline(always)]
            pub unsafe fn at(address: u32) -> &'static Self {
                // SAFETY: the caller's promise.
                unsafe {
                    std::hint::assert_unchecked(address != 0);
                    &*(address as usize as *const Self)
                }
            }
        }

        impl PartialEq for $type {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.address().hash(state);
            }
        }
    };
}
pub(crate) use addressed;
