//! Leaving out a check that a later step makes anyway.
//!
//! An inlined getter is a check of its receiver and then a `getfield`, which checks for null too. If nothing has been
//! changed in between, that step can fail in the check's place, with the check's state.

use runtime::Resume;
use steps::{Input, Step, Value, When};

use crate::optimize::effects::has_side_effect;
use crate::optimize::graph::{Definition, Graph, LEAVE};

/// How many steps after a check are looked at.
const REACH: usize = 6;

pub(super) fn merge_checks(graph: &mut Graph) {
    for block in graph.labels() {
        let steps = graph[block].steps.clone();
        // Backwards, so that a cast finds a guard after the check for null between them has gone.
        for (position, &check) in steps.iter().enumerate().rev() {
            if let Some(heir) = find_heir(graph, check, &steps[position + 1..]) {
                (graph[heir].state, graph[heir].origin) = (graph[check].state, graph[check].origin);
                graph[check].definition = Definition::Removed;
            }
        }
        let mut steps = steps;
        steps.retain(|&value| !matches!(graph[value].definition, Definition::Removed));
        graph[block].steps = steps;
    }
}

/// The first of the `following` steps that uses the object of `check`, if it fails whenever that would.
fn find_heir(graph: &Graph, check: Value, following: &[Value]) -> Option<Value> {
    let starts_over = |value: Value| graph[value].state.map(|state| matches!(graph[state].resume, Resume::At(_)));
    let (checking, object) = match graph.step(check).filter(|_| starts_over(check) == Some(true))? {
        step @ Step::NullCheck(check) => (step, check.object),
        step @ Step::CheckCast(check) => (step, check.object),
        _ => return None,
    };
    for &value in following.iter().filter(|&&value| !matches!(graph[value].definition, Definition::Removed)).take(REACH)
    {
        let step = graph.step(value)?;
        let mut uses_it = false;
        graph.for_each_input(value, |input| uses_it |= Input::Value(input) == object);
        if uses_it {
            return (starts_over(value) != Some(false) && covers(step, checking, object)).then_some(value);
        }
        // A later state counts on the check having passed.
        if has_side_effect(step) || graph[value].state.is_some_and(|state| Some(state) != graph[check].state) {
            return None;
        }
    }
    None
}

fn covers(step: &Step, check: &Step, object: Input) -> bool {
    match (step, check) {
        (Step::IfInstance(guard), _) if guard.target != LEAVE || guard.when != When::Mismatch => false,
        (Step::IfInstance(guard), Step::CheckCast(cast)) => {
            guard.class.class().zip(cast.class.class()).is_some_and(|(tested, wanted)| tested.is_subtype_of(wanted))
        }
        (Step::IfInstance(_) | Step::GetField(_) | Step::ArrayLength(_), Step::NullCheck(_)) => true,
        (Step::PutField(put), Step::NullCheck(_)) => put.object == object,
        (Step::Intrinsic(call), Step::NullCheck(_)) => {
            call.function.declines_null_receiver() && call.declined == LEAVE && call.arguments.0[0] == object
        }
        _ => false,
    }
}
