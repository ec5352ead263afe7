//! Modified UTF-8 (JVMS §4.4.7): UTF-16 code units in one to three bytes each, with NUL in two.

use std::borrow::Cow;

use crate::major::JAVA_1_4;

const REPLACEMENT: u16 = 0xFFFD;

/// Splits off the first code unit and gives its length in bytes; `None` if it is malformed.
#[inline]
fn first_unit(bytes: &[u8]) -> Option<(u16, usize)> {
    let low = |byte: u8| u16::from(byte & 0x3F);
    match *bytes {
        [a @ 0x01..=0x7F, ..] => Some((a.into(), 1)),
        [a @ 0xC0..=0xDF, b @ 0x80..=0xBF, ..] => Some((low(a) << 6 | low(b), 2)),
        [a @ 0xE0..=0xEF, b @ 0x80..=0xBF, c @ 0x80..=0xBF, ..] => Some((low(a) << 12 | low(b) << 6 | low(c), 3)),
        _ => None,
    }
}

/// How many bytes a code unit takes.
#[inline]
pub fn encoded_length(unit: u16) -> usize {
    match unit {
        0x01..=0x7F => 1,
        0 | 0x80..=0x7FF => 2,
        _ => 3,
    }
}

/// The UTF-16 code units of a text. A malformed byte becomes U+FFFD.
pub fn utf16_units(mut bytes: &[u8]) -> impl Iterator<Item = u16> + Clone {
    std::iter::from_fn(move || {
        let (unit, length) = first_unit(bytes).unwrap_or((REPLACEMENT, 1));
        bytes = bytes.get(length..)?;
        Some(unit)
    })
}

/// Encodes one code unit.
#[inline]
pub fn unit_bytes(unit: u16) -> impl Iterator<Item = u8> {
    let tail = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
    let length = encoded_length(unit);
    let bytes = match length {
        1 => [unit as u8, 0, 0],
        2 => [0xC0 | (unit >> 6) as u8, tail(0), 0],
        _ => [0xE0 | (unit >> 12) as u8, tail(6), tail(0)],
    };
    bytes.into_iter().take(length)
}

/// Encodes UTF-16 code units.
pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
    units.into_iter().flat_map(unit_bytes).collect()
}

/// Encodes a Rust string, which needs a copy only if it has a NUL or a character beyond U+FFFF.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if text.bytes().all(|byte| (0x01..0xF0).contains(&byte)) {
        Cow::Borrowed(text.as_bytes())
    } else {
        Cow::Owned(from_utf16(text.encode_utf16()))
    }
}

/// The text as a Rust string. Lone surrogates and malformed bytes become U+FFFD.
pub fn to_string_lossy(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(String::from_utf16_lossy(&utf16_units(bytes).collect::<Vec<_>>())),
    }
}

/// Whether the bytes are well formed in a class file of this major version. Old ones may spell a unit with more bytes
/// than it needs.
#[inline]
pub fn is_valid(mut bytes: &[u8], major: u16) -> bool {
    // A fold without an early exit is vectorised.
    if bytes.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0)) {
        return true;
    }
    while let Some((unit, length)) = first_unit(bytes) {
        if length != encoded_length(unit) && major >= JAVA_1_4 {
            return false;
        }
        bytes = &bytes[length..];
    }
    bytes.is_empty()
}
