//! Hashing and filling primitive arrays, and the hash of strings.

use runtime::Thread;

use crate::array::{Array, Element, PIECE};
use crate::declare::{ClassRoutines, Outcome};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/lang/StringLatin1" { "hashCode([B)I" => |thread: &Thread, text: Array<u8>| hash(thread, 0, text, i32::from) }
    "java/lang/StringUTF16" {
        "hashCode([B)I" => |thread: &Thread, text: Array<u8>| hash(thread, 0, text.cast::<u16>(), i32::from)
    }
    "java/util/Arrays" {
        "hashCode([B)I" => hash_of_array::<i8>,
        "hashCode([C)I" => hash_of_array::<u16>,
        "hashCode([S)I" => hash_of_array::<i16>,
        "hashCode([I)I" => hash_of_array::<i32>,
        "hashCode([J)I" => |thread: &Thread, array| hash(thread, 1, array, hash_of_long),
        "hashCode([D)I" => |thread: &Thread, array| hash(thread, 1, array, hash_of_double),
        "fill([BIIB)V" | "fill([ZIIZ)V" => fill::<i8>,
        "fill([CIIC)V" | "fill([SIIS)V" => fill::<u16>,
        "fill([JIIJ)V" | "fill([DIID)V" => fill::<i64>,
    }
};

/// Multiplies by 31 and adds the hash of an element, for each element.
fn hash<T: Element>(thread: &Thread, start: i32, array: Array<T>, hash_of: impl Fn(T) -> i32 + Sync) -> Outcome<i32> {
    /// Each lane sums every so-manyth element, so that no multiplication waits for the one before it.
    const LANES: usize = 32;
    const STRIDE: i32 = 31_i32.wrapping_pow(LANES as u32);
    let append = |hash: i32, next: i32| hash.wrapping_mul(31).wrapping_add(next);
    let hash_piece = |mut hash: i32, elements: &[T]| {
        let (rows, rest) = elements.as_chunks::<LANES>();
        if !rows.is_empty() {
            let mut lanes = [0; LANES];
            lanes[LANES - 1] = hash;
            for row in rows {
                for (lane, &element) in lanes.iter_mut().zip(row) {
                    *lane = lane.wrapping_mul(STRIDE).wrapping_add(hash_of(element));
                }
            }
            hash = lanes.into_iter().fold(0, append);
        }
        rest.iter().map(|&element| hash_of(element)).fold(hash, append)
    };
    Ok(array.pieces(thread, PIECE).fold(start, |hash, (_, piece)| piece.read(|elements| hash_piece(hash, elements))))
}

fn hash_of_array<T: Element + Into<i32>>(thread: &Thread, array: Array<T>) -> Outcome<i32> {
    hash(thread, 1, array, T::into)
}

fn hash_of_long(value: i64) -> i32 {
    (value ^ (value >> 32)) as i32
}

/// Every NaN has the same hash.
fn hash_of_double(value: f64) -> i32 {
    const CANONICAL_NAN: i64 = 0x7ff8 << 48;
    hash_of_long(if value.is_nan() { CANONICAL_NAN } else { value.to_bits() as i64 })
}

fn fill<T: Element>(thread: &Thread, array: Array<T>, from: i32, to: i32, value: T) -> Outcome<()> {
    array.between(from, to)?.pieces(thread, 16 * PIECE).for_each(|(_, piece)| piece.change(|all| all.fill(value)));
    Ok(())
}
