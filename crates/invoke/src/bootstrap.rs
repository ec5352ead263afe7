//! Having the library run bootstrap methods, and make method types and method handles for constants.

use bridge::objects::class_array;
use classfile::{
    Constant, ConstantIndex, ElementType, FieldType, InvokeKind, MemberRef, MethodDescriptor, ReferenceKind, Table,
    Tag, mutf8,
};
use classloader::Change;
use runtime::{CallSite, Class, KnownClass, Object, Result, Thread, Value, allocate, exceptions, strings, vm};

use crate::{Attempt, Declined, member_name};

static NATIVES: KnownClass = KnownClass::new("java/lang/invoke/MethodHandleNatives");

/// Calls a static method of the library whose name is not overloaded. Its descriptor may differ between JDKs.
pub(crate) fn call_named(thread: &Thread, class: &Class, name: &str, arguments: &[Value]) -> Result<Value> {
    let method = class.methods.iter().find(|method| method.name == name.as_bytes());
    thread.invoke(method.ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_METHOD, name))?, arguments)
}

/// Calls one of the methods that `MethodHandleNatives` has for the VM.
fn call_up(thread: &Thread, name: &str, arguments: &[Value]) -> Result<Option<Object>> {
    call_named(thread, NATIVES.get(thread)?, name, arguments).map(Value::object)
}

/// Calls a linking method, which returns the target and leaves the appendix in an array.
pub(crate) fn link_through(thread: &Thread, name: &str, arguments: &[Value]) -> Result<CallSite> {
    let appendix = allocate::new_object_array(thread, vm().known().object, &[None])?;
    let target = call_up(thread, name, &[arguments, &[appendix.into()]].concat())?;
    let target =
        target.ok_or_else(|| exceptions::throw(thread, exceptions::LINKAGE, "the library linked to no method"))?;
    Ok(CallSite { target: member_name::method_in(thread, target)?, appendix: appendix.element(thread, 0) })
}

/// A `Dynamic` or `InvokeDynamic` constant, with its entry in `BootstrapMethods`.
pub(crate) struct Specifier {
    /// The class that has the constant.
    pub caller: &'static Class,
    index: ConstantIndex,
    pub name: &'static [u8],
    pub descriptor: &'static [u8],
    /// A `MethodHandle` constant.
    pub bootstrap_method: ConstantIndex,
    pub arguments: Table<'static, ConstantIndex>,
}

impl Specifier {
    pub(crate) fn read(thread: &Thread, caller: &'static Class, index: ConstantIndex) -> Result<Self> {
        let (position, texts) = caller.checked(thread, caller.pool().dynamic(index))?;
        let entry = caller.bootstrap_methods().get(usize::from(position));
        let missing = format_args!("{caller} has no bootstrap method {position}");
        let entry = entry.ok_or_else(|| exceptions::throw(thread, exceptions::CLASS_FORMAT, missing))?;
        let (name, descriptor) = (texts.name, texts.descriptor);
        Ok(Self { caller, index, name, descriptor, bootstrap_method: entry.method, arguments: entry.arguments })
    }

    /// The static argument at a position.
    pub(crate) fn argument(&self, position: usize) -> Attempt<ConstantIndex> {
        self.arguments.get(position).ok_or(Declined::Unusual)
    }

    /// The static argument at a position, which is a class.
    pub(crate) fn class_argument(&self, thread: &Thread, position: usize) -> Attempt<&'static Class> {
        Ok(self.caller.resolve_class(thread, self.argument(position)?)?)
    }

    /// The kind of a `MethodHandle` constant, and the index and the texts of its member.
    pub(crate) fn handle(&self, index: ConstantIndex) -> Attempt<(ReferenceKind, ConstantIndex, MemberRef<'static>)> {
        let pool = self.caller.pool();
        let Constant::MethodHandle { kind, reference } = pool.get(index)? else { return Err(Declined::Unusual) };
        Ok((kind, reference, pool.member_ref(reference)?))
    }

    /// What `linkCallSite` and `linkDynamicConstant` both start with.
    fn resolve(&self, thread: &Thread, resolve_type: impl FnOnce() -> Result<Object>) -> Result<Vec<Value>> {
        let mut values = vec![self.caller.mirror(thread)?.into()];
        values.extend((!vm().jdk.has(Change::LinkingWithoutIndex)).then_some(Value::from(self.index.0)));
        values.push(self.caller.resolve_constant(thread, self.bootstrap_method)?);
        values.extend([strings::intern_mutf8(thread, self.name)?, resolve_type()?].map(Value::from));
        let arguments = self.arguments.iter().map(|index| boxed_constant(thread, self.caller, index));
        values.push(match arguments.collect::<Result<Vec<_>>>()?[..] {
            [] => Value::NULL,
            [Some(only)] if !only.class().is_array() => only.into(),
            ref all => allocate::new_object_array(thread, vm().known().object, all)?.into(),
        });
        Ok(values)
    }

    /// Runs a call site's bootstrap method.
    pub(crate) fn link_by_library(&self, thread: &Thread) -> Result<CallSite> {
        let arguments = self.resolve(thread, || method_type(thread, self.caller, self.descriptor))?;
        link_through(thread, "linkCallSite", &arguments)
    }
}

fn boxed_constant(thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<Option<Object>> {
    let value = class.resolve_constant(thread, index)?;
    let declared = class.pool().dynamic(index).ok().and_then(|(_, texts)| FieldType::parse(texts.descriptor));
    let element = match value {
        Value::Int(_) => declared.map_or(ElementType::Int, FieldType::element_type),
        Value::Long(_) => ElementType::Long,
        Value::Float(_) => ElementType::Float,
        Value::Double(_) => ElementType::Double,
        _ => ElementType::Reference,
    };
    allocate::boxed(thread, element, value)
}

fn malformed(thread: &Thread, class: &Class, descriptor: &[u8]) -> runtime::Thrown {
    let descriptor = mutf8::to_string_lossy(descriptor);
    exceptions::throw(
        thread,
        exceptions::CLASS_FORMAT,
        format_args!("{class} has the malformed descriptor {descriptor}"),
    )
}

/// The classes in a method descriptor.
pub(crate) struct Signature {
    pub parameters: Vec<&'static Class>,
    pub result: &'static Class,
}

impl Signature {
    /// Resolves a descriptor as if `class` had a `Class` constant for each of its types.
    pub(crate) fn resolve(thread: &Thread, class: &'static Class, descriptor: &[u8]) -> Result<Self> {
        let parsed = MethodDescriptor::parse(descriptor).ok_or_else(|| malformed(thread, class, descriptor))?;
        let resolve = |named| resolve_type(thread, class, named);
        let parameters = parsed.parameters().map(Some).map(resolve).collect::<Result<_>>()?;
        Ok(Self { parameters, result: resolve(parsed.return_type())? })
    }
}

fn resolve_type(thread: &Thread, class: &'static Class, named: Option<FieldType>) -> Result<&'static Class> {
    let resolved = class.loader.require_type(thread, named)?;
    class.check_access_to(resolved).map(|()| resolved).map_err(|failure| failure.throw(thread))
}

fn field_type(thread: &Thread, class: &'static Class, descriptor: &[u8]) -> Result<Object> {
    let named = FieldType::parse(descriptor).ok_or_else(|| malformed(thread, class, descriptor))?;
    class.loader.require_type(thread, Some(named))?.mirror(thread)
}

/// The `MethodType` for a descriptor in `class`.
pub(crate) fn method_type(thread: &Thread, class: &'static Class, descriptor: &[u8]) -> Result<Object> {
    let Signature { parameters, result } = Signature::resolve(thread, class, descriptor)?;
    let arguments = [result.mirror(thread)?.into(), class_array(thread, parameters)?.into()];
    let made = call_up(thread, "findMethodHandleType", &arguments)?;
    made.ok_or_else(|| exceptions::throw(thread, exceptions::LINKAGE, "the library made no method type"))
}

/// Throws what the instruction for `kind` would (JVMS §5.4.3.5). The library's own lookup has other errors.
fn check_member(
    thread: &Thread,
    class: &'static Class,
    kind: ReferenceKind,
    reference: ConstantIndex,
    owner: &'static Class,
) -> Result<()> {
    let kind = match kind {
        ReferenceKind::InvokeVirtual => InvokeKind::Virtual,
        ReferenceKind::InvokeStatic => InvokeKind::Static,
        ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial => InvokeKind::Special,
        ReferenceKind::InvokeInterface => InvokeKind::Interface,
        // Like HotSpot, this leaves the use of a field that exists to the library.
        _ => {
            let member = class.checked(thread, class.pool().member_ref(reference))?;
            let is_missing = owner.find_field(member.name, member.descriptor).is_none();
            return if is_missing { class.resolve_field(thread, reference).map(drop) } else { Ok(()) };
        }
    };
    let method = class.resolve_method(thread, reference)?;
    if method.is_signature_polymorphic() {
        return Ok(());
    }
    owner.dispatch(kind, owner, method).map(drop).map_err(|failure| failure.throw(thread))
}

fn method_handle(
    thread: &Thread,
    class: &'static Class,
    kind: ReferenceKind,
    reference: ConstantIndex,
) -> Result<Option<Object>> {
    let member = class.checked(thread, class.pool().member_ref(reference))?;
    let owner = class.resolve_class(thread, member.class)?;
    let member_type = if member.tag == Tag::Fieldref {
        field_type(thread, class, member.descriptor)?
    } else {
        owner.check_reference_tag(member.tag).map_err(|failure| failure.throw(thread))?;
        method_type(thread, class, member.descriptor)?
    };
    check_member(thread, class, kind, reference, owner)?;
    let (caller, owner, name) =
        (class.mirror(thread)?, owner.mirror(thread)?, strings::intern_mutf8(thread, member.name)?);
    let arguments = [caller.into(), (kind as i32).into(), owner.into(), name.into(), member_type.into()];
    call_up(thread, "linkMethodHandleConstant", &arguments)
}

/// Makes the value of a `MethodType`, `MethodHandle` or `Dynamic` constant.
pub fn make_constant(thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<Option<Object>> {
    match class.checked(thread, class.pool().get(index))? {
        Constant::MethodType(descriptor) => {
            method_type(thread, class, class.checked(thread, class.pool().utf8(descriptor))?).map(Some)
        }
        Constant::MethodHandle { kind, reference } => method_handle(thread, class, kind, reference),
        _ => {
            let specifier = Specifier::read(thread, class, index)?;
            let arguments = specifier.resolve(thread, || field_type(thread, class, specifier.descriptor))?;
            call_up(thread, "linkDynamicConstant", &arguments)
        }
    }
}
