//! Strings from the bytes of paths, arguments and variables, which are in the locale's encoding.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;

use runtime::{Object, Result, Thread, allocate, strings, vm};

/// Makes a string from such bytes.
pub type Decoder = fn(&Thread, &[u8]) -> Result<Object>;

static DECODER: OnceLock<Decoder> = OnceLock::new();

/// Only the JDK's C code can decode before the library has booted. Whoever loads that provides the decoder.
pub fn set_decoder(decoder: Decoder) {
    DECODER.get_or_init(|| decoder);
}

/// Makes one string.
pub fn os_string(thread: &Thread, text: &OsStr) -> Result<Object> {
    match DECODER.get() {
        Some(decode) if !text.is_ascii() => decode(thread, text.as_bytes()),
        _ => strings::new_string_mutf8(thread, text.as_bytes()),
    }
}

/// Makes a `String[]` with [`os_string`].
pub fn os_strings(thread: &Thread, texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Object> {
    let strings = texts.into_iter().map(|text| os_string(thread, text.as_ref()).map(Some));
    allocate::new_object_array(thread, vm().known().string, &strings.collect::<Result<Vec<_>>>()?)
}
