//! The heap crate.
