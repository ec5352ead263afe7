//! The allocator for classes, methods and code, whose addresses fit in 32 bits.
//!
//! Blocks come from a free list for each size class, or else from the current chunk of a [`Pool`]. Those live at the
//! start of the region itself, so the [`used`] range can be saved, mapped back by another process, and [`adopt`]ed.

use crate::addresses::{KIB, METASPACE_BASE, OLD_BASE};
use crate::region::Region;
use parking_lot::Mutex;
use std::alloc::Layout;
use std::ops::Range;
use std::ptr::NonNull;

const CAPACITY: usize = OLD_BASE - METASPACE_BASE;
const GROWTH: usize = 512 * KIB;
/// How much a pool takes at a time.
const CHUNK: usize = 256 * KIB;
const GRANULE: usize = 16;
/// Each doubling of the size is split in 2³ classes, so at most an eighth of a block is wasted.
const STEP_BITS: u32 = 3;
const SIZE_CLASSES: usize = size_class(CAPACITY).0 + 1;

static REGION: Mutex<Region> = Mutex::new(Region::at(METASPACE_BASE));

/// Blocks that are used alike lie together, so that a run reads and copies few pages of a saved metaspace.
#[derive(Clone, Copy, Debug)]
pub enum Pool {
    /// Classes, and the smaller things that come one by one.
    Records,
    /// Lowered code, which writes to itself as it runs.
    Code,
    /// Arrays of methods, fields and constants.
    Tables,
    /// Rust's own allocations during a [`capture`](crate::capture).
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
}

/// What a pool has to give.
#[repr(C)]
struct Stock {
    /// The unused rest of its newest chunk.
    chunk: Range<usize>,
    /// The address of each class's first free block, which starts with the address of the next.
    free: [u32; SIZE_CLASSES],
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
        let reused = stock.free[class] as usize;
        if reused != 0 {
            // SAFETY: `free` wrote the link at the start of the block.
            stock.free[class] = unsafe { *(reused as *const u32) };
            return Some(reused);
        }
        let mut chunk = stock.chunk.clone();
        if size > chunk.len() {
            if size > CHUNK / 8 {
                return bump(&mut region, size);
            }
            chunk = bump(&mut region, CHUNK).map(|start| start..start + CHUNK)?;
        }
        State::of(&mut region)?.pools[self as usize].chunk = chunk.start + size..chunk.end;
        Some(chunk.start)
    }

    /// Leaves the blocks that are free now unused, so that the next ones lie together.
    pub fn abandon_free_blocks(self) {
        State::of(&mut REGION.lock()).into_iter().for_each(|state| state.pools[self as usize].free.fill(0));
    }

    /// Makes a block available again.
    ///
    /// # Safety
    /// `block` came from [`Self::allocate`] with this `layout`, and is not used afterwards.
    pub unsafe fn free(self, block: NonNull<u8>, layout: Layout) {
        if let Some(state) = State::of(&mut REGION.lock()) {
            let head = &mut state.pools[self as usize].free[size_class(layout.size()).0];
            // SAFETY: the caller gives up the block, which is at least a granule long.
            unsafe { block.cast::<u32>().write(*head) };
            *head = block.as_ptr() as usize as u32;
        }
    }
}

/// Takes `size` bytes that have never been used.
fn bump(region: &mut Region, size: usize) -> Option<usize> {
    let offset = State::of(region)?.used();
    if offset + size > CAPACITY {
        return None;
    }
    region.grow_to((offset + size).next_multiple_of(GROWTH)).ok()?;
    State::of(region)?.bumped += size;
    Some(METASPACE_BASE + offset)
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
/// Nothing has been allocated yet, and the `bytes` of an earlier [`used`] range are mapped, writable, at its address.
pub unsafe fn adopt(bytes: usize) {
    let mut region = REGION.lock();
    *region = Region::adopt(METASPACE_BASE, bytes);
    // Filling the saved holes would copy a page for each.
    for stock in State::of(&mut region).into_iter().flat_map(|state| &mut state.pools) {
        stock.free.fill(0);
    }
}
