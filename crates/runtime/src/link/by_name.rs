//! Loading the JDK's classes and members that Rust code uses. They are always found by name.

use std::sync::OnceLock;

use classfile::ElementType;

use super::{load, throwing};
use crate::failure::exceptions;
use crate::memory::exhaustion;
use crate::{Class, Field, Known, Method, Object, Offset, Result, Thread, Value, vm};

impl Known {
    /// Loads the first classes. It runs no Java code, and panics if the JDK's image lacks one of them.
    pub fn load(thread: &Thread) -> Result<()> {
        let class = |name: &str| load::boot_class(thread, name);
        let optional = |owner: &str, name: &str| Ok(class(owner)?.field_named(name).map(|field| field.offset));
        let offset = |owner: &'static str, name: &'static str| KnownField::new(owner, name).offset(thread);
        let (object, mirror) = (class("java/lang/Object")?, class("java/lang/Class")?);
        let primitive = |name: &'static str, element| {
            Class::primitive(name, element).ok_or_else(|| exhaustion::out_of_metaspace(thread))
        };
        let with_array = |element: ElementType| {
            let primitive = primitive(element.name(), Some(element))?;
            Ok((primitive, primitive.array_class(thread)?))
        };
        let thread_holder = optional("java/lang/Thread", "holder")?;
        let status_owner = if thread_holder.is_some() { "java/lang/Thread$FieldHolder" } else { "java/lang/Thread" };
        let known = Self {
            object,
            object_array: object.array_class(thread)?,
            class: mirror,
            string: class("java/lang/String")?,
            throwable: class("java/lang/Throwable")?,
            cloneable: class("java/lang/Cloneable")?,
            out_of_memory_error: class(exceptions::OUT_OF_MEMORY)?,
            stack_overflow_error: class(exceptions::STACK_OVERFLOW)?,
            void: primitive("void", None)?,
            primitives: ElementType::PRIMITIVES.into_iter().map(with_array).collect::<Result<_>>()?,
            string_value: offset("java/lang/String", "value")?,
            string_coder: offset("java/lang/String", "coder")?,
            class_vm_class: offset("java/lang/Class", "vmClass")?,
            class_loader: offset("java/lang/Class", "classLoader")?,
            class_module: offset("java/lang/Class", "module")?,
            class_component_type: offset("java/lang/Class", "componentType")?,
            class_protection_domain: offset("java/lang/Class", "protectionDomain")?,
            class_data: offset("java/lang/Class", "classData")?,
            class_modifiers: optional("java/lang/Class", "modifiers")?,
            class_primitive: optional("java/lang/Class", "primitive")?,
            loader_vm_loader: offset("java/lang/ClassLoader", "vmLoader")?,
            loader_unnamed_module: offset("java/lang/ClassLoader", "unnamedModule")?,
            loader_parallel_lock_map: offset("java/lang/ClassLoader", "parallelLockMap")?,
            loader_name_and_id: offset("java/lang/ClassLoader", "nameAndId")?,
            module_vm_module: offset("java/lang/Module", "vmModule")?,
            throwable_message: offset("java/lang/Throwable", "detailMessage")?,
            throwable_cause: offset("java/lang/Throwable", "cause")?,
            throwable_backtrace: offset("java/lang/Throwable", "backtrace")?,
            throwable_depth: offset("java/lang/Throwable", "depth")?,
            reference_referent: offset("java/lang/ref/Reference", "referent")?,
            reference_discovered: offset("java/lang/ref/Reference", "discovered")?,
            soft_clock: KnownField::new("java/lang/ref/SoftReference", "clock").get(thread)?,
            thread_name: offset("java/lang/Thread", "name")?,
            thread_eetop: offset("java/lang/Thread", "eetop")?,
            thread_interrupted: offset("java/lang/Thread", "interrupted")?,
            thread_holder,
            thread_status: offset(status_owner, "threadStatus")?,
        };
        let universe = vm().universe;
        let known = universe.known.get_or_init(|| known);
        universe.last_resort_error.set(Some(exhaustion::bare_error(
            thread,
            known.out_of_memory_error,
            Some("Java heap space"),
        )?));
        Ok(())
    }
}

fn cached<T: Copy>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<T> {
    match cell.get() {
        Some(&found) => Ok(found),
        None => find().map(|found| *cell.get_or_init(|| found)),
    }
}

/// A class of the boot loader, for a `static` that loads it at first use.
pub struct KnownClass(&'static str, OnceLock<&'static Class>);

impl KnownClass {
    /// The class with this internal name.
    pub const fn new(name: &'static str) -> Self {
        Self(name, OnceLock::new())
    }

    /// The class, loaded but perhaps not initialised.
    #[inline]
    pub fn get(&self, thread: &Thread) -> Result<&'static Class> {
        cached(&self.1, || load::boot_class(thread, self.0))
    }

    /// The class, initialised.
    pub fn initialized(&self, thread: &Thread) -> Result<&'static Class> {
        let class = self.get(thread)?;
        class.initialize(thread).map(|()| class)
    }
}

/// A field that a class of the boot loader declares, for a `static` that finds it at first use.
pub struct KnownField(&'static str, &'static str, OnceLock<&'static Field>);

impl KnownField {
    /// The field `name` of the class with the internal name `class`.
    pub const fn new(class: &'static str, name: &'static str) -> Self {
        Self(class, name, OnceLock::new())
    }

    pub(crate) fn class_name(&self) -> &'static str {
        self.0
    }

    /// The field.
    #[inline]
    pub fn get(&self, thread: &Thread) -> Result<&'static Field> {
        let missing = || throwing::throw(thread, exceptions::NO_SUCH_FIELD, format_args!("{}.{}", self.0, self.1));
        cached(&self.2, || load::boot_class(thread, self.0)?.field_named(self.1).ok_or_else(missing))
    }

    /// Where the field is.
    #[inline]
    pub fn offset(&self, thread: &Thread) -> Result<Offset> {
        self.get(thread).map(|field| field.offset)
    }

    /// Reads the field of `object`.
    #[inline]
    pub fn read(&self, thread: &Thread, object: Object) -> Result<Value> {
        Ok(object.get_field(thread, self.get(thread)?))
    }

    /// Writes the field of `object`.
    #[inline]
    pub fn write(&self, thread: &Thread, object: Object, value: impl Into<Value>) -> Result<()> {
        self.get(thread).map(|field| object.set_field(field, value.into()))
    }

    /// The object that holds this static field, after its class has been initialised.
    pub fn statics(&self, thread: &Thread) -> Result<Object> {
        let class = self.get(thread)?.class;
        class.initialize(thread)?;
        class.mirror(thread)
    }
}

/// A method that a class of the boot loader declares, for a `static` that finds it at first use.
pub struct KnownMethod(&'static str, &'static str, &'static str, OnceLock<&'static Method>);

impl KnownMethod {
    /// The method with this name and descriptor in the class with the internal name `class`.
    pub const fn new(class: &'static str, name: &'static str, descriptor: &'static str) -> Self {
        Self(class, name, descriptor, OnceLock::new())
    }

    /// The method.
    #[inline]
    pub fn get(&self, thread: &Thread) -> Result<&'static Method> {
        let missing =
            || throwing::throw(thread, exceptions::NO_SUCH_METHOD, format_args!("{}.{}{}", self.0, self.1, self.2));
        cached(&self.3, || load::boot_class(thread, self.0)?.declared_method(self.1, self.2).ok_or_else(missing))
    }

    /// Calls the method as `invokestatic` or `invokevirtual` would; a receiver comes first in `arguments`.
    pub fn call(&self, thread: &Thread, arguments: &[Value]) -> Result<Value> {
        thread.invoke(self.get(thread)?, arguments)
    }
}
