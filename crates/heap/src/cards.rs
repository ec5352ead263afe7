//! The card table: one byte for each 512 bytes of heap, dirty where a reference was stored.
//!
//! A minor collection scans the dirty cards of the old space in place of the whole of it. The nursery's cards are
//! never read or cleaned; they exist so that the barrier needs no test for the generation.

use crate::addresses::{CARD_SHIFT, CARD_SIZE, CARD_TABLE};
use crate::region::SideTable;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const CLEAN: u8 = 0;
const DIRTY: u8 = 1;
/// How many clean cards the search skips with one test.
const STRIDE: usize = 64;

/// The write barrier: records that a reference was stored at `slot_address`.
///
/// # Safety
/// The address is inside an object.
#[inline(always)]
pub unsafe fn mark_card(slot_address: usize) {
    // Testing first keeps threads from fighting over the cache line.
    if !is_dirty(slot_address) {
        card(slot_address).store(DIRTY, Relaxed);
    }
}

/// The write barrier for references copied to the `bytes` at `address`.
///
/// # Safety
/// The range is inside an object.
#[inline]
pub unsafe fn mark_cards(address: usize, bytes: usize) {
    let mut next = address;
    while next < address + bytes {
        // SAFETY: the caller's promise.
        unsafe { mark_card(next) };
        next = (next | (CARD_SIZE - 1)) + 1;
    }
}

#[inline(always)]
fn card(address: usize) -> &'static AtomicU8 {
    // SAFETY: each space maps its cards before it holds objects.
    unsafe { AtomicU8::from_ptr((CARD_TABLE + (address >> CARD_SHIFT)) as *mut u8) }
}

#[inline(always)]
pub(crate) fn is_dirty(address: usize) -> bool {
    card(address).load(Relaxed) != CLEAN
}

/// The cards of the space that starts at `space`.
pub(crate) fn table(space: usize) -> SideTable {
    SideTable::new(CARD_TABLE, 1, space)
}

/// Cleans the first run of dirty cards in `addresses`, which start on a card, and returns the addresses it covers.
pub(crate) fn take_dirty_run(addresses: Range<usize>) -> Option<Range<usize>> {
    let count = addresses.len().div_ceil(CARD_SIZE);
    if count == 0 {
        return None;
    }
    // SAFETY: the cards of used memory are mapped, and the world is stopped.
    let cards = unsafe { std::slice::from_raw_parts_mut(card(addresses.start).as_ptr(), count) };
    let skipped = cards.as_chunks::<STRIDE>().0.iter().take_while(|&chunk| *chunk == [CLEAN; STRIDE]).count() * STRIDE;
    let first = skipped + cards[skipped..].iter().position(|&card| card != CLEAN)?;
    let length = cards[first..].iter().take_while(|&&card| card != CLEAN).count();
    cards[first..first + length].fill(CLEAN);
    let start = addresses.start + first * CARD_SIZE;
    Some(start..addresses.end.min(start + length * CARD_SIZE))
}
