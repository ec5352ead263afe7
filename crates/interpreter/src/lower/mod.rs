//! Lowering: from a method's bytecode to steps.
//!
//! It is one pass that runs the bytecode on a *symbolic* operand stack (see `stack`). A load or a constant emits
//! nothing: it pushes a note of where the value is, and the step that uses the value reads it from there.
//!
//! Lowering never runs Java code and never allocates an object. What has not been resolved yet gets a placeholder
//! step of the right length, which the driver rewrites when it is first reached.

mod access;
mod compute;
mod condition;
mod emit;
mod flow;
mod inline;
mod invoke;
mod stack;

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use classfile::{Bci, ElementType, Instruction, Kind};
use runtime::{Code, CodeParts, Method, Scope, Tier, finalization, vm};

use crate::forms::Operand;
use crate::machine::Form;
use crate::steps::control::{Count, slow};
use crate::steps::memory::LoadRoot;
use crate::steps::object::MonitorEnter;
use condition::{equality, outcomes};
use emit::{Emitter, Label};
use inline::{Fallback, Join, Sequel};
use stack::Entry;

/// A method whose bytecode is being lowered: the outermost one, or one that is being inlined.
#[derive(Clone, Copy)]
struct Activation {
    method: &'static Method,
    body: Option<classfile::Code<'static>>,
    /// Its position among the code's scopes.
    scope: u8,
    /// How many activations are around it.
    level: u8,
    /// The slot of its first local, and that of its first operand.
    base: u32,
    stack_base: u32,
    /// Where its part of [`Lowering::marks`] starts.
    first_mark: usize,
    /// The instruction at hand, and the one after it.
    bci: Bci,
    next: Bci,
    /// What its returns lead to.
    sequel: Sequel,
    /// The slot that has its receiver throughout, if one does.
    receiver: Option<u32>,
    /// Whether its returns must see to monitors.
    locks: bool,
}

/// What a first look at a method's bytecode finds.
#[derive(Default)]
struct Survey {
    /// A bit for each of the first 64 locals that is stored to.
    stored: u64,
    has_monitors: bool,
    has_subroutines: bool,
}

/// The memory that lowering works in. Each thread keeps one, since most methods are lowered to be run once.
#[derive(Default)]
struct Scratch {
    out: Emitter,
    entries: Vec<Entry>,
    marks: Vec<Option<Label>>,
    pending: BinaryHeap<(u8, Reverse<Bci>)>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

struct Lowering {
    tier: Tier,
    out: Emitter,
    /// What is in each slot after the outermost method's locals.
    entries: Vec<Entry>,
    own_locals: u32,
    frame_slots: u32,
    /// The label at each bytecode of each activation, where something jumps there.
    marks: Vec<Option<Label>>,
    /// The labels that have been jumped to but not lowered: innermost activation first, then in bytecode order.
    pending: BinaryHeap<(u8, Reverse<Bci>)>,
    at: Activation,
    scopes: Vec<Scope>,
    /// Whether control can reach the place where the next step goes.
    is_live: bool,
    /// The type of the value that the last instruction pushed, where that is narrower than its kind says.
    pushed: Option<ElementType>,
    /// What a new counter starts at; `None` if the method is not to be lowered again.
    patience: Option<u32>,
    /// Whether a counter has been emitted since the last label.
    is_counted: bool,
    joins: Vec<Join>,
    fallbacks: Vec<Fallback>,
}

/// Gives a method that is not abstract its first code. `None` if memory has run out.
pub(crate) fn lower_first(method: &'static Method) -> Option<&'static Code> {
    lower(method, if is_observed(method) { Tier::Observed } else { Tier::Cold }, None)
}

/// Gives a method new hot code, with a label at `transfer` for a frame that stands there.
pub(crate) fn lower_hot(method: &'static Method, transfer: Bci) -> Option<&'static Code> {
    let assumption = || method.is_constructor() && finalization::may_construct_finalizable(method.class);
    let before = assumption();
    let code = lower(method, Tier::Hot, Some(transfer));
    // Another thread may have defined a finalizable subclass meanwhile.
    if assumption() == before { code } else { lower(method, Tier::Hot, Some(transfer)) }
}

fn is_object_constructor(method: &Method) -> bool {
    method.class.superclass.is_none() && method.is_constructor()
}

fn is_observed(method: &'static Method) -> bool {
    vm().hooks.observer.is_some_and(|observer| !method.is_native() && observer.observes(method))
}

fn lower(method: &'static Method, tier: Tier, transfer: Option<Bci>) -> Option<&'static Code> {
    let Scratch { out, entries, marks, pending } = SCRATCH.take();
    let body = method.body();
    let own_locals = body.map_or(method.parameter_slots.into(), |body| body.max_locals.into());
    let at = Activation {
        method,
        body,
        scope: 0,
        level: 0,
        base: 0,
        stack_base: own_locals,
        first_mark: 0,
        bci: Bci(0),
        next: Bci(0),
        sequel: Sequel::Return,
        receiver: None,
        locks: method.is_synchronized(),
    };
    let mut lowering = Lowering {
        tier,
        out,
        entries,
        own_locals,
        frame_slots: own_locals + body.map_or(0, |body| u32::from(body.max_stack)) + stack::SPARE_SLOTS,
        marks,
        pending,
        at,
        scopes: vec![Scope { method, base: 0, caller: None }],
        is_live: true,
        pushed: None,
        patience: patience(method, tier),
        is_counted: false,
        joins: Vec::new(),
        fallbacks: Vec::new(),
    };
    lowering.method(transfer);
    let Lowering { mut out, mut entries, mut marks, pending, scopes, frame_slots, .. } = lowering;
    out.resolve_jumps();
    if tier == Tier::Hot {
        out.fuse();
    }
    let (sites, labels) = (out.sites.as_slice().into(), out.public_labels());
    let code =
        method.install(CodeParts { method, tier, frame_slots, sites, scopes: scopes.into(), labels }, &out.words);
    out.clear();
    entries.clear();
    marks.clear();
    SCRATCH.set(Scratch { out, entries, marks, pending });
    code
}

/// Hot code is lowered again when parts that had never run turn out hot. Each time takes longer to be earned, so the
/// time spent on lowering stays a small part of the time spent running.
fn patience(method: &Method, tier: Tier) -> Option<u32> {
    let threshold = vm().options.hot_threshold;
    match tier {
        Tier::Observed => None,
        Tier::Cold => Some(threshold),
        Tier::Hot => {
            let size = method.entry().code().map_or(0, |code| code.words().len() as u32);
            let generation = method.codes().count() as u32;
            (generation < 32).then(|| threshold.saturating_mul((1 + size / 400) << (generation / 2)))
        }
    }
}

impl Lowering {
    fn method(&mut self, transfer: Option<Bci>) {
        let method = self.at.method;
        match self.tier {
            Tier::Observed => self.out.step(slow!(Entered), &[], &[]),
            _ => self.intrinsic_prologue(),
        }
        if !self.is_live {
            return;
        }
        if method.is_synchronized() {
            let mut object = 0;
            if method.is_static() {
                object = self.own_locals;
                self.out.step(Form::of::<LoadRoot>(), &[method.class.mirror_root().address(), object], &[]);
            }
            self.out.step(Form::of::<MonitorEnter>(), &[object], &[]);
        }
        let Some(body) = self.at.body else { return self.native_body() };
        let survey = self.survey(body);
        self.at.locks |= survey.has_monitors;
        self.at.receiver = (!method.is_static() && survey.stored & 1 == 0).then_some(0);
        // Inference never looks at a handler that protects only dead code, so that may be anything.
        let is_verified = |bci| method.class.file.version.major > 50 || method.stack_depth_at(bci) == Some(1);
        for handler in body.handlers.iter().filter(|entry| is_verified(entry.handler)) {
            let label = self.public_label(handler.handler);
            self.reach(label, 1);
        }
        if let Some(bci) = transfer {
            self.public_label(bci);
        }
        if self.tier == Tier::Cold {
            self.count();
        }
        self.body(body);
        self.emit_fallbacks();
    }

    /// A native method's code: the driver calls it, and puts the result after the arguments.
    fn native_body(&mut self) {
        self.out.step(slow!(Native), &[self.own_locals], &[]);
        self.out.forget_accumulators();
        self.unlock();
        let result = self.at.method.result.map(ElementType::kind);
        self.emit_return(result.map(|kind| (kind, Operand::Slot(self.own_locals))));
    }

    /// Emits a counter, at which a frame can move to newer code.
    fn count(&mut self) {
        if let Some(patience) = self.patience.filter(|_| !self.is_counted) {
            self.flush();
            self.site();
            self.out.step(Form::of::<Count>(), &[patience], &[]);
            self.out.forget_accumulators();
            self.is_counted = true;
        }
    }

    /// Says that the instruction at hand has never run. If it comes to run often, the method is lowered again.
    fn unexplored(&mut self) {
        if self.tier == Tier::Hot {
            self.count();
        }
    }

    fn instruction(&mut self, instruction: Instruction<'static>) {
        use Instruction as I;
        let pushed = self.pushed.take();
        match instruction {
            I::Nop => {}
            I::Null => self.push_constant(Kind::Reference, 0),
            I::Int(value) => self.push_value(value.into()),
            I::Long(value) => self.push_value(value.into()),
            I::Float(value) => self.push_value(value.into()),
            I::Double(value) => self.push_value(value.into()),
            I::Ldc(index) => self.load_constant(index),
            I::Load(kind, local) => self.load(kind, local),
            I::Store(kind, local) => self.store(kind, local),
            I::Increment(local, amount) => self.increment(local, amount),
            I::Shuffle(shuffle) => self.shuffle(shuffle),
            I::Arithmetic(kind, operator) => self.arithmetic(kind, operator),
            I::Negate(kind) => self.negate(kind),
            I::Convert(from, to) => self.convert(from, to),
            I::Compare(kind, comparison) => self.compare(kind, comparison),
            I::If(condition, target) => self.if_zero(Kind::Int, outcomes(condition), target),
            I::IfNull(is_null, target) => self.if_zero(Kind::Reference, equality(is_null), target),
            I::IfCompare(condition, target) => self.if_pair(Kind::Int, outcomes(condition), target),
            I::IfSame(is_same, target) => self.if_pair(Kind::Reference, equality(is_same), target),
            I::Goto(target) => self.goto(target, pushed),
            I::Jsr(target) => self.jsr(target),
            I::Ret(local) => self.ret(local),
            I::Switch(switch) => self.switch(switch),
            I::Return(kind) => self.leave(kind, pushed),
            I::Throw => self.throw(),
            I::GetStatic(index) => self.get_static(index),
            I::PutStatic(index) => self.put_static(index),
            I::GetField(index) => self.get_field(index),
            I::PutField(index) => self.put_field(index),
            I::ArrayLoad(element) => self.array_load(element),
            I::ArrayStore(element) => self.array_store(element),
            I::ArrayLength => self.array_length(),
            I::Invoke(kind, index) => self.invoke(kind, index),
            I::InvokeDynamic(index) => self.invoke_dynamic(index),
            I::New(index) => self.new_instance(index),
            I::NewArray(element) => self.new_array(Some(vm().known().primitive_array(element))),
            I::NewReferenceArray(index) => self.new_reference_array(index),
            I::NewMultiArray(_, dimensions) => self.new_multi_array(dimensions),
            I::CheckCast(index) => self.check_cast(index),
            I::InstanceOf(index) => self.instance_of(index),
            I::MonitorEnter => self.monitor(true),
            I::MonitorExit => self.monitor(false),
        }
    }
}
