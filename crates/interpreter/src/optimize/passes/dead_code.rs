//! Removing the steps and phis whose results nothing uses.

use fixedbitset::FixedBitSet;
use steps::{Step, Value};

use crate::optimize::fold::only_computes;
use crate::optimize::graph::{Definition, Graph, StateId};

pub(super) fn remove_unused(graph: &mut Graph) {
    let mut is_used = FixedBitSet::with_capacity(graph.node_count());
    let mut is_visited = FixedBitSet::with_capacity(graph.states.len());
    let mut pending: Vec<Value> = Vec::new();
    let mut use_state = |state: StateId, pending: &mut Vec<Value>| {
        let unvisited = graph.chain(state).take_while(|state| !is_visited.put(state.0 as usize));
        pending.extend(unvisited.flat_map(|state| graph[state].all_values()));
    };
    for block in graph.labels().map(|label| &graph[label]) {
        pending.extend(block.fork());
        pending.extend(block.steps.iter().filter(|&value| is_needed_for_itself(graph, *value)));
        pending.extend(block.phis.iter().filter(|&&value| matches!(graph[value].definition, Definition::Exception)));
        block.header.inspect(|header| use_state(header.state, &mut pending));
    }
    while let Some(value) = pending.pop() {
        if !is_used.put(value.0 as usize) {
            graph.for_each_input(value, |input| pending.push(input));
            graph[value].state.inspect(|&state| use_state(state, &mut pending));
        }
    }
    for block in graph.labels() {
        graph[block].phis.retain(|value| is_used[value.0 as usize]);
        graph[block].steps.retain(|value| is_used[value.0 as usize]);
    }
}

fn is_needed_for_itself(graph: &Graph, value: Value) -> bool {
    match graph.step(value) {
        Some(Step::New(_)) => false,
        Some(step) => !only_computes(step) || graph[value].state.is_some(),
        None => true,
    }
}
