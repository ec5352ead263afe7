//! Choosing each step's form: which inputs come from the accumulator or from the step's own words, and which results
//! need no slot.
//!
//! For `v3 = v1.x; v4 = v3 + 1; if v4 < v2`, all in slots, that is five loads of slot numbers, four of values and two
//! stores. Here it becomes `acc = v1.x; acc = acc + 1; if acc < v2`, with two of each kind of load and no store.

use classfile::{ElementType, Kind};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;
use steps::{If, Input, Label, Operands, Outcomes, Output, Runnable, Step, Value};

use crate::optimize::graph::{Definition, Graph};
use crate::optimize::passes::{Loop, find_loops};

/// The value in the accumulator for integers and references, in that for floats and in that for doubles.
type Accumulated = [Option<Value>; 3];

fn accumulator_for(result: ElementType) -> usize {
    match result {
        ElementType::Float => 1,
        ElementType::Double => 2,
        _ => 0,
    }
}

/// Whether the driver may finish a step, or other code run during it, after which only its own result is accumulated.
fn loses_accumulators(step: &Step) -> bool {
    use Step::*;
    matches!(
        step,
        Call(_) | New(_) | NewArray(_) | NewMultiArray(_) | MonitorEnter(_) | MonitorExit(_) | ExitLastMonitor(_)
    )
}

pub(super) fn select_forms(graph: &mut Graph) {
    let mut selection = Selection { loops: find_loops(graph), in_preheaders: Vec::new() };
    let mut at_start = vec![Accumulated::default(); graph.block_count()];
    for block in graph.labels() {
        let mut accumulated = at_start[block.0 as usize];
        let mut before_last = accumulated;
        for value in std::mem::take(&mut graph[block].steps) {
            before_last = accumulated;
            if let Some(mut step) = graph.step(value).cloned() {
                selection.choose_inputs(graph, block, &mut step, accumulated);
                if loses_accumulators(&step) {
                    accumulated = Accumulated::default();
                }
                graph[value].result.inspect(|&result| accumulated[accumulator_for(result)] = Some(value));
                graph[value].definition = Definition::Step(step);
            }
            graph[block].steps.push(value);
        }
        if let Some(next) = graph[block].next.filter(|&next| graph[next].predecessors.len() == 1) {
            at_start[next.0 as usize] = accumulated;
        }
        if graph[block].catches.is_empty() {
            graph[block].jumps.iter().for_each(|to| at_start[to.0 as usize] = before_last);
        }
    }
    drop_needless_stores(graph);
}

struct Selection {
    loops: Vec<Loop>,
    /// The constants that have been put in slots before loops.
    in_preheaders: Vec<(Label, Value, Value)>,
}

impl Selection {
    fn choose_inputs(&mut self, graph: &mut Graph, block: Label, step: &mut Step, accumulated: Accumulated) {
        let is_accumulated = |input: Input| matches!(input, Input::Value(value) if accumulated.contains(&Some(value)));
        let is_constant = |input: Input| matches!(input, Input::Value(value) if graph.is_constant(value));
        // Keeping to one order, with the accumulator first and a constant last, leaves fewer runs to fuse.
        let is_usual = match inputs_of(step)[..] {
            [left, right] if is_accumulated(left) || is_constant(right) => true,
            [left, right] if is_accumulated(right) || is_constant(left) => false,
            _ => !matches!(step, Step::If(branch) if is_mirrored(branch.condition)),
        };
        if !is_usual {
            step.exchange_inputs();
        }
        if let Step::If(branch) = step {
            prefer_strict_bound(graph, branch);
        }

        let inputs = inputs_of(step);
        for (position, &input) in inputs.iter().enumerate() {
            if is_accumulated(input) && try_input(step, position, Input::Acc) {
                break;
            }
        }
        for (position, &input) in inputs.iter().enumerate().rev() {
            let Input::Value(value) = input else { continue };
            let is_placed = match graph[value].definition {
                Definition::Constant(bits) => {
                    try_input(step, position, Input::constant(bits))
                        || try_input(step, position, Input::wide(bits as u64))
                }
                Definition::Object(index) => try_input(step, position, Input::Object(index)),
                _ => true,
            };
            if !is_placed {
                set_input(step, position, Input::Value(self.in_slot(graph, block, value)));
            }
        }
    }

    /// Has a constant put in a slot: here, or once before the loops that this block is in.
    fn in_slot(&mut self, graph: &mut Graph, block: Label, constant: Value) -> Value {
        let is_worth_it =
            |around: &&Loop| around.contains(block) && graph[around.preheader].frequency < graph[block].frequency;
        let preheader = self.loops.iter().find(is_worth_it).map(|around| around.preheader);
        if let Some(known) = self.in_preheaders.iter().find(|known| (Some(known.0), known.1) == (preheader, constant)) {
            return known.2;
        }
        let place = preheader.unwrap_or(block);
        let copy = graph.add_node(Definition::InSlot(constant), graph[constant].result, place);
        graph[place].steps.push(copy);
        self.in_preheaders.extend(preheader.map(|preheader| (preheader, constant, copy)));
        copy
    }
}

/// Whether a condition is `>` or `<=`, which are `<` and `>=` with their operands exchanged.
fn is_mirrored(condition: Outcomes) -> bool {
    condition.contains(Outcomes::GREATER) != condition.contains(Outcomes::EQUAL)
        && condition.contains(Outcomes::GREATER) != condition.contains(Outcomes::LESS)
}

/// Turns `x > 5` into `x >= 6` and `x <= 5` into `x < 6`.
fn prefer_strict_bound(graph: &mut Graph, branch: &mut If) {
    let Input::Value(right) = branch.right else { return };
    if let Some(bound) = graph.bits_of(right).filter(|&bound| bound < i32::MAX.into())
        && matches!(branch.kind, Kind::Int | Kind::Long)
        && is_mirrored(branch.condition)
    {
        branch.right = Input::Value(graph.constant(bound + 1));
        branch.condition = Outcomes(branch.condition.0 ^ Outcomes::EQUAL.0);
    }
}

fn inputs_of(step: &Step) -> SmallVec<[Input; 4]> {
    let mut inputs = SmallVec::new();
    step.for_each_input(&mut |input| inputs.push(input));
    inputs
}

/// Replaces an input, and gives the old one.
fn set_input(step: &mut Step, position: usize, mut new: Input) -> Input {
    let mut seen = 0;
    step.rewrite_inputs(&mut |input| {
        if seen == position {
            std::mem::swap(input, &mut new);
        }
        seen += 1;
    });
    new
}

/// Replaces an input if the step then still has a form, and says whether it did.
fn try_input(step: &mut Step, position: usize, new: Input) -> bool {
    let old = set_input(step, position, new);
    let has_form = step.form().is_some();
    if !has_form {
        set_input(step, position, old);
    }
    has_form
}

/// Lets each result that is only read from the accumulator do without a slot.
fn drop_needless_stores(graph: &mut Graph) {
    let mut needs_slot = FixedBitSet::with_capacity(graph.node_count());
    let mut is_visited = FixedBitSet::with_capacity(graph.states.len());
    for block in graph.labels().map(|label| &graph[label]) {
        let states =
            block.steps.iter().filter_map(|&value| graph[value].state).chain(block.header.map(|header| header.state));
        for state in states {
            let unvisited = graph.chain(state).take_while(|state| !is_visited.put(state.0 as usize));
            needs_slot.extend(unvisited.flat_map(|state| graph[state].all_values()).map(|value| value.0 as usize));
        }
        for &value in block.phis.iter().chain(&block.steps) {
            graph.for_each_input(value, |input| needs_slot.insert(input.0 as usize));
        }
    }
    for value in graph.values().filter(|value| !needs_slot[value.0 as usize]) {
        let Some(step) = graph.step_mut(value) else { continue };
        if let Some(output) = step.output().filter(|output| matches!(output, Output::Value(_))) {
            *output = Output::Temp;
            if step.form().is_none() {
                *step.output().expect("it was just set") = Output::Value(value);
            }
        }
    }
}
