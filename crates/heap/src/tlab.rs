//! Thread-local allocation buffers.

use crate::object::Ref;

/// A zeroed piece of eden from which one thread allocates without a lock.
#[repr(C)]
#[derive(Debug, Default)]
pub struct Tlab {
    /// The address of the next object.
    pub top: usize,
    /// The end of the buffer.
    pub end: usize,
}

impl Tlab {
    /// A buffer with no room, as a thread starts with.
    pub const EMPTY: Tlab = Tlab { top: 0, end: 0 };

    /// Takes `bytes`, a multiple of 8, of zeroed memory. The caller writes a header before the next collection.
    #[inline(always)]
    pub fn allocate(&mut self, bytes: usize) -> Option<Ref> {
        let object = self.top;
        if object + bytes > self.end {
            return None;
        }
        self.top = object + bytes;
        Some(Ref::from_address(object))
    }

    /// Gives up the rest of the buffer.
    pub fn retire(&mut self) {
        *self = Self::EMPTY;
    }
}
