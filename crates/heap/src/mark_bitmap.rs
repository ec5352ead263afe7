//! The tables of a full collection.
//!
//! The bitmap has a bit for every 8 bytes of each live object, so one of its words describes one card. The forwarding
//! table says where each card's first live byte will go. An object's new address is that, plus the live bytes before
//! it on its card: a lookup and a population count, with no room needed in the object.
//!
//! Say that a card has live objects of 2 and 3 words with a dead word between them, and that its first live byte goes
//! to 0x1000. Its bits are 1, 1, 0, 1, 1, 1. Two are set before the second object, so that goes to 0x1000 + 2 × 8.

use crate::addresses::{CARD_SIZE, FORWARDING_TABLE, MARK_BITMAP};
use crate::object::Ref;
use crate::region::{PerCard, SideTable};
use std::io;
use std::ops::Range;

const BITMAP: PerCard<u64> = PerCard::at(MARK_BITMAP);
const DESTINATIONS: PerCard<Ref> = PerCard::at(FORWARDING_TABLE);

/// The memory behind one space's part of both tables. It takes no pages between collections.
pub(crate) struct MarkTables([SideTable; 2]);

impl MarkTables {
    pub fn new(space: usize) -> Self {
        Self([BITMAP.part_for(space), DESTINATIONS.part_for(space)])
    }

    pub fn cover(&mut self, bytes: usize) -> io::Result<()> {
        self.0.iter_mut().try_for_each(|table| table.cover(bytes))
    }

    pub fn discard(&mut self) {
        self.0.iter_mut().for_each(SideTable::discard);
    }
}

#[inline(always)]
fn set_bits(address: usize, bits: u64) {
    BITMAP.set(address, BITMAP.get(address) | bits);
}

#[inline(always)]
fn bit_index(address: usize) -> usize {
    address % CARD_SIZE / 8
}

#[inline(always)]
fn card_start(address: usize) -> usize {
    address & !(CARD_SIZE - 1)
}

#[inline(always)]
pub(crate) fn is_marked(object: Ref) -> bool {
    BITMAP.get(object.address()) >> bit_index(object.address()) & 1 != 0
}

/// `object`, if it is marked.
#[inline]
pub(crate) fn survivor(object: Ref) -> Option<Ref> {
    (!object.is_null() && is_marked(object)).then_some(object)
}

/// Marks the `size` bytes of `object`.
#[inline(always)]
pub(crate) fn mark(object: Ref, size: usize) {
    let (mut address, last) = (object.address(), object.address() + size - 8);
    let mut bits = u64::MAX << bit_index(address);
    while card_start(address) != card_start(last) {
        set_bits(address, bits);
        address += CARD_SIZE;
        bits = u64::MAX;
    }
    set_bits(last, bits & u64::MAX >> (63 - bit_index(last)));
}

/// The first address in `addresses` whose bit is `wanted`, or else their end.
#[inline]
pub(crate) fn find(wanted: bool, addresses: Range<usize>) -> usize {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut address = addresses.start;
    while address < addresses.end {
        let bits = (BITMAP.get(address) ^ flip) >> bit_index(address);
        if bits != 0 {
            return addresses.end.min(address + bits.trailing_zeros() as usize * 8);
        }
        address = card_start(address) + CARD_SIZE;
    }
    addresses.end
}

/// The runs of adjacent live objects in `addresses`.
pub(crate) fn live_runs(mut addresses: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = find(true, addresses.clone());
        addresses.start = find(false, start..addresses.end);
        (start < addresses.end).then_some(start..addresses.start)
    })
}

/// Plans to pack the live objects of `addresses` at `destination`, and returns where they will end.
pub(crate) fn plan(addresses: Range<usize>, mut destination: usize) -> usize {
    for card in (card_start(addresses.start)..addresses.end).step_by(CARD_SIZE) {
        let live_words = BITMAP.get(card).count_ones() as usize;
        if live_words != 0 {
            DESTINATIONS.set(card, Ref::from_address(destination));
            destination += live_words * 8;
        }
    }
    destination
}

/// Where the plan puts a live object.
#[inline(always)]
pub(crate) fn destination(object: Ref) -> Ref {
    let address = object.address();
    let first = DESTINATIONS.get(address);
    Ref::from_bits(first.bits() + (BITMAP.get(address) & !(u64::MAX << bit_index(address))).count_ones())
}
