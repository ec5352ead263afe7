//! The classfile crate.
