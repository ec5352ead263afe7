//! A whole VM: the runtime, with the JDK's platform filled in and its library booted.
//!
//! [`boot()`] maps a VM that has already booted from the start-up `cache`. If there is none, it makes an empty one
//! and has the library initialise itself, as `initialization` says. From then on the runtime comes back through
//! `platform` to bind natives, to link call sites, and to load classes for the JDK's `builtin_loaders`.
//!
//! The executable that uses this crate must have [`heap::Allocator`] as its global allocator, and must call
//! [`record_if_asked`] first thing.

mod boot;
mod builtin_loaders;
mod cache;
mod initialization;
mod platform;

pub use boot::boot;
pub use builtin_loaders::application_class_path;
pub use cache::record_if_asked;
pub use initialization::BootError;
