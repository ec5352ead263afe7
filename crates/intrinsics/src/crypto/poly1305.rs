//! Poly1305 (RFC 8439). The library keeps its numbers as five signed limbs, 26 bits apart.

use runtime::{Object, Thread};

use super::prime_fields::{Element, P1305};
use super::stream::absorb_buffered;
use crate::array::{Array, PIECE};
use crate::declare::{ClassRoutines, Outcome, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "com/sun/crypto/provider/Poly1305" {
        "engineUpdate([BII)V" => update,
        "processMultipleBlocks([BII[J[J)V" => process_blocks,
    }
};

const BLOCK: usize = 16;
const LIMB_BITS: usize = 26;
const POLY1305: &str = "com/sun/crypto/provider/Poly1305";
static ACCUMULATOR: Field = Field::new(POLY1305, "a");
static KEY: Field = Field::new(POLY1305, "r");
static BUFFER: Field = Field::new(POLY1305, "block");
static FILLED: Field = Field::new(POLY1305, "blockOffset");
static LIMBS: Field = Field::new("sun/security/util/math/intpoly/IntegerPolynomial$Element", "limbs");

fn element_in(limbs: Array<i64>) -> Outcome<P1305> {
    /// More than any limb is below zero.
    const BIAS: u64 = 1 << 62;
    let next = |sum: P1305, &limb: &i64| {
        sum * P1305::small(1 << LIMB_BITS) + P1305::small(BIAS.wrapping_add_signed(limb)) - P1305::small(BIAS)
    };
    Ok(limbs.load::<5>()?.iter().rfold(P1305::small(0), next))
}

fn store(element: P1305, limbs: Array<i64>) {
    let bytes = element.to_bytes();
    let limb = |index: usize| {
        let (byte, shift) = (index * LIMB_BITS / 8, index * LIMB_BITS % 8);
        let window = bytes[byte..].iter().take(5).rfold(0, |window, &byte| window << 8 | i64::from(byte));
        window >> shift & ((1 << LIMB_BITS) - 1)
    };
    limbs.store(&std::array::from_fn::<_, 5, _>(limb));
}

/// Adds each block, with a one bit above it, and multiplies by the key.
fn absorb(accumulator: &mut P1305, key: P1305, blocks: &[u8]) {
    let number = |block: &[u8; BLOCK]| {
        let mut bytes = [1; BLOCK + 1];
        bytes[..BLOCK].copy_from_slice(block);
        P1305::from_bytes(&bytes)
    };
    *accumulator = blocks.as_chunks().0.iter().fold(*accumulator, |sum, block| (sum + number(block)) * key);
}

fn update(thread: &Thread, this: Object, data: Array<u8>, offset: i32, length: i32) -> Outcome<()> {
    let limbs_of = |field: &Field| LIMBS.follow(thread, field.follow(thread, this)?);
    let (limbs, buffer) = (limbs_of(&ACCUMULATOR)?, (BUFFER.follow(thread, this)?, FILLED.get(this)?));
    let (mut accumulator, key) = (element_in(limbs)?, element_in(limbs_of(&KEY)?)?);
    let filled =
        absorb_buffered(thread, buffer, data.part(offset, length)?, |blocks| absorb(&mut accumulator, key, blocks))?;
    store(accumulator, limbs);
    FILLED.set(this, filled)
}

fn process_blocks(
    thread: &Thread,
    _: Object,
    data: Array<u8>,
    offset: i32,
    length: i32,
    limbs: Array<i64>,
    key: Array<i64>,
) -> Outcome<()> {
    let (data, mut accumulator, key) = (data.part(offset, length)?, element_in(limbs)?, element_in(key)?);
    require(data.len().is_multiple_of(BLOCK))?;
    data.pieces(thread, 4 * PIECE).for_each(|(_, piece)| piece.read(|blocks| absorb(&mut accumulator, key, blocks)));
    store(accumulator, limbs);
    Ok(())
}
