//! How the tools write what is in a class file: constants, instructions, numbers and names.
//!
//! A class file may hold any text, so everything here is safe on a terminal, and [`escape`] makes text safe for a page
//! or for JSON as well.

#![forbid(unsafe_code)]

mod code;
mod color;
pub mod escape;
mod number;
mod specification;

pub use code::{constant_text, operands_text, reference_kind_name, short_name};
pub use color::wants_color;
pub use number::java_decimal;
pub use specification::{SPECIFICATION, specification_link};
