//! `Unsafe`'s blocks of memory. The library has checked each size, and takes a null address for a failure.

use bridge::errors::unsupported;
use bridge::{ClassNatives, natives};
use runtime::{Object, Result, Thread};

use super::unsafe_access::{At, or_fault};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Unsafe" {
        "allocateMemory0" => |thread: &Thread, this, size| reallocate(thread, this, 0, size),
        "reallocateMemory0" => reallocate,
        "freeMemory0" => free,
        "setMemory0" => fill,
        "copyMemory0" => copy,
        "copySwapMemory0" => copy_swapping,
        // `UnsafeConstants` tells the library that these are not available.
        "writeback0" | "writebackPreSync0" | "writebackPostSync0" =>
            |thread: &Thread| unsupported(thread, "writing back cache lines"),
    }
};

fn reallocate(_: &Thread, _: Object, address: i64, size: i64) -> i64 {
    // SAFETY: the Java caller promises that the address is null or came from here.
    unsafe { libc::realloc(address as *mut _, size as usize) as i64 }
}

fn free(_: &Thread, _: Object, address: i64) {
    // SAFETY: as in `reallocate`.
    unsafe { libc::free(address as *mut _) }
}

fn fill(thread: &Thread, _: Object, At(place): At, size: i64, value: i8) -> Result<()> {
    or_fault(thread, place.fill(size as usize, value as u8))
}

fn copy(thread: &Thread, _: Object, At(from): At, At(to): At, size: i64) -> Result<()> {
    or_fault(thread, from.copy_to(to, size as usize))
}

/// Copies, and reverses the bytes of each element.
fn copy_swapping(thread: &Thread, _: Object, At(from): At, At(to): At, size: i64, element_size: i64) -> Result<()> {
    or_fault(thread, from.copy_to(to, size as usize))?;
    or_fault(thread, to.reverse_each(size as usize, element_size as usize))
}
