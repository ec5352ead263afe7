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
    pub fn new_string_utf16(&self, units: impl Iterator<Item = u16> + Clone) -> Result<Object> {
        let (length, is_latin1) =
            units.clone().fold((0, true), |(length, all), unit| (length + 1, all && unit < 0x100));
        let bytes = if is_latin1 { length } else { 2 * length };
        let value = self.new_array(vm().known().primitive_array(ElementType::Byte), bytes)?;
        for (index, unit) in units.enumerate() {
            value.with_bytes(|bytes| match is_latin1 {
                true => bytes[index] = unit as u8,
                false => bytes[2 * index..][..2].copy_from_slice(&unit.to_ne_bytes()),
            });
        }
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

    /// The start of a string, for a message: however long the program has made it, this takes little memory.
    pub fn to_message(self) -> String {
        const LONGEST: usize = 1 << 16;
        self.with_string_bytes(|bytes, latin1| match latin1 {
            true => bytes.iter().take(LONGEST).map(|&byte| char::from(byte)).collect(),
            false => {
                let units = bytes.as_chunks().0.iter().take(LONGEST).map(|&pair| u16::from_ne_bytes(pair));
                char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
            }
        })
    }

    /// A string as Rust text. Lone surrogates become U+FFFD.
    pub fn to_text(self) -> String {
        String::from_utf16_lossy(&self.to_utf16())
    }
}
