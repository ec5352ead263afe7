//! Class loaders, and finding a class by name (JVMS §5.3).

use std::borrow::Cow;
use std::sync::OnceLock;

use classfile::{FieldType, mutf8, package_of};
use heap::Ref;
use parking_lot::{Mutex, RwLock};

use crate::{Class, Definition, KnownMethod, Map, Module, Object, Result, Root, Thread, dotted, exceptions, vm};

static LOAD_CLASS: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");

/// The classes of the JDK's own loaders.
const ROLES: [(&str, Role); 3] = [
    ("jdk/internal/loader/ClassLoaders$PlatformClassLoader", Role::Platform),
    ("jdk/internal/loader/ClassLoaders$AppClassLoader", Role::Application),
    ("jdk/internal/reflect/DelegatingClassLoader", Role::Accessors),
];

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
    modules: Mutex<Vec<&'static Module>>,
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

    /// The loader behind a `java.lang.ClassLoader`, or the boot loader for null.
    pub fn of(thread: &Thread, object: Option<Object>) -> &'static Self {
        let (universe, known) = (vm().universe, vm().known());
        let Some(object) = object else { return universe.boot_loader };
        // SAFETY: only the code below writes the field, and the loader is freed only after its object has died.
        let existing = || unsafe { (object.get::<i64>(known.loader_vm_loader) as *const Self).as_ref() };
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
        let java_base = vm().universe.java_base;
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
        vm().universe.constraints.check_loading(self, class, insert)
    }

    /// Loads the class or array class with this internal name. A missing one is `None` for the boot loader, and
    /// otherwise whatever the loader makes of it: usually a `ClassNotFoundException`.
    pub fn load(&'static self, thread: &Thread, name: &[u8]) -> Result<Option<&'static Class>> {
        if let Some(class) = self.find_loaded(name) {
            return Ok(Some(class));
        }
        if name.starts_with(b"[") {
            let Some(array) = FieldType::parse(name) else { return Ok(None) };
            let element = match array.innermost().class_name() {
                Some(element) => self.load(thread, element)?,
                None => Some(vm().known().primitive(array.innermost().element_type())),
            };
            let with_dimensions = |element| {
                (0..array.dimensions()).try_fold(element, |class: &'static Class, _| class.array_class(thread))
            };
            return element.map(with_dimensions).transpose();
        }
        thread.scope(|| match self.object(thread) {
            None => self.load_boot_class(thread, name),
            Some(object) if object.get_object(thread, vm().known().loader_parallel_lock_map).is_some() => {
                self.ask(thread, object, name)
            }
            Some(object) => thread.synchronized(object, || match self.find_loaded(name) {
                None => self.ask(thread, object, name),
                loaded => Ok(loaded),
            }),
        })
    }

    /// [`Self::load`] for resolution, where a missing class is a `NoClassDefFoundError`.
    pub fn require(&'static self, thread: &Thread, name: &[u8]) -> Result<&'static Class> {
        let cause = match self.load(thread, name) {
            Ok(Some(class)) => return Ok(class),
            Ok(None) => None,
            Err(thrown) => Some(thread.catch(exceptions::CLASS_NOT_FOUND).ok_or(thrown)?),
        };
        Err(thread.throw_with_cause(exceptions::NO_CLASS_DEF_FOUND, Some(&mutf8::to_string_lossy(name)), cause))
    }

    /// The class of a type in a descriptor; `void` for `None`.
    pub fn require_type(&'static self, thread: &Thread, field_type: Option<FieldType>) -> Result<&'static Class> {
        let Some(field_type) = field_type else { return Ok(vm().known().void) };
        match field_type.class_name() {
            Some(name) => self.require(thread, name),
            None => Ok(vm().known().primitive(field_type.element_type())),
        }
    }

    fn ask(&'static self, thread: &Thread, object: Object, name: &[u8]) -> Result<Option<&'static Class>> {
        let class = match vm().hooks.platform.load_directly(thread, self, name)? {
            Some(class) => Some(class),
            None => {
                let dotted: Vec<u8> = name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
                let mirror = LOAD_CLASS.call(thread, &[object.into(), thread.new_string_mutf8(&dotted)?.into()])?;
                mirror.object().map(Class::of_mirror).filter(|class| class.name == name && !class.is_primitive())
            }
        };
        class.map(|class| self.record(class).map_err(|failure| failure.throw(thread))).transpose()
    }

    fn load_boot_class(&'static self, thread: &Thread, name: &[u8]) -> Result<Option<&'static Class>> {
        let (vm, text) = (vm(), mutf8::to_string_lossy(name));
        let module = self.named_module_of(package_of(name)).and_then(Module::name);
        let path = match module {
            Some(module) => vm.patches.iter().find(|patch| patch.0 == module).map(|patch| &patch.1),
            None => Some(&vm.boot_class_path),
        };
        let (bytes, source) = match path.map_or(Ok(None), |path| path.find_class(&text)) {
            Ok(Some(found)) => (Ok(Some(found.bytes)), Some(found.entry)),
            Ok(None) => {
                let in_image = module.and_then(|module| vm.image.class_in(module, &text));
                (in_image.map(|found| vm.image.read(&found)).transpose(), None)
            }
            Err(error) => (Err(error), None),
        };
        let unreadable =
            |error| thread.throw(exceptions::NO_CLASS_DEF_FOUND, format_args!("{}: {error}", dotted(name)));
        let Some(bytes) = bytes.map_err(unreadable)? else { return Ok(None) };
        let source = source.as_ref().map(|entry| entry.url());
        let definition = Definition { name: Some(name), source, may_race: true, ..Definition::default() };
        self.define(thread, Cow::Owned(bytes), definition).map(Some)
    }

    /// Shows a full collection what a live loader keeps alive.
    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.modules.lock().iter().for_each(|module| module.object.visit(visit));
        for class in self.classes.read().values().filter(|class| class.loader != self && !class.is_permanent()) {
            visit(&mut class.holder().raw());
        }
    }

    /// # Safety
    /// The loader's object has died, and its classes have been freed.
    pub(crate) unsafe fn free(&'static self) {
        // SAFETY: `create` and `add_module` leaked these boxes, and the caller's promise covers their users.
        unsafe {
            self.modules.lock().drain(..).for_each(|module| drop(Box::from_raw(std::ptr::from_ref(module).cast_mut())));
            drop(Box::from_raw(std::ptr::from_ref(self).cast_mut()));
        }
    }
}

impl Thread {
    /// Loads a class of the boot loader by its internal name.
    pub fn boot_class(&self, name: &str) -> Result<&'static Class> {
        vm().universe.boot_loader.require(self, name.as_bytes())
    }
}
