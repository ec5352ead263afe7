//! Reading and writing arrays. An index out of range or a wrong element type is a bug of the caller, and panics.

use classfile::ElementType;
use heap::ARRAY_ELEMENTS_OFFSET;

use crate::{Object, Offset, Primitive, Thread};

impl Object {
    /// The length of an array.
    #[inline]
    pub fn length(self) -> usize {
        assert!(self.class().is_array(), "{self:?} is an array");
        self.raw().array_length() as usize
    }

    /// The address of an element of this array, or of its end.
    #[inline]
    pub fn element_address(self, index: usize) -> *mut u8 {
        assert!(index <= self.length());
        self.raw().pointer(ARRAY_ELEMENTS_OFFSET + (index << self.class().element_shift()))
    }

    /// Where an element of this array is, for [`Self::get_value`] and [`Self::set_value`].
    pub fn element_offset(self, index: usize) -> Offset {
        assert!(index < self.length());
        let offset = ARRAY_ELEMENTS_OFFSET + (index << self.class().element_shift());
        Offset(offset as u64)
    }

    /// Reads an element of an array of references.
    #[inline]
    pub fn element(self, thread: &Thread, index: usize) -> Option<Object> {
        assert_eq!(self.class().element_type(), Some(ElementType::Reference));
        self.get_object(thread, self.element_offset(index))
    }

    /// Writes an element of an array of references, without the check behind `ArrayStoreException`.
    #[inline]
    pub fn set_element(self, index: usize, value: impl Into<Option<Object>>) {
        assert_eq!(self.class().element_type(), Some(ElementType::Reference));
        self.set_object(self.element_offset(index), value);
    }

    /// The elements of an array of references.
    pub fn elements(self, thread: &Thread) -> impl ExactSizeIterator<Item = Option<Object>> {
        (0..self.length()).map(move |index| self.element(thread, index))
    }

    /// Lends out the elements of a primitive array. `work` cannot reach the thread, so the array stays in place.
    #[inline]
    pub fn with_elements<T: Primitive, R>(self, work: impl FnOnce(&mut [T]) -> R + Send) -> R {
        assert_eq!(self.class().element_type(), Some(T::TYPE));
        // SAFETY: the array has that many elements of that type, and `Send` keeps threads and handles out of `work`.
        work(unsafe { std::slice::from_raw_parts_mut(self.element_address(0).cast(), self.length()) })
    }

    /// The bytes of any primitive array.
    #[inline]
    fn primitive_bytes(self) -> *mut [u8] {
        assert_ne!(self.class().element_type(), Some(ElementType::Reference));
        std::ptr::slice_from_raw_parts_mut(self.element_address(0), self.length() << self.class().element_shift())
    }

    /// Lends out the bytes of any primitive array.
    #[inline]
    pub fn with_bytes<R>(self, work: impl FnOnce(&mut [u8]) -> R + Send) -> R {
        // SAFETY: as in `with_elements`.
        work(unsafe { &mut *self.primitive_bytes() })
    }

    /// Lends out the bytes of several primitive arrays for reading. They need not be different arrays.
    #[inline]
    pub fn read_bytes<const N: usize, R>(arrays: [Self; N], work: impl FnOnce([&[u8]; N]) -> R + Send) -> R {
        // SAFETY: as in `with_elements`, and all the borrows are shared.
        work(arrays.map(|array| unsafe { &*array.primitive_bytes() }))
    }

    /// Lends out the bytes of this primitive array for writing, and those of `sources` for reading. `None` if it is
    /// one of them.
    #[inline]
    pub fn write_bytes_from<const N: usize, R>(
        self,
        sources: [Self; N],
        work: impl FnOnce(&mut [u8], [&[u8]; N]) -> R + Send,
    ) -> Option<R> {
        if sources.contains(&self) {
            return None;
        }
        // SAFETY: as in `with_elements`, and no other borrow is of this array.
        let target = unsafe { &mut *self.primitive_bytes() };
        Some(Self::read_bytes(sources, |sources| work(target, sources)))
    }
}
