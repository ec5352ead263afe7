//! Memory from the operating system, at fixed addresses.

use crate::addresses::{CARD_SHIFT, MIB};
use std::io;
use std::ops::Range;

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
    pub fn new(table: usize, entry_size: usize, space: usize) -> Self {
        Self { region: Region::at(table + (space >> CARD_SHIFT) * entry_size), entry_size }
    }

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

/// Zeroes `range`, which may be empty or inverted.
///
/// # Safety
/// The range is mapped and holds nothing that is in use.
pub(crate) unsafe fn zero(range: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { (range.start as *mut u8).write_bytes(0, range.len()) }
}

/// Overwrites `range` so that a stale reference into it fails at once.
///
/// # Safety
/// As for [`zero`].
pub(crate) unsafe fn poison(range: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { (range.start as *mut u8).write_bytes(POISON, range.len()) }
}
