//! Making the objects of `java.lang.reflect` that stand for fields, methods, constructors and record components.

use bridge::errors::illegal_argument;
use bridge::members::{
    CONSTRUCTOR, FIELD, METHOD, Reflected, components_of, field_modifiers, field_of, is_trusted_final,
    method_modifiers, method_of,
};
use bridge::objects::{array_of, fill, new_filled};
use bridge::{ClassNatives, natives};
use classfile::{AccessFlags, Attribute, FieldType, Table};
use invoke::accessor;
use runtime::{Class, Field, KnownClass, Method, Object, Result, Thread, Value, strings, vm};

use super::class::{ANNOTATIONS, TYPE_ANNOTATIONS, bytes_in, signature_in};

static PARAMETER: KnownClass = KnownClass::new("java/lang/reflect/Parameter");
static RECORD_COMPONENT: KnownClass = KnownClass::new("java/lang/reflect/RecordComponent");

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Class" {
        "getDeclaredFields0" => declared_fields,
        "getDeclaredMethods0" => declared_methods,
        "getDeclaredConstructors0" => declared_constructors,
        "getRecordComponents0" => record_components,
        "isRecord0" => is_record,
    }
    "java/lang/reflect/Executable" {
        "getParameters0" => parameters,
        "getTypeAnnotationBytes0" => method_type_annotations,
    }
    "java/lang/reflect/Field" { "getTypeAnnotationBytes0" => field_type_annotations }
};

/// The mirror of a type that `class` names in a descriptor.
fn type_mirror(thread: &Thread, class: &Class, named: Option<FieldType>) -> Result<Object> {
    class.loader.require_type(thread, named)?.mirror(thread)
}

/// Makes a `Field`.
pub fn field_object(thread: &Thread, field: &'static Field) -> Result<Object> {
    accessor::install(thread)?;
    let (class, attributes) = (field.class, field.member().map(|member| member.attributes).unwrap_or_default());
    let fields = [
        ("clazz", class.mirror(thread)?.into()),
        ("slot", (field.position as i32).into()),
        ("name", strings::intern_mutf8(thread, field.name)?.into()),
        ("type", type_mirror(thread, class, Some(field.field_type()))?.into()),
        ("modifiers", field_modifiers(field).into()),
        ("trustedFinal", is_trusted_final(field).into()),
        ("signature", signature_in(thread, class, attributes)?.into()),
        ("annotations", bytes_in(thread, class, attributes, ANNOTATIONS)?.into()),
    ];
    new_filled(thread, &FIELD.class, &fields)
}

/// Makes a `Method`, or a `Constructor` for a constructor.
pub fn method_object(thread: &Thread, method: &'static Method) -> Result<Object> {
    accessor::install(thread)?;
    let (class, attributes, signature) = (method.class, method.member().attributes, method.signature());
    let bytes = |name| bytes_in(thread, class, attributes, name).map(Value::from);
    let thrown = match attributes.get(class.pool(), "Exceptions") {
        Ok(Some(Attribute::Exceptions(thrown))) => thrown,
        _ => Table::default(),
    };
    let parameter = |parameter| type_mirror(thread, class, Some(parameter));
    let exception =
        |index| class.loader.require(thread, class.checked(thread, class.pool().class_name(index))?)?.mirror(thread);
    let common = [
        ("clazz", class.mirror(thread)?.into()),
        ("slot", method.position.into()),
        ("parameterTypes", array_of(thread, vm().known().class, signature.parameters(), parameter)?.into()),
        ("exceptionTypes", array_of(thread, vm().known().class, thrown.iter(), exception)?.into()),
        ("modifiers", method_modifiers(method).into()),
        ("signature", signature_in(thread, class, attributes)?.into()),
        ("annotations", bytes(ANNOTATIONS)?),
        ("parameterAnnotations", bytes("RuntimeVisibleParameterAnnotations")?),
    ];
    if method.is_constructor() {
        return new_filled(thread, &CONSTRUCTOR.class, &common);
    }
    let object = new_filled(thread, &METHOD.class, &common)?;
    let own = [
        ("name", strings::intern_mutf8(thread, method.name)?.into()),
        ("returnType", type_mirror(thread, class, signature.return_type())?.into()),
        ("annotationDefault", bytes("AnnotationDefault")?),
    ];
    fill(thread, object, &own).map(|()| object)
}

fn is_wanted(flags: AccessFlags, public_only: bool) -> bool {
    !public_only || flags.contains(AccessFlags::PUBLIC)
}

/// The fields that the class declares, in file order.
pub(crate) fn declared_fields(thread: &Thread, class: &'static Class, public_only: bool) -> Result<Object> {
    class.link(thread)?;
    let fields = class.fields.iter().filter(|field| !field.is_injected() && is_wanted(field.flags, public_only));
    array_of(thread, FIELD.class.get(thread)?, fields, |field| field_object(thread, field))
}

/// The methods that the class declares, in file order.
pub(crate) fn declared_methods(thread: &Thread, class: &'static Class, public_only: bool) -> Result<Object> {
    executables(thread, class, &METHOD, |method| !method.name.starts_with(b"<") && is_wanted(method.flags, public_only))
}

/// The constructors that the class declares, in file order.
pub(crate) fn declared_constructors(thread: &Thread, class: &'static Class, public_only: bool) -> Result<Object> {
    executables(thread, class, &CONSTRUCTOR, |method| method.is_constructor() && is_wanted(method.flags, public_only))
}

fn executables(
    thread: &Thread,
    class: &'static Class,
    kind: &Reflected,
    is_listed: impl Fn(&&Method) -> bool,
) -> Result<Object> {
    class.link(thread)?;
    let methods = class.methods.iter().filter(is_listed);
    array_of(thread, kind.class.get(thread)?, methods, |method| method_object(thread, method))
}

/// The `MethodParameters` attribute as a `Parameter[]`, which the library checks.
pub(crate) fn parameters(thread: &Thread, executable: Object) -> Result<Option<Object>> {
    let method = method_of(thread, executable)?;
    let pool = method.class.pool();
    let Ok(Some(Attribute::MethodParameters(entries))) = method.member().attributes.get(pool, "MethodParameters")
    else {
        return Ok(None);
    };
    let array = array_of(thread, PARAMETER.get(thread)?, (0_i32..).zip(entries.iter()), |(index, entry)| {
        let name = entry.name.non_zero().map(|name| pool.utf8(name)).transpose();
        let name = name.map_err(|_| illegal_argument(thread, "Wrong type at constant pool index"))?;
        let fields = [
            ("name", name.map(|name| strings::new_string_mutf8(thread, name)).transpose()?.into()),
            ("modifiers", entry.flags.bits().into()),
            ("executable", executable.into()),
            ("index", index.into()),
        ];
        new_filled(thread, &PARAMETER, &fields)
    });
    array.map(Some)
}

/// The annotations on the types in a method's declaration, as the class file has them.
pub(crate) fn method_type_annotations(thread: &Thread, executable: Object) -> Result<Option<Object>> {
    let method = method_of(thread, executable)?;
    bytes_in(thread, method.class, method.member().attributes, TYPE_ANNOTATIONS)
}

/// The annotations on a field's type, as the class file has them.
pub(crate) fn field_type_annotations(thread: &Thread, field: Object) -> Result<Option<Object>> {
    let field = field_of(thread, field)?;
    field.member().map_or(Ok(None), |member| bytes_in(thread, field.class, member.attributes, TYPE_ANNOTATIONS))
}

/// Whether the class has record components. The library checks the rest.
pub(crate) fn is_record(_: &Thread, class: &'static Class) -> bool {
    components_of(class).is_some()
}

/// `Class.getRecordComponents`.
pub(crate) fn record_components(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    let Some(components) = components_of(class) else { return Ok(None) };
    let array = array_of(thread, RECORD_COMPONENT.get(thread)?, components, |component| {
        let text = |index| class.checked(thread, class.pool().utf8(index));
        let (name, descriptor) = (text(component.name)?, text(component.descriptor)?);
        let accessor = class.find_method(name, &[b"()", descriptor].concat()).filter(|it| !it.is_constructor());
        let fields = [
            ("clazz", class.mirror(thread)?.into()),
            ("name", strings::intern_mutf8(thread, name)?.into()),
            ("type", type_mirror(thread, class, FieldType::parse(descriptor))?.into()),
            ("accessor", accessor.map(|accessor| method_object(thread, accessor)).transpose()?.into()),
            ("signature", signature_in(thread, class, component.attributes)?.into()),
            ("annotations", bytes_in(thread, class, component.attributes, ANNOTATIONS)?.into()),
            ("typeAnnotations", bytes_in(thread, class, component.attributes, TYPE_ANNOTATIONS)?.into()),
        ];
        new_filled(thread, &RECORD_COMPONENT, &fields)
    });
    array.map(Some)
}
