//! The runtime's calls into the heap that rest on a promise: giving fresh memory a header, and collecting.

use heap::{Collection, CollectionKind, Ref};

use super::root_set::RootSet;
use crate::{Class, Loader, Object, Thread, vm};

/// Makes an instance if the allocation buffer has room.
///
/// # Safety
/// [`Class::check_new`] holds for `class`.
#[inline(always)]
pub unsafe fn try_new_instance(thread: &Thread, class: &Class) -> Option<Ref> {
    let object = thread.tlab.allocate(class.layout.instance_size())?;
    // SAFETY: the memory was just allocated with this class's size.
    unsafe { object.initialize(&class.layout) };
    Some(object)
}

/// Makes an array of `class` if the allocation buffer has room, which it never has for a negative length.
///
/// # Safety
/// `class` is an array class.
#[inline(always)]
pub unsafe fn try_new_array(thread: &Thread, class: &Class, length: u32) -> Option<Ref> {
    let array = thread.tlab.allocate(heap::array_size(class.element_shift(), length))?;
    // SAFETY: the memory was just allocated for that many elements.
    unsafe { array.initialize_array(&class.layout, length) };
    Some(array)
}

/// An object that is to be made.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Instance(&'static Class),
    /// An array of this class, with so many elements.
    Array(&'static Class, u32),
    /// A `java.lang.Class` of so many bytes, which has so many static references.
    Mirror {
        size: u32,
        references: u32,
    },
}

impl Shape {
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Instance(class) => {
                assert!(!class.is_array() && class.layout.kind() != heap::Kind::Mirror, "{class} has plain instances");
                class.layout.instance_size()
            }
            Self::Array(class, length) => {
                assert!(class.is_array(), "{class} is an array class");
                heap::array_size(class.element_shift(), length)
            }
            Self::Mirror { size, .. } => size as usize,
        }
    }

    /// Makes the object in the memory that `take` gives for its size, if it gives any.
    #[inline]
    pub fn make(self, thread: &Thread, take: impl FnOnce(usize) -> Option<Ref>) -> Option<Object> {
        let memory = take(self.size())?;
        // SAFETY: the memory is fresh and has the size for this header.
        unsafe {
            match self {
                Self::Instance(class) => memory.initialize(&class.layout),
                Self::Array(class, length) => memory.initialize_array(&class.layout, length),
                Self::Mirror { size, references } => {
                    memory.initialize_mirror(&vm().known().class.layout, size, references)
                }
            }
        }
        thread.keep(memory)
    }
}

/// The objects that are wanted, perhaps with some that have died. `threads` are those of [`Thread::stop_the_world`].
pub fn find_objects(thread: &Thread, threads: &[&Thread], mut is_wanted: impl FnMut(Object) -> bool) -> Vec<Object> {
    assert!(
        threads.iter().all(|other| other.is_blocked() || other.address() == thread.address()),
        "the world is stopped"
    );
    threads.iter().for_each(|thread| thread.retire_tlab());
    let mut found = Vec::new();
    let visit = |object| {
        if thread.scope(|| thread.keep(object).is_some_and(&mut is_wanted)) {
            found.extend(thread.keep(object));
        }
    };
    // SAFETY: no thread is between allocating an object and writing its header.
    unsafe { vm().heap.for_each_object(visit) };
    found
}

impl RootSet<'_> {
    /// Collects. The root set has the threads of [`Thread::stop_the_world`].
    pub(super) fn collect(&mut self, kind: CollectionKind, needed_bytes: usize) -> Collection {
        // SAFETY: the world is stopped, and this shows every reference that the runtime holds.
        unsafe { vm().heap.collect(kind, needed_bytes, self) }
    }

    pub(super) fn check_heap(&mut self) {
        // SAFETY: as in `collect`.
        unsafe { vm().heap.check(self) }.expect("the heap is sound");
    }

    /// Frees what the full collection that is running has found dead.
    pub(super) fn free(classes: Vec<&'static Class>, loaders: Vec<&'static Loader>) {
        // SAFETY: their holders are dead, and with those every instance, frame and class that could reach them.
        unsafe {
            classes.into_iter().for_each(|class| class.free());
            loaders.into_iter().for_each(|loader| loader.free());
        }
    }
}
