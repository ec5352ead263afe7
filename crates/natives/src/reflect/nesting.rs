//! How a class relates to others of its source file: inner classes, nests and permitted subclasses.

use bridge::objects::class_array;
use bridge::{ClassNatives, natives};
use classfile::attribute::InnerClass;
use classfile::{Attribute, ConstantIndex, Table};
use runtime::{Class, Object, Result, Thread, allocate, exceptions, strings, vm};

/// The first class-file versions in which these attributes count.
const NESTS_SINCE: u16 = classfile::major::JAVA_11;
const SEALED_SINCE: u16 = classfile::major::JAVA_17;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Class" {
        "getEnclosingMethod0" => enclosing_method,
        "getDeclaringClass0" => declaring_class,
        "getSimpleBinaryName0" => simple_binary_name,
        "getDeclaredClasses0" => declared_classes,
        "getNestHost0" => nest_host,
        "getNestMembers0" => nest_members,
        "getPermittedSubclasses0" => permitted_subclasses,
    }
    "jdk/internal/reflect/Reflection" { "areNestMates" => are_nestmates }
};

/// The class around a local or anonymous class, and the name and descriptor of the method if it is in one.
pub(crate) fn enclosing_method(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    let Some(Attribute::EnclosingMethod { class: outer, method }) = class.attribute("EnclosingMethod") else {
        return Ok(None);
    };
    let mut parts = [Some(class.resolve_class(thread, outer)?.mirror(thread)?), None, None];
    if let Some(method) = method.non_zero() {
        let method = class.checked(thread, class.pool().name_and_type(method))?;
        parts[1] = Some(strings::new_string_mutf8(thread, method.name)?);
        parts[2] = Some(strings::new_string_mutf8(thread, method.descriptor)?);
    }
    allocate::new_object_array(thread, vm().known().object, &parts).map(Some)
}

/// The entries of `InnerClasses` that are members of `class`.
fn member_entries(class: &Class) -> impl Iterator<Item = InnerClass> {
    let entries = match class.attribute("InnerClasses") {
        Some(Attribute::InnerClasses(entries)) => entries,
        _ => Table::default(),
    };
    entries.iter().filter(|entry| names(class, entry.outer_class, class))
}

/// Whether a constant of `class` is the name of `other`.
fn names(class: &Class, index: ConstantIndex, other: &Class) -> bool {
    class.pool().class_name(index).is_ok_and(|name| name == other.name)
}

/// Checks that `outer` agrees that `inner`, and not another loader's class of that name, is a member of it.
fn check_membership(thread: &Thread, outer: &'static Class, inner: &Class) -> Result<()> {
    if let Some(entry) = member_entries(outer).find(|entry| names(outer, entry.inner_class, inner))
        && outer.resolve_class(thread, entry.inner_class)? == inner
    {
        return Ok(());
    }
    let message = format_args!("{outer} and {inner} disagree on InnerClasses attribute");
    Err(exceptions::throw(thread, exceptions::INCOMPATIBLE_CLASS_CHANGE, message))
}

/// The class that this one is a member of.
pub(crate) fn declaring_class(thread: &Thread, class: &'static Class) -> Result<Option<&'static Class>> {
    let Some(outer) = class.inner_class_entry().and_then(|entry| entry.outer_class.non_zero()) else {
        return Ok(None);
    };
    let outer = class.resolve_class(thread, outer)?;
    check_membership(thread, outer, class).map(|()| Some(outer))
}

/// The name that a nested class has in its source.
pub(crate) fn simple_binary_name(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    let name = class.inner_class_entry().and_then(|entry| class.pool().utf8(entry.name).ok());
    name.map(|name| strings::intern_mutf8(thread, name)).transpose()
}

/// `Class.getDeclaredClasses`.
pub(crate) fn declared_classes(thread: &Thread, class: &'static Class) -> Result<Object> {
    let members = member_entries(class).map(|entry| class.resolve_class(thread, entry.inner_class));
    class_array(thread, members.collect::<Result<Vec<_>>>()?)
}

/// `Class.getNestHost`.
pub(crate) fn nest_host(thread: &Thread, class: &'static Class) -> Result<&'static Class> {
    class.nest_host(thread)
}

/// Whether both classes have the same nest host.
pub(crate) fn are_nestmates(thread: &Thread, one: &'static Class, other: &'static Class) -> Result<bool> {
    Ok(one.nest_host(thread)? == other.nest_host(thread)?)
}

/// The classes of a list that can be resolved. Only an error of the VM itself is passed on.
fn resolvable(thread: &Thread, class: &'static Class, list: Table<ConstantIndex>) -> Result<Vec<&'static Class>> {
    let mut classes = Vec::new();
    for index in list.iter() {
        match class.resolve_class(thread, index) {
            Ok(resolved) => classes.extend((!resolved.is_array()).then_some(resolved)),
            Err(_) => match exceptions::catch(thread, "java/lang/VirtualMachineError") {
                Some(error) => return Err(exceptions::throw_object(thread, error)),
                None => _ = thread.take_exception(),
            },
        }
    }
    Ok(classes)
}

/// The nest's host, and then the members whose claim holds.
pub(crate) fn nest_members(thread: &Thread, class: &'static Class) -> Result<Object> {
    let host = class.nest_host(thread)?;
    let mut members = vec![host];
    if let Some(Attribute::NestMembers(list)) = host.attribute("NestMembers")
        && host.file.version.major >= NESTS_SINCE
    {
        for member in resolvable(thread, host, list)? {
            members.extend((member.nest_host(thread)? == host).then_some(member));
        }
    }
    class_array(thread, members)
}

/// The classes that a sealed class permits; `None` if it is not sealed.
pub(crate) fn permitted_subclasses(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    match class.attribute("PermittedSubclasses") {
        Some(Attribute::PermittedSubclasses(list)) if class.file.version.major >= SEALED_SINCE => {
            class_array(thread, resolvable(thread, class, list)?).map(Some)
        }
        _ => Ok(None),
    }
}
