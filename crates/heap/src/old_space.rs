//! The old space: one run of objects from a fixed base, with no gaps.

use crate::addresses::{CARD_SIZE, MIB, OBJECT_STARTS, OLD_BASE};
use crate::cards;
use crate::mark_bitmap::MarkTables;
use crate::object::Ref;
use crate::region::{self, PerCard, Region, SideTable, Vacant};
use std::io;
use std::ops::Range;

const STARTS: PerCard<Ref> = PerCard::at(OBJECT_STARTS);
const GROWTH: usize = 2 * MIB;

pub(crate) struct OldSpace {
    memory: Region,
    top: usize,
    /// Memory from here on has never been written, so it is zero.
    untouched: usize,
    /// For each card below `indexed`, the object that covers its first byte. It is filled in on demand.
    starts: SideTable,
    indexed: usize,
    cards: SideTable,
    marks: MarkTables,
}

impl OldSpace {
    /// A space in `memory`, whose first `adopted` bytes are full of objects.
    pub fn new(memory: Region, adopted: usize) -> io::Result<Self> {
        let mut space = Self {
            top: OLD_BASE + adopted,
            untouched: memory.end(),
            memory,
            starts: STARTS.part_for(OLD_BASE),
            indexed: OLD_BASE,
            cards: cards::table(OLD_BASE),
            marks: MarkTables::new(OLD_BASE),
        };
        space.cover(space.mapped())?;
        Ok(space)
    }

    pub fn range(&self) -> Range<usize> {
        OLD_BASE..self.top
    }

    pub fn used(&self) -> usize {
        self.top - OLD_BASE
    }

    pub fn mapped(&self) -> usize {
        self.memory.size()
    }

    /// Maps at least the first `bytes` of the space, and their tables.
    pub fn reserve(&mut self, bytes: usize) -> io::Result<()> {
        if bytes <= self.mapped() {
            return Ok(());
        }
        let size = bytes.next_multiple_of(GROWTH);
        if !region::has_headroom(size - self.mapped()) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.cover(size).and_then(|()| self.memory.grow_to(size)).or_else(|error| {
            self.cover(self.mapped())?;
            Err(error)
        })
    }

    /// Hands back the memory after the first `bytes`, which hold every object.
    pub fn release_after(&mut self, bytes: usize) {
        self.memory.shrink_to(bytes.next_multiple_of(GROWTH));
        self.untouched = self.untouched.min(self.memory.end());
    }

    fn cover(&mut self, bytes: usize) -> io::Result<()> {
        self.starts.cover(bytes)?;
        self.cards.cover(bytes)?;
        self.marks.cover(bytes)
    }

    /// Takes `bytes` of reserved memory. Returns their address, and the part that the caller must zero.
    pub fn take(&mut self, bytes: usize) -> (usize, Vacant) {
        let (start, untouched) = (self.top, self.untouched);
        self.set_top(start + bytes);
        (start, Vacant::of(&self.memory, start..untouched.min(self.top)))
    }

    pub fn set_top(&mut self, top: usize) {
        self.top = top;
        self.untouched = self.untouched.max(top);
    }

    /// Records a full collection, which left the objects below `unmoved_end` where they were.
    pub fn compacted(&mut self, unmoved_end: usize, top: usize, poison: bool) {
        if poison {
            Vacant::of(&self.memory, top..self.top).poison();
        }
        self.set_top(top);
        self.indexed = self.indexed.min(unmoved_end);
        self.cards.discard();
        self.marks.discard();
    }

    /// The address of the object that covers `card_start`, the first byte of a used card.
    pub fn object_covering(&mut self, card_start: usize) -> usize {
        while self.indexed <= card_start {
            let object = Ref::from_address(self.indexed);
            let mut card = self.indexed.next_multiple_of(CARD_SIZE);
            self.indexed += object.size();
            while card < self.indexed {
                STARTS.set(card, object);
                card += CARD_SIZE;
            }
        }
        STARTS.get(card_start).address()
    }
}
