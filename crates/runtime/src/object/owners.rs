//! The Java objects of loaders and modules, and how the VM's side of each is tied to its object.

use std::sync::atomic::Ordering::Relaxed;

use crate::class::loader::Role;
use crate::{Class, Loader, Module, Object, Thread, vm};

/// The classes of the JDK's own loaders.
const ROLES: [(&str, Role); 3] = [
    ("jdk/internal/loader/ClassLoaders$PlatformClassLoader", Role::Platform),
    ("jdk/internal/loader/ClassLoaders$AppClassLoader", Role::Application),
    ("jdk/internal/reflect/DelegatingClassLoader", Role::Accessors),
];

impl Loader {
    /// The loader behind a `java.lang.ClassLoader`, or the boot loader for null.
    pub fn of(thread: &Thread, object: Option<Object>) -> &'static Self {
        let (universe, known) = (vm().universe, vm().known());
        let Some(object) = object else { return universe.boot_loader };
        let existing = || Self::existing(object);
        existing().unwrap_or_else(|| {
            let mut loaders = universe.loaders.lock();
            existing().unwrap_or_else(|| {
                let name =
                    object.get_object(thread, known.loader_name_and_id).map_or(String::new(), Object::to_message);
                let special = ROLES.into_iter().find(|(class, _)| object.class().extends_boot_class(class));
                let loader = Self::create(name, special.map_or(Role::Other, |(_, role)| role), universe.next_serial());
                loader.object.set(Some(object));
                if let Some(module) = object.get_object(thread, known.loader_unnamed_module) {
                    loader.unnamed_module().bind(thread, module);
                }
                loaders.push(loader);
                object.set(known.loader_vm_loader, std::ptr::from_ref(loader) as i64);
                loader
            })
        })
    }

    /// Its `java.lang.ClassLoader`; `None` for the boot loader.
    pub fn object(&self, thread: &Thread) -> Option<Object> {
        self.object.get(thread)
    }
}

impl Module {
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
            for class in vm().universe.classes(thread).into_iter().filter(|class| class.module == self) {
                thread
                    .scope(|| class.existing_mirror(thread).map(|it| it.set_object(vm().known().class_module, object)));
            }
        }
    }

    /// Its `java.lang.Module`, once the library has made that.
    pub fn object(&self, thread: &Thread) -> Option<Object> {
        self.object.get(thread)
    }
}

impl Class {
    /// The mirror, if it has been made.
    pub fn existing_mirror(&self, thread: &Thread) -> Option<Object> {
        self.mirror.get(thread)
    }
}
