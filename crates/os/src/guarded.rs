//! Accesses to memory that may have nothing behind it: a mapped file that was cut short, or whose disk is full.
//!
//! The kernel answers such an access with `SIGBUS`, and the handler makes the access give `None`. A single access is
//! one instruction, whose address is in a table that the linker gathers; the handler skips it and sets a register
//! that the code then tests. A block is copied by the C library, whose instructions are in no table, so there the
//! thread notes beforehand where to go on.
//!
//! An address that is not mapped at all is still a fatal `SIGSEGV`.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use crate::processor::{self, Registers, Resumption};

/// An integer that the processor reads and writes in one piece if it is aligned.
///
/// # Safety
/// For each method, `address` is mapped for the integer's size, and Rust holds no reference to that memory.
#[expect(clippy::missing_safety_doc, reason = "the trait's holds for each method")]
pub trait Integer: Copy + PartialEq {
    /// Reads, with at least the ordering `Acquire`.
    unsafe fn load(address: usize) -> Option<Self>;

    /// Writes, with at least the ordering `Release`.
    unsafe fn store(address: usize, value: Self, order: Ordering) -> Option<()>;

    /// Writes, and gives what was there.
    unsafe fn swap(address: usize, value: Self) -> Option<Self>;

    /// Writes `new` if `expected` is there, and gives what was there.
    unsafe fn compare_and_exchange(address: usize, expected: Self, new: Self) -> Option<Self>;

    /// Adds, and gives what was there.
    unsafe fn fetch_add(address: usize, amount: Self) -> Option<Self>;
}

thread_local! {
    /// Where the thread goes on if the block that it is working on faults.
    static RESUMPTION: Cell<Resumption> = const { Cell::new(Resumption::NONE) };
}

/// Runs `work`, but drops it in the middle if it faults.
///
/// # Safety
/// `work` can be dropped at any access: it holds no lock, and owns nothing that has a destructor.
pub unsafe fn attempt(mut work: impl FnMut()) -> Option<()> {
    RESUMPTION.with(|resumption| {
        let outer = resumption.get();
        // SAFETY: the caller's promise.
        let finished = unsafe { processor::call_resumably(&mut work, resumption) };
        resumption.set(outer);
        finished.then_some(())
    })
}

/// Copies `bytes`, as if through a buffer. After a fault, any part of them may have been copied.
///
/// # Safety
/// Both blocks are mapped, and Rust holds no reference to the second.
pub unsafe fn copy(from: usize, to: usize, bytes: usize) -> Option<()> {
    // SAFETY: the caller's promise, and `memmove` holds nothing.
    unsafe { attempt(|| _ = libc::memmove(to as _, from as _, bytes)) }
}

/// Sets `bytes` to `value`. After a fault, any part of them may have been set.
///
/// # Safety
/// The block is mapped, and Rust holds no reference to it.
pub unsafe fn fill(to: usize, bytes: usize, value: u8) -> Option<()> {
    // SAFETY: the caller's promise, and `memset` holds nothing.
    unsafe { attempt(|| _ = libc::memset(to as _, value.into(), bytes)) }
}

/// For the handler of `SIGBUS`: makes the access that faulted give `None`. False if it was not a guarded one.
///
/// # Safety
/// `context` is the third argument of the running signal handler.
pub(crate) unsafe fn recover(context: *mut libc::c_void) -> bool {
    // SAFETY: the caller's promise.
    let registers = unsafe { Registers::saved_in(context) };
    registers.skip_guarded_instruction() || registers.resume_at(RESUMPTION.get())
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsRawFd;

    use super::*;
    use crate::signal::{self, Signal};

    const KEPT: usize = 1 << 16;

    /// A mapping of which only the first `KEPT` bytes have a file behind them.
    fn shortened_mapping() -> usize {
        signal::on_fault(&[Signal::BUS], |_| ());
        let file = tempfile::tempfile().unwrap();
        file.set_len(KEPT as u64).unwrap();
        let protection = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: a new mapping overlaps nothing.
        unsafe { libc::mmap(std::ptr::null_mut(), 2 * KEPT, protection, libc::MAP_SHARED, file.as_raw_fd(), 0) as _ }
    }

    fn outcomes<T: Integer + From<i8>>(address: usize) -> [Option<T>; 5] {
        let [one, two, minus] = [1, 2, -4].map(T::from);
        // SAFETY: the address is in the test's own mapping.
        unsafe {
            [
                T::store(address, one, Ordering::Release).map(|()| one),
                T::compare_and_exchange(address, one, two),
                T::fetch_add(address, one),
                T::swap(address, minus),
                T::load(address),
            ]
        }
    }

    fn check<T: Integer + From<i8> + std::fmt::Debug>() {
        let start = shortened_mapping();
        assert_eq!(outcomes::<T>(start + KEPT), [None; 5]);
        assert_eq!(outcomes::<T>(start + KEPT - size_of::<T>()), [1, 1, 2, 3, -4].map(|it| Some(T::from(it))));
    }

    #[test]
    fn an_access_of_any_width_works_up_to_the_end_of_the_file_and_fails_after_it() {
        check::<i8>();
        check::<i16>();
        check::<i32>();
        check::<i64>();
    }

    #[test]
    fn a_block_fails_if_it_reaches_past_the_end() {
        let start = shortened_mapping();
        // SAFETY: all is in the test's own mapping.
        unsafe {
            assert_eq!([fill(start, KEPT + 1, 7), copy(start + 1, start, KEPT)], [None; 2]);
            assert_eq!([fill(start, 9, 5), copy(start, start + KEPT - 9, 9)], [Some(()); 2]);
            assert_eq!(i8::load(start + KEPT - 1), Some(5));
        }
    }
}
