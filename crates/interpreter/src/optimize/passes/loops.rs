//! The loops of a graph.

use fixedbitset::FixedBitSet;
use steps::Label;

use crate::optimize::effects::Writes;
use crate::optimize::graph::Graph;

pub(in crate::optimize) struct Loop {
    pub header: Label,
    pub preheader: Label,
    /// The blocks from which it can go round again.
    blocks: FixedBitSet,
}

impl Loop {
    pub(in crate::optimize) fn contains(&self, block: Label) -> bool {
        self.blocks.contains(block.0 as usize)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Label> {
        self.blocks.ones().map(|block| Label(block as u32))
    }

    /// All that its steps may change.
    pub(super) fn writes(&self, graph: &Graph) -> Vec<Writes> {
        let mut all = Vec::new();
        for &value in self.blocks().flat_map(|block| &graph[block].steps) {
            let writes = graph.step(value).map_or(Writes::Nothing, Writes::of);
            if writes != Writes::Nothing && !all.contains(&writes) {
                all.push(writes);
            }
        }
        all
    }
}

/// The loops, each before those inside it.
pub(in crate::optimize) fn find_loops(graph: &Graph) -> Vec<Loop> {
    let natural_loop = |header: Label| {
        let (&preheader, latches) = graph[header].predecessors.split_first().expect("a header has predecessors");
        let mut blocks = FixedBitSet::with_capacity(graph.block_count());
        blocks.insert(header.0 as usize);
        let mut pending = latches.to_vec();
        while let Some(block) = pending.pop() {
            if !blocks.put(block.0 as usize) {
                pending.extend(&graph[block].predecessors);
            }
        }
        Loop { header, preheader, blocks }
    };
    graph.labels().filter(|&block| graph[block].header.is_some()).map(natural_loop).collect()
}
