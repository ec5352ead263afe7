//! A whole file mapped read-only.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::os::fd::AsRawFd;

/// A read-only view of a file, unmapped when dropped. Unlike `memmap2`'s, it can ask for an address.
pub(crate) struct Mapping {
    bytes: &'static [u8],
}

impl Mapping {
    /// Maps `file` at `address` if that is given and free, and wherever the kernel likes otherwise.
    pub(crate) fn new(file: &File, address: Option<usize>) -> io::Result<Self> {
        let length = file.metadata()?.len() as usize;
        if length == 0 {
            return Err(io::Error::other("the file is empty"));
        }
        let hint = std::ptr::without_provenance_mut(address.unwrap_or(0));
        // SAFETY: without `MAP_FIXED` the address is a hint, so no other mapping is replaced.
        let start = unsafe { libc::mmap(hint, length, libc::PROT_READ, libc::MAP_PRIVATE, file.as_raw_fd(), 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the range is readable until `drop`, and `deref` lends it for no longer. As in every JVM, a
        // mapped file must not be rewritten in place while it is read.
        Ok(Self { bytes: unsafe { std::slice::from_raw_parts(start.cast(), length) } })
    }

    /// Keeps the file mapped for the rest of the process.
    pub(crate) fn leak(self) -> &'static [u8] {
        std::mem::ManuallyDrop::new(self).bytes
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `new` mapped, and nothing borrows it any more.
        unsafe { libc::munmap(self.bytes.as_ptr().cast_mut().cast(), self.bytes.len()) };
    }
}
