//! The interpreter: it lowers bytecode to register code, and runs that.
//!
//! The depth of the operand stack at each bytecode is known beforehand, so a stack slot is just a register and most
//! loads and stores need no instruction: `iload_1; iload_2; iadd; istore_3` becomes one *step*, "add slots 1 and 2
//! into slot 3". No machine code is generated. Lowered code is an array of 32-bit words, in which each step is the
//! address of its handler followed by its operands.
//!
//! - `steps` says what each instruction does, once. Its handlers, for each shape of operands and for fused runs of
//!   several steps, are all instances of those generic definitions.
//! - `machine` is how a handler reads operands and passes control to the next, by a tail call or through a loop.
//! - `lower` turns a method into steps: quickly at its first call, and with inlining, intrinsics and fusion once it
//!   is hot.
//! - `fusion` lists the runs of steps that have one handler together.
//! - `driver` does everything slow. A handler never blocks or collects, and allocates only from its thread's buffer.
//!   It leaves to the driver, which resolves, throws, collects or calls a native, and starts the handlers again.
//!
//! Calls between Java methods do not use the Rust stack.

mod driver;
mod forms;
mod fusion;
mod intrinsics;
mod lower;
mod machine;
mod steps;

use runtime::{Fp, Interpreter, Method, Result, Resumption, Thread};

#[cfg(feature = "count-runs")]
pub use fusion::counting::write_counts;

/// Lowers a verified method that has a body at each tier in turn, without running it. It is for the fuzzer.
pub fn lower_at_each_tier(method: &'static Method) {
    lower::lower_first(method).and_then(|_| lower::lower_hot(method, classfile::Bci(0)));
}

/// The interpreter, as the runtime calls it.
pub struct Threaded;

/// Whether handlers end in tail calls in this build, or return to a loop.
pub const USES_TAIL_CALLS: bool = cfg!(tail_calls);

impl Interpreter for Threaded {
    fn call(&self, thread: &Thread, boundary: Fp, method: &'static Method) -> Result<u64> {
        driver::call(thread, boundary, method)
    }

    fn prepare(&self, method: &'static Method) {
        method.entry().code().or_else(|| lower::lower_first(method));
    }

    fn lower_again(&self, method: &'static Method) {
        if method.entry().code().is_some_and(|code| code.tier == runtime::Tier::Hot) {
            lower::lower_hot(method, classfile::Bci(0));
        }
    }

    fn resume(&self, thread: &Thread, boundary: Fp, resumption: Resumption) -> Result<u64> {
        driver::resume(thread, boundary, resumption)
    }
}
