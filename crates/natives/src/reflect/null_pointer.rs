//! The messages of `NullPointerException`s that the VM raises (JEP 358): what failed, and what was null.
//!
//! A pass over the bytecode notes which instruction pushed each operand. The message then spells out the expression
//! that made the null. Both follow HotSpot to the letter, since programs print these messages.

use bridge::{ClassNatives, natives};
use classfile::{
    Bci, Code, ConstantIndex, ConstantPool, ElementType, FieldType, Instruction, InvokeKind, Kind, MemberRef,
    MethodDescriptor, Operator, mutf8,
};
use runtime::{Method, Object, Thread, dotted, exceptions, vm};

/// How many steps of an expression are spelled out.
const MAX_DETAIL: u32 = 5;
/// The pass gives up after noting this many operands.
const MAX_OPERANDS: usize = 1_000_000;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/NullPointerException" { "getExtendedNPEMessage" => extended_message }
};

/// The message for an exception; `None` if the program made it itself, or it arose in a native or hidden method.
pub(crate) fn extended_message(thread: &Thread, exception: Object) -> Option<String> {
    let (method, bci) =
        exceptions::backtrace_origin(thread, exception.get_object(thread, vm().known().throwable_backtrace)?)?;
    let code = method.body().filter(|_| vm().options.helpful_null_pointers)?;
    let (action, depth) = failed_action(method.class.pool(), code.instruction_at(bci).0)?;
    let origins = Origins::trace(method, **code, bci);
    let cause = origins.as_ref().and_then(|origins| {
        let is_call = matches!(code.instruction_at(origins.source(bci, depth)?).0, Instruction::Invoke(..));
        let expression = origins.expression(bci, depth, MAX_DETAIL)?;
        Some(format!(" because {}\"{expression}\" is null", if is_call { "the return value of " } else { "" }))
    });
    Some(action + &cause.unwrap_or_default())
}

/// What an instruction could not do, and how many slots lie above the operand that was null.
fn failed_action(pool: &ConstantPool, instruction: Instruction) -> Option<(String, usize)> {
    let array = |element| match element {
        ElementType::Byte => "byte/boolean",
        ElementType::Reference => "object",
        other => other.name(),
    };
    let name = |index| pool.member_ref(index).ok().map(|field| mutf8::to_string_lossy(field.name));
    let action = match instruction {
        Instruction::ArrayLoad(element) => format!("load from {} array", array(element)),
        Instruction::ArrayStore(element) => format!("store to {} array", array(element)),
        Instruction::ArrayLength => "read the array length".into(),
        Instruction::Throw => "throw exception".into(),
        Instruction::MonitorEnter => "enter synchronized block".into(),
        Instruction::MonitorExit => "exit synchronized block".into(),
        Instruction::GetField(index) => format!("read field \"{}\"", name(index)?),
        Instruction::PutField(index) => format!("assign field \"{}\"", name(index)?),
        Instruction::Invoke(kind, index) if kind != InvokeKind::Static && name(index)? != "<init>" => {
            format!("invoke \"{}\"", method_name(pool.member_ref(index).ok()?)?)
        }
        _ => return None,
    };
    Some((format!("Cannot {action}"), stack_effect(pool, instruction)?.0 - 1))
}

fn class_name(member: MemberRef) -> String {
    match member.class_name {
        b"java/lang/Object" => "Object".into(),
        b"java/lang/String" => "String".into(),
        other => dotted(other),
    }
}

fn method_name(method: MemberRef) -> Option<String> {
    let shortened = |parameter: FieldType| {
        let name = parameter.to_string();
        let short = name.strip_prefix("java.lang.").filter(|it| it.starts_with("Object") || it.starts_with("String"));
        short.unwrap_or(&name).to_owned()
    };
    let parameters: Vec<_> = MethodDescriptor::parse(method.descriptor)?.parameters().map(shortened).collect();
    Some(format!("{}.{}({})", class_name(method), mutf8::to_string_lossy(method.name), parameters.join(", ")))
}

/// How many slots an instruction pops, and how many it pushes.
fn stack_effect(pool: &ConstantPool, instruction: Instruction) -> Option<(usize, usize)> {
    use Instruction::*;
    let field = |index| Some(FieldType::parse(pool.member_ref(index).ok()?.descriptor)?.slots());
    let call = |descriptor, receiver| {
        MethodDescriptor::parse(descriptor).map(|it| (it.parameter_slots() + receiver, it.return_slots()))
    };
    let constant = |index: ConstantIndex| match pool.tag(index)? {
        classfile::Tag::Long | classfile::Tag::Double => Some(2),
        classfile::Tag::Dynamic => Some(FieldType::parse(pool.dynamic(index).ok()?.1.descriptor)?.slots()),
        _ => Some(1),
    };
    Some(match instruction {
        // A cast passes on its operand, whose origin is the one of interest.
        Nop | Increment(..) | Goto(_) | Ret(_) | Return(_) | CheckCast(_) => (0, 0),
        Null | Int(_) | Float(_) | Jsr(_) | New(_) => (0, 1),
        Long(_) | Double(_) => (0, 2),
        Ldc(index) => (0, constant(index)?),
        Load(kind, _) => (0, kind.slots()),
        Store(kind, _) => (kind.slots(), 0),
        ArrayLoad(element) => (2, element.kind().slots()),
        ArrayStore(element) => (2 + element.kind().slots(), 0),
        Shuffle(shuffle) => (shuffle.effect().0, shuffle.effect().1.len()),
        Arithmetic(kind, Operator::Shl | Operator::Shr | Operator::Ushr) => (kind.slots() + 1, kind.slots()),
        Arithmetic(kind, _) => (2 * kind.slots(), kind.slots()),
        Negate(kind) => (kind.slots(), kind.slots()),
        Convert(from, to) => (from.slots(), to.kind().slots()),
        Compare(kind, _) => (2 * kind.slots(), 1),
        If(..) | IfNull(..) | Switch(_) | Throw | MonitorEnter | MonitorExit => (1, 0),
        IfCompare(..) | IfSame(..) => (2, 0),
        GetStatic(index) => (0, field(index)?),
        PutStatic(index) => (field(index)?, 0),
        GetField(index) => (1, field(index)?),
        PutField(index) => (1 + field(index)?, 0),
        Invoke(kind, index) => call(pool.member_ref(index).ok()?.descriptor, usize::from(kind != InvokeKind::Static))?,
        InvokeDynamic(index) => call(pool.dynamic(index).ok()?.1.descriptor, 0)?,
        NewArray(_) | NewReferenceArray(_) | ArrayLength | InstanceOf(_) => (1, 1),
        NewMultiArray(_, dimensions) => (dimensions.into(), 1),
    })
}

/// What is known before an instruction.
#[derive(Clone, Default)]
struct State {
    /// The instruction that pushed each slot; `None` where that depends on the path.
    sources: Vec<Option<Bci>>,
    /// A bit for each of the first locals, set if it has been stored to.
    written: u64,
}

impl State {
    fn merge(&mut self, other: &Self) {
        self.written |= other.written;
        let pairs = self.sources.iter_mut().zip(&other.sources);
        pairs.filter(|(own, other)| own != other).for_each(|(own, _)| *own = None);
    }

    fn after(&self, pool: &ConstantPool, bci: Bci, instruction: Instruction) -> Option<Self> {
        let (pops, pushes) = stack_effect(pool, instruction)?;
        let mut next = self.clone();
        let popped = next.sources.split_off(self.sources.len().checked_sub(pops)?);
        match instruction {
            Instruction::Shuffle(shuffle) => next.sources.extend(shuffle.effect().1.iter().map(|&slot| popped[slot])),
            Instruction::Store(_, slot) => next.written |= ((1_u64 << pops) - 1).unbounded_shl(slot.into()),
            _ => next.sources.extend(std::iter::repeat_n(Some(bci), pushes)),
        }
        Some(next)
    }
}

/// The state before each instruction that the pass has reached.
struct Origins {
    method: &'static Method,
    code: Code<'static>,
    states: Vec<Option<State>>,
}

impl Origins {
    /// Goes through the code in order, again if need be, and stops on coming to `goal` with a state for it.
    fn trace(method: &'static Method, code: Code<'static>, goal: Bci) -> Option<Self> {
        let mut states = vec![None; code.bytecode.len() + 1];
        states[0] = Some(State::default());
        for handler in code.handlers.iter() {
            states.get_mut(handler.handler.index())?.get_or_insert(State { sources: vec![None], written: 0 });
        }
        let (mut operands, mut has_grown) = (0, true);
        while std::mem::take(&mut has_grown) {
            let mut instructions = code.instructions();
            while let Some((bci, _, instruction)) = instructions.next().transpose().ok()? {
                let Some(state) = &states[bci.index()] else { continue };
                if bci == goal {
                    return Some(Self { method, code, states });
                }
                let state = state.after(method.class.pool(), bci, instruction)?;
                let next = instruction.falls_through().then(|| instructions.next_bci());
                for target in next.into_iter().chain(instruction.targets()) {
                    let earlier = &mut states[target.index()];
                    match earlier {
                        Some(earlier) => earlier.merge(&state),
                        None => (*earlier, has_grown) = (Some(state.clone()), true),
                    }
                    operands += state.sources.len();
                }
                (operands <= MAX_OPERANDS).then_some(())?;
            }
        }
        None
    }

    /// The instruction that pushed the operand which has `depth` slots above it at `bci`.
    fn source(&self, bci: Bci, depth: usize) -> Option<Bci> {
        *self.states[bci.index()].as_ref()?.sources.iter().nth_back(depth)?
    }

    /// That operand as source code might spell it, in at most `detail` steps.
    fn expression(&self, bci: Bci, depth: usize, detail: u32) -> Option<String> {
        let (source, rest) = (self.source(bci, depth)?, detail.checked_sub(1)?);
        let member = |index| self.method.class.pool().member_ref(index).ok();
        let name = |index| member(index).map(|member| mutf8::to_string_lossy(member.name));
        Some(match self.method.body()?.instruction_at(source).0 {
            Instruction::Load(Kind::Int | Kind::Reference, slot) => self.local(slot, source, bci),
            Instruction::Null => "null".into(),
            Instruction::Int(value) => value.to_string(),
            Instruction::ArrayLoad(ElementType::Int | ElementType::Reference) => {
                Thread::current()?.has_native_stack().then_some(())?;
                let array = self.expression(source, 1, rest).unwrap_or("<array>".into());
                format!("{array}[{}]", self.expression(source, 0, detail).unwrap_or("...".into()))
            }
            Instruction::GetStatic(index) => format!("{}.{}", class_name(member(index)?), name(index)?),
            Instruction::GetField(index) => {
                self.expression(source, 0, rest).map_or(String::new(), |object| object + ".") + &name(index)?
            }
            Instruction::Invoke(_, index) => method_name(member(index)?)?,
            _ => return None,
        })
    }

    /// The name of the local that is loaded at `load` for the instruction at `user`.
    fn local(&self, slot: u16, load: Bci, user: Bci) -> String {
        let pool = self.method.class.pool();
        let mut variables = self.code.local_variables(pool).filter(|variable| variable.slot == slot);
        let declared = variables.find(|it| load.0.checked_sub(it.start.0).is_some_and(|past| past <= it.length));
        if let Some(name) = declared.and_then(|variable| pool.utf8(variable.name).ok()) {
            return mutf8::to_string_lossy(name).into_owned();
        }
        let written = self.states[user.index()].as_ref().map_or(0, |state| state.written);
        let is_intact = written.checked_shr(slot.into()).is_some_and(|bits| bits & 1 == 0);
        let position = self.method.parameter_slots_and_kinds().position(|(first, _)| first == u32::from(slot));
        match position.filter(|_| is_intact).map(|position| position + usize::from(self.method.is_static())) {
            Some(0) => "this".into(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{slot}>"),
        }
    }
}
