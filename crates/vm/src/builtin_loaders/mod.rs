//! Loading classes for the JDK's application and platform loaders without interpreting their Java code.
//!
//! `BuiltinClassLoader.loadClass` runs thousands of bytecodes for each class, and opening a jar far more. Here the
//! `classloader` crate reads the bytes. The loader's own methods still run once for each package, so the `Package`,
//! the `ProtectionDomain` and the record of signers are the very objects that it would have made.
//!
//! Whatever is unusual (a signed jar, a patched module, a security manager, a missing class) is left to `loadClass`.

mod class_paths;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use classfile::mutf8;
use classloader::{ClassPath, Entry, Found, Jar, Manifest, ReadError};
use parking_lot::Mutex;
use runtime::{
    Class, Definition, Global, KnownClass, KnownField, KnownMethod, Loader, Map, Module, Object, Result, Thread, Value,
    allocate, dotted, exceptions, monitors, package_of, strings, vm,
};

pub(crate) use class_paths::NATIVES;
pub use class_paths::application_class_path;

const LOADER: &str = "java/lang/ClassLoader";
const BUILTIN: &str = "jdk/internal/loader/BuiltinClassLoader";

static SYSTEM: KnownClass = KnownClass::new("java/lang/System");
static CODE_SOURCE: KnownClass = KnownClass::new("java/security/CodeSource");
static PARENT: KnownField = KnownField::new(LOADER, "parent");
static LOADING_LOCK: KnownMethod =
    KnownMethod::new(LOADER, "getClassLoadingLock", "(Ljava/lang/String;)Ljava/lang/Object;");
static PRE_DEFINE: KnownMethod = KnownMethod::new(
    LOADER,
    "preDefineClass",
    "(Ljava/lang/String;Ljava/security/ProtectionDomain;)Ljava/security/ProtectionDomain;",
);
static POST_DEFINE: KnownMethod =
    KnownMethod::new(LOADER, "postDefineClass", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
static DEFINE_PACKAGE: KnownMethod = KnownMethod::new(
    LOADER,
    "definePackage",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;\
     Ljava/lang/String;Ljava/net/URL;)Ljava/lang/Package;",
);
static VERIFY_PACKAGE: KnownMethod = KnownMethod::new(
    BUILTIN,
    "getAndVerifyPackage",
    "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;",
);
static LOADED_MODULE: KnownMethod = KnownMethod::new(
    BUILTIN,
    "findLoadedModule",
    "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;",
);
static MODULE_URL: KnownMethod =
    KnownMethod::new("jdk/internal/loader/BuiltinClassLoader$LoadedModule", "codeSourceURL", "()Ljava/net/URL;");
static PROTECTION_DOMAIN: KnownMethod = KnownMethod::new(
    "java/security/SecureClassLoader",
    "getProtectionDomain",
    "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
);

/// In the order of `definePackage`'s parameters.
const PACKAGE_ATTRIBUTES: [&str; 6] = [
    "Specification-Title",
    "Specification-Version",
    "Specification-Vendor",
    "Implementation-Title",
    "Implementation-Version",
    "Implementation-Vendor",
];

/// Properties that start so change where the JDK looks for classes.
const UNUSUAL_PROPERTIES: [&str; 4] = ["jdk.util.jar.", "jdk.util.zip.", "jdk.net.URLClassPath.", "jdk.module.patch."];

/// A package, and the position of the class-path entry that it is read from, unless it is in a module.
type PackageSource = (Vec<u8>, Option<usize>);

/// The protection domain of each package that a class has been defined in.
static DOMAINS: LazyLock<Mutex<Map<PackageSource, Global>>> = LazyLock::new(Mutex::default);

/// What `loader.loadClass(name)` would return, or `None` if it has to be asked.
pub fn load(thread: &Thread, loader: &'static Loader, name: &[u8]) -> Result<Option<&'static Class>> {
    if !loader.is_permanent || !is_usual_run(thread)? {
        return Ok(None);
    }
    let package = package_of(name);
    let boot = vm().universe.boot_loader;
    if boot.named_module_of(package).is_some() {
        return boot.load(thread, name);
    }
    let parent = Loader::of(thread, PARENT.read(thread, object_of(thread, loader))?.object());
    if let Some(module) = loader.named_module_of(package).or_else(|| parent.named_module_of(package)) {
        return define(thread, module.loader, name, |binary_name| read_from_module(thread, module, name, binary_name));
    }
    if loader.is_privileged() {
        return Ok(None);
    }
    let Some(class_path) = application_class_path(thread)? else { return Ok(None) };
    match boot.load(thread, name)? {
        None => define(thread, loader, name, |_| Ok(read_from_class_path(class_path, name))),
        appended => Ok(appended),
    }
}

fn is_usual_run(thread: &Thread) -> Result<bool> {
    static HAS_USUAL_PROPERTIES: LazyLock<bool> = LazyLock::new(|| {
        let is_unusual = |name: &[u8]| UNUSUAL_PROPERTIES.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
        !vm().options.properties.iter().any(|(name, _)| is_unusual(name.as_encoded_bytes()))
    });
    let system = SYSTEM.get(thread)?;
    let statics = system.mirror(thread)?;
    let security_manager = system.field_named("security").and_then(|field| statics.get_field(thread, field).object());
    Ok(*HAS_USUAL_PROPERTIES && security_manager.is_none())
}

/// A class file, and where it was found.
struct Read {
    bytes: Cow<'static, [u8]>,
    /// `None` for a class of a module.
    entry: Option<Arc<Entry>>,
    url: String,
}

/// `None` if the class is not there, or is one for the library to read.
type Reading = std::result::Result<Option<Read>, ReadError>;

fn read_from_class_path(class_path: &ClassPath, name: &[u8]) -> Reading {
    let found = class_path.find_class_through(vm().hooks.class_files(), &mutf8::to_string_lossy(name))?;
    Ok(found.map(|Found { bytes, entry }| Read { bytes, url: entry.url().to_owned(), entry: Some(entry) }))
}

fn read_from_module(thread: &Thread, module: &Module, name: &[u8], binary_name: Object) -> Result<Reading> {
    let Some(url) = module.details.lock().1.clone() else { return Ok(Ok(None)) };
    let name = mutf8::to_string_lossy(name);
    let bytes = if url.starts_with("jrt:") {
        module.name().map_or(Ok(None), |module| vm().image.read_class(module, &name, vm().hooks.class_files()))
    } else {
        let path = class_paths::module_path(thread, object_of(thread, module.loader), binary_name, &url)?;
        let is_unsigned = |found: &Found| !found.entry.jar().is_some_and(Jar::is_signed);
        path.find_class_through(vm().hooks.class_files(), &name)
            .map(|found| found.filter(is_unsigned).map(|found| found.bytes))
    };
    Ok(bytes.map(|bytes| bytes.map(|bytes| Read { bytes, entry: None, url })))
}

/// Reads a class, given its binary name, and defines it, under the lock that `loadClass` takes for its name.
fn define(
    thread: &Thread,
    loader: &'static Loader,
    name: &[u8],
    read: impl FnOnce(Object) -> Result<Reading>,
) -> Result<Option<&'static Class>> {
    let (this, binary_name) = (object_of(thread, loader), strings::new_string(thread, &dotted(name))?);
    let lock = LOADING_LOCK.call(thread, &[this.into(), binary_name.into()])?.object().unwrap_or(this);
    monitors::synchronized(thread, lock, || {
        if let Some(class) = loader.find_loaded(name) {
            return Ok(Some(class));
        }
        let Read { bytes, entry, url } = match read(binary_name)? {
            Ok(Some(read)) => read,
            // The library has no limit, and would inflate all of it.
            Err(error) if error.exceeds_limit() => {
                return Err(exceptions::throw(thread, exceptions::CLASS_FORMAT, error));
            }
            _ => return Ok(None),
        };
        let source = (package_of(name).to_vec(), entry.as_ref().map(|entry| entry.index()));
        let known_domain = DOMAINS.lock().get(&source).map(|domain| thread.local(domain.object()));
        let domain = match known_domain {
            Some(domain) => Some(domain),
            None => match prepare_package(thread, this, name, binary_name, entry.as_deref()) {
                // A broken seal, other signers or a lost race: `loadClass` will say which, with its own stack trace.
                Err(_) if exceptions::catch(thread, exceptions::SECURITY).is_some() => None,
                Err(_) if exceptions::catch(thread, exceptions::ILLEGAL_ARGUMENT).is_some() => None,
                prepared => prepared?,
            },
        };
        let Some(domain) = domain else { return Ok(None) };
        let definition = Definition {
            name: Some(name),
            source: Some(&url),
            protection_domain: Some(domain),
            ..Definition::default()
        };
        let class = loader.define(thread, bytes, definition)?;
        if known_domain.is_none() {
            POST_DEFINE.call(thread, &[this.into(), class.mirror(thread)?.into(), domain.into()])?;
            DOMAINS.lock().entry(source).or_insert_with(|| Global::new(domain));
        }
        Ok(Some(class))
    })
}

/// Does what the loader does before it defines the class `name`. Returns the class's protection domain.
fn prepare_package(
    thread: &Thread,
    this: Object,
    name: &[u8],
    binary_name: Object,
    entry: Option<&Entry>,
) -> Result<Option<Object>> {
    let url = match entry {
        None => MODULE_URL.call(thread, &[LOADED_MODULE.call(thread, &[this.into(), binary_name.into()])?])?,
        Some(entry) => {
            let Some(manifest) = manifest_if_usual(entry) else { return Ok(None) };
            let (scheme, path) = entry.url().split_once(':').expect("a URL has a scheme");
            let url = class_paths::new_url(thread, scheme, path, Value::NULL)?;
            if !define_package(thread, this, package_of(name), manifest, url)? {
                return Ok(None);
            }
            url.into()
        }
    };
    let unsigned = [url, Value::NULL];
    let source = allocate::construct(
        thread,
        CODE_SOURCE.get(thread)?,
        "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
        &unsigned,
    )?;
    let domain = PROTECTION_DOMAIN.call(thread, &[this.into(), source.into()])?;
    Ok(PRE_DEFINE.call(thread, &[this.into(), binary_name.into(), domain])?.object())
}

/// The entry's manifest, if it has one; `None` if the JDK might read the entry, or those before it, in another way.
fn manifest_if_usual(entry: &Entry) -> Option<Option<&Manifest>> {
    if entry.may_be_shadowed() || entry.jar().is_some_and(Jar::is_signed) {
        return None;
    }
    entry.jar().map_or(Some(None), |jar| jar.manifest().ok())
}

/// Makes the `Package` unless it exists. Returns `false` if it is too late to seal it.
fn define_package(
    thread: &Thread,
    this: Object,
    package: &[u8],
    manifest: Option<&Manifest>,
    url: Object,
) -> Result<bool> {
    static IS_SEALED: KnownMethod = KnownMethod::new("java/lang/Package", "isSealed", "()Z");
    if package.is_empty() {
        return Ok(true);
    }
    let (section, name) = (mutf8::to_string_lossy(package), strings::new_string(thread, &dotted(package))?);
    let seals = manifest.is_some_and(|manifest| manifest.seals(&section));
    let existing = VERIFY_PACKAGE.call(thread, &[this.into(), name.into(), Value::NULL, url.into()])?;
    if existing.object().is_some() {
        return Ok(!seals || IS_SEALED.call(thread, &[existing])?.int() != 0);
    }
    let mut arguments = vec![this.into(), name.into()];
    for attribute in PACKAGE_ATTRIBUTES {
        let value = manifest.and_then(|manifest| manifest.package_attribute(&section, attribute));
        arguments.push(value.map(|value| strings::new_string(thread, value)).transpose()?.into());
    }
    arguments.push(seals.then_some(url).into());
    DEFINE_PACKAGE.call(thread, &arguments).map(|_| true)
}

fn object_of(thread: &Thread, loader: &Loader) -> Object {
    loader.object(thread).expect("only the boot loader has no object")
}
