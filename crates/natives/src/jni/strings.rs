//! JNI's functions on strings. C always gets a copy.

use classfile::mutf8;
use runtime::{Object, Result, Thread, exceptions};

use super::arrays::{copy_for_c, range_within};
use super::boundary::{Handle, Out, Text};

/// `NewString`.
pub(super) fn new(thread: &Thread, units: *const u16, length: i32) -> Result<Object> {
    // SAFETY: C passes that many code units, which need not be aligned.
    let unit = |index| unsafe { units.add(index).read_unaligned() };
    thread.new_string_utf16((0..thread.array_length(length)?).map(unit))
}

/// `NewStringUTF`.
pub(super) fn new_utf(thread: &Thread, text: Option<Text>) -> Result<Option<Object>> {
    text.map(|text| thread.new_string_mutf8(text)).transpose()
}

/// `GetStringLength`.
pub(super) fn length(_: &Thread, string: Object) -> usize {
    string.with_string_bytes(|bytes, is_latin1| bytes.len() >> u8::from(!is_latin1))
}

/// `GetStringUTFLength`.
pub(super) fn utf_length(thread: &Thread, string: Object) -> i32 {
    long_utf_length(thread, string).try_into().unwrap_or(i32::MAX)
}

/// `GetStringUTFLengthAsLong`.
pub(super) fn long_utf_length(_: &Thread, string: Object) -> usize {
    string.to_mutf8().len()
}

/// `GetStringChars` and `GetStringCritical`. Libraries rely on the terminator that HotSpot adds.
pub(super) fn chars(thread: &Thread, string: Object, is_copy: Out<bool>) -> Result<*mut u16> {
    is_copy.set(true);
    copy_for_c(&string.to_utf16()).ok_or_else(|| thread.throw(exceptions::OUT_OF_MEMORY, "C heap space"))
}

/// `GetStringUTFChars`.
pub(super) fn utf_chars(thread: &Thread, string: Object, is_copy: Out<bool>) -> Result<*mut u8> {
    is_copy.set(true);
    copy_for_c(&string.to_mutf8()).ok_or_else(|| thread.throw(exceptions::OUT_OF_MEMORY, "C heap space"))
}

/// `ReleaseStringChars` and its kin.
pub(super) fn release(_: &Thread, _: Handle, copy: *mut libc::c_void) {
    // SAFETY: C passes null or what `copy_for_c` made, once.
    unsafe { libc::free(copy) }
}

fn units_in(thread: &Thread, string: Object, start: i32, count: i32) -> Result<Vec<u16>> {
    let range = range_within(start, count, length(thread, string))
        .ok_or_else(|| thread.throw_optional("java/lang/StringIndexOutOfBoundsException", None))?;
    Ok(string.with_string_bytes(|bytes, is_latin1| match is_latin1 {
        true => bytes[range].iter().map(|&byte| byte.into()).collect(),
        false => bytes.as_chunks().0[range].iter().map(|&pair| u16::from_ne_bytes(pair)).collect(),
    }))
}

/// `GetStringRegion`.
pub(super) fn region(thread: &Thread, string: Object, start: i32, count: i32, buffer: *mut u8) -> Result<()> {
    let units = units_in(thread, string, start, count)?;
    // SAFETY: C's buffer has room for the region.
    unsafe { buffer.copy_from_nonoverlapping(units.as_ptr().cast(), size_of_val(&*units)) };
    Ok(())
}

/// `GetStringUTFRegion`.
pub(super) fn utf_region(thread: &Thread, string: Object, start: i32, count: i32, buffer: *mut u8) -> Result<()> {
    let mut text = mutf8::from_utf16(units_in(thread, string, start, count)?);
    text.push(0);
    if !buffer.is_null() {
        // SAFETY: C's buffer has room for the region and, as HotSpot writes one, its terminator.
        unsafe { buffer.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
    }
    Ok(())
}
