//! From bytecode to a graph.
//!
//! The builder runs the bytecode along *paths*. A path holds a value for each live local and each operand, so loads,
//! stores and `dup` add nothing to the graph. A branch splits a path in two, unless the cold code has seen it go only one
//! way: then it becomes a guard. Paths wait at the start of a block until all that lead there have come, and are then
//! merged, with a phi for each slot in which they differ.
//!
//! ```text
//! int sum = 0;                     L0:                    (v1 = the array)
//! for (int i = 0;                  L1: v2 = phi(0, v5)    (sum)
//!      i < a.length;                   v3 = phi(0, v6)    (i)
//!      i++)                            v4 = length v1;  if v3 >= v4 goto L2
//!     sum += a[i];                 L3: v7 = v1[v3];  v5 = v2 + v7;  v6 = v3 + 1;  goto L1
//! return sum;                      L2: return v2
//! ```

mod access;
mod blocks;
mod calls;
mod handles;
mod inline;
mod instruction;
mod path;

use classfile::{Bci, ElementType, Kind};
use runtime::{Assumption, Body, Code, Resume, Scope, Set, Start, Thread};
use smallvec::SmallVec;
use steps::{Input, Label, Slot, Value};
use verifier::{Liveness, SlotKind};

use super::Profile;
use super::graph::{Definition, Graph, Origin, StateId};
use crate::constants::Constants;
use crate::lower;
pub(super) use inline::Inlining;
use path::Path;

/// A longer method stays cold, and so does one whose graph grows beyond this many nodes.
const LONGEST_METHOD: usize = 24_000;
const MOST_NODES: usize = 20_000;
/// The plain frames that take the place of a hot one have at most this many slots, which the stack's margin allows for.
const MOST_PLAIN_SLOTS: u32 = 4_000;

/// The locals and then the operands of one method. A dead local has no value, nor has the second slot of a wide one.
type Slots = SmallVec<[Option<Value>; 12]>;

/// The paths on which an instruction has been done.
type Paths = Vec<Path>;

/// A method whose bytecode is being run: the outermost one, or one that is being inlined.
struct Context {
    scope: u16,
    body: &'static Body,
    cold: &'static Code,
    constants: Constants,
    liveness: &'static Liveness,
    surprises: Set<Bci>,
    /// The state of the method that it is inlined into.
    caller_state: Option<StateId>,
    /// The instruction at hand, and the one after it.
    bci: Bci,
    next: Bci,
    /// For each block of its bytecode, the paths that wait there.
    waiting: Vec<Paths>,
    /// The loops that are being built, each with the block that starts it.
    open_loops: Vec<(usize, blocks::OpenLoop)>,
    /// The paths on which it has returned, with their results.
    returns: Vec<(Path, Option<Value>)>,
    /// While a call of its own is being inlined: its slots, and how many monitors it holds.
    suspended: (Slots, u16),
}

struct Builder<'t> {
    thread: &'t Thread,
    graph: Graph,
    /// Outermost first.
    contexts: Vec<Context>,
    profile: Profile,
    inlining: Inlining,
    /// The arrays whose elements keep their first values, each with how many dimensions do.
    stable_arrays: Vec<(Value, usize)>,
    /// Set on meeting bytecode that a graph cannot express.
    has_given_up: bool,
}

/// The graph of the method of `cold` from `start` on, unless it is too large or too strange.
pub(super) fn build(
    thread: &Thread,
    cold: &'static Code,
    start: Start,
    profile: Profile,
    inlining: Inlining,
) -> Option<Graph> {
    let (method, body) = (cold.method(), cold.scope.body?);
    let is_too_large = body.bytecode.len() > LONGEST_METHOD || cold.frame_slots > MOST_PLAIN_SLOTS;
    if is_too_large || body.liveness().blocks.has_subroutines() || lower::is_object_constructor(method) {
        return None;
    }
    let (graph, contexts, stable_arrays) = Default::default();
    let mut builder = Builder { thread, graph, contexts, profile, inlining, stable_arrays, has_given_up: false };
    let mut path = Path::starting_in(builder.graph.add_block(1.0));
    builder.push_context(cold, body, None);
    path.slots.resize(body.max_locals.into(), None);
    match start {
        Start::Call => {
            for (slot, kind) in method.parameter_slots_and_kinds() {
                path.slots[slot as usize] = Some(builder.parameter(slot, kind == Kind::Reference));
            }
            builder.graph.receiver = path.slots.first().copied().flatten().filter(|_| !method.is_static());
            builder.run_method(path);
        }
        Start::Loop { bci, monitors } => {
            for local in body.liveness().before(bci) {
                path.slots[usize::from(local.slot)] = Some(builder.parameter(local.slot.into(), local.is_reference));
            }
            for kind in body.find_kinds()?.at(bci)?.stack {
                let operand = builder.parameter(path.slots.len() as u32, kind == SlotKind::Reference);
                path.slots.push(Some(operand).filter(|_| kind != SlotKind::SecondHalf));
            }
            path.monitors = monitors;
            builder.run_blocks(path, bci);
        }
    }
    (!builder.has_given_up).then_some(builder.graph)
}

impl Builder<'_> {
    fn context(&self) -> &Context {
        self.contexts.last().expect("a method is being run")
    }

    fn context_mut(&mut self) -> &mut Context {
        self.contexts.last_mut().expect("a method is being run")
    }

    fn origin(&self) -> Origin {
        Origin { scope: self.context().scope, bci: self.context().bci }
    }

    /// Whether hot code has had to be left at the instruction at hand.
    fn has_surprised(&self) -> bool {
        self.context().surprises.contains(&self.context().bci)
    }

    fn parameter(&mut self, slot: u32, is_reference: bool) -> Value {
        let result = if is_reference { ElementType::Reference } else { ElementType::Long };
        self.graph.add_node(Definition::Parameter(Slot(slot)), Some(result), Label(0))
    }

    fn push_context(&mut self, cold: &'static Code, body: &'static Body, caller_state: Option<StateId>) {
        let (method, liveness) = (cold.method(), body.liveness());
        let caller = self.contexts.last().map(|caller| (caller.scope, caller.bci));
        self.graph.scopes.push(Scope { method, body: Some(body), caller });
        self.graph.catches_or_locks |= !body.handlers.is_empty();
        self.contexts.push(Context {
            scope: self.graph.scopes.len() as u16 - 1,
            body,
            cold,
            constants: Constants::of(method, body),
            liveness,
            surprises: body.surprises(),
            caller_state,
            bci: Bci(0),
            next: Bci(0),
            waiting: std::iter::repeat_with(Paths::new).take(liveness.blocks.count()).collect(),
            open_loops: Vec::new(),
            returns: Vec::new(),
            suspended: Default::default(),
        });
    }

    /// Runs the innermost method from its start, on a path that has its arguments.
    fn run_method(&mut self, mut path: Path) {
        let method = self.context().constants.method;
        if method.is_synchronized() {
            let monitor = match path.slots.first() {
                Some(&Some(receiver)) if !method.is_static() => receiver,
                _ => self.graph.object(method.class.existing_mirror(self.thread)),
            };
            path.monitors = 1;
            self.forget_dead_locals(&mut path, 0);
            let state = self.state(&path, Resume::At(Bci(0)));
            self.append(&mut path, steps::MonitorEnter { object: Input::Value(monitor) }.into(), None, Some(state));
            path.checkpoint = Some(state);
        }
        self.run_blocks(path, Bci(0));
    }

    /// Takes something for granted from now on, if `holds` then says that it is so.
    fn assume(&mut self, assumption: Assumption, holds: impl Fn() -> bool) -> bool {
        if !holds() {
            return false;
        }
        if !self.graph.assumptions.contains(&assumption) {
            assumption.rely_on(self.graph.scopes[0].method.class);
            self.graph.assumptions.push(assumption);
        }
        holds()
    }
}
