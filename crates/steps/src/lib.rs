//! The instruction set that bytecode is lowered to, and the handlers that run it.
//!
//! The depth of the operand stack at each bytecode is known beforehand, so a stack slot is just a register and most
//! loads and stores need no instruction: `iload_1; iload_2; iadd; istore_3` becomes one *step*, "add slots 1 and 2
//! into slot 3". No machine code is generated. Lowered code is an array of 32-bit words, in which each step is the
//! address of its *handler* followed by its operands.
//!
//! Each step is one struct, such as [`GetField`], which is generic over the types of its operands:
//!
//! - With the default types it is what lowering builds, inspects and prints. An [`Input`] then says at run time where
//!   a value is. [`Step`] is the enum of all of these, and the [`Assembler`] writes them out as words.
//! - With types such as `Slot`, `Acc` and `Imm`, it is the layout of those words, and its `Effect` is compiled into a
//!   handler for just that *form*. Decoding is a cast.
//!
//! A handler never blocks or collects, and allocates only from its thread's buffer. For anything else it stops with an
//! [`Exit`], and whoever called [`run`] does the slow thing and starts the handlers again.

#[macro_use]
mod declare;
mod assembler;
mod fusion;
mod instructions;
pub mod intrinsics;
mod machine;
mod step;

pub use assembler::Assembler;
pub use declare::{Operands, Runnable};
pub use instructions::*;
#[cfg(feature = "count-runs")]
pub use machine::counting::write_counts;
pub use machine::exit::{Exit, Trap};
pub use machine::operands::{ClassRef, Input, Inputs, Label, ObjectIndex, Offset, Output, Rooted, Slot, Value};
pub use machine::{Form, halt, make_exit, quicken, run, set_accumulators};
pub use step::Step;

/// Whether handlers end in tail calls in this build, or return to a loop.
pub const USES_TAIL_CALLS: bool = cfg!(tail_calls);
