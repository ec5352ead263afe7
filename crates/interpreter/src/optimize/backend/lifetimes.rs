//! Where each value that needs a slot is live.
//!
//! Blocks are numbered through with *positions*. A step reads its inputs at its own position and writes its result at the
//! next, so the result can take the slot of an input that dies there.

use std::ops::Range;

use smallvec::SmallVec;
use steps::{Label, Operands, Output, Step, Value};

use crate::optimize::graph::{Definition, Graph, StateId};

/// Positions in rising order, of which no two ranges touch.
pub(super) type Ranges = SmallVec<[Range<u32>; 2]>;

pub(super) struct Lifetimes {
    /// For each value. One that needs no slot has none.
    ranges: Vec<Ranges>,
    /// For each step.
    positions: Vec<u32>,
    /// For each block. Its phis are written at the first position, and their inputs read at a predecessor's last.
    blocks: Vec<Range<u32>>,
}

/// The last position in a block at which a value is needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    value: Value,
    position: u32,
    block: u32,
}

impl Lifetimes {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut lifetimes = Self {
            ranges: vec![Ranges::new(); graph.node_count()],
            positions: vec![0; graph.node_count()],
            blocks: Vec::with_capacity(graph.block_count()),
        };
        let mut next = 0;
        for block in graph.labels().map(|label| &graph[label]) {
            let start = next;
            block.phis.iter().for_each(|&phi| lifetimes.define(phi, start));
            for &value in &block.steps {
                next += 2;
                lifetimes.positions[value.0 as usize] = next;
                if writes_slot(graph, value) {
                    lifetimes.define(value, next + 1);
                }
            }
            next += 4;
            lifetimes.blocks.push(start..next);
        }

        let mut uses = lifetimes.last_uses(graph);
        uses.sort_unstable();
        let mut is_live_in = vec![Value(u32::MAX); graph.block_count()];
        for same_value in uses.chunk_by(|one, other| one.value == other.value) {
            lifetimes.extend_to(graph, same_value, &mut is_live_in);
        }
        lifetimes
    }

    fn define(&mut self, value: Value, position: u32) {
        self.ranges[value.0 as usize].push(position..position + 1);
    }

    fn last_uses(&self, graph: &Graph) -> Vec<Use> {
        let mut uses = Vec::new();
        // The last block in which each value and each state was met. A block is gone through backwards.
        let (mut value_met, mut state_met) = (vec![u32::MAX; graph.node_count()], vec![u32::MAX; graph.states.len()]);
        for Label(block) in graph.labels() {
            let mut note = |value: Value, position| {
                let has_place = !matches!(
                    graph[value].definition,
                    Definition::Constant(_) | Definition::Object(_) | Definition::Virtual(_)
                );
                if std::mem::replace(&mut value_met[value.0 as usize], block) != block && has_place {
                    uses.push(Use { value, position, block });
                }
            };
            let mut values_of = |state: Option<StateId>, note: &mut dyn FnMut(Value)| {
                let unmet = |state: &StateId| std::mem::replace(&mut state_met[state.0 as usize], block) != block;
                state
                    .into_iter()
                    .flat_map(|state| graph.chain(state))
                    .take_while(unmet)
                    .for_each(|state| graph[state].all_values().for_each(&mut *note));
            };
            let extent = &self.blocks[block as usize];
            phi_inputs(graph, Label(block)).for_each(|(_, input)| note(input, extent.end - 1));
            for &value in graph[Label(block)].steps.iter().rev() {
                let position = self.position(value);
                values_of(graph[value].state, &mut |used| {
                    note(used, position + u32::from(leaves_afterwards(graph, value)))
                });
                graph.for_each_input(value, |input| note(input, position));
            }
            values_of(graph[Label(block)].header.map(|header| header.state), &mut |used| note(used, extent.start));
        }
        uses
    }

    /// Makes a value live from its definition to each of its uses, by walking back from those.
    fn extend_to(&mut self, graph: &Graph, uses: &[Use], is_live_in: &mut [Value]) {
        let value = uses[0].value;
        let ranges = &mut self.ranges[value.0 as usize];
        let (home, defined_at) = (graph[value].block.0, ranges.first().map_or(0, |range| range.start));
        let mut pending: SmallVec<[(u32, u32); 8]> = uses.iter().map(|it| (it.block, it.position + 1)).collect();
        while let Some((block, end)) = pending.pop() {
            ranges.push(if block == home { defined_at } else { self.blocks[block as usize].start }..end);
            if block != home && std::mem::replace(&mut is_live_in[block as usize], value) != value {
                pending.extend(
                    graph[Label(block)].predecessors.iter().map(|from| (from.0, self.blocks[from.0 as usize].end)),
                );
            }
        }
        join(ranges);
    }

    pub(super) fn ranges(&self, value: Value) -> &Ranges {
        &self.ranges[value.0 as usize]
    }

    pub(super) fn position(&self, step: Value) -> u32 {
        self.positions[step.0 as usize]
    }

    pub(super) fn start_of(&self, block: Label) -> u32 {
        self.blocks[block.0 as usize].start
    }
}

/// Sorts ranges, and joins those that touch.
pub(super) fn join(ranges: &mut Ranges) {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
}

fn writes_slot(graph: &Graph, value: Value) -> bool {
    match &graph[value].definition {
        Definition::Step(step) => matches!(step.clone().output(), Some(Output::Value(_))),
        other => matches!(other, Definition::InSlot(_)),
    }
}

/// Whether a frame can leave at a step after that has written its result or waited, so that its state must outlast it.
fn leaves_afterwards(graph: &Graph, value: Value) -> bool {
    matches!(graph.step(value), Some(Step::Call(_) | Step::MonitorEnter(_)))
}

/// Each phi of the block that `block` falls through to, with its input from there.
pub(super) fn phi_inputs(graph: &Graph, block: Label) -> impl Iterator<Item = (Value, Value)> {
    graph[block].next.into_iter().flat_map(move |next| {
        let position = graph[next].predecessors.iter().position(|&from| from == block);
        graph[next].phis.iter().filter_map(move |&phi| match &graph[phi].definition {
            Definition::Phi(inputs) => Some((phi, inputs[position?])),
            _ => None,
        })
    })
}
