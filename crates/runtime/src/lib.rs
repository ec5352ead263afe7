//! The running machine: loaded classes, objects, threads and their frames (JVMS chapters 2 and 5).
//!
//! - A [`Loader`] turns bytes into a [`Class`]. The class is then linked, its constants are resolved one by one as
//!   code needs them, and it is initialised before its first use.
//! - A [`Thread`] is an OS thread with a stack of [`Frame`]s, each of which runs the [`Code`] that the interpreter
//!   made from a [`Method`].
//! - Rust code holds Java objects through [`Object`] handles, which the collector updates. A raw [`Ref`] is good
//!   only until the next call that takes the thread.
//! - A Java exception is an `Err(`[`Thrown`]`)`, with the exception itself pending on the thread.
//!
//! No lock of this crate is held while Java code runs or an object is allocated, so a stopped thread holds none.
//!
//! Classes, methods and fields are handed out as `&'static`. Those of a dead loader are freed, so whoever keeps one
//! across a collection also keeps its mirror or its loader, as every frame and instance does.
//!
//! This crate runs no bytecode and no native itself. The crates above fill in [`Interpreter`], [`Platform`] and
//! [`Observer`].

mod backtrace;
mod class;
mod class_budget;
mod code;
mod collector;
pub mod exceptions;
pub mod finalization;
mod hooks;
mod known;
mod link;
mod loader;
mod logging;
mod meta;
mod module;
mod object;
mod observer;
mod options;
mod out_of_memory;
mod pauses;
mod thread;
mod value;
mod vm;

pub use class::{Body, Class, Field, Method, Selector, State};
pub use classfile::{dotted, package_of};
pub use code::{
    Assumption, Catch, Code, CodeParts, FrameState, Ip, Location, Mark, MarkKind, Resume, Scope, Site, SlotLinks,
    SlotSet, Speculation, Start, Tier, VirtualObject,
};
pub use exceptions::{Failure, Result, Thrown};
pub use heap::Ref;
pub use hooks::{CallSite, Interpreter, Native, Platform, Resumption, Routine};
pub use known::{Known, KnownClass, KnownField, KnownMethod};
pub use link::{Definition, Dispatch, Hidden, Link, LinkKey, Resolved, is_linked_by_library};
pub use loader::Loader;
pub use logging::{Log, LogTopic};
pub use module::{Audience, Module};
pub use object::{Global, Object, Offset, Place, Primitive, Root, Weak, copy_elements};
pub use observer::Observer;
pub use options::Options;
pub use out_of_memory::OutOfMemoryActions;
pub use pauses::{Pause, Pauses};
pub use thread::{
    Activation, ActivationId, Attachment, Boundary, Event, Fp, Frame, FrameHeader, Frames, FrozenFrames, HEADER_SLOTS,
    HandleMark, HeldMonitors, MonitorWait, NativeArguments, Pinned, Registers, Statistics, Thread, ThreadRef,
    ThreadStatus, Threads,
};
pub use value::Value;
pub use vm::{Hooks, Universe, Vm, vm};

/// A hash map whose seed is the same in every process, so that it can be saved in the start-up cache.
pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The set that goes with [`Map`].
pub type Set<T> = hashbrown::HashSet<T, foldhash::fast::FixedState>;

/// The hash that [`Map`] uses, for tables that keep their own.
fn hash_of(key: impl std::hash::Hash) -> u32 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), key) as u32
}

/// Spreads a 32-bit hash over the 64 bits that `hashbrown` looks at.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
