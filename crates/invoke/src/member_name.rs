//! `MemberName`: the library's name for a field or a method, which the VM resolves.
//!
//! A resolved field has its offset in `vmindex`. A resolved method has a `ResolvedMethodName` in `method`, with the
//! method's address in `vmtarget`; if it is called through an interface, `vmindex` has the selector's address.

use bridge::members::{field_modifiers, field_of, is_trusted_final, method_modifiers, method_of};
use bridge::{ClassNatives, natives};
use classfile::{AccessFlags, InvokeKind, ReferenceKind, Tag, mutf8};
use runtime::{
    Class, Failure, Field, KnownClass, KnownField, Method, Object, Result, Thread, Thrown, Value, allocate, exceptions,
    strings, vm,
};

use crate::polymorphic;

const MEMBER_NAME: &str = "java/lang/invoke/MemberName";
const TARGET: &str = "java/lang/invoke/ResolvedMethodName";

static CLASS: KnownField = KnownField::new(MEMBER_NAME, "clazz");
static NAME: KnownField = KnownField::new(MEMBER_NAME, "name");
static TYPE: KnownField = KnownField::new(MEMBER_NAME, "type");
static FLAGS: KnownField = KnownField::new(MEMBER_NAME, "flags");
static METHOD: KnownField = KnownField::new(MEMBER_NAME, "method");
static INDEX: KnownField = KnownField::new(MEMBER_NAME, "vmindex");
static TARGET_CLASS: KnownClass = KnownClass::new(TARGET);
static TARGET_ADDRESS: KnownField = KnownField::new(TARGET, "vmtarget");
static TARGET_HOLDER: KnownField = KnownField::new(TARGET, "vmholder");
static RESULT_TYPE: KnownField = KnownField::new("java/lang/invoke/MethodType", "rtype");
static PARAMETER_TYPES: KnownField = KnownField::new("java/lang/invoke/MethodType", "ptypes");
static SITE_TARGET: KnownField = KnownField::new("java/lang/invoke/CallSite", "target");

// What `flags` has above the member's modifiers.
const IS_METHOD: i32 = 0x1_0000;
const IS_CONSTRUCTOR: i32 = 0x2_0000;
const IS_FIELD: i32 = 0x4_0000;
const CALLER_SENSITIVE: i32 = 0x10_0000;
const TRUSTED_FINAL: i32 = 0x20_0000;
const HIDDEN_MEMBER: i32 = 0x40_0000;
const KIND_SHIFT: i32 = 24;
/// The mode of a lookup that is not tied to a class loader.
const UNCONDITIONAL: i32 = 0x20;

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/invoke/MethodHandleNatives" {
        // Nothing here depends on a call site's target, so a dead site leaves nothing to clear.
        "registerNatives" | "clearCallSiteContext" => |_: &Thread| (),
        "init" => init,
        "expand" => expand,
        "resolve" => resolve,
        "objectFieldOffset" | "staticFieldOffset" => |thread: &Thread, member| INDEX.read(thread, member),
        "staticFieldBase" => |thread: &Thread, member| CLASS.read(thread, member),
        "getMemberVMInfo" => details,
        "setCallSiteTargetNormal" | "setCallSiteTargetVolatile" => set_target,
        // The library asks for constants to compare with its own until it is given no name.
        "getNamedCon" => |_: &Thread| 0,
    }
};

/// Makes the `ResolvedMethodName` for a method.
pub fn new_target(thread: &Thread, method: &'static Method) -> Result<Object> {
    let holder = method.class.mirror(thread)?;
    let target = allocate::new_instance(thread, TARGET_CLASS.initialized(thread)?)?;
    TARGET_ADDRESS.write(thread, target, method.address() as i32)?;
    TARGET_HOLDER.write(thread, target, holder).map(|()| target)
}

/// The method of a `ResolvedMethodName`.
pub fn method_in_target(thread: &Thread, target: Object) -> Result<&'static Method> {
    let methods = Class::of_mirror(required(thread, &TARGET_HOLDER, target)?).methods;
    let address = TARGET_ADDRESS.read(thread, target)?.int() as u32;
    let position = methods.binary_search_by_key(&address, Method::address);
    position
        .map(|position| &methods[position])
        .map_err(|_| exceptions::throw(thread, exceptions::INTERNAL, "not a method"))
}

/// The method of a resolved `MemberName`.
pub fn method_in(thread: &Thread, member: Object) -> Result<&'static Method> {
    method_in_target(thread, required(thread, &METHOD, member)?)
}

/// The method of a `MemberName`, if that has been resolved. It does not throw, so the optimiser can ask.
pub fn resolved_method_in(thread: &Thread, member: Object) -> Option<&'static Method> {
    let target = METHOD.read(thread, member).ok()?.object()?;
    TARGET_HOLDER.read(thread, target).ok()?.object()?;
    method_in_target(thread, target).ok()
}

fn required(thread: &Thread, field: &KnownField, object: Object) -> Result<Object> {
    field
        .read(thread, object)?
        .object()
        .ok_or_else(|| exceptions::throw(thread, exceptions::ILLEGAL_ARGUMENT, "nothing to resolve"))
}

/// A method's modifiers, with what the library wants to know of its annotations.
pub fn method_flags(method: &Method) -> i32 {
    let kind = if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD };
    let sensitive = if method.is_caller_sensitive() { CALLER_SENSITIVE } else { 0 };
    method_modifiers(method) | kind | sensitive | if method.is_hidden() { HIDDEN_MEMBER } else { 0 }
}

/// Makes `member` stand for `method`, named through the class that declares it.
pub fn describe_method(thread: &Thread, member: Object, method: &'static Method) -> Result<()> {
    set_method(thread, member, method.class, method, InvokeKind::Virtual)
}

fn set_method(
    thread: &Thread,
    member: Object,
    referenced: &'static Class,
    method: &'static Method,
    wanted: InvokeKind,
) -> Result<()> {
    let (kind, owner) = match method.class.is_interface() {
        _ if method.is_static() => (ReferenceKind::InvokeStatic, method.class),
        _ if wanted == InvokeKind::Special || method.is_statically_bound() => {
            (ReferenceKind::InvokeSpecial, method.class)
        }
        true if referenced.is_interface() => (ReferenceKind::InvokeInterface, method.class),
        true => (ReferenceKind::InvokeVirtual, referenced),
        false => (ReferenceKind::InvokeVirtual, method.class),
    };
    let selector = (kind == ReferenceKind::InvokeInterface).then(|| owner.selector(method)).transpose();
    let selector = selector.map_err(|failure| failure.throw(thread))?;
    INDEX.write(thread, member, selector.map_or(0, |selector| i64::from(selector.address())))?;
    METHOD.write(thread, member, new_target(thread, method)?)?;
    FLAGS.write(thread, member, method_flags(method) | (kind as i32) << KIND_SHIFT)?;
    CLASS.write(thread, member, owner.mirror(thread)?)
}

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
}

fn set_field(thread: &Thread, member: Object, field: &'static Field, access: Access) -> Result<()> {
    let kind = match (access, field.is_static()) {
        (Access::Read, false) => ReferenceKind::GetField,
        (Access::Read, true) => ReferenceKind::GetStatic,
        (Access::Write, false) => ReferenceKind::PutField,
        (Access::Write, true) => ReferenceKind::PutStatic,
    };
    let trusted = if is_trusted_final(field) { TRUSTED_FINAL } else { 0 };
    INDEX.write(thread, member, field.offset.bytes() as i64)?;
    FLAGS.write(thread, member, field_modifiers(field) | IS_FIELD | trusted | (kind as i32) << KIND_SHIFT)?;
    CLASS.write(thread, member, field.class.mirror(thread)?)
}

/// Resolves `member` to a `Field`, `Method` or `Constructor`. A signature-polymorphic method is left to the library.
fn init(thread: &Thread, member: Object, reflected: Object) -> Result<()> {
    if reflected.class().name == b"java/lang/reflect/Field" {
        return set_field(thread, member, field_of(thread, reflected)?, Access::Read);
    }
    let method = method_of(thread, reflected)?;
    if method.is_signature_polymorphic() { Ok(()) } else { describe_method(thread, member, method) }
}

/// Gives a name and a descriptor to a member that a stack walk resolved. All others have both from the start.
fn expand(thread: &Thread, member: Object) -> Result<()> {
    let method = method_in(thread, member)?;
    for (field, text) in [(&NAME, method.name), (&TYPE, method.descriptor)] {
        if field.read(thread, member)?.object().is_none() {
            field.write(thread, member, strings::intern_mutf8(thread, text)?)?;
        }
    }
    Ok(())
}

/// The descriptor of a `Class`, a `MethodType` or a `String`.
fn descriptor_of(thread: &Thread, member_type: Object) -> Result<Vec<u8>> {
    if member_type.class() == vm().known().class {
        return Ok(Class::of_mirror(member_type).descriptor());
    }
    if member_type.class() == vm().known().string {
        return Ok(member_type.to_mutf8());
    }
    let parameters = required(thread, &PARAMETER_TYPES, member_type)?.elements(thread).flatten();
    let parameters: Vec<u8> = parameters.flat_map(|mirror| Class::of_mirror(mirror).descriptor()).collect();
    let result = Class::of_mirror(required(thread, &RESULT_TYPE, member_type)?).descriptor();
    Ok([b"(", &parameters[..], b")", &result].concat())
}

/// What a `MemberName` asks for, and on whose behalf.
struct Request {
    member: Object,
    class: &'static Class,
    name: Vec<u8>,
    descriptor: Vec<u8>,
    caller: Option<&'static Class>,
    constrains_loaders: bool,
}

/// Resolves `member` in place. A speculative attempt gives null rather than a `LinkageError`.
fn resolve(
    thread: &Thread,
    member: Object,
    caller: Option<&'static Class>,
    mode: i32,
    is_speculative: bool,
) -> Result<Option<Object>> {
    if METHOD.read(thread, member)?.object().is_some() {
        return Ok(Some(member));
    }
    let class = Class::of_mirror(required(thread, &CLASS, member)?);
    let request = Request {
        member,
        class: if class.is_array() { vm().known().object } else { class },
        // No member has the empty name, or one that is too long.
        name: bridge::c_heap::symbol(required(thread, &NAME, member)?).unwrap_or_default(),
        descriptor: descriptor_of(thread, required(thread, &TYPE, member)?)?,
        caller,
        constrains_loaders: mode & UNCONDITIONAL == 0,
    };
    request.class.link(thread)?;
    let outcome = match ReferenceKind::from_byte((FLAGS.read(thread, member)?.int() >> KIND_SHIFT & 0xf) as u8) {
        Some(ReferenceKind::GetField | ReferenceKind::GetStatic) => request.field(thread, Access::Read),
        Some(ReferenceKind::PutField | ReferenceKind::PutStatic) => request.field(thread, Access::Write),
        Some(ReferenceKind::InvokeVirtual) => request.method(thread, InvokeKind::Virtual),
        Some(ReferenceKind::InvokeInterface) => request.method(thread, InvokeKind::Interface),
        Some(ReferenceKind::InvokeStatic) => request.method(thread, InvokeKind::Static),
        Some(ReferenceKind::InvokeSpecial | ReferenceKind::NewInvokeSpecial) => {
            request.method(thread, InvokeKind::Special)
        }
        None => return Err(exceptions::throw(thread, exceptions::INTERNAL, "obsolete MemberName format")),
    };
    match outcome {
        Ok(Ok(())) => Ok(Some(member)),
        Ok(Err(_)) if is_speculative => Ok(None),
        Ok(Err(failure)) => Err(failure.throw(thread)),
        Err(Thrown) if is_speculative && exceptions::catch(thread, exceptions::LINKAGE).is_some() => Ok(None),
        Err(thrown) => Err(thrown),
    }
}

/// A failure of lookup comes without an exception, since speculative lookups often fail.
type Outcome = Result<std::result::Result<(), Failure>>;

impl Request {
    fn check(
        &self,
        thread: &Thread,
        owner: &'static Class,
        flags: AccessFlags,
        what: impl Fn() -> String,
    ) -> Result<()> {
        let shared = if self.constrains_loaders { &self.descriptor[..] } else { b"" };
        self.caller.map_or(Ok(()), |caller| caller.check_member(thread, self.class, owner, flags, shared, what))
    }

    fn field(&self, thread: &Thread, access: Access) -> Outcome {
        let Some(field) = self.class.find_field(&self.name, &self.descriptor) else {
            return Ok(Err(Failure::new(exceptions::NO_SUCH_FIELD, mutf8::to_string_lossy(&self.name))));
        };
        // The library checks access to fields itself.
        self.check(thread, field.class, AccessFlags::PUBLIC, String::new)?;
        set_field(thread, self.member, field, access).map(Ok)
    }

    fn find_method(&self, kind: InvokeKind) -> std::result::Result<&'static Method, Failure> {
        match kind {
            InvokeKind::Virtual => self.class.check_reference_tag(Tag::Methodref)?,
            InvokeKind::Interface => self.class.check_reference_tag(Tag::InterfaceMethodref)?,
            InvokeKind::Static | InvokeKind::Special => {}
        }
        let method = self.class.find_method(&self.name, &self.descriptor);
        let method = method.filter(|method| method.is_constructor() || !method.name.starts_with(b"<"));
        let missing = || format!("'{}'", Method::spell(self.class, &self.name, &self.descriptor));
        method.ok_or_else(|| Failure::new(exceptions::NO_SUCH_METHOD, missing()))
    }

    fn method(&self, thread: &Thread, kind: InvokeKind) -> Outcome {
        let method = match self.find_method(kind) {
            Ok(method) => method,
            Err(failure) => return Ok(Err(failure)),
        };
        self.check(thread, method.class, method.flags, || format!("method '{method}'"))?;
        if let Err(failure) = self.class.dispatch(kind, self.class, method) {
            return Ok(Err(failure));
        }
        set_method(thread, self.member, self.class, method, kind)?;
        if method.is_signature_polymorphic() {
            let stand_in = polymorphic::stand_in(thread, method, &self.descriptor)?;
            METHOD.write(thread, self.member, new_target(thread, stand_in)?)?;
            let flags = FLAGS.read(thread, self.member)?.int() & !i32::from(AccessFlags::VARARGS.bits());
            FLAGS.write(thread, self.member, flags)?;
        }
        Ok(Ok(()))
    }
}

/// For the library's assertions: a field's offset and class, or an index that is negative unless the method is
/// selected by the receiver, and the member itself.
fn details(thread: &Thread, member: Object) -> Result<Object> {
    let (flags, index) = (FLAGS.read(thread, member)?.int(), INDEX.read(thread, member)?);
    let (index, target) = match ReferenceKind::from_byte((flags >> KIND_SHIFT & 0xf) as u8) {
        _ if flags & IS_FIELD != 0 => (index, CLASS.read(thread, member)?.object()),
        Some(ReferenceKind::InvokeVirtual | ReferenceKind::InvokeInterface) => (index, Some(member)),
        _ => (Value::Long(-1), Some(member)),
    };
    allocate::new_object_array(
        thread,
        vm().known().object,
        &[allocate::boxed(thread, classfile::ElementType::Long, index)?, target],
    )
}

fn set_target(thread: &Thread, site: Object, target: Option<Object>) -> Result<()> {
    SITE_TARGET.write(thread, site, target)?;
    std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
    runtime::Assumption::same_target_if_made(site).inspect(|assumption| assumption.revoke(thread));
    Ok(())
}
