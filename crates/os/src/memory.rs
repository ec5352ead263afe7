//! Address space: fresh memory and files, mapped into the process.

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::os::fd::AsFd;

use rustix::mm::{self, Advice, MapFlags, ProtFlags};

/// A region starts with small pages, so that a small program stays small.
const HUGE_PAGES_FROM: usize = 2 << 20;

const WRITABLE: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);
const PRIVATE: MapFlags = MapFlags::PRIVATE.union(MapFlags::NORESERVE);

/// The size of the pieces in which memory is mapped.
#[inline]
pub fn page_size() -> usize {
    rustix::param::page_size()
}

/// Whether `ulimit -v` lets the process map so many bytes more.
pub fn has_address_space(bytes: usize) -> bool {
    Region::anonymous(0, bytes, ProtFlags::empty(), MapFlags::empty()).is_ok()
}

/// Writable memory of this process alone, which grows and shrinks at its end. New memory is zero.
///
/// It lends out only its addresses. Whoever follows one answers for the region still covering it.
#[derive(Default)]
pub struct Region {
    base: usize,
    size: usize,
}

impl Region {
    /// A region at a fixed address, with nothing mapped yet.
    pub const fn at(base: usize) -> Self {
        Self { base, size: 0 }
    }

    /// Memory for a stack, wherever there is room.
    pub fn for_stack(bytes: usize) -> io::Result<Self> {
        Self::anonymous(0, bytes, WRITABLE, MapFlags::STACK)
    }

    fn anonymous(address: usize, bytes: usize, protection: ProtFlags, flags: MapFlags) -> io::Result<Self> {
        // SAFETY: no caller passes `MAP_FIXED`, so no other mapping is replaced.
        let base = unsafe { mm::mmap_anonymous(address as _, bytes, protection, PRIVATE | flags) }?;
        Ok(Self { base: base as usize, size: bytes })
    }

    /// A region at `base` that starts as a copy of `bytes` of a file. Pages are copied when they are first written.
    pub fn from_file(base: usize, bytes: usize, file: &File, offset: usize) -> io::Result<Self> {
        let (size, flags) = (bytes.next_multiple_of(page_size()), MapFlags::PRIVATE | MapFlags::FIXED_NOREPLACE);
        // SAFETY: the call fails rather than replace another mapping.
        unsafe { mm::mmap(base as _, size, WRITABLE, flags, file.as_fd(), offset as u64) }?;
        Ok(Self { base, size })
    }

    /// The first address.
    #[inline]
    pub fn base(&self) -> usize {
        self.base
    }

    /// How many bytes are mapped.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The address after the last.
    #[inline]
    pub fn end(&self) -> usize {
        self.base + self.size
    }

    /// Maps at least `size` bytes.
    pub fn grow_to(&mut self, size: usize) -> io::Result<()> {
        let size = size.next_multiple_of(page_size());
        if size > self.size {
            std::mem::forget(Self::anonymous(self.end(), size - self.size, WRITABLE, MapFlags::FIXED_NOREPLACE)?);
            let added = std::mem::replace(&mut self.size, size).max(HUGE_PAGES_FROM)..size;
            self.advise(added, Advice::LinuxHugepage);
        }
        Ok(())
    }

    /// Unmaps the pages after the first `size` bytes.
    pub fn shrink_to(&mut self, size: usize) {
        let size = size.next_multiple_of(page_size());
        if size < self.size {
            // SAFETY: the range is the end of this region's own mapping.
            _ = unsafe { mm::munmap((self.base + size) as _, self.size - size) };
            self.size = size;
        }
    }

    /// Zeroes a region that no file is behind, by handing its pages back.
    pub fn discard(&mut self) {
        self.advise(0..self.size, Advice::LinuxDontNeed);
    }

    /// Hands back the whole pages among `addresses`, whose contents are then unspecified.
    pub fn discard_within(&mut self, addresses: Range<usize>) {
        let start = addresses.start.next_multiple_of(page_size());
        self.advise(start - self.base..addresses.end / page_size() * page_size() - self.base, Advice::LinuxDontNeed);
    }

    /// A read makes the kernel map the 64 KiB of a file around it, but never past the end of a mapping. This cuts the
    /// region into mappings of about `bytes`, so that scattered reads do not make all of it resident.
    pub fn limit_read_ahead(&self, bytes: usize) {
        let stripe = bytes.next_multiple_of(page_size());
        // The advice only leaves pages out of core dumps, which sets them apart from their neighbours.
        (0..self.size).step_by(2 * stripe).for_each(|start| self.advise(start..start + stripe, Advice::LinuxDontDump));
    }

    fn advise(&self, offsets: Range<usize>, advice: Advice) {
        let offsets = offsets.start..offsets.end.min(self.size);
        if !offsets.is_empty() {
            // SAFETY: the range lies in this region's own mapping, of which Rust borrows nothing.
            _ = unsafe { mm::madvise((self.base + offsets.start) as _, offsets.len(), advice) };
        }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// The bytes of a whole file. As in every JVM, a mapped file must not be rewritten in place while it is read.
pub struct FileView(Region);

impl FileView {
    /// Maps a file that is not empty.
    pub fn new(file: &File) -> io::Result<Self> {
        let size = file.metadata()?.len() as usize;
        if size == 0 {
            return Err(io::Error::other("the file is empty"));
        }
        // SAFETY: a new mapping overlaps nothing.
        let base = unsafe { mm::mmap(std::ptr::null_mut(), size, ProtFlags::READ, MapFlags::PRIVATE, file, 0) }?;
        Ok(Self(Region { base: base as usize, size }))
    }

    /// Keeps the file mapped for the rest of the process.
    pub fn leak(self) -> &'static [u8] {
        Box::leak(Box::new(self))
    }
}

impl AsRef<[u8]> for FileView {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Deref for FileView {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the range is readable while the region lasts.
        unsafe { std::slice::from_raw_parts(self.0.base as _, self.0.size) }
    }
}
