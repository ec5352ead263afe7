//! Making the objects that natives return.

use classloader::Change;
use runtime::{Class, KnownClass, Object, Result, Thread, Value, allocate, exceptions, vm};

/// Makes an array of `component` with an element for each item.
pub fn array_of<T>(
    thread: &Thread,
    component: &'static Class,
    items: impl IntoIterator<Item = T>,
    make: impl Fn(T) -> Result<Object>,
) -> Result<Object> {
    let items = crate::c_heap::collect(thread, items)?;
    let array = allocate::new_array(thread, component.array_class(thread)?, items.len())?;
    for (index, item) in items.into_iter().enumerate() {
        thread.scope(|| make(item).map(|element| array.set_element(index, element)))?;
    }
    Ok(array)
}

/// Makes a `Class[]` of classes that something else keeps loaded.
pub fn class_array(thread: &Thread, classes: impl IntoIterator<Item = &'static Class>) -> Result<Object> {
    array_of(thread, vm().known().class, classes, |class| class.mirror(thread))
}

/// Writes fields, by name, that the object's own class declares.
pub fn fill(thread: &Thread, object: Object, fields: &[(&str, Value)]) -> Result<()> {
    fields.iter().try_for_each(|&(name, value)| {
        let field = object
            .class()
            .field_named(name)
            .ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_FIELD, name))?;
        object.set_field(field, value);
        Ok(())
    })
}

/// Makes an instance that has the given fields, without running a constructor.
pub fn new_filled(thread: &Thread, class: &KnownClass, fields: &[(&str, Value)]) -> Result<Object> {
    let object = allocate::new_instance(thread, class.initialized(thread)?)?;
    fill(thread, object, fields).map(|()| object)
}

/// A `ByteBuffer` over memory that it does not own.
pub fn direct_buffer(thread: &Thread, address: *mut u8, length: usize) -> Result<Object> {
    static BUFFER: KnownClass = KnownClass::new("java/nio/DirectByteBuffer");
    let (descriptor, length): (_, Value) = if vm().jdk.has(Change::LongBufferCapacity) {
        ("(JJ)V", (length as i64).into())
    } else {
        ("(JI)V", (length as i32).into())
    };
    allocate::construct(thread, BUFFER.get(thread)?, descriptor, &[(address as i64).into(), length])
}

/// Makes an instance and runs no constructor, for `Unsafe.allocateInstance` and JNI.
pub fn allocate_instance(thread: &Thread, class: &'static Class) -> Result<Object> {
    if class == vm().known().class {
        return Err(exceptions::throw(thread, "java/lang/IllegalAccessException", class));
    }
    if !class.is_instantiable() || class.is_array() || class.is_primitive() {
        return Err(exceptions::throw(thread, "java/lang/InstantiationException", class));
    }
    class.initialize(thread)?;
    allocate::new_instance(thread, class)
}
