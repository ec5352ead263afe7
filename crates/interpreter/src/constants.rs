//! What the constants of an instruction have been resolved to so far. Lowering only looks: it never runs Java code.

use classfile::{
    Bci, Constant, ConstantIndex, ElementType, FieldType, Instruction, InvokeKind, Kind, MethodDescriptor,
};
use runtime::{
    Body, Class, Dispatch, Field, Link, LinkKey, Method, Root, Thread, Value, allocate, is_linked_by_library,
};

/// The constant pool as one method's bytecode sees it.
#[derive(Clone, Copy)]
pub(crate) struct Constants {
    pub method: &'static Method,
    pub class: &'static Class,
}

/// One of the four field instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    GetField,
    PutField,
    GetStatic,
    PutStatic,
}

impl Access {
    pub(crate) fn is_static(self) -> bool {
        matches!(self, Self::GetStatic | Self::PutStatic)
    }

    /// Checks what the instruction requires of its field beyond resolution.
    pub(crate) fn check(self, field: &Field, method: &Method) -> Result<(), runtime::Failure> {
        field.check_use(method, self.is_static(), matches!(self, Self::PutField | Self::PutStatic))
    }
}

/// What `ldc` pushes.
pub(crate) enum Loadable {
    Primitive(Value),
    Object(&'static Root),
    Unresolved(Kind),
}

/// An invoke instruction.
#[derive(Clone, Copy)]
pub(crate) struct Invocation {
    /// The slots that it takes from the operand stack, with the receiver.
    pub argument_slots: usize,
    pub result: Option<ElementType>,
    /// How it finds its method, once that is known. The class of a static one may not be initialised yet.
    pub dispatch: Option<Dispatch>,
    pub appendix: Appendix,
}

/// The extra argument that the library can give a call that it links.
#[derive(Clone, Copy)]
pub(crate) enum Appendix {
    None,
    Unlinked,
    Object(&'static Root),
}

/// A primitive as steps hold constants: one of 32 bits is sign-extended.
pub(crate) fn constant_bits(value: Value) -> i64 {
    if value.slots() == 2 { value.bits() as i64 } else { value.int().into() }
}

impl Constants {
    pub(crate) fn of(method: &'static Method, body: &Body) -> Self {
        Self { method, class: body.constants }
    }

    /// The field of an instruction if nothing remains to be resolved or checked; otherwise its kind.
    pub(crate) fn field(self, index: ConstantIndex, access: Access) -> Result<&'static Field, Kind> {
        self.class.resolved_field(index).filter(|field| access.check(field, self.method).is_ok()).ok_or_else(|| {
            let descriptor = self.class.pool().member_ref(index).expect("verified code names fields").descriptor;
            ElementType::from_letter(descriptor[0]).map_or(Kind::Reference, ElementType::kind)
        })
    }

    /// The class of a `new`, if nothing remains to be resolved or checked.
    pub(crate) fn instantiated(self, index: ConstantIndex) -> Option<&'static Class> {
        self.class.resolved_class(index).filter(|class| class.check_new().is_ok())
    }

    /// The class of the array that an `anewarray` makes.
    pub(crate) fn array_of(self, index: ConstantIndex) -> Option<&'static Class> {
        self.class.resolved_class(index)?.existing_array_class()
    }

    pub(crate) fn loadable(self, index: ConstantIndex) -> Loadable {
        let pool = self.class.pool();
        let kind = match pool.get(index).expect("verified code names constants") {
            Constant::Integer(value) => return Loadable::Primitive(value.into()),
            Constant::Float(value) => return Loadable::Primitive(value.into()),
            Constant::Long(value) => return Loadable::Primitive(value.into()),
            Constant::Double(value) => return Loadable::Primitive(value.into()),
            Constant::Dynamic { .. } => {
                let field_type = pool.dynamic(index).ok().and_then(|(_, it)| FieldType::parse(it.descriptor));
                field_type.map_or(Kind::Reference, FieldType::kind)
            }
            _ => Kind::Reference,
        };
        let Some(root) = self.class.resolved_object(index) else { return Loadable::Unresolved(kind) };
        if kind == Kind::Reference {
            return Loadable::Object(root);
        }
        let unboxed = Thread::current()
            .and_then(|thread| thread.scope(|| Some(allocate::unboxed(thread, root.get(thread)?)?.1.bits())));
        unboxed.map_or(Loadable::Unresolved(kind), |bits| Loadable::Primitive(Value::primitive(kind, bits)))
    }

    /// Describes the instruction at `bci`, if it is an invoke.
    pub(crate) fn invocation(self, bci: Bci, instruction: Instruction) -> Option<Invocation> {
        let class = self.class;
        let (kind, index) = match instruction {
            Instruction::Invoke(kind, index) => (kind, index),
            Instruction::InvokeDynamic(index) => {
                let (_, site) = class.pool().dynamic(index).expect("verified code names call sites");
                let link = class.existing_link(LinkKey::CallSite(self.method.position, bci));
                return Some(Invocation::described_by(site.descriptor, InvokeKind::Static).linked_by(link));
            }
            _ => return None,
        };
        let reference = class.pool().member_ref(index).expect("verified code names methods");
        if kind == InvokeKind::Virtual && is_linked_by_library(&reference) {
            let link = class.existing_link(LinkKey::Constant(index));
            return Some(Invocation::described_by(reference.descriptor, kind).linked_by(link));
        }
        let resolved = class.resolved_method(index).zip(class.resolved_class(reference.class));
        let dispatch = resolved.and_then(|(method, referenced)| class.dispatch(kind, referenced, method).ok());
        Some(match resolved.filter(|(method, _)| dispatch.is_some() && !method.is_native()) {
            Some((method, _)) => Invocation {
                argument_slots: method.parameter_slots.into(),
                result: method.result,
                dispatch,
                appendix: Appendix::None,
            },
            None => Invocation { dispatch, ..Invocation::described_by(reference.descriptor, kind) },
        })
    }

    /// Whether the instruction has to check that its receiver implements this interface (JVMS §6.5.invokespecial).
    pub(crate) fn checks_receiver(self, instruction: Instruction) -> bool {
        let Instruction::Invoke(InvokeKind::Special, index) = instruction else { return false };
        self.method.class.is_interface() && self.class.pool().member_ref(index).is_ok_and(|it| it.name != b"<init>")
    }
}

impl Invocation {
    fn described_by(descriptor: &[u8], kind: InvokeKind) -> Self {
        let descriptor = MethodDescriptor::parse(descriptor).expect("verified code has sound descriptors");
        Self {
            argument_slots: descriptor.parameter_slots() + usize::from(kind != InvokeKind::Static),
            result: descriptor.return_type().map(|result| result.element_type()),
            dispatch: None,
            appendix: Appendix::None,
        }
    }

    fn linked_by(self, link: Option<&'static Link>) -> Self {
        match link.and_then(|link| Some((link, link.target.filter(|target| target.class.is_initialized())?))) {
            Some((link, target)) => Self {
                dispatch: Some(Dispatch::Static(target)),
                appendix: if link.value.raw().is_null() { Appendix::None } else { Appendix::Object(&link.value) },
                ..self
            },
            None => Self { appendix: Appendix::Unlinked, ..self },
        }
    }
}
