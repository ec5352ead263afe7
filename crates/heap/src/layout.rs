//! What the collector knows about a class.

use crate::object::{ARRAY_ELEMENTS_OFFSET, HEADER_SIZE};
use std::sync::atomic::AtomicU32;

/// The size and the reference fields of a class's instances. It lives in the metaspace, and headers point at it.
#[repr(C)]
#[derive(Debug)]
pub struct Layout {
    instance_size: u32,
    /// The bits of a [`Ref`](crate::Ref) that a full collection marks whenever it marks an instance, or zero for a
    /// class that is never unloaded. The runtime updates it: as a weak root in a full collection, and as a strong
    /// root in a minor one, which does not see the old instances.
    pub holder: AtomicU32,
    references: &'static [u32],
    kind: Kind,
}

/// The shapes that an object can have.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Fields only.
    Instance,
    /// Fields only, but it may keep alive what lies outside the heap: see [`Roots::owned_by`](crate::Roots::owned_by).
    Owner,
    /// An array whose elements are `1 << shift` bytes long.
    PrimitiveArray(u8),
    /// An array of references.
    ReferenceArray,
    /// An instance of a subclass of `java.lang.ref.Reference`.
    Reference(Strength, ReferenceFields),
    /// A `java.lang.Class` followed by its class's statics. At [`Layout::instance_size`] come the object's whole size
    /// and the number of static references (a `u32` each), then those references, then the primitive statics.
    Mirror,
}

/// How firmly a `java.lang.ref.Reference` holds its referent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// Cleared when long unused, or when memory runs out.
    Soft,
    /// Cleared when no stronger path is left.
    Weak,
    /// Reported, with its referent kept alive for the finalizer.
    Final,
    /// Cleared when not even a finalizer can reach the referent.
    Phantom,
}

/// The offsets of the fields of `java.lang.ref.Reference` that the collector uses. `discovered` is an ordinary field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReferenceFields {
    /// `Reference.referent`.
    pub referent: u16,
    /// `Reference.next`.
    pub next: u16,
    /// `SoftReference.timestamp`; unused at other strengths.
    pub timestamp: u16,
}

impl Layout {
    /// Describes objects whose fields end at `fields_end`, with references at the offsets in `references`. These
    /// include inherited fields, and may include a referent. An array has no fields: pass `0` and `&[]`.
    pub const fn new(kind: Kind, fields_end: u32, references: &'static [u32]) -> Self {
        let instance_size = if fields_end == 0 { HEADER_SIZE as u32 } else { fields_end.next_multiple_of(8) };
        Self { instance_size, holder: AtomicU32::new(0), references, kind }
    }

    /// The size of an instance with its header, a multiple of 8.
    #[inline(always)]
    pub fn instance_size(&self) -> usize {
        self.instance_size as usize
    }

    /// The offsets of the reference fields.
    #[inline(always)]
    pub fn references(&self) -> &'static [u32] {
        self.references
    }

    /// The shape of the instances.
    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

/// The bytes to allocate for `length` elements of `1 << shift` bytes.
#[inline(always)]
pub const fn array_size(shift: u8, length: u32) -> usize {
    (ARRAY_ELEMENTS_OFFSET + ((length as usize) << shift) + 7) & !7
}
