//! The flow of types through a method (JVMS §4.9, §4.10).
//!
//! The analysis runs the bytecode on types instead of values. What each instruction does to a frame of types is
//! written once, in `effect` and `members`. Two drivers say what happens where paths meet:
//!
//! - `checking` makes one pass, and at each jump compares the frame with the one that the class file declares.
//! - `inference` merges the frames that arrive and repeats until nothing changes. It also knows subroutines.
//!
//! [`verify`] picks the driver by the class's version. [`slot_kinds()`] runs inference without asking about any
//! class, which leaves just what a tracer needs: what kind of value is in each slot. [`Liveness`] runs the other way,
//! and tells the collector and the optimiser which locals will be read again.
//!
//! A type is one word, and saved frames share whatever they have in common, so nothing is allocated for an
//! instruction and a method with 65,535 locals stays small.

#![forbid(unsafe_code)]

mod blocks;
mod checking;
mod constants;
mod constraints;
mod coverage;
mod effect;
mod flow;
mod frame;
mod hierarchy;
mod inference;
mod liveness;
mod members;
mod offline;
mod report;
mod slot_kinds;
mod subroutine;
mod subtyping;
mod transcript;
mod types;
mod verdict;

pub use blocks::Blocks;
pub use hierarchy::Hierarchy;
pub use liveness::{LiveLocal, Liveness};
pub use offline::{OfflineClasses, Unloadable};
pub use report::{FrameTypes, VerifyError};
pub use slot_kinds::{FrameKinds, SlotKind, SlotKinds, slot_kinds};
pub use transcript::{passes_again, verify_with_transcript};
pub use verdict::{Failure, MethodTypes, method_types, verify};
