//! The interpreter: it lowers bytecode to the register code of the `steps` crate, and runs that.
//!
//! - `lower` makes a method's first code in one quick pass. That code is *cold*, and counts what it does, or *observed*,
//!   and stops before each instruction.
//! - `optimize` makes *hot* code for what the counts say really happens, with methods inlined.
//! - `driver` runs the handlers, and does for them whatever is slow: it resolves, throws, collects, calls natives, and
//!   moves frames into hot code and out of it.

mod constants;
mod driver;
mod listing;
mod lower;
mod optimize;

use runtime::{Boundary, Code, Interpreter, Method, Result, Resumption, Start, Thread};

pub use listing::{Line, Listener, listen};

/// Lowers a verified method that has a body at each tier in turn, without running it. It is for the fuzzer.
pub fn lower_at_each_tier(thread: &Thread, method: &'static Method) {
    if let Ok(cold) = lower::plain_code(lower::scope_of(method)) {
        optimize::optimize(thread, cold, Start::Call, optimize::Profile::Ignored);
    }
}

/// The interpreter, as the runtime calls it.
pub struct Threaded;

impl Interpreter for Threaded {
    fn call(&self, thread: &Thread, boundary: &Boundary, method: &'static Method) -> Result<u64> {
        driver::call(thread, boundary, method)
    }

    fn prepare(&self, method: &'static Method) {
        _ = lower::plain_code(lower::scope_of(method));
    }

    fn close(&self, code: &Code) {
        driver::close(code);
    }

    fn resume(&self, thread: &Thread, boundary: &Boundary, resumption: Resumption) -> Result<u64> {
        driver::resume(thread, boundary, resumption)
    }
}
