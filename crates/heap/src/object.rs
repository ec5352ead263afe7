//! References, and the format of the objects that they point at.
//!
//! An object starts with the 32-bit address of its [`Layout`] and a status word: two bits for locks, three for its
//! age, and 27 for its identity hash.

use crate::addresses::EDEN_BASE;
use crate::cards;
use crate::layout::{Kind, Layout, ReferenceFields, array_size};
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// Where an instance's fields start.
pub const HEADER_SIZE: usize = 8;
/// Where an array keeps its `u32` length.
pub const ARRAY_LENGTH_OFFSET: usize = 8;
/// Where an array's elements start.
pub const ARRAY_ELEMENTS_OFFSET: usize = 16;
/// Where a mirror's static references start, counted from [`Layout::instance_size`].
pub const MIRROR_STATICS_OFFSET: usize = 8;
/// The identity hash is the status word from this bit up.
pub const HASH_SHIFT: u32 = 5;

const STATUS_OFFSET: usize = 4;
pub(crate) const AGE_SHIFT: u32 = 2;
pub(crate) const AGE_MASK: u32 = 0b111 << AGE_SHIFT;
/// In place of a layout, this says that the status word holds the reference to the copy.
const FORWARDED: u32 = 1;
const REFERENCE_SHIFT: u8 = 2;
const REFERENCE_SIZE: usize = 1 << REFERENCE_SHIFT;

/// The address of an object, divided by 8, or null.
///
/// It is only a number, and a collection invalidates every one that it is not shown as a root. Outside this crate, the
/// way to the object is a [`RawObject`], which takes a promise. Inside, the collectors use only references that they
/// found in roots and in objects, under the promise made to [`Heap::collect`](crate::Heap::collect).
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref(u32);

impl Ref {
    /// Java's `null`.
    pub const NULL: Ref = Ref(0);

    /// The reference with this encoding.
    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The reference to the object at `address`.
    #[inline(always)]
    pub const fn from_address(address: usize) -> Self {
        Self((address >> 3) as u32)
    }

    /// The encoding, as stored in a field.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Where the object is.
    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 as usize) << 3
    }

    /// Whether this is `null`.
    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// Whether a minor collection can move or free the object. False for null.
    #[inline(always)]
    pub const fn is_young(self) -> bool {
        self.0 >= Self::from_address(EDEN_BASE).0
    }

    /// The address of the object's layout, which is also that of its class.
    #[inline(always)]
    pub(crate) fn layout_address(self) -> u32 {
        // SAFETY: every object has a header.
        unsafe { self.read(0) }
    }

    /// The object's layout.
    #[inline(always)]
    pub(crate) fn layout(self) -> &'static Layout {
        // SAFETY: a class is unloaded only after its last instance has died.
        unsafe { &*(self.layout_address() as usize as *const Layout) }
    }

    /// The status word. Change it by compare-and-swap, keeping the bits that are not yours.
    #[inline(always)]
    pub(crate) fn status<'a>(self) -> &'a AtomicU32 {
        // SAFETY: every object has a header, and it is aligned.
        unsafe { AtomicU32::from_ptr(self.pointer(STATUS_OFFSET)) }
    }

    /// The length of an array.
    #[inline(always)]
    pub(crate) fn array_length(self) -> u32 {
        // SAFETY: every array has a length.
        unsafe { self.read(ARRAY_LENGTH_OFFSET) }
    }

    /// The object's size with its header, a multiple of 8.
    #[inline(always)]
    pub(crate) fn size(self) -> usize {
        let layout = self.layout();
        match layout.kind() {
            Kind::Instance | Kind::Owner | Kind::Reference(..) => layout.instance_size(),
            Kind::PrimitiveArray(shift) => array_size(shift, self.array_length()),
            Kind::ReferenceArray => array_size(REFERENCE_SHIFT, self.array_length()),
            // SAFETY: a mirror records its size after its fields.
            Kind::Mirror => (unsafe { self.read::<u32>(layout.instance_size()) } as usize).next_multiple_of(8),
        }
    }

    /// A pointer `offset` bytes into the object.
    #[inline(always)]
    pub const fn pointer<T>(self, offset: usize) -> *mut T {
        (self.address() + offset) as *mut T
    }

    /// Reads a field or an element.
    ///
    /// # Safety
    /// The object is valid and has an aligned `T` at `offset`.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(self, offset: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<T>(offset).read() }
    }

    /// Writes a field or an element, with no barrier.
    ///
    /// # Safety
    /// As for [`Ref::read`]. A reference is stored with [`store_reference`] instead.
    #[inline(always)]
    pub unsafe fn write<T: Copy>(self, offset: usize, value: T) {
        // SAFETY: the caller's promise.
        unsafe { self.pointer::<T>(offset).write(value) }
    }

    /// Makes fresh memory an instance.
    ///
    /// # Safety
    /// The memory was just allocated with the object's size, and `layout` is in the metaspace.
    #[inline(always)]
    pub unsafe fn initialize(self, layout: &Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.write(0, std::ptr::from_ref(layout) as usize as u32) }
    }

    /// Makes fresh memory an array.
    ///
    /// # Safety
    /// As for [`Ref::initialize`].
    #[inline(always)]
    pub unsafe fn initialize_array(self, layout: &Layout, length: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            self.initialize(layout);
            self.write(ARRAY_LENGTH_OFFSET, length);
        }
    }

    /// Makes `size` bytes of fresh memory a mirror.
    ///
    /// # Safety
    /// As for [`Ref::initialize`].
    pub unsafe fn initialize_mirror(self, layout: &Layout, size: u32, static_references: u32) {
        // SAFETY: the caller's promise.
        unsafe {
            self.initialize(layout);
            self.write(layout.instance_size(), [size, static_references]);
        }
    }

    /// Calls `visit` with the offset and the value of each reference in the object, a referent included.
    pub(crate) fn for_each_reference(self, mut visit: impl FnMut(usize, Ref)) {
        self.for_each_slot(|slot| visit(slot.address() - self.address(), slot.get()));
    }

    #[inline(always)]
    pub(crate) fn slot(self, offset: impl Into<u32>) -> Slot {
        Slot(self.address() + offset.into() as usize)
    }

    #[inline(always)]
    pub(crate) fn for_each_slot(self, mut visit: impl FnMut(Slot)) {
        self.for_each_field(&mut visit);
        self.for_each_referent(&mut visit);
        slots(self.elements()).for_each(visit);
    }

    /// Visits the reference fields, except a referent.
    #[inline(always)]
    pub(crate) fn for_each_field(self, mut visit: impl FnMut(Slot)) {
        let layout = self.layout();
        let referent = if let Kind::Reference(_, fields) = layout.kind() { fields.referent.into() } else { 0 };
        for &offset in layout.references() {
            if offset != referent {
                visit(self.slot(offset));
            }
        }
    }

    /// Visits the referent, if this is a `java.lang.ref.Reference`.
    #[inline(always)]
    pub(crate) fn for_each_referent(self, visit: impl FnOnce(Slot)) {
        if let Kind::Reference(_, fields) = self.layout().kind() {
            visit(self.slot(fields.referent));
        }
    }

    /// The addresses of the references that follow the fields: an array's elements or a mirror's statics.
    #[inline(always)]
    pub(crate) fn elements(self) -> Range<usize> {
        let layout = self.layout();
        let (offset, count) = match layout.kind() {
            Kind::ReferenceArray => (ARRAY_ELEMENTS_OFFSET, self.array_length()),
            Kind::Mirror => {
                // SAFETY: a mirror records its size and this count after its fields.
                let [_, count] = unsafe { self.read::<[u32; 2]>(layout.instance_size()) };
                (layout.instance_size() + MIRROR_STATICS_OFFSET, count)
            }
            _ => (0, 0),
        };
        let start = self.address() + offset;
        start..start + count as usize * REFERENCE_SIZE
    }
}

/// Stores a reference at `address`. Each store into the heap passes through this function or one of the two below,
/// which keep the card table: that is the *write barrier*.
///
/// # Safety
/// A valid object has a reference at `address`, and `value` is valid or null.
#[inline(always)]
pub unsafe fn store_reference(address: usize, value: Ref, order: Ordering) {
    // SAFETY: the caller's promise.
    unsafe { AtomicU32::from_ptr(address as *mut u32) }.store(value.0, order);
    cards::dirty(address);
}

/// Stores `new` if `expected` is at `address`, and gives what was there.
///
/// # Safety
/// As for [`store_reference`].
#[inline(always)]
pub unsafe fn exchange_reference(address: usize, expected: Ref, new: Ref) -> Ref {
    cards::dirty(address);
    // SAFETY: the caller's promise.
    let slot = unsafe { AtomicU32::from_ptr(address as *mut u32) };
    let (Ok(found) | Err(found)) = slot.compare_exchange(expected.0, new.0, Ordering::SeqCst, Ordering::SeqCst);
    Ref(found)
}

/// Copies `bytes` among which there are references, as if through a buffer.
///
/// # Safety
/// Both ranges are inside valid objects, and have their references at the same places.
#[inline(always)]
pub unsafe fn copy_references(from: usize, to: usize, bytes: usize) {
    // SAFETY: the caller's promise. The C library moves aligned memory in units no smaller than a reference.
    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, bytes) };
    if to < EDEN_BASE {
        cards::dirty_all(to..to + bytes);
    }
}

/// A reference that is known to be to an object.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct RawObject(Ref);

impl RawObject {
    /// # Safety
    /// `reference` is not null and is valid, and the result is not used after the next collection.
    #[inline(always)]
    pub unsafe fn new(reference: Ref) -> Self {
        Self(reference)
    }

    /// The reference again.
    #[inline(always)]
    pub fn reference(self) -> Ref {
        self.0
    }

    /// The address of the object's layout, which is also that of its class.
    #[inline(always)]
    pub fn layout_address(self) -> u32 {
        self.0.layout_address()
    }

    /// The status word. Change it by compare-and-swap, keeping the bits that are not yours.
    #[inline(always)]
    pub fn status(&self) -> &AtomicU32 {
        self.0.status()
    }

    /// The object's size with its header, a multiple of 8.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.0.size()
    }

    /// The length of an array.
    ///
    /// # Safety
    /// The object is one.
    #[inline(always)]
    pub unsafe fn array_length(self) -> u32 {
        self.0.array_length()
    }

    /// Calls `visit` with the offset and the value of each reference in the object, a referent included.
    pub fn for_each_reference(self, visit: impl FnMut(usize, Ref)) {
        self.0.for_each_reference(visit);
    }
}

// How collections move objects, while the world is stopped.
impl Ref {
    /// The status word, with no other thread to change it.
    #[inline(always)]
    pub(crate) fn quiet_status(self) -> u32 {
        // SAFETY: every object has a header.
        unsafe { self.read(STATUS_OFFSET) }
    }

    /// Copies the object, of `size` bytes, to the vacant memory at `copy`, which gets `status`. What is left here is a
    /// forwarding address.
    #[inline(always)]
    pub(crate) fn move_to(self, copy: Ref, size: usize, status: u32) {
        // Most objects take two overlapping moves, which beats a call to `memcpy`.
        // SAFETY: both places are `size` bytes long and apart, and each move lies inside them.
        let part =
            |offset, bytes| unsafe { self.pointer::<u8>(offset).copy_to_nonoverlapping(copy.pointer(offset), bytes) };
        match size {
            16..=32 => {
                part(0, 16);
                part(size - 16, 16);
            }
            33..=64 => {
                part(0, 32);
                part(size - 32, 32);
            }
            _ => part(0, size),
        }
        // SAFETY: both have a header.
        unsafe {
            copy.write(STATUS_OFFSET, status);
            self.write(0, [FORWARDED, copy.bits()]);
        }
    }

    #[inline(always)]
    pub(crate) fn is_forwarded(self) -> bool {
        self.layout_address() == FORWARDED
    }

    /// Where an object that [has moved](Self::move_to) is now.
    #[inline(always)]
    pub(crate) fn forwardee(self) -> Ref {
        Ref(self.quiet_status())
    }

    /// The first word after the header of an object that has moved, and that had a field. It is free to be a link.
    #[inline(always)]
    pub(crate) fn link(self) -> Slot {
        self.slot(HEADER_SIZE as u32)
    }

    /// When a soft reference was last used.
    pub(crate) fn timestamp(self, fields: ReferenceFields) -> i64 {
        // SAFETY: `fields` are from the layout of this soft reference.
        unsafe { self.read(fields.timestamp.into()) }
    }
}

/// Moves the objects at `addresses` down to `destination`, where whatever lay is dead or has moved already.
pub(crate) fn slide(addresses: Range<usize>, destination: usize) {
    // SAFETY: the old space has room for every object.
    unsafe { (addresses.start as *const u8).copy_to(destination as *mut u8, addresses.len()) };
}

impl fmt::Debug for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#x}", self.address())
    }
}

/// A reference field or element of an object, while the world is stopped.
#[derive(Clone, Copy)]
pub(crate) struct Slot(usize);

impl Slot {
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn get(self) -> Ref {
        // SAFETY: slots are made only from the layouts of valid objects.
        unsafe { *(self.0 as *const Ref) }
    }

    /// Stores `value`, and keeps the card table right.
    #[inline(always)]
    pub fn set(self, value: Ref) {
        // SAFETY: as in `get`.
        unsafe {
            *(self.0 as *mut Ref) = value;
            if self.0 < EDEN_BASE && value.is_young() {
                cards::dirty(self.0);
            }
        }
    }
}

/// The slots in a part of [`Ref::elements`].
#[inline(always)]
pub(crate) fn slots(addresses: Range<usize>) -> impl Iterator<Item = Slot> {
    (0..addresses.len() / REFERENCE_SIZE).map(move |index| Slot(addresses.start + index * REFERENCE_SIZE))
}

/// The objects that fill `addresses`, without the zeroes at the ends of allocation buffers.
#[inline(always)]
pub(crate) fn objects(mut addresses: Range<usize>) -> impl Iterator<Item = Ref> {
    std::iter::from_fn(move || {
        let object = first_object(addresses.clone())?;
        addresses.start = object.address() + object.size();
        Some(object)
    })
}

/// The first header in `addresses`, which do not start inside an object.
#[inline(always)]
pub(crate) fn first_object(mut addresses: Range<usize>) -> Option<Ref> {
    while !addresses.is_empty() {
        let object = Ref::from_address(addresses.start);
        if object.layout_address() != 0 {
            return Some(object);
        }
        addresses.start += HEADER_SIZE;
    }
    None
}
