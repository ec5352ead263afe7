//! The card table: one byte for each 512 bytes of heap, dirty where a reference was stored.
//!
//! A minor collection scans the dirty cards of the old space in place of the whole of it. The nursery's cards are
//! never read or cleaned; they exist so that the barrier needs no test for the generation.

use crate::addresses::{CARD_SIZE, CARD_TABLE};
use crate::region::{PerCard, SideTable};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

const CARDS: PerCard<u8> = PerCard::at(CARD_TABLE);
const CLEAN: u8 = 0;
const DIRTY: u8 = 1;
/// How many clean cards the search skips with one test.
const STRIDE: usize = 64;

/// Records that a reference was stored at `address`.
#[inline(always)]
pub(crate) fn dirty(address: usize) {
    // Testing first keeps threads from fighting over the cache line.
    if !is_dirty(address) {
        CARDS.atomic(address).store(DIRTY, Relaxed);
    }
}

/// Records that references were stored all over `addresses`.
#[inline]
pub(crate) fn dirty_all(addresses: Range<usize>) {
    let mut next = addresses.start;
    while next < addresses.end {
        dirty(next);
        next = (next | (CARD_SIZE - 1)) + 1;
    }
}

#[inline(always)]
pub(crate) fn is_dirty(address: usize) -> bool {
    CARDS.atomic(address).load(Relaxed) != CLEAN
}

/// The cards of the space that starts at `space`.
pub(crate) fn table(space: usize) -> SideTable {
    CARDS.part_for(space)
}

/// Cleans the first run of dirty cards in `addresses`, which start on a card, and returns the addresses it covers.
pub(crate) fn take_dirty_run(addresses: Range<usize>) -> Option<Range<usize>> {
    if addresses.is_empty() {
        return None;
    }
    CARDS.with_entries(addresses.clone(), |cards| {
        let skipped =
            cards.as_chunks::<STRIDE>().0.iter().take_while(|&chunk| *chunk == [CLEAN; STRIDE]).count() * STRIDE;
        let first = skipped + cards[skipped..].iter().position(|&card| card != CLEAN)?;
        let length = cards[first..].iter().take_while(|&&card| card != CLEAN).count();
        cards[first..first + length].fill(CLEAN);
        let start = addresses.start + first * CARD_SIZE;
        Some(start..addresses.end.min(start + length * CARD_SIZE))
    })
}
