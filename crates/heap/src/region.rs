//! Memory from the operating system, at fixed addresses, and each access to it that is not to an object.

use crate::addresses::{CARD_SHIFT, CARD_SIZE, MIB};
use std::io;
use std::marker::PhantomData;
use std::ops::Range;

pub(crate) use os::memory::Region;
use std::sync::atomic::AtomicU8;

/// Address space that growth leaves free under `ulimit -v`, for Rust's small allocations, which cannot fail, and so
/// that the VM can still report the lack of memory.
const HEADROOM: usize = 32 * MIB;
/// Freed memory is filled with this under stress. As a layout or as a reference it points at nothing mapped.
pub const POISON: u8 = 0x0d;

/// The part of a table with one entry for each card that describes one space.
pub(crate) struct SideTable {
    region: Region,
    entry_size: usize,
}

impl SideTable {
    /// Maps the entries for the first `bytes` of the space, and no others.
    pub fn cover(&mut self, bytes: usize) -> io::Result<()> {
        let size = (bytes >> CARD_SHIFT) * self.entry_size;
        self.region.shrink_to(size);
        self.region.grow_to(size)
    }

    /// Zeroes every entry by handing the pages back.
    pub fn discard(&mut self) {
        self.region.discard();
    }
}

/// Whether the process may map `bytes` more, and then still has [`HEADROOM`].
pub(crate) fn has_headroom(bytes: usize) -> bool {
    os::memory::has_address_space(bytes + HEADROOM)
}

/// Memory of a region that holds no object any more, or none yet.
#[must_use]
pub(crate) struct Vacant(Range<usize>);

impl Vacant {
    /// The caller knows that nothing uses these addresses of `region`, which may be none.
    pub fn of(region: &Region, addresses: Range<usize>) -> Self {
        assert!(addresses.is_empty() || region.base() <= addresses.start && addresses.end <= region.end());
        Self(addresses)
    }

    /// Makes it ready for new objects. This is done outside the heap's lock.
    pub fn zero(self) {
        self.fill(0);
    }

    /// Overwrites it so that a stale reference into it fails at once.
    pub fn poison(self) {
        self.fill(POISON);
    }

    fn fill(self, byte: u8) {
        // SAFETY: `Self::of` has checked that it is mapped, and a region shrinks only in a collection.
        unsafe { (self.0.start as *mut u8).write_bytes(byte, self.0.len()) }
    }
}

/// A table at a fixed address with a `T` for each card, found by any address on that card.
///
/// Each space maps its part, as a [`SideTable`], before it holds objects. So an entry can be used for any address of
/// the heap's memory, and this crate passes no other. Only the card table is used while threads run, atomically.
#[derive(Clone, Copy)]
pub(crate) struct PerCard<T>(usize, PhantomData<T>);

impl<T> PerCard<T> {
    pub const fn at(base: usize) -> Self {
        Self(base, PhantomData)
    }

    /// The part for the space that starts at `space`, with nothing mapped yet.
    pub fn part_for(self, space: usize) -> SideTable {
        SideTable { region: Region::at(self.entry(space) as usize), entry_size: size_of::<T>() }
    }

    #[inline(always)]
    fn entry(self, address: usize) -> *mut T {
        (self.0 as *mut T).wrapping_add(address >> CARD_SHIFT)
    }

    #[inline(always)]
    pub fn get(self, address: usize) -> T
    where
        T: Copy,
    {
        // SAFETY: see the type.
        unsafe { self.entry(address).read() }
    }

    #[inline(always)]
    pub fn set(self, address: usize, value: T) {
        // SAFETY: see the type.
        unsafe { self.entry(address).write(value) }
    }

    /// Lends out the entries for `addresses`, which start on a card and are not empty, during a collection.
    pub fn with_entries<R>(self, addresses: Range<usize>, work: impl FnOnce(&mut [T]) -> R) -> R {
        // SAFETY: see the type.
        work(unsafe {
            std::slice::from_raw_parts_mut(self.entry(addresses.start), addresses.len().div_ceil(CARD_SIZE))
        })
    }
}

impl PerCard<u8> {
    #[inline(always)]
    pub fn atomic(self, address: usize) -> &'static AtomicU8 {
        // SAFETY: see the type.
        unsafe { AtomicU8::from_ptr(self.entry(address)) }
    }
}
