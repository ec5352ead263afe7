//! Choosing and calling `main` (JLS §12.1.4).

use std::ffi::OsString;

use classfile::{AccessFlags, Attribute};
use classloader::Change;
use runtime::{Class, Method, Object, Result, Thread, Value, allocate, exceptions, vm};

use super::standard_launcher::argument_string;

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";
const WITHOUT_ARGUMENTS: &str = "()V";

/// Which of the four kinds of `main` a class has.
pub struct MainKind {
    pub is_static: bool,
    pub takes_arguments: bool,
}

/// The method that starts a program, and the main class, which declares or inherits it.
pub struct Main {
    class: &'static Class,
    method: &'static Method,
}

impl Main {
    /// The class's own `main`, if there is no doubt that `java` would choose and accept it.
    pub fn if_ordinary(thread: &Thread, class: &'static Class) -> Result<Option<Self>> {
        let is_classic = |method: &Method| method.flags.contains(AccessFlags::PUBLIC | AccessFlags::STATIC);
        let classic = class.declared_method("main", WITH_ARGUMENTS).filter(|method| is_classic(method));
        let Some(method) = classic.or_else(|| only_main(class)) else { return Ok(None) };
        if class.superclasses().any(|above| above.name == b"javafx/application/Application") {
            return Ok(None);
        }
        // `java` finds `main` by reflection, so it fails here if verification does or a signature's class is missing.
        class.link(thread)?;
        for seen in class.methods.iter().filter(|it| classic.is_none() || it.flags.contains(AccessFlags::PUBLIC)) {
            load_signature(thread, seen)?;
        }
        Ok(Some(Self { class, method }))
    }

    /// The `main` that the standard launcher has chosen.
    pub fn with_kind(thread: &Thread, class: &'static Class, kind: MainKind) -> Result<Self> {
        let descriptor = if kind.takes_arguments { WITH_ARGUMENTS } else { WITHOUT_ARGUMENTS };
        let mut declared = supertypes(class).filter_map(|owner| owner.declared_method("main", descriptor));
        let method = declared.find(|method| method.is_static() == kind.is_static);
        Ok(Self { class, method: method.ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_METHOD, "main"))? })
    }

    /// Initialises the main class and runs `main` to its end.
    pub fn run<'a>(&self, thread: &Thread, words: impl Iterator<Item = &'a OsString>) -> Result<()> {
        let mut arguments = Vec::from_iter(receiver(thread, self.class, self.method)?);
        if self.method.descriptor == WITH_ARGUMENTS.as_bytes() {
            arguments.push(string_array(thread, words)?.into());
        }
        thread.invoke(self.method, &arguments).map(drop)
    }
}

/// The class, its superclasses and then its interfaces: where its methods come from.
pub fn supertypes(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    class.superclasses().chain(class.all_interfaces.iter().copied())
}

/// Initialises `class` and, unless `method` is static, makes an instance with the no-argument constructor.
pub fn receiver(thread: &Thread, class: &'static Class, method: &Method) -> Result<Option<Value>> {
    class.initialize(thread)?;
    if method.is_static() {
        return Ok(None);
    }
    Ok(Some(allocate::construct(thread, class, WITHOUT_ARGUMENTS, &[])?.into()))
}

/// Whether [`receiver`] can make an instance.
pub fn default_constructor(class: &'static Class) -> Option<&'static Method> {
    class.declared_method("<init>", WITHOUT_ARGUMENTS).filter(|_| class.is_instantiable())
}

/// Words of the command line as a `String[]`.
pub fn string_array<'a>(thread: &Thread, words: impl Iterator<Item = &'a OsString>) -> Result<Object> {
    let strings = words.map(|word| argument_string(thread, word)).collect::<Result<Vec<_>>>()?;
    allocate::new_object_array(thread, vm().known().string, &strings)
}

/// The `main` of a compact program: its class inherits nothing and has one method of that name.
fn only_main(class: &'static Class) -> Option<&'static Method> {
    let mut mains = class.methods.iter().filter(|method| method.name == b"main");
    let (Some(main), None) = (mains.next(), mains.next()) else { return None };
    let is_main =
        !main.is_private() && [WITH_ARGUMENTS, WITHOUT_ARGUMENTS].map(str::as_bytes).contains(&main.descriptor);
    let is_callable = main.is_static() || default_constructor(class).is_some_and(|new| !new.is_private());
    let stands_alone = supertypes(class).count() == 2 && class.inner_class_entry().is_none();
    (vm().jdk.has(Change::InstanceMain) && is_main && is_callable && stands_alone).then_some(main)
}

fn load_signature(thread: &Thread, method: &Method) -> Result<()> {
    let (loader, pool, signature) = (method.class.loader, method.class.pool(), method.signature());
    for named in signature.parameters().chain(signature.return_type()) {
        loader.require_type(thread, Some(named))?;
    }
    if let Ok(Some(Attribute::Exceptions(thrown))) = method.member().attributes.get(pool, "Exceptions") {
        for name in thrown.iter().filter_map(|index| pool.class_name(index).ok()) {
            loader.require(thread, name)?;
        }
    }
    Ok(())
}
