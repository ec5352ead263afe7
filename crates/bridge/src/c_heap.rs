//! Memory outside the Java heap, of a size that the program chose. Running out of it throws `OutOfMemoryError`,
//! where a plain `Vec` or `String` would end the process.

use runtime::{Number, Object, Result, Thread, Thrown, exceptions};

/// The most bytes in a name or a descriptor (JVMS §4.11).
const MAX_SYMBOL_LENGTH: usize = u16::MAX as usize;

/// Throws for an allocation that failed.
pub fn exhausted(thread: &Thread) -> Thrown {
    exceptions::throw(thread, exceptions::OUT_OF_MEMORY, "C heap space")
}

/// An empty vector with room for `capacity` items.
pub fn with_capacity<T>(thread: &Thread, capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map(|()| items).map_err(|_| exhausted(thread))
}

/// `Iterator::collect`. It has no thread to throw on, so that it can run while the world is stopped.
pub fn try_collect<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    let mut all = Vec::new();
    for item in items {
        all.try_reserve(1).ok()?;
        all.push(item);
    }
    Some(all)
}

/// `Iterator::collect`.
pub fn collect<T>(thread: &Thread, items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    try_collect(items).ok_or_else(|| exhausted(thread))
}

/// `to_vec`.
pub fn copy_slice<T: Copy>(thread: &Thread, items: &[T]) -> Result<Vec<T>> {
    let mut copy = with_capacity(thread, items.len())?;
    copy.extend_from_slice(items);
    Ok(copy)
}

/// The elements of a primitive array.
pub fn copy_elements<T: Number>(thread: &Thread, array: Object) -> Result<Vec<T>> {
    let mut copy = with_capacity(thread, array.length())?;
    array.read_elements(|elements| copy.extend_from_slice(elements));
    Ok(copy)
}

/// A string as Rust text. Lone surrogates become U+FFFD.
pub fn text(thread: &Thread, string: Object) -> Result<String> {
    let text = string.with_units(|units| {
        let characters = char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        let mut text = String::new();
        text.try_reserve_exact(characters.clone().map(char::len_utf8).sum()).ok()?;
        text.extend(characters);
        Some(text)
    });
    text.ok_or_else(|| exhausted(thread))
}

/// A string in modified UTF-8, unless it is too long for a class file to have it as a name.
pub fn symbol(string: Object) -> Option<Vec<u8>> {
    if string.with_units(|units| units.len()) > MAX_SYMBOL_LENGTH {
        return None;
    }
    Some(string.to_mutf8()).filter(|symbol| symbol.len() <= MAX_SYMBOL_LENGTH)
}
