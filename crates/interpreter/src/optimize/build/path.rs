//! One way through the bytecode, and adding steps to it.

use classfile::{ElementType, Kind};
use runtime::{MarkKind, Resume, vm};
use steps::{Counters, Input, Label, MaybeLeave, Operands, Step, Unexplored, Value};

use super::{Builder, Profile, Slots};
use crate::optimize::effects::has_side_effect;
use crate::optimize::fold::{Folded, can_stop, fold};
use crate::optimize::graph::{Definition, State, StateId};
use crate::optimize::knowledge::Knowledge;

#[derive(Clone)]
pub(super) struct Path {
    /// The block that its next step goes into.
    pub block: Label,
    pub slots: Slots,
    /// How many monitors the method holds.
    pub monitors: u16,
    pub knowledge: Knowledge,
    /// The state at an earlier entry of the cold code, with no side effect since. A failed check goes back there.
    pub checkpoint: Option<StateId>,
    /// Whether that keeps values alive that nothing else needs, so that the next entry had better take its place.
    pub is_checkpoint_stale: bool,
    /// About how often it is taken for each time that the code is entered.
    pub frequency: f32,
}

impl Path {
    pub(super) fn starting_in(block: Label) -> Self {
        let (slots, knowledge) = Default::default();
        Self { block, slots, monitors: 0, knowledge, checkpoint: None, is_checkpoint_stale: false, frequency: 1.0 }
    }

    pub(super) fn push(&mut self, kind: Kind, value: Value) {
        self.slots.push(Some(value));
        if kind.slots() == 2 {
            self.slots.push(None);
        }
    }

    pub(super) fn pop(&mut self, kind: Kind) -> Value {
        let first = self.slots.len() - kind.slots();
        let value = self.slots[first].expect("verified code pops what it has pushed");
        self.slots.truncate(first);
        value
    }

    pub(super) fn pop_input(&mut self, kind: Kind) -> Input {
        Input::Value(self.pop(kind))
    }
}

/// How a branch is expected to go.
#[derive(Clone, Copy)]
pub(super) enum Odds {
    Never,
    Always,
    /// It is taken with this probability.
    Sometimes(f32),
}

/// The paths after a branch.
pub(super) struct Fork {
    pub taken: Option<Path>,
    pub not_taken: Option<Path>,
}

impl Builder<'_> {
    /// The state of the innermost method as a path has it.
    pub(super) fn state(&mut self, path: &Path, resume: Resume) -> StateId {
        let values = (0..).zip(&path.slots).filter_map(|(slot, value)| Some((slot, (*value)?))).collect();
        let (scope, caller) = (self.context().scope, self.context().caller_state);
        self.graph.add_state(State { scope, resume, monitors: path.monitors, caller, values, objects: Vec::new() })
    }

    /// Takes a checkpoint before the instruction at hand, if one is due and the cold code has an entry there.
    pub(super) fn refresh_checkpoint(&mut self, path: &mut Path) {
        let context = self.context();
        if (path.checkpoint.is_none() || path.is_checkpoint_stale)
            && context.cold.mark(context.bci, MarkKind::Entry).is_some()
        {
            (path.checkpoint, path.is_checkpoint_stale) = (Some(self.state(path, Resume::At(context.bci))), false);
            if vm().options.stress_leaving {
                self.append(path, MaybeLeave { passes: Counters::default() }.into(), None, path.checkpoint);
            }
        }
    }

    pub(super) fn checkpoint(&mut self, path: &Path) -> Option<StateId> {
        self.has_given_up |= path.checkpoint.is_none();
        path.checkpoint
    }

    /// Puts a step at the end of a path's block, as it is.
    pub(super) fn append(
        &mut self,
        path: &mut Path,
        step: Step,
        result: Option<ElementType>,
        state: Option<StateId>,
    ) -> Value {
        let value = self.place(path, step, result, state);
        self.pass(path, value);
        value
    }

    /// The first half of [`Self::append`], after which the path is still before the step.
    pub(super) fn place(
        &mut self,
        path: &Path,
        step: Step,
        result: Option<ElementType>,
        state: Option<StateId>,
    ) -> Value {
        let (origin, is_pinned) = (self.origin(), self.has_surprised());
        let value = self.graph.add_node(Definition::Step(step), result, path.block);
        let node = &mut self.graph[value];
        (node.origin, node.state, node.is_pinned) = (origin, state, is_pinned);
        self.graph[path.block].steps.push(value);
        value
    }

    /// The second half.
    pub(super) fn pass(&mut self, path: &mut Path, value: Value) {
        if self.graph.step(value).is_some_and(has_side_effect) {
            path.checkpoint = None;
        }
        path.knowledge.learn(&self.graph, value);
    }

    /// Adds a step unless it is needless, and gives its result. If it fails the frame leaves, unless it has failed before.
    pub(super) fn add(&mut self, path: &mut Path, step: impl Into<Step>, result: Option<ElementType>) -> Option<Value> {
        let mut step = step.into();
        match fold(&mut self.graph, &path.knowledge, &mut step) {
            Folded::Value(value) => return Some(value),
            Folded::Nothing => return None,
            Folded::Step | Folded::Taken => {}
        }
        let throws = !matches!(
            step,
            Step::New(_) | Step::NewArray(_) | Step::NewMultiArray(_) | Step::Intrinsic(_) | Step::CheckInitialized(_)
        );
        Some(if !can_stop(&self.graph, &path.knowledge, &step) {
            self.append(path, step, result, None)
        } else if throws && self.has_surprised() {
            self.add_throwing(path, step, result)
        } else {
            let checkpoint = self.checkpoint(path);
            self.append(path, step, result, checkpoint)
        })
    }

    /// [`Self::add`] for a step whose result is pushed.
    pub(super) fn compute(&mut self, path: &mut Path, step: impl Into<Step>, result: ElementType) {
        let value = self.add(path, step, Some(result)).expect("the step has a result");
        path.push(result.kind(), value);
    }

    /// Adds a step that throws where it stands, with an edge to each handler that has run.
    pub(super) fn add_throwing(&mut self, path: &mut Path, step: Step, result: Option<ElementType>) -> Value {
        let falls_through = !matches!(step, Step::Throw(_));
        let state = self.state(path, Resume::In(self.context().bci));
        let value = self.place(path, step, result, Some(state));
        self.add_handlers(path);
        if falls_through && !self.graph[path.block].jumps.is_empty() {
            self.go_on_in_new_block(path, 1.0);
        }
        self.pass(path, value);
        value
    }

    /// Ends a path where nothing is known of what follows.
    pub(super) fn end_unexplored(&mut self, mut path: Path) {
        let checkpoint = self.checkpoint(&path);
        self.graph[path.block].frequency = 0.0;
        self.append(&mut path, Unexplored {}.into(), None, checkpoint);
    }

    /// Ends a path's block, after which it goes on with this probability.
    pub(super) fn go_on_in_new_block(&mut self, path: &mut Path, probability: f32) {
        path.frequency *= probability;
        let next = self.graph.add_block(path.frequency);
        self.graph.fall_through(path.block, next);
        path.block = next;
    }

    /// A path in a new block, to which the last step of `path` can jump with this probability.
    pub(super) fn side_path(&mut self, path: &Path, probability: f32) -> Path {
        let frequency = path.frequency * probability;
        let block = self.graph.add_block(frequency);
        self.graph[block].predecessors.push(path.block);
        self.graph[path.block].jumps.push(block);
        Path { block, frequency, ..path.clone() }
    }

    /// The odds of something that has happened so often, and failed to so often.
    pub(super) fn odds(&self, happened: u32, failed_to: u32) -> Odds {
        match (self.profile, happened, failed_to) {
            (Profile::Trusted, 0, 1..) => Odds::Never,
            (Profile::Trusted, 1.., 0) => Odds::Always,
            _ => Odds::Sometimes((happened as f32 + 0.1) / (happened as f32 + failed_to as f32 + 0.2)),
        }
    }

    /// Adds a conditional branch, which has no target so far. Without odds it has never run.
    pub(super) fn branch(&mut self, mut path: Path, step: impl Into<Step>, odds: Option<Odds>) -> Fork {
        let mut step = step.into();
        match (fold(&mut self.graph, &path.knowledge, &mut step), odds) {
            (Folded::Taken, _) => Fork { taken: Some(path), not_taken: None },
            (Folded::Nothing, _) => Fork { taken: None, not_taken: Some(path) },
            (_, None) => {
                self.end_unexplored(path);
                Fork { taken: None, not_taken: None }
            }
            (_, Some(Odds::Never)) => {
                let checkpoint = self.checkpoint(&path);
                self.append(&mut path, step, None, checkpoint);
                Fork { taken: None, not_taken: Some(path) }
            }
            (_, Some(Odds::Always)) => {
                step.negate();
                let Fork { not_taken, .. } = self.branch(path, step, Some(Odds::Never));
                Fork { taken: not_taken, not_taken: None }
            }
            (_, Some(Odds::Sometimes(probability))) => {
                let mut taken = self.side_path(&path, probability);
                step.rewrite_labels(&mut |label| *label = taken.block);
                taken.knowledge.assume(&self.graph, &step, true);
                self.append(&mut path, step, None, None);
                self.go_on_in_new_block(&mut path, 1.0 - probability);
                Fork { taken: Some(taken), not_taken: Some(path) }
            }
        }
    }
}
