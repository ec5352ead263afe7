//! Allocation and collection, and what can be made without loading a class or running Java code.

pub(crate) mod allocation;
pub(crate) mod backtrace;
pub(crate) mod class_budget;
pub(crate) mod collector;
pub(crate) mod exhaustion;
pub(crate) mod heap_calls;
pub(crate) mod mirror;
pub(crate) mod new_strings;
pub(crate) mod parked;
pub(crate) mod root_set;
