//! The tracer crate.
