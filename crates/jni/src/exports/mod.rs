//! The symbols that the JDK's C libraries import from `libjvm.so`, which the executable stands in for.
//!
//! The libraries bind eagerly, so each symbol must exist. There are three kinds:
//! - `services` are what C code needs for its own work: libraries, locks, clocks and formatting.
//! - `twins` are the C forms of native methods that are written in Rust, and call those.
//! - `unsupported` ones throw an error that names them.

mod services;
mod twins;
mod unsupported;

#[cfg(test)]
mod tests;
