//! The instructions behind guarded accesses, and how a signal handler steps over one that faults.

use std::arch::asm;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::Ordering;

use crate::guarded::Integer;

/// Runs one instruction, and lists it in the table of [`Guarded`] ones. Gives `None` if the handler has set `r11`.
macro_rules! guarded {
    ($instruction:expr, $($operands:tt)*) => {{
        let faulted: u32;
        asm!(
            "2:",
            $instruction,
            "3:",
            // Nothing names an entry, so the flag `R` must keep the linker from dropping it.
            ".pushsection rjvm_guarded, \"aR\"",
            ".balign 4",
            ".long 2b - ., 3b - 2b",
            ".popsection",
            $($operands)*,
            inout("r11") 0 => faulted,
            options(nostack),
        );
        if faulted == 0 {
            Some(())
        } else {
            std::hint::cold_path();
            None
        }
    }};
}

/// `$width` picks the part of a register that has the integer's size.
macro_rules! integers {
    ($($type:ty: $width:literal, $load:literal;)*) => {$(
        // Every load acquires and every store releases on this processor. An exchange is a full fence.
        impl Integer for $type {
            #[inline(always)]
            unsafe fn load(address: usize) -> Option<Self> {
                let value: u64;
                // SAFETY: the caller's promise.
                unsafe { guarded!($load, lateout(reg) value, in(reg) address) }.map(|()| value as Self)
            }

            #[inline(always)]
            unsafe fn store(address: usize, value: Self, order: Ordering) -> Option<()> {
                // SAFETY: the caller's promise.
                unsafe {
                    if order == Ordering::SeqCst {
                        return Self::swap(address, value).map(drop);
                    }
                    guarded!(concat!("mov [{1}], {0:", $width, "}"), in(reg) value as u64, in(reg) address)
                }
            }

            #[inline(always)]
            unsafe fn swap(address: usize, value: Self) -> Option<Self> {
                let mut value = value as u64;
                // SAFETY: the caller's promise.
                unsafe { guarded!(concat!("xchg [{1}], {0:", $width, "}"), inout(reg) value, in(reg) address) }?;
                Some(value as Self)
            }

            #[inline(always)]
            unsafe fn compare_and_exchange(address: usize, expected: Self, new: Self) -> Option<Self> {
                let mut found = expected as u64;
                // SAFETY: the caller's promise.
                unsafe {
                    guarded!(
                        concat!("lock cmpxchg [{1}], {0:", $width, "}"),
                        in(reg) new as u64, in(reg) address, inout("rax") found
                    )
                }?;
                Some(found as Self)
            }

            #[inline(always)]
            unsafe fn fetch_add(address: usize, amount: Self) -> Option<Self> {
                let mut value = amount as u64;
                // SAFETY: the caller's promise.
                unsafe { guarded!(concat!("lock xadd [{1}], {0:", $width, "}"), inout(reg) value, in(reg) address) }?;
                Some(value as Self)
            }
        }
    )*};
}

integers! {
    i8: "l", "movzx {0:e}, byte ptr [{1}]";
    i16: "x", "movzx {0:e}, word ptr [{1}]";
    i32: "e", "mov {0:e}, [{1}]";
    i64: "r", "mov {0}, [{1}]";
}

/// An entry of the table.
#[repr(C)]
struct Guarded {
    /// From the entry to its instruction.
    distance: i32,
    length: u32,
}

impl Guarded {
    fn all() -> &'static [Self] {
        let (start, end): (*const Self, *const Self);
        // SAFETY: the linker defines these symbols at the ends of the section, which holds only entries.
        unsafe {
            asm!(
                ".pushsection rjvm_guarded, \"aR\"",
                ".balign 4",
                ".popsection",
                "lea {start}, [rip + __start_rjvm_guarded]",
                "lea {end}, [rip + __stop_rjvm_guarded]",
                start = out(reg) start,
                end = out(reg) end,
            );
            std::slice::from_raw_parts(start, end.offset_from_unsigned(start))
        }
    }

    fn address(&self) -> i64 {
        std::ptr::from_ref(self) as i64 + i64::from(self.distance)
    }
}

/// A place in [`call_resumably`] to go on at.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Resumption {
    stack: i64,
    instruction: i64,
}

impl Resumption {
    pub const NONE: Self = Self { stack: 0, instruction: 0 };
}

/// Fills in `resumption` and calls `work`. Returns false if a signal handler has [resumed](Registers::resume_at) it.
///
/// # Safety
/// The frames of `work` can be dropped without running anything.
#[inline]
pub(crate) unsafe fn call_resumably<F: FnMut()>(work: &mut F, resumption: &Cell<Resumption>) -> bool {
    extern "C" fn run<F: FnMut()>(work: &mut F) -> bool {
        work();
        true
    }
    let finished: u8;
    // SAFETY: the caller's promise. Each register that a dropped frame may have changed is saved here or given up.
    unsafe {
        asm!(
            "push rbx",
            "push rbp",
            "mov [rsi], rsp",
            "lea rax, [rip + 2f]",
            "mov [rsi + 8], rax",
            "call {run}",
            "2:",
            "pop rbp",
            "pop rbx",
            run = sym run::<F>,
            in("rdi") work,
            in("rsi") resumption.as_ptr(),
            lateout("al") finished,
            lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _,
            clobber_abi("C"),
        );
    }
    finished != 0
}

/// The registers that a thread goes on with when its signal handler returns.
#[repr(transparent)]
pub(crate) struct Registers([libc::greg_t; 23]);

const INSTRUCTION: usize = libc::REG_RIP as usize;

impl Registers {
    /// # Safety
    /// `context` is the third argument of the running signal handler.
    pub unsafe fn saved_in<'a>(context: *mut c_void) -> &'a mut Self {
        // SAFETY: the caller's promise, and the type is transparent.
        unsafe { &mut *(&raw mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs).cast() }
    }

    /// False if the thread is not at a guarded instruction.
    pub fn skip_guarded_instruction(&mut self) -> bool {
        let Some(entry) = Guarded::all().iter().find(|entry| entry.address() == self.0[INSTRUCTION]) else {
            return false;
        };
        self.0[INSTRUCTION] += i64::from(entry.length);
        self.0[libc::REG_R11 as usize] = 1;
        true
    }

    /// False for [`Resumption::NONE`].
    pub fn resume_at(&mut self, resumption: Resumption) -> bool {
        if resumption.stack == 0 {
            return false;
        }
        self.0[INSTRUCTION] = resumption.instruction;
        self.0[libc::REG_RSP as usize] = resumption.stack;
        self.0[libc::REG_RAX as usize] = false.into();
        true
    }
}
