//! Thread-local allocation buffers.

use std::cell::Cell;
use std::ops::Range;

use crate::object::Ref;

/// A zeroed piece of eden from which one thread allocates without a lock. By default it has no room.
#[derive(Debug, Default)]
pub struct Tlab {
    /// The address of the next object.
    top: Cell<usize>,
    end: Cell<usize>,
}

impl Tlab {
    /// Takes `bytes`, a multiple of 8, of zeroed memory. The caller writes a header before the next collection.
    #[inline(always)]
    pub fn allocate(&self, bytes: usize) -> Option<Ref> {
        let object = self.top.get();
        if object + bytes > self.end.get() {
            return None;
        }
        self.top.set(object + bytes);
        Some(Ref::from_address(object))
    }

    /// The bytes that are left.
    pub fn room(&self) -> usize {
        self.end.get() - self.top.get()
    }

    /// Gives up the rest of the buffer.
    pub fn retire(&self) {
        self.reset(0..0);
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.end.get() == 0
    }

    pub(crate) fn reset(&self, memory: Range<usize>) {
        self.top.set(memory.start);
        self.end.set(memory.end);
    }
}
