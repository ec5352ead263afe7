//! The order of blocks in the code. A branch that is taken ends a fused run, so the usual way should fall through.

use steps::{Label, Step};

use crate::optimize::graph::{ENTRY, Graph};

/// Blocks that run less often than this for each entry into the code come last.
const RARE: f32 = 0.005;

pub(super) struct Layout {
    /// For each block, the one that a jump to it really goes to, past those that have nothing to do.
    destinations: Vec<Label>,
    pub order: Vec<Label>,
}

impl Layout {
    /// `has_moves` says whether a block ends with moves for phis.
    pub(super) fn of(graph: &Graph, has_moves: impl Fn(Label) -> bool) -> Self {
        let forward_next = |block: Label| graph[block].next.filter(|next| next.0 > block.0);
        let mut destinations: Vec<Label> = graph.labels().collect();
        for block in
            graph.labels().rev().filter(|&block| block != ENTRY && graph[block].steps.is_empty() && !has_moves(block))
        {
            forward_next(block).inspect(|next| destinations[block.0 as usize] = destinations[next.0 as usize]);
        }
        let is_emitted = |block: &Label| {
            *block == ENTRY || destinations[block.0 as usize] == *block && !graph[*block].predecessors.is_empty()
        };

        let mut edges: Vec<(f32, Label, Label)> = Vec::new();
        for block in graph.labels().filter(is_emitted) {
            let last = graph[block].steps.last().and_then(|&last| graph.step(last));
            let can_be_negated = matches!(last, Some(Step::If(_) | Step::IfInstance(_)));
            for to in
                forward_next(block).into_iter().chain(graph[block].jumps.iter().copied().filter(|_| can_be_negated))
            {
                let frequency =
                    if graph[block].jumps.is_empty() { graph[block].frequency } else { graph[to].frequency };
                edges.push((frequency, block, destinations[to.0 as usize]));
            }
        }
        edges.sort_by(|one, other| other.0.total_cmp(&one.0));

        // The most travelled edges join blocks into chains.
        let (mut following, mut is_followed) = (vec![None; graph.block_count()], vec![false; graph.block_count()]);
        for (_, from, to) in edges {
            if following[from.0 as usize].is_none() && !std::mem::replace(&mut is_followed[to.0 as usize], true) {
                following[from.0 as usize] = Some(to);
            }
        }
        let mut heads: Vec<Label> =
            graph.labels().filter(|block| is_emitted(block) && !is_followed[block.0 as usize]).collect();
        heads.sort_by_key(|&head| head != ENTRY && graph[head].frequency < RARE);
        let chain = |head| std::iter::successors(Some(head), |block: &Label| following[block.0 as usize]);
        Self { order: heads.into_iter().flat_map(chain).collect(), destinations }
    }

    pub(super) fn destination(&self, block: Label) -> Label {
        self.destinations[block.0 as usize]
    }
}
