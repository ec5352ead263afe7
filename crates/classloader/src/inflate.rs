//! Decompression of data whose size is known beforehand.

use std::cell::RefCell;

use zlib_rs::{Inflate, InflateFlush};

use crate::error::checked_size;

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
    static INFLATER: RefCell<Inflate> = RefCell::new(Inflate::new(false, WINDOW_BITS));
}

/// Inflates `input` to exactly `size` bytes. A stream that holds more is cut there, as the JDK does.
pub(crate) fn inflate(input: &[u8], framing: Framing, size: u64) -> Result<Vec<u8>, String> {
    let mut output = vec![0; checked_size(size)?];
    INFLATER.with_borrow_mut(|inflater| {
        inflater.reset(framing == Framing::Zlib);
        if let Err(error) = inflater.decompress(input, &mut output, InflateFlush::Finish) {
            return Err(format!(
                "its compressed data is damaged ({})",
                inflater.error_message().unwrap_or(error.as_str())
            ));
        }
        match inflater.total_out() {
            inflated if inflated == size => Ok(output),
            inflated => Err(format!("its compressed data ends after {inflated} of {size} bytes")),
        }
    })
}
