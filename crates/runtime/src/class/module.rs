//! Run-time modules (JVMS §5.3.6), as far as access control needs them. The library tells the VM of each change.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use parking_lot::Mutex;

use super::universe::universe;
use crate::{Loader, Map, Root, Set};

/// A named module, or a loader's unnamed one. Its loader owns it.
pub struct Module {
    /// Others remember a module by this number, which is never reused.
    id: u32,
    pub(crate) name: Option<Box<str>>,
    /// The loader that it is defined to.
    pub loader: &'static Loader,
    pub(crate) object: Root,
    /// The identity hash of an unnamed module's object, for messages.
    pub(crate) hash: AtomicI32,
    pub(crate) is_open: AtomicBool,
    /// The version that stack traces show, and where the module was found.
    pub details: Mutex<(Option<String>, Option<String>)>,
    reads: Mutex<Set<Audience>>,
    exports: Mutex<Map<Box<[u8]>, Set<Audience>>>,
}

/// Whom a module reads, or exports a package to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Audience {
    /// Every module.
    Everyone,
    /// Every unnamed module.
    AllUnnamed,
    /// The module that gave this as its [`Module::audience`].
    One(u32),
}

impl Module {
    pub(crate) fn new(id: u32, name: Option<Box<str>>, loader: &'static Loader) -> Self {
        Self {
            id,
            is_open: name.is_none().into(),
            name,
            loader,
            object: Root::default(),
            hash: AtomicI32::new(0),
            details: Mutex::default(),
            reads: Mutex::default(),
            exports: Mutex::default(),
        }
    }

    /// Its name, unless it is unnamed.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// This module alone.
    pub fn audience(&self) -> Audience {
        Audience::One(self.id)
    }

    fn is_in(&self, audiences: &Set<Audience>) -> bool {
        audiences.contains(&Audience::Everyone)
            || audiences.contains(&self.audience())
            || self.name.is_none() && audiences.contains(&Audience::AllUnnamed)
    }

    /// Lets this module read others.
    pub fn add_reads(&self, audience: Audience) {
        self.reads.lock().insert(audience);
    }

    /// Exports a package, given by its internal name.
    pub fn add_exports(&self, package: &[u8], audience: Audience) {
        self.exports.lock().entry(package.into()).or_default().insert(audience);
    }

    pub(crate) fn reads(&self, other: &Module) -> bool {
        self.name.is_none() || other == universe().java_base || other.is_in(&self.reads.lock())
    }

    pub(crate) fn exports(&self, package: &[u8], to: &Module) -> bool {
        let listed = || self.exports.lock().get(package).is_some_and(|audiences| to.is_in(audiences));
        self.is_open.load(Relaxed) || self.object.raw().is_null() || listed()
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Display for Module {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.name() {
            Some(name) => write!(formatter, "module {name}"),
            None => write!(formatter, "unnamed module @{:#010x}", self.hash.load(Relaxed)),
        }
    }
}
