//! Run-time modules (JVMS §5.3.6), as far as access control needs them. The library tells the VM of each change.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use parking_lot::Mutex;

use crate::{Loader, Map, Object, Root, Set, Thread, vm};

/// A named module, or a loader's unnamed one. Its loader owns it.
pub struct Module {
    /// Others remember a module by this number, which is never reused.
    id: u32,
    name: Option<Box<str>>,
    /// The loader that it is defined to.
    pub loader: &'static Loader,
    pub(crate) object: Root,
    /// The identity hash of an unnamed module's object, for messages.
    hash: AtomicI32,
    is_open: AtomicBool,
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

    /// Defines a named module with its packages, which no other module of `loader` has.
    pub fn define(
        thread: &Thread,
        object: Object,
        loader: &'static Loader,
        name: &str,
        is_open: bool,
        packages: impl Iterator<Item = Box<[u8]>>,
    ) -> &'static Self {
        let universe = vm().universe;
        let module = match name {
            "java.base" if loader.is_boot() => universe.java_base,
            _ => loader.add_module(Self::new(universe.next_serial(), Some(name.into()), loader)),
        };
        module.is_open.store(is_open, Relaxed);
        loader.packages.write().extend(packages.map(|package| (package, module)));
        module.bind(thread, object);
        module
    }

    /// Ties the module to its `java.lang.Module`.
    pub fn bind(&'static self, thread: &Thread, object: Object) {
        self.object.set(Some(object));
        object.set(vm().known().module_vm_module, std::ptr::from_ref(self) as i64);
        if self.name.is_none() {
            self.hash.store(object.identity_hash(thread), Relaxed);
        }
        // Only the boot loader has classes before their module has an object.
        if self.loader.is_boot() && (self.name.is_none() || self == vm().universe.java_base) {
            for class in vm().universe.classes().into_iter().filter(|class| class.module == self) {
                thread
                    .scope(|| class.existing_mirror(thread).map(|it| it.set_object(vm().known().class_module, object)));
            }
        }
    }

    /// The module behind a `java.lang.Module`; `None` if that has not been defined or, unnamed, its loader not used.
    pub fn of(object: Object) -> Option<&'static Self> {
        // SAFETY: only `bind` writes the field, and the object keeps the loader that owns the module alive.
        unsafe { (object.get::<i64>(vm().known().module_vm_module) as *const Self).as_ref() }
    }

    /// Its `java.lang.Module`, once the library has made that.
    pub fn object(&self, thread: &Thread) -> Option<Object> {
        self.object.get(thread)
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
        self.name.is_none() || other == vm().universe.java_base || other.is_in(&self.reads.lock())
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
