//! Handles: how Rust and C code hold an object that the collector may move.

use std::cell::{Cell, OnceCell};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;

use heap::{RawObject, Ref};

use crate::{Global, Root, Weak};

/// A handle to an object that is not null: the address of a slot that the collector keeps up to date.
///
/// It is also a `jobject`, and `Option<Object>` is one that may be null. `==` compares the objects.
///
/// A slot is never freed, and is cleared when its handle ends. So a handle that is kept too long never dangles: it
/// panics, or at worst stands for another object.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Object(NonNull<Cell<Ref>>);

impl Object {
    #[inline(always)]
    pub(crate) fn in_slot(slot: NonNull<Cell<Ref>>) -> Self {
        Self(slot)
    }

    #[inline(always)]
    fn slot(&self) -> &Cell<Ref> {
        // SAFETY: the slot belongs to a thread, to its stack or to the table of globals.
        unsafe { self.0.as_ref() }
    }

    /// The handle as a `jobject`.
    #[inline(always)]
    pub fn as_ptr(self) -> *mut Ref {
        self.0.as_ptr().cast()
    }

    /// The object behind a `jobject`; `None` for null and for a cleared weak reference.
    ///
    /// # Safety
    /// `pointer` is null, or came from [`Self::as_ptr`], [`Global::into_ptr`] or [`Weak::into_ptr`] and is still live.
    #[inline(always)]
    pub unsafe fn from_ptr(pointer: *mut Ref) -> Option<Self> {
        NonNull::new(pointer.cast()).map(Self).filter(|object| !object.slot().get().is_null())
    }

    /// Where the object is now. That holds until the thread allocates, blocks or runs Java code.
    #[inline(always)]
    pub fn raw(self) -> Ref {
        let reference = self.slot().get();
        assert!(!reference.is_null(), "a handle is not used after its scope");
        reference
    }

    /// [`Self::raw`] of what may be null.
    #[inline(always)]
    pub fn raw_or_null(object: Option<Self>) -> Ref {
        object.map_or(Ref::NULL, Self::raw)
    }

    /// The object itself, for use within one expression.
    #[inline(always)]
    pub(crate) fn peek(self) -> RawObject {
        // SAFETY: a slot that is not null is one that the collector has been shown.
        unsafe { RawObject::new(self.raw()) }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.raw() == other.raw()
    }
}

/// The first chunk of a table of slots has so many, and each further one twice as many as the one before.
pub(crate) const FIRST_CHUNK: usize = 256;

/// The slots behind a thread's handles, which double as JNI's local references. Their addresses never change.
#[derive(Default)]
pub(crate) struct HandleStack {
    chunks: [OnceCell<Box<[Cell<Ref>]>>; 32],
    len: Cell<usize>,
}

/// A height of the handle stack to return to.
#[derive(Clone, Copy, Default)]
pub struct HandleMark(usize);

impl HandleStack {
    #[inline]
    fn slot(&self, index: usize) -> &Cell<Ref> {
        let chunk = (index / FIRST_CHUNK + 1).ilog2();
        let slots = self.chunks[chunk as usize].get_or_init(|| vec![Cell::new(Ref::NULL); FIRST_CHUNK << chunk].into());
        &slots[index + FIRST_CHUNK - (FIRST_CHUNK << chunk)]
    }

    #[inline]
    pub(crate) fn push(&self, reference: Ref) -> Object {
        let slot = self.slot(self.len.replace(self.len.get() + 1));
        slot.set(reference);
        Object(slot.into())
    }

    #[inline]
    pub(crate) fn mark(&self) -> HandleMark {
        HandleMark(self.len.get())
    }

    #[inline]
    pub(crate) fn release(&self, HandleMark(floor): HandleMark) {
        (floor..self.len.replace(floor)).for_each(|index| self.slot(index).set(Ref::NULL));
    }

    /// Whether `object` is one of these, and not an argument's slot or a global.
    pub(crate) fn owns(&self, object: Object) -> bool {
        self.chunks
            .iter()
            .map_while(OnceCell::get)
            .any(|chunk| chunk.as_ptr_range().contains(&object.0.as_ptr().cast_const()))
    }

    /// Ends one handle early, and reuses the slots above `floor` that are then free at the top.
    pub(crate) fn delete(&self, object: Object, HandleMark(floor): HandleMark) {
        if self.owns(object) {
            object.slot().set(Ref::NULL);
            let used = (floor..self.len.get()).rfind(|&index| !self.slot(index).get().is_null());
            self.len.set(used.map_or(floor.min(self.len.get()), |last| last + 1));
        }
    }

    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        (0..self.len.get()).for_each(|index| visit_cell(self.slot(index), visit));
    }
}

impl Global {
    /// Takes back what [`Self::into_ptr`] gave.
    ///
    /// # Safety
    /// `pointer` came from there, and is taken back once.
    pub unsafe fn from_ptr(pointer: *mut Ref) -> Self {
        // SAFETY: slots are never freed.
        Self(unsafe { &*pointer.cast() })
    }
}

impl Weak {
    /// Takes back what [`Self::into_ptr`] gave.
    ///
    /// # Safety
    /// `pointer` came from there, and is taken back once.
    pub unsafe fn from_ptr(pointer: *mut Ref) -> Self {
        // SAFETY: slots are never freed.
        Self(unsafe { &*pointer.cast() })
    }
}

pub(crate) fn visit_cell(cell: &Cell<Ref>, visit: &mut dyn FnMut(&mut Ref)) {
    let mut reference = cell.get();
    if !reference.is_null() {
        visit(&mut reference);
        cell.set(reference);
    }
}

impl Root {
    pub(crate) fn over(cell: &AtomicU32) -> &Self {
        // SAFETY: the type is transparent.
        unsafe { &*std::ptr::from_ref(cell).cast() }
    }
}

/// Lends out a handle that the collector does not know, to `work`, which cannot collect.
#[inline]
pub(crate) fn briefly<T>(reference: Ref, work: impl FnOnce(Object) -> T + Send) -> T {
    work(Object((&Cell::new(reference)).into()))
}
