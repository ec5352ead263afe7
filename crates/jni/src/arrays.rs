//! JNI's functions on arrays and direct buffers.

use std::ops::Range;
use std::ptr::null_mut;

use classfile::ElementType;
use jni_sys::{JNI_ABORT, JNI_COMMIT};
use runtime::{Class, KnownClass, KnownField, Object, Result, Thread, Thrown, allocate, exceptions, vm};

use crate::c_data::{CArray, Out};
use crate::{classes, env};

static DIRECT_BUFFER: KnownClass = KnownClass::new("sun/nio/ch/DirectBuffer");
static BUFFER_ADDRESS: KnownField = KnownField::new("java/nio/Buffer", "address");
static BUFFER_CAPACITY: KnownField = KnownField::new("java/nio/Buffer", "capacity");

/// The `count` indices from `start` on, if they are all below `length`.
pub(crate) fn range_within(start: i32, count: i32, length: usize) -> Option<Range<usize>> {
    let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
    (start + count <= length).then_some(start..start + count)
}

/// `GetArrayLength`.
pub(crate) fn length(_: &Thread, array: Object) -> usize {
    array.length()
}

/// `New<Type>Array`, for the type at this position of [`ElementType::PRIMITIVES`].
pub(crate) fn new<const ELEMENT: usize>(thread: &Thread, length: i32) -> Result<Object> {
    allocate::new_array(
        thread,
        vm().known().primitive_array(ElementType::PRIMITIVES[ELEMENT]),
        allocate::array_length(thread, length)?,
    )
}

/// `NewObjectArray`.
pub(crate) fn new_of_objects(
    thread: &Thread,
    length: i32,
    component: &'static Class,
    initial: Option<Object>,
) -> Result<Object> {
    classes::initialize(thread, component)?;
    let array = allocate::new_array(thread, component.array_class(thread)?, allocate::array_length(thread, length)?)?;
    if initial.is_some() {
        (0..length).try_for_each(|index| set_element(thread, array, index, initial))?;
    }
    Ok(array)
}

fn checked_index(thread: &Thread, array: Object, index: i32) -> Result<usize> {
    let length = array.length();
    let outside = || {
        exceptions::throw(
            thread,
            exceptions::ARRAY_INDEX,
            format_args!("Index {index} out of bounds for length {length}"),
        )
    };
    range_within(index, 1, length).map(|range| range.start).ok_or_else(outside)
}

/// `GetObjectArrayElement`.
pub(crate) fn element(thread: &Thread, array: Object, index: i32) -> Result<Option<Object>> {
    Ok(array.element(thread, checked_index(thread, array, index)?))
}

/// `SetObjectArrayElement`.
pub(crate) fn set_element(thread: &Thread, array: Object, index: i32, value: Option<Object>) -> Result<()> {
    let (index, class) = (checked_index(thread, array, index)?, array.class());
    if let Some((value, component)) = value.zip(class.component())
        && !value.is_instance_of(component)
    {
        let inner = "[]".repeat(component.name.iter().take_while(|&&byte| byte == b'[').count());
        let message =
            format!("type mismatch: can not store {} to {}[{index}]{inner}", value.class(), class.innermost());
        return Err(exceptions::throw(thread, exceptions::ARRAY_STORE, message));
    }
    array.set_element(index, value);
    Ok(())
}

/// `Get<Type>ArrayElements`. C gets a copy, since it may keep that for as long as it likes.
pub(crate) fn elements(thread: &Thread, array: Object, is_copy: Out<bool>) -> Result<*mut u8> {
    is_copy.set(true);
    Object::read_bytes([array], |[bytes]| CArray::allocate(bytes.len(), bytes.iter().copied()))
        .ok_or_else(|| bridge::c_heap::exhausted(thread))
}

/// `Release<Type>ArrayElements`.
pub(crate) fn release_elements(thread: &Thread, array: Object, copy: CArray<u8>, mode: i32) -> Result<()> {
    if mode != JNI_ABORT {
        set_region(thread, array, 0, array.length() as i32, copy)?;
    }
    if mode != JNI_COMMIT {
        copy.free();
    }
    Ok(())
}

/// The bytes of part of an array.
#[inline]
fn locate(thread: &Thread, array: Object, start: i32, count: i32) -> Result<Range<usize>> {
    let length = array.length();
    let range = range_within(start, count, length).ok_or_else(|| throw_outside(thread, start, count, length))?;
    let shift = array.class().element_shift();
    Ok(range.start << shift..range.end << shift)
}

#[cold]
fn throw_outside(thread: &Thread, start: i32, count: i32, length: usize) -> Thrown {
    let end = i64::from(start) + i64::from(count);
    let message = match count {
        ..0 => format!("Length {count} is negative"),
        _ => format!("Array region {start}..{end} out of bounds for length {length}"),
    };
    exceptions::throw(thread, exceptions::ARRAY_INDEX, message)
}

/// `Get<Type>ArrayRegion`.
pub(crate) fn region(thread: &Thread, array: Object, start: i32, count: i32, buffer: CArray<u8>) -> Result<()> {
    locate(thread, array, start, count)
        .map(|region| Object::read_bytes([array], |[bytes]| buffer.copy_from(&bytes[region])))
}

/// `Set<Type>ArrayRegion`.
pub(crate) fn set_region(thread: &Thread, array: Object, start: i32, count: i32, buffer: CArray<u8>) -> Result<()> {
    locate(thread, array, start, count).map(|region| array.with_bytes(|bytes| buffer.copy_to(&mut bytes[region])))
}

/// `GetPrimitiveArrayCritical`.
pub(crate) fn enter_critical(_: &Thread, array: Object, is_copy: Out<bool>) -> *mut u8 {
    is_copy.set(false);
    env::enter_critical();
    array.element_address(0)
}

/// `ReleasePrimitiveArrayCritical`.
pub(crate) fn exit_critical(_: &Thread) {
    env::exit_critical();
}

/// `NewDirectByteBuffer`.
pub(crate) fn new_buffer(thread: &Thread, address: usize, capacity: usize) -> Result<Object> {
    bridge::objects::direct_buffer(thread, address as *mut u8, capacity)
}

fn if_direct(thread: &Thread, buffer: Option<Object>) -> Result<Option<Object>> {
    DIRECT_BUFFER.get(thread).map(|direct| buffer.filter(|buffer| buffer.is_instance_of(direct)))
}

/// `GetDirectBufferAddress`.
pub(crate) fn buffer_address(thread: &Thread, buffer: Option<Object>) -> Result<*mut u8> {
    let Some(buffer) = if_direct(thread, buffer)? else { return Ok(null_mut()) };
    Ok(BUFFER_ADDRESS.read(thread, buffer)?.bits() as *mut u8)
}

/// `GetDirectBufferCapacity`.
pub(crate) fn buffer_capacity(thread: &Thread, buffer: Option<Object>) -> Result<i64> {
    let Some(buffer) = if_direct(thread, buffer)? else { return Ok(-1) };
    Ok(BUFFER_CAPACITY.read(thread, buffer)?.int().into())
}
