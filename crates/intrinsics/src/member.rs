//! The private fields and methods of the JDK's classes. They differ between JDKs, so a missing one declines.

use std::sync::OnceLock;

use runtime::{Class, Object, Primitive, Thread, Value};

use crate::declare::{FromObject, Outcome, Required, require};

/// The JDK's class with this internal name, if `object` is an instance of it.
pub(crate) fn jdk_class(object: Object, name: &str) -> Option<&'static Class> {
    object.class().superclasses().find(|class| class.name == name.as_bytes() && class.loader.is_privileged())
}

/// An instance field, for a `static` that finds it in the first object that has it.
pub(crate) struct Field {
    class: &'static str,
    name: &'static str,
    found: OnceLock<&'static runtime::Field>,
}

impl Field {
    pub const fn new(class: &'static str, name: &'static str) -> Self {
        Self { class, name, found: OnceLock::new() }
    }

    #[inline]
    fn of(&self, object: Object) -> Outcome<&'static runtime::Field> {
        let field = self.found.get().copied().or_else(|| self.find(object)).required()?;
        require(object.is_instance_of(field.class)).map(|()| field)
    }

    #[cold]
    fn find(&self, object: Object) -> Option<&'static runtime::Field> {
        let field = jdk_class(object, self.class)?.field_named(self.name).filter(|field| !field.is_static())?;
        Some(self.found.get_or_init(|| field))
    }

    /// Reads a primitive.
    #[inline]
    pub fn get<T: Primitive>(&self, object: Object) -> Outcome<T> {
        let field = self.of(object)?;
        require(field.element == T::TYPE).map(|()| object.get(field.offset))
    }

    /// Reads a reference, and declines if that is null.
    #[inline]
    pub fn follow<T: FromObject>(&self, thread: &Thread, object: Object) -> Outcome<T> {
        T::from_object(object.get_field(thread, self.of(object)?).object().required()?)
    }

    #[inline]
    pub fn set(&self, object: Object, value: impl Into<Value>) -> Outcome<()> {
        self.of(object).map(|field| object.set_field(field, value.into()))
    }
}

/// Calls the instance method with this name and descriptor, which has no effect but to return an object.
pub(crate) fn call<T: FromObject>(thread: &Thread, name: &str, descriptor: &str, arguments: &[Value]) -> Outcome<T> {
    T::from_object(invoke(thread, name, descriptor, arguments)?.object().required()?)
}

/// Calls the instance method with this name and descriptor. The receiver comes first in `arguments`.
pub(crate) fn invoke(thread: &Thread, name: &str, descriptor: &str, arguments: &[Value]) -> Outcome<Value> {
    let class = arguments[0].object().required()?.class();
    let method = class.find_method(name.as_bytes(), descriptor.as_bytes()).filter(|method| !method.is_static());
    Ok(thread.invoke(method.required()?, arguments)?)
}
