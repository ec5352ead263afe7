//! `java.lang.Class`: finding a class, its supertypes and its attributes.

use bridge::objects::class_array;
use bridge::primitives::primitive_named;
use bridge::{ClassNatives, natives};
use classfile::{AccessFlags, Attribute, Attributes, FieldType, mutf8};
use runtime::{Class, KnownField, Loader, Object, Result, Thread, allocate, exceptions, strings, vm};

static NAME: KnownField = KnownField::new("java/lang/Class", "name");
static SIGNERS: KnownField = KnownField::new("java/lang/Class", "signers");

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Class" {
        "registerNatives" => |_: &Thread| (),
        "forName0" => for_name,
        "getPrimitiveClass" => primitive_class,
        "isInstance" => is_instance,
        "isAssignableFrom" => |_: &Thread, class: &'static Class, other: &'static Class| other.is_subtype_of(class),
        "isInterface" => |_: &Thread, class: &'static Class| class.is_interface(),
        "isArray" => |_: &Thread, class: &'static Class| class.is_array(),
        "isPrimitive" => |_: &Thread, class: &'static Class| class.is_primitive(),
        "isHidden" => |_: &Thread, class: &'static Class| class.is_hidden,
        "initClassName" => init_name,
        "getSuperclass" => superclass,
        "getInterfaces0" => interfaces,
        "getModifiers" => modifiers,
        "getClassAccessFlagsRaw0" => raw_access_flags,
        "getClassFileVersion0" => file_version,
        "getSigners" => signers,
        "setSigners" => set_signers,
        "getProtectionDomain0" => protection_domain,
        "getGenericSignature0" => generic_signature,
        "getRawAnnotations" => annotations,
        "getRawTypeAnnotations" => type_annotations,
    }
    "jdk/internal/reflect/Reflection" { "getClassAccessFlags" => access_flags }
    "java/io/ObjectStreamClass" {
        "initNative" => |_: &Thread| (),
        "hasStaticInitializer" => has_static_initializer,
    }
};

/// `Class.forName`.
pub(crate) fn for_name(
    thread: &Thread,
    name: Object,
    initialize: bool,
    loader: &'static Loader,
) -> Result<&'static Class> {
    let too_long = || bridge::errors::throw_with_string(thread, exceptions::CLASS_NOT_FOUND, name);
    let mut name = bridge::c_heap::symbol(name).ok_or_else(too_long)?;
    let is_dotted = !name.contains(&b'/');
    name.iter_mut().filter(|byte| is_dotted && **byte == b'.').for_each(|byte| *byte = b'/');
    let class = if is_dotted && is_class_name(&name) { loader.load(thread, &name)? } else { None };
    let class =
        class.ok_or_else(|| exceptions::throw(thread, exceptions::CLASS_NOT_FOUND, mutf8::to_string_lossy(&name)))?;
    if initialize {
        class.initialize(thread)?;
    }
    Ok(class)
}

/// Whether this is the internal name of a class or an array class.
fn is_class_name(name: &[u8]) -> bool {
    if name.starts_with(b"[") {
        return FieldType::parse(name).is_some_and(|array| array.innermost().class_name().is_none_or(is_plain_name));
    }
    is_plain_name(name)
}

fn is_plain_name(name: &[u8]) -> bool {
    let has_gap = name.starts_with(b"/") || name.windows(2).any(|pair| pair == b"//");
    !name.is_empty() && !has_gap && !name.iter().any(|byte| b";[".contains(byte))
}

fn primitive_class(thread: &Thread, name: String) -> Result<&'static Class> {
    primitive_named(name.as_bytes()).ok_or_else(|| exceptions::throw(thread, exceptions::CLASS_NOT_FOUND, &name))
}

fn is_instance(_: &Thread, class: &'static Class, object: Option<Object>) -> bool {
    object.is_some_and(|object| object.is_instance_of(class))
}

/// What `Class.getName` gives, which the mirror then remembers.
pub(crate) fn init_name(thread: &Thread, class: &'static Class) -> Result<Object> {
    let mut name: Vec<u8> = class.name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
    if let Some(plus) = name.iter_mut().rfind(|byte| class.innermost().is_hidden && **byte == b'+') {
        *plus = b'/';
    }
    let name = strings::intern_mutf8(thread, &name)?;
    NAME.write(thread, class.mirror(thread)?, name).map(|()| name)
}

/// `Class.getSuperclass`.
pub(crate) fn superclass(_: &Thread, class: &'static Class) -> Option<&'static Class> {
    class.superclass.filter(|_| !class.is_interface())
}

/// `Class.getInterfaces`.
pub(crate) fn interfaces(thread: &Thread, class: &'static Class) -> Result<Object> {
    class_array(thread, class.interfaces.iter().copied())
}

/// `Class.getModifiers`.
pub(crate) fn modifiers(_: &Thread, class: &'static Class) -> i32 {
    class.modifiers().bits().into()
}

/// The flags that access control goes by. An array class is as accessible as its elements.
pub(crate) fn access_flags(_: &Thread, class: &'static Class) -> i32 {
    (class.flags - AccessFlags::MODULE).bits().into()
}

fn raw_access_flags(thread: &Thread, class: &'static Class) -> i32 {
    if class.is_array() { 0 } else { access_flags(thread, class) }
}

/// The minor version above the major one. A primitive type has the JDK's newest.
pub(crate) fn file_version(_: &Thread, class: &'static Class) -> i32 {
    let described = if class.innermost().is_primitive() { vm().known().object } else { class.innermost() };
    let version = described.file.version;
    (u32::from(version.minor) << 16 | u32::from(version.major)) as i32
}

/// A copy of the signers.
pub(crate) fn signers(thread: &Thread, mirror: Object) -> Result<Option<Object>> {
    SIGNERS.read(thread, mirror)?.object().map(|signers| allocate::clone_object(thread, signers)).transpose()
}

/// `Class.setSigners`, which arrays and primitive types ignore.
pub(crate) fn set_signers(thread: &Thread, mirror: Object, signers: Option<Object>) -> Result<()> {
    let class = Class::of_mirror(mirror);
    if class.is_array() || class.is_primitive() { Ok(()) } else { SIGNERS.write(thread, mirror, signers) }
}

/// The `ProtectionDomain` that the class, or an array's element class, was defined with.
pub(crate) fn protection_domain(thread: &Thread, class: &'static Class) -> Option<Object> {
    class.innermost().existing_mirror(thread)?.get_object(thread, vm().known().class_protection_domain)
}

/// The class's `Signature` attribute.
pub(crate) fn generic_signature(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    signature_in(thread, class, class.file.attributes)
}

/// The class's annotations, as the class file has them.
pub(crate) fn annotations(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    bytes_in(thread, class, class.file.attributes, ANNOTATIONS)
}

/// The annotations on the types in the class's declaration, as the class file has them.
pub(crate) fn type_annotations(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    bytes_in(thread, class, class.file.attributes, TYPE_ANNOTATIONS)
}

pub(super) const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
pub(super) const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

/// The data of one of `attributes`, as a `byte[]`. The library parses annotations itself.
pub(super) fn bytes_in(thread: &Thread, class: &Class, attributes: Attributes, name: &str) -> Result<Option<Object>> {
    attributes.find(class.pool(), name).map(|attribute| allocate::new_byte_array(thread, attribute.data())).transpose()
}

/// The generic signature among `attributes`.
pub(super) fn signature_in(thread: &Thread, class: &Class, attributes: Attributes) -> Result<Option<Object>> {
    let Ok(Some(Attribute::Signature(index))) = attributes.get(class.pool(), "Signature") else { return Ok(None) };
    strings::new_string_mutf8(thread, class.checked(thread, class.pool().utf8(index))?).map(Some)
}

fn has_static_initializer(thread: &Thread, class: &'static Class) -> Result<bool> {
    class.initialize(thread)?;
    Ok(class.declared_method("<clinit>", "()V").is_some())
}
