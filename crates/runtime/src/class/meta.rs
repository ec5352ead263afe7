//! Values in the metaspace, whose addresses fit in an instruction's 32-bit operand, and the end of their lives.
//!
//! Metadata is handed out as `&'static`, which here means "until its class is unloaded". Each way to a class starts at
//! something that keeps it loaded: an instance, a mirror, a frame, a loader or another class. So a reference is good
//! for as long as the handle or the frame that led to it. Whoever stores one for longer stores a handle too. Under
//! `-XX:+StressGC` freed metadata is overwritten, so that a mistake shows at once.

use std::alloc::Layout;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;

use classfile::ConstantIndex;
use heap::metaspace::Pool;

use super::meta;
use crate::{Class, Loader, Root};

/// Room for a `T` followed by `extra` zeroed bytes. `None` when memory has run out.
fn reserve<T>(pool: Pool, extra: usize) -> Option<NonNull<T>> {
    pool.allocate(layout_of::<T>(extra)).map(NonNull::cast)
}

/// Moves `value` to the metaspace, followed by `extra` zeroed bytes.
pub(crate) fn place<T>(value: T, extra: usize) -> Option<&'static mut T> {
    place_in(Pool::Records, value, extra)
}

/// [`place`] for another pool.
pub(crate) fn place_in<T>(pool: Pool, value: T, extra: usize) -> Option<&'static mut T> {
    let mut pointer = reserve::<T>(pool, extra)?;
    // SAFETY: the block is fresh, and large enough and aligned for a `T`.
    unsafe {
        pointer.write(value);
        Some(pointer.as_mut())
    }
}

/// Moves `items` to the metaspace.
pub(crate) fn place_all<T>(items: impl ExactSizeIterator<Item = T>) -> Option<&'static mut [T]> {
    let count = items.len();
    if count == 0 {
        return Some(&mut []);
    }
    let first = reserve::<T>(Pool::Tables, (count - 1) * size_of::<T>())?;
    for (index, item) in (0..count).zip(items) {
        // SAFETY: the block has room for `count` items.
        unsafe { first.add(index).write(item) };
    }
    // SAFETY: every item has just been written.
    Some(unsafe { std::slice::from_raw_parts_mut(first.as_ptr(), count) })
}

/// Drops and frees what [`place`] made.
///
/// # Safety
/// `extra` is as it was given then, and nothing uses the value afterwards.
pub(crate) unsafe fn free<T>(value: *const T, extra: usize) {
    // SAFETY: the caller's promise.
    unsafe { free_in(Pool::Records, value, extra) }
}

/// [`free`] for what [`place_in`] made.
///
/// # Safety
/// As for [`free`].
pub(crate) unsafe fn free_in<T>(pool: Pool, value: *const T, extra: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        value.cast_mut().drop_in_place();
        pool.free(NonNull::new_unchecked(value.cast_mut()).cast(), layout_of::<T>(extra));
    }
}

/// Drops and frees what [`place_all`] made.
///
/// # Safety
/// Nothing uses the items afterwards.
pub(crate) unsafe fn free_all<T>(items: *const [T]) {
    let Some(others) = items.len().checked_sub(1) else { return };
    // SAFETY: the caller's promise.
    unsafe {
        items.cast_mut().drop_in_place();
        Pool::Tables.free(NonNull::new_unchecked(items.cast_mut()).cast(), layout_of::<T>(others * size_of::<T>()));
    }
}

fn layout_of<T>(extra: usize) -> Layout {
    Layout::from_size_align(size_of::<T>() + extra, align_of::<T>()).expect("metadata is far smaller than memory")
}

/// Gives a metaspace type its 32-bit address, the way back from one, and identity as its equality.
macro_rules! addressed {
    ($type:ty) => {
        impl $type {
            /// Its address in the metaspace.
            #[inline(always)]
            pub fn address(&self) -> u32 {
                std::ptr::from_ref(self) as usize as u32
            }

            /// The inverse of [`Self::address`].
            ///
            /// # Safety
            /// `address` came from there, and the class that owns the value has not been unloaded.
            #[inline(always)]
            pub unsafe fn at(address: u32) -> &'static Self {
                // SAFETY: the caller's promise.
                unsafe {
                    std::hint::assert_unchecked(address != 0);
                    &*(address as usize as *const Self)
                }
            }
        }

        impl PartialEq for $type {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.address().hash(state);
            }
        }
    };
}
pub(crate) use addressed;

impl Class {
    /// The class of an object that is not null.
    #[inline(always)]
    pub fn of(object: heap::RawObject) -> &'static Self {
        // SAFETY: every layout in a header is the first field of a class, which outlives its instances.
        unsafe { Self::at(object.layout_address()) }
    }

    /// # Safety
    /// Nothing refers to the class, its members or its code any more.
    pub(crate) unsafe fn free(&self) {
        // SAFETY: the class owns each of these, and the caller's promise covers them.
        unsafe {
            self.methods.iter().for_each(|method| method.free_code());
            meta::free_all(self.methods);
            meta::free_all(self.fields);
            meta::free_all(self.layout.references());
            meta::free_all(self.resolved.get().copied().unwrap_or_default());
            self.links.lock().values().for_each(|&link| meta::free(link, 0));
            self.selectors.lock().values().for_each(|&selector| meta::free(selector, 0));
            self.itable.free();
            meta::free(self, self.vtable_length as usize * size_of::<AtomicU32>());
        }
    }

    /// The cell for what a valid constant resolves to; `None` if memory has run out.
    pub(crate) fn cell(&self, index: ConstantIndex) -> Option<&'static Root> {
        if self.resolved.get().is_none() {
            let cells = meta::place_all((0..self.pool().count()).map(|_| Root::default()))?;
            if let Err(unused) = self.resolved.set(cells) {
                // SAFETY: another thread was first, so nobody has seen these.
                unsafe { meta::free_all(unused) };
            }
        }
        self.existing_cell(index)
    }
}

impl Loader {
    /// # Safety
    /// The loader's object has died, and its classes have been freed.
    pub(crate) unsafe fn free(&'static self) {
        // SAFETY: `create` and `add_module` leaked these boxes, and the caller's promise covers their users.
        unsafe {
            self.modules.lock().drain(..).for_each(|module| free_box(module));
            free_box(self);
        }
    }
}

/// # Safety
/// `value` is a leaked box that nothing uses afterwards.
unsafe fn free_box<T>(value: *const T) {
    // SAFETY: the caller's promise.
    let mut memory = unsafe {
        value.cast_mut().drop_in_place();
        Box::from_raw(value.cast_mut().cast::<std::mem::MaybeUninit<T>>())
    };
    if heap::metaspace::is_poisoning() {
        // SAFETY: uninitialised memory may hold any bytes.
        unsafe { std::hint::black_box(memory.as_mut_ptr()).write_bytes(heap::POISON, 1) };
    }
}

/// Bytes that a class owns and its members borrow from: its name or its file.
#[derive(Default)]
pub(crate) struct Owned(std::borrow::Cow<'static, [u8]>);

impl Owned {
    pub fn new(bytes: impl Into<std::borrow::Cow<'static, [u8]>>) -> Self {
        Self(bytes.into())
    }

    /// The bytes, for what is stored in the same outline or class as `self`.
    pub fn borrow(&self) -> &'static [u8] {
        // SAFETY: the bytes do not move, and are freed together with what borrows them.
        unsafe { &*std::ptr::from_ref(&*self.0) }
    }
}

/// A class that nothing else knows of yet. It is freed unless it is [kept](Self::keep).
pub(crate) struct Draft(NonNull<Class>);

impl Draft {
    /// Moves `class` to the metaspace, with room for its vtable after it.
    pub fn place(class: Class) -> Option<Self> {
        let vtable_bytes = class.vtable_length as usize * size_of::<u32>();
        place(class, vtable_bytes).map(|class| Self(class.into()))
    }

    /// The class as its members, and its mirror, refer to it.
    pub fn class(&self) -> &'static Class {
        // SAFETY: those are freed with it, or are made only when it is about to be kept.
        unsafe { self.0.as_ref() }
    }

    /// The class, to fill it in.
    pub fn edit(&mut self) -> &mut Class {
        // SAFETY: no other thread can reach it.
        unsafe { self.0.as_mut() }
    }

    /// Leaves the class to the collector, with which the caller registers it.
    pub fn keep(self) -> &'static Class {
        std::mem::ManuallyDrop::new(self).class()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // SAFETY: nothing has been told of the class.
        unsafe { self.class().free() }
    }
}
