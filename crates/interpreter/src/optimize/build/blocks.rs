//! The order in which a method's blocks are run, and what happens where paths meet.
//!
//! Blocks are run in the order of the bytecode, in which all paths to a block come before it, except those that go back
//! to the start of a loop. For those, a loop is opened with a phi for each local that it writes. A path that comes into a
//! loop from the side, as when a running frame changes to hot code in an inner loop, first gets a copy of the rest of
//! the loop to itself. So each loop of the graph has one way in.

use std::ops::Range;

use classfile::{Bci, ElementType, Instruction};
use runtime::{MarkKind, Resume};
use smallvec::smallvec;
use steps::{Label, Value};

use super::path::Path;
use super::{Builder, MOST_NODES, Paths, Profile};
use crate::optimize::effects::Writes;
use crate::optimize::graph::{Definition, Header};
use crate::optimize::knowledge::Knowledge;

/// How many turns a loop is taken to make, for deciding what to inline in it.
const TURNS: f32 = 8.0;
/// How often an exception is taken to be thrown, where one has been.
const EXCEPTION_PROBABILITY: f32 = 0.01;

pub(super) struct OpenLoop {
    header: Label,
    /// Its phis, each with its slot.
    phis: Vec<(usize, Value)>,
    monitors: u16,
    /// The sum of the frequencies of the paths that have come back.
    returning: f32,
}

impl Builder<'_> {
    /// Runs all blocks of the innermost method that can be reached from `start`.
    pub(super) fn run_blocks(&mut self, path: Path, start: Bci) {
        let blocks = &self.context().liveness.blocks;
        let (first, count) = (blocks.containing(start), blocks.count());
        self.context_mut().waiting[first].push(path);
        self.sweep(0..count);
    }

    fn sweep(&mut self, blocks: Range<usize>) {
        let mut block = blocks.start;
        while block < blocks.end && !self.has_given_up {
            self.has_given_up = self.graph.node_count() > MOST_NODES || !self.thread.has_native_stack();
            match self.context().liveness.blocks.loop_at(block) {
                Some(body) => {
                    if self.context().waiting[body.start + 1..body.end].iter().any(|paths| !paths.is_empty()) {
                        self.sweep(body.start + 1..body.end);
                    }
                    block = body.end;
                    self.run_loop(body);
                }
                None => {
                    if let Some(path) = self.gather(block) {
                        self.run_from(path, self.context().liveness.blocks.start(block));
                    }
                    block += 1;
                }
            }
        }
    }

    /// One path for all that wait at a block.
    fn gather(&mut self, block: usize) -> Option<Path> {
        let mut paths = std::mem::take(&mut self.context_mut().waiting[block]);
        paths.iter_mut().for_each(|path| self.forget_dead_locals(path, block));
        self.merge(paths)
    }

    pub(super) fn forget_dead_locals(&self, path: &mut Path, block: usize) {
        let mut live = self.context().liveness.at_start_of(block).peekable();
        for (slot, local) in (0..self.context().body.max_locals).zip(&mut path.slots) {
            if live.next_if(|live| live.slot == slot).is_none() {
                *local = None;
            }
        }
    }

    pub(super) fn merge(&mut self, mut paths: Paths) -> Option<Path> {
        if paths.len() < 2 {
            return paths.pop();
        }
        let frequency = paths.iter().map(|path| path.frequency).sum();
        let block = self.graph.add_block(frequency);
        paths.iter().for_each(|path| self.end_at(path, block));
        let mut merged = paths.remove(0);
        for other in &paths {
            self.has_given_up |= other.monitors != merged.monitors;
            merged.knowledge.intersect(&other.knowledge);
            merged.checkpoint = merged.checkpoint.filter(|_| other.checkpoint == merged.checkpoint);
            merged.is_checkpoint_stale |= other.is_checkpoint_stale;
        }
        for (slot, value) in merged.slots.iter_mut().enumerate() {
            if paths.iter().any(|other| other.slots[slot] != *value) {
                let inputs: Option<_> =
                    [*value].into_iter().chain(paths.iter().map(|other| other.slots[slot])).collect();
                *value = inputs.map(|inputs| self.graph.add_phi(block, inputs));
            }
        }
        Some(Path { block, frequency, ..merged })
    }

    fn end_at(&mut self, path: &Path, block: Label) {
        self.graph[path.block].frequency = path.frequency;
        self.graph.fall_through(path.block, block);
    }

    fn run_loop(&mut self, blocks: Range<usize>) {
        let Some(mut path) = self.gather(blocks.start) else { return };
        let (liveness, locals) = (self.context().liveness, usize::from(self.context().body.max_locals));
        let (bci, entering) = (liveness.blocks.start(blocks.start), path.frequency);
        self.context_mut().bci = bci;
        self.has_given_up |= self.context().cold.mark(bci, MarkKind::Entry).is_none();
        let entry_state = self.state(&path, Resume::At(bci));
        self.go_on_in_new_block(&mut path, TURNS);
        let header = path.block;

        let mut changing: Vec<usize> =
            liveness.written_in(blocks.clone()).map(usize::from).chain(locals..path.slots.len()).collect();
        changing.sort_unstable();
        changing.dedup();
        let mut phis = Vec::new();
        for slot in changing {
            if let Some(value) = &mut path.slots[slot] {
                *value = self.graph.add_phi(header, smallvec![*value]);
                phis.push((slot, *value));
            }
        }
        let state = self.state(&path, Resume::At(bci));
        self.graph[header].header = Some(Header { origin: self.origin(), entry_state, state });
        // What the loop writes is not known yet. A later pass recovers what it does not.
        path.knowledge.forget(Writes::Everything);
        (path.checkpoint, path.is_checkpoint_stale) = (Some(state), runtime::vm().options.stress_leaving);

        let open = OpenLoop { header, phis, monitors: path.monitors, returning: 0.0 };
        self.context_mut().open_loops.push((blocks.start, open));
        self.run_from(path, bci);
        self.sweep(blocks.start + 1..blocks.end);
        let (_, open) = self.context_mut().open_loops.pop().expect("it was just opened");
        if self.graph[header].predecessors.len() == 1 {
            self.graph[header].header = None;
        }
        self.scale_exits(header, entering / (entering * TURNS - open.returning).max(f32::MIN_POSITIVE));
    }

    /// Corrects the frequencies of the paths that have come out of a loop, so that as many do as went in.
    fn scale_exits(&mut self, header: Label, factor: f32) {
        let context = self.context_mut();
        let paths = context.waiting.iter_mut().flatten().chain(context.returns.iter_mut().map(|(path, _)| path));
        paths.filter(|path| path.block.0 >= header.0).for_each(|path| path.frequency *= factor.min(1e6));
    }

    /// Takes a path to another block of the innermost method.
    pub(super) fn jump(&mut self, path: Path, target: Bci) {
        let context = self.context();
        let block = context.liveness.blocks.containing(target);
        if let Some(position) = context.open_loops.iter().position(|&(header, _)| header == block) {
            return self.jump_back(path, position);
        }
        // Where a path's own values decide what follows, it does not wait for the others: `a < b ? 1 : 0` need not be
        // computed to be tested.
        let is_top_constant = || path.slots.last().copied().flatten().is_some_and(|top| self.graph.is_constant(top));
        let goes_on_alone = match context.body.instruction_at(target).0 {
            Instruction::Return(_) => true,
            Instruction::If(..) | Instruction::IfNull(..) => is_top_constant(),
            _ => false,
        };
        if goes_on_alone && target > context.bci && context.liveness.blocks.loop_at(block).is_none() {
            let mut path = path;
            self.forget_dead_locals(&mut path, block);
            let (bci, next) = (self.context().bci, self.context().next);
            self.run_from(path, target);
            (self.context_mut().bci, self.context_mut().next) = (bci, next);
        } else {
            self.context_mut().waiting[block].push(path);
        }
    }

    fn jump_back(&mut self, path: Path, position: usize) {
        let Some(context) = self.contexts.last_mut() else { return };
        let open = &mut context.open_loops[position].1;
        open.returning += path.frequency;
        self.has_given_up |= open.monitors != path.monitors;
        for &(slot, phi) in &open.phis {
            match (&mut self.graph[phi].definition, path.slots[slot]) {
                (Definition::Phi(inputs), Some(value)) => inputs.push(value),
                _ => self.has_given_up = true,
            }
        }
        let header = open.header;
        self.end_at(&path, header);
    }

    /// Gives the step that ends a path's block an edge to each handler that may catch its exception and has run. For any
    /// other handler the frame leaves.
    pub(super) fn add_handlers(&mut self, path: &Path) {
        for level in (0..self.contexts.len()).rev() {
            let context = &self.contexts[level];
            let (scope, body, cold, bci) = (context.scope, context.body, context.cold, context.bci);
            let is_innermost = level + 1 == self.contexts.len();
            let monitors = if is_innermost { path.monitors } else { context.suspended.1 };
            for entry in body.handlers.iter().filter(|entry| entry.covers(bci)) {
                let arrivals = cold.counters(entry.handler, MarkKind::Arrivals);
                let has_run = arrivals.is_some_and(|[count]| count.load(std::sync::atomic::Ordering::Relaxed) > 0);
                let is_wanted =
                    entry.handler > bci && (has_run || self.profile == Profile::Ignored && arrivals.is_some());
                if is_wanted && !self.graph[path.block].catches.contains(&(scope, entry.handler)) {
                    let mut catching = self.side_path(path, EXCEPTION_PROBABILITY);
                    self.graph[path.block].catches.push((scope, entry.handler));
                    let exception =
                        self.graph.add_node(Definition::Exception, Some(ElementType::Reference), catching.block);
                    self.graph[catching.block].phis.push(exception);
                    let context = &mut self.contexts[level];
                    if !is_innermost {
                        catching.slots.clone_from(&context.suspended.0);
                    }
                    catching.slots.truncate(body.max_locals.into());
                    catching.slots.push(Some(exception));
                    (catching.monitors, catching.knowledge, catching.checkpoint) =
                        (monitors, Knowledge::default(), None);
                    context.waiting[context.liveness.blocks.containing(entry.handler)].push(catching);
                }
                if entry.catch_type.non_zero().is_none() {
                    return;
                }
            }
            // Only plain frames exit monitors on their way out.
            if monitors > 0 {
                return;
            }
        }
    }
}
