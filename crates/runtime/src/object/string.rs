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
        let bytes =
            std::slice::from_raw_parts(value.pointer(heap::ARRAY_ELEMENTS_OFFSET), value.array_length() as usize);
        work((string.read(known.string_coder.bytes()), bytes))
    }
}

/// Encodes code units as a `String` does: one byte each if all of them fit.
fn encode(units: impl Iterator<Item = u16> + Clone) -> (i8, Vec<u8>) {
    if units.clone().all(|unit| unit < 0x100) {
        (LATIN1, units.map(|unit| unit as u8).collect())
    } else {
        (UTF16, units.flat_map(u16::to_ne_bytes).collect())
    }
}

/// Lends out modified UTF-8 in a string's encoding.
fn with_decoded<T>(text: &[u8], work: impl FnOnce(Contents) -> T) -> T {
    if text.is_ascii() {
        return work((LATIN1, text));
    }
    let (coder, bytes) = encode(mutf8::utf16_units(text));
    work((coder, &bytes))
}

impl Generations {
    fn find(&self, hash: u32, contents: Contents) -> Option<Ref> {
        let same = |&(other, string): &(u32, Ref)| other == hash && with_contents(string, |other| other == contents);
        [&self.old, &self.young].into_iter().find_map(|table| table.find(widen(hash), same)).map(|entry| entry.1)
    }

    fn insert(&mut self, hash: u32, string: Ref) {
        let table = if string.is_young() { &mut self.young } else { &mut self.old };
        table.insert_unique(widen(hash), (hash, string), |entry| widen(entry.0));
    }
}

impl InternedStrings {
    pub(crate) fn sweep(&self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let mut tables = self.0.lock();
        if phase != Phase::Minor {
            tables.old.retain(|(_, string)| survivor(*string).map(|moved| *string = moved).is_some());
        }
        for (hash, string) in std::mem::take(&mut tables.young) {
            if let Some(moved) = survivor(string) {
                tables.insert(hash, moved);
            }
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
    pub fn new_string_utf16(&self, units: impl Iterator<Item = u16> + Clone) -> Result<Object> {
        let (coder, bytes) = encode(units);
        self.string_of((coder, &bytes))
    }

    /// Makes a string from modified UTF-8.
    pub fn new_string_mutf8(&self, text: &[u8]) -> Result<Object> {
        with_decoded(text, |contents| self.string_of(contents))
    }

    /// The interned string for a text in modified UTF-8.
    pub fn intern_mutf8(&self, text: &[u8]) -> Result<Object> {
        with_decoded(text, |contents| {
            let known = vm().universe.strings.0.lock().find(hash_of(contents), contents);
            match known.and_then(|string| self.handle(string)) {
                Some(string) => Ok(string),
                None => Ok(self.intern(self.string_of(contents)?)),
            }
        })
    }

    /// `String.intern`.
    pub fn intern(&self, string: Object) -> Object {
        let earlier = with_contents(string.raw(), |contents| {
            let hash = hash_of(contents);
            let mut tables = vm().universe.strings.0.lock();
            tables.find(hash, contents).or_else(|| {
                tables.insert(hash, string.raw());
                None
            })
        });
        earlier.and_then(|earlier| self.handle(earlier)).unwrap_or(string)
    }
}

impl Object {
    /// Lends out the bytes of a string, and whether they are Latin-1 rather than UTF-16.
    pub fn with_string_bytes<T>(self, work: impl FnOnce(&[u8], bool) -> T + Send) -> T {
        assert!(self.class() == vm().known().string, "{self:?} is a string");
        with_contents(self.raw(), |(coder, bytes)| work(bytes, coder == LATIN1))
    }

    /// The code units of a string.
    pub fn to_utf16(self) -> Vec<u16> {
        self.with_string_bytes(|bytes, latin1| match latin1 {
            true => bytes.iter().map(|&byte| byte.into()).collect(),
            false => bytes.as_chunks().0.iter().map(|&pair| u16::from_ne_bytes(pair)).collect(),
        })
    }

    /// A string in modified UTF-8.
    pub fn to_mutf8(self) -> Vec<u8> {
        let plain = self.with_string_bytes(|bytes, latin1| {
            (latin1 && bytes.is_ascii() && !bytes.contains(&0)).then(|| bytes.to_vec())
        });
        plain.unwrap_or_else(|| mutf8::from_utf16(self.to_utf16()))
    }

    /// A string as Rust text. Lone surrogates become U+FFFD.
    pub fn to_text(self) -> String {
        String::from_utf16_lossy(&self.to_utf16())
    }
}
