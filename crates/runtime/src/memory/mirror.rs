//! The `java.lang.Class` object of a class, which also holds its static fields. It is made when first needed.

use std::sync::atomic::Ordering::Relaxed;

use heap::MIRROR_STATICS_OFFSET;

use super::allocation;
use super::heap_calls::Shape;
use crate::{Class, Object, Result, Thread, vm};

impl Class {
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
        let mirror = allocation::allocate(thread, Shape::Mirror { size, references })?;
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
}
