//! All that rjvm knows of the operating system and the processor, behind small types.
//!
//! The modules here are about Linux. What depends on the processor (instructions, registers and the C calling
//! convention) is in one private module for each processor, which the others know as `processor`.

mod c_library;
pub mod child;
pub mod files;
pub mod guarded;
pub mod memory;
pub mod process;
pub mod resources;
pub mod signal;
pub mod terminal;
pub mod thread;

#[cfg(target_arch = "x86_64")]
#[path = "x86_64/mod.rs"]
mod processor;

pub use processor::{prefetch, with_standard_arithmetic};

/// Working with C code: loading it, calling it, being called by it, and sharing its allocator.
pub mod c_abi {
    pub use crate::c_library::{SharedLibrary, allocate, free, reallocate, vfprintf, vsnprintf};
    pub use crate::processor::calling_convention::{Arguments, Places, Register, Scalar, VaList, variadic};
}
