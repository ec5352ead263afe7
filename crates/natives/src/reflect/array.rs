//! `java.lang.reflect.Array`.

use bridge::errors::illegal_argument;
use bridge::{ClassNatives, natives};
use classfile::ElementType::{self, Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short};
use classfile::descriptor::MAX_DIMENSIONS;
use runtime::{Class, Object, Primitive, Result, Thread, Value, allocate, exceptions};

use super::call::{unboxed_as, widened};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/reflect/Array" {
        "getLength" => length,
        "newArray" => new_array,
        "multiNewArray" => new_multi_array,
        "get" => get,
        "getBoolean" => |thread: &Thread, array, index| get_primitive(thread, array, index, Boolean),
        "getByte" => |thread: &Thread, array, index| get_primitive(thread, array, index, Byte),
        "getChar" => |thread: &Thread, array, index| get_primitive(thread, array, index, Char),
        "getShort" => |thread: &Thread, array, index| get_primitive(thread, array, index, Short),
        "getInt" => |thread: &Thread, array, index| get_primitive(thread, array, index, Int),
        "getLong" => |thread: &Thread, array, index| get_primitive(thread, array, index, Long),
        "getFloat" => |thread: &Thread, array, index| get_primitive(thread, array, index, Float),
        "getDouble" => |thread: &Thread, array, index| get_primitive(thread, array, index, Double),
        "set" => set,
        "setBoolean" => set_primitive::<bool>,
        "setByte" => set_primitive::<i8>,
        "setChar" => set_primitive::<u16>,
        "setShort" => set_primitive::<i16>,
        "setInt" => set_primitive::<i32>,
        "setLong" => set_primitive::<i64>,
        "setFloat" => set_primitive::<f32>,
        "setDouble" => set_primitive::<f64>,
    }
};

fn element_type(thread: &Thread, array: Object) -> Result<ElementType> {
    array.class().element_type().ok_or_else(|| illegal_argument(thread, "Argument is not an array"))
}

fn primitive_type(thread: &Thread, array: Object) -> Result<ElementType> {
    match element_type(thread, array)? {
        Reference => Err(illegal_argument(thread, "Argument is not an array of primitive type")),
        primitive => Ok(primitive),
    }
}

fn checked_index(thread: &Thread, array: Object, index: i32) -> Result<usize> {
    let index = usize::try_from(index).ok().filter(|&index| index < array.length());
    index.ok_or_else(|| exceptions::throw_optional(thread, exceptions::ARRAY_INDEX, None))
}

/// `Array.getLength`.
pub(crate) fn length(thread: &Thread, array: Object) -> Result<i32> {
    element_type(thread, array).map(|_| array.length() as i32)
}

/// `Array.newInstance` with one length.
pub(crate) fn new_array(thread: &Thread, component: &'static Class, length: i32) -> Result<Object> {
    let length = allocate::array_length(thread, length)?;
    allocate::new_array(thread, component.array_class(thread)?, length)
}

/// `Array.newInstance` with an `int[]` of lengths.
pub(crate) fn new_multi_array(thread: &Thread, element: &'static Class, lengths: Object) -> Result<Object> {
    if !(1..=MAX_DIMENSIONS).contains(&lengths.length()) {
        return Err(illegal_argument(thread, "Wrong number of dimensions"));
    }
    let lengths = lengths.read_elements(<[i32]>::to_vec);
    lengths.iter().try_for_each(|&length| allocate::array_length(thread, length).map(drop))?;
    let class = lengths.iter().try_fold(element, |component, _| component.array_class(thread))?;
    allocate::new_multi_array(thread, class, &lengths)
}

/// `Array.get`.
pub(crate) fn get(thread: &Thread, array: Object, index: i32) -> Result<Option<Object>> {
    let element = element_type(thread, array)?;
    allocate::boxed(thread, element, array.element_value(thread, checked_index(thread, array, index)?))
}

/// `Array.getInt` and its kin.
pub(crate) fn get_primitive(thread: &Thread, array: Object, index: i32, wanted: ElementType) -> Result<Value> {
    let element = primitive_type(thread, array)?;
    widened(thread, array.element_value(thread, checked_index(thread, array, index)?), element, wanted)
}

/// `Array.set`.
pub(crate) fn set(thread: &Thread, array: Object, index: i32, value: Option<Object>) -> Result<()> {
    let element = element_type(thread, array)?;
    if element != Reference && value.is_none() {
        return Err(exceptions::throw_optional(thread, exceptions::ILLEGAL_ARGUMENT, None));
    }
    let index = checked_index(thread, array, index)?;
    let value = match value.zip(array.class().component()) {
        _ if element != Reference => unboxed_as(thread, value, element)?,
        Some((value, component)) if !value.is_instance_of(component) => {
            return Err(illegal_argument(thread, "array element type mismatch"));
        }
        _ => value.into(),
    };
    array.set_element_value(index, value);
    Ok(())
}

/// `Array.setInt` and its kin.
pub(crate) fn set_primitive<T: Primitive>(thread: &Thread, array: Object, index: i32, value: T) -> Result<()> {
    let element = primitive_type(thread, array)?;
    array.set_element_value(checked_index(thread, array, index)?, widened(thread, value.into(), T::TYPE, element)?);
    Ok(())
}
