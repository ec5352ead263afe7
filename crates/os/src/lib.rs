//! All that rjvm knows of the operating system and the processor, behind small types.
//!
//! The modules here are about Linux. What depends on the processor (instructions, registers and the C calling
//! convention) is in one private module for each processor, which the others know as `processor`.

pub mod guarded;
mod library;
pub mod process;
pub mod resources;
pub mod signal;

#[cfg(target_arch = "x86_64")]
#[path = "x86_64/mod.rs"]
mod processor;

pub use library::SharedLibrary;
pub use processor::with_standard_arithmetic;
