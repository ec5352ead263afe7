//! Folding each step again, with what the builder could not know: which memory a loop leaves alone, and what the other
//! passes have found.

use steps::{Label, Step, Value};

use super::loops::find_loops;
use crate::optimize::fold::{Folded, can_stop, fold};
use crate::optimize::graph::{Definition, ENTRY, Graph};
use crate::optimize::knowledge::Knowledge;

pub(super) fn simplify(graph: &mut Graph) {
    let loops = find_loops(graph);
    // What is known at the start of each block, from the predecessors that have been done.
    let mut at_start: Vec<Option<Knowledge>> = vec![None; graph.block_count()];
    at_start[0] = Some(Knowledge::default());
    for block in graph.labels() {
        let Some(mut known) = at_start[block.0 as usize].take() else {
            remove_block(graph, block);
            continue;
        };
        if let Some(around) = loops.iter().find(|around| around.header == block) {
            around.writes(graph).into_iter().for_each(|writes| known.forget(writes));
        }
        let steps = graph[block].steps.clone();
        let mut before_last = None;
        for &value in &steps {
            let is_fork = Some(&value) == steps.last() && !graph[block].jumps.is_empty();
            simplify_step(graph, &known, value, is_fork);
            if is_fork && !graph[block].jumps.is_empty() {
                before_last = Some((value, known.clone()));
            }
            known.learn(graph, value);
        }

        let mut pass_on = |to: Label, known: Knowledge| match &mut at_start[to.0 as usize] {
            Some(other) => other.intersect(&known),
            none => *none = Some(known),
        };
        if let Some((last, mut before)) = before_last {
            match graph.step(last) {
                Some(step) if graph[block].catches.is_empty() => before.assume(graph, step, true),
                _ => before = Knowledge::default(),
            }
            graph[block].jumps.iter().for_each(|&to| pass_on(to, before.clone()));
        }
        if let Some(next) = graph[block].next.filter(|next| next.0 > block.0) {
            pass_on(next, known);
        }
    }
    super::phis::remove_needless(graph);
}

/// Folds one step. If it `is_fork`, it is the one from which its block's jumps leave.
fn simplify_step(graph: &mut Graph, known: &Knowledge, value: Value, is_fork: bool) {
    graph.resolve_inputs(value);
    let Some(mut step) = graph.step(value).cloned() else { return };
    let block = graph[value].block;
    let mut keeps_jumps = false;
    graph[value].definition = match fold(graph, known, &mut step) {
        Folded::Value(same) => Definition::Same(same),
        Folded::Nothing => Definition::Removed,
        Folded::Taken if is_fork => {
            let (next, target) = (graph[block].next.expect("a branch can fall through"), graph[block].jumps[0]);
            graph.remove_edge(block, next);
            (graph[block].next, graph[block].jumps) = (Some(target), Default::default());
            Definition::Removed
        }
        Folded::Step | Folded::Taken => {
            keeps_jumps = can_stop(graph, known, &step) || matches!(step, Step::Switch(_));
            if !keeps_jumps {
                graph[value].state = None;
            }
            Definition::Step(step)
        }
    };
    if is_fork && !keeps_jumps {
        graph[block].jumps.clone().into_iter().for_each(|to| graph.remove_edge(block, to));
        graph[block].catches.clear();
    }
}

/// Empties a block that no path gets to any more.
fn remove_block(graph: &mut Graph, block: Label) {
    debug_assert_ne!(block, ENTRY);
    graph[block].successors().for_each(|to| graph.remove_edge(block, to));
    let (phis, steps) = (std::mem::take(&mut graph[block].phis), std::mem::take(&mut graph[block].steps));
    phis.into_iter().chain(steps).for_each(|value| graph[value].definition = Definition::Removed);
    graph[block].catches.clear();
    graph[block].header = None;
}
