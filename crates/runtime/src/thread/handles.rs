//! Making handles, and the scopes that end them.

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use classfile::Kind;
use heap::Ref;

use crate::{Class, HandleMark, Object, Root, Thread, Universe, Value, Weak};

impl Thread {
    /// [`Self::handle`] for this crate, which calls it only on what it has just read from a root or a checked field.
    #[inline]
    pub(crate) fn keep(&self, reference: Ref) -> Option<Object> {
        (!reference.is_null()).then(|| self.handles.push(reference))
    }

    /// Another handle to the same object, which lasts as a new one does.
    #[inline]
    pub fn local(&self, object: Object) -> Object {
        self.handles.push(object.raw())
    }

    /// Runs `work` and then ends the handles that it made. A handle is not `Send`, so `work` cannot return one.
    #[inline]
    pub fn scope<T: Send>(&self, work: impl FnOnce() -> T) -> T {
        let mark = self.handle_mark();
        let result = work();
        self.release_handles(mark);
        result
    }

    /// The start of a scope that no closure can enclose.
    #[inline]
    pub fn handle_mark(&self) -> HandleMark {
        self.handles.mark()
    }

    /// Ends the handles made since `mark`.
    #[inline]
    pub fn release_handles(&self, mark: HandleMark) {
        self.handles.release(mark);
    }

    /// [`Self::release_handles`], with a new handle for `result`, which may be among them.
    #[inline]
    pub fn release_handles_keeping(&self, mark: HandleMark, result: Option<Object>) -> Option<Object> {
        let result = Object::raw_or_null(result);
        self.release_handles(mark);
        self.keep(result)
    }

    /// Lets go of a handle's object early, and reuses the slots above `floor` that are then free at the top.
    pub fn delete_handle(&self, object: Object, floor: HandleMark) {
        self.handles.delete(object, floor);
    }
}

impl Root {
    /// The object, if one was set.
    #[inline]
    pub fn get(&self, thread: &Thread) -> Option<Object> {
        thread.keep(self.raw())
    }

    /// Sets the root unless another thread has, and returns the object that won.
    pub(crate) fn set_once(&'static self, thread: &Thread, object: Object) -> Object {
        match self.0.compare_exchange(0, object.raw().bits(), AcqRel, Acquire) {
            Ok(_) => self.remember(),
            Err(_) => return self.get(thread).unwrap_or(object),
        }
        object
    }
}

impl Weak {
    /// The object, unless it has died.
    pub fn get(&self, thread: &Thread) -> Option<Object> {
        self.0.get(thread)
    }
}

impl Value {
    #[inline]
    pub(crate) fn in_slot(thread: &Thread, kind: Option<Kind>, bits: u64) -> Self {
        match kind {
            None => Self::Void,
            Some(Kind::Reference) => Self::Object(thread.keep(Ref::from_bits(bits as u32))),
            Some(kind) => Self::primitive(kind, bits),
        }
    }
}

impl Universe {
    /// The classes that are loaded now. They stay so while the scope of the thread's handles lasts.
    pub fn classes(&self, thread: &Thread) -> Vec<&'static Class> {
        self.classes.lock().iter().copied().inspect(|class| _ = class.holder().get(thread)).collect()
    }
}
