//! The heap as the runtime sees it: allocation, collection and statistics.

use crate::addresses::{KIB, LARGEST_HEAP, MIB};
use crate::check::{self, Corruption};
use crate::nursery::Nursery;
use crate::object::{Ref, objects};
use crate::old_space::OldSpace;
use crate::references::Discovery;
use crate::roots::Roots;
use crate::sizing::Sizing;
use crate::tlab::Tlab;
use crate::{compact, mark, metaspace, minor, region};
use parking_lot::Mutex;
use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

/// A thread's first buffer after each collection is small, since many threads allocate little.
const FIRST_TLAB: usize = 2 * KIB;
/// Zeroing a buffer brings it into the first-level cache just before its use.
const TLAB: usize = 32 * KIB;
const SMALLEST_HEAP: usize = MIB;

/// How to set up a [`Heap`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `-Xmx`, or `None` for [`default_max_heap`](crate::default_max_heap).
    pub max_bytes: Option<usize>,
    /// `-Xms`: the old space grows this far without a full collection. No memory is touched for it.
    pub min_bytes: usize,
    /// Makes each buffer hold one object, so that the runtime can collect at any allocation, and poisons freed memory.
    pub stress: bool,
}

/// How hard to collect. An allocation that fails tries each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionKind {
    /// The nursery only. It becomes a full collection when the old space is due for one.
    Minor,
    /// The whole heap.
    Full,
    /// The whole heap, clearing every soft reference that can be.
    FullClearingSoft,
}

/// What a collection did.
#[derive(Debug)]
pub struct Collection {
    /// The kind that ran.
    pub kind: CollectionKind,
    /// The cleared references, and the final ones that are due. The runtime links them into the pending list.
    pub pending: Vec<Ref>,
    /// The value for the static `SoftReference.clock`, in milliseconds.
    pub soft_clock: i64,
    /// The bytes in use before.
    pub used_before: usize,
    /// The heap afterwards.
    pub usage: Usage,
    /// How long it took.
    pub pause: Duration,
}

/// The heap's sizes in bytes, and its history.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// Taken by objects and allocation buffers.
    pub used: usize,
    /// `Runtime.totalMemory`.
    pub committed: usize,
    /// `Runtime.maxMemory`.
    pub max: usize,
    /// The young generation's part.
    pub young: SpaceUsage,
    /// The old space's part.
    pub old: SpaceUsage,
    /// The minor collections so far.
    pub minor: Totals,
    /// The full collections so far.
    pub full: Totals,
}

/// One generation's part of a [`Usage`].
#[derive(Clone, Copy, Debug)]
pub struct SpaceUsage {
    /// Bytes in use.
    pub used: usize,
    /// Bytes set aside.
    pub committed: usize,
}

/// The collections of one kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// How many have run.
    pub count: u64,
    /// How long they took together.
    pub time: Duration,
}

/// The Java heap. Its addresses are fixed, so a process has one at a time.
pub struct Heap {
    state: Mutex<State>,
    stress: bool,
}

/// The used bytes of both generations plus the nursery's room never exceed the maximum, nor what the old space has
/// mapped. That is why a collection cannot fail.
struct State {
    nursery: Nursery,
    old: OldSpace,
    sizing: Sizing,
    /// Bytes that lie elsewhere, but count as if they were in the old space.
    outside: usize,
    minor: Totals,
    full: Totals,
    created: Instant,
    last_collection: Instant,
    used_after_last_collection: usize,
}

impl Heap {
    /// Maps an empty heap.
    pub fn new(options: Options) -> io::Result<Heap> {
        // SAFETY: no memory is adopted.
        unsafe { Self::adopt(options, os::memory::Region::at(crate::addresses::OLD_BASE), 0) }
    }

    /// Continues from a saved heap. The options need not be those it was saved with. Failure unmaps the saved range.
    ///
    /// # Safety
    /// `memory` has the `bytes` that [`Heap::old_range`] covered right after a full collection, at that address.
    pub unsafe fn adopt(options: Options, memory: os::memory::Region, bytes: usize) -> io::Result<Heap> {
        let max = options.max_bytes.unwrap_or_else(crate::default_max_heap).clamp(SMALLEST_HEAP, LARGEST_HEAP);
        let old = OldSpace::new(memory, bytes)?;
        if bytes > max {
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, "the saved heap is larger than the maximum"));
        }
        let sizing = Sizing::new(options.min_bytes, max, bytes);
        let now = Instant::now();
        let mut state = State {
            nursery: Nursery::new(sizing.eden)?,
            old,
            sizing,
            outside: 0,
            minor: Totals::default(),
            full: Totals::default(),
            created: now,
            last_collection: now,
            used_after_last_collection: bytes,
        };
        state.open_eden()?;
        metaspace::poison_freed_blocks(options.stress);
        Ok(Heap { state: Mutex::new(state), stress: options.stress })
    }

    /// Allocates `bytes`, a multiple of 8, of zeroed memory wherever suits their size: the slow path behind
    /// [`Tlab::allocate`]. It never collects. The object may be old, so it is written with the barrier.
    pub fn allocate(&self, tlab: &Tlab, bytes: usize) -> Option<Ref> {
        if let Some(object) = tlab.allocate(bytes) {
            return Some(object);
        }
        if bytes <= TLAB / 4 {
            return if self.refill(tlab, bytes) { tlab.allocate(bytes) } else { None };
        }
        if self.state.lock().is_large(bytes) {
            return self.allocate_large(bytes);
        }
        self.take_from_eden(bytes, bytes).map(|memory| Ref::from_address(memory.start))
    }

    /// Replaces `tlab` by a buffer with room for `bytes`, or returns false if eden has none. It never collects.
    fn refill(&self, tlab: &Tlab, bytes: usize) -> bool {
        let usual = if tlab.is_retired() { FIRST_TLAB } else { TLAB };
        let Some(memory) = self.take_from_eden(bytes, if self.stress { bytes } else { usual.max(bytes) }) else {
            return false;
        };
        tlab.reset(memory);
        true
    }

    fn take_from_eden(&self, least: usize, wanted: usize) -> Option<Range<usize>> {
        let mut state = self.state.lock();
        let bytes = wanted.min(state.nursery.room());
        if bytes < least {
            return None;
        }
        let (start, stale) = state.nursery.take(bytes);
        drop(state);
        stale.zero();
        Some(start..start + bytes)
    }

    /// Allocates `bytes`, a multiple of 8, of zeroed memory in the old space. It never collects.
    pub fn allocate_large(&self, bytes: usize) -> Option<Ref> {
        let mut state = self.state.lock();
        if !state.old_space_admits(bytes) {
            return None;
        }
        let resident = state.resident() + bytes;
        state.old.reserve(resident).ok()?;
        let (start, stale) = state.old.take(bytes);
        state.open_eden().ok();
        drop(state);
        stale.zero();
        Some(Ref::from_address(start))
    }

    /// Counts `bytes` of memory outside the heap against its maximum, until a collection asks
    /// [how much is left](Roots::outside_bytes). Returns false if there is no room. It never collects.
    pub fn charge_outside(&self, bytes: usize) -> bool {
        let mut state = self.state.lock();
        let has_room = state.old_space_admits(bytes) && region::has_headroom(bytes);
        if has_room {
            state.outside += bytes;
            state.open_eden().ok();
        }
        has_room
    }

    /// Collects garbage, to make room for an allocation of `needed_bytes`; zero means that none is waiting. Retry the
    /// allocation before other threads resume, or they may take the room.
    ///
    /// # Safety
    /// No other thread uses the heap, every allocated object has its header, and `roots` shows every reference that
    /// will be used again.
    pub unsafe fn collect(&self, kind: CollectionKind, needed_bytes: usize, roots: &mut impl Roots) -> Collection {
        let started = Instant::now();
        roots.retire_tlabs();
        let state = &mut *self.state.lock();
        let used_before = state.used();
        let kind =
            if kind == CollectionKind::Minor && state.needs_full(needed_bytes) { CollectionKind::Full } else { kind };
        let discovery = Discovery::new(match kind {
            CollectionKind::FullClearingSoft => i64::MAX,
            _ => state.soft_clock() - state.sizing.soft_lifetime(state.used_after_last_collection),
        });
        let pending = match kind {
            CollectionKind::Minor => state.collect_nursery(discovery, self.stress, roots),
            _ => state.collect_everything(discovery, self.stress, roots),
        };
        state.outside = roots.outside_bytes().min(state.sizing.max - state.resident());
        if !self.stress {
            state.resize_eden(kind, needed_bytes, started);
        }
        if kind == CollectionKind::Minor {
            state.reopen_eden().ok();
        } else {
            state.resize_old_space(kind, needed_bytes);
        }

        state.last_collection = Instant::now();
        state.used_after_last_collection = state.used();
        let pause = state.last_collection - started;
        let totals = if kind == CollectionKind::Minor { &mut state.minor } else { &mut state.full };
        totals.count += 1;
        totals.time += pause;
        Collection { kind, pending, soft_clock: state.soft_clock(), used_before, usage: state.usage(), pause }
    }

    /// The heap's sizes and history.
    pub fn usage(&self) -> Usage {
        self.state.lock().usage()
    }

    /// The addresses of the old objects. Right after a full collection, that is every object.
    pub fn old_range(&self) -> Range<usize> {
        self.state.lock().old.range()
    }

    /// Visits every object, including dead ones that have not been collected.
    ///
    /// # Safety
    /// No other thread uses the heap, and every allocated object has its header.
    pub unsafe fn for_each_object(&self, visit: impl FnMut(Ref)) {
        let spaces = self.state.lock().spaces();
        spaces.into_iter().flat_map(objects).for_each(visit);
    }

    /// Checks every header, field, card and root. The roots are asked as if everything were live, and none changes.
    ///
    /// # Safety
    /// As for [`Heap::for_each_object`].
    pub unsafe fn check(&self, roots: &mut impl Roots) -> Result<(), Corruption> {
        check::check(self.state.lock().spaces(), roots)
    }
}

impl State {
    fn used(&self) -> usize {
        self.resident() + self.outside
    }

    /// The bytes that the spaces hold.
    fn resident(&self) -> usize {
        self.old.used() + self.nursery.used()
    }

    /// The bytes that only a full collection is sure to free.
    fn tenured(&self) -> usize {
        self.old.used() + self.outside
    }

    fn old_space_admits(&self, bytes: usize) -> bool {
        self.used() + bytes <= self.sizing.max && self.tenured() + bytes <= self.sizing.old_limit
    }

    fn spaces(&self) -> [Range<usize>; 3] {
        let [eden, survivors] = self.nursery.ranges();
        [self.old.range(), eden, survivors]
    }

    fn is_large(&self, bytes: usize) -> bool {
        bytes > self.nursery.eden_size() / 4
    }

    fn needs_full(&self, needed_bytes: usize) -> bool {
        self.tenured() + if self.is_large(needed_bytes) { needed_bytes } else { 0 } > self.sizing.old_limit
    }

    fn soft_clock(&self) -> i64 {
        (self.last_collection - self.created).as_millis() as i64
    }

    /// Gives eden as much room as the old space could take over from it. An error means that it got less.
    fn open_eden(&mut self) -> io::Result<()> {
        let capacity = self.sizing.max - self.outside;
        let reserved = self.old.reserve(capacity.min(self.resident() + self.nursery.eden_size()));
        self.nursery.set_room(capacity.min(self.old.mapped()) - self.resident());
        reserved
    }

    /// Opens an empty eden. When address space runs short, eden gives up what it has grown by.
    fn reopen_eden(&mut self) -> io::Result<()> {
        self.open_eden().or_else(|_| {
            self.sizing.reset_eden();
            self.nursery.resize(self.sizing.eden);
            self.open_eden()
        })
    }

    fn collect_nursery(&mut self, discovery: Discovery, poison: bool, roots: &mut impl Roots) -> Vec<Ref> {
        let outcome = minor::collect(&mut self.nursery, &mut self.old, self.sizing.tenuring_age, discovery, roots);
        self.nursery.evacuated(outcome.survived, poison);
        self.sizing.adapt_tenuring(outcome.is_crowded);
        outcome.pending
    }

    fn collect_everything(&mut self, discovery: Discovery, poison: bool, roots: &mut impl Roots) -> Vec<Ref> {
        let mut pending = mark::mark(self.spaces(), discovery, roots);
        compact::compact(&mut self.nursery, &mut self.old, &mut pending, poison, roots);
        pending
    }

    fn resize_eden(&mut self, kind: CollectionKind, needed_bytes: usize, started: Instant) {
        if needed_bytes != 0 {
            self.sizing.adapt_eden(started.elapsed(), self.last_collection.elapsed(), self.old.used());
        } else if kind != CollectionKind::Minor {
            // `System.gc()` is the program's way to ask for memory to be handed back.
            self.sizing.reset_eden();
        }
        self.nursery.resize(self.sizing.eden);
    }

    fn resize_old_space(&mut self, kind: CollectionKind, needed_bytes: usize) {
        let live = self.tenured();
        let fits = needed_bytes <= self.sizing.max - live;
        self.sizing.limit_old_space(if fits { live + needed_bytes } else { live });
        // Pages that will be filled again before the next full collection are kept, unless the program asked.
        self.old.release_after(if needed_bytes == 0 { live } else { self.sizing.old_limit } - self.outside);
        let free = if self.reopen_eden().is_ok() { self.sizing.max - live } else { self.nursery.room() };
        if needed_bytes != 0 && self.sizing.gives_up(live, free, kind == CollectionKind::FullClearingSoft) {
            self.nursery.set_room(0);
            self.sizing.old_limit = live;
        }
    }

    fn usage(&self) -> Usage {
        let committed = self.sizing.committed(self.used());
        let young = SpaceUsage {
            used: self.nursery.used(),
            committed: (self.nursery.used() + self.nursery.room()).min(committed - self.tenured()),
        };
        let old = SpaceUsage { used: self.tenured(), committed: committed - young.committed };
        Usage { used: self.used(), committed, max: self.sizing.max, young, old, minor: self.minor, full: self.full }
    }
}
