//! Writing the steps out, with their sites.

use runtime::{Catch, Code, CodeParts, HEADER_SLOTS, Site, SlotLinks, Speculation, Start, Tier};
use steps::{Assembler, Goto, Input, Label, Leave, Loop, Move, Operands, Output, Slot, Step, Value};

use super::layout::Layout;
use super::lifetimes::{Lifetimes, phi_inputs};
use super::moves;
use super::slots::{Occupancy, Slots, occupancies};
use super::states::StateTables;
use crate::listing::Origins;
use crate::lower;
use crate::optimize::graph::{Definition, Graph, LEAVE, Origin, StateId};

/// A place where a frame can stop.
#[derive(Clone, Copy)]
struct Stop {
    origin: Origin,
    state: Option<StateId>,
    occupancy: Occupancy,
}

struct Emitter<'a> {
    graph: &'a Graph,
    lifetimes: &'a Lifetimes,
    slots: &'a Slots,
    layout: Layout,
    out: Assembler,
    origins: Origins,
    /// The positions at which a frame can stop, and what is live at each.
    positions: Vec<u32>,
    occupancies: Vec<Occupancy>,
    /// The stops that have been emitted, with their offsets.
    stops: Vec<(u32, Stop)>,
    /// Where each guard goes. Those steps come after all others.
    exits: Vec<(Label, Stop)>,
    /// The exception handlers, each with the label whose offset it is still to get.
    catches: Vec<(Catch, Label)>,
    return_offsets: Vec<u32>,
}

fn has_site(graph: &Graph, value: Value) -> bool {
    graph[value].state.is_some() || matches!(graph.step(value), Some(Step::ExitLastMonitor(_)))
}

/// The moves at the end of a block.
fn phi_moves(graph: &Graph, slots: &Slots, block: Label) -> Vec<Move> {
    let moves =
        phi_inputs(graph, block).map(|(phi, input)| Move { value: place_of(graph, slots, input), to: slots.of(phi) });
    moves::in_sequence(moves.collect(), Slot(slots.count))
}

fn place_of(graph: &Graph, slots: &Slots, value: Value) -> Input {
    match graph[value].definition {
        Definition::Constant(bits) => Input::constant(bits),
        Definition::Object(index) => Input::Object(index),
        _ => Input::Slot(slots.of(value)),
    }
}

pub(super) fn emit(
    graph: &Graph,
    lifetimes: &Lifetimes,
    slots: &Slots,
    start: Start,
    tolerance: u32,
) -> Option<&'static Code> {
    let (scope, mut links) = (graph.scopes[0], SlotLinks::default());
    let mut positions = Vec::new();
    for block in graph.labels() {
        positions.extend(graph[block].header.map(|_| lifetimes.start_of(block)));
        positions.extend(
            graph[block].steps.iter().filter(|&&value| has_site(graph, value)).map(|&value| lifetimes.position(value)),
        );
    }
    let mut emitter = Emitter {
        graph,
        lifetimes,
        slots,
        layout: Layout::of(graph, |block| !phi_moves(graph, slots, block).is_empty()),
        out: Assembler::default(),
        origins: Origins::of(scope.method),
        occupancies: occupancies(graph, lifetimes, slots, &positions, &mut links),
        positions,
        stops: Vec::new(),
        exits: Vec::new(),
        catches: Vec::new(),
        return_offsets: Vec::new(),
    };
    emitter.out.reset(emitter.origins.are_wanted());
    // The blocks' numbers are the assembler's first labels.
    graph.labels().for_each(|_| _ = emitter.out.new_label());
    if start == Start::Call {
        lower::substitute(&mut emitter.out, scope.method);
    }
    emitter.blocks();

    let Emitter { mut out, origins, stops, catches, return_offsets, .. } = emitter;
    out.fuse();
    let mut tables = StateTables::new(graph, slots);
    let site_states = stops.iter().map(|(_, stop)| stop.state.map(|state| tables.add(state, &mut out))).collect();
    graph.holders.iter().for_each(|&holder| _ = out.add_object(holder));
    let placed =
        |(catch, label)| Catch { offset: out.offset_of(label).expect("a handler's block is emitted"), ..catch };
    let speculation = Speculation {
        start,
        scopes: graph.scopes.as_slice().into(),
        site_states,
        states: tables.states.into(),
        values: tables.values.into(),
        locations: tables.locations.into(),
        virtual_objects: tables.objects.into(),
        catches: catches.into_iter().map(placed).collect(),
        catches_or_locks: graph.catches_or_locks,
        return_offsets: return_offsets.into(),
        objects: out.objects().iter().map(|&(offset, _)| offset).collect(),
        assumptions: graph.assumptions.as_slice().into(),
        tolerance: tolerance.into(),
    };
    let site = |&(offset, Stop { origin, occupancy, .. }): &(u32, Stop)| Site {
        offset,
        bci: origin.bci,
        scope: origin.scope,
        before: occupancy.before,
        during: occupancy.during,
    };
    let parts = CodeParts {
        scope,
        tier: Tier::Hot,
        // One more is for a cycle of moves, or for the result of an intrinsic or a routine.
        frame_slots: slots.count.max(scope.method.parameter_slots.into()) + 1,
        sites: stops.iter().map(site).collect(),
        reference_parameters: lower::reference_parameters(scope.method, &mut links),
        links,
        marks: Box::default(),
        speculation: Some(Box::new(speculation)),
    };
    let objects: Vec<_> = out.objects().iter().map(|&(_, index)| graph.objects[index.0 as usize]).collect();
    let texts = out.take_listing();
    let code = scope.method.install(parts, out.word_count(), |entry| out.finish(entry), &objects)?;
    origins.tell(code, texts);
    Some(code)
}

impl Emitter<'_> {
    fn blocks(&mut self) {
        let order = std::mem::take(&mut self.layout.order);
        for (position, &block) in order.iter().enumerate() {
            self.out.place(block);
            self.block(block, order.get(position + 1).copied());
        }
        for (label, stop) in std::mem::take(&mut self.exits) {
            self.out.place(label);
            self.stop(stop);
            self.out.emit(&Leave {});
        }
    }

    fn block(&mut self, block: Label, following: Option<Label>) {
        let graph = self.graph;
        let mut next = graph[block].next;
        for &value in &graph[block].steps {
            match &graph[value].definition {
                Definition::InSlot(constant) => {
                    self.out.emit(&Move { value: place_of(graph, self.slots, *constant), to: self.slots.of(value) });
                }
                Definition::Step(step) => {
                    let mut step = step.clone();
                    // A branch to the block that follows is turned round, so that it falls through to that.
                    if let ([target], Some(onward)) = (&graph[block].jumps[..], next)
                        && graph[block].steps.last() == Some(&value)
                        && Some(self.layout.destination(*target)) == following
                        && step.negate()
                    {
                        step.rewrite_labels(&mut |label| *label = onward);
                        next = Some(*target);
                    }
                    self.step(value, step);
                }
                _ => {}
            }
        }
        for (&(scope, handler), &target) in graph[block].catches.iter().zip(&graph[block].jumps) {
            let (site, slot) = (self.stops.len() as u32 - 1, self.slots.of(graph[target].phis[0]).0);
            self.catches.push((Catch { site, scope, handler, slot, offset: 0 }, self.layout.destination(target)));
        }

        phi_moves(graph, self.slots, block).iter().for_each(|step| self.out.emit(step));
        let Some(next) = next else { return };
        let target = self.layout.destination(next);
        if let Some(header) = graph[next].header.filter(|_| next.0 <= block.0) {
            let occupancy = self.occupancy_at(self.lifetimes.start_of(next));
            self.stop(Stop { origin: header.origin, state: Some(header.state), occupancy });
            self.out.emit_jump(&Loop { target }, target);
        } else if Some(target) != following {
            self.out.emit_jump(&Goto { target }, target);
        }
    }

    fn occupancy_at(&self, position: u32) -> Occupancy {
        self.positions.binary_search(&position).map_or(Occupancy::default(), |index| self.occupancies[index])
    }

    /// Makes the next step a site.
    fn stop(&mut self, stop: Stop) {
        self.origins.note(self.out.offset(), stop.origin.scope, stop.origin.bci);
        self.stops.push((self.out.offset(), stop));
    }

    fn step(&mut self, value: Value, mut step: Step) {
        let node = &self.graph[value];
        let stop = Stop {
            origin: node.origin,
            state: node.state,
            occupancy: self.occupancy_at(self.lifetimes.position(value)),
        };
        step.rewrite_inputs(&mut |input| {
            if let Input::Value(value) = *input {
                *input = Input::Slot(self.slots.of(value));
            }
        });
        if let Some(output @ Output::Value(_)) = step.output() {
            *output = Output::Keep(self.slots.of(value));
        }
        let mut is_guard = false;
        step.rewrite_labels(&mut |label| {
            is_guard = *label == LEAVE;
            *label = match (is_guard, node.state) {
                (false, _) => self.layout.destination(*label),
                // An intrinsic that never declines has a target all the same.
                (true, None) => self.layout.destination(node.block),
                (true, Some(_)) => {
                    self.exits.push((self.out.new_label(), stop));
                    self.exits[self.exits.len() - 1].0
                }
            };
        });
        if let Step::Call(call) = &mut step {
            call.frame = Slot(stop.occupancy.top + HEADER_SLOTS);
            // The method behind a handle may return a value that this call has no use for.
            if node.result.is_none() {
                call.result = Output::Keep(Slot(stop.occupancy.top));
            }
        }

        self.origins.note(self.out.offset(), node.origin.scope, node.origin.bci);
        if has_site(self.graph, value) && !is_guard {
            self.stop(stop);
        }
        self.out.emit(&step);
        if matches!(step, Step::Call(_)) {
            self.return_offsets.push(self.out.offset());
        }
    }
}
