//! Finding a class by name (JVMS §5.3).

use classfile::{FieldType, mutf8, package_of};

use super::throwing;
use crate::failure::exceptions;
use crate::lock::contention;
use crate::memory::new_strings;
use crate::{Class, Definition, KnownMethod, Loader, Module, Object, Result, Thread, dotted, vm};

static LOAD_CLASS: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");

impl Loader {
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
            Some(object) => contention::synchronized(thread, object, || match self.find_loaded(name) {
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
            Err(thrown) => Some(throwing::catch(thread, exceptions::CLASS_NOT_FOUND).ok_or(thrown)?),
        };
        Err(throwing::throw_with_cause(
            thread,
            exceptions::NO_CLASS_DEF_FOUND,
            Some(&mutf8::to_string_lossy(name)),
            cause,
        ))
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
                let mirror = LOAD_CLASS
                    .call(thread, &[object.into(), new_strings::new_string_mutf8(thread, &dotted)?.into()])?;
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
                (module.map_or(Ok(None), |module| vm.image.read_class(module, &text, vm.hooks.class_files())), None)
            }
            Err(error) => (Err(error), None),
        };
        let unreadable =
            |error| throwing::throw(thread, exceptions::NO_CLASS_DEF_FOUND, format_args!("{}: {error}", dotted(name)));
        let Some(bytes) = bytes.map_err(unreadable)? else { return Ok(None) };
        let source = source.as_ref().map(|entry| entry.url());
        let definition = Definition { name: Some(name), source, may_race: true, ..Definition::default() };
        self.define(thread, bytes, definition).map(Some)
    }
}

/// Loads a class of the boot loader by its internal name.
pub fn boot_class(thread: &Thread, name: &str) -> Result<&'static Class> {
    vm().universe.boot_loader.require(thread, name.as_bytes())
}
