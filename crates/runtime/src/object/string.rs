//! `java.lang.String` objects, and the table that interns them.

use classfile::{ElementType, mutf8};
use hashbrown::HashTable;
use heap::{Phase, Ref};
use parking_lot::Mutex;

use crate::{Object, Result, Thread, hash_of, vm, widen};

const LATIN1: i8 = 0;
const UTF16: i8 = 1;

/// A string's `coder` and `value`.
type Contents<'a> = (i8, &'a [u8]);

/// The interned strings, each with the hash of its contents. They are kept weakly.
#[derive(Default)]
pub(crate) struct InternedStrings(Mutex<Generations>);

/// Two tables, so that a minor collection need not look at old strings.
#[derive(Default)]
struct Generations {
    young: HashTable<(u32, Ref)>,
    old: HashTable<(u32, Ref)>,
}

/// Lends out the contents of a string, which stay in place because `work` cannot allocate.
fn with_contents<T>(string: Ref, work: impl FnOnce(Contents) -> T) -> T {
    let known = vm().known();
    // SAFETY: the reference is a live `String`, whose `value` is a `byte[]`.
    unsafe {
        let value: Ref = string.read(known.string_value.bytes());
        // A string whose constructor never ran has none.
        let bytes = match value.is_null() {
            true => &[],
            false => std::slice::from_raw_parts(value.pointer(heap::ARRAY_ELEMENTS_OFFSET), value.array_length() as _),
        };
        work((string.read(known.string_coder.bytes()), bytes))
    }
}

impl Generations {
    fn find(&self, hash: u32, contents: Contents) -> Option<Ref> {
        let same = |&(other, string): &(u32, Ref)| other == hash && with_contents(string, |other| other == contents);
        [&self.old, &self.young].into_iter().find_map(|table| table.find(widen(hash), same)).map(|entry| entry.1)
    }

    /// `None` if there is no memory for it.
    fn insert(&mut self, hash: u32, string: Ref) -> Option<()> {
        insert(if string.is_young() { &mut self.young } else { &mut self.old }, (hash, string))
    }
}

fn insert(table: &mut HashTable<(u32, Ref)>, entry: (u32, Ref)) -> Option<()> {
    table.try_reserve(1, |entry| widen(entry.0)).ok()?;
    table.insert_unique(widen(entry.0), entry, |entry| widen(entry.0));
    Some(())
}

impl InternedStrings {
    pub(crate) fn sweep(&self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let Generations { young, old } = &mut *self.0.lock();
        let survives = |(_, string): &mut (u32, Ref)| survivor(*string).map(|moved| *string = moved).is_some();
        if phase != Phase::Minor {
            old.retain(survives);
        }
        // A string that the old table has no room for stays in the young one, which does no harm.
        young.retain(|entry| survives(entry) && (entry.1.is_young() || insert(old, *entry).is_none()));
        if young.is_empty() {
            *young = HashTable::new();
        }
    }
}

impl Thread {
    fn string_of(&self, (coder, bytes): Contents) -> Result<Object> {
        let known = vm().known();
        let value = self.new_array(known.primitive_array(ElementType::Byte), bytes.len())?;
        value.with_bytes(|copy| copy.copy_from_slice(bytes));
        self.wrap_string(value, coder == LATIN1)
    }

    /// Makes a string that takes over a `byte[]` of Latin-1, or of UTF-16 with a character that needs it.
    #[inline]
    pub fn wrap_string(&self, value: Object, is_latin1: bool) -> Result<Object> {
        let known = vm().known();
        let string = self.new_instance(known.string)?;
        string.set_object(known.string_value, value);
        string.set(known.string_coder, if is_latin1 { LATIN1 } else { UTF16 });
        Ok(string)
    }

    /// Makes a string from Rust text.
    pub fn new_string(&self, text: &str) -> Result<Object> {
        if text.is_ascii() {
            self.string_of((LATIN1, text.as_bytes()))
        } else {
            self.new_string_utf16(text.encode_utf16())
        }
    }

    /// Makes a string from UTF-16 code units.
    pub fn new_string_utf16(&self, units: impl Iterator<Item = u16> + Clone + Send) -> Result<Object> {
        let (length, is_latin1) =
            units.clone().fold((0, true), |(length, fits), unit| (length + 1, fits && unit < 0x100));
        let value = self.new_array(vm().known().primitive_array(ElementType::Byte), length << u8::from(!is_latin1))?;
        value.with_bytes(|bytes| match is_latin1 {
            true => bytes.iter_mut().zip(units).for_each(|(byte, unit)| *byte = unit as u8),
            false => bytes.as_chunks_mut().0.iter_mut().zip(units).for_each(|(pair, unit)| *pair = unit.to_ne_bytes()),
        });
        self.wrap_string(value, is_latin1)
    }

    /// Makes a string from modified UTF-8.
    pub fn new_string_mutf8(&self, text: &[u8]) -> Result<Object> {
        if text.is_ascii() { self.string_of((LATIN1, text)) } else { self.new_string_utf16(mutf8::utf16_units(text)) }
    }

    /// The interned string for a text in modified UTF-8.
    pub fn intern_mutf8(&self, text: &[u8]) -> Result<Object> {
        let contents = (LATIN1, text);
        let known = text.is_ascii().then(|| vm().universe.strings.0.lock().find(hash_of(contents), contents));
        match known.flatten().and_then(|string| self.handle(string)) {
            Some(string) => Ok(string),
            None => self.intern(self.new_string_mutf8(text)?),
        }
    }

    /// `String.intern`.
    pub fn intern(&self, string: Object) -> Result<Object> {
        let interned = with_contents(string.raw(), |contents| {
            let hash = hash_of(contents);
            let mut tables = vm().universe.strings.0.lock();
            tables.find(hash, contents).or_else(|| tables.insert(hash, string.raw()).map(|()| string.raw()))
        });
        interned.and_then(|it| self.handle(it)).ok_or_else(|| self.throw_out_of_memory("no memory to intern a string"))
    }
}

impl Object {
    /// Lends out the bytes of a string, and whether they are Latin-1 rather than UTF-16.
    pub fn with_string_bytes<T>(self, work: impl FnOnce(&[u8], bool) -> T + Send) -> T {
        assert!(self.class() == vm().known().string, "{self:?} is a string");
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
