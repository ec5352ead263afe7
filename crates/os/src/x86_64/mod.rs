//! The processor x86-64.

mod faults;

pub(crate) use faults::{Registers, Resumption, call_resumably};
