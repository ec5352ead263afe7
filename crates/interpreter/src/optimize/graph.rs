//! Hot code while it is being made: blocks of steps, whose inputs are the values of other steps.
//!
//! A block's number is its label. Each edge leads to a higher number, unless it goes back to the header of a loop, so
//! the blocks in order are an order in which each value comes before its uses. A block with several successors is their
//! only predecessor.

use std::ops::{Index, IndexMut};

use classfile::{Bci, ElementType};
use runtime::{Assumption, Class, Field, Map, Object, Resume, Scope};
use smallvec::SmallVec;
use steps::{Input, Label, ObjectIndex, Operands, Output, Slot, Step, Value};

/// The target of a guard, which is a branch in the middle of a block.
pub(super) const LEAVE: Label = Label(u32::MAX);

pub(super) const ENTRY: Label = Label(0);

/// The scope and the instruction that a step comes from.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub scope: u16,
    pub bci: Bci,
}

/// The position of a [`State`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct StateId(pub u32);

/// What a value is.
pub(super) enum Definition {
    /// A primitive, of which one of 32 bits is sign-extended, or null.
    Constant(i64),
    Object(ObjectIndex),
    /// What is in this slot when the code starts.
    Parameter(Slot),
    /// One value for each predecessor of its block.
    Phi(SmallVec<[Value; 2]>),
    /// What a handler has caught.
    Exception,
    Step(Step),
    /// No value, but this one must stay reachable up to here.
    KeepAlive(Value),
    /// This constant, in a slot.
    InSlot(Value),
    /// An object that is never made.
    Virtual(&'static Class),
    /// It has turned out to be this one.
    Same(Value),
    Removed,
}

pub(super) struct Node {
    pub definition: Definition,
    /// The narrowest type that its value is known to have, if it has a value.
    pub result: Option<ElementType>,
    pub block: Label,
    pub origin: Origin,
    /// How a frame leaves here, if it can have to.
    pub state: Option<StateId>,
    /// Whether it has failed before, and so must stay where the bytecode has it.
    pub is_pinned: bool,
}

/// A method's locals and operands at one place; see [`runtime::FrameState`].
#[derive(Clone)]
pub(super) struct State {
    pub scope: u16,
    pub resume: Resume,
    pub monitors: u16,
    pub caller: Option<StateId>,
    pub values: SmallVec<[(u16, Value); 6]>,
    /// The virtual objects that it and its callers reach, with their fields.
    pub objects: Vec<(Value, Vec<(&'static Field, Value)>)>,
}

/// What the first block of a loop has. Its first predecessor, the *preheader*, is the only one outside the loop.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub origin: Origin,
    /// The state before the first turn, at the end of the preheader.
    pub entry_state: StateId,
    /// That before each turn.
    pub state: StateId,
}

#[derive(Default)]
pub(super) struct Block {
    /// Its phis, or its exception.
    pub phis: Vec<Value>,
    pub steps: Vec<Value>,
    pub predecessors: SmallVec<[Label; 2]>,
    /// Where it goes if its last step falls through.
    pub next: Option<Label>,
    /// Where else that step can go.
    pub jumps: SmallVec<[Label; 2]>,
    /// If those are exception handlers, the scope and the first instruction of each.
    pub catches: Vec<(u16, Bci)>,
    pub header: Option<Header>,
    /// About how often it runs for each time that the code is entered.
    pub frequency: f32,
}

impl Block {
    /// The step from which its jumps leave, if it has any.
    pub(super) fn fork(&self) -> Option<Value> {
        self.steps.last().copied().filter(|_| !self.jumps.is_empty())
    }

    pub(super) fn successors(&self) -> impl Iterator<Item = Label> + use<> {
        self.next.into_iter().chain(self.jumps.clone())
    }
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    blocks: Vec<Block>,
    pub states: Vec<State>,
    pub scopes: Vec<Scope>,
    pub objects: Vec<Object>,
    /// Objects that keep the classes of inlined methods loaded.
    pub holders: Vec<ObjectIndex>,
    pub assumptions: Vec<Assumption>,
    pub catches_or_locks: bool,
    /// The parameter that is never null.
    pub receiver: Option<Value>,
    constants: Map<i64, Value>,
    object_constants: Map<heap::Ref, Value>,
}

macro_rules! indexed {
    ($($index:ty => $field:ident: $item:ty),*) => {$(
        impl Index<$index> for Graph {
            type Output = $item;

            fn index(&self, index: $index) -> &$item {
                &self.$field[index.0 as usize]
            }
        }

        impl IndexMut<$index> for Graph {
            fn index_mut(&mut self, index: $index) -> &mut $item {
                &mut self.$field[index.0 as usize]
            }
        }
    )*};
}

indexed!(Value => nodes: Node, Label => blocks: Block, StateId => states: State);

/// The value of an input, none of which has a place before the backend gives it one.
pub(super) fn value_of(input: Input) -> Value {
    let Input::Value(value) = input else { unreachable!("{input:?} has a place") };
    value
}

/// For a step that is about to be added, which then gets its own value for a result.
pub(super) const RESULT: Output = Output::Value(Value(u32::MAX));

/// For a call that returns nothing.
pub(super) const NO_RESULT: Output = Output::Keep(Slot(0));

impl Graph {
    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub(super) fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.nodes.len() as u32).map(Value)
    }

    pub(super) fn labels(&self) -> impl DoubleEndedIterator<Item = Label> + use<> {
        (0..self.blocks.len() as u32).map(Label)
    }

    pub(super) fn add_block(&mut self, frequency: f32) -> Label {
        self.blocks.push(Block { frequency, ..Block::default() });
        Label(self.blocks.len() as u32 - 1)
    }

    pub(super) fn add_state(&mut self, state: State) -> StateId {
        self.states.push(state);
        StateId(self.states.len() as u32 - 1)
    }

    /// Adds a node, which the caller puts in its block's lists if it belongs there.
    pub(super) fn add_node(&mut self, mut definition: Definition, result: Option<ElementType>, block: Label) -> Value {
        let value = Value(self.nodes.len() as u32);
        if let (Definition::Step(step), Some(_)) = (&mut definition, result) {
            *step.output().expect("a step with a result has a place for it") = Output::Value(value);
        }
        self.nodes.push(Node { definition, result, block, origin: Origin::default(), state: None, is_pinned: false });
        value
    }

    /// Adds a phi. Whether it is a reference is worked out once it has all its inputs.
    pub(super) fn add_phi(&mut self, block: Label, inputs: SmallVec<[Value; 2]>) -> Value {
        let phi = self.add_node(Definition::Phi(inputs), Some(ElementType::Long), block);
        self[block].phis.push(phi);
        phi
    }

    pub(super) fn constant(&mut self, bits: i64) -> Value {
        self.constants.get(&bits).copied().unwrap_or_else(|| {
            let value = self.add_node(Definition::Constant(bits), Some(ElementType::Long), ENTRY);
            self.constants.insert(bits, value);
            value
        })
    }

    /// The constant for an object or null. No collection runs while a graph exists, so addresses tell objects apart.
    pub(super) fn object(&mut self, object: Option<Object>) -> Value {
        let Some(object) = object else { return self.constant(0) };
        self.object_constants.get(&object.raw()).copied().unwrap_or_else(|| {
            let index = ObjectIndex(self.objects.len() as u32);
            let value = self.add_node(Definition::Object(index), Some(ElementType::Reference), ENTRY);
            self.objects.push(object);
            self.object_constants.insert(object.raw(), value);
            value
        })
    }

    pub(super) fn bits_of(&self, value: Value) -> Option<i64> {
        if let Definition::Constant(bits) = self[value].definition { Some(bits) } else { None }
    }

    pub(super) fn object_of(&self, value: Value) -> Option<Object> {
        if let Definition::Object(index) = self[value].definition { Some(self.objects[index.0 as usize]) } else { None }
    }

    pub(super) fn is_constant(&self, value: Value) -> bool {
        matches!(self[value].definition, Definition::Constant(_) | Definition::Object(_))
    }

    pub(super) fn step(&self, value: Value) -> Option<&Step> {
        if let Definition::Step(step) = &self[value].definition { Some(step) } else { None }
    }

    pub(super) fn step_mut(&mut self, value: Value) -> Option<&mut Step> {
        if let Definition::Step(step) = &mut self[value].definition { Some(step) } else { None }
    }

    /// Makes `to` the block that `from` falls through to.
    pub(super) fn fall_through(&mut self, from: Label, to: Label) {
        self[from].next = Some(to);
        self[to].predecessors.push(from);
    }

    /// Takes away an edge, with the inputs that phis had for it.
    pub(super) fn remove_edge(&mut self, from: Label, to: Label) {
        self[from].next.take_if(|next| *next == to);
        self[from].jumps.retain(|jump| *jump != to);
        let position = self[to].predecessors.iter().position(|&it| it == from).expect("the edge exists");
        self[to].predecessors.remove(position);
        for phi in self[to].phis.clone() {
            if let Definition::Phi(inputs) = &mut self[phi].definition {
                inputs.remove(position);
            }
        }
        if self[to].predecessors.len() < 2 {
            self[to].header = None;
        }
    }

    /// What a value has turned out to be.
    pub(super) fn resolve(&self, mut value: Value) -> Value {
        while let Definition::Same(other) = self[value].definition {
            value = other;
        }
        value
    }

    /// Makes a node's inputs name what they have turned out to be.
    pub(super) fn resolve_inputs(&mut self, value: Value) {
        let mut definition = std::mem::replace(&mut self[value].definition, Definition::Removed);
        match &mut definition {
            Definition::Phi(inputs) => inputs.iter_mut().for_each(|input| *input = self.resolve(*input)),
            Definition::Step(step) => {
                step.rewrite_inputs(&mut |input| *input = Input::Value(self.resolve(value_of(*input))))
            }
            Definition::KeepAlive(kept) => *kept = self.resolve(*kept),
            _ => {}
        }
        self[value].definition = definition;
    }

    /// Does that everywhere, and takes the nodes that are gone out of their blocks.
    pub(super) fn tidy(&mut self) {
        self.values().for_each(|value| self.resolve_inputs(value));
        let mut states = std::mem::take(&mut self.states);
        for state in &mut states {
            let fields = state.objects.iter_mut().flat_map(|(_, fields)| fields).map(|(_, value)| value);
            state
                .values
                .iter_mut()
                .map(|(_, value)| value)
                .chain(fields)
                .for_each(|value| *value = self.resolve(*value));
        }
        self.states = states;
        let is_gone = |value: &Value| {
            matches!(
                self.nodes[value.0 as usize].definition,
                Definition::Same(_) | Definition::Removed | Definition::Virtual(_)
            )
        };
        for block in &mut self.blocks {
            block.phis.retain(|value| !is_gone(value));
            block.steps.retain(|value| !is_gone(value));
        }
    }

    /// Shows the values that a node reads, apart from its state's and from those that need no slot any more.
    pub(super) fn for_each_input(&self, value: Value, mut visit: impl FnMut(Value)) {
        match &self[value].definition {
            Definition::Phi(inputs) => inputs.iter().copied().for_each(visit),
            Definition::KeepAlive(kept) => visit(*kept),
            Definition::Step(step) => step.for_each_input(&mut |input| {
                if let Input::Value(value) = input {
                    visit(value);
                }
            }),
            _ => {}
        }
    }

    /// A state and its callers' states.
    pub(super) fn chain(&self, innermost: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(innermost), |&state| self[state].caller)
    }
}

impl State {
    /// The values of its locals and operands, and of its objects' fields.
    pub(super) fn all_values(&self) -> impl Iterator<Item = Value> {
        let fields = self.objects.iter().flat_map(|(_, fields)| fields).map(|&(_, value)| value);
        self.values.iter().map(|&(_, value)| value).chain(fields)
    }
}
