//! Calls to signature-polymorphic methods (JVMS §2.9.3).

use bridge::{ClassNatives, natives};
use classfile::{AccessFlags, ConstantIndex, MethodDescriptor, Opcode, ReferenceKind};
use classloader::Change;
use runtime::{CallSite, Class, Method, Native, Result, Thread, Thrown, exceptions, strings, vm};

use crate::accessor;
use crate::bootstrap::{link_through, method_type};
use crate::spin::{self, Spinner};

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/invoke/MethodHandle" {
        "invoke" => |thread: &Thread| refuse_reflection(thread, "invoke"),
        "invokeExact" => |thread: &Thread| refuse_reflection(thread, "invokeExact"),
    }
};

/// Only reflection and JNI reach the native methods themselves.
fn refuse_reflection(thread: &Thread, name: &str) -> Thrown {
    let message = format_args!("MethodHandle.{name} cannot be invoked reflectively");
    exceptions::throw(thread, exceptions::UNSUPPORTED_OPERATION, message)
}

/// The body of an access mode of `VarHandle`, where the JDK's own VM has one.
pub(crate) fn access_mode_body(method: &Method) -> Option<Native> {
    let is_access_mode = method.class.name == b"java/lang/invoke/VarHandle" && method.is_signature_polymorphic();
    (is_access_mode && vm().jdk.has(Change::AccessModesRefuseReflection)).then_some(|thread, _, _| {
        let message = "VarHandle access mode methods cannot be invoked reflectively";
        Err(exceptions::throw(thread, exceptions::UNSUPPORTED_OPERATION, message))
    })
}

/// Links a call in `class` to `invoke`, `invokeExact` or an access mode.
pub fn link_polymorphic(
    thread: &Thread,
    class: &'static Class,
    index: ConstantIndex,
    method: &'static Method,
) -> Result<CallSite> {
    let descriptor = class.checked(thread, class.pool().member_ref(index))?.descriptor;
    if let Some(site) = accessor::link(thread, class, descriptor)? {
        return Ok(site);
    }
    let arguments = [
        class.mirror(thread)?.into(),
        (ReferenceKind::InvokeVirtual as i32).into(),
        method.class.mirror(thread)?.into(),
        strings::intern_mutf8(thread, method.name)?.into(),
        method_type(thread, class, descriptor)?.into(),
    ];
    link_through(thread, "linkMethod", &arguments)
}

/// A static method that calls `invokeBasic`, `linkToStatic` or one of their kin with `descriptor`. Those exist only
/// as instructions, and a method handle needs a method.
pub(crate) fn stand_in(thread: &Thread, method: &'static Method, descriptor: &[u8]) -> Result<&'static Method> {
    let malformed = || exceptions::throw(thread, exceptions::LINKAGE, "malformed method type");
    let called = spin::erased(MethodDescriptor::parse(descriptor).ok_or_else(malformed)?);
    let own = if method.is_static() { called.clone() } else { spin::with_first(spin::OBJECT, &called) };
    let name = format!("java/lang/invoke/Polymorphic${}${}", runtime::dotted(method.name), spin::shape_name(&called));
    let class = Spinner::shared(thread, &name, AccessFlags::FINAL, |spinner| {
        let mut body = spinner.body(AccessFlags::STATIC, "call", &own);
        body.load_parameters();
        let opcode = if method.is_static() { Opcode::Invokestatic } else { Opcode::Invokevirtual };
        body.call(opcode, method.class.name, method.name, &called).return_result();
    })?;
    Ok(&class.methods[0])
}
