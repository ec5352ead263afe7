//! `java.lang.String` objects, and the table that interns them.

use classfile::mutf8;
use heap::Ref;

use crate::reference::handle::briefly;
use crate::reference::interned::Generations;
use crate::{Object, vm, widen};

pub(crate) const LATIN1: i8 = 0;
pub(crate) const UTF16: i8 = 1;

/// A string's `coder` and `value`.
pub(crate) type Contents<'a> = (i8, &'a [u8]);

/// Lends out the contents of the string that a root refers to. They stay in place because `work` cannot allocate.
pub(crate) fn with_contents<T>(string: Ref, work: impl FnOnce(Contents) -> T + Send) -> T {
    let known = vm().known();
    let (coder, value) =
        briefly(string, |string| (string.get(known.string_coder), string.field(known.string_value).reference()));
    // A string whose constructor never ran has no array.
    if value.is_null() {
        work((coder, &[]))
    } else {
        briefly(value, |value| value.with_bytes(|bytes| work((coder, bytes))))
    }
}

impl Generations {
    pub fn find(&self, hash: u32, contents: Contents) -> Option<Ref> {
        let same = |&(other, string): &(u32, Ref)| other == hash && with_contents(string, |other| other == contents);
        [&self.old, &self.young].into_iter().find_map(|table| table.find(widen(hash), same)).map(|entry| entry.1)
    }
}

impl Object {
    /// Lends out the bytes of a string, and whether they are Latin-1 rather than UTF-16.
    pub fn with_string_bytes<T>(self, work: impl FnOnce(&[u8], bool) -> T + Send) -> T {
        with_contents(self.raw(), |(coder, bytes)| work(bytes, coder == LATIN1))
    }

    /// Lends out the code units of a string.
    pub fn with_units<T>(self, work: impl FnOnce(Units) -> T + Send) -> T {
        self.with_string_bytes(|bytes, is_latin1| work(Units { bytes, width: if is_latin1 { 1 } else { 2 } }))
    }

    /// The code units of a string.
    pub fn to_utf16(self) -> Vec<u16> {
        self.with_units(|units| units.collect())
    }

    /// A string in modified UTF-8.
    pub fn to_mutf8(self) -> Vec<u8> {
        let plain = self.with_string_bytes(|bytes, latin1| {
            (latin1 && bytes.is_ascii() && !bytes.contains(&0)).then(|| bytes.to_vec())
        });
        plain.unwrap_or_else(|| mutf8::from_utf16(self.to_utf16()))
    }

    /// The start of a string, for a message: however long the program has made it, this takes little memory.
    pub fn to_message(self) -> String {
        const LONGEST: usize = 1 << 16;
        self.with_units(|units| String::from_utf16_lossy(&Vec::from_iter(units.take(LONGEST))))
    }

    /// A string as Rust text. Lone surrogates become U+FFFD.
    pub fn to_text(self) -> String {
        String::from_utf16_lossy(&self.to_utf16())
    }
}

/// The UTF-16 code units of a string.
#[derive(Clone)]
pub struct Units<'a> {
    bytes: &'a [u8],
    /// The bytes of each.
    width: usize,
}

impl Units<'_> {
    /// Those at some of the indices.
    pub fn part(self, indices: std::ops::Range<usize>) -> Self {
        Self { bytes: &self.bytes[indices.start * self.width..indices.end * self.width], ..self }
    }
}

impl Iterator for Units<'_> {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        match *self.bytes.split_off(..self.width)? {
            [first, second] => Some(u16::from_ne_bytes([first, second])),
            ref latin1 => Some(latin1[0].into()),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let length = self.bytes.len() / self.width;
        (length, Some(length))
    }
}

impl ExactSizeIterator for Units<'_> {}
