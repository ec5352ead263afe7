//! The VM's side of a class loader: the classes and the modules that it has.

use std::sync::OnceLock;

use heap::Ref;
use parking_lot::{Mutex, RwLock};

use super::universe::universe;
use crate::{Class, Map, Module, Root};

/// The VM's side of a class loader.
pub struct Loader {
    /// The `java.lang.ClassLoader`; null for the boot loader.
    pub(crate) object: Root,
    /// Whether it is one of the JDK's three, which never die.
    pub is_permanent: bool,
    is_privileged: bool,
    /// Whether it is the boot loader, or one that reflection made for a generated accessor.
    pub(crate) may_define_accessors: bool,
    /// How messages name it: `'app'`.
    pub name: String,
    /// The classes that it has been recorded as an initiating loader of. Each name is borrowed from its class.
    classes: RwLock<Map<&'static [u8], &'static Class>>,
    /// The packages of its named modules.
    pub(crate) packages: RwLock<Map<Box<[u8]>, &'static Module>>,
    /// The modules that it owns.
    pub(crate) modules: Mutex<Vec<&'static Module>>,
    unnamed_module: OnceLock<&'static Module>,
}

impl PartialEq for Loader {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Loader {}

impl std::hash::Hash for Loader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// What a loader is for, which decides how long it lives and what its classes may do.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Boot,
    Platform,
    Application,
    Accessors,
    Other,
}

impl Loader {
    pub(crate) fn create(name: String, role: Role, module_id: u32) -> &'static Self {
        let loader = Box::leak(Box::new(Self {
            object: Root::default(),
            is_permanent: matches!(role, Role::Boot | Role::Platform | Role::Application),
            is_privileged: matches!(role, Role::Boot | Role::Platform),
            may_define_accessors: matches!(role, Role::Boot | Role::Accessors),
            name,
            classes: RwLock::default(),
            packages: RwLock::default(),
            modules: Mutex::default(),
            unnamed_module: OnceLock::new(),
        }));
        loader.unnamed_module.get_or_init(|| loader.add_module(Module::new(module_id, None, loader)));
        loader
    }

    /// Whether it is the bootstrap loader.
    #[inline]
    pub fn is_boot(&self) -> bool {
        self.is_permanent && self.object.raw().is_null()
    }

    /// Whether it is the boot or the platform loader, which may define `java.*` and use the VM's annotations.
    pub fn is_privileged(&self) -> bool {
        self.is_privileged
    }

    pub(crate) fn is_dead(&self) -> bool {
        !self.is_permanent && self.object.raw().is_null()
    }

    pub(crate) fn add_module(&self, module: Module) -> &'static Module {
        let module = Box::leak(Box::new(module));
        self.modules.lock().push(module);
        module
    }

    /// Whether a module with this name is defined to it.
    pub fn has_module(&self, name: &str) -> bool {
        self.modules.lock().iter().any(|module| module.name() == Some(name))
    }

    /// Its unnamed module.
    pub fn unnamed_module(&self) -> &'static Module {
        self.unnamed_module.get().expect("a loader is made with one")
    }

    /// The named module of this loader that has the package with this internal name.
    pub fn named_module_of(&self, package: &[u8]) -> Option<&'static Module> {
        let java_base = universe().java_base;
        let before_modules = self.is_boot() && java_base.object.raw().is_null();
        self.packages.read().get(package).copied().or(before_modules.then_some(java_base))
    }

    pub(crate) fn module_of(&self, package: &[u8]) -> &'static Module {
        self.named_module_of(package).unwrap_or_else(|| self.unnamed_module())
    }

    /// The class with this name that the loader has been recorded as an initiating loader of.
    #[inline]
    pub fn find_loaded(&self, name: &[u8]) -> Option<&'static Class> {
        self.classes.read().get(name).copied()
    }

    /// The classes that it has been recorded as an initiating loader of.
    pub fn loaded_classes(&self) -> Vec<&'static Class> {
        self.classes.read().values().copied().collect()
    }

    /// Records the loader as an initiating loader of `class`. Returns the class that it has under that name, which
    /// is another if that came first.
    pub(crate) fn record(&'static self, class: &'static Class) -> std::result::Result<&'static Class, crate::Failure> {
        let insert = || *self.classes.write().entry(class.name).or_insert(class);
        universe().constraints.check_loading(self, class, insert)
    }

    /// Shows a full collection what a live loader keeps alive.
    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.modules.lock().iter().for_each(|module| module.object.visit(visit));
        for class in self.classes.read().values().filter(|class| class.loader != self && !class.is_permanent()) {
            visit(&mut class.holder().raw());
        }
    }
}
