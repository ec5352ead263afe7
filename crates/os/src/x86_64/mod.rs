//! The processor x86-64. Another one needs a module with the same items.

pub(crate) mod calling_convention;
mod faults;

use std::arch::{asm, x86_64};

pub(crate) use faults::{Registers, Resumption, call_resumably};

/// Starts loading the cache line at `address`, which need not be mapped.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: a prefetch never faults.
    unsafe { x86_64::_mm_prefetch::<{ x86_64::_MM_HINT_T0 }>(address as *const i8) }
}

/// Rounding to nearest, with subnormal numbers and without traps: what Java and Rust both require.
const STANDARD: u32 = 0x1f80;
/// These bits only note what has happened so far.
const STATUS: u32 = 0x3f;

/// The register `MXCSR`: how a thread rounds, and whether it flushes tiny numbers to zero. C code may change that, as
/// does a library built with `-ffast-math`.
#[derive(Clone, Copy)]
struct Mode(u32);

impl Mode {
    #[inline]
    fn current() -> Self {
        let mut bits = 0_u32;
        // SAFETY: the instruction only writes `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut bits, options(nostack, preserves_flags)) };
        Self(bits & !STATUS)
    }

    #[inline]
    fn set(self) {
        // SAFETY: the mode is the standard one, or what the C code that goes on next has chosen.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &self.0, options(nostack, preserves_flags)) };
    }
}

/// Runs `work`, which C code has asked for, with standard arithmetic.
#[inline]
pub fn with_standard_arithmetic<T>(work: impl FnOnce() -> T) -> T {
    let outer = Some(Mode::current()).filter(|mode| mode.0 != STANDARD);
    outer.inspect(|_| Mode(STANDARD).set());
    let result = work();
    outer.inspect(|outer| outer.set());
    result
}

/// Runs `work`, which calls C code, and undoes what that does to the thread's arithmetic.
pub(crate) fn keeping_arithmetic<T>(work: impl FnOnce() -> T) -> T {
    let before = Mode::current();
    let result = work();
    before.set();
    result
}
