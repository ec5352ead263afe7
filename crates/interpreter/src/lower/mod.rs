//! Lowering a method to its first code, which is cold or observed.
//!
//! Most methods run only a few times, so this is one quick pass. It runs the bytecode on a *symbolic* operand stack (see
//! `stack`): a load or a constant emits nothing, and the step that uses the value reads it from where it is. What has
//! not been resolved yet gets a placeholder of the right length, which the driver rewrites when it is first reached.
//!
//! Frames of this code have the specification's layout, and at each [entry](MarkKind::Entry) they are exactly as the
//! specification has them. That is where frames come back to from hot code.

mod access;
mod emit;
mod flow;
mod invoke;
mod prologue;
mod stack;

use std::cell::Cell;

use classfile::{Bci, ElementType, Instruction, Kind, Operator};
use runtime::{Body, Code, CodeParts, Mark, MarkKind, Method, Scope, Site, Thread, Thrown, Tier, exceptions, vm};
use steps::{Assembler, Binary, Conversion, Count, Counters, Entered, Input, Native, Operation, Outcomes, Slot, Unary};

use crate::constants::{Access, Constants};
use crate::listing::Origins;
pub(crate) use access::statics_of;
use emit::Conduct;
use flow::Targets;
pub(crate) use flow::{TURNS_PER_CALL, is_object_constructor, result_narrowing, sorted_cases};
pub(crate) use prologue::{reference_parameters, routine_of, substitute};
use stack::OperandStack;

/// What a frame needs beyond `max_stack`: for an appendix, a native's result, or a value on its way through `swap`.
const SPARE_SLOTS: u32 = 2;

/// Why a method cannot be given code.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    OutOfMemory,
    /// It has subroutines, and the analysis that tells the collector about those has reached its limits.
    TooComplex,
}

impl Refusal {
    pub(crate) fn throw(self, thread: &Thread, method: &Method) -> Thrown {
        match self {
            Self::OutOfMemory => exceptions::out_of_metaspace(thread),
            Self::TooComplex => exceptions::throw(
                thread,
                exceptions::LINKAGE,
                format_args!("the subroutines of {method} are too complex"),
            ),
        }
    }
}

/// The memory that lowering works in. Each thread keeps one, since most methods are lowered to be run once.
#[derive(Default)]
struct Scratch {
    out: Assembler,
    stack: OperandStack,
    targets: Targets,
    sites: Vec<Site>,
    marks: Vec<Mark>,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

struct Lowering<'a> {
    body: &'static Body,
    constants: Constants,
    tier: Tier,
    out: &'a mut Assembler,
    stack: &'a mut OperandStack,
    targets: &'a mut Targets,
    sites: &'a mut Vec<Site>,
    marks: &'a mut Vec<Mark>,
    origins: &'a mut Origins,
    /// The instruction at hand, and the one after it.
    bci: Bci,
    next: Bci,
    /// Whether control can reach the place where the next step goes.
    is_reachable: bool,
    /// Whether the next instruction gets an entry.
    wants_entry: bool,
    /// Whether returns must see to monitors.
    locks: bool,
}

/// A method with the body that it has now.
pub(crate) fn scope_of(method: &'static Method) -> Scope {
    Scope { method, body: method.body(), caller: None }
}

pub(crate) fn is_observed(method: &'static Method) -> bool {
    vm().hooks.observer.is_some_and(|observer| !method.is_native() && observer.observes(method))
}

/// The cold or observed code for a method that is not abstract, which is made if need be.
pub(crate) fn plain_code(scope: Scope) -> Result<&'static Code, Refusal> {
    if let Some(code) = scope.method.plain_code(scope.body) {
        return Ok(code);
    }
    // A C thread may call Java code from the destructor of one of its own keys, when this one is gone.
    let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let code = lower(Scope { caller: None, ..scope }, &mut scratch);
    _ = SCRATCH.try_with(|kept| kept.set(Some(scratch)));
    code
}

fn lower(scope: Scope, Scratch { out, stack, targets, sites, marks }: &mut Scratch) -> Result<&'static Code, Refusal> {
    let method = scope.method;
    let tier = if is_observed(method) { Tier::Observed } else { Tier::Cold };
    let locals = scope.body.map_or(method.parameter_slots.into(), |body| body.max_locals.into());
    let mut origins = Origins::of(method);
    out.reset(origins.are_wanted());
    stack.reset(locals);
    sites.clear();
    marks.clear();
    let reference_parameters = reference_parameters(method, &mut stack.links);

    if tier == Tier::Observed {
        scope.body.map(Body::find_kinds);
        out.emit(&Entered {});
    }
    if tier == Tier::Observed || substitute(out, method) {
        if tier == Tier::Cold && scope.body.is_some() {
            out.emit(&Count { remaining: Counters::starting_at([vm().options.hot_threshold]) });
            marks.push(Mark { bci: Bci(0), kind: MarkKind::Calls, offset: out.counters_offset() });
        }
        prologue::lock(out, method, Slot(locals));
        match scope.body {
            Some(body) => Lowering {
                body,
                constants: Constants::of(method, body),
                tier,
                out,
                stack,
                targets,
                sites,
                marks,
                origins: &mut origins,
                bci: Bci(0),
                next: Bci(0),
                is_reachable: true,
                wants_entry: true,
                locks: method.is_synchronized(),
            }
            .lower_blocks()?,
            None => native_body(out, method, Slot(locals)),
        }
    }

    marks.sort_unstable();
    let parts = CodeParts {
        scope,
        tier,
        frame_slots: locals + scope.body.map_or(0, |body| body.max_stack.into()) + SPARE_SLOTS,
        sites: sites.as_slice().into(),
        reference_parameters,
        links: std::mem::take(&mut stack.links),
        marks: marks.as_slice().into(),
        speculation: None,
    };
    let texts = out.take_listing();
    let code = method.install(parts, out.word_count(), |entry| out.finish(entry), &[]).ok_or(Refusal::OutOfMemory)?;
    origins.tell(code, texts);
    Ok(code)
}

/// A native method's code: the driver calls it, and puts the result after the arguments.
fn native_body(out: &mut Assembler, method: &Method, result: Slot) {
    out.emit(&Native { result });
    if method.is_synchronized() {
        out.emit(&steps::Unlock { monitors: 1 });
    }
    prologue::return_from(out, method, result);
}

impl Lowering<'_> {
    fn instruction(&mut self, instruction: Instruction<'static>) -> Result<(), Refusal> {
        use Instruction as I;
        let equality = |is_equal| if is_equal { Outcomes::EQUAL } else { Outcomes::UNEQUAL };
        match instruction {
            I::Nop => {}
            I::Null => self.push_constant(Kind::Reference, 0),
            I::Int(value) => self.push_value(value.into()),
            I::Long(value) => self.push_value(value.into()),
            I::Float(value) => self.push_value(value.into()),
            I::Double(value) => self.push_value(value.into()),
            I::Ldc(index) => self.load_constant(index),
            I::Load(kind, local) => self.load(kind, Slot(local.into())),
            I::Store(kind, local) => self.store(kind, Slot(local.into())),
            I::Increment(local, amount) => self.increment(Slot(local.into()), amount),
            I::Shuffle(shuffle) => self.shuffle(shuffle),
            I::Arithmetic(kind, operator) => self.binary(Operation::of(kind, operator)),
            I::Compare(kind, comparison) => self.binary(Operation::comparing(kind, comparison)),
            I::Negate(kind) => self.unary(Conversion::negating(kind)),
            I::Convert(from, to) => self.unary(Conversion::between(from, to)),
            I::If(condition, target) => self.if_zero(Kind::Int, condition.into(), target),
            I::IfNull(is_null, target) => self.if_zero(Kind::Reference, equality(is_null), target),
            I::IfCompare(condition, target) => self.if_pair(Kind::Int, condition.into(), target),
            I::IfSame(is_same, target) => self.if_pair(Kind::Reference, equality(is_same), target),
            I::Goto(target) => self.goto(target),
            I::Jsr(target) => self.jsr(target)?,
            I::Ret(local) => self.ret(Slot(local.into())),
            I::Switch(switch) => self.switch(switch),
            I::Return(kind) => self.return_instruction(kind),
            I::Throw => self.throw(),
            I::GetStatic(index) => self.field(index, Access::GetStatic),
            I::PutStatic(index) => self.field(index, Access::PutStatic),
            I::GetField(index) => self.field(index, Access::GetField),
            I::PutField(index) => self.field(index, Access::PutField),
            I::ArrayLoad(element) => self.array_load(element),
            I::ArrayStore(element) => self.array_store(element),
            I::ArrayLength => self.array_length(),
            I::Invoke(..) | I::InvokeDynamic(_) => self.invoke(instruction),
            I::New(index) => self.new_instance(index),
            I::NewArray(element) => self.new_array(Some(vm().known().primitive_array(element))),
            I::NewReferenceArray(index) => self.new_array(self.constants.array_of(index)),
            I::NewMultiArray(index, dimensions) => self.new_multi_array(index, dimensions),
            I::CheckCast(index) => self.check_cast(index),
            I::InstanceOf(index) => self.instance_of(index),
            I::MonitorEnter => self.monitor(|object| steps::MonitorEnter { object }),
            I::MonitorExit => self.monitor(|object| steps::MonitorExit { object }),
        }
        Ok(())
    }

    fn binary(&mut self, operation: Operation) {
        let [left, right, result] = operation.kinds();
        let conduct = if operation.divides() { Conduct::MayStop } else { Conduct::Pure };
        self.step([left, right], Some(result), conduct, |[left, right], result| Binary {
            operation,
            left,
            right,
            result,
        });
    }

    fn unary(&mut self, conversion: Conversion) {
        let [from, to] = conversion.kinds();
        self.step([from], Some(to), Conduct::Pure, |[value], result| Unary { conversion, value, result });
    }

    fn increment(&mut self, local: Slot, amount: i16) {
        self.write_out_copies_of(local, Kind::Int, 0);
        self.out.emit(&Binary {
            operation: Operation::of(Kind::Int, Operator::Add),
            left: Input::Slot(local),
            right: Input::Imm(amount.into()),
            result: steps::Output::Keep(local),
        });
        self.end_statement();
    }
}

/// The element of the step for an array store. `bastore` serves arrays of `boolean` too.
pub(crate) fn stored_element(element: ElementType) -> ElementType {
    if element == ElementType::Byte { ElementType::Boolean } else { element }
}
