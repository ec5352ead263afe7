//! A global allocator that can put Rust's own boxes and vectors in the metaspace, so that they are saved with it.

use crate::metaspace::{Pool, contains};
use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::NonNull;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static IS_CAPTURING: AtomicBool = AtomicBool::new(false);

/// Sets whether [`Allocator`] takes its blocks from the metaspace. Only a process with one thread may turn that on,
/// since waiting for the metaspace's lock allocates.
pub fn capture(is_on: bool) {
    IS_CAPTURING.store(is_on, Relaxed);
}

/// What [`capture`] has set.
#[inline]
pub fn is_capturing() -> bool {
    IS_CAPTURING.load(Relaxed)
}

fn pool_for(layout: Layout) -> Pool {
    /// No class file is shorter, and few names are longer.
    const CLASS_FILE: usize = 100;
    if layout.align() == 1 && layout.size() >= CLASS_FILE { Pool::Files } else { Pool::Boxes }
}

/// The global allocator for a program that saves or adopts a metaspace: the system's, except during a [`capture`].
pub struct Allocator;

// SAFETY: each block goes back to the allocator that it came from, which its address tells.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let captured = is_capturing().then(|| pool_for(layout).allocate(layout)).flatten();
        // SAFETY: the caller's promise.
        captured.map_or_else(|| unsafe { System.alloc(layout) }, NonNull::as_ptr)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let captured = is_capturing().then(|| pool_for(layout).allocate(layout)).flatten();
        // SAFETY: the caller's promise.
        captured.map_or_else(|| unsafe { System.alloc_zeroed(layout) }, NonNull::as_ptr)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise. A saved block is not reused, since that would copy its page.
        unsafe {
            if !contains(block) {
                System.dealloc(block, layout);
            } else if is_capturing() {
                // What was in it is not to be saved.
                block.write_bytes(0, layout.size());
                pool_for(layout).free(NonNull::new_unchecked(block), layout);
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise, which includes that the new layout is valid.
        unsafe {
            if !contains(block) && !is_capturing() {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                block.copy_to_nonoverlapping(moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
