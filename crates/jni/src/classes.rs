//! JNI's functions on classes and on the types of objects.

use std::borrow::Cow;

use runtime::{Class, Definition, KnownMethod, Loader, Object, Result, Thread, exceptions, vm};

use crate::boundary::Text;
use crate::c_data::CArray;

const NATIVE_LIBRARIES: &str = "jdk/internal/loader/NativeLibraries";

static LOADING_CLASS: KnownMethod = KnownMethod::new(NATIVE_LIBRARIES, "getFromClass", "()Ljava/lang/Class;");
static SYSTEM_LOADER: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");

/// The loader that C code finds classes with: that of its native method, or in `JNI_OnLoad` that of the class that
/// asked for the library, or on a thread without Java frames the system's.
fn context_loader(thread: &Thread) -> Result<&'static Loader> {
    let Some(caller) = thread.activations().next() else {
        return Ok(Loader::of(thread, SYSTEM_LOADER.call(thread, &[])?.object()));
    };
    let class = caller.method.class;
    if class.name == NATIVE_LIBRARIES.as_bytes() && class.loader.is_boot() && caller.method.name == b"load" {
        return Ok(LOADING_CLASS.call(thread, &[])?.object().map_or(class, Class::of_mirror).loader);
    }
    Ok(class.loader)
}

/// Initialises a class for C code, which may have changed the thread's arithmetic.
pub(crate) fn initialize(thread: &Thread, class: &'static Class) -> Result<()> {
    if class.is_initialized() { Ok(()) } else { os::with_standard_arithmetic(|| class.initialize(thread)) }
}

/// `FindClass`.
pub(crate) fn find(thread: &Thread, name: Option<Text>) -> Result<Object> {
    let name = name.ok_or_else(|| exceptions::throw(thread, exceptions::NO_CLASS_DEF_FOUND, "No class name given"))?;
    if name.len() > usize::from(u16::MAX) {
        return Err(exceptions::throw(
            thread,
            exceptions::NO_CLASS_DEF_FOUND,
            "Class name exceeds maximum length of 65535",
        ));
    }
    // HotSpot takes a descriptor too, and libraries rely on that.
    let name = name.strip_prefix(b"L").and_then(|name| name.strip_suffix(b";")).unwrap_or(name);
    let class = context_loader(thread)?.require(thread, name)?;
    initialize(thread, class)?;
    class.mirror(thread)
}

/// `DefineClass`.
pub(crate) fn define(
    thread: &Thread,
    name: Option<Text>,
    loader: Option<Object>,
    bytes: CArray<u8>,
    length: i32,
) -> Result<Object> {
    define_as(thread, loader, bytes, length, Definition { name, source: Some("JNI"), ..Definition::default() })
}

/// Defines a class from `length` bytes that C passed.
pub(crate) fn define_as(
    thread: &Thread,
    loader: Option<Object>,
    bytes: CArray<u8>,
    length: i32,
    definition: Definition,
) -> Result<Object> {
    let bytes = bytes.bytes(length.max(0) as usize);
    Loader::of(thread, loader)
        .define(thread, Cow::Owned(bridge::c_heap::copy_slice(thread, bytes)?), definition)?
        .mirror(thread)
}

/// `GetSuperclass`.
pub(crate) fn superclass(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    class.superclass.filter(|_| !class.is_interface()).map(|above| above.mirror(thread)).transpose()
}

/// `IsAssignableFrom`.
pub(crate) fn is_assignable(_: &Thread, from: &'static Class, to: &'static Class) -> bool {
    from.is_subtype_of(to)
}

/// `GetModule`.
pub(crate) fn module(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    Ok(class.mirror(thread)?.get_object(thread, vm().known().class_module))
}

/// `AllocObject`.
pub(crate) fn allocate(thread: &Thread, class: &'static Class) -> Result<Object> {
    os::with_standard_arithmetic(|| bridge::objects::allocate_instance(thread, class))
}

/// `GetObjectClass`.
pub(crate) fn class_of(thread: &Thread, object: Object) -> Result<Object> {
    object.class().mirror(thread)
}

/// `IsInstanceOf`, to which null is an instance of every class.
pub(crate) fn is_instance(_: &Thread, object: Option<Object>, class: &'static Class) -> bool {
    object.is_none_or(|object| object.is_instance_of(class))
}

/// `IsVirtualThread`.
pub(crate) fn is_virtual_thread(_: &Thread, object: Option<Object>) -> bool {
    object.is_some_and(|object| object.class().extends_boot_class("java/lang/BaseVirtualThread"))
}
