//! Feeding data of any length to algorithms that work in blocks.

use runtime::Thread;

use crate::array::{Array, PIECE};
use crate::declare::{Outcome, require};

/// Gives `absorb` the whole blocks of the first `filled` bytes of `buffer` followed by `data`. The buffer is one block
/// long and keeps the rest, whose length is returned.
#[inline]
pub(super) fn absorb_buffered(
    thread: &Thread,
    (buffer, filled): (Array<u8>, i32),
    mut data: Array<u8>,
    mut absorb: impl FnMut(&[u8]) + Send,
) -> Outcome<i32> {
    let block = buffer.len();
    require((0..block as i32).contains(&filled))?;
    if filled > 0 {
        let room = buffer.skip(filled as usize);
        room.take(data.len()).copy_from(data.take(room.len()));
        if data.len() < room.len() {
            return Ok(filled + data.len() as i32);
        }
        buffer.read(&mut absorb);
        data = data.skip(room.len());
    }
    let rest = data.skip(data.len() - data.len() % block);
    data.take(data.len() - rest.len()).pieces(thread, 1024 * block).for_each(|(_, piece)| piece.read(&mut absorb));
    buffer.take(rest.len()).copy_from(rest);
    Ok(rest.len() as i32)
}

/// The input and the output of a cipher. They are equally long, and may be the same.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    input: Array<u8>,
    output: Array<u8>,
}

impl Transfer {
    /// From the parameters that the library's ciphers take.
    #[inline]
    pub fn new(input: Array<u8>, from: i32, length: i32, output: Array<u8>, to: i32) -> Outcome<Self> {
        let (input, output) = (input.part(from, length)?, output.part(to, length)?);
        require(!output.overtakes(input)).map(|()| Self { input, output })
    }

    pub fn len(self) -> usize {
        self.input.len()
    }

    /// The first `count` bytes, or all if there are fewer, and the rest.
    pub fn split_at(self, count: usize) -> (Self, Self) {
        let first = Self { input: self.input.take(count), output: self.output.take(count) };
        (first, Self { input: self.input.skip(count), output: self.output.skip(count) })
    }

    /// Copies the input to the output, where `transform` changes it. Each piece but the last is whole blocks.
    #[inline]
    pub fn run(self, thread: &Thread, mut transform: impl FnMut(&mut [u8]) + Send) {
        for (at, piece) in self.output.pieces(thread, PIECE) {
            piece.copy_from(self.input.skip(at).take(PIECE));
            piece.change(&mut transform);
        }
    }

    /// Combines the input with `key_stream`, which is at least as long and shorter than a piece.
    pub fn xor(self, thread: &Thread, key_stream: &[u8]) {
        self.run(thread, |bytes| bytes.iter_mut().zip(key_stream).for_each(|(byte, key)| *byte ^= key));
    }
}
