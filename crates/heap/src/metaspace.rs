//! The allocator for classes, methods and code, whose addresses fit in 32 bits.
//!
//! A [`Pool`] gives a block from its free list for that size class, or else from its current chunk. After classes have
//! been unloaded, [`merge_free_blocks`] joins the free blocks of all pools into *spare* runs, from which new chunks are
//! taken before the region grows.
//!
//! All this state lives at the start of the region itself, so the [`used`] range can be saved, mapped back by another process, and [`adopt`]ed.

use crate::addresses::{KIB, METASPACE_BASE, OLD_BASE};
use crate::region::{self, Region, Vacant};
use parking_lot::Mutex;
use std::alloc::Layout;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

const CAPACITY: usize = OLD_BASE - METASPACE_BASE;
const GROWTH: usize = 512 * KIB;
/// Once a program has added so much, the metaspace grows by whole huge pages, each of which takes one fault.
const SMALL_GROWTH: usize = 1536 * KIB;
const HUGE_PAGE: usize = 2048 * KIB;
/// How much a pool takes at a time.
const CHUNK: usize = 256 * KIB;
const GRANULE: usize = 16;
/// Each doubling of the size is split in 2³ classes, so at most an eighth of a block is wasted.
const STEP_BITS: u32 = 3;
const SIZE_CLASSES: usize = size_class(CAPACITY).0 + 1;

static REGION: Mutex<Region> = Mutex::new(Region::at(METASPACE_BASE));
/// The size of the saved metaspace that this one continues.
static INITIAL_SIZE: AtomicUsize = AtomicUsize::new(0);
static POISONS: AtomicBool = AtomicBool::new(false);

/// Has freed blocks overwritten, so that a stale use of a class, a method or code fails at once.
pub(crate) fn poison_freed_blocks(is_on: bool) {
    POISONS.store(is_on, Relaxed);
}

/// Whether freed metadata is to be overwritten with [`POISON`](crate::POISON).
pub fn is_poisoning() -> bool {
    POISONS.load(Relaxed)
}

/// Blocks that are used alike lie together, so that a run reads and copies few pages of a saved metaspace.
#[derive(Clone, Copy, Debug)]
pub enum Pool {
    /// Classes, and the smaller things that come one by one.
    Records,
    /// Lowered code, which writes to itself as it runs.
    Code,
    /// Arrays of methods, fields and constants.
    Tables,
    /// Rust's own allocations during a [`capture`](crate::capture()).
    Boxes,
    /// The bytes of class files during a capture.
    Files,
}

/// All zeroes is the empty state.
#[repr(C, align(16))]
struct State {
    /// Bytes handed out after this structure.
    bumped: usize,
    pools: [Stock; Pool::Files as usize + 1],
    /// Runs that any pool may take, each under the largest class that it can serve.
    spare: FreeLists,
}

/// What a pool has to give.
#[repr(C)]
struct Stock {
    /// The unused rest of its newest chunk.
    chunk: Range<usize>,
    free: FreeLists,
}

/// The address of the first free block of each size class, or zero.
#[repr(C)]
struct FreeLists([u32; SIZE_CLASSES]);

/// What a free block starts with.
#[derive(Clone, Copy)]
#[repr(C)]
struct FreeBlock {
    next: u32,
    size: u32,
}

impl FreeLists {
    /// # Safety
    /// `block` is mapped, unused and a whole number of granules.
    unsafe fn push(&mut self, block: Range<usize>) {
        if block.is_empty() {
            return;
        }
        let (class, class_size) = size_class(block.len());
        let head = &mut self.0[class - usize::from(class_size > block.len())];
        // SAFETY: the caller's promise.
        unsafe { (block.start as *mut FreeBlock).write(FreeBlock { next: *head, size: block.len() as u32 }) };
        *head = block.start as u32;
    }

    fn pop(&mut self, class: usize) -> Option<Range<usize>> {
        let block = NonNull::new(self.0[class] as usize as *mut FreeBlock)?;
        // SAFETY: `push` wrote it.
        let FreeBlock { next, size } = unsafe { block.read() };
        self.0[class] = next;
        Some(block.addr().get()..block.addr().get() + size as usize)
    }

    /// The smallest class from `class` on that has a block.
    fn first_from(&self, class: usize) -> Option<usize> {
        (class..SIZE_CLASSES).find(|&class| self.0[class] != 0)
    }
}

impl State {
    fn of(region: &mut Region) -> Option<&mut State> {
        region.grow_to(GROWTH).ok()?;
        // SAFETY: the region starts with the state, and the borrow of the region makes access exclusive.
        Some(unsafe { &mut *(region.base() as *mut State) })
    }

    fn used(&self) -> usize {
        size_of::<State>() + self.bumped
    }
}

/// The index and the block size of the smallest class that holds `bytes`.
const fn size_class(bytes: usize) -> (usize, usize) {
    let last_granule = bytes.saturating_sub(1) / GRANULE;
    let shift = (last_granule | 1 << STEP_BITS).ilog2() - STEP_BITS;
    let step = last_granule >> shift;
    (((shift as usize) << STEP_BITS) + step, ((step + 1) << shift) * GRANULE)
}

impl Pool {
    /// Allocates a zeroed block. Fails when memory runs out, or for an alignment above 16.
    pub fn allocate(self, layout: Layout) -> Option<NonNull<u8>> {
        if layout.align() > GRANULE || layout.size() > CAPACITY {
            return None;
        }
        let block = NonNull::new(self.take_block(layout.size())? as *mut u8)?;
        // SAFETY: the block is mapped, large enough, and not yet known to anyone else.
        unsafe { block.write_bytes(0, layout.size()) };
        Some(block)
    }

    fn take_block(self, bytes: usize) -> Option<usize> {
        let (class, size) = size_class(bytes);
        let mut region = REGION.lock();
        let stock = &mut State::of(&mut region)?.pools[self as usize];
        if let Some(reused) = stock.free.pop(class) {
            return Some(reused.start);
        }
        if size > stock.chunk.len() {
            if size > CHUNK / 8 {
                return take_run(&mut region, size, size).map(|run| run.start);
            }
            let chunk = take_run(&mut region, size, CHUNK)?;
            let state = State::of(&mut region)?;
            let rest = std::mem::replace(&mut state.pools[self as usize].chunk, chunk);
            // SAFETY: the rest of the old chunk was never handed out.
            unsafe { state.spare.push(rest) };
        }
        let chunk = &mut State::of(&mut region)?.pools[self as usize].chunk;
        chunk.start += size;
        Some(chunk.start - size)
    }

    /// Leaves the blocks that are free now unused, so that the next ones lie together.
    pub fn abandon_free_blocks(self) {
        State::of(&mut REGION.lock()).into_iter().for_each(|state| state.pools[self as usize].free.0.fill(0));
    }

    /// Makes a block available again.
    ///
    /// # Safety
    /// `block` came from [`Self::allocate`] with this `layout`, and is not used afterwards.
    pub unsafe fn free(self, block: NonNull<u8>, layout: Layout) {
        let (mut region, start) = (REGION.lock(), block.addr().get());
        if is_poisoning() {
            Vacant::of(&region, start..start + layout.size()).poison();
        }
        if let Some(state) = State::of(&mut region) {
            // SAFETY: the caller gives up the block.
            unsafe { state.pools[self as usize].free.push(start..start + size_class(layout.size()).1) };
        }
    }
}

/// Takes at least `least` bytes, the size of a class, and at most `wanted`: from a spare run, or else fresh ones.
fn take_run(region: &mut Region, least: usize, wanted: usize) -> Option<Range<usize>> {
    let state = State::of(region)?;
    if let Some(run) = state.spare.first_from(size_class(least).0).and_then(|class| state.spare.pop(class)) {
        let end = run.end.min(run.start + wanted);
        // SAFETY: it is part of a spare run.
        unsafe { state.spare.push(end..run.end) };
        return Some(run.start..end);
    }
    let offset = state.used();
    grow(region, offset + wanted)?;
    State::of(region)?.bumped += wanted;
    Some(METASPACE_BASE + offset..METASPACE_BASE + offset + wanted)
}

fn grow(region: &mut Region, size: usize) -> Option<()> {
    if size > CAPACITY {
        return None;
    }
    let is_large = size > INITIAL_SIZE.load(Relaxed) + SMALL_GROWTH;
    region.grow_to(size.next_multiple_of(if is_large { HUGE_PAGE } else { GROWTH })).ok()
}

/// Whether `bytes` more can be allocated, in blocks that are no larger.
pub fn has_room(bytes: usize) -> bool {
    let mut region = REGION.lock();
    let mapped = region.size();
    let Some(state) = State::of(&mut region).filter(|_| bytes <= CAPACITY) else { return false };
    let size = state.used() + bytes;
    size <= mapped
        || state.spare.first_from(size_class(bytes).0).is_some()
        || region::has_headroom(size - mapped) && grow(&mut region, size).is_some()
}

/// Joins free blocks that touch, so that they can serve any size and any pool, and hands their pages back.
pub fn merge_free_blocks() {
    // The list below would be allocated from the metaspace itself.
    if crate::is_capturing() {
        return;
    }
    let mut region = REGION.lock();
    let Some(state) = State::of(&mut region) else { return };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for lists in state.pools.iter_mut().map(|stock| &mut stock.free).chain([&mut state.spare]) {
        for class in 0..SIZE_CLASSES {
            // Blocks that the list has no room for stay where they are.
            while runs.try_reserve(1).is_ok()
                && let Some(block) = lists.pop(class)
            {
                runs.push(block);
            }
        }
    }
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = run.end == next.start;
        if touches {
            run.end = next.end;
        }
        touches
    });
    // The lowest runs end up first in their lists, so the space fills from the bottom.
    for run in runs.into_iter().rev() {
        if !is_poisoning() {
            region.discard_within(run.start + size_of::<FreeBlock>()..run.end);
        }
        // SAFETY: the run is made of free blocks.
        State::of(&mut region).into_iter().for_each(|state| unsafe { state.spare.push(run.clone()) });
    }
}

/// Whether `pointer` lies in the addresses set aside for the metaspace.
#[inline]
pub fn contains<T: ?Sized>(pointer: *const T) -> bool {
    (METASPACE_BASE..OLD_BASE).contains(&pointer.addr())
}

/// The addresses that hold the allocator's state and every block.
pub fn used() -> Range<usize> {
    let mut region = REGION.lock();
    let bytes = if region.size() == 0 { 0 } else { State::of(&mut region).map_or(0, |state| state.used()) };
    METASPACE_BASE..METASPACE_BASE + bytes
}

/// Continues from a saved metaspace.
///
/// # Safety
/// Nothing has been allocated yet, and `memory` has the contents of an earlier [`used`] range, at that address.
pub unsafe fn adopt(memory: Region) {
    let mut region = REGION.lock();
    INITIAL_SIZE.store(memory.size(), Relaxed);
    *region = memory;
    // Filling the saved holes would copy a page for each.
    if let Some(state) = State::of(&mut region) {
        state.pools.iter_mut().for_each(|stock| stock.free.0.fill(0));
        state.spare.0.fill(0);
    }
}
