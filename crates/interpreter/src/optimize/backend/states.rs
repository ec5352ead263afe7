//! The graph's states, as the tables that the runtime reads.

use classfile::ElementType;
use runtime::{FrameState, Location, VirtualObject};
use steps::{Assembler, Value};

use super::slots::Slots;
use crate::optimize::graph::{Definition, Graph, StateId};

pub(super) struct StateTables<'a> {
    graph: &'a Graph,
    slots: &'a Slots,
    /// Where each of the graph's states and values is in the tables, once it is there.
    state_positions: Vec<Option<u32>>,
    location_positions: Vec<Option<u16>>,
    pub states: Vec<FrameState>,
    pub values: Vec<(u16, u16)>,
    pub locations: Vec<Location>,
    pub objects: Vec<VirtualObject>,
}

impl<'a> StateTables<'a> {
    pub(super) fn new(graph: &'a Graph, slots: &'a Slots) -> Self {
        let (state_positions, location_positions) = (vec![None; graph.states.len()], vec![None; graph.node_count()]);
        let (states, values, locations, objects) = Default::default();
        Self { graph, slots, state_positions, location_positions, states, values, locations, objects }
    }

    /// Adds a state, and gives its position. Its constant objects get words after the steps in `out`.
    pub(super) fn add(&mut self, id: StateId, out: &mut Assembler) -> u32 {
        if let Some(position) = self.state_positions[id.0 as usize] {
            return position;
        }
        let state = &self.graph[id];
        let caller = state.caller.map(|caller| self.add(caller, out));
        let (first_value, first_object) = (self.values.len() as u32, self.objects.len() as u32);
        for &(slot, value) in &state.values {
            let location = self.location(value, out);
            self.values.push((slot, location));
        }
        for (object, fields) in &state.objects {
            let Definition::Virtual(class) = self.graph[*object].definition else {
                unreachable!("only those are described")
            };
            let fields = fields.iter().map(|&(field, value)| (field, self.location(value, out))).collect();
            let location = self.location(*object, out);
            self.objects.push(VirtualObject { location, class, fields });
        }
        let (values, objects) = (first_value..self.values.len() as u32, first_object..self.objects.len() as u32);
        self.states.push(FrameState {
            scope: state.scope,
            resume: state.resume,
            monitors: state.monitors,
            caller,
            values,
            objects,
        });
        *self.state_positions[id.0 as usize].insert(self.states.len() as u32 - 1)
    }

    fn location(&mut self, value: Value, out: &mut Assembler) -> u16 {
        *self.location_positions[value.0 as usize].get_or_insert_with(|| {
            let node = &self.graph[value];
            self.locations.push(match node.definition {
                Definition::Constant(bits) => Location::Constant(bits),
                Definition::Object(index) => Location::Object(out.add_object(index)),
                Definition::Virtual(_) => Location::Virtual,
                _ if node.result == Some(ElementType::Reference) => Location::Reference(self.slots.of(value).0),
                _ => Location::Slot(self.slots.of(value).0),
            });
            self.locations.len() as u16 - 1
        })
    }
}
