//! The passes over a whole graph.

mod checks;
mod dead_code;
mod escape;
mod hoist;
mod loops;
mod phis;
mod simplify;

use super::graph::Graph;
pub(super) use loops::{Loop, find_loops};

/// An object that only another one refers to is found to be needless in the round after that one.
const ESCAPE_ROUNDS: usize = 3;

pub(super) fn run_all(graph: &mut Graph) {
    let has_loops = graph.labels().any(|block| graph[block].header.is_some());
    phis::remove_needless(graph);
    if has_loops {
        simplify::simplify(graph);
    }
    for _ in 0..ESCAPE_ROUNDS {
        if !escape::take_objects_apart(graph) {
            break;
        }
        phis::remove_needless(graph);
        simplify::simplify(graph);
    }
    if has_loops && hoist::hoist_invariants(graph) {
        simplify::simplify(graph);
    }
    dead_code::remove_unused(graph);
    checks::merge_checks(graph);
    phis::find_references(graph);
}
