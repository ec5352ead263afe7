//! Which locals will be read again before they are written.
//!
//! This is all that a collector needs to know of the locals: in verified code, one that an `aload` can still read holds
//! a reference on every path, and any other can be forgotten. It asks nothing of types, so it cannot fail.

use std::ops::Range;

use classfile::{Bci, Code, Instruction, Kind};
use fixedbitset::FixedBitSet;

use crate::blocks::{Blocks, instructions};

/// A local whose value will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LiveLocal {
    /// Its slot; the first one of a `long` or a `double`.
    pub slot: u16,
    /// Whether it is read as a reference.
    pub is_reference: bool,
}

/// An instruction that uses a local.
#[derive(Clone, Copy)]
struct Access {
    bci: Bci,
    local: LiveLocal,
    reads: bool,
    writes: bool,
    /// Whether what the local holds after the instruction will be read.
    stays_live: bool,
}

/// The live locals throughout a method.
pub struct Liveness {
    /// The method's blocks.
    pub blocks: Blocks,
    accesses: Box<[Access]>,
    /// Those that are read anywhere, in order. Sets have a bit for each.
    locals: Box<[LiveLocal]>,
    /// For each block.
    sets: Box<[BlockSets]>,
}

/// The locals that are live around a block.
#[derive(Clone)]
struct BlockSets {
    at_start: FixedBitSet,
    at_end: FixedBitSet,
    /// Those that its exception handlers read, which are live throughout.
    in_handlers: FixedBitSet,
}

fn access(bci: Bci, instruction: Instruction) -> Option<Access> {
    let (slot, kind, reads, writes) = match instruction {
        Instruction::Load(kind, slot) => (slot, kind, true, false),
        Instruction::Store(kind, slot) => (slot, kind, false, true),
        Instruction::Increment(slot, _) => (slot, Kind::Int, true, true),
        Instruction::Ret(slot) => (slot, Kind::Int, true, false),
        _ => return None,
    };
    Some(Access {
        bci,
        local: LiveLocal { slot, is_reference: kind == Kind::Reference },
        reads,
        writes,
        stays_live: false,
    })
}

impl Liveness {
    /// Analyses verified code, backwards from each read until nothing changes.
    pub fn of(code: &Code) -> Self {
        let blocks = Blocks::of(code);
        let accesses: Box<[_]> =
            instructions(code).filter_map(|(bci, instruction, _)| access(bci, instruction)).collect();
        let mut locals: Vec<_> = accesses.iter().filter(|access| access.reads).map(|access| access.local).collect();
        locals.sort_unstable();
        locals.dedup();
        let none = FixedBitSet::with_capacity(locals.len());
        let sets = vec![BlockSets { at_start: none.clone(), at_end: none.clone(), in_handlers: none }; blocks.count()];
        let mut liveness = Self { blocks, accesses, locals: locals.into(), sets: sets.into() };
        liveness.settle(code);
        liveness
    }

    fn settle(&mut self, code: &Code) {
        let protected =
            |start, end: Bci| self.blocks.containing(start)..self.blocks.containing(Bci(end.0.wrapping_sub(1))) + 1;
        let mut handlers: Vec<(usize, Range<usize>)> = code
            .handlers
            .iter()
            .map(|entry| (self.blocks.containing(entry.handler), protected(entry.start, entry.end)))
            .collect();
        handlers.sort_unstable_by_key(|(handler, _)| *handler);

        let mut pending = FixedBitSet::with_capacity(self.blocks.count());
        pending.insert_range(..);
        let mut live = FixedBitSet::with_capacity(self.locals.len());
        while let Some(block) = pending.maximum() {
            pending.remove(block);
            live.clone_from(&self.sets[block].at_end);
            live.union_with(&self.sets[block].in_handlers);
            for position in self.accesses_in(block..block + 1).rev() {
                let access = self.accesses[position];
                self.accesses[position].stays_live = self.bit(access.local).is_some_and(|bit| live[bit]);
                self.step_back(access, block, &mut live);
            }
            if live == self.sets[block].at_start {
                continue;
            }
            self.sets[block].at_start.clone_from(&live);
            let mut spread = |earlier: usize, set: &mut FixedBitSet| {
                if !live.is_subset(set) {
                    set.union_with(&live);
                    pending.insert(earlier);
                }
            };
            self.blocks.predecessors(block).for_each(|earlier| spread(earlier, &mut self.sets[earlier].at_end));
            let first = handlers.partition_point(|(handler, _)| *handler < block);
            for (_, protected) in handlers[first..].iter().take_while(|(handler, _)| *handler == block) {
                protected.clone().for_each(|earlier| spread(earlier, &mut self.sets[earlier].in_handlers));
            }
        }
    }

    fn bit(&self, local: LiveLocal) -> Option<usize> {
        self.locals.binary_search(&local).ok()
    }

    /// Turns what is live after an access into what is live before it.
    fn step_back(&self, access: Access, block: usize, live: &mut FixedBitSet) {
        if access.writes {
            for bit in [false, true]
                .into_iter()
                .filter_map(|is_reference| self.bit(LiveLocal { is_reference, ..access.local }))
            {
                live.set(bit, self.sets[block].in_handlers[bit]);
            }
        }
        if let Some(bit) = self.bit(access.local).filter(|_| access.reads) {
            live.insert(bit);
        }
    }

    /// The positions of the accesses in some blocks.
    fn accesses_in(&self, blocks: Range<usize>) -> Range<usize> {
        let first_from = |bci| self.accesses.partition_point(|access| access.bci < bci);
        first_from(self.blocks.start(blocks.start))
            ..self.blocks.end(blocks.end - 1).map_or(self.accesses.len(), first_from)
    }

    /// The locals that are live before an instruction.
    pub fn before(&self, bci: Bci) -> Vec<LiveLocal> {
        let block = self.blocks.containing(bci);
        let mut live = &self.sets[block].at_end | &self.sets[block].in_handlers;
        for &access in
            self.accesses[self.accesses_in(block..block + 1)].iter().rev().take_while(|access| access.bci >= bci)
        {
            self.step_back(access, block, &mut live);
        }
        live.ones().map(|bit| self.locals[bit]).collect()
    }

    /// The locals that are live at the start of a block, in order.
    pub fn at_start_of(&self, block: usize) -> impl Iterator<Item = LiveLocal> {
        self.sets[block].at_start.ones().map(|bit| self.locals[bit])
    }

    /// Whether the local of the load, store or `iinc` at `bci` is live after it.
    pub fn stays_live(&self, bci: Bci) -> bool {
        self.accesses
            .binary_search_by_key(&bci, |access| access.bci)
            .is_ok_and(|position| self.accesses[position].stays_live)
    }

    /// The slots of the locals that some blocks write, perhaps with repeats.
    pub fn written_in(&self, blocks: Range<usize>) -> impl Iterator<Item = u16> {
        self.accesses[self.accesses_in(blocks)].iter().filter(|access| access.writes).map(|access| access.local.slot)
    }
}
