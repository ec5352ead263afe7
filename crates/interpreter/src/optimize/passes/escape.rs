//! Taking apart the objects that nothing but this code sees: iterators, boxes, small records.
//!
//! If an object is only ever read and written, its fields can be values like any others. Each load becomes the value that
//! was stored last, with phis where paths meet, and the stores and the allocation go. A state that has the object lists
//! its fields' values instead, so that it can be made if the frame leaves after all.

use fixedbitset::FixedBitSet;
use runtime::Field;
use smallvec::smallvec;
use steps::{Conversion, Input, Label, Step, Unary, Value};

use crate::optimize::graph::{Definition, Graph, StateId, value_of};
use crate::optimize::knowledge::{fits, made_class};

/// With more fields than this in all, only the first objects are taken apart.
const MOST_FIELDS: usize = 200;

/// The value of each of [`Replacement::fields`] at one place, where its object has been made.
type Contents = Vec<Option<Value>>;

struct Replacement {
    /// The objects that do not escape.
    objects: FixedBitSet,
    /// Each field of those that is used.
    fields: Vec<(Value, &'static Field)>,
}

/// The object and the field of a load or a store.
fn accessed(step: &Step) -> Option<(Value, &'static Field)> {
    match step {
        Step::GetField(get) => Some((value_of(get.object), get.field.0?)),
        Step::PutField(put) => Some((value_of(put.object), put.field.0?)),
        _ => None,
    }
}

/// Says whether there were any such objects.
pub(super) fn take_objects_apart(graph: &mut Graph) -> bool {
    let Some(replacement) = Replacement::find(graph) else { return false };
    let mut at_end: Vec<Contents> = Vec::with_capacity(graph.block_count());
    let mut loop_phis = Vec::new();
    for block in graph.labels() {
        let mut contents = replacement.merge(graph, block, &at_end, &mut loop_phis);
        if let Some(mut header) = graph[block].header {
            let preheader = graph[block].predecessors[0];
            header.entry_state = replacement.describe(graph, header.entry_state, &at_end[preheader.0 as usize]);
            header.state = replacement.describe(graph, header.state, &contents);
            graph[block].header = Some(header);
        }
        replacement.rewrite(graph, block, &mut contents);
        at_end.push(contents);
    }
    for (phi, field) in loop_phis {
        let latches = graph[graph[phi].block].predecessors[1..].to_vec();
        if let Definition::Phi(inputs) = &mut graph[phi].definition {
            inputs.extend(
                latches
                    .iter()
                    .map(|latch| at_end[latch.0 as usize][field].expect("the object was made before the loop")),
            );
        }
    }
    for object in replacement.objects.ones().map(|object| Value(object as u32)) {
        graph[object].definition = Definition::Virtual(made_class(graph, object).expect("it is made by a step"));
        graph[object].state = None;
    }
    graph.tidy();
    true
}

impl Replacement {
    fn find(graph: &Graph) -> Option<Self> {
        let nodes = || graph.labels().flat_map(|block| graph[block].phis.iter().chain(&graph[block].steps)).copied();
        let mut objects = FixedBitSet::with_capacity(graph.node_count());
        objects.extend(
            nodes().filter(|&value| matches!(graph.step(value), Some(Step::New(_)))).map(|value| value.0 as usize),
        );
        if objects.is_clear() {
            return None;
        }
        for value in nodes() {
            let mut escapes = |input: Value| objects.remove(input.0 as usize);
            match graph.step(value).filter(|_| graph[value].state.is_none()) {
                Some(Step::GetField(_)) => {}
                Some(Step::PutField(put)) => escapes(value_of(put.value)),
                _ => graph.for_each_input(value, escapes),
            }
        }
        let mut fields = Vec::new();
        for (object, field) in nodes().filter_map(|value| accessed(graph.step(value)?)) {
            // A path that no check lets an object take may still be in the graph, and use a field that the object lacks.
            let is_its_own = || {
                made_class(graph, object).is_some_and(|class| !field.is_static() && class.is_subtype_of(field.class))
            };
            if objects[object.0 as usize] && !fields.contains(&(object, field)) {
                if fields.len() < MOST_FIELDS && is_its_own() {
                    fields.push((object, field))
                } else {
                    objects.remove(object.0 as usize)
                }
            }
        }
        fields.retain(|(object, _)| objects[object.0 as usize]);
        (!objects.is_clear()).then_some(Self { objects, fields })
    }

    fn has(&self, value: Value) -> bool {
        self.objects.contains(value.0 as usize)
    }

    /// The contents at the start of a block. The phis of a loop get only their first inputs, and go into `loop_phis`.
    fn merge(
        &self,
        graph: &mut Graph,
        block: Label,
        at_end: &[Contents],
        loop_phis: &mut Vec<(Value, usize)>,
    ) -> Contents {
        let earlier: Vec<&Contents> =
            graph[block].predecessors.iter().filter_map(|from| at_end.get(from.0 as usize)).collect();
        let merged = |field: usize| {
            let first = earlier.first()?[field]?;
            if graph[block].header.is_some() {
                let phi = graph.add_phi(block, smallvec![first]);
                loop_phis.push((phi, field));
                return Some(phi);
            }
            if earlier.iter().all(|contents| contents[field] == Some(first)) {
                return Some(first);
            }
            let inputs = earlier.iter().map(|contents| contents[field]).collect::<Option<_>>()?;
            Some(graph.add_phi(block, inputs))
        };
        (0..self.fields.len()).map(merged).collect()
    }

    fn rewrite(&self, graph: &mut Graph, block: Label, contents: &mut Contents) {
        // The last state that was described, and what it became, for as long as the contents stay the same.
        let mut described = None;
        for value in graph[block].steps.clone() {
            if let Some(state) = graph[value].state.filter(|_| !self.has(value)) {
                let known = described.filter(|&(old, _)| old == state);
                described = Some(known.unwrap_or_else(|| (state, self.describe(graph, state, contents))));
                graph[value].state = described.map(|(_, new)| new);
            }
            if self.has(value) {
                let zero = graph.constant(0);
                self.fields
                    .iter()
                    .zip(&mut *contents)
                    .filter(|(field, _)| field.0 == value)
                    .for_each(|(_, content)| *content = Some(zero));
            }
            let Some(access) = graph.step(value).and_then(accessed).filter(|&(object, _)| self.has(object)) else {
                continue;
            };
            let content = &mut contents[self.fields.iter().position(|&field| field == access).expect("it was listed")];
            let Some(Step::PutField(put)) = graph.step(value) else {
                graph[value].definition = Definition::Same(content.expect("an object is made before it is read"));
                continue;
            };
            let (stored, element) = (graph.resolve(value_of(put.value)), access.1.element);
            described = None;
            match Conversion::narrowing_to(element).filter(|_| !fits(graph, stored, element)) {
                None => (*content, graph[value].definition) = (Some(stored), Definition::Removed),
                // The store itself becomes what is left of it.
                Some(conversion) => {
                    let narrowing =
                        Unary { conversion, value: Input::Value(stored), result: steps::Output::Value(value) };
                    (graph[value].definition, graph[value].result) =
                        (Definition::Step(narrowing.into()), Some(element));
                    *content = Some(value);
                }
            }
        }
    }

    /// A state like this one that also lists the fields of the objects which it reaches.
    fn describe(&self, graph: &mut Graph, state: StateId, contents: &Contents) -> StateId {
        let reached = graph.chain(state).flat_map(|state| graph[state].all_values());
        let mut objects: Vec<Value> =
            reached.map(|value| graph.resolve(value)).filter(|&value| self.has(value)).collect();
        if objects.is_empty() {
            return state;
        }
        objects.sort_unstable();
        objects.dedup();
        let mut described = graph[state].clone();
        for object in objects {
            let own = self.fields.iter().zip(contents).filter(|((owner, _), _)| *owner == object);
            described
                .objects
                .push((object, own.filter_map(|(&(_, field), &content)| Some((field, content?))).collect()));
        }
        graph.add_state(described)
    }
}
