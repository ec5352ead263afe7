//! The young generation: eden, where objects are born, and two survivor spaces that take turns.

use crate::addresses::{EDEN_BASE, HEAP_END, SURVIVOR_BASES};
use crate::cards;
use crate::mark_bitmap::MarkTables;
use crate::region::{Region, SideTable, Vacant};
use std::io;
use std::ops::Range;

/// Eden is this many times the size of a survivor space.
const SURVIVOR_RATIO: usize = 4;

pub(crate) struct Nursery {
    eden: Region,
    /// What has been handed out of eden.
    allocated: Range<usize>,
    /// Allocation stops here. It is short of eden's end when the heap is nearly full.
    limit: usize,
    /// Eden from here on has never been written, so it is zero.
    untouched: usize,
    /// The space that holds the survivors, and the empty one.
    survivors: [Region; 2],
    survivor_bytes: usize,
    _cards: SideTable,
    pub marks: MarkTables,
}

impl Nursery {
    pub fn new(eden_size: usize) -> io::Result<Self> {
        let (mut eden, mut cards, mut marks) =
            (Region::at(EDEN_BASE), cards::table(EDEN_BASE), MarkTables::new(EDEN_BASE));
        eden.grow_to(eden_size)?;
        cards.cover(HEAP_END - EDEN_BASE)?;
        marks.cover(HEAP_END - EDEN_BASE)?;
        Ok(Self {
            eden,
            allocated: EDEN_BASE..EDEN_BASE,
            limit: EDEN_BASE,
            untouched: EDEN_BASE,
            survivors: SURVIVOR_BASES.map(Region::at),
            survivor_bytes: 0,
            _cards: cards,
            marks,
        })
    }

    /// The used parts of eden and of the survivor space, in address order.
    pub fn ranges(&self) -> [Range<usize>; 2] {
        let survivors = self.survivors[0].base();
        [self.allocated.clone(), survivors..survivors + self.survivor_bytes]
    }

    pub fn used(&self) -> usize {
        self.allocated.len() + self.survivor_bytes
    }

    /// The bytes that can still be allocated.
    pub fn room(&self) -> usize {
        self.limit - self.allocated.end
    }

    /// Lets at most `bytes` more be allocated.
    pub fn set_room(&mut self, bytes: usize) {
        self.limit = self.eden.end().min(self.allocated.end + (bytes & !7));
    }

    /// Takes `bytes` of the room. Returns their address, and the part that the caller must zero.
    pub fn take(&mut self, bytes: usize) -> (usize, Vacant) {
        let (start, untouched) = (self.allocated.end, self.untouched);
        self.allocated.end += bytes;
        self.untouched = untouched.max(self.allocated.end);
        (start, Vacant::of(&self.eden, start..untouched.min(self.allocated.end)))
    }

    /// Maps the empty survivor space and returns it. If mapping fails it is smaller, and more objects are promoted.
    pub fn prepare_to_space(&mut self) -> Range<usize> {
        let space = &mut self.survivors[1];
        space.grow_to(self.eden.size() / SURVIVOR_RATIO).ok();
        space.base()..space.end()
    }

    /// Empties the nursery, but for the `survivor_bytes` that were copied to the other survivor space.
    pub fn evacuated(&mut self, survivor_bytes: usize, poison: bool) {
        let mut start = EDEN_BASE;
        if poison {
            let [eden, survivors] = self.ranges();
            Vacant::of(&self.eden, eden).poison();
            Vacant::of(&self.survivors[0], survivors).poison();
            // Reusing the addresses at once would make stale references look sound.
            if self.allocated.end < EDEN_BASE + self.eden.size() / 4 {
                start = self.allocated.end;
            }
        }
        self.allocated = start..start;
        self.limit = start;
        self.survivors.swap(0, 1);
        self.survivor_bytes = survivor_bytes;
    }

    /// Resizes an empty eden. If mapping fails, it stays as it is.
    pub fn resize(&mut self, eden_size: usize) {
        self.eden.grow_to(eden_size).ok();
        self.eden.shrink_to(eden_size);
        self.untouched = self.untouched.min(self.eden.end());
        self.survivors[0].shrink_to(self.survivor_bytes.max(eden_size / SURVIVOR_RATIO));
        self.survivors[1].shrink_to(eden_size / SURVIVOR_RATIO);
    }

    pub fn eden_size(&self) -> usize {
        self.eden.size()
    }
}
