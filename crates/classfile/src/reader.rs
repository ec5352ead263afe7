//! A bounds-checked cursor over the file, and views of its tables of fixed-size entries.

use std::fmt;
use std::marker::PhantomData;

use byteorder::{BigEndian, ByteOrder};

use crate::error::malformed;
use crate::{ConstantIndex, Error, Result};

/// Reads big-endian values. `bytes` always begins at the start of the file, so `position` is a file offset.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        match self.bytes.get(self.position..self.position + length) {
            Some(taken) => {
                self.position += length;
                Ok(taken)
            }
            None => Err(self.truncated(length)),
        }
    }

    #[cold]
    fn truncated(self, length: usize) -> Error {
        let left = self.bytes.len().saturating_sub(self.position);
        malformed!(self.position, "truncated: the next item needs {length} bytes, with {left} left")
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.take(2).map(BigEndian::read_u16)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.take(4).map(BigEndian::read_u32)
    }

    #[inline]
    pub fn index(&mut self) -> Result<ConstantIndex> {
        self.u16().map(ConstantIndex)
    }

    /// Reads a two-byte count and that many fixed-size entries.
    #[inline]
    pub fn table<T: Entry>(&mut self) -> Result<Table<'a, T>> {
        let count = self.u16()?;
        self.table_of(count.into())
    }

    #[inline]
    pub fn table_of<T: Entry>(&mut self, count: usize) -> Result<Table<'a, T>> {
        let offset = self.position;
        Ok(Table { bytes: self.take(count * T::SIZE)?, offset, entry: PhantomData })
    }

    /// Reads a two-byte count and that many entries of varying size.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| read(self)).collect()
    }

    /// Fails unless everything has been read.
    #[inline]
    pub fn finish(self) -> Result<()> {
        match self.bytes.len() - self.position {
            0 => Ok(()),
            extra => Err(malformed!(self.position, "{extra} extra bytes at the end")),
        }
    }
}

/// The `n`th two-byte value of an entry.
#[inline]
pub(crate) fn word(bytes: &[u8], n: usize) -> u16 {
    BigEndian::read_u16(&bytes[2 * n..])
}

/// A structure of fixed size that the format keeps in tables.
pub trait Entry {
    /// The size in bytes.
    const SIZE: usize;

    /// Decodes exactly [`Self::SIZE`] bytes.
    fn decode(bytes: &[u8]) -> Self;
}

/// A table in the file whose entries are decoded as they are visited.
#[derive(Clone, Copy)]
pub struct Table<'a, T> {
    bytes: &'a [u8],
    offset: usize,
    entry: PhantomData<T>,
}

impl<'a, T: Entry> Table<'a, T> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.bytes.len() / T::SIZE
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The entry at a position.
    pub fn get(&self, position: usize) -> Option<T> {
        self.bytes.chunks_exact(T::SIZE).nth(position).map(T::decode)
    }

    /// The file offset of the entry at a position.
    pub fn offset_of(&self, position: usize) -> usize {
        self.offset + position * T::SIZE
    }

    /// The entries in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone + use<'a, T> {
        self.bytes.chunks_exact(T::SIZE).map(T::decode)
    }

    /// The entries in order, each after its file offset.
    pub fn with_offsets(&self) -> impl Iterator<Item = (usize, T)> + use<'a, T> {
        (self.offset..).step_by(T::SIZE).zip(self.iter())
    }
}

impl<T> Default for Table<'_, T> {
    fn default() -> Self {
        Self { bytes: &[], offset: 0, entry: PhantomData }
    }
}

impl<T: Entry + fmt::Debug> fmt::Debug for Table<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Declares a table entry whose fields are all two bytes wide, in file order.
macro_rules! entry {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)+ }

        impl $crate::Entry for $name {
            const SIZE: usize = 2 * [$(stringify!($field)),+].len();

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                let mut positions = 0..;
                Self { $($field: $crate::reader::word(bytes, positions.next().unwrap_or(0)).into(),)+ }
            }
        }
    };
}
pub(crate) use entry;
