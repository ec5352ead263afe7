//! `System.arraycopy`.

use classfile::ElementType;
use runtime::{Class, Failure, Object, Result, Thread, exceptions};

/// Copies `length` elements, as if through a temporary array.
pub(crate) fn arraycopy(
    thread: &Thread,
    source: Object,
    from: i32,
    target: Object,
    to: i32,
    length: i32,
) -> Result<()> {
    match source.copy_elements(from, target, to, length) {
        Some(()) => Ok(()),
        None => copy_checking(source, from, target, to, length).map_err(|failure| failure.throw(thread)),
    }
}

/// Finds what is wrong, or copies elements that each need a check.
fn copy_checking(source: Object, from: i32, target: Object, to: i32, length: i32) -> std::result::Result<(), Failure> {
    let (source_class, target_class) = (source.class(), target.class());
    let element = source_class.element_type();
    let (Some(component), true) = (target_class.component(), element == target_class.element_type()) else {
        return Err(mismatch(source_class, target_class));
    };
    let fits = |array: Object, start: i32| start >= 0 && start as usize + length as usize <= array.length();
    if length < 0 || !fits(source, from) || !fits(target, to) {
        return Err(out_of_bounds(source, from, target, to, length));
    }
    let copied = source.copy_elements_checking(from as usize, target, to as usize, length as usize);
    copied.ok_or_else(|| element_mismatch(source_class.component().unwrap_or(source_class), component))
}

fn store_failure(message: std::fmt::Arguments) -> Failure {
    Failure::new(exceptions::ARRAY_STORE, format_args!("arraycopy: {message}"))
}

fn kind_of(array: &Class) -> &'static str {
    array.element_type().filter(|&element| element != ElementType::Reference).map_or("object array", ElementType::name)
}

#[cold]
fn mismatch(source: &Class, target: &Class) -> Failure {
    match (source.is_array(), target.is_array()) {
        (false, _) => store_failure(format_args!("source type {source} is not an array")),
        (_, false) => store_failure(format_args!("destination type {target} is not an array")),
        _ => {
            store_failure(format_args!("type mismatch: can not copy {}[] into {}[]", kind_of(source), kind_of(target)))
        }
    }
}

#[cold]
fn element_mismatch(source: &Class, target: &Class) -> Failure {
    if !target.is_subtype_of(source) {
        return store_failure(format_args!("type mismatch: can not copy {source}[] into {target}[]"));
    }
    store_failure(format_args!(
        "element type mismatch: can not cast one of the elements of {source}[] to the type of the destination array, \
         {target}"
    ))
}

#[cold]
fn out_of_bounds(source: Object, from: i32, target: Object, to: i32, length: i32) -> Failure {
    let outside = |what: &str, index: i64, array: Object| {
        format!("{what} index {index} out of bounds for {}[{}]", kind_of(array.class()), array.length())
    };
    let [from, to, length] = [from, to, length].map(i64::from);
    let message = if from < 0 {
        outside("source", from, source)
    } else if to < 0 {
        outside("destination", to, target)
    } else if length < 0 {
        format!("length {length} is negative")
    } else if from + length > source.length() as i64 {
        outside("last source", from + length, source)
    } else {
        outside("last destination", to + length, target)
    };
    Failure::new(exceptions::ARRAY_INDEX, format_args!("arraycopy: {message}"))
}
