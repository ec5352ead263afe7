//! Decompression of data whose size is known beforehand.

use std::cell::Cell;

use zlib_rs::{Inflate, InflateFlush};

use crate::error::{Cause, checked_size, zeroed_buffer};

/// What surrounds a deflate stream.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    /// Nothing, as in a jar.
    Raw,
    /// A zlib header and checksum, as in an image.
    Zlib,
}

const WINDOW_BITS: u8 = 15;

thread_local! {
    // Setting up an inflater costs about as much as inflating a small class.
    static SPARE_INFLATER: Cell<Option<Inflate>> = const { Cell::new(None) };
}

/// Inflates `input` to exactly `size` bytes. A stream that holds more is cut there, as the JDK does.
pub(crate) fn inflate(input: &[u8], framing: Framing, size: u64) -> Result<Vec<u8>, Cause> {
    let mut output = zeroed_buffer(checked_size(size)?)?;
    // C code may load classes while its thread ends, when the spare is gone.
    let spare = SPARE_INFLATER.try_with(Cell::take).ok().flatten();
    let mut inflater = spare.unwrap_or_else(|| Inflate::new(false, WINDOW_BITS));
    inflater.reset(framing == Framing::Zlib);
    if let Err(error) = inflater.decompress(input, &mut output, InflateFlush::Finish) {
        let detail = inflater.error_message().unwrap_or(error.as_str());
        return Err(format!("its compressed data is damaged ({detail})").into());
    }
    let inflated = inflater.total_out();
    _ = SPARE_INFLATER.try_with(|spare| spare.set(Some(inflater)));
    if inflated != size {
        return Err(format!("its compressed data ends after {inflated} of {size} bytes").into());
    }
    Ok(output)
}
