//! Memory from the operating system, at fixed addresses, and each access to it that is not to an object.

use crate::addresses::{CARD_SHIFT, CARD_SIZE, MIB};
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::AtomicU8;

const PAGE_SIZE: usize = 4096;
/// A region starts with small pages, so that a small program stays small.
const HUGE_PAGES_FROM: usize = 2 * MIB;
/// Address space that growth leaves free under `ulimit -v`, for Rust's small allocations, which cannot fail, and so
/// that the VM can still report the lack of memory.
const HEADROOM: usize = 32 * MIB;
/// Freed memory is filled with this under stress. As a layout or as a reference it points at nothing mapped.
const POISON: u8 = 0x0d;

/// A mapping that grows and shrinks at its end. New memory is zero.
pub(crate) struct Region {
    base: usize,
    size: usize,
}

impl Region {
    /// A region with nothing mapped yet.
    pub const fn at(base: usize) -> Self {
        Self { base, size: 0 }
    }

    /// Takes over `size` bytes that are already mapped at `base`.
    pub fn adopt(base: usize, size: usize) -> Self {
        Self { base, size: size.next_multiple_of(PAGE_SIZE) }
    }

    pub fn base(&self) -> usize {
        self.base
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn end(&self) -> usize {
        self.base + self.size
    }

    pub fn grow_to(&mut self, size: usize) -> io::Result<()> {
        let size = size.next_multiple_of(PAGE_SIZE);
        if size <= self.size {
            return Ok(());
        }
        map(self.end(), size - self.size, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_FIXED_NOREPLACE)?;
        self.advise(self.size.max(HUGE_PAGES_FROM)..size, libc::MADV_HUGEPAGE);
        self.size = size;
        Ok(())
    }

    pub fn shrink_to(&mut self, size: usize) {
        let size = size.next_multiple_of(PAGE_SIZE);
        if size < self.size {
            // SAFETY: the range is the end of this region's own mapping.
            unsafe { libc::munmap((self.base + size) as *mut _, self.size - size) };
            self.size = size;
        }
    }

    /// The part of the region at `addresses`, which may be empty or inverted.
    pub fn vacant(&self, addresses: Range<usize>) -> Vacant {
        assert!(addresses.is_empty() || self.base <= addresses.start && addresses.end <= self.end());
        Vacant(addresses)
    }

    /// Zeroes the region by handing its pages back.
    pub fn discard(&mut self) {
        self.advise(0..self.size, libc::MADV_DONTNEED);
    }

    /// Hands back the whole pages among `addresses`, whose contents are then unspecified.
    pub fn discard_within(&mut self, addresses: Range<usize>) {
        let start = addresses.start.next_multiple_of(PAGE_SIZE);
        self.advise(start - self.base..addresses.end / PAGE_SIZE * PAGE_SIZE - self.base, libc::MADV_DONTNEED);
    }

    fn advise(&self, offsets: Range<usize>, advice: i32) {
        if !offsets.is_empty() {
            // SAFETY: the range lies in this region's own mapping.
            unsafe { libc::madvise((self.base + offsets.start) as *mut _, offsets.len(), advice) };
        }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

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
    map(0, bytes + HEADROOM, libc::PROT_NONE, 0).map(|base| drop(Region::adopt(base, bytes + HEADROOM))).is_ok()
}

fn map(address: usize, bytes: usize, protection: i32, flags: i32) -> io::Result<usize> {
    let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: without MAP_FIXED, no existing mapping is replaced.
    let mapped = unsafe { libc::mmap(address as *mut _, bytes, protection, flags, -1, 0) };
    if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(mapped as usize) }
}

/// Memory of a region that holds no object any more, or none yet.
#[must_use]
pub(crate) struct Vacant(Range<usize>);

impl Vacant {
    /// Makes it ready for new objects. This is done outside the heap's lock.
    pub fn zero(self) {
        self.fill(0);
    }

    /// Overwrites it so that a stale reference into it fails at once.
    pub fn poison(self) {
        self.fill(POISON);
    }

    fn fill(self, byte: u8) {
        // SAFETY: `Region::vacant` has checked that it is mapped, and a region shrinks only in a collection.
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
