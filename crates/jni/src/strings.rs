//! JNI's functions on strings. C always gets a copy.

use std::ops::Range;

use bridge::c_heap;
use classfile::mutf8;
use runtime::{Object, Result, Thread};

use crate::arrays::{copy_for_c, range_within};
use crate::boundary::{Handle, Out, Text};

/// `NewString`.
pub(crate) fn new(thread: &Thread, units: *const u16, length: i32) -> Result<Object> {
    let units = units as usize;
    // SAFETY: C passes that many code units, which need not be aligned.
    let unit = |index| unsafe { (units as *const u16).add(index).read_unaligned() };
    thread.new_string_utf16((0..thread.array_length(length)?).map(unit))
}

/// `NewStringUTF`.
pub(crate) fn new_utf(thread: &Thread, text: Option<Text>) -> Result<Option<Object>> {
    text.map(|text| thread.new_string_mutf8(text)).transpose()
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
    string.with_units(|units| copy_for_c(units.len(), units)).ok_or_else(|| c_heap::exhausted(thread))
}

/// `GetStringUTFChars`.
pub(crate) fn utf_chars(thread: &Thread, string: Object, is_copy: Out<bool>) -> Result<*mut u8> {
    is_copy.set(true);
    let length = long_utf_length(thread, string);
    string
        .with_units(|units| copy_for_c(length, units.flat_map(mutf8::unit_bytes)))
        .ok_or_else(|| c_heap::exhausted(thread))
}

/// `ReleaseStringChars` and its kin.
pub(crate) fn release(_: &Thread, _: Handle, copy: *mut libc::c_void) {
    // SAFETY: C passes null or what `copy_for_c` made, once.
    unsafe { libc::free(copy) }
}

fn checked_range(thread: &Thread, string: Object, start: i32, count: i32) -> Result<Range<usize>> {
    range_within(start, count, length(thread, string))
        .ok_or_else(|| thread.throw_optional("java/lang/StringIndexOutOfBoundsException", None))
}

/// Writes `items` to C's buffer, which need not be aligned.
fn write_all<T>(buffer: usize, items: impl Iterator<Item = T>) {
    // SAFETY: C's buffer has room for the region.
    items.enumerate().for_each(|(index, item)| unsafe { (buffer as *mut T).add(index).write_unaligned(item) });
}

/// `GetStringRegion`.
pub(crate) fn region(thread: &Thread, string: Object, start: i32, count: i32, buffer: usize) -> Result<()> {
    let range = checked_range(thread, string, start, count)?;
    string.with_units(|units| write_all(buffer, units.part(range)));
    Ok(())
}

/// `GetStringUTFRegion`. Like HotSpot's, it adds a terminator.
pub(crate) fn utf_region(thread: &Thread, string: Object, start: i32, count: i32, buffer: usize) -> Result<()> {
    let range = checked_range(thread, string, start, count)?;
    if buffer != 0 {
        string.with_units(|units| write_all(buffer, units.part(range).flat_map(mutf8::unit_bytes).chain([0])));
    }
    Ok(())
}
