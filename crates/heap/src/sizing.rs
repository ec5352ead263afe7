//! The policy: how large the spaces are, when objects are promoted, and when to give up.

use crate::addresses::{KIB, LARGEST_EDEN, MIB};
use std::time::Duration;

const FIRST_EDEN: usize = 4 * MIB;
/// Eden doubles while collections take more than this share of the time, and halves while they take far less.
const GROW_ABOVE: f64 = 0.02;
/// A pause this short is nearly all fixed cost. Fresh pages and cache misses would cost more than growing saves.
const NEGLIGIBLE_PAUSE: Duration = Duration::from_micros(100);
const SHRINK_BELOW: f64 = 0.001;
/// The old space may grow by at least this much between full collections.
const LEAST_OLD_GROWTH: usize = 24 * MIB;
const OLDEST_TENURING_AGE: u32 = 4;
/// After this many full collections in a row that leave under 2% of the heap free, the allocation fails.
const FUTILE_COLLECTIONS: u32 = 3;
/// A soft reference is kept for a second after its last use for each free mebibyte, as on HotSpot.
const SOFT_MILLIS_PER_MIB: i64 = 1000;

pub(crate) struct Sizing {
    pub max: usize,
    min: usize,
    pub eden: usize,
    /// When the old space holds more than this, the next collection is a full one.
    pub old_limit: usize,
    pub tenuring_age: u32,
    /// The recent share of time spent collecting.
    overhead: f64,
    futile_collections: u32,
}

impl Sizing {
    pub fn new(min: usize, max: usize, live: usize) -> Self {
        let mut sizing = Self {
            max,
            min,
            eden: 0,
            old_limit: 0,
            tenuring_age: OLDEST_TENURING_AGE,
            overhead: GROW_ABOVE / 2.0,
            futile_collections: 0,
        };
        sizing.reset_eden();
        sizing.limit_old_space(live);
        sizing
    }

    pub fn reset_eden(&mut self) {
        self.eden = FIRST_EDEN.min(self.largest_eden(0));
    }

    /// The last doubling is for programs whose live data dwarfs it.
    fn largest_eden(&self, old_used: usize) -> usize {
        let wanted = if old_used > LARGEST_EDEN { LARGEST_EDEN } else { LARGEST_EDEN / 2 };
        wanted.min((self.max / 4).next_multiple_of(256 * KIB))
    }

    /// Resizes eden after a `pause` that ended a `cycle` of allocating and collecting.
    pub fn adapt_eden(&mut self, pause: Duration, cycle: Duration, old_used: usize) {
        self.overhead = (self.overhead + pause.div_duration_f64(cycle.max(Duration::from_nanos(1)))) / 2.0;
        let wanted = match self.overhead {
            overhead if overhead > GROW_ABOVE && pause > NEGLIGIBLE_PAUSE => self.eden * 2,
            overhead if overhead < SHRINK_BELOW => (self.eden / 2).max(FIRST_EDEN),
            _ => return,
        };
        self.eden = wanted.min(self.largest_eden(old_used));
        self.overhead = GROW_ABOVE / 2.0;
    }

    /// Copying the same objects again and again pays only while they are few.
    pub fn adapt_tenuring(&mut self, survivors_are_crowded: bool) {
        self.tenuring_age = if survivors_are_crowded { 1 } else { OLDEST_TENURING_AGE.min(self.tenuring_age + 1) };
    }

    /// Lets the old space grow in proportion to `live`, so that the cost of full collections stays linear.
    pub fn limit_old_space(&mut self, live: usize) {
        let growth = (live / 4 * 3).max(LEAST_OLD_GROWTH).max(self.min.saturating_sub(live));
        self.old_limit = live + growth.min(self.max.saturating_sub(live) / 4 * 3);
    }

    /// Whether to fail an allocation after a full collection that left `free` bytes, rather than collect for ever.
    pub fn gives_up(&mut self, live: usize, free: usize, is_last_resort: bool) -> bool {
        self.futile_collections = if free < live / 50 { self.futile_collections + 1 } else { 0 };
        let gives_up = self.futile_collections >= FUTILE_COLLECTIONS;
        if is_last_resort && gives_up {
            // The handler of the error may use what is left.
            self.futile_collections = 0;
        }
        gives_up
    }

    /// How long an unused soft reference is kept, in milliseconds.
    pub fn soft_lifetime(&self, live: usize) -> i64 {
        (self.max.saturating_sub(live) / MIB) as i64 * SOFT_MILLIS_PER_MIB
    }

    /// The size that the heap reports for itself.
    pub fn committed(&self, used: usize) -> usize {
        (self.old_limit + self.eden).max(self.min).max(used).min(self.max)
    }
}
