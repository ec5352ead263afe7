//! Making objects.

use classfile::ElementType;

use super::heap_calls::Shape;
use super::{collector, exhaustion};
use crate::{Class, Object, Primitive, Result, Thread, vm};

/// HotSpot's longest array.
const MAX_ARRAY_LENGTH: usize = i32::MAX as usize - 2;

/// Makes an object with all fields zero, collecting if need be.
#[inline]
pub(crate) fn allocate(thread: &Thread, shape: Shape) -> Result<Object> {
    // Under stress the buffer has no room, so each allocation takes the slow path.
    shape.make(thread, |bytes| thread.tlab.allocate(bytes)).map_or_else(|| allocate_slowly(thread, shape), Ok)
}

#[cold]
fn allocate_slowly(thread: &Thread, shape: Shape) -> Result<Object> {
    let take = |bytes| {
        let room = thread.tlab.room();
        let memory = vm().heap.allocate(&thread.tlab, bytes)?;
        thread.count(|counted| counted.allocated = counted.allocated + bytes + thread.tlab.room() - room);
        Some(memory)
    };
    collector::stress_collector(thread);
    let attempt = || shape.make(thread, take);
    let object = attempt().or_else(|| collector::collect_until(thread, shape.size(), attempt));
    object.ok_or_else(|| exhaustion::throw_out_of_memory(thread, "Java heap space"))
}

/// Makes an instance with all fields zero. The class is concrete, and the caller has initialised it.
#[inline]
pub fn new_instance(thread: &Thread, class: &'static Class) -> Result<Object> {
    allocate(thread, Shape::Instance(class))
}

/// Makes an array whose own class is `class`.
#[inline]
pub fn new_array(thread: &Thread, class: &'static Class, length: usize) -> Result<Object> {
    if length > MAX_ARRAY_LENGTH {
        return Err(exhaustion::throw_out_of_memory(thread, "Requested array size exceeds VM limit"));
    }
    allocate(thread, Shape::Array(class, length as u32))
}

/// Makes a primitive array from `elements`.
pub fn new_primitive_array<T: Primitive>(thread: &Thread, elements: &[T]) -> Result<Object> {
    let array = new_array(thread, vm().known().primitive_array(T::TYPE), elements.len())?;
    array.with_bytes(|bytes| {
        bytemuck::cast_slice_mut(bytes)
            .iter_mut()
            .zip(elements)
            .for_each(|(copy, &element)| *copy = T::Stored::from(element));
    });
    Ok(array)
}

/// Makes a `byte[]`.
pub fn new_byte_array(thread: &Thread, bytes: &[u8]) -> Result<Object> {
    let array = new_array(thread, vm().known().primitive_array(ElementType::Byte), bytes.len())?;
    array.with_bytes(|copy| copy.copy_from_slice(bytes));
    Ok(array)
}
