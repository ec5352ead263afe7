//! Keeping the VM's view of the class path and the module path the same as the library's.
//!
//! Each jar has two readers: the `classloader` crate reads its classes, and the library's `URLClassPath` its resources.
//! Each opens the jar when its own search first gets there, and by then the file may have been deleted or replaced.
//! On HotSpot there is one reader, so a jar in use stays the same jar. To give the same here:
//!
//! - The VM takes the path's elements from the library, which has resolved them while booting.
//! - Before the library opens a jar, it is told what the VM found there.
//! - Afterwards the VM reads through the library's descriptor, so that a jar takes one descriptor, as on HotSpot.
//!
//! `URLClassPath` looks each URL up in a map before it opens it, and enters it there afterwards. So the application
//! loader's gets a map whose two methods are the natives below.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use bridge::{ClassNatives, natives};
use classfile::AccessFlags;
use classfile::writer::ClassWriter;
use classloader::{ClassPath, JarState};
use parking_lot::Mutex;
use runtime::{
    Definition, KnownClass, KnownField, KnownMethod, Map, Object, Result, Thread, Value, allocate, exceptions,
    monitors, strings, vm,
};

use super::{BUILTIN, LOADED_MODULE};

const SEARCH_PATH: &str = "jdk/internal/loader/URLClassPath";
const JAR_LOADER: &str = "jdk/internal/loader/URLClassPath$JarLoader";
const SOURCE_LOADER: &str = "jdk/internal/loader/URLClassPath$Loader";
const JAR_MODULE_READER: &str = "jdk/internal/module/ModuleReferences$JarModuleReader";
const WATCHED_MAP: &str = "jdk/internal/loader/WatchedLoaderMap";
const HASH_MAP: &str = "java/util/HashMap";
const CONTAINS_KEY: (&str, &str) = ("containsKey", "(Ljava/lang/Object;)Z");
const PUT: (&str, &str) = ("put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/loader/WatchedLoaderMap" { "containsKey" => before_opening, "put" => after_opening }
};

static URL: KnownClass = KnownClass::new("java/net/URL");
static URL_FILE: KnownField = KnownField::new("java/net/URL", "file");
static LOADERS: KnownField = KnownField::new(SEARCH_PATH, "loaders");
static LOADERS_BY_URL: KnownField = KnownField::new(SEARCH_PATH, "lmap");
static JAR_URL: KnownField = KnownField::new(JAR_LOADER, "csu");

static APPLICATION: OnceLock<ClassPath> = OnceLock::new();

/// The application loader's directories and jars. `None` if it has only modules.
pub fn application_class_path(thread: &Thread) -> Result<Option<&'static ClassPath>> {
    static ELEMENTS: KnownField = KnownField::new(SEARCH_PATH, "path");
    if let Some(class_path) = APPLICATION.get() {
        return Ok(Some(class_path));
    }
    let Some(search_path) = search_path(thread)? else { return Ok(None) };
    // The library opens jars under this lock.
    monitors::synchronized(thread, search_path, || {
        if APPLICATION.get().is_none() {
            let elements = list_elements(thread, search_path, &ELEMENTS)?;
            let urls = elements.into_iter().map(|url| file_url(thread, url)).collect::<Result<_>>()?;
            let class_path = ClassPath::of_urls(urls, vm().jdk.feature_version());
            for loader in list_elements(thread, search_path, &LOADERS)? {
                share_jar(thread, &class_path, loader)?;
            }
            watch(thread, search_path)?;
            APPLICATION.get_or_init(|| class_path);
        }
        Ok(APPLICATION.get())
    })
}

/// The directory or jar at `url`, from which `loader` gets the module of the class `binary_name`.
pub(super) fn module_path(thread: &Thread, loader: Object, binary_name: Object, url: &str) -> Result<Arc<ClassPath>> {
    static OPENED: LazyLock<Mutex<Map<String, Arc<ClassPath>>>> = LazyLock::new(Mutex::default);
    static REFERENCE: KnownField = KnownField::new("jdk/internal/loader/BuiltinClassLoader$LoadedModule", "mref");
    static READER: KnownMethod = KnownMethod::new(
        BUILTIN,
        "moduleReaderFor",
        "(Ljava/lang/module/ModuleReference;)Ljava/lang/module/ModuleReader;",
    );
    static READER_JAR: KnownField = KnownField::new(JAR_MODULE_READER, "jf");
    if let Some(opened) = OPENED.lock().get(url) {
        return Ok(Arc::clone(opened));
    }
    // Here the library can simply go first: having read the module's descriptor, it opens a jar quickly.
    let module = LOADED_MODULE.call(thread, &[loader.into(), binary_name.into()])?.object();
    let reference = module.map_or(Ok(Value::NULL), |module| REFERENCE.read(thread, module))?;
    let reader = READER.call(thread, &[loader.into(), reference])?.object();
    let file = match reader.filter(|reader| reader.class().name == JAR_MODULE_READER.as_bytes()) {
        Some(reader) => file_of(thread, READER_JAR.read(thread, reader)?)?,
        None => None,
    };
    let path = Arc::new(ClassPath::module(url, file, vm().jdk.feature_version()));
    Ok(Arc::clone(OPENED.lock().entry_ref(url).or_insert(path)))
}

/// The application loader's `URLClassPath`.
fn search_path(thread: &Thread) -> Result<Option<Object>> {
    static APPLICATION_LOADER: KnownField = KnownField::new("jdk/internal/loader/ClassLoaders", "APP_LOADER");
    static SEARCHED: KnownField = KnownField::new(BUILTIN, "ucp");
    follow(thread, APPLICATION_LOADER.statics(thread)?.into(), &[&APPLICATION_LOADER, &SEARCHED])
}

/// Replaces the map of `search_path` by one that calls [`before_opening`] and [`after_opening`].
fn watch(thread: &Thread, search_path: Object) -> Result<()> {
    static COPY_CONSTRUCTOR: KnownMethod = KnownMethod::new(HASH_MAP, "<init>", "(Ljava/util/Map;)V");
    let mut writer =
        ClassWriter::new(classfile::major::JAVA_8, AccessFlags::FINAL | AccessFlags::SUPER, WATCHED_MAP, HASH_MAP);
    for (name, descriptor) in [CONTAINS_KEY, PUT] {
        writer.method_with(AccessFlags::PUBLIC | AccessFlags::NATIVE, name, descriptor, &[]);
    }
    let bytes = writer.finish().map_err(|error| exceptions::throw(thread, exceptions::LINKAGE, error))?;
    let definition = Definition { is_trusted: true, may_race: true, source: Some("__rjvm__"), ..Definition::default() };
    let class = vm().universe.boot_loader.define(thread, Cow::Owned(bytes), definition)?;
    class.initialize(thread)?;
    let map = allocate::new_instance(thread, class)?;
    thread.call(COPY_CONSTRUCTOR.get(thread)?, &[map.into(), LOADERS_BY_URL.read(thread, search_path)?])?;
    LOADERS_BY_URL.write(thread, search_path, map)
}

/// `containsKey`: whether the library is done with the URL that `key` stands for, and need not open it.
fn before_opening(thread: &Thread, map: Object, key: Object) -> Result<bool> {
    static INHERITED: KnownMethod = KnownMethod::new(HASH_MAP, CONTAINS_KEY.0, CONTAINS_KEY.1);
    if thread.call(INHERITED.get(thread)?, &[map.into(), key.into()])?.int() != 0 {
        return Ok(true);
    }
    let text = key.to_text();
    let (Some(class_path), Some(file)) = (APPLICATION.get(), text.strip_prefix("file://")) else { return Ok(false) };
    match class_path.jar_state(&format!("file:{file}")) {
        JarState::AtItsPath => Ok(false),
        JarState::Missing => Ok(true),
        JarState::Displaced(path) => match open_displaced(thread, file, &path) {
            Ok(loader) => after_opening(thread, map, key, loader).map(|_| true),
            Err(_) if exceptions::catch(thread, "java/io/IOException").is_some() => Ok(true),
            Err(thrown) => Err(thrown),
        },
    }
}

/// `put`: the library has opened an element of the class path.
fn after_opening(thread: &Thread, map: Object, key: Object, loader: Option<Object>) -> Result<Option<Object>> {
    static INHERITED: KnownMethod = KnownMethod::new(HASH_MAP, PUT.0, PUT.1);
    if let (Some(class_path), Some(loader)) = (APPLICATION.get(), loader) {
        share_jar(thread, class_path, loader)?;
    }
    Ok(thread.call(INHERITED.get(thread)?, &[map.into(), key.into(), loader.into()])?.object())
}

/// Adds to the library's search the jar that was at `file` of a URL, and that only `path` leads to now.
fn open_displaced(thread: &Thread, file: &str, path: &Path) -> Result<Option<Object>> {
    static OPEN: KnownMethod =
        KnownMethod::new(SEARCH_PATH, "getLoader", "(Ljava/net/URL;)Ljdk/internal/loader/URLClassPath$Loader;");
    static HANDLER: KnownField = KnownField::new(SEARCH_PATH, "jarHandler");
    static BASE_URL: KnownField = KnownField::new(SOURCE_LOADER, "base");
    static MANIFEST_PATH: KnownMethod = KnownMethod::new(JAR_LOADER, "getClassPath", "()[Ljava/net/URL;");
    static OPEN_NEXT: KnownMethod = KnownMethod::new(SEARCH_PATH, "push", "([Ljava/net/URL;)V");
    static APPEND: KnownMethod = KnownMethod::new("java/util/ArrayList", "add", "(Ljava/lang/Object;)Z");
    let Some(search_path) = search_path(thread)? else { return Ok(None) };
    let stand_in = new_url(thread, "file", &path.to_string_lossy(), Value::NULL)?;
    let Some(loader) = OPEN.call(thread, &[search_path.into(), stand_in.into()])?.object() else { return Ok(None) };

    // The program sees the jar's own name, and its `Class-Path` is relative to that.
    let base = new_url(thread, "jar", &format!("file:{file}!/"), HANDLER.read(thread, search_path)?)?;
    BASE_URL.write(thread, loader, base)?;
    JAR_URL.write(thread, loader, new_url(thread, "file", file, Value::NULL)?)?;

    if let Some(urls) = MANIFEST_PATH.call(thread, &[loader.into()])?.object() {
        OPEN_NEXT.call(thread, &[search_path.into(), urls.into()])?;
    }
    APPEND.call(thread, &[LOADERS.read(thread, search_path)?, loader.into()])?;
    Ok(Some(loader))
}

/// Has `class_path` read through the file of the library's `loader`, if that is a jar's.
fn share_jar(thread: &Thread, class_path: &ClassPath, loader: Object) -> Result<()> {
    static JAR: KnownField = KnownField::new(JAR_LOADER, "jar");
    if loader.class().name == JAR_LOADER.as_bytes()
        && let Some(url) = JAR_URL.read(thread, loader)?.object()
        && let Some(file) = file_of(thread, JAR.read(thread, loader)?)?
    {
        class_path.share_file(&file_url(thread, url)?, file);
    }
    Ok(())
}

/// The open file of a `JarFile` that belongs to a built-in loader.
fn file_of(thread: &Thread, jar: Value) -> Result<Option<Arc<File>>> {
    static RESOURCE: KnownField = KnownField::new("java/util/zip/ZipFile", "res");
    static SOURCE: KnownField = KnownField::new("java/util/zip/ZipFile$CleanableResource", "zsrc");
    static FILE: KnownField = KnownField::new("java/util/zip/ZipFile$Source", "zfile");
    static DESCRIPTOR: KnownField = KnownField::new("java/io/RandomAccessFile", "fd");
    static NUMBER: KnownField = KnownField::new("java/io/FileDescriptor", "fd");
    let Some(descriptor) = follow(thread, jar, &[&RESOURCE, &SOURCE, &FILE, &DESCRIPTOR])? else { return Ok(None) };
    // A built-in loader never closes its jars.
    Ok(u32::try_from(NUMBER.read(thread, descriptor)?.int()).ok().map(os::files::share_descriptor))
}

/// The object at the end of a chain of fields, unless one of them is null.
fn follow(thread: &Thread, mut value: Value, fields: &[&KnownField]) -> Result<Option<Object>> {
    for field in fields {
        let Some(object) = value.object() else { return Ok(None) };
        value = field.read(thread, object)?;
    }
    Ok(value.object())
}

/// What is in the `ArrayList` that `field` of `holder` refers to.
fn list_elements(thread: &Thread, holder: Object, field: &KnownField) -> Result<Vec<Object>> {
    static ARRAY: KnownField = KnownField::new("java/util/ArrayList", "elementData");
    let array = follow(thread, holder.into(), &[field, &ARRAY])?;
    Ok(array.iter().flat_map(|array| array.elements(thread)).flatten().collect())
}

/// The text of a `file:` URL.
fn file_url(thread: &Thread, url: Object) -> Result<String> {
    Ok(format!("file:{}", URL_FILE.read(thread, url)?.object().map(Object::to_text).unwrap_or_default()))
}

/// A URL without a host. A null `handler` stands for the scheme's own.
pub(super) fn new_url(thread: &Thread, scheme: &str, file: &str, handler: Value) -> Result<Object> {
    const NO_PORT: Value = Value::Int(-1);
    let (scheme, host, file) =
        (strings::new_string(thread, scheme)?, strings::new_string(thread, "")?, strings::new_string(thread, file)?);
    let descriptor = "(Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;Ljava/net/URLStreamHandler;)V";
    allocate::construct(
        thread,
        URL.get(thread)?,
        descriptor,
        &[scheme.into(), host.into(), NO_PORT, file.into(), handler],
    )
}
