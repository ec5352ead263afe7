//! `ClassLoader` and `BootLoader`: defining classes from Java's bytes, and finding those that a loader has.

use std::collections::BTreeSet;
use std::path::Path;

use bridge::objects::direct_buffer;
use bridge::platform_text::os_string;
use bridge::{ClassNatives, c_heap, natives, nothing};
use classfile::mutf8;
use runtime::{
    Class, Definition, Hidden, KnownClass, Loader, Object, Result, Thread, allocate, exceptions, strings, vm,
};

use super::{class_name, system};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/ClassLoader" {
        "registerNatives" => nothing,
        "defineClass0" => define_for_lookup,
        "defineClass1" => define_from_array,
        "defineClass2" => define_from_buffer,
        "findBootstrapClass" => find_boot_class,
        "findLoadedClass0" => find_loaded_class,
    }
    "jdk/internal/loader/BootLoader" {
        "getSystemPackageNames" => boot_packages,
        "getSystemPackageLocation" => boot_package_location,
    }
    "jdk/internal/jimage/NativeImageBuffer" { "getNativeMap" => mapped_image }
    "jdk/internal/misc/Unsafe" { "defineClass0" => define_unchecked }
};

// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;

fn copy_of(thread: &Thread, array: Object, offset: i32, length: i32) -> Result<Vec<u8>> {
    let range = usize::try_from(offset).ok().zip(usize::try_from(length).ok());
    let range = range.map(|(start, count)| start..start + count).filter(|range| range.end <= array.length());
    let range = range.ok_or_else(|| exceptions::throw_optional(thread, exceptions::ARRAY_INDEX, None))?;
    let mut copy = c_heap::with_capacity(thread, range.len())?;
    Object::read_bytes([array], |[bytes]| copy.extend_from_slice(&bytes[range]));
    Ok(copy)
}

/// The name that a class is to be defined under.
fn name_to_define(thread: &Thread, name: Option<Object>) -> Result<Option<Vec<u8>>> {
    let too_long =
        || exceptions::throw(thread, exceptions::NO_CLASS_DEF_FOUND, "Class name exceeds maximum length of 65535");
    name.map(|name| class_name(name).ok_or_else(too_long)).transpose()
}

fn define(
    thread: &Thread,
    loader: &'static Loader,
    name: Option<Object>,
    bytes: Vec<u8>,
    protection_domain: Option<Object>,
    source: Option<String>,
) -> Result<&'static Class> {
    let (name, source) = (name_to_define(thread, name)?, source.as_deref().or(Some("__JVM_DefineClass__")));
    let definition = Definition { name: name.as_deref(), source, protection_domain, ..Definition::default() };
    loader.define(thread, bytes.into(), definition)
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn define_from_array(
    thread: &Thread,
    loader: &'static Loader,
    name: Option<Object>,
    array: Object,
    offset: i32,
    length: i32,
    domain: Option<Object>,
    source: Option<String>,
) -> Result<&'static Class> {
    define(thread, loader, name, copy_of(thread, array, offset, length)?, domain, source)
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn define_from_buffer(
    thread: &Thread,
    loader: &'static Loader,
    name: Option<Object>,
    buffer: Object,
    offset: i32,
    length: i32,
    domain: Option<Object>,
    source: Option<String>,
) -> Result<&'static Class> {
    define(thread, loader, name, super::unsafe_access::copy_of_buffer(thread, buffer, offset, length)?, domain, source)
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn define_unchecked(
    thread: &Thread,
    _: Object,
    name: Option<Object>,
    array: Object,
    offset: i32,
    length: i32,
    loader: &'static Loader,
    domain: Option<Object>,
) -> Result<&'static Class> {
    define_from_array(thread, loader, name, array, offset, length, domain, None)
}

/// `Lookup.defineClass` and `Lookup.defineHiddenClass`.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn define_for_lookup(
    thread: &Thread,
    loader: &'static Loader,
    lookup: &'static Class,
    name: Option<Object>,
    array: Object,
    offset: i32,
    length: i32,
    protection_domain: Option<Object>,
    initialize: bool,
    flags: i32,
    class_data: Option<Object>,
) -> Result<Object> {
    let nest_host = (flags & NESTMATE != 0).then(|| lookup.nest_host(thread)).transpose()?;
    let hidden = (flags & HIDDEN != 0).then_some(Hidden { nest_host, is_strong: flags & STRONG != 0, class_data });
    let (name, source) = (name_to_define(thread, name)?, lookup.to_string());
    let definition =
        Definition { name: name.as_deref(), source: Some(&source), protection_domain, hidden, ..Definition::default() };
    let class = loader.define(thread, copy_of(thread, array, offset, length)?.into(), definition)?;
    // Nothing else keeps a hidden class loaded.
    let mirror = class.mirror(thread)?;
    if initialize { class.initialize(thread) } else { class.link(thread) }.map(|()| mirror)
}

fn find_boot_class(thread: &Thread, name: Option<Object>) -> Result<Option<&'static Class>> {
    name.and_then(class_name).map_or(Ok(None), |name| vm().universe.boot_loader.load(thread, &name))
}

/// The platform loader may have a class only because the start-up cache or the VM has read it for the loader. The
/// library would first have opened the JDK's image, which fails if the program has taken away what that needs.
fn find_loaded_class(thread: &Thread, loader: &Loader, name: Option<Object>) -> Result<Option<&'static Class>> {
    static IMAGE: KnownClass = KnownClass::new("jdk/internal/module/SystemModuleFinders$SystemImage");
    let found = name.and_then(class_name).and_then(|name| loader.find_loaded(&name));
    let is_from_image = found.is_some_and(|class| class.loader.is_privileged() && !class.loader.is_boot());
    if is_from_image && !system::is_as_booted(thread)? {
        IMAGE.initialized(thread)?;
    }
    Ok(found)
}

/// The packages in which the boot loader has defined a class, except those of proxies, whose modules have no location.
fn boot_packages(thread: &Thread) -> Result<Object> {
    let is_located = |class: &&Class| class.module.name().is_none() || class.module.details.lock().1.is_some();
    let classes = vm().universe.boot_loader.loaded_classes();
    let packages: BTreeSet<_> = classes.into_iter().filter(is_located).map(Class::package).collect();
    let names = packages
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(|name| strings::new_string_mutf8(thread, name).map(Some));
    allocate::new_object_array(thread, vm().known().string, &names.collect::<Result<Vec<_>>>()?)
}

fn boot_package_location(thread: &Thread, package: Object) -> Result<Option<Object>> {
    let (package, classes) = (c_heap::symbol(package), vm().universe.boot_loader.loaded_classes());
    let Some(class) = classes.into_iter().find(|class| Some(class.package()) == package.as_deref()) else {
        return Ok(None);
    };
    if class.module.name().is_some() {
        let location = class.module.details.lock().1.clone();
        return location.map(|location| strings::new_string(thread, &location)).transpose();
    }
    let found = vm().boot_class_path.find_class(&mutf8::to_string_lossy(class.name)).ok().flatten();
    found.map(|found| os_string(thread, found.entry.path().as_os_str())).transpose()
}

/// Shares the VM's mapping of the JDK's image with the library, which otherwise makes its own.
fn mapped_image(thread: &Thread, path: String) -> Result<Option<Object>> {
    let bytes = vm().image.mapped_bytes();
    let is_ours = Path::new(&path) == vm().jdk.image_path();
    is_ours.then(|| direct_buffer(thread, bytes.as_ptr().cast_mut(), bytes.len())).transpose()
}
