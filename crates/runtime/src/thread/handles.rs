//! The slots behind a thread's [`Object`] handles, which double as JNI's local references.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use heap::Ref;

use super::{Thread, visit_cell};
use crate::Object;

const CHUNK: usize = 256;

type Chunk = [Cell<Ref>; CHUNK];

/// A stack of slots whose addresses never change.
#[derive(Default)]
pub(super) struct HandleStack {
    #[expect(clippy::vec_box, reason = "handles point into the chunks, so those must not move")]
    chunks: RefCell<Vec<Box<Chunk>>>,
    len: Cell<usize>,
}

/// A height of the handle stack to return to.
#[derive(Clone, Copy)]
pub struct HandleMark(usize);

impl HandleStack {
    #[inline]
    fn push(&self, reference: Ref) -> NonNull<Cell<Ref>> {
        let index = self.len.replace(self.len.get() + 1);
        let mut chunks = self.chunks.borrow_mut();
        if index / CHUNK == chunks.len() {
            chunks.push(Box::new([const { Cell::new(Ref::NULL) }; CHUNK]));
        }
        let slot = &chunks[index / CHUNK][index % CHUNK];
        slot.set(reference);
        NonNull::from(slot)
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        let chunks = self.chunks.borrow();
        chunks.iter().flat_map(|chunk| chunk.iter()).take(self.len.get()).for_each(|slot| visit_cell(slot, visit));
    }

    pub(super) fn clear(&self) {
        self.len.set(0);
        self.chunks.borrow_mut().truncate(1);
    }
}

impl Thread {
    /// Wraps a reference that was read since the last chance to collect. The handle lasts until the enclosing
    /// [`Self::scope`] or native method ends.
    #[inline]
    pub fn handle(&self, reference: Ref) -> Option<Object> {
        (!reference.is_null()).then(|| Object::in_slot(self.handles.push(reference)))
    }

    /// Runs `work` and then frees the handles that it made, so it must return none of them.
    #[inline]
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        let mark = self.handle_mark();
        let result = work();
        self.release_handles(mark);
        result
    }

    /// The start of a scope that no closure can enclose.
    #[inline]
    pub fn handle_mark(&self) -> HandleMark {
        HandleMark(self.handles.len.get())
    }

    /// Frees the handles made since `mark`.
    #[inline]
    pub fn release_handles(&self, mark: HandleMark) {
        self.handles.len.set(mark.0);
    }

    /// Whether `object` is one of this thread's live handles, and not an argument's slot or a global.
    pub fn owns_handle(&self, object: Object) -> bool {
        let chunks = self.handles.chunks.borrow();
        chunks.iter().rev().any(|chunk| chunk.as_ptr_range().contains(&object.as_ptr().cast_const().cast()))
    }

    /// Lets go of a handle's object early, and reuses the slots above `floor` that are then free at the top.
    pub fn delete_handle(&self, object: Object, floor: HandleMark) {
        if !self.owns_handle(object) {
            return;
        }
        object.slot().set(Ref::NULL);
        let chunks = self.handles.chunks.borrow();
        let used = (floor.0..self.handles.len.get()).rfind(|at| !chunks[at / CHUNK][at % CHUNK].get().is_null());
        self.handles.len.set(used.map_or(floor.0, |last| last + 1));
    }
}
