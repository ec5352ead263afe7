//! Lowering control flow: the walk over a method's blocks, branches, switches and returns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use classfile::{Bci, Instruction, Kind};
use fixedbitset::FixedBitSet;
use runtime::{MarkKind, Tier, vm};
use steps::{
    Cases, Constructed, Conversion, Count, Counters, Goto, If, Input, Jump, Label, Observe, Outcomes, Ret, Return,
    ReturnValue, Slot, Switch, Tally, Throw, Unlock,
};
use verifier::SlotKind;

use super::emit::Conduct;
use super::stack::Shape;
use super::{Lowering, Refusal};

/// A loop must turn so many times as often as a method must be called to become hot.
pub(crate) const TURNS_PER_CALL: u32 = 4;

/// An instruction that control can get to other than from the one before.
#[derive(Clone, Copy)]
struct Target {
    label: Label,
    /// The operand stack there, once something that has been lowered leads to it.
    shape: Option<Shape>,
    /// Whether something jumps backwards to it.
    starts_loop: bool,
    /// Whether it is a case of a switch, or an exception handler.
    is_tallied: bool,
    /// Whether the driver sends frames to it.
    is_marked: bool,
}

#[derive(Default)]
pub(super) struct Targets {
    /// For each offset in the bytecode, zero or one more than a position in `all`.
    numbers: Vec<u16>,
    all: Vec<Target>,
    /// Those that have been reached but not lowered.
    pending: BinaryHeap<Reverse<Bci>>,
    /// In a method with exception handlers, the instructions that have been lowered.
    lowered: FixedBitSet,
}

impl Targets {
    pub(super) fn is_target(&self, bci: Bci) -> bool {
        self.numbers[bci.index()] != 0
    }

    fn at(&mut self, bci: Bci) -> &mut Target {
        &mut self.all[usize::from(self.numbers[bci.index()]) - 1]
    }
}

impl Lowering<'_> {
    /// Lowers the instructions that control can reach.
    pub(super) fn lower_blocks(mut self) -> Result<(), Refusal> {
        self.find_targets();
        while self.is_reachable || self.start_next_block() {
            self.bci = self.next;
            self.origins.note(self.out.offset(), 0, self.bci);
            if self.targets.is_target(self.bci) && !self.arrive() {
                continue;
            }
            if std::mem::take(&mut self.wants_entry) || self.tier == Tier::Observed {
                self.flush();
                self.mark(MarkKind::Entry);
            }
            if self.tier == Tier::Observed {
                self.site();
                self.out.emit(&Observe {});
            }
            let (instruction, next) = self.body.instruction_at(self.bci);
            self.next = next;
            self.instruction(instruction)?;
            if !self.body.handlers.is_empty() {
                self.targets.lowered.insert_range(self.bci.index()..self.next.index());
            }
        }
        Ok(())
    }

    fn find_targets(&mut self) {
        let Targets { numbers, all, pending, lowered } = self.targets;
        numbers.clear();
        numbers.resize(self.body.bytecode.len() + 1, 0);
        all.clear();
        pending.clear();
        if !self.body.handlers.is_empty() {
            *lowered = FixedBitSet::with_capacity(self.body.bytecode.len());
        }
        for entry in self.body.handlers.iter() {
            let handler = self.add_target(entry.handler);
            (handler.is_tallied, handler.is_marked) = (true, true);
        }
        let mut instructions = self.body.instructions();
        while let Some(Ok((bci, _, instruction))) = instructions.next() {
            match instruction {
                Instruction::MonitorEnter | Instruction::MonitorExit => self.locks = true,
                Instruction::Jsr(_) => self.add_target(instructions.next_bci()).is_marked = true,
                _ => {}
            }
            if instruction.target().is_some() {
                for to in instruction.targets() {
                    let target = self.add_target(to);
                    target.starts_loop |= to <= bci;
                    target.is_tallied |= matches!(instruction, Instruction::Switch(_));
                }
            }
        }
    }

    fn add_target(&mut self, bci: Bci) -> &mut Target {
        if !self.targets.is_target(bci) {
            let label = self.out.new_label();
            self.targets.all.push(Target {
                label,
                shape: None,
                starts_loop: false,
                is_tallied: false,
                is_marked: false,
            });
            self.targets.numbers[bci.index()] = self.targets.all.len() as u16;
        }
        self.targets.at(bci)
    }

    /// Notes that control gets to a target with this operand stack, so that its block is lowered.
    fn reach(&mut self, bci: Bci, shape: Shape) -> Label {
        let target = self.targets.at(bci);
        let (label, is_new) = (target.label, target.shape.is_none());
        target.shape.get_or_insert(shape);
        if is_new {
            self.targets.pending.push(Reverse(bci));
        }
        label
    }

    /// Goes to the first block that is still to be lowered, if there is one.
    fn start_next_block(&mut self) -> bool {
        loop {
            if self.targets.pending.is_empty() {
                self.reach_handlers();
            }
            let Some(Reverse(bci)) = self.targets.pending.pop() else { return false };
            let Target { label, shape, .. } = *self.targets.at(bci);
            if let (None, Some(shape)) = (self.out.offset_of(label), shape) {
                self.stack.restore(shape);
                (self.next, self.is_reachable) = (bci, true);
                return true;
            }
        }
    }

    /// Reaches the handlers that protect anything lowered. The verifier may not have looked at the others.
    fn reach_handlers(&mut self) {
        for entry in self.body.handlers.iter() {
            let is_new = self.targets.at(entry.handler).shape.is_none();
            if is_new && self.targets.lowered.contains_any_in_range(entry.start.index()..entry.end.index()) {
                let exception = self.stack.grown(self.stack.empty(), true);
                self.reach(entry.handler, exception);
            }
        }
    }

    /// Starts the block of the target at hand, or jumps to it if it has been lowered. Says whether it started.
    fn arrive(&mut self) -> bool {
        let target = *self.targets.at(self.bci);
        if self.out.offset_of(target.label).is_some() {
            self.goto(self.bci);
            return false;
        }
        self.targets.at(self.bci).shape = Some(self.flush());
        self.out.place(target.label);
        if target.is_marked {
            self.mark(MarkKind::Target);
        }
        if self.tier == Tier::Cold && target.is_tallied {
            self.out.emit(&Tally { arrivals: Counters::default() });
            self.mark_counters(MarkKind::Arrivals);
        }
        if self.tier == Tier::Cold && target.starts_loop {
            self.site();
            let turns = vm().options.hot_threshold.saturating_mul(TURNS_PER_CALL);
            self.out.emit(&Count { remaining: Counters::starting_at([turns]) });
        }
        self.wants_entry = true;
        true
    }

    pub(super) fn goto(&mut self, target: Bci) {
        let shape = self.flush();
        let target = self.reach(target, shape);
        self.out.emit(&Goto { target });
        self.is_reachable = false;
    }

    pub(super) fn if_zero(&mut self, kind: Kind, condition: Outcomes, target: Bci) {
        self.push_constant(kind, 0);
        self.if_pair(kind, condition, target);
    }

    pub(super) fn if_pair(&mut self, kind: Kind, condition: Outcomes, to: Bci) {
        let label = self.targets.at(to).label;
        let target = if self.tier == Tier::Cold { Jump::Counted(label) } else { Jump::To(label) };
        self.step([kind, kind], None, Conduct::Branches, |[left, right], _| match left {
            Input::Imm(_) => If { kind, condition: condition.mirrored(), left: right, right: left, target },
            _ => If { kind, condition, left, right, target },
        });
        if self.tier == Tier::Cold {
            self.mark_counters(MarkKind::Branch);
        }
        let shape = self.flush();
        self.reach(to, shape);
    }

    pub(super) fn switch(&mut self, switch: classfile::Switch<'static>) {
        let (keys, mut targets) = sorted_cases(switch);
        let cases = Cases { keys, targets: targets.iter().map(|&target| self.targets.at(target).label).collect() };
        self.step([Kind::Int], None, Conduct::Branches, |[key], _| Switch { cases: cases.clone(), key });
        let shape = self.flush();
        for target in targets.drain(..) {
            self.reach(target, shape);
        }
        self.is_reachable = false;
    }

    pub(super) fn jsr(&mut self, target: Bci) -> Result<(), Refusal> {
        // The subroutine may come back with other operands, or not at all.
        if let Some(after) = self.body.find_kinds().ok_or(Refusal::TooComplex)?.at(self.next) {
            let empty = self.stack.empty();
            let shape =
                after.stack.iter().fold(empty, |shape, &kind| self.stack.grown(shape, kind == SlotKind::Reference));
            self.reach(self.next, shape);
        }
        self.push_constant(Kind::Int, self.next.0.into());
        self.goto(target);
        Ok(())
    }

    pub(super) fn ret(&mut self, address: Slot) {
        self.flush();
        self.site();
        self.out.emit(&Ret { address });
        self.is_reachable = false;
    }

    pub(super) fn throw(&mut self) {
        self.step([Kind::Reference], None, Conduct::MayStop, |[exception], _| Throw { exception });
        self.is_reachable = false;
    }

    /// A return instruction.
    pub(super) fn return_instruction(&mut self, kind: Option<Kind>) {
        let method = self.constants.method;
        if let Some(conversion) = result_narrowing(method) {
            let slot = self.stack.top() - 1;
            let value = self.stack.input(slot);
            if !matches!(value, Input::Imm(constant) if conversion.fold(constant.into()) == constant.into()) {
                // What follows a return is not to be taken for a store of its value.
                self.next = self.bci;
                self.unary(conversion);
            }
        }
        if is_object_constructor(method) {
            self.load(Kind::Reference, Slot(0));
            self.site();
            self.out.emit(&Constructed { object: Slot(0) });
        }
        if self.locks {
            self.site();
            self.out.emit(&Unlock { monitors: method.is_synchronized().into() });
        }
        match kind {
            Some(kind) => self.step([kind], None, Conduct::Pure, |[value], _| ReturnValue { kind, value }),
            None => self.out.emit(&Return {}),
        }
        self.next = Bci(self.bci.0 + 1);
        self.is_reachable = false;
    }
}

/// The keys of a switch in rising order, and their targets followed by the default.
pub(crate) fn sorted_cases(switch: classfile::Switch) -> (Box<[i32]>, Vec<Bci>) {
    let mut cases: Vec<_> = switch.cases().collect();
    cases.sort_by_key(|&(key, _)| key);
    cases.dedup_by_key(|&mut (key, _)| key);
    (
        cases.iter().map(|&(key, _)| key).collect(),
        cases.iter().map(|&(_, target)| target).chain([switch.default()]).collect(),
    )
}

/// What `ireturn` does to its value (JVMS §6.5.ireturn). The JDK's classes come from javac, which needs none of it.
pub(crate) fn result_narrowing(method: &runtime::Method) -> Option<Conversion> {
    Conversion::narrowing_to(method.result?).filter(|_| !method.class.loader.is_privileged())
}

pub(crate) fn is_object_constructor(method: &runtime::Method) -> bool {
    method.class.superclass.is_none() && method.is_constructor()
}
