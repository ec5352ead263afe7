//! The `java.lang.Class` object of a class, which also holds its static fields. It is made when first needed.

use std::sync::atomic::Ordering::Relaxed;

use classfile::{AccessFlags, Attribute};
use heap::{MIRROR_STATICS_OFFSET, Ref};

use crate::{Class, Object, Result, Root, Thread, vm};

impl Class {
    /// The class that a `java.lang.Class` stands for.
    #[inline]
    pub fn of_mirror(mirror: Object) -> &'static Self {
        assert!(mirror.class() == vm().known().class, "{mirror:?} is a Class");
        // SAFETY: `make_mirror` stored the address, and a mirror keeps its class loaded.
        unsafe { Self::at(mirror.get::<i32>(vm().known().class_vm_class) as u32) }
    }

    /// Where the mirror is kept: null until it is made, which is before the class is initialised.
    #[inline(always)]
    pub fn mirror_root(&self) -> &Root {
        &self.mirror
    }

    /// The mirror, if it has been made.
    pub fn existing_mirror(&self, thread: &Thread) -> Option<Object> {
        self.mirror.get(thread)
    }

    /// The mirror.
    #[inline]
    pub fn mirror(&'static self, thread: &Thread) -> Result<Object> {
        self.existing_mirror(thread).map_or_else(|| self.make_mirror(thread), Ok)
    }

    fn make_mirror(&'static self, thread: &Thread) -> Result<Object> {
        let known = vm().known();
        let component = self.component.map(|component| component.mirror(thread)).transpose()?;
        let (size, references) = self.statics;
        let size = size.max(vm().universe.mirror_size.load(Relaxed) + MIRROR_STATICS_OFFSET as u32);
        // SAFETY: the memory has that size.
        let initialize = |memory: Ref| unsafe { memory.initialize_mirror(&known.class.layout, size, references) };
        let mirror = thread.allocate(size as usize, initialize)?;
        mirror.set(known.class_vm_class, self.address() as i32);
        mirror.set_object(known.class_loader, self.loader.object(thread));
        mirror.set_object(known.class_module, self.module.object(thread));
        mirror.set_object(known.class_component_type, component);
        if let Some((modifiers, primitive)) = known.class_modifiers.zip(known.class_primitive) {
            mirror.set(modifiers, self.modifiers().bits());
            mirror.set(primitive, self.is_primitive());
        }
        Ok(self.mirror.set_once(thread, mirror))
    }

    /// `Class.getModifiers`: a nested class's come from its `InnerClasses` entry.
    pub fn modifiers(&self) -> AccessFlags {
        if let Some(component) = self.component {
            let access = AccessFlags::PUBLIC | AccessFlags::PROTECTED | AccessFlags::PRIVATE;
            return component.modifiers() & access | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        }
        self.inner_class_entry().map_or(self.flags, |entry| entry.flags) - AccessFlags::SUPER - AccessFlags::MODULE
    }

    /// The entry of its own `InnerClasses` attribute that describes this class.
    pub fn inner_class_entry(&self) -> Option<classfile::attribute::InnerClass> {
        let Attribute::InnerClasses(entries) = self.attribute("InnerClasses")? else { return None };
        entries.iter().find(|entry| self.pool().class_name(entry.inner_class).is_ok_and(|name| name == self.name))
    }
}
