//! Shows what is in a class file.

#![forbid(unsafe_code)]

mod describe;
pub mod escape;
mod number;

pub use describe::{constant_text, operands_text, specification_link};
pub use number::java_decimal;
