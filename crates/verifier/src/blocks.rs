//! A method's basic blocks, and the loops among them.

use std::ops::Range;

use classfile::{Bci, Code, Instruction};

/// The blocks of a method, in the order of its bytecode. Control enters one only at its start, and the same exception
/// handlers protect all of it.
pub struct Blocks {
    starts: Box<[Bci]>,
    /// Each jump or fall-through, as the positions of two blocks, in the order of the second.
    edges: Box<[(u16, u16)]>,
    /// For each block, the position after the last block of the loop that it starts, or zero.
    loop_ends: Box<[u32]>,
    has_subroutines: bool,
}

/// The well-formed instructions of some code, each with the offset of the next.
pub(crate) fn instructions<'a>(code: &Code<'a>) -> impl Iterator<Item = (Bci, Instruction<'a>, Bci)> + use<'a> {
    let mut all = code.instructions();
    std::iter::from_fn(move || all.next()?.ok().map(|(bci, _, instruction)| (bci, instruction, all.next_bci())))
}

impl Blocks {
    /// Finds the blocks of verified code. A `ret` is taken to lead to the instruction after any `jsr`.
    pub fn of(code: &Code) -> Self {
        let mut starts = vec![Bci(0)];
        starts.extend(code.handlers.iter().flat_map(|entry| [entry.start, entry.end, entry.handler]));
        let (mut jumps, mut dead_ends, mut rets, mut return_sites) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (bci, instruction, next) in instructions(code) {
            if instruction.target().is_some() {
                jumps.extend(instruction.targets().map(|target| (bci, target)));
                starts.push(next);
            }
            if !instruction.falls_through() {
                dead_ends.push(next);
            }
            match instruction {
                Instruction::Jsr(_) => return_sites.push(next),
                Instruction::Ret(_) => rets.push(bci),
                _ => {}
            }
        }
        // One `ret` stands between all the others and the return sites, so the edges stay few.
        if let Some(&hub) = rets.first() {
            starts.push(hub);
            jumps.extend(rets.iter().map(|&ret| (ret, hub)).chain(return_sites.iter().map(|&site| (hub, site))));
        }
        starts.extend(jumps.iter().map(|&(_, target)| target).chain(dead_ends.iter().copied()));
        starts.retain(|start| start.index() < code.bytecode.len());
        starts.sort_unstable();
        starts.dedup();

        let has_subroutines = !return_sites.is_empty();
        let mut blocks =
            Self { starts: starts.into(), edges: Box::default(), loop_ends: Box::default(), has_subroutines };
        let position = |bci| blocks.containing(bci) as u16;
        let falls_into = |&block: &u16| dead_ends.binary_search(&blocks.starts[usize::from(block)]).is_err();
        let fall_throughs =
            (1..blocks.count()).map(|block| block as u16).filter(falls_into).map(|block| (block - 1, block));
        let mut edges: Vec<_> =
            jumps.iter().map(|&(from, to)| (position(from), position(to))).chain(fall_throughs).collect();
        edges.sort_unstable_by_key(|&(from, to)| (to, from));
        edges.dedup();
        blocks.loop_ends = loop_ends(blocks.count(), &edges);
        blocks.edges = edges.into();
        blocks
    }

    /// Whether the method has a `jsr`.
    pub fn has_subroutines(&self) -> bool {
        self.has_subroutines
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The first instruction of a block.
    pub fn start(&self, block: usize) -> Bci {
        self.starts[block]
    }

    /// The offset after a block, unless it is the last.
    pub fn end(&self, block: usize) -> Option<Bci> {
        self.starts.get(block + 1).copied()
    }

    /// The position of the block that has an instruction.
    pub fn containing(&self, bci: Bci) -> usize {
        self.starts.partition_point(|&start| start <= bci) - 1
    }

    /// The blocks of the loop that starts with `header`, if anything jumps back there: all those up to the last one
    /// that does. Loops that overlap are extended, so that one contains the other.
    pub fn loop_at(&self, header: usize) -> Option<Range<usize>> {
        Some(header..self.loop_ends[header] as usize).filter(|blocks| blocks.end != 0)
    }

    /// The blocks that jump or fall to one.
    pub(crate) fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        let first = self.edges.partition_point(|&(_, to)| usize::from(to) < block);
        self.edges[first..].iter().take_while(move |&&(_, to)| usize::from(to) == block).map(|&(from, _)| from.into())
    }
}

fn loop_ends(count: usize, edges: &[(u16, u16)]) -> Box<[u32]> {
    let mut ends = vec![0; count];
    for &(from, to) in edges.iter().filter(|(from, to)| to <= from) {
        ends[usize::from(to)] = ends[usize::from(to)].max(u32::from(from) + 1);
    }
    // The outermost loops that start after the block at hand, the nearest one last.
    let mut later: Vec<usize> = Vec::new();
    for header in (0..count).rev() {
        if ends[header] != 0 {
            while let Some(inner) = later.pop_if(|&mut inner| inner < ends[header] as usize) {
                ends[header] = ends[header].max(ends[inner]);
            }
            later.push(header);
        }
    }
    ends.into()
}
