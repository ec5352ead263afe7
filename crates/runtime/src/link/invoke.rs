//! What each invoke instruction does with its resolved method (JVMS §6.5).

use classfile::InvokeKind;

use crate::failure::exceptions;
use crate::{Class, Failure, Method, Selector};

/// How a call finds the method to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Dispatch {
    /// It is this static method, whose class must be initialised first.
    Static(&'static Method),
    /// It is this method, whatever the class of the receiver, which must not be null.
    Direct(&'static Method),
    /// It is in the receiver's vtable at this method's index.
    Virtual(&'static Method, u32),
    /// It is what the receiver's class selects for this.
    Interface(&'static Selector),
    /// `MethodHandle.invokeBasic`: it is the entry of the receiver's lambda form.
    InvokeBasic,
    /// `MethodHandle.linkToStatic` and its kin: the last argument is a `MemberName` that says.
    LinkTo(InvokeKind),
}

impl Class {
    /// How an instruction of this class calls `method`, which it named through `referenced`.
    pub fn dispatch(
        &self,
        kind: InvokeKind,
        referenced: &'static Class,
        method: &'static Method,
    ) -> Result<Dispatch, Failure> {
        if method.is_static() != (kind == InvokeKind::Static) {
            let expectation = match kind {
                InvokeKind::Static => "Expected static method",
                InvokeKind::Virtual => "Expecting non-static method",
                InvokeKind::Special | InvokeKind::Interface => "Expected instance not static method",
            };
            return Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, format_args!("{expectation} '{method}'")));
        }
        if method.is_signature_polymorphic() {
            return Ok(match method.name {
                b"invokeBasic" => Dispatch::InvokeBasic,
                b"linkToStatic" => Dispatch::LinkTo(InvokeKind::Static),
                b"linkToSpecial" => Dispatch::LinkTo(InvokeKind::Special),
                b"linkToVirtual" => Dispatch::LinkTo(InvokeKind::Virtual),
                b"linkToInterface" => Dispatch::LinkTo(InvokeKind::Interface),
                _ => {
                    let message = format_args!("rjvm does not support the foreign-function linker: {method}");
                    return Err(Failure::new(exceptions::UNSUPPORTED_OPERATION, message));
                }
            });
        }
        Ok(match (kind, method.vtable_index()) {
            (InvokeKind::Static, _) => Dispatch::Static(method),
            (InvokeKind::Special, _) => Dispatch::Direct(self.select_special(referenced, method)?),
            // The verifier lets any object pass for an interface, so even a private method needs the selector's check.
            (InvokeKind::Interface, _) => Dispatch::Interface(referenced.selector(method)?),
            _ if method.is_statically_bound() => Dispatch::Direct(method),
            _ if referenced.flags.contains(classfile::AccessFlags::FINAL) && !referenced.is_array() => {
                match referenced.select(method) {
                    Ok(selected) => Dispatch::Direct(selected),
                    Err(_) => Dispatch::Interface(referenced.selector(method)?),
                }
            }
            (_, Some(index)) => Dispatch::Virtual(method, index),
            // The class inherits the method from an interface, so it has no place in the vtable.
            (_, None) => Dispatch::Interface(referenced.selector(method)?),
        })
    }

    /// The error for an `invokespecial` in this interface whose receiver does not implement it.
    pub fn wrong_special_receiver(&self, receiver: &Class) -> Failure {
        let message =
            format_args!("Receiver class {receiver} must be the current class or a subtype of interface {self}");
        Failure::new(exceptions::ILLEGAL_ACCESS, message)
    }

    /// The method that `invokespecial` runs: for a superclass's method, the search starts at the direct superclass.
    pub(crate) fn select_special(
        &self,
        referenced: &'static Class,
        method: &'static Method,
    ) -> Result<&'static Method, Failure> {
        if method.is_constructor() {
            return Ok(method);
        }
        let names_superclass = !referenced.is_interface() && referenced != self && self.is_subtype_of(referenced);
        let start = self.superclass.filter(|_| names_superclass).unwrap_or(referenced);
        let selected = start.find_method(method.name, method.descriptor).filter(|it| !it.is_static()).unwrap_or(method);
        if selected.class.is_interface() && selected.class != start {
            start.default_method(method)?;
        }
        if selected.is_abstract() {
            return Err(Failure::new(exceptions::ABSTRACT_METHOD, format_args!("'{selected}'")));
        }
        Ok(selected)
    }
}
