//! The rjvm crate.
fn main() {}
