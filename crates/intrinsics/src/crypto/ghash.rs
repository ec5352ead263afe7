//! GHASH, which authenticates AES-GCM (NIST SP 800-38D).

use ghash::universal_hash::UniversalHash;
use ghash::{Block, GHash};
use runtime::Thread;

use crate::array::{Array, PIECE};
use crate::declare::{ClassRoutines, Outcome, Required};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "com/sun/crypto/provider/GHASH" { "processBlocks([BII[J[J)V" => process_blocks }
};

/// The library keeps a block as two `long`s, the upper first.
fn block_in(array: Array<u64>) -> Outcome<u128> {
    array.take(2).load().map(|[upper, lower]| u128::from(upper) << 64 | u128::from(lower))
}

fn process_blocks(
    thread: &Thread,
    data: Array<u8>,
    offset: i32,
    count: i32,
    state: Array<u64>,
    key: Array<u64>,
) -> Outcome<()> {
    let data = data.part(offset, count.checked_mul(16).required()?)?;
    let mut hash = GHash::new(&block_in(key)?.to_be_bytes().into());
    // The state is added to each block before that is multiplied, so a fresh hash can take it in with the first.
    let first = block_in(state)? ^ u128::from_be_bytes(data.take(16).load()?);
    hash.update(&[first.to_be_bytes().into()]);
    data.skip(16)
        .pieces(thread, 4 * PIECE)
        .for_each(|(_, piece)| piece.read(|bytes| hash.update(Block::slice_as_chunks(bytes).0)));
    let result = u128::from_be_bytes(hash.finalize().into());
    state.store(&[(result >> 64) as u64, result as u64]);
    Ok(())
}
