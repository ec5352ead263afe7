//! JNI's functions that find, read and write fields.

use bridge::members::MemberKind;
use classfile::mutf8;
use runtime::{Class, Field, Object, Result, Thread, Value, exceptions};

use crate::boundary::Text;
use crate::c_data::{CValue, Handle};
use crate::classes;

/// `GetFieldID`.
pub(crate) fn find_instance(
    thread: &Thread,
    class: &'static Class,
    name: Text,
    descriptor: Text,
) -> Result<&'static Field> {
    find(thread, class, name, descriptor, MemberKind::Instance)
}

/// `GetStaticFieldID`.
pub(crate) fn find_static(
    thread: &Thread,
    class: &'static Class,
    name: Text,
    descriptor: Text,
) -> Result<&'static Field> {
    find(thread, class, name, descriptor, MemberKind::Static)
}

fn find(
    thread: &Thread,
    class: &'static Class,
    name: Text,
    descriptor: Text,
    kind: MemberKind,
) -> Result<&'static Field> {
    let is_static = kind == MemberKind::Static;
    classes::initialize(thread, class)?;
    let declared =
        |class: &Class| class.declared_field(name, descriptor).filter(|field| field.is_static() == is_static);
    let inherited = || class.all_interfaces.iter().find_map(|interface| declared(interface));
    class.superclasses().find_map(declared).or_else(inherited).ok_or_else(|| {
        let [name, descriptor] = [name, descriptor].map(mutf8::to_string_lossy);
        let message = if is_static { name.into() } else { format!("{class}.{name} {descriptor}") };
        exceptions::throw(thread, exceptions::NO_SUCH_FIELD, message)
    })
}

/// `Get<Type>Field`.
pub(crate) fn get(thread: &Thread, object: Object, field: &'static Field) -> Value {
    object.get_field(thread, field)
}

/// `Set<Type>Field`.
pub(crate) fn set(thread: &Thread, object: Object, field: &'static Field, value: CValue) {
    object.set_field(field, value.to_java(thread, field.element));
}

/// `GetStatic<Type>Field`.
pub(crate) fn get_static(thread: &Thread, _: Handle, field: &'static Field) -> Result<Value> {
    Ok(get(thread, field.class.mirror(thread)?, field))
}

/// `SetStatic<Type>Field`.
pub(crate) fn set_static(thread: &Thread, _: Handle, field: &'static Field, value: CValue) -> Result<()> {
    field.class.mirror(thread).map(|mirror| set(thread, mirror, field, value))
}

/// `ToReflectedField`.
pub(crate) fn to_reflected(thread: &Thread, _: Handle, field: &'static Field) -> Result<Object> {
    natives::field_object(thread, field)
}

/// `FromReflectedField`.
pub(crate) fn from_reflected(thread: &Thread, field: Object) -> Result<&'static Field> {
    let field = bridge::members::field_of(thread, field)?;
    classes::initialize(thread, field.class).map(|()| field)
}
