//! Reading and writing arrays. An index out of range or a wrong element type is a bug of the caller, and panics.

use crate::{Number, Object, Thread, Value};

impl Object {
    /// Reads an element of an array of references.
    #[inline]
    pub fn element(self, thread: &Thread, index: usize) -> Option<Object> {
        self.element_at(index).read_object(thread)
    }

    /// Writes an element of an array of references, without the check behind `ArrayStoreException`.
    #[inline]
    pub fn set_element(self, index: usize, value: impl Into<Option<Object>>) {
        self.element_at(index).write_object(value.into());
    }

    /// Reads an element of any type.
    pub fn element_value(self, thread: &Thread, index: usize) -> Value {
        self.element_at(index).read_value(thread)
    }

    /// Writes an element of any type, likewise without that check.
    pub fn set_element_value(self, index: usize, value: Value) {
        self.element_at(index).write_value(value);
    }

    /// Lends out the elements of a primitive array.
    #[inline]
    pub fn with_elements<T: Number, R>(self, work: impl FnOnce(&mut [T]) -> R + Send) -> R {
        assert_eq!(self.class().element_type(), Some(T::TYPE));
        self.with_bytes(|bytes| work(bytemuck::cast_slice_mut(bytes)))
    }

    /// Lends out the elements of a primitive array for reading, which other threads may do at the same time.
    #[inline]
    pub fn read_elements<T: Number, R>(self, work: impl FnOnce(&[T]) -> R + Send) -> R {
        assert_eq!(self.class().element_type(), Some(T::TYPE));
        Self::read_bytes([self], |[bytes]| work(bytemuck::cast_slice(bytes)))
    }

    /// The elements of an array of references.
    pub fn elements(self, thread: &Thread) -> impl ExactSizeIterator<Item = Option<Object>> {
        (0..self.length()).map(move |index| self.element(thread, index))
    }
}
