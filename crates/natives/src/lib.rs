//! The natives crate.
