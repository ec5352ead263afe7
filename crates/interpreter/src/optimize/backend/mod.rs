//! From a graph to words.

mod emit;
mod layout;
mod lifetimes;
mod moves;
mod select;
mod slots;
mod states;

use runtime::{Code, Start};

use super::graph::Graph;

/// Makes the code of a graph its method's newest. `None` if memory has run out.
pub(super) fn install(mut graph: Graph, start: Start, tolerance: u32) -> Option<&'static Code> {
    select::select_forms(&mut graph);
    let lifetimes = lifetimes::Lifetimes::of(&graph);
    let slots = slots::Slots::assign(&graph, &lifetimes);
    emit::emit(&graph, &lifetimes, &slots, start, tolerance)
}
