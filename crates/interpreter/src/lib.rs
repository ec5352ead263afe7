//! The interpreter crate.
