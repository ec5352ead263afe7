//! The processor x86-64.

mod faults;
mod floating_point;

pub(crate) use faults::{Registers, Resumption, call_resumably};
pub(crate) use floating_point::keeping_arithmetic;
pub use floating_point::with_standard_arithmetic;
