//! The inspect crate.
