//! How Rust holds Java objects and values: handles, and the roots that outlast them.

pub(crate) mod handle;
pub(crate) mod interned;
pub(crate) mod roots;
pub(crate) mod value;
