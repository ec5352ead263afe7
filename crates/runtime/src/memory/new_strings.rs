//! Making and interning `java.lang.String` objects.

use classfile::{ElementType, mutf8};

use super::{allocation, exhaustion};
use crate::object::string::{Contents, LATIN1, UTF16, with_contents};
use crate::{Object, Result, Thread, hash_of, vm};

fn string_of(thread: &Thread, (coder, bytes): Contents) -> Result<Object> {
    let known = vm().known();
    let value = allocation::new_array(thread, known.primitive_array(ElementType::Byte), bytes.len())?;
    value.with_bytes(|copy| copy.copy_from_slice(bytes));
    wrap_string(thread, value, coder == LATIN1)
}

/// Makes a string that takes over a `byte[]` of Latin-1, or of UTF-16 with a character that needs it.
#[inline]
pub fn wrap_string(thread: &Thread, value: Object, is_latin1: bool) -> Result<Object> {
    let known = vm().known();
    let string = allocation::new_instance(thread, known.string)?;
    string.set_object(known.string_value, value);
    string.set(known.string_coder, if is_latin1 { LATIN1 } else { UTF16 });
    Ok(string)
}

/// Makes a string from Rust text.
pub fn new_string(thread: &Thread, text: &str) -> Result<Object> {
    if text.is_ascii() {
        string_of(thread, (LATIN1, text.as_bytes()))
    } else {
        new_string_utf16(thread, text.encode_utf16())
    }
}

/// Makes a string from UTF-16 code units.
pub fn new_string_utf16(thread: &Thread, units: impl Iterator<Item = u16> + Clone + Send) -> Result<Object> {
    let (length, is_latin1) = units.clone().fold((0, true), |(length, fits), unit| (length + 1, fits && unit < 0x100));
    let value =
        allocation::new_array(thread, vm().known().primitive_array(ElementType::Byte), length << u8::from(!is_latin1))?;
    value.with_bytes(|bytes| match is_latin1 {
        true => bytes.iter_mut().zip(units).for_each(|(byte, unit)| *byte = unit as u8),
        false => bytes.as_chunks_mut().0.iter_mut().zip(units).for_each(|(pair, unit)| *pair = unit.to_ne_bytes()),
    });
    wrap_string(thread, value, is_latin1)
}

/// Makes a string from modified UTF-8.
pub fn new_string_mutf8(thread: &Thread, text: &[u8]) -> Result<Object> {
    if text.is_ascii() { string_of(thread, (LATIN1, text)) } else { new_string_utf16(thread, mutf8::utf16_units(text)) }
}

/// The interned string for a text in modified UTF-8.
pub fn intern_mutf8(thread: &Thread, text: &[u8]) -> Result<Object> {
    let contents = (LATIN1, text);
    let known = text.is_ascii().then(|| vm().universe.strings.0.lock().find(hash_of(contents), contents));
    match known.flatten().and_then(|string| thread.keep(string)) {
        Some(string) => Ok(string),
        None => intern(thread, new_string_mutf8(thread, text)?),
    }
}

/// `String.intern`.
pub fn intern(thread: &Thread, string: Object) -> Result<Object> {
    let string = string.raw();
    let interned = with_contents(string, |contents| {
        let hash = hash_of(contents);
        let mut tables = vm().universe.strings.0.lock();
        tables.find(hash, contents).or_else(|| tables.insert(hash, string).map(|()| string))
    });
    interned
        .and_then(|it| thread.keep(it))
        .ok_or_else(|| exhaustion::throw_out_of_memory(thread, "no memory to intern a string"))
}
