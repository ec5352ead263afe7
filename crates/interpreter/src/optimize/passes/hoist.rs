//! Moving out of a loop the steps that give the same result in each turn.
//!
//! Checks and guards move too. If one then fails, the frame leaves before the first turn, and the cold code finds out
//! whether the loop really gets to it. The next hot code leaves that step where it was.

use classfile::ElementType;
use steps::intrinsics::Memory;
use steps::{CheckCast, IfInstance, Step, Value};

use super::loops::{Loop, find_loops};
use crate::optimize::effects::Writes;
use crate::optimize::fold::{can_stop, only_computes};
use crate::optimize::graph::{Graph, value_of};
use crate::optimize::knowledge::{Key, Knowledge};

/// A step moves only if it runs in at least this share of the turns.
const LEAST_SHARE: f32 = 0.15;

/// Says whether any step moved.
pub(super) fn hoist_invariants(graph: &mut Graph) -> bool {
    find_loops(graph).iter().rev().filter(|around| hoist_from(graph, around)).count() > 0
}

fn hoist_from(graph: &mut Graph, around: &Loop) -> bool {
    let mut writes = around.writes(graph);
    let entry_state = graph[around.header].header.expect("it is a header").entry_state;
    let least_frequency = LEAST_SHARE * graph[around.header].frequency;
    // The values whose classes are tested by steps that stay. Before its test, a value may not have the fields read from it.
    let mut tested: Vec<Value> = Vec::new();
    // A step that stays has checked an array's class, or an element against it. Any value may be such an element, with
    // no other proof of its class.
    let mut has_checked_elements = false;
    let before = graph[around.preheader].steps.len();
    for block in around.blocks() {
        for value in graph[block].steps.clone() {
            let Some(step) = graph.step(value) else { continue };
            let mut is_invariant =
                !graph[value].is_pinned && graph[block].fork() != Some(value) && is_repeatable(step, &writes);
            is_invariant &= !has_checked_elements || needs_no_proof_of_class(graph, step);
            graph.for_each_input(value, |input| {
                is_invariant &= !around.contains(graph[input].block) && !tested.contains(&input)
            });
            if is_invariant && graph[block].frequency >= least_frequency {
                graph[value].state = can_stop(graph, &Knowledge::default(), step).then_some(entry_state);
                graph[value].block = around.preheader;
                graph[around.preheader].steps.push(value);
                continue;
            }
            match step {
                Step::CheckCast(CheckCast { object, class, .. })
                | Step::IfInstance(IfInstance { object, class, .. }) => {
                    tested.push(value_of(*object));
                    has_checked_elements |= class.class().is_none_or(|class| class.component().is_some());
                }
                Step::ArrayStore(put) => has_checked_elements |= put.element == ElementType::Reference,
                Step::CheckInitialized(_) => writes.push(Writes::Everything),
                _ => {}
            }
        }
        let mut steps = std::mem::take(&mut graph[block].steps);
        steps.retain(|&value| graph[value].block == block);
        graph[block].steps = steps;
    }
    graph[around.preheader].steps.len() > before
}

/// Whether a step is safe whatever the checks before it find.
fn needs_no_proof_of_class(graph: &Graph, step: &Step) -> bool {
    match step {
        Step::GetField(get) => get.field.0.is_some_and(|field| {
            let is_own = graph.receiver == Some(value_of(get.object));
            field.is_static() || is_own && graph.scopes[0].method.class.is_subtype_of(field.class)
        }),
        Step::ArrayLength(_) | Step::ArrayLoad(_) | Step::Intrinsic(_) => false,
        _ => true,
    }
}

/// Whether a step does the same each time that it has the same inputs, in a loop that makes these writes.
fn is_repeatable(step: &Step, writes: &[Writes]) -> bool {
    match step {
        Step::NullCheck(_) | Step::CheckCast(_) | Step::If(_) | Step::IfInstance(_) | Step::CheckInitialized(_) => true,
        Step::Intrinsic(step) => step.function.memory == Memory::Pure,
        _ => {
            only_computes(step)
                && Key::of(step).and_then(Key::reads).is_none_or(|read| !writes.iter().any(|it| it.may_change(read)))
        }
    }
}
