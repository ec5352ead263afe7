//! Parts of Java's primitive arrays, lent out as slices.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use classfile::ElementType;
use runtime::{Object, Thread, Value, allocate, vm};

use crate::declare::{FromObject, Outcome, Required, require};

/// So many bytes are handled between two polls. They stay in the cache when a piece is passed over twice.
pub(crate) const PIECE: usize = 16 << 10;

/// What an array's elements can be seen as. Signs do not matter: a `byte[]` is an `Array<u8>` or an `Array<i8>`.
pub(crate) trait Element: Pod + Send + Sync {}

impl<T: Pod + Send + Sync> Element for T {}

/// A range of a primitive array, which is known to lie inside it.
#[derive(Clone, Copy)]
pub(crate) struct Array<T> {
    object: Object,
    /// In bytes.
    start: usize,
    end: usize,
    element: PhantomData<T>,
}

impl<T: Element> FromObject for Array<T> {
    #[inline]
    fn from_object(object: Object) -> Outcome<Self> {
        require(1 << object.class().element_shift() == size_of::<T>())?;
        Array::bytes_of(object).map(Array::cast)
    }
}

impl<T> From<Array<T>> for Value {
    fn from(array: Array<T>) -> Self {
        array.object.into()
    }
}

impl Array<u8> {
    /// The bytes of an array of any primitive type.
    #[inline]
    pub fn bytes_of(object: Object) -> Outcome<Self> {
        require(object.class().element_type().is_some_and(|element| element != ElementType::Reference))?;
        Ok(Self { object, start: 0, end: object.length() << object.class().element_shift(), element: PhantomData })
    }
}

impl<T: Element> Array<T> {
    /// Makes an array of zeroes.
    #[inline]
    pub fn new(thread: &Thread, element: ElementType, length: usize) -> Outcome<Self> {
        Self::from_object(allocate::new_array(thread, vm().known().primitive_array(element), length)?)
    }

    /// Makes an array with these elements.
    pub fn copy_of(thread: &Thread, element: ElementType, elements: &[T]) -> Outcome<Self> {
        Self::new(thread, element, elements.len()).inspect(|array| array.store(elements))
    }

    /// The whole array.
    pub fn object(self) -> Object {
        self.object
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) / size_of::<T>()
    }

    /// The same memory as other elements, as the `byte[]` of a UTF-16 string is seen as `char`s.
    #[inline]
    pub fn cast<U: Element>(self) -> Array<U> {
        let end = self.end - (self.end - self.start) % size_of::<U>();
        Array { object: self.object, start: self.start, end, element: PhantomData }
    }

    /// `length` elements from `offset` on, as Java code gave them.
    #[inline]
    pub fn part(self, offset: i32, length: i32) -> Outcome<Self> {
        require(offset >= 0 && length >= 0 && offset as usize + length as usize <= self.len())?;
        Ok(self.skip(offset as usize).take(length as usize))
    }

    /// The elements from `from` up to `to`, as Java code gave them.
    #[inline]
    pub fn between(self, from: i32, to: i32) -> Outcome<Self> {
        self.part(from, to.checked_sub(from).required()?)
    }

    /// All but the first `count` elements.
    #[inline]
    pub fn skip(self, count: usize) -> Self {
        Self { start: self.end.min(self.start + count * size_of::<T>()), ..self }
    }

    /// At most the first `count` elements.
    #[inline]
    pub fn take(self, count: usize) -> Self {
        Self { end: self.end.min(self.start + count * size_of::<T>()), ..self }
    }

    /// Parts of `length` elements, each with its position. Other threads may collect between two of them.
    #[inline]
    pub fn pieces(self, thread: &Thread, length: usize) -> impl DoubleEndedIterator<Item = (usize, Self)> {
        (0..self.len().div_ceil(length)).map(move |index| {
            if index > 0 {
                thread.poll();
            }
            (index * length, self.skip(index * length).take(length))
        })
    }

    #[inline]
    pub fn read<R>(self, work: impl FnOnce(&[T]) -> R + Send) -> R {
        let range = self.start..self.end;
        Object::read_bytes([self.object], |[bytes]| work(cast_slice(&bytes[range])))
    }

    #[inline]
    pub fn change<R>(self, work: impl FnOnce(&mut [T]) -> R + Send) -> R {
        let range = self.start..self.end;
        self.object.with_bytes(|bytes| work(cast_slice_mut(&mut bytes[range])))
    }

    /// Reads this and `other` together.
    #[inline]
    pub fn read_with<U: Element, R>(self, other: Array<U>, work: impl FnOnce(&[T], &[U]) -> R + Send) -> R {
        let (own, others) = (self.start..self.end, other.start..other.end);
        Object::read_bytes([self.object, other.object], |[first, second]| {
            work(cast_slice(&first[own]), cast_slice(&second[others]))
        })
    }

    /// Changes this while reading `source`. It declines if both are in the same array.
    #[inline]
    pub fn change_from<U: Element, R>(
        self,
        source: Array<U>,
        work: impl FnOnce(&mut [T], &[U]) -> R + Send,
    ) -> Outcome<R> {
        let (own, others) = (self.start..self.end, source.start..source.end);
        let lend = |target: &mut [u8], [source]: [&[u8]; 1]| {
            work(cast_slice_mut(&mut target[own]), cast_slice(&source[others]))
        };
        self.object.write_bytes_from([source.object], lend).required()
    }

    /// Copies `source`, which is as long and may overlap.
    #[inline]
    pub fn copy_from(self, source: Self) {
        let (from, to) = (source.start..source.end, self.start);
        if self.change_from(source, <[T]>::copy_from_slice).is_err() {
            self.object.with_bytes(|bytes| bytes.copy_within(from, to));
        }
    }

    /// Whether working forwards from `source` into this would overwrite what is still to be read.
    pub fn overtakes(self, source: Self) -> bool {
        self.object == source.object && source.start < self.start && self.start < source.end
    }

    /// The elements, if there are exactly `N`.
    #[inline]
    pub fn load<const N: usize>(self) -> Outcome<[T; N]> {
        self.read(|elements| elements.try_into().ok()).required()
    }

    /// Overwrites the first elements.
    #[inline]
    pub fn store(self, elements: &[T]) {
        self.change(|target| target[..elements.len()].copy_from_slice(elements));
    }

    /// A copy outside the heap.
    pub fn to_vec(self, thread: &Thread) -> Outcome<Vec<T>> {
        let mut copy = with_capacity(self.len())?;
        self.pieces(thread, PIECE).for_each(|(_, piece)| piece.read(|elements| copy.extend_from_slice(elements)));
        Ok(copy)
    }
}

/// A vector of a size that the program chose. If there is no memory for it, the bytecode is left to do without.
pub(crate) fn with_capacity<T>(capacity: usize) -> Outcome<Vec<T>> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(capacity).ok().required()?;
    Ok(vector)
}
