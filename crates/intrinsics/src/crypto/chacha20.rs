//! ChaCha20 (RFC 8439).

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use runtime::{Object, Thread};

use super::stream::Transfer;
use crate::array::Array;
use crate::declare::{ClassRoutines, Outcome, Required, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "com/sun/crypto/provider/ChaCha20Cipher" { "chaCha20Transform([BII[BI)V" => transform }
};

const BLOCK: usize = 64;
const CIPHER: &str = "com/sun/crypto/provider/ChaCha20Cipher";
/// Four constants, eight words of key, a place for the counter, and three words of nonce.
static START_STATE: Field = Field::new(CIPHER, "startState");
/// The number of the next block, and of the last that may be used.
static COUNTER: Field = Field::new(CIPHER, "counter");
static FINAL_COUNTER: Field = Field::new(CIPHER, "finalCounterValue");
/// Key stream that has been made, how much of it has been used and, from JDK 21 on, how much there is.
static KEY_STREAM: Field = Field::new(CIPHER, "keyStream");
static USED: Field = Field::new(CIPHER, "keyStrOffset");
static MADE: Field = Field::new(CIPHER, "keyStrLimit");

fn transform(
    thread: &Thread,
    this: Object,
    input: Array<u8>,
    from: i32,
    length: i32,
    output: Array<u8>,
    to: i32,
) -> Outcome<()> {
    let (key_stream, used, made): (Array<u8>, i32, _) =
        (KEY_STREAM.follow(thread, this)?, USED.get(this)?, MADE.get(this).ok());
    let left_over = key_stream.between(used, made.unwrap_or(BLOCK as i32))?;
    let (head, rest) = Transfer::new(input, from, length, output, to)?.split_at(left_over.len());
    let counter = COUNTER.get::<i64>(this)?;
    let next_counter = counter + rest.len().div_ceil(BLOCK) as i64;
    // The library deals with a counter that wraps around or runs out.
    require(
        counter >= 0
            && next_counter < FINAL_COUNTER.get::<i64>(this)?.min(u32::MAX.into())
            && key_stream.len() >= BLOCK,
    )?;
    let state = START_STATE.follow::<Array<u32>>(thread, this)?.load::<16>()?.map(u32::to_le_bytes);
    let mut cipher =
        ChaCha20::new_from_slices(state[4..12].as_flattened(), state[13..].as_flattened()).ok().required()?;

    if head.len() > 0 {
        head.xor(thread, &left_over.take(head.len()).to_vec(thread)?);
    }
    if rest.len() == 0 {
        return USED.set(this, used + length);
    }
    cipher.seek(counter as u64 * BLOCK as u64);
    rest.run(thread, |bytes| cipher.apply_keystream(bytes));
    // What is left of the last block is for the next call.
    let (mut block, used) = ([0; BLOCK], (rest.len() - 1) % BLOCK + 1);
    cipher.apply_keystream(&mut block[used..]);
    key_stream.store(&block);
    made.map_or(Ok(()), |_| MADE.set(this, BLOCK as i32))?;
    USED.set(this, used as i32)?;
    COUNTER.set(this, next_counter)
}
