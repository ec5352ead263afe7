//! Primitives in their wrapper classes.

use classfile::ElementType;

use crate::memory::allocation;
use crate::{KnownField, Object, Result, Thread, Value};

/// The field of each wrapper, in the order of [`ElementType::PRIMITIVES`].
static VALUES: [KnownField; 8] = [
    KnownField::new("java/lang/Boolean", "value"),
    KnownField::new("java/lang/Character", "value"),
    KnownField::new("java/lang/Float", "value"),
    KnownField::new("java/lang/Double", "value"),
    KnownField::new("java/lang/Byte", "value"),
    KnownField::new("java/lang/Short", "value"),
    KnownField::new("java/lang/Integer", "value"),
    KnownField::new("java/lang/Long", "value"),
];

/// Wraps `value` in a new box for `element`. A reference stays as it is.
pub fn boxed(thread: &Thread, element: ElementType, value: Value) -> Result<Option<Object>> {
    let Some(field) = VALUES.get(element as usize) else { return Ok(value.object()) };
    let field = field.get(thread)?;
    field.class.initialize(thread)?;
    let wrapper = allocation::new_instance(thread, field.class)?;
    wrapper.set_field(field, value);
    Ok(Some(wrapper))
}

/// The type and the value in a box; `None` for any other object.
pub fn unboxed(thread: &Thread, object: Object) -> Option<(ElementType, Value)> {
    let class = object.class();
    VALUES.iter().find(|known| known.class_name().as_bytes() == class.name && class.loader.is_boot())?;
    let field = class.field_named("value")?;
    Some((field.element, object.get_field(thread, field)))
}
