//! Which method a virtual or interface call runs (JVMS §5.4.5, §5.4.6).
//!
//! A class's methods are selected through its vtable, which is filled at loading. An interface's methods are
//! selected at their first call on each class, and the result is kept in that class's hash table.

use classfile::AccessFlags;

use super::meta;
use super::method::NOT_VIRTUAL;
use crate::failure::exceptions;
use crate::{Class, Failure, Method};

/// A method as it is called through one interface, or through a class that inherits it from one.
pub struct Selector {
    /// The type that the call names, which the receiver must have.
    pub interface: &'static Class,
    /// The resolved method.
    pub method: &'static Method,
}

meta::addressed!(Selector);

impl Method {
    /// Its position in vtables, if a subclass could override it or it overrides a method.
    pub fn vtable_index(&self) -> Option<u32> {
        (self.vtable_index != NOT_VIRTUAL).then_some(self.vtable_index)
    }

    pub(super) fn is_virtual(&self) -> bool {
        !self.is_static() && !self.is_private() && !self.name.starts_with(b"<")
    }

    pub(super) fn is_inherited_anywhere(&self) -> bool {
        self.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED)
    }

    /// Whether a method of `class` with the same name and descriptor overrides this one directly.
    pub(super) fn can_be_overridden_in(&self, class: &Class) -> bool {
        self.is_virtual() && (self.is_inherited_anywhere() || self.class.is_in_same_package(class))
    }
}

impl Class {
    /// The selector for calling `method` through this interface.
    pub fn selector(&'static self, method: &'static Method) -> Result<&'static Selector, Failure> {
        let mut selectors = self.selectors.lock();
        if let Some(selector) = selectors.get(&method) {
            return Ok(selector);
        }
        let selector = meta::place(Selector { interface: self, method }, 0).ok_or_else(Failure::out_of_metaspace)?;
        selectors.insert(method, selector);
        Ok(selector)
    }

    /// The method that a call through `selector` runs on an instance of this class.
    pub fn select_through(&self, selector: &'static Selector) -> Result<&'static Method, Failure> {
        if let Some(cached) = self.itable.get(selector.address()) {
            return Ok(cached);
        }
        let &Selector { interface, method } = selector;
        if !self.is_subtype_of(interface) {
            let message = format_args!("Class {self} does not implement the requested interface {interface}");
            return Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message));
        }
        let declared = || self.superclasses().find_map(|class| class.method_like(method).filter(|it| it.is_virtual()));
        let selected = match method.is_statically_bound().then_some(method).or_else(declared) {
            Some(selected) => selected,
            None => self.default_method(method)?.ok_or_else(|| self.lacks(method))?,
        };
        // Only `invokeinterface` minds what the selected method's access is.
        if interface.is_interface() && !selected.flags.intersects(AccessFlags::PUBLIC | AccessFlags::PRIVATE) {
            return Err(Failure::new(exceptions::ILLEGAL_ACCESS, format_args!("'{selected}'")));
        }
        if selected.is_abstract() {
            return Err(self.lacks(method));
        }
        self.itable.insert(selector, selected).ok_or_else(Failure::out_of_metaspace)?;
        Ok(selected)
    }

    /// The method that a virtual or interface call to `method` runs on an instance of this class.
    pub fn select(&self, method: &'static Method) -> Result<&'static Method, Failure> {
        if method.class.is_interface() && !method.is_statically_bound() {
            return self.select_through(method.class.selector(method)?);
        }
        assert!(self.is_subtype_of(method.class), "{self} has {method}");
        Ok(method.vtable_index().and_then(|index| self.vtable_entry(index)).unwrap_or(method))
    }

    /// The superinterface methods with this signature that no other among them overrides (JVMS §5.4.3.3).
    pub(crate) fn maximally_specific(&self, hash: u32, name: &[u8], descriptor: &[u8]) -> Vec<&'static Method> {
        let declared =
            self.all_interfaces.iter().filter_map(|interface| interface.method_by_hash(hash, name, descriptor));
        let candidates: Vec<_> = declared.filter(|method| method.is_virtual()).collect();
        let is_overridden = |method: &Method| {
            candidates.iter().any(|&other| other != method && other.class.is_subtype_of(method.class))
        };
        candidates.iter().copied().filter(|method| !is_overridden(method)).collect()
    }

    /// The one maximally specific method like `method` that has a body.
    pub(crate) fn default_method(&self, method: &Method) -> Result<Option<&'static Method>, Failure> {
        let mut defaults = self.maximally_specific(method.hash, method.name, method.descriptor);
        defaults.retain(|method| !method.is_abstract());
        if defaults.len() < 2 {
            return Ok(defaults.pop());
        }
        let name = |method: &&Method| {
            classfile::mutf8::to_string_lossy(&[method.class.name, b".", method.name].concat()).into_owned()
        };
        let names = defaults.iter().map(name).collect::<Vec<_>>().join(" ");
        Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, format_args!("Conflicting default methods: {names}")))
    }

    /// The `AbstractMethodError` for a call to `method` on an instance of this class.
    pub fn lacks(&self, method: &Method) -> Failure {
        let message = format!(
            "Receiver class {self} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
            if method.is_abstract() { "abstract " } else { "" },
            Method::spell("", method.name, method.descriptor),
            method.class.kind_name(),
            method.class,
        );
        Failure::new(exceptions::ABSTRACT_METHOD, message)
    }

    /// `class`, `abstract class` or `interface`, for messages.
    pub(crate) fn kind_name(&self) -> &'static str {
        match (self.is_interface(), self.is_instantiable()) {
            (true, _) => "interface",
            (false, false) => "abstract class",
            (false, true) => "class",
        }
    }
}
