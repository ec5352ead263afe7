//! Emitting a step that takes its operands from the symbolic stack.

use classfile::{Instruction, Kind};
use runtime::{Mark, MarkKind, Site, Tier};
use steps::{Input, Output, Runnable, Slot};

use super::Lowering;
use super::stack::Place;

/// What a step does besides computing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conduct {
    /// Nothing.
    Pure,
    /// It may throw, allocate or resolve, so it needs a site.
    MayStop,
    /// That, and it changes something. Hot code cannot go back to before it, so an entry follows.
    Acts,
    /// It may go to a label.
    Branches,
}

impl Lowering<'_> {
    /// Emits the step that `make` gives for the top values of the stack, which have `kinds`, and pushes its result.
    pub(super) fn step<const COUNT: usize, S: Runnable>(
        &mut self,
        kinds: [Kind; COUNT],
        result: Option<Kind>,
        conduct: Conduct,
        make: impl Fn([Input; COUNT], Output) -> S,
    ) {
        self.step_if(true, kinds, result, conduct, make);
    }

    /// [`Self::step`], but a placeholder unless `is_resolved`.
    pub(super) fn step_if<const COUNT: usize, S: Runnable>(
        &mut self,
        is_resolved: bool,
        kinds: [Kind; COUNT],
        result: Option<Kind>,
        conduct: Conduct,
        make: impl Fn([Input; COUNT], Output) -> S,
    ) {
        let slots = kinds.iter().map(|kind| kind.slots()).sum();
        if matches!(conduct, Conduct::Acts | Conduct::Branches) {
            self.flush_below(slots);
            self.wants_entry = true;
        }
        let stored_to = result.and_then(|kind| self.take_following_store(kind, slots));
        let output = Output::Keep(stored_to.unwrap_or(Slot(self.stack.top() - slots as u32)));

        let mut start = self.out.offset();
        let step = make(self.inputs(kinds), output);
        if !(is_resolved && self.out.try_emit(&step)) {
            self.write_out_constants(slots);
            start = self.out.offset();
            let step = make(self.inputs(kinds), output);
            if is_resolved { self.out.emit(&step) } else { self.out.emit_placeholder(&step) }
        }
        if matches!(conduct, Conduct::MayStop | Conduct::Acts) {
            self.site_at(start);
        }
        self.stack.pop(slots);
        match (result, stored_to) {
            (Some(kind), None) => self.push(kind, Place::Written),
            (_, Some(_)) => self.end_statement(),
            (None, None) => {}
        }
    }

    fn inputs<const COUNT: usize>(&mut self, kinds: [Kind; COUNT]) -> [Input; COUNT] {
        let mut slot = self.stack.top() - kinds.iter().map(|kind| kind.slots() as u32).sum::<u32>();
        kinds.map(|kind| {
            slot += kind.slots() as u32;
            self.stack.input(slot - kind.slots() as u32)
        })
    }

    /// If the next instruction stores the result of this one, which takes `operands` slots, skips it and gives its local.
    fn take_following_store(&mut self, kind: Kind, operands: usize) -> Option<Slot> {
        if self.tier == Tier::Observed || self.targets.is_target(self.next) {
            return None;
        }
        let (Instruction::Store(_, local), after) = self.body.instruction_at(self.next) else { return None };
        self.next = after;
        self.write_out_copies_of(Slot(local.into()), kind, operands);
        Some(Slot(local.into()))
    }

    /// Notes that a frame can stop at the next step, with the operand stack as it is now.
    pub(super) fn site(&mut self) {
        self.site_at(self.out.offset());
    }

    pub(super) fn site_at(&mut self, offset: u32) {
        let references = self.stack.references();
        self.sites.push(Site { offset, bci: self.bci, scope: 0, before: references, during: references });
    }

    /// Marks the next step for the instruction at hand.
    pub(super) fn mark(&mut self, kind: MarkKind) {
        self.marks.push(Mark { bci: self.bci, kind, offset: self.out.offset() });
    }

    /// Marks the counters of the last step for the instruction at hand.
    pub(super) fn mark_counters(&mut self, kind: MarkKind) {
        self.marks.push(Mark { bci: self.bci, kind, offset: self.out.counters_offset() });
    }
}
