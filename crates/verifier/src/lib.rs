//! The verifier crate.
