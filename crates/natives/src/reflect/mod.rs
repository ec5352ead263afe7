//! Reflection: what Java code can learn of classes, their members and the stack, and calls made that way.
//!
//! Everything is read from the class file when it is asked for. The library caches the answers.

pub(crate) mod array;
pub(crate) mod call;
pub(crate) mod caller;
pub(crate) mod class;
pub(crate) mod constant_pool;
pub(crate) mod member;
pub(crate) mod nesting;
pub(crate) mod null_pointer;
pub(crate) mod stack_trace;
pub(crate) mod stack_walk;

pub(crate) const TABLES: &[&[bridge::ClassNatives]] = &[
    class::NATIVES,
    nesting::NATIVES,
    caller::NATIVES,
    member::NATIVES,
    array::NATIVES,
    call::NATIVES,
    stack_trace::NATIVES,
    stack_walk::NATIVES,
    null_pointer::NATIVES,
    constant_pool::NATIVES,
];
