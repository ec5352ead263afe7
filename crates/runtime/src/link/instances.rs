//! Making objects where that takes more than memory: a constructor, an array class, or an exception to report a wrong length.

use classfile::descriptor::MAX_DIMENSIONS;
use classfile::{AccessFlags, ClassFile, ElementType};
use heap::{Kind, Layout};

use super::{finalization, load, throwing};
use crate::class::build::Outline;
use crate::class::field::shift_of;
use crate::failure::exceptions;
use crate::memory::collector::COLLECTOR;
use crate::memory::{allocation, class_budget, exhaustion};
use crate::{Class, Object, Result, State, Thread, Value};

/// `new`: initialises `class`, makes an instance and runs the constructor that has `descriptor`.
pub fn construct(thread: &Thread, class: &'static Class, descriptor: &str, arguments: &[Value]) -> Result<Object> {
    class.initialize(thread)?;
    let constructor = class.declared_method("<init>", descriptor);
    let constructor = constructor.ok_or_else(|| {
        throwing::throw(thread, exceptions::NO_SUCH_METHOD, format_args!("{class}.<init>{descriptor}"))
    })?;
    let object = allocation::new_instance(thread, class)?;
    thread.call(constructor, &[&[object.into()], arguments].concat())?;
    Ok(object)
}

/// Checks a length that Java code gave.
pub fn array_length(thread: &Thread, length: i32) -> Result<usize> {
    usize::try_from(length).map_err(|_| throwing::throw(thread, exceptions::NEGATIVE_ARRAY_SIZE, length))
}

/// `multianewarray`: makes an array of `class` with its first `lengths.len()` dimensions filled in.
pub fn new_multi_array(thread: &Thread, class: &'static Class, lengths: &[i32]) -> Result<Object> {
    lengths.iter().try_for_each(|&length| array_length(thread, length).map(drop))?;
    let array = allocation::new_array(thread, class, lengths[0] as usize)?;
    if let Some(component) = class.component().filter(|_| lengths.len() > 1) {
        for index in 0..array.length() {
            thread
                .scope(|| new_multi_array(thread, component, &lengths[1..]).map(|row| array.set_element(index, row)))?;
        }
    }
    Ok(array)
}

/// Makes an array of `component` references from `elements`.
pub fn new_object_array(thread: &Thread, component: &'static Class, elements: &[Option<Object>]) -> Result<Object> {
    let array = allocation::new_array(thread, component.array_class(thread)?, elements.len())?;
    elements.iter().enumerate().for_each(|(index, &element)| array.set_element(index, element));
    Ok(array)
}

/// Makes a shallow copy. The caller has checked that the object is `Cloneable`.
pub fn clone_object(thread: &Thread, object: Object) -> Result<Object> {
    let class = object.class();
    let copy = if class.is_array() {
        allocation::new_array(thread, class, object.length())?
    } else {
        allocation::new_instance(thread, class)?
    };
    copy.copy_fields_of(object);
    // No constructor runs on a copy.
    finalization::register(thread, copy)?;
    Ok(copy)
}

impl Class {
    /// The class of arrays of this type (JVMS §5.3.3).
    pub fn array_class(&'static self, thread: &Thread) -> Result<&'static Class> {
        if let Some(array) = self.existing_array_class() {
            return Ok(array);
        }
        let dimensions = self.name.iter().take_while(|&&byte| byte == b'[').count();
        let Some(element) = self.stored_as().filter(|_| dimensions < MAX_DIMENSIONS) else {
            return Err(throwing::throw_optional(thread, exceptions::ILLEGAL_ARGUMENT, None));
        };
        class_budget::make_room_for_class(thread, self.loader, &ClassFile::default())?;
        let name = [b"[", &self.descriptor()[..]].concat().into();
        let outline = Outline {
            superclass: Some(load::boot_class(thread, "java/lang/Object")?),
            interfaces: [
                load::boot_class(thread, "java/lang/Cloneable")?,
                load::boot_class(thread, "java/io/Serializable")?,
            ]
            .into(),
            ..Outline::without_file(name, self.flags & AccessFlags::PUBLIC, self.loader)
        };
        let array = outline.place(|array| {
            let shift = shift_of(element);
            let kind =
                if element == ElementType::Reference { Kind::ReferenceArray } else { Kind::PrimitiveArray(shift) };
            array.layout = Layout::new(kind, 0, &[]);
            (array.component, array.element, array.element_shift) = (Some(self), Some(element), shift);
            array.module = self.module;
        });
        let array = array.ok_or_else(|| exhaustion::out_of_metaspace(thread))?.keep();
        array.advance_to(State::Initialized);
        array.register(self.holder().get(thread));
        COLLECTOR.budget.add(array);
        Ok(self.array_class.get_or_init(|| array))
    }
}
