//! References that outlast a handle's scope.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use heap::Ref;
use parking_lot::Mutex;

use super::handle::FIRST_CHUNK;
use crate::Object;

/// A reference in a class, a loader or a module. It does not move, and its owner shows it to full collections;
/// minor ones find it in a list of the roots that were given a young object.
#[derive(Default)]
#[repr(transparent)]
pub struct Root(pub(crate) AtomicU32);

impl Root {
    /// The reference, for the interpreter.
    #[inline(always)]
    pub fn raw(&self) -> Ref {
        Ref::from_bits(self.0.load(Acquire))
    }

    /// The root's own address, which fits if its owner is in the metaspace.
    pub fn address(&self) -> u32 {
        u32::try_from(std::ptr::from_ref(self) as usize).expect("the root is in the metaspace")
    }

    pub(crate) fn set(&'static self, object: Option<Object>) {
        self.0.store(Object::raw_or_null(object).bits(), Release);
        self.remember();
    }

    pub(crate) fn remember(&'static self) {
        if self.raw().is_young() {
            GLOBALS.young_roots.lock().push(self);
        }
    }

    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        let mut reference = self.raw();
        if !reference.is_null() {
            visit(&mut reference);
            // An unchanged root is not written, so that a page of the start-up cache stays shared.
            if reference != self.raw() {
                self.0.store(reference.bits(), Relaxed);
            }
        }
    }
}

/// Slots that are handed out and taken back one by one.
#[derive(Default)]
pub(crate) struct Slots {
    chunks: Vec<&'static [Root]>,
    free: Vec<&'static Root>,
}

impl Slots {
    fn take(&mut self, object: Object) -> &'static Root {
        if self.free.is_empty() {
            let chunk = &*Vec::from_iter((0..FIRST_CHUNK << self.chunks.len()).map(|_| Root::default())).leak();
            self.chunks.push(chunk);
            self.free.extend(chunk.iter().rev());
        }
        let slot = self.free.pop().expect("a chunk was just added");
        slot.0.store(object.raw().bits(), Relaxed);
        slot
    }

    fn give_back(&mut self, slot: &'static Root) {
        slot.0.store(0, Relaxed);
        self.free.push(slot);
    }

    fn contains(&self, pointer: *mut Ref) -> bool {
        self.chunks.iter().any(|chunk| chunk.as_ptr_range().contains(&pointer.cast_const().cast()))
    }

    pub(crate) fn visit(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.chunks.iter().flat_map(|chunk| chunk.iter()).for_each(|slot| slot.visit(visit));
    }
}

/// The slots of every [`Global`] and [`Weak`].
#[derive(Default)]
pub(crate) struct Globals {
    pub strong: Mutex<Slots>,
    pub weak: Mutex<Slots>,
    /// The roots in metadata that may refer to the nursery.
    pub young_roots: Mutex<Vec<&'static Root>>,
}

pub(crate) static GLOBALS: LazyLock<Globals> = LazyLock::new(Globals::default);

macro_rules! global_handle {
    ($(#[$doc:meta])* $name:ident in $table:ident) => {
        $(#[$doc])*
        pub struct $name(pub(crate) &'static Root);

        impl $name {
            /// Refers to `object` until this is dropped.
            pub fn new(object: Object) -> Self {
                Self(GLOBALS.$table.lock().take(object))
            }

            /// The handle as a `jobject`, which lasts until it is passed to [`Self::from_ptr`].
            pub fn into_ptr(self) -> *mut Ref {
                std::mem::ManuallyDrop::new(self).0.0.as_ptr().cast()
            }

            /// Whether a `jobject` is a handle of this kind.
            pub fn owns(pointer: *mut Ref) -> bool {
                GLOBALS.$table.lock().contains(pointer)
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                GLOBALS.$table.lock().give_back(self.0);
            }
        }
    };
}

global_handle! {
    /// A handle that any thread may use, and that keeps its object alive: JNI's global reference.
    Global in strong
}

global_handle! {
    /// A handle that is cleared when nothing else keeps its object alive: JNI's weak global reference.
    Weak in weak
}

impl Global {
    /// The object, as a handle that is good while `self` is.
    pub fn object(&self) -> Object {
        Object::in_slot(NonNull::from(self.0).cast::<Cell<Ref>>())
    }
}

impl Weak {
    /// Where the object is now, or null.
    pub fn raw(&self) -> Ref {
        self.0.raw()
    }
}
