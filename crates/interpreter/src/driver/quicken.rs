//! Resolves the constant of a placeholder when that is first reached, and rewrites the step.

use std::cell::Cell;

use classfile::{ConstantIndex, Instruction, InvokeKind};
use runtime::{Class, Code, Dispatch, Ip, Link, Result, Thread, Value, is_linked_by_library, loading, vm};
use steps::{
    Call, Callee, CheckCast, ClassRef, Form, GetField, Input, Inputs, InstanceOf, Move, New, NewArray, NewMultiArray,
    Output, PutField, Rooted, Runnable, Slot, Step, Test,
};

use super::stack::Stack;
use crate::constants::{Access, Constants};
use crate::lower::statics_of;

// A placeholder's operands are all in slots, and quickening leaves those words as they are.
const SLOT: Input = Input::Slot(Slot(0));
const KEEP: Output = Output::Keep(Slot(0));

fn slots(count: usize) -> Inputs {
    Inputs(std::iter::repeat_n(SLOT, count).collect())
}

/// A placeholder whose operands are filled in, but whose class this thread is still initialising.
#[derive(Clone, Copy)]
struct Provisional {
    ip: Ip,
    /// The number of collections so far, since one may unload the code and the class.
    collections: u64,
    form: Option<Form>,
    class: &'static Class,
}

const PROVISIONAL_STEPS: usize = 61;

thread_local! {
    /// Spares a loop in a static initialiser from resolving its steps again at each turn.
    static PROVISIONAL: [Cell<Option<Provisional>>; PROVISIONAL_STEPS] = const { [const { Cell::new(None) }; _] };
}

/// Returns the form to run the step in, this once. That lets a thread use a class that it is still initialising while
/// the step stays a placeholder, which makes other threads wait.
#[inline]
pub(super) fn quicken(stack: Stack) -> Result<Option<Form>> {
    let (thread, ip) = (stack.thread, stack.top().ip());
    let is_current = |step: &Provisional| {
        (step.ip, step.collections) == (ip, vm().collections()) && step.class.is_being_initialized_by(thread)
    };
    match PROVISIONAL.with(|steps| steps[ip.0 as usize % PROVISIONAL_STEPS].get()).filter(is_current) {
        Some(step) => Ok(step.form),
        None => rewrite(stack),
    }
}

#[inline(never)]
fn rewrite(stack: Stack) -> Result<Option<Form>> {
    let (thread, frame) = (stack.thread, stack.top());
    let (code, ip) = (frame.code(), frame.ip());
    let (step, needed) = resolve(thread, code, ip)?;
    let form = step.form();
    needed.map_or(Ok(()), |class| class.initialize(thread))?;
    match needed.filter(|class| !class.is_initialized()) {
        Some(class) => {
            steps::quicken(code, code.offset_of(ip), &step, None);
            let step = Provisional { ip, collections: vm().collections(), form, class };
            PROVISIONAL.with(|steps| steps[ip.0 as usize % PROVISIONAL_STEPS].set(Some(step)));
        }
        None => steps::quicken(code, code.offset_of(ip), &step, form),
    }
    Ok(form)
}

/// The step for the placeholder at `ip`, and the class that must be initialised before it runs.
fn resolve(thread: &Thread, code: &'static Code, ip: Ip) -> Result<(Step, Option<&'static Class>)> {
    let body = code.scope.body.expect("a native method has no placeholder");
    let bci = code.sites[code.site_index(ip).expect("a placeholder has a site")].bci;
    let constants = Constants::of(code.method(), body);
    let (class, instruction) = (constants.class, body.instruction_at(bci).0);
    let field = |index, access: Access| {
        let field = class.resolve_field(thread, index)?;
        access.check(field, constants.method).map_err(|failure| failure.throw(thread))?;
        let object = if access.is_static() { statics_of(Some(field)) } else { SLOT };
        let step = match access {
            Access::GetField | Access::GetStatic => GetField::new(Some(field), object, KEEP).into(),
            Access::PutField | Access::PutStatic => PutField::new(Some(field), object, SLOT).into(),
        };
        Ok((step, access.is_static().then_some(field.class)))
    };
    let tested = |index| class.resolve_class(thread, index).map(|it| (Test::for_instances_of(it), ClassRef::of(it)));
    let argument_slots = || constants.invocation(bci, instruction).map_or(0, |invocation| invocation.argument_slots);
    let step = match instruction {
        Instruction::GetField(index) => return field(index, Access::GetField),
        Instruction::PutField(index) => return field(index, Access::PutField),
        Instruction::GetStatic(index) => return field(index, Access::GetStatic),
        Instruction::PutStatic(index) => return field(index, Access::PutStatic),
        Instruction::New(index) => {
            let made = class.resolve_class(thread, index)?;
            made.check_new().map_err(|failure| failure.throw(thread))?;
            return Ok((New { class: ClassRef::of(made), result: KEEP }.into(), Some(made)));
        }
        Instruction::NewReferenceArray(index) => {
            let array = class.resolve_class(thread, index)?.array_class(thread)?;
            NewArray { class: ClassRef::of(array), length: SLOT, result: KEEP }.into()
        }
        Instruction::NewMultiArray(index, dimensions) => {
            let class = ClassRef::of(class.resolve_class(thread, index)?);
            NewMultiArray { class, lengths: slots(dimensions.into()), result: KEEP }.into()
        }
        Instruction::CheckCast(index) => {
            tested(index).map(|(test, class)| CheckCast { test, class, object: SLOT })?.into()
        }
        Instruction::InstanceOf(index) => {
            tested(index).map(|(test, class)| InstanceOf { test, class, object: SLOT, result: KEEP })?.into()
        }
        Instruction::Ldc(index) => load(match class.resolve_constant(thread, index)? {
            Value::Object(_) => Input::Rooted(Rooted::of(class.resolved_object(index).expect("it was just resolved"))),
            primitive => Input::wide(primitive.bits()),
        }),
        Instruction::InvokeDynamic(index) => {
            linked(code, ip, class.link_call_site(thread, constants.method, bci, index)?, argument_slots())
        }
        Instruction::Invoke(kind, index) => {
            let reference = class.checked(thread, class.pool().member_ref(index))?;
            if kind == InvokeKind::Virtual && is_linked_by_library(&reference) {
                return Ok((linked(code, ip, class.link_polymorphic(thread, index)?, argument_slots()), None));
            }
            let dispatch = resolve_call(thread, class, kind, index, reference.class)?;
            let needed = if let Dispatch::Static(callee) = dispatch { Some(callee.class) } else { None };
            return Ok((call(dispatch, argument_slots()), needed));
        }
        other => unreachable!("{other:?} has nothing to resolve"),
    };
    Ok((step, None))
}

fn load(value: Input) -> Step {
    Move { value, to: Slot(0) }.into()
}

fn call(dispatch: Dispatch, argument_slots: usize) -> Step {
    Call { callee: Callee(Some(dispatch)), frame: Slot(0), arguments: slots(argument_slots), result: KEEP }.into()
}

fn resolve_call(
    thread: &Thread,
    class: &'static Class,
    kind: InvokeKind,
    index: ConstantIndex,
    named: ConstantIndex,
) -> Result<Dispatch> {
    let method = class.resolve_method(thread, index)?;
    if method.is_signature_polymorphic() {
        for name in ["LambdaForm", "MemberName", "ResolvedMethodName"] {
            loading::boot_class(thread, &format!("java/lang/invoke/{name}"))?;
        }
    }
    let referenced = class.resolve_class(thread, named)?;
    class.dispatch(kind, referenced, method).map_err(|failure| failure.throw(thread))
}

/// The step that loads a linked call's appendix. The call after it is rewritten here and now, as no thread can be at it.
fn linked(code: &Code, ip: Ip, link: &'static Link, argument_slots: usize) -> Step {
    let target = link.target.expect("a call site that did not fail has a target");
    let call_site = code.sites[code.site_index(ip).expect("a placeholder has a site") + 1];
    let call = call(Dispatch::Static(target), argument_slots + 1);
    steps::quicken(code, call_site.offset, &call, call.form());
    load(Input::Rooted(Rooted::of(&link.value)))
}
