//! MD5, SHA-1, SHA-2 and SHA-3. The library's objects keep the state between calls.

use bytemuck::{cast_slice, cast_slice_mut};
use runtime::{KnownMethod, Object, Thread};

use super::stream::absorb_buffered;
use crate::array::Array;
use crate::declare::{ClassRoutines, Outcome, Required, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "sun/security/provider/DigestBase" { "engineUpdate([BII)V" => update, "engineDigest([BII)I" => finish }
    "sun/security/provider/MD5" { "implCompress0([BI)V" => compress_block }
    "sun/security/provider/SHA" { "implCompress0([BI)V" => compress_block }
    "sun/security/provider/SHA2" { "implCompress0([BI)V" => compress_block }
    "sun/security/provider/SHA5" { "implCompress0([BI)V" => compress_block }
    "sun/security/provider/SHA3" {
        "implCompress0([BI)V" => compress_block,
        "keccak()V" => |thread: &Thread, this| permute(thread, State::of(thread, this)?.array),
        "keccak([J)V" => |thread: &Thread, lanes: Array<u64>| permute(thread, lanes.cast()),
    }
};

const BASE: &str = "sun/security/provider/DigestBase";
static BUFFER: Field = Field::new(BASE, "buffer");
static FILLED: Field = Field::new(BASE, "bufOfs");
static DIGEST_LENGTH: Field = Field::new(BASE, "digestLength");
/// The length of the message so far, or -1 after the digest was taken.
static PROCESSED: Field = Field::new(BASE, "bytesProcessed");
static RESET: KnownMethod = KnownMethod::new(BASE, "engineReset", "()V");

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Md5,
    Sha1,
    Sha256,
    Sha512,
    Sha3,
}

/// The field that has each family's state, and the bytes of that.
static STATES: [(Family, Field, usize); 5] = [
    (Family::Sha256, Field::new("sun/security/provider/SHA2", "state"), 32),
    (Family::Sha1, Field::new("sun/security/provider/SHA", "state"), 20),
    (Family::Md5, Field::new("sun/security/provider/MD5", "state"), 16),
    (Family::Sha512, Field::new("sun/security/provider/SHA5", "state"), 64),
    (Family::Sha3, Field::new("sun/security/provider/SHA3", "state"), 200),
];

/// The state of a digest, copied out of its array.
struct State {
    /// An `int[]`, a `long[]` or, for SHA-3 on older JDKs, the lanes as a `byte[]`.
    array: Array<u8>,
    /// One block long.
    buffer: Array<u8>,
    compressor: Compressor,
}

struct Compressor {
    family: Family,
    block: usize,
    words: [u64; 25],
}

impl State {
    #[inline]
    fn of(thread: &Thread, digest: Object) -> Outcome<Self> {
        let with_state =
            |(family, field, size): &(_, Field, usize)| Some((*family, field.follow(thread, digest).ok()?, *size));
        let (family, array, size) = STATES.iter().find_map(with_state).required()?;
        let (array, buffer): (_, Array<u8>) = (Array::bytes_of(array)?, BUFFER.follow(thread, digest)?);
        require(array.len() == size)?;
        let mut words = [0; 25];
        array.read(|bytes| cast_slice_mut(&mut words)[..size].copy_from_slice(bytes));
        Ok(Self { array, buffer, compressor: Compressor { family, block: buffer.len(), words } })
    }

    fn save(&self) {
        self.array.store(&cast_slice(&self.compressor.words)[..self.array.len()]);
    }
}

impl Compressor {
    fn start<T: bytemuck::Pod, const N: usize>(&mut self) -> &mut [T; N] {
        cast_slice_mut(&mut self.words).first_chunk_mut().expect("SHA-3 has the largest state")
    }

    fn absorb(&mut self, blocks: &[u8]) {
        match self.family {
            Family::Md5 => md5::block_api::compress(self.start(), blocks.as_chunks().0),
            Family::Sha1 => sha1::block_api::compress(self.start(), blocks.as_chunks().0),
            Family::Sha256 => sha2::block_api::compress256(self.start(), blocks.as_chunks().0),
            Family::Sha512 => sha2::block_api::compress512(self.start(), blocks.as_chunks().0),
            Family::Sha3 => keccak::Keccak::new().with_f1600(|permute| {
                for block in blocks.chunks_exact(self.block) {
                    self.words
                        .iter_mut()
                        .zip(block.as_chunks().0)
                        .for_each(|(lane, &bytes)| *lane ^= u64::from_le_bytes(bytes));
                    permute(&mut self.words);
                }
            }),
        }
    }
}

fn update(thread: &Thread, this: Object, data: Array<u8>, offset: i32, length: i32) -> Outcome<()> {
    let data = data.part(offset, length)?;
    if PROCESSED.get::<i64>(this)? < 0 {
        require(length > 0)?;
        RESET.call(thread, &[this.into()])?;
    }
    let processed = PROCESSED.get::<i64>(this)?;
    let mut state = State::of(thread, this)?;
    let filled =
        absorb_buffered(thread, (state.buffer, FILLED.get(this)?), data, |blocks| state.compressor.absorb(blocks))?;
    state.save();
    FILLED.set(this, filled)?;
    PROCESSED.set(this, processed + i64::from(length))
}

fn compress_block(thread: &Thread, this: Object, data: Array<u8>, offset: i32) -> Outcome<()> {
    let mut state = State::of(thread, this)?;
    data.part(offset, state.buffer.len() as i32)?.read(|block| state.compressor.absorb(block));
    state.save();
    Ok(())
}

/// Pads the message with a one bit, zeroes and its length in bits (FIPS 180-4 §5.1, RFC 1321 §3), and writes the digest.
fn finish(thread: &Thread, this: Object, output: Array<u8>, offset: i32, room: i32) -> Outcome<i32> {
    let (length, processed, filled) =
        (DIGEST_LENGTH.get::<i32>(this)?, PROCESSED.get::<i64>(this)?, FILLED.get::<i32>(this)?);
    let mut state = State::of(thread, this)?;
    let (output, tail) = (output.part(offset, room)?.part(0, length)?, state.buffer.part(0, filled)?);
    let Compressor { family, block, .. } = state.compressor;
    require(family != Family::Sha3 && processed >= 0 && tail.len() < block)?;

    let mut padded = [0; 256];
    tail.read(|tail| padded[..tail.len()].copy_from_slice(tail));
    padded[tail.len()] = 0x80;
    let end = (tail.len() + 1 + block / 8).next_multiple_of(block);
    let bits = (processed as u64) << 3;
    padded[end - 8..end].copy_from_slice(&if family == Family::Md5 { bits.to_le_bytes() } else { bits.to_be_bytes() });
    state.compressor.absorb(&padded[..end]);

    let words = &mut state.compressor.words[..8];
    match family {
        Family::Md5 => cast_slice_mut(words).iter_mut().for_each(|word: &mut u32| *word = word.to_le()),
        Family::Sha512 => words.iter_mut().for_each(|word| *word = word.to_be()),
        _ => cast_slice_mut(words).iter_mut().for_each(|word: &mut u32| *word = word.to_be()),
    }
    output.store(&cast_slice(words)[..output.len()]);
    PROCESSED.set(this, -1_i64).map(|()| length)
}

fn permute(_: &Thread, state: Array<u8>) -> Outcome<()> {
    let mut lanes: [u64; 25] = state.cast().load()?;
    keccak::Keccak::new().with_f1600(|permute| permute(&mut lanes));
    state.cast().store(&lanes);
    Ok(())
}
