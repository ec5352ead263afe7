//! JNI's functions that find and call methods.

use bridge::members::MemberKind;
use classfile::mutf8;
use runtime::{Class, Method, Object, Result, Thread, Value, exceptions};

use crate::boundary::Text;
use crate::c_data::{Arguments, Handle};
use crate::classes;

/// Calls exactly `method`.
pub(crate) fn call(
    thread: &Thread,
    method: &'static Method,
    receiver: Option<Object>,
    arguments: impl Arguments,
) -> Result<Value> {
    if method.is_abstract() {
        return Err(exceptions::throw(thread, exceptions::ABSTRACT_METHOD, format_args!("'{method}'")));
    }
    let mut values = Vec::with_capacity(method.parameter_slots.into());
    values.extend(receiver.filter(|_| !method.is_static()).map(Value::from));
    let mut next = arguments.reader();
    let elements = method.signature().parameters().map(|parameter| parameter.element_type());
    values.extend(elements.map(|element| next(element).to_java(thread, element)));
    os::with_standard_arithmetic(|| thread.call(method, &values))
}

/// `Call<Type>Method`.
pub(crate) fn call_virtual<A: Arguments>(
    thread: &Thread,
    receiver: Object,
    method: &'static Method,
    arguments: A,
) -> Result<Value> {
    let class = receiver.class();
    let selected = if method.is_statically_bound() {
        method
    } else if method.class.is_interface() || class.is_subtype_of(method.class) {
        class.select(method).map_err(|failure| failure.throw(thread))?
    } else {
        return Err(exceptions::throw(
            thread,
            exceptions::INCOMPATIBLE_CLASS_CHANGE,
            format_args!("{class} has no method '{method}'"),
        ));
    };
    call(thread, selected, Some(receiver), arguments)
}

/// `CallNonvirtual<Type>Method`.
pub(crate) fn call_nonvirtual<A: Arguments>(
    thread: &Thread,
    receiver: Object,
    _: Handle,
    method: &'static Method,
    arguments: A,
) -> Result<Value> {
    call(thread, method, Some(receiver), arguments)
}

/// `CallStatic<Type>Method`.
pub(crate) fn call_static<A: Arguments>(
    thread: &Thread,
    _: Handle,
    method: &'static Method,
    arguments: A,
) -> Result<Value> {
    if !method.is_static() {
        return Err(exceptions::throw(
            thread,
            exceptions::INCOMPATIBLE_CLASS_CHANGE,
            format_args!("Expected static method '{method}'"),
        ));
    }
    classes::initialize(thread, method.class)?;
    call(thread, method, None, arguments)
}

/// `NewObject`.
pub(crate) fn construct<A: Arguments>(
    thread: &Thread,
    class: &'static Class,
    constructor: &'static Method,
    arguments: A,
) -> Result<Object> {
    let object = classes::allocate(thread, class)?;
    call(thread, constructor, Some(object), arguments).map(|_| object)
}

/// `GetMethodID`.
pub(crate) fn find_instance(
    thread: &Thread,
    class: &'static Class,
    name: Option<Text>,
    descriptor: Text,
) -> Result<&'static Method> {
    find(thread, class, name, descriptor, MemberKind::Instance)
}

/// `GetStaticMethodID`.
pub(crate) fn find_static(
    thread: &Thread,
    class: &'static Class,
    name: Option<Text>,
    descriptor: Text,
) -> Result<&'static Method> {
    find(thread, class, name, descriptor, MemberKind::Static)
}

fn find(
    thread: &Thread,
    class: &'static Class,
    name: Option<Text>,
    descriptor: Text,
    kind: MemberKind,
) -> Result<&'static Method> {
    let is_static = kind == MemberKind::Static;
    let name = name.unwrap_or(b"<init>");
    classes::initialize(thread, class)?;
    let declared = |class: &Class| class.declared_method(name, descriptor);
    let inherited = || {
        let candidates = class.all_interfaces.iter().filter_map(|interface| declared(interface));
        let candidates = candidates.filter(|method| !method.is_static() && !method.is_private());
        candidates.reduce(|best, other| if other.class.is_subtype_of(best.class) { other } else { best })
    };
    let found = match name {
        [b'<', ..] => declared(class),
        _ => class.superclasses().find_map(declared).or_else(inherited),
    };
    found.filter(|method| method.is_static() == is_static).ok_or_else(|| {
        // HotSpot gives only the name unless it has come across that name before.
        let is_known = class.superclasses().flat_map(|class| class.methods).any(|method| method.name == name);
        let modifier: &[u8] = if is_static { b"static " } else { b"" };
        let full = [modifier, &class.descriptor(), b".", name, descriptor].concat();
        exceptions::throw(
            thread,
            exceptions::NO_SUCH_METHOD,
            mutf8::to_string_lossy(if is_known { &full } else { name }),
        )
    })
}

/// `ToReflectedMethod`.
pub(crate) fn to_reflected(thread: &Thread, _: Handle, method: &'static Method) -> Result<Object> {
    natives::method_object(thread, method)
}
