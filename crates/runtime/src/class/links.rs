//! What a class remembers of resolution beyond one address for each constant: call sites, dynamic constants and errors.

use classfile::{Bci, ConstantIndex};
use heap::Ref;

use crate::{Class, Method, Root};

/// What a [`Link`] is the outcome of.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum LinkKey {
    /// Resolving a constant.
    Constant(ConstantIndex),
    /// Linking the `invokedynamic` at a bytecode of the method at a position. Each is linked on its own.
    CallSite(u16, Bci),
    /// Initialising the class.
    Initialization,
    /// Joining the nest of a hidden class, whose mirror the link keeps alive.
    NestHost,
}

/// A remembered outcome. It lives in the metaspace.
pub struct Link {
    /// What a call site calls.
    pub target: Option<&'static Method>,
    /// A call site's appendix, a constant's value, or the error.
    pub value: Root,
    /// Keeps the target's class loaded.
    pub(crate) target_holder: Root,
    /// Whether `value` is the error that every attempt must throw.
    pub failed: bool,
}

impl Link {
    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.value.visit(visit);
        self.target_holder.visit(visit);
    }
}

impl Class {
    /// The outcome, if there is one yet.
    pub fn existing_link(&self, key: LinkKey) -> Option<&'static Link> {
        self.links.lock().get(&key).copied()
    }
}
