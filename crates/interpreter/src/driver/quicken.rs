//! Resolves the constant of a placeholder step when that is first reached, and rewrites the step.

use std::cell::Cell;

use classfile::{ConstantIndex, Instruction, InvokeKind, Kind, MethodDescriptor};
use runtime::{Class, Dispatch, Ip, Link, Method, Result, Thread, Value, is_linked_by_library, vm};

use super::{current_instruction, rewrite};
use crate::forms::{self, Operand};
use crate::machine::{Form, Machine};
use crate::steps::memory::LoadRoot;
use crate::steps::object::{New, NewArray};

/// A placeholder's operands are all in slots.
const SLOT: Operand = Operand::Slot(0);

/// A placeholder whose operands are filled in, but whose class this thread is still initialising.
#[derive(Clone, Copy)]
struct Provisional {
    ip: Ip,
    /// The number of collections so far, since one may unload the code and the class.
    collections: u64,
    form: Form,
    class: &'static Class,
}

const PROVISIONAL_STEPS: usize = 61;

thread_local! {
    /// Spares a loop in a static initialiser from resolving its steps again at each turn.
    static PROVISIONAL: [Cell<Option<Provisional>>; PROVISIONAL_STEPS] = const { [const { Cell::new(None) }; _] };
}

/// Returns the handler to run the step with, this once. That lets a thread use a class that it is still initialising
/// while the step stays a placeholder, which makes other threads wait.
#[inline]
pub(super) fn quicken(thread: &Thread) -> Result<Option<Form>> {
    let ip = thread.ip.get();
    match PROVISIONAL.with(|steps| steps[ip.0 as usize % PROVISIONAL_STEPS].get()) {
        Some(step)
            if (step.ip, step.collections) == (ip, vm().collections())
                && step.class.is_being_initialized_by(thread) =>
        {
            Ok(Some(step.form))
        }
        _ => resolve(thread),
    }
}

#[inline(never)]
fn resolve(thread: &Thread) -> Result<Option<Form>> {
    let (activation, instruction) = current_instruction(thread);
    let (method, class) = (activation.method, activation.method.class);
    let step = Machine::restore(thread);
    let become_once_initialized = |needed: &'static Class, form: Form, words: &[u32]| {
        needed.initialize(thread)?;
        rewrite(step, needed.is_initialized().then_some(form), words);
        if !needed.is_initialized() {
            let step = Provisional { ip: step.position(), collections: vm().collections(), form, class: needed };
            PROVISIONAL.with(|steps| steps[step.ip.0 as usize % PROVISIONAL_STEPS].set(Some(step)));
        }
        Ok(Some(form))
    };
    let become_now = |form: Form, words: &[u32]| {
        rewrite(step, Some(form), words);
        Ok(Some(form))
    };
    let field = |index, is_static, writes| {
        let field = class.resolve_field(thread, index)?;
        field.check_use(method, is_static, writes).map_err(|failure| failure.throw(thread))?;
        Ok((field, [field.offset.bytes() as u32, field.class.address()]))
    };
    match instruction {
        Instruction::GetField(index) => {
            field(index, false, false).and_then(|(it, words)| become_now(forms::get_field(it, SLOT), &words[..1]))
        }
        Instruction::PutField(index) => {
            field(index, false, true).and_then(|(it, words)| become_now(forms::put_field(it, SLOT, SLOT), &words[..1]))
        }
        Instruction::GetStatic(index) => field(index, true, false)
            .and_then(|(it, words)| become_once_initialized(it.class, forms::get_static(it), &words)),
        Instruction::PutStatic(index) => field(index, true, true)
            .and_then(|(it, words)| become_once_initialized(it.class, forms::put_static(it, SLOT), &words)),
        Instruction::New(index) => {
            let made = class.resolve_class(thread, index)?;
            made.check_new().map_err(|failure| failure.throw(thread))?;
            become_once_initialized(made, Form::of::<New>(), &[made.address()])
        }
        Instruction::NewReferenceArray(index) => {
            become_now(Form::of::<NewArray>(), &[class.resolve_class(thread, index)?.array_class(thread)?.address()])
        }
        Instruction::CheckCast(index) => {
            become_now(forms::check_cast(SLOT), &[class.resolve_class(thread, index)?.address()])
        }
        Instruction::InstanceOf(index) => {
            become_now(forms::instance_of(SLOT), &[class.resolve_class(thread, index)?.address()])
        }
        Instruction::Ldc(index) => match class.resolve_constant(thread, index)? {
            Value::Object(_) => become_now(
                Form::of::<LoadRoot>(),
                &[class.resolved_object(index).expect("it was just resolved").address()],
            ),
            value => {
                let kind = match value {
                    Value::Double(_) => Kind::Double,
                    Value::Long(_) => Kind::Long,
                    _ => Kind::Int,
                };
                let words = [value.bits() as u32, (value.bits() >> 32) as u32];
                become_now(forms::move_value(kind, Operand::Imm(0, false)), &words[..kind.slots()])
            }
        },
        Instruction::InvokeDynamic(index) => {
            let link = class.link_call_site(thread, method, activation.bci, index)?;
            Ok(quicken_link(step, link, slots(class.checked(thread, class.pool().dynamic(index))?.1.descriptor)))
        }
        Instruction::Invoke(kind, index) => {
            let reference = class.checked(thread, class.pool().member_ref(index))?;
            let count = slots(reference.descriptor) + usize::from(kind != InvokeKind::Static);
            if kind == InvokeKind::Virtual && is_linked_by_library(&reference) {
                return Ok(quicken_link(step, class.link_polymorphic(thread, index)?, count));
            }
            let dispatch = resolve_call(thread, method, kind, index, reference.class)?;
            let (form, word) = forms::call(dispatch, count);
            match dispatch {
                Dispatch::Static(callee) => become_once_initialized(callee.class, form, &[word]),
                _ => become_now(form, &[word]),
            }
        }
        other => unreachable!("{other:?} has nothing to resolve"),
    }
}

fn slots(descriptor: &[u8]) -> usize {
    MethodDescriptor::parse(descriptor).expect("verified code has sound descriptors").parameter_slots()
}

fn resolve_call(
    thread: &Thread,
    caller: &Method,
    kind: InvokeKind,
    index: ConstantIndex,
    named: ConstantIndex,
) -> Result<Dispatch> {
    let method = caller.class.resolve_method(thread, index)?;
    if method.is_signature_polymorphic() {
        for name in ["LambdaForm", "MemberName", "ResolvedMethodName"] {
            thread.boot_class(&format!("java/lang/invoke/{name}"))?;
        }
    }
    let referenced = caller.class.resolve_class(thread, named)?;
    caller.class.dispatch(kind, referenced, method).map_err(|failure| failure.throw(thread))
}

/// Rewrites both placeholders of a linked call: first the call, which no thread can be at yet, then its appendix.
fn quicken_link(step: Machine, link: &'static Link, arguments: usize) -> Option<Form> {
    let target = link.target.expect("a call site that did not fail has a target");
    let (form, word) = forms::call(Dispatch::Static(target), arguments + 1);
    let mut call = step;
    call.skip(3);
    rewrite(call, Some(form), &[word]);
    rewrite(step, Some(Form::of::<LoadRoot>()), &[link.value.address()]);
    None
}
