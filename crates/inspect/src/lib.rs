//! Shows what is in a class file, without a VM: `rjvm --inspect` and `rjvm --explain`. [`run`] is the way in.
//!
//! The `input` module turns each argument into class files, and the `classfile` crate reads them. Then one of
//! three things is made of each:
//!
//! - `javap` prints the text of the JDK's tool of that name.
//! - `structure` names every byte in a tree, which `hex`, `json` and `page` show in their own ways.
//! - `verify` lists the types that the `verifier` crate finds at each instruction.
//!
//! A broken file is shown as far as it can be read.

#![forbid(unsafe_code)]

mod command;
mod explain;
mod hex;
mod input;
mod javap;
mod json;
mod options;
mod output;
mod page;
mod signature;
mod structure;
mod style;
mod terms;
mod verify;

pub use command::{Mode, run, run_on};
pub use output::{Device, Streams};
