//! The running machine: loaded classes, objects, threads and their frames (JVMS chapters 2 and 5).
//!
//! - A [`Loader`] turns bytes into a [`Class`]. The class is then linked, its constants are resolved one by one as
//!   code needs them, and it is initialised before its first use.
//! - A [`Thread`] is an OS thread with a stack of [`Frame`]s, each of which runs the [`Code`] that the interpreter
//!   made from a [`Method`]. What a thread can do is in the modules below, as functions that take it first.
//! - Rust code holds Java objects through [`Object`] handles, which the collector updates. A raw [`Ref`] is only a
//!   number, which is right until the next call that takes the thread.
//! - A Java exception is an `Err(`[`Thrown`]`)`, with the exception itself pending on the thread.
//!
//! Each folder uses only those before it:
//!
//! | Folder | What it adds |
//! |---|---|
//! | `reference` | Handles, roots and values |
//! | `class` | Classes, methods, their code, loaders and modules, as data |
//! | `thread` | Stacks, frames, held monitors and safepoints |
//! | `object` | Reading and writing objects |
//! | `memory` | Allocating and collecting |
//! | `lock` | Threads that meet on a monitor |
//! | `link` | Loading, linking, calling Java code and throwing, each of which needs the others |
//! | `concurrency` | Attaching, sleeping, waiting and continuations |
//!
//! The folders from `object` on also use [`vm()`], which has the options, the heap and the hooks. This crate
//! runs no bytecode and no native itself; those crates fill in [`Interpreter`], [`Platform`] and [`Observer`].
//!
//! No lock of this crate is held while Java code runs or an object is allocated, so a stopped thread holds none.
//!
//! Classes, methods and fields are handed out as `&'static`, and are good for as long as the handle or the frame that
//! led to them. Those of a dead loader are freed, so whoever keeps one longer also keeps its mirror or its loader.

mod class;
mod concurrency;
mod failure;
mod hooks;
mod link;
mod lock;
mod logging;
mod memory;
mod object;
mod observer;
mod options;
mod out_of_memory;
mod pauses;
mod reference;
mod thread;
mod vm;

pub use class::body::Body;
pub use class::code::{
    Assumption, Catch, Code, CodeParts, FrameState, Ip, Location, Mark, MarkKind, Resume, Scope, Site, SlotLinks,
    SlotSet, Speculation, Start, Tier, VirtualObject,
};
pub use class::field::{Field, Offset};
pub use class::known::Known;
pub use class::links::{Link, LinkKey};
pub use class::loader::Loader;
pub use class::method::Method;
pub use class::module::{Audience, Module};
pub use class::select::Selector;
pub use class::universe::Universe;
pub use class::{Class, State};
pub use classfile::{dotted, package_of};
pub use concurrency::continuation::Pinned;
pub use failure::{Failure, Result, Thrown};
pub use heap::Ref;
pub use hooks::{CallSite, ClassMemo, Interpreter, Platform, Resumption, Routine};
pub use link::by_name::{KnownClass, KnownField, KnownMethod};
pub use link::define::{Definition, Hidden};
pub use link::dynamic::is_linked_by_library;
pub use link::finalization;
pub use link::invoke::Dispatch;
pub use link::resolve::Resolved;
pub use lock::contention::MonitorWait;
pub use logging::{Log, LogTopic};
pub use memory::parked::FrozenFrames;
pub use object::access::{Number, Primitive};
pub use object::place::{Place, copy_elements};
pub use observer::Observer;
pub use options::Options;
pub use out_of_memory::OutOfMemoryActions;
pub use pauses::{Pause, Pauses};
pub use reference::handle::{HandleMark, Object};
pub use reference::roots::{Global, Root, Weak};
pub use reference::value::Value;
pub use thread::event::Event;
pub use thread::frames::{Activation, ActivationId, Frame};
pub use thread::held::HeldMonitors;
pub use thread::registry::{Attachment, ThreadRef, ThreadStatus, Threads};
pub use thread::stack::{Boundary, Fp, FrameHeader, Frames, HEADER_SLOTS, Native, NativeArguments};
pub use thread::statistics::Statistics;
pub use thread::{Registers, Thread};
pub use vm::{Hooks, Vm, vm};

/// Making objects.
pub mod allocate {
    pub use crate::link::boxing::{boxed, unboxed};
    pub use crate::link::instances::{array_length, clone_object, construct, new_multi_array, new_object_array};
    pub use crate::memory::allocation::{new_array, new_byte_array, new_instance, new_primitive_array};
    pub use crate::memory::heap_calls::{try_new_array, try_new_instance};
}

/// Collecting garbage, and the references that it clears.
pub mod collector {
    pub use crate::memory::collector::{
        collect, has_pending_references, take_pending_references, wait_for_pending_references,
    };
    pub use crate::memory::heap_calls::find_objects;
}

/// Continuations, on which the library builds virtual threads.
pub mod continuations {
    pub use crate::concurrency::continuation::{change_pins, is_running, run, yield_continuation, yieldable};
    pub use crate::memory::parked::with_parked_frames;
}

/// Throwing and catching Java exceptions, and the internal names of those that the VM throws.
pub mod exceptions {
    pub use crate::failure::exceptions::*;
    pub use crate::link::throwing::{
        catch, describe_exception, new_exception, throw, throw_malformed, throw_optional, throw_with_cause,
    };
    pub use crate::memory::backtrace::{backtrace_frames, backtrace_origin, fill_in_stack_trace};
    pub use crate::memory::exhaustion::{
        check_native_stack, out_of_metaspace, throw_object, throw_out_of_memory, throw_stack_overflow,
    };
}

/// Loading classes for Rust code. [`Loader`] has the rest.
pub mod loading {
    pub use crate::link::load::boot_class;
    pub use crate::memory::class_budget::with_metaspace;
}

/// Entering, exiting and waiting on monitors.
pub mod monitors {
    pub use crate::concurrency::unmounting::enter_or_yield;
    pub use crate::concurrency::waiting::{exit, notify, wait};
    pub use crate::lock::contention::{awaited_by, enter, exit_from, held_by, is_held, synchronized};
    pub use crate::lock::unmounted::take_unblocked_thread;
}

/// Attaching threads, and making them sleep, wake and stop.
pub mod scheduling {
    pub use crate::concurrency::life_cycle::{
        bind_object, cancel, check_interrupt, detach, is_interrupted, park, sleep,
    };
    pub use crate::concurrency::stopping::{check_stop_request, set_suspended, stop};
    pub use crate::lock::status::set_status;
}

/// Making and interning strings.
pub mod strings {
    pub use crate::memory::new_strings::{
        intern, intern_mutf8, new_string, new_string_mutf8, new_string_utf16, wrap_string,
    };
}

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
