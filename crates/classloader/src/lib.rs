//! The classloader crate.
