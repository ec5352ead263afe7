//! Object layout, allocation and garbage collection. This crate knows no bytecode and no threads.
//!
//! Everything lives at a fixed address (see [`addresses`]). So a 32-bit [`Ref`] decodes with one shift, an object's
//! header names its [`Layout`] in 32 bits, and a saved heap can be mapped back without relocation.
//!
//! A thread allocates by bumping a pointer in its [`Tlab`], a zeroed piece of *eden*. When [`Heap::allocate`] fails,
//! the runtime stops its threads, calls [`Heap::collect`] and tries again:
//!
//! - A *minor* collection copies the live young objects to a *survivor* space or, once they have aged, to the *old*
//!   space. It finds pointers from old objects to young ones through the card table, which [`store_reference`] keeps.
//! - A *full* collection marks every live object in a bitmap, and slides them all to the bottom of the old space.
//!
//! The old space always has room mapped for the whole nursery, so a collection never runs out of space. The runtime
//! shows its own pointers to the collector through [`Roots`].

pub mod addresses;
mod capture;
mod cards;
mod check;
mod compact;
mod heap;
mod layout;
mod machine;
mod mark;
mod mark_bitmap;
pub mod metaspace;
mod minor;
mod nursery;
mod object;
mod old_space;
mod references;
mod region;
mod roots;
mod sizing;
mod tlab;

pub use capture::{Allocator, capture, is_capturing};
pub use check::Corruption;
pub use heap::{Collection, CollectionKind, Heap, Options, SpaceUsage, Totals, Usage};
pub use layout::{Kind, Layout, ReferenceFields, Strength, array_size};
pub use machine::{MemoryShare, default_max_heap};
pub use object::{
    ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET, HASH_SHIFT, HEADER_SIZE, MIRROR_STATICS_OFFSET, RawObject, Ref,
    copy_references, exchange_reference, store_reference,
};
pub use region::POISON;
pub use roots::{Phase, Roots, Tracer};
pub use tlab::Tlab;
