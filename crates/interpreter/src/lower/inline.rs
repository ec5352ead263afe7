//! Inlining and intrinsics: what hot code has in place of a call.
//!
//! An inlined method's locals are the slots in which its arguments stand, and its operands follow, so it shares its
//! caller's frame and symbolic stack. Each [`runtime::Site`] names its [`Scope`], which keeps stack traces exact.
//! Nothing is assumed that could stop being true: a guard tests the receiver, and falls back to the real call.

use classfile::{Bci, ElementType, Instruction, Kind};
use runtime::{Class, Dispatch, Ip, Method, Scope, State, finalization};

use super::condition::outcomes;
use super::emit::Label;
use super::invoke::Shape;
use super::stack::Accepts::Anywhere;
use super::stack::Entry;
use super::{Activation, Lowering, is_object_constructor, is_observed};
use crate::forms;
use crate::intrinsics::{self, Intrinsic};
use crate::machine::Form;
use crate::steps::control::Goto;

/// The longest bytecode that is inlined at each level of nesting.
const INLINED_BYTES: [usize; 7] = [70, 60, 48, 40, 32, 24, 16];
/// A method this short takes no more room than the call to it.
const TRIVIAL_BYTES: usize = 12;
/// Once code has grown this long, only trivial methods are inlined.
const WORD_BUDGET: u32 = 3000;
/// Only a trivial method is inlined above this many slots, and none that needs more, so that frames stay small.
const SLOT_BUDGET: usize = 48;
/// Above this many symbolic stack entries every call stays a call, since each [`Fallback`] has a copy of them.
const MAX_ENTRIES: usize = 256;

/// The JDK's methods whose arguments natives look for on the stack: access control contexts and scoped values.
const READ_FROM_FRAME: [&[u8]; 2] = [b"executePrivileged", b"runWith"];

/// What must hold of a receiver for the expected method to be the right one.
#[derive(Clone, Copy)]
pub(super) enum Guard {
    /// It has exactly this class.
    Class(&'static Class),
    /// Its vtable has the method at this index.
    Method(u32),
}

/// What becomes of a method's result.
#[derive(Clone, Copy)]
pub(super) enum Sequel {
    /// The frame returns it.
    Return,
    /// It is the result of the call with this position in [`Lowering::joins`].
    Join(usize),
    /// The caller compares it with zero and goes to one label or the other, with so many stack entries.
    Branch { condition: u8, taken: Label, otherwise: Label, depth: usize },
}

/// Where the returns of an inlined method meet.
pub(super) struct Join {
    label: Label,
    /// The slot of the result, and the level of the caller.
    slot: u32,
    level: u8,
    /// The destination words of the steps that put the result there.
    producers: Vec<u32>,
    /// The result, if there was one return and its value needed no step.
    unwritten: Option<Entry>,
}

/// The real call, for when a guard or an intrinsic fails. It is emitted after all other code.
pub(super) struct Fallback {
    label: Label,
    at: Activation,
    entries: Vec<Entry>,
    dispatch: Dispatch,
    shape: Shape,
    sequel: Sequel,
}

impl Lowering {
    /// Lowers `method` in place of the call at hand, or says that this is not worth it.
    pub(super) fn substitute(&mut self, method: &'static Method, guard: Option<Guard>, dispatch: Dispatch) -> bool {
        // A class that has no instance yet may not have been verified.
        if method.class.state() < State::Linked || is_observed(method) || self.entries.len() > MAX_ENTRIES {
            return false;
        }
        if is_object_constructor(method) && finalization::may_construct_finalizable(self.class()) {
            return false;
        }
        let intrinsic = intrinsics::find(method);
        let body = method.body().filter(|body| intrinsic.is_none() && self.may_inline(method, body));
        if intrinsic.is_none() && body.is_none() {
            return false;
        }
        if body.is_some_and(|body| body.bytecode.len() > TRIVIAL_BYTES) && method.entry() == Ip::NONE {
            self.unexplored();
            return false;
        }
        let (caller, shape) = (self.at, Shape::of_method(method));
        let base = self.top() - u32::from(shape.arguments);
        let (first_mark, level) = (self.marks.len(), caller.level + 1);
        let mut callee =
            Activation { method, body, level, base, first_mark, bci: Bci(0), next: Bci(0), locks: false, ..caller };
        self.at = callee;
        let survey = body.map(|body| self.survey(body)).unwrap_or_default();
        self.at = caller;
        if survey.has_monitors || survey.has_subroutines {
            self.marks.truncate(first_mark);
            return false;
        }
        let own_join = self.joins.len();
        let sequel = if intrinsic.is_some() { self.new_join(base) } else { self.sequel_for(shape, base) };
        if intrinsic.is_some() {
            (base..self.top()).for_each(|slot| _ = self.source_of(slot));
        }
        let can_fail = guard.is_some() || intrinsic.is_some_and(|(intrinsic, _)| intrinsic.can_fail);
        let fallback = can_fail.then(|| self.add_fallback(dispatch, shape, sequel));
        match guard.zip(fallback) {
            Some((guard, fallback)) => self.emit_guard(guard, method, base, fallback),
            None if intrinsic.is_none() && !method.is_static() => self.check_receiver(method, base),
            None => {}
        }
        if let Some((intrinsic, offsets)) = intrinsic {
            self.emit_intrinsic(method, intrinsic, offsets, base, fallback);
            self.pop(shape.slots());
            self.push_intrinsic_result(method);
            self.deliver(sequel, method.result.map(ElementType::kind));
        } else if let Some(body) = body {
            callee.sequel = sequel;
            self.inline_body(callee, body, survey.stored);
        }
        self.marks.truncate(first_mark);
        if matches!(sequel, Sequel::Join(join) if join == own_join) {
            self.finish_join(own_join, shape.result);
        }
        true
    }

    /// Whether the code is still short enough to grow for the sake of speed.
    pub(super) fn has_room(&self) -> bool {
        self.out.offset() < WORD_BUDGET
    }

    fn may_inline(&self, method: &Method, body: &classfile::Code) -> bool {
        let size = body.bytecode.len();
        let has_room = self.has_room() && self.entries.len() < SLOT_BUDGET;
        let mut callers =
            std::iter::successors(Some(self.at.scope), |&scope| Some(self.scopes[usize::from(scope)].caller?.0));
        INLINED_BYTES
            .get(usize::from(self.at.level))
            .is_some_and(|&limit| size <= if has_room { limit } else { TRIVIAL_BYTES })
            && body.handlers.is_empty()
            && usize::from(body.max_locals) + usize::from(body.max_stack) <= SLOT_BUDGET
            && self.scopes.len() <= usize::from(u8::MAX)
            && !method.is_synchronized()
            && !(method.class.loader.is_boot() && READ_FROM_FRAME.contains(&method.name))
            && !callers.any(|scope| self.scopes[usize::from(scope)].method == method)
    }

    fn inline_body(&mut self, mut callee: Activation, body: classfile::Code<'static>, stored: u64) {
        for (local, slot) in (0..).zip(callee.base..self.top()) {
            if stored >> local & 1 != 0 || matches!(self.entry(slot), Entry::CopyOf(source) if source >= callee.base) {
                self.write_out(slot);
                self.set_entry(slot, Entry::Written);
            }
        }
        callee.receiver = (!callee.method.is_static() && stored & 1 == 0).then(|| match self.entry(callee.base) {
            Entry::CopyOf(source) => source,
            _ => callee.base,
        });
        callee.stack_base = callee.base + u32::from(body.max_locals);
        callee.scope = self.scopes.len() as u8;
        self.scopes.push(Scope {
            method: callee.method,
            base: callee.base,
            caller: Some((self.at.scope, self.at.bci)),
        });
        self.frame_slots =
            self.frame_slots.max(callee.stack_base + u32::from(body.max_stack) + super::stack::SPARE_SLOTS);
        self.entries.resize((callee.stack_base - self.own_locals) as usize, Entry::Written);
        self.out.producers.clear();
        let caller = std::mem::replace(&mut self.at, callee);
        self.body(body);
        self.at = caller;
    }

    /// Looks at what the caller does with the result, so that each of the callee's returns can do that directly.
    fn sequel_for(&mut self, shape: Shape, base: u32) -> Sequel {
        let (condition, target, after) = match self.instruction_at(self.at.next) {
            Some((Instruction::Return(_), _)) if !self.at.locks && shape.result == self.at.method.result => {
                return self.at.sequel;
            }
            Some((Instruction::If(condition, target), after)) if shape.result.is_some() => {
                (outcomes(condition), target, after)
            }
            _ => return self.new_join(base),
        };
        let (taken, otherwise) = (self.label(target), self.label(after));
        if self.out[taken].offset.is_some() || self.out[otherwise].offset.is_some() {
            return self.new_join(base);
        }
        self.flush_below(shape.slots());
        Sequel::Branch { condition, taken, otherwise, depth: (base - self.own_locals) as usize }
    }

    fn new_join(&mut self, slot: u32) -> Sequel {
        let label = self.out.new_label();
        self.joins.push(Join { label, slot, level: self.at.level, producers: Vec::new(), unwritten: None });
        Sequel::Join(self.joins.len() - 1)
    }

    /// Passes on the result of a method, which is at the top of the stack.
    pub(super) fn deliver(&mut self, sequel: Sequel, kind: Option<Kind>) {
        match sequel {
            Sequel::Return => {
                let value = kind.map(|kind| (kind, self.take([(kind, Anywhere)])[0]));
                self.emit_return(value);
            }
            Sequel::Join(join) => self.deliver_to_join(join, kind),
            Sequel::Branch { condition, taken, mut otherwise, depth } => {
                self.push_constant(Kind::Int, 0);
                match self.fold_condition(Kind::Int, condition) {
                    Some(true) => otherwise = taken,
                    Some(false) => {}
                    None => {
                        self.emit_comparison(Kind::Int, condition);
                        self.out.target(taken);
                        self.reach(taken, depth);
                    }
                }
                self.out.jump(Form::of::<Goto>(), otherwise);
                self.reach(otherwise, depth);
            }
        }
        self.is_live = false;
    }

    fn deliver_to_join(&mut self, join: usize, kind: Option<Kind>) {
        let Join { label, slot, level, .. } = self.joins[join];
        if let Some(kind) = kind {
            let result = self.copy_of(self.top() - kind.slots() as u32);
            let outlives_callee = !matches!(result, Entry::CopyOf(source) if source >= slot);
            if outlives_callee && self.out[label].uses == 0 && self.at.level == level + 1 && self.next_block().is_none()
            {
                self.joins[join].unwritten = Some(result);
            } else {
                // A fallback comes after the caller may have sent the result somewhere else.
                let slot = self.joins[join].producers.first().map_or(slot, |&word| self.out.words[word as usize]);
                self.move_top_to(kind, slot);
                self.joins[join].producers.append(&mut self.out.producers);
            }
        }
        self.out.jump(Form::of::<Goto>(), label);
    }

    fn finish_join(&mut self, join: usize, result: Option<ElementType>) {
        let Join { label, slot, unwritten, .. } = self.joins[join];
        if self.out[label].uses == 0 {
            return;
        }
        self.out.place(label);
        self.entries.truncate((slot - self.own_locals) as usize);
        (self.is_live, self.pushed) = (true, result);
        let Some(result) = result else { return };
        if !self.joins[join].producers.is_empty() {
            // Every path has just put the result in the accumulator.
            self.out.accumulate(result.kind(), slot);
            self.out.producers.clone_from(&self.joins[join].producers);
        }
        self.push(result.kind(), unwritten.unwrap_or(Entry::Written));
    }

    fn add_fallback(&mut self, dispatch: Dispatch, shape: Shape, sequel: Sequel) -> Label {
        match sequel {
            Sequel::Return => {}
            Sequel::Join(join) => self.out[self.joins[join].label].uses += 1,
            Sequel::Branch { taken, otherwise, depth, .. } => {
                self.reach(taken, depth);
                self.reach(otherwise, depth);
            }
        }
        let label = self.out.new_label();
        self.fallbacks.push(Fallback { label, at: self.at, entries: self.entries.clone(), dispatch, shape, sequel });
        label
    }

    pub(super) fn emit_fallbacks(&mut self) {
        for Fallback { label, at, entries, dispatch, shape, sequel } in std::mem::take(&mut self.fallbacks) {
            self.out.place(label);
            (self.at, self.entries) = (at, entries);
            self.call(Some(dispatch), shape);
            self.deliver(sequel, shape.result.map(ElementType::kind));
        }
    }

    fn emit_guard(&mut self, guard: Guard, method: &Method, receiver: u32, fallback: Label) {
        let receiver = self.operand(Kind::Reference, receiver, true);
        match guard {
            Guard::Class(class) => self.out.step(forms::guard_class(receiver), &[class.address()], &[receiver]),
            Guard::Method(index) => {
                self.out.step(forms::guard_method(receiver), &[index, method.address()], &[receiver])
            }
        }
        self.out.target(fallback);
    }

    fn check_receiver(&mut self, method: &Method, receiver: u32) {
        let is_own = self.at.receiver.is_some_and(|own| self.entry(receiver) == Entry::CopyOf(own));
        if !is_own && !method.is_constructor() {
            let receiver = self.operand(Kind::Reference, receiver, true);
            self.site();
            self.out.step(forms::null_check(receiver), &[], &[receiver]);
        }
    }

    /// Starts an intrinsic's step, whose arguments stand in the slots from `base` on and are no constants.
    fn emit_intrinsic(
        &mut self,
        method: &Method,
        intrinsic: &Intrinsic,
        offsets: [u32; 2],
        base: u32,
        fallback: Option<Label>,
    ) {
        self.out.step((intrinsic.form)(), &[], &[]);
        self.out.words.extend(&offsets[..intrinsic.fields.len().div_ceil(4)]);
        for (local, _) in method.parameter_slots_and_kinds() {
            let source = self.source_of(base + local);
            self.out.words.push(source);
        }
        if let Some(fallback) = fallback.filter(|_| intrinsic.can_fail) {
            self.out.target(fallback);
        }
    }

    fn push_intrinsic_result(&mut self, method: &Method) {
        if let Some(result) = method.result {
            self.push_result(result.kind());
        }
    }

    /// Starts a method that has an intrinsic with that. The method's own code is its fallback.
    pub(super) fn intrinsic_prologue(&mut self) {
        let method = self.at.method;
        let Some((intrinsic, offsets)) = intrinsics::find(method) else { return };
        let fallback = self.out.new_label();
        self.emit_intrinsic(method, intrinsic, offsets, 0, Some(fallback));
        self.push_intrinsic_result(method);
        self.deliver(Sequel::Return, method.result.map(ElementType::kind));
        self.out.place(fallback);
        self.is_live = intrinsic.can_fail;
    }
}
