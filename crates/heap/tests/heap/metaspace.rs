//! The metaspace allocator.

use crate::{child_argument, in_new_process, seeded};
use proptest::prelude::*;
use proptest::sample::Index;
use rjvm_heap::metaspace;
use std::alloc::Layout;
use std::ptr::NonNull;

/// A block filled with one byte, which must still be there when it is freed.
struct Block(NonNull<u8>, Layout, u8);

impl Block {
    fn new(layout: Layout, fill: u8) -> Self {
        let mut block = Self(metaspace::Pool::Records.allocate(layout).unwrap(), layout, fill);
        assert!(metaspace::contains(block.0.as_ptr()) && block.0.addr().get().is_multiple_of(layout.align()));
        assert!(block.bytes().iter().all(|&byte| byte == 0));
        block.bytes().fill(fill);
        block
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the block is this long, and ours.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_ptr(), self.1.size()) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let fill = self.2;
        assert!(self.bytes().iter().all(|&byte| byte == fill));
        // SAFETY: the block is not used again.
        unsafe { metaspace::Pool::Records.free(self.0, self.1) }
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn blocks_are_zeroed_aligned_and_disjoint(
        steps in prop::collection::vec((0..1usize << 18, 0..18u32, 0..5u32, any::<Option<Index>>()), 0..200)
    ) {
        let mut blocks = Vec::new();
        for (step, (size, scale, alignment, freed)) in steps.into_iter().enumerate() {
            blocks.push(Block::new(Layout::from_size_align(size >> scale, 1 << alignment).unwrap(), step as u8 + 1));
            if let Some(freed) = freed {
                blocks.swap_remove(freed.index(blocks.len()));
            }
            if step % 40 == 39 {
                metaspace::merge_free_blocks();
            }
        }
    }
}

#[test]
fn freed_blocks_are_used_again() {
    if child_argument().is_none() {
        return in_new_process("");
    }
    let round = || {
        drop((0..500).map(|size| Block::new(Layout::array::<u64>(size).unwrap(), 1)).collect::<Vec<_>>());
        metaspace::used()
    };
    assert_eq!(round(), round());
}

#[test]
fn merged_blocks_serve_other_sizes() {
    if child_argument().is_none() {
        return in_new_process("");
    }
    const ROUND: usize = 4 << 20;
    for size in (6..20).map(|shift| 1 << shift) {
        drop((0..ROUND / size).map(|_| Block::new(Layout::array::<u8>(size).unwrap(), 1)).collect::<Vec<_>>());
        metaspace::merge_free_blocks();
    }
    assert!(metaspace::used().len() < 2 * ROUND, "{:x?}", metaspace::used());
}

#[test]
fn impossible_requests_fail() {
    for (size, alignment) in [(8, 32), (2 << 30, 8), (1 << 40, 8)] {
        assert_eq!(metaspace::Pool::Records.allocate(Layout::from_size_align(size, alignment).unwrap()), None);
    }
}
