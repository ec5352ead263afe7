//! Reflection: what Java code can learn of classes, their members and the stack, and calls made that way.
//!
//! Everything is read from the class file when it is asked for. The library caches the answers.

pub(crate) mod array;
pub(crate) mod call;
pub(crate) mod caller;
pub(crate) mod class;
pub(crate) mod constant_pool;
pub(crate) mod member;
pub(crate) mod nesting;
pub(crate) mod null_pointer;
pub(crate) mod stack_trace;
pub(crate) mod stack_walk;

use runtime::{Class, KnownClass, Object, Result, Thread, Thrown, Value, exceptions, vm};

pub(crate) const TABLES: &[&[crate::declare::ClassNatives]] = &[
    class::NATIVES,
    nesting::NATIVES,
    caller::NATIVES,
    member::NATIVES,
    array::NATIVES,
    call::NATIVES,
    stack_trace::NATIVES,
    stack_walk::NATIVES,
    null_pointer::NATIVES,
    constant_pool::NATIVES,
];

/// Makes an array of `component` with an element for each item.
pub(crate) fn array_of<T>(
    thread: &Thread,
    component: &'static Class,
    items: impl IntoIterator<Item = T>,
    make: impl Fn(T) -> Result<Object>,
) -> Result<Object> {
    let items = crate::c_heap::collect(thread, items)?;
    let array = thread.new_array(component.array_class(thread)?, items.len())?;
    for (index, item) in items.into_iter().enumerate() {
        thread.scope(|| make(item).map(|element| array.set_element(index, element)))?;
    }
    Ok(array)
}

/// Makes a `Class[]` of classes that something else keeps loaded.
pub(crate) fn class_array(thread: &Thread, classes: impl IntoIterator<Item = &'static Class>) -> Result<Object> {
    array_of(thread, vm().known().class, classes, |class| class.mirror(thread))
}

/// Writes fields, by name, that the object's own class declares.
pub(crate) fn fill(thread: &Thread, object: Object, fields: &[(&str, Value)]) -> Result<()> {
    fields.iter().try_for_each(|&(name, value)| {
        let field = object.class().field_named(name).ok_or_else(|| thread.throw(exceptions::NO_SUCH_FIELD, name))?;
        object.set_field(field, value);
        Ok(())
    })
}

/// Makes an instance that has the given fields, without running a constructor.
pub(crate) fn new_filled(thread: &Thread, class: &KnownClass, fields: &[(&str, Value)]) -> Result<Object> {
    let object = thread.new_instance(class.initialized(thread)?)?;
    fill(thread, object, fields).map(|()| object)
}

fn illegal_argument(thread: &Thread, message: &str) -> Thrown {
    thread.throw(exceptions::ILLEGAL_ARGUMENT, message)
}
