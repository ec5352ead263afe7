//! JNI's functions on strings. C always gets a copy.

use std::ops::Range;

use bridge::c_heap;
use classfile::mutf8;
use runtime::{Object, Result, Thread, allocate, exceptions, strings};

use crate::arrays::range_within;
use crate::boundary::Text;
use crate::c_data::{CArray, Handle, Out};

/// `NewString`.
pub(crate) fn new(thread: &Thread, units: CArray<u16>, length: i32) -> Result<Object> {
    strings::new_string_utf16(thread, units.read(allocate::array_length(thread, length)?))
}

/// `NewStringUTF`.
pub(crate) fn new_utf(thread: &Thread, text: Option<Text>) -> Result<Option<Object>> {
    text.map(|text| strings::new_string_mutf8(thread, text)).transpose()
}

/// `GetStringLength`.
pub(crate) fn length(_: &Thread, string: Object) -> usize {
    string.with_units(|units| units.len())
}

/// `GetStringUTFLength`.
pub(crate) fn utf_length(thread: &Thread, string: Object) -> i32 {
    long_utf_length(thread, string).try_into().unwrap_or(i32::MAX)
}

/// `GetStringUTFLengthAsLong`.
pub(crate) fn long_utf_length(_: &Thread, string: Object) -> usize {
    string.with_units(|units| units.map(mutf8::encoded_length).sum())
}

/// `GetStringChars` and `GetStringCritical`. Libraries rely on the terminator that HotSpot adds.
pub(crate) fn chars(thread: &Thread, string: Object, is_copy: Out<bool>) -> Result<*mut u16> {
    is_copy.set(true);
    string.with_units(|units| CArray::allocate(units.len(), units)).ok_or_else(|| c_heap::exhausted(thread))
}

/// `GetStringUTFChars`.
pub(crate) fn utf_chars(thread: &Thread, string: Object, is_copy: Out<bool>) -> Result<*mut u8> {
    is_copy.set(true);
    let length = long_utf_length(thread, string);
    string
        .with_units(|units| CArray::allocate(length, units.flat_map(mutf8::unit_bytes)))
        .ok_or_else(|| c_heap::exhausted(thread))
}

/// `ReleaseStringChars` and its kin.
pub(crate) fn release(_: &Thread, _: Handle, copy: CArray<u8>) {
    copy.free();
}

fn checked_range(thread: &Thread, string: Object, start: i32, count: i32) -> Result<Range<usize>> {
    range_within(start, count, length(thread, string))
        .ok_or_else(|| exceptions::throw_optional(thread, "java/lang/StringIndexOutOfBoundsException", None))
}

/// `GetStringRegion`.
pub(crate) fn region(thread: &Thread, string: Object, start: i32, count: i32, buffer: CArray<u16>) -> Result<()> {
    let range = checked_range(thread, string, start, count)?;
    string.with_units(|units| buffer.write(units.part(range)));
    Ok(())
}

/// `GetStringUTFRegion`. Like HotSpot's, it adds a terminator.
pub(crate) fn utf_region(thread: &Thread, string: Object, start: i32, count: i32, buffer: CArray<u8>) -> Result<()> {
    let range = checked_range(thread, string, start, count)?;
    if !buffer.is_null() {
        string.with_units(|units| buffer.write(units.part(range).flat_map(mutf8::unit_bytes).chain([0])));
    }
    Ok(())
}
