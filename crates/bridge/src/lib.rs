//! What joins Java code to Rust: the ground that the JDK's platform is written on.
//!
//! - A native method is a typed Rust function that [`natives!`] lists; [`declare`] converts its arguments and result.
//! - A platform thread starts or attaches, and ends, in [`lifecycle`]. The process ends in [`exit`] or in [`crash`].
//! - The other modules read and make the library's objects: [`members`], [`thread_fields`], [`objects`] and so on.
//!
//! This crate has no native method of its own.

pub mod c_heap;
pub mod crash;
pub mod declare;
pub mod errors;
pub mod exit;
pub mod lifecycle;
pub mod members;
pub mod objects;
pub mod os_thread;
pub mod platform_text;
pub mod primitives;
pub mod stack_text;
pub mod thread_fields;

pub use declare::{ClassNatives, nothing};
