//! The latest collections and the heap's peaks, for the memory beans.

use std::time::{Duration, Instant};

use heap::{Collection, CollectionKind, SpaceUsage, Usage};
use parking_lot::Mutex;

use crate::Event;

/// One collection.
#[derive(Clone, Copy)]
pub struct Pause {
    /// When it ended.
    pub end: Instant,
    /// How long it took.
    pub length: Duration,
    /// The heap as it found it.
    pub before: Usage,
    /// The heap as it left it.
    pub after: Usage,
}

/// What is remembered of past collections. Each pair is for the young space and the old one.
#[derive(Default)]
pub struct Pauses {
    /// The last minor collection and the last full one.
    pub last: Mutex<[Option<Pause>; 2]>,
    /// The fullest that a collection has found each space.
    pub peaks: Mutex<[Option<SpaceUsage>; 2]>,
    /// Raised after each collection.
    pub ended: Event,
}

impl Pauses {
    pub(crate) fn record(&self, before: Usage, collection: &Collection) {
        let pause = Pause { end: Instant::now(), length: collection.pause, before, after: collection.usage };
        self.last.lock()[usize::from(collection.kind != CollectionKind::Minor)] = Some(pause);
        for (peak, space) in self.peaks.lock().iter_mut().zip([before.young, before.old]) {
            *peak = peak.filter(|peak| peak.used > space.used).or(Some(space));
        }
        self.ended.raise();
    }
}
