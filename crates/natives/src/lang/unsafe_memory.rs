//! `Unsafe`'s blocks of memory. The library has checked each size, and takes a null address for a failure.

use runtime::{Object, Thread};

use super::unsafe_access::Place;
use super::unsupported;
use crate::declare::ClassNatives;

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
            |thread: &Thread| Err::<(), _>(unsupported(thread, "writing back cache lines")),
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

fn fill(_: &Thread, _: Object, place: Place, size: i64, value: i8) {
    // SAFETY: the Java caller promises that the block is writable.
    unsafe { place.pointer::<u8>().write_bytes(value as u8, size as usize) }
}

fn copy(_: &Thread, _: Object, from: Place, to: Place, size: i64) {
    // SAFETY: the Java caller promises that both blocks exist and hold no references.
    unsafe { from.pointer::<u8>().copy_to(to.pointer(), size as usize) }
}

/// Copies, and reverses the bytes of each element.
fn copy_swapping(thread: &Thread, this: Object, from: Place, to: Place, size: i64, element_size: i64) {
    copy(thread, this, from, to, size);
    // SAFETY: as in `copy`.
    let bytes = unsafe { std::slice::from_raw_parts_mut(to.pointer::<u8>(), size as usize) };
    bytes.chunks_exact_mut(element_size as usize).for_each(<[u8]>::reverse);
}
