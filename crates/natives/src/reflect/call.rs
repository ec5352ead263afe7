//! `Method.invoke` and `Constructor.newInstance`, as the library's native accessors run them.

use bridge::errors::illegal_argument;
use bridge::members::method_of;
use bridge::primitives::widens;
use bridge::{ClassNatives, natives};
use classfile::ElementType::{self, Double, Float, Long, Reference};
use classloader::Change;
use runtime::{Class, KnownClass, KnownField, Object, Result, Thread, Thrown, Value, allocate, exceptions, vm};

static METHOD_PARAMETERS: KnownField = KnownField::new("java/lang/reflect/Method", "parameterTypes");
static CONSTRUCTOR_PARAMETERS: KnownField = KnownField::new("java/lang/reflect/Constructor", "parameterTypes");
static INVOCATION_TARGET: KnownClass = KnownClass::new("java/lang/reflect/InvocationTargetException");

const MISMATCH: &str = "argument type mismatch";

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/reflect/NativeMethodAccessorImpl" { "invoke0" => invoke }
    "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor" { "invoke0" => invoke }
    "jdk/internal/reflect/NativeConstructorAccessorImpl" { "newInstance0" => new_instance }
    "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor" { "newInstance0" => new_instance }
};

/// Converts a primitive, or throws `IllegalArgumentException` unless [`widens`] holds.
pub(super) fn widened(thread: &Thread, value: Value, from: ElementType, to: ElementType) -> Result<Value> {
    Ok(match (value, to) {
        _ if !widens(from, to) => return Err(illegal_argument(thread, MISMATCH)),
        (Value::Int(value), Long) => Value::Long(value.into()),
        (Value::Int(value), Float) => Value::Float(value as f32),
        (Value::Int(value), Double) => Value::Double(value.into()),
        (Value::Long(value), Float) => Value::Float(value as f32),
        (Value::Long(value), Double) => Value::Double(value as f64),
        (Value::Float(value), Double) => Value::Double(value.into()),
        _ => value,
    })
}

/// Unboxes an argument and widens it.
pub(super) fn unboxed_as(thread: &Thread, object: Option<Object>, to: ElementType) -> Result<Value> {
    let object = object.ok_or_else(|| exceptions::throw_optional(thread, exceptions::ILLEGAL_ARGUMENT, None))?;
    let (from, value) = allocate::unboxed(thread, object).ok_or_else(|| illegal_argument(thread, MISMATCH))?;
    widened(thread, value, from, to)
}

/// The receiver, if there is one, and then the elements of `arguments` converted to the classes in `types`.
fn converted(thread: &Thread, receiver: Option<Object>, types: Value, arguments: Option<Object>) -> Result<Vec<Value>> {
    let [expected, given] = [types.object(), arguments].map(|array| array.map_or(0, Object::length));
    if given != expected {
        let counts =
            if vm().jdk.has(Change::DetailedArgumentCount) { &format!(": {given} expected: {expected}") } else { "" };
        return Err(illegal_argument(thread, &format!("wrong number of arguments{counts}")));
    }
    let mut values = Vec::with_capacity(given + 1);
    values.extend(receiver.map(Value::from));
    let Some((types, arguments)) = types.object().zip(arguments) else { return Ok(values) };
    for (class, argument) in types.elements(thread).flatten().map(Class::of_mirror).zip(arguments.elements(thread)) {
        values.push(match class.stored_as() {
            Some(primitive) if primitive != Reference => unboxed_as(thread, argument, primitive)?,
            _ if argument.is_none_or(|argument| argument.is_instance_of(class)) => argument.into(),
            _ => return Err(illegal_argument(thread, MISMATCH)),
        });
    }
    Ok(values)
}

/// Wraps the pending exception in an `InvocationTargetException`.
fn wrap_pending(thread: &Thread) -> Thrown {
    let cause = thread.take_exception();
    let wrap = |class| allocate::construct(thread, class, "(Ljava/lang/Throwable;)V", &[cause.into()]);
    INVOCATION_TARGET.get(thread).and_then(wrap).map_or(Thrown, |wrapper| exceptions::throw_object(thread, wrapper))
}

/// `Method.invoke`, after the library's access check.
pub(crate) fn invoke(
    thread: &Thread,
    reflected: Object,
    receiver: Option<Object>,
    arguments: Option<Object>,
) -> Result<Option<Object>> {
    let method = method_of(thread, reflected)?;
    method.class.initialize(thread)?;
    let receiver = match receiver {
        _ if method.is_static() => None,
        None => return Err(exceptions::throw_optional(thread, exceptions::NULL_POINTER, None)),
        Some(receiver) if receiver.is_instance_of(method.class) => Some(receiver),
        Some(_) => return Err(illegal_argument(thread, "object is not an instance of declaring class")),
    };
    let values = converted(thread, receiver, METHOD_PARAMETERS.read(thread, reflected)?, arguments)?;
    let result = thread.invoke(method, &values).map_err(|Thrown| wrap_pending(thread))?;
    method.result.map_or(Ok(None), |element| allocate::boxed(thread, element, result))
}

/// `Constructor.newInstance`, after the library's access check.
pub(crate) fn new_instance(thread: &Thread, reflected: Object, arguments: Option<Object>) -> Result<Object> {
    let constructor = method_of(thread, reflected)?;
    let class = constructor.class;
    class.initialize(thread)?;
    if !class.is_instantiable() {
        return Err(exceptions::throw(thread, "java/lang/InstantiationException", class));
    }
    let object = allocate::new_instance(thread, class)?;
    let values = converted(thread, Some(object), CONSTRUCTOR_PARAMETERS.read(thread, reflected)?, arguments)?;
    thread.call(constructor, &values).map(|_| object).map_err(|Thrown| wrap_pending(thread))
}
