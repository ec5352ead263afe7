//! Lowering control flow: the walk over a method's blocks, branches, switches and returns.

use std::cmp::Reverse;

use classfile::{Bci, Code, ElementType, Instruction, Kind, Switch};
use runtime::Tier;

use super::compute::is_unusual_order;
use super::condition::{mirrored, negated};
use super::emit::Label;
use super::stack::Accepts::Anywhere;
use super::{Lowering, Survey, is_object_constructor};
use crate::forms::{self, Operand};
use crate::machine::Form;
use crate::steps::call::Return;
use crate::steps::control::{Goto, Loop, Ret, holds, slow};
use crate::steps::object::{Constructed, Unlock};

impl Lowering {
    /// Gives a label to each bytecode of this activation that something jumps to.
    pub(super) fn survey(&mut self, body: Code<'static>) -> Survey {
        self.marks.resize(self.at.first_mark + body.bytecode.len() + 1, None);
        let mut survey = Survey::default();
        let mut instructions = body.instructions();
        while let Some(Ok((bci, _, instruction))) = instructions.next() {
            let mut stores =
                |local: u16, slots: usize| survey.stored |= ((1_u64 << slots) - 1).unbounded_shl(local.into());
            match instruction {
                Instruction::Store(kind, local) => stores(local, kind.slots()),
                Instruction::Increment(local, _) => stores(local, 1),
                Instruction::MonitorEnter | Instruction::MonitorExit => survey.has_monitors = true,
                Instruction::Jsr(_) => {
                    survey.has_subroutines = true;
                    self.public_label(instructions.next_bci());
                }
                _ => {}
            }
            if instruction.target().is_some() {
                for target in instruction.targets() {
                    let label = self.label(target);
                    self.out[label].is_loop |= target <= bci;
                    self.out[label].is_public |= target <= bci && self.at.level == 0;
                }
            }
        }
        survey
    }

    fn mark(&self, bci: Bci) -> Option<Label> {
        self.marks[self.at.first_mark + bci.index()]
    }

    /// The label of one of this activation's bytecodes.
    pub(super) fn label(&mut self, bci: Bci) -> Label {
        self.mark(bci).unwrap_or_else(|| {
            let label = self.out.new_label();
            self.out[label].bytecode = Some((self.at.level, bci));
            self.marks[self.at.first_mark + bci.index()] = Some(label);
            label
        })
    }

    /// A label that the driver can find.
    pub(super) fn public_label(&mut self, bci: Bci) -> Label {
        let label = self.label(bci);
        self.out[label].is_public = self.at.level == 0;
        label
    }

    /// Notes that control gets to `label` with `depth` entries, so that its block is lowered.
    pub(super) fn reach(&mut self, label: Label, depth: usize) {
        if self.out[label].depth.replace(depth as u32).is_none() {
            self.pending.extend(self.out[label].bytecode.map(|(level, bci)| (level, Reverse(bci))));
        }
    }

    /// Whether a block of this activation is still to be lowered.
    pub(super) fn next_block(&mut self) -> Option<Bci> {
        while let Some(&(_, Reverse(bci))) = self.pending.peek().filter(|(level, _)| *level == self.at.level) {
            if self.mark(bci).is_some_and(|label| self.out[label].offset.is_none()) {
                return Some(bci);
            }
            self.pending.pop();
        }
        None
    }

    /// Lowers the instructions of this activation that control can reach.
    pub(super) fn body(&mut self, body: Code<'static>) {
        loop {
            if !self.is_live {
                let Some(bci) = self.next_block() else { return };
                self.at.next = bci;
            }
            self.at.bci = self.at.next;
            if let Some(label) = self.mark(self.at.bci) {
                self.start_block(label);
                if !self.is_live {
                    continue;
                }
            }
            if self.tier == Tier::Observed {
                self.flush();
                self.site();
                self.out.step(slow!(Observe), &[], &[]);
                self.out.forget_accumulators();
            }
            let mut instructions = body.instructions_from(self.at.bci);
            let (_, _, instruction) = instructions.next().and_then(Result::ok).expect("verified code is well formed");
            self.at.next = instructions.next_bci();
            self.instruction(instruction);
        }
    }

    fn start_block(&mut self, label: Label) {
        let state = self.out[label];
        if self.is_live {
            // Where the only jumps here were folded away, this is no meeting of paths.
            // If a later block jumps here after all, the code from here on is lowered twice.
            if state.depth.is_none() && !state.is_loop && !state.is_public && self.has_room() {
                // Stack maps still merge all paths, and may give up a local that an unwritten entry depends on.
                return self.write_out_copies();
            }
            self.jump(label);
        }
        if let (None, Some(depth)) = (state.offset, self.out[label].depth) {
            self.out.place(label);
            // A block that is lowered later may still jump here.
            self.out.fence_off();
            self.reset_to(depth);
            (self.is_live, self.is_counted, self.pushed) = (true, false, None);
            if state.is_loop && self.tier == Tier::Cold {
                self.count();
            }
        }
    }

    /// The next instruction and the one after it, if the next can be lowered together with the one at hand.
    pub(super) fn following(&self) -> Option<(Instruction<'static>, Bci)> {
        if self.tier == Tier::Observed || self.mark(self.at.next).is_some() {
            return None;
        }
        self.instruction_at(self.at.next)
    }

    pub(super) fn instruction_at(&self, bci: Bci) -> Option<(Instruction<'static>, Bci)> {
        let mut instructions = self.at.body?.instructions_from(bci);
        Some((instructions.next()?.ok()?.2, instructions.next_bci()))
    }

    /// Goes to one of this activation's labels. Every cycle has a jump to a placed one, so that is where to poll.
    fn jump(&mut self, label: Label) {
        self.flush();
        self.reach(label, self.entries.len());
        match self.out[label].offset.and(self.out[label].bytecode) {
            Some((_, bci)) => {
                let current = std::mem::replace(&mut self.at.bci, bci);
                self.site();
                self.at.bci = current;
                self.out.jump(Form::of::<Loop>(), label);
            }
            None => self.out.jump(Form::of::<Goto>(), label),
        }
        self.is_live = false;
    }

    pub(super) fn goto(&mut self, target: Bci, pushed: Option<ElementType>) {
        match self.instruction_at(target) {
            Some((Instruction::Return(kind), _)) if self.tier != Tier::Observed && !self.at.locks => {
                self.leave(kind, pushed)
            }
            _ if target > self.at.bci && self.next_block().is_none_or(|block| block >= target) => self.at.next = target,
            _ => {
                let label = self.label(target);
                self.jump(label);
            }
        }
    }

    pub(super) fn if_zero(&mut self, kind: Kind, condition: u8, target: Bci) {
        self.push_constant(kind, 0);
        self.if_pair(kind, condition, target);
    }

    pub(super) fn if_pair(&mut self, kind: Kind, condition: u8, target: Bci) {
        if let Some(is_taken) = self.fold_condition(kind, condition) {
            if is_taken {
                self.goto(target, None);
            }
            return;
        }
        self.flush_below(2 * kind.slots());
        self.branch_to(target, |this, is_wanted| {
            this.emit_comparison(kind, if is_wanted { condition } else { negated(kind, condition) });
        });
    }

    /// Pops two constant ints or nulls, and says whether the condition holds for them.
    pub(super) fn fold_condition(&mut self, kind: Kind, condition: u8) -> Option<bool> {
        let (left, right) =
            matches!(kind, Kind::Int | Kind::Reference).then(|| self.constant_at(2).zip(self.constant_at(1)))??;
        self.pop(2);
        Some(holds(condition, left as i32, right as i32))
    }

    /// Pops two values and starts the step that branches on them. Its target is to follow.
    pub(super) fn emit_comparison(&mut self, kind: Kind, mut condition: u8) {
        let mut operands = self.take([(kind, Anywhere), (kind, Anywhere)]);
        if is_unusual_order(operands) {
            operands.reverse();
            condition = mirrored(condition);
        }
        self.out.step(forms::branch(kind, condition, operands[0], operands[1]), &[], &operands);
    }

    /// A conditional branch, whose step `emit` starts: for the condition, or with `false` for its opposite.
    pub(super) fn branch_to(&mut self, target: Bci, emit: impl FnOnce(&mut Self, bool)) {
        let label = self.label(target);
        self.is_counted = false;
        if self.out[label].offset.is_none() {
            emit(self, true);
            self.out.target(label);
            return self.reach(label, self.entries.len());
        }
        let onward = self.out.new_label();
        emit(self, false);
        self.out.target(onward);
        self.jump(label);
        self.out.place(onward);
        self.is_live = true;
    }

    pub(super) fn switch(&mut self, switch: Switch<'static>) {
        if let Some(key) = self.constant_at(1) {
            self.pop(1);
            let case = switch.cases().find(|&(case, _)| case == key as i32);
            return self.goto(case.map_or(switch.default(), |(_, target)| target), None);
        }
        self.flush_below(1);
        let [key] = self.take([(Kind::Int, Anywhere)]);
        let mut cases: Vec<_> = switch.cases().collect();
        cases.sort_by_key(|&(key, _)| key);
        self.out.step(forms::switch(switch.low().is_some(), key), &[], &[key]);
        self.out.words.extend(switch.low().map(|low| low as u32).into_iter().chain([cases.len() as u32]));
        if switch.low().is_none() {
            self.out.words.extend(cases.iter().map(|&(key, _)| key as u32));
        }
        let mut backwards = Vec::new();
        for target in cases.iter().map(|&(_, target)| target).chain([switch.default()]) {
            let mut label = self.label(target);
            self.reach(label, self.entries.len());
            if self.out[label].offset.is_some() {
                backwards.push((self.out.new_label(), label));
                label = backwards[backwards.len() - 1].0;
            }
            self.out.target(label);
        }
        for (detour, label) in backwards {
            self.out.place(detour);
            self.jump(label);
        }
        self.is_live = false;
    }

    pub(super) fn jsr(&mut self, target: Bci) {
        // The subroutine may come back with another depth, or not at all.
        if let Some(depth) = self.at.method.stack_depth_at(self.at.next) {
            let label = self.label(self.at.next);
            self.reach(label, depth);
        }
        self.push_constant(Kind::Int, self.at.next.0.into());
        let label = self.label(target);
        self.jump(label);
    }

    pub(super) fn ret(&mut self, local: u16) {
        self.flush();
        self.site();
        self.out.step(Form::of::<Ret>(), &[local.into()], &[]);
        self.is_live = false;
    }

    pub(super) fn throw(&mut self) {
        let [exception] = self.take_at_site([(Kind::Reference, Anywhere)]);
        self.out.step(forms::throw(exception), &[], &[exception]);
        self.is_live = false;
    }

    /// A return, after an instruction that pushed a value of the type `pushed`.
    pub(super) fn leave(&mut self, kind: Option<Kind>, pushed: Option<ElementType>) {
        let method = self.at.method;
        let is_narrow = |result: &ElementType| result.kind() == Kind::Int && *result != ElementType::Int;
        // The JDK's classes come from javac, which returns nothing out of range.
        let needs_narrowing = |&result: &ElementType| pushed != Some(result) && !method.class.loader.is_privileged();
        if let Some(result) = method.result.filter(is_narrow).filter(needs_narrowing) {
            self.convert(Kind::Int, result);
        }
        if self.at.level == 0 && is_object_constructor(method) {
            self.site();
            self.out.step(Form::of::<Constructed>(), &[0], &[]);
        }
        if self.at.locks {
            self.site();
            self.unlock();
        }
        self.deliver(self.at.sequel, kind);
    }

    pub(super) fn unlock(&mut self) {
        if self.at.locks {
            let form =
                if self.at.method.is_synchronized() { Form::of::<Unlock<true>>() } else { Form::of::<Unlock<false>>() };
            self.out.step(form, &[], &[]);
            self.out.forget_accumulators();
        }
    }

    pub(super) fn emit_return(&mut self, value: Option<(Kind, Operand)>) {
        match value {
            Some((kind, value)) => self.out.step(forms::return_value(kind, value), &[], &[value]),
            None => self.out.step(Form::of::<Return>(), &[], &[]),
        }
        self.is_live = false;
    }
}
