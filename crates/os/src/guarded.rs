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
pub unsafe fn recover(context: *mut libc::c_void) -> bool {
    // SAFETY: the caller's promise.
    let registers = unsafe { Registers::saved_in(context) };
    registers.skip_guarded_instruction() || registers.resume_at(RESUMPTION.get())
}
