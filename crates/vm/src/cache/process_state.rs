//! The part of a booted library that belongs to one process: taking it out, and making it anew.
//!
//! `System.initPhase1` and `initPhase3` make most of it (properties, the standard streams, signal handlers), so those
//! simply run again. What they do not reach is listed here.

use std::hash::{BuildHasher, RandomState};

use bridge::lifecycle;
use classloader::Change;
use runtime::{
    Global, KnownField, KnownMethod, Method, Object, Options, Ref, Result, Thread, Value, allocate, loading, strings,
    vm,
};

use super::recorder::Refusal;
use super::snapshot::with_saved_memory;
use super::warm_up;
use crate::initialization;

/// Properties of which the library keeps the very strings that it booted with. The recorder gives it placeholders,
/// and each run fills those in.
pub(super) const PERSONAL_PROPERTIES: [&str; 7] =
    ["user.dir", "user.home", "user.name", "java.io.tmpdir", "java.library.path", "java.class.path", "os.version"];

/// A directory that exists, so that the library does not complain, under a name that nothing else has.
const PLACEHOLDER: &str = "/./././.";

const SYSTEM: &str = "java/lang/System";
const CLASS_LOADERS: &str = "jdk/internal/loader/ClassLoaders";
const REFLECTION: &str = "jdk/internal/reflect/ReflectionFactory";
const DESCRIPTOR: &str = "java/io/FileDescriptor";
const COLLECTIONS: &str = "java/util/ImmutableCollections";

static GET_PROPERTY: KnownMethod = KnownMethod::new(SYSTEM, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
static CLEAR_PROPERTY: KnownMethod =
    KnownMethod::new(SYSTEM, "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;");
static PROPERTIES: KnownField = KnownField::new(SYSTEM, "props");
static INIT_LEVEL: KnownField = KnownField::new("jdk/internal/misc/VM", "initLevel");
static APPLICATION_LOADER: KnownField = KnownField::new(CLASS_LOADERS, "APP_LOADER");
static CLASS_PATH: KnownField = KnownField::new("jdk/internal/loader/BuiltinClassLoader", "ucp");
static THREAD_LOCALS: KnownField = KnownField::new("java/lang/Thread", "threadLocals");
static SALT: KnownField = KnownField::new(COLLECTIONS, "SALT32L");
static REVERSE: KnownField = KnownField::new(COLLECTIONS, "REVERSE");
static STANDARD_DESCRIPTORS: [KnownField; 3] =
    [KnownField::new(DESCRIPTOR, "in"), KnownField::new(DESCRIPTOR, "out"), KnownField::new(DESCRIPTOR, "err")];
static NEW_DESCRIPTOR: KnownMethod = KnownMethod::new(DESCRIPTOR, "<init>", "(I)V");

/// Static fields that each process sets for itself, most of them in those two phases. Not every JDK has each.
const CLEARED: [(&str, &[&str]); 6] = [
    (SYSTEM, &["props", "in", "out", "err", "initialIn", "initialErr", "initialErrStream"]),
    ("jdk/internal/misc/VM", &["savedProps", "initLevel"]),
    ("jdk/internal/util/SystemProps", &["customTmpdir"]),
    ("java/lang/Terminator", &["handler"]),
    ("java/lang/ClassLoader", &["scl"]),
    (REFLECTION, &["initted", "config"]),
];

/// Natives whose results differ from one process to the next. So may those of any C function. `nanoTime` is let
/// through, since class loaders time themselves with it.
const IMPURE_NATIVES: [&[u8]; 5] =
    [b"currentTimeMillis", b"getNanoTimeAdjustment", b"allocateMemory0", b"maxMemory", b"getRuntimeArguments"];

/// The classes whose C functions the warm-up may call.
const PURE_CLASSES: [&[u8]; 4] =
    [b"java/lang/Double", b"java/lang/Float", b"java/lang/StrictMath", b"java/io/FileOutputStream"];

/// The objects that [`Suspended::resume`] works on, each held as an `R`.
pub(crate) struct BootedLibrary<R> {
    main_thread: R,
    /// The threads that class initialisers started, and the first phase will not.
    waiting_threads: Vec<R>,
    /// A string for each of [`PERSONAL_PROPERTIES`].
    placeholders: Vec<R>,
    /// The properties that the module system took away once it had read them.
    consumed_properties: Vec<String>,
    /// The natives with which C code looked up the members that it uses.
    native_initializers: Vec<&'static Method>,
}

/// A library in a snapshot.
pub(crate) type Suspended = BootedLibrary<Ref>;

pub(super) fn use_placeholders(options: &mut Options) {
    PERSONAL_PROPERTIES.iter().for_each(|name| options.set_property(name, PLACEHOLDER));
}

fn property(thread: &Thread, name: &str) -> Result<Option<Object>> {
    GET_PROPERTY.call(thread, &[strings::new_string(thread, name)?.into()]).map(Value::object)
}

fn personal_properties(thread: &Thread) -> Result<Vec<Object>> {
    PERSONAL_PROPERTIES.iter().filter_map(|name| property(thread, name).transpose()).collect()
}

fn copy_fields(thread: &Thread, from: Object, to: Object) {
    let fields = from.class().fields.iter().filter(|field| !field.is_static());
    fields.for_each(|field| to.set_field(field, from.get_field(thread, field)));
}

/// Has the natives that depend on the process looked up anew. Returns those that had been called.
fn unbind_impure_natives(thread: &Thread) -> Vec<&'static Method> {
    let methods = vm().universe.classes(thread).into_iter().flat_map(|class| class.methods);
    let is_impure = |method: &Method| jni::is_foreign(method) || IMPURE_NATIVES.contains(&method.name);
    methods.filter(|method| method.is_bound() && is_impure(method)).inspect(|method| jni::unbind(method)).collect()
}

/// Reflection's settings are [`CLEARED`] again. The classes are initialised before any `main` method anyway.
fn read_unavoidable_properties(thread: &Thread) -> Result<()> {
    let mut methods = loading::boot_class(thread, REFLECTION)?.methods.iter();
    methods.find(|it| matches!(it.name, b"checkInitted" | b"config")).map(|it| thread.invoke(it, &[])).transpose()?;
    for name in ["java/lang/ThreadLocal", "java/util/Locale", "java/security/SecureClassLoader$DebugHolder"] {
        vm().universe.boot_loader.load(thread, name.as_bytes())?.map_or(Ok(()), |class| class.initialize(thread))?;
    }
    Ok(())
}

impl<R> BootedLibrary<R> {
    pub(super) fn map<S>(&self, convert: impl Fn(&R) -> S) -> BootedLibrary<S> {
        BootedLibrary {
            main_thread: convert(&self.main_thread),
            waiting_threads: self.waiting_threads.iter().map(&convert).collect(),
            placeholders: self.placeholders.iter().map(&convert).collect(),
            consumed_properties: self.consumed_properties.clone(),
            native_initializers: self.native_initializers.clone(),
        }
    }
}

impl BootedLibrary<Global> {
    /// The library that has just booted.
    pub(super) fn new(thread: &Thread) -> Result<Self> {
        let mut waiting_threads = lifecycle::take_deferred();
        if vm().jdk.has(Change::EarlyReferenceThreads) {
            waiting_threads.retain(|waiting| !waiting.object().class().name.starts_with(b"java/lang/ref/"));
        }
        let mut consumed_properties = Vec::new();
        for (name, _) in vm().options.properties.iter().filter(|(name, _)| super::key::is_module_setting(name)) {
            if property(thread, &name.to_string_lossy())?.is_none() {
                consumed_properties.push(name.to_string_lossy().into_owned());
            }
        }
        Ok(Self {
            consumed_properties,
            main_thread: Global::new(thread.carrier_object().expect("the library has booted")),
            waiting_threads,
            placeholders: personal_properties(thread)?.into_iter().map(Global::new).collect(),
            native_initializers: unbind_impure_natives(thread).into_iter().filter(|it| it.name == b"initIDs").collect(),
        })
    }

    /// Runs the Java code that resuming does.
    pub(super) fn rehearse_resuming(&self, thread: &Thread) -> Result<()> {
        let objects = self.map(Global::object);
        objects.suspend(thread).and_then(|()| objects.restart(thread))
    }

    /// Takes the library to the state in which it is saved.
    pub(super) fn warm_up_and_suspend(&self, thread: &Thread) -> std::result::Result<(), Refusal> {
        // A program may set a property before the library first reads it, so the warm-up must read none.
        read_unavoidable_properties(thread)?;
        PROPERTIES.write(thread, PROPERTIES.statics(thread)?, Value::NULL)?;
        warm_up::run(thread, "keep")?;
        if let Some(method) = unbind_impure_natives(thread).iter().find(|it| !PURE_CLASSES.contains(&it.class.name)) {
            return Err(Refusal::Because(format!("the warm-up called {method}")));
        }
        if loading::boot_class(thread, "java/util/Random")?.is_initialized() {
            return Err(Refusal::Because("the warm-up drew a random seed".into()));
        }
        if !lifecycle::take_deferred().is_empty() {
            return Err(Refusal::Because("the warm-up started a thread".into()));
        }
        Ok(self.map(Global::object).suspend(thread)?)
    }

    /// Gives up the handles, right after the last full collection.
    pub(super) fn into_saved(self) -> std::result::Result<Suspended, Refusal> {
        if with_saved_memory(|[_, heap]| heap.windows(PLACEHOLDER.len()).any(|bytes| bytes == PLACEHOLDER.as_bytes())) {
            return Err(Refusal::Because("the library keeps a copy of a personal property".into()));
        }
        Ok(self.map(|global| global.object().raw()))
    }
}

impl BootedLibrary<Object> {
    fn suspend(&self, thread: &Thread) -> Result<()> {
        let clear = |object: Object, field: &runtime::Field| {
            object.set_field(field, Value::primitive(field.element.kind(), 0));
        };
        lifecycle::release_main_thread(thread, self.main_thread)?;
        THREAD_LOCALS.write(thread, self.main_thread, Value::NULL)?;
        CLASS_PATH.write(thread, application_loader(thread)?, Value::NULL)?;
        let empty = strings::new_string(thread, "")?;
        self.placeholders.iter().for_each(|&placeholder| copy_fields(thread, empty, placeholder));
        for descriptor in standard_descriptors(thread)? {
            descriptor.class().fields.iter().filter(|it| !it.is_static()).for_each(|field| clear(descriptor, field));
        }
        for (class, names) in CLEARED {
            let class = loading::boot_class(thread, class)?;
            let statics = class.mirror(thread)?;
            names.iter().filter_map(|name| class.field_named(name)).for_each(|field| clear(statics, field));
        }
        Ok(())
    }

    /// The inverse of [`Self::suspend`].
    fn restart(&self, thread: &Thread) -> Result<()> {
        let salt = RandomState::new().hash_one(()) as u32;
        SALT.write(thread, SALT.statics(thread)?, i64::from(salt))?;
        REVERSE.write(thread, REVERSE.statics(thread)?, salt & 1 == 0)?;
        self.native_initializers.iter().try_for_each(|initializer| thread.call(initializer, &[]).map(drop))?;
        for (number, descriptor) in (0..).zip(standard_descriptors(thread)?) {
            thread.call(NEW_DESCRIPTOR.get(thread)?, &[descriptor.into(), Value::Int(number)])?;
        }
        initialization::INIT_PHASE_1.call(thread, &[])?;

        let values = personal_properties(thread)?;
        values
            .iter()
            .zip(&self.placeholders)
            .for_each(|(&value, &placeholder)| copy_fields(thread, value, placeholder));
        for name in &self.consumed_properties {
            CLEAR_PROPERTY.call(thread, &[strings::new_string(thread, name)?.into()])?;
        }
        // An empty class path is the working directory, unless the program is a module.
        let is_module = vm().options.property("jdk.module.main").is_some();
        let path = property(thread, "java.class.path")?
            .filter(|path| !is_module || path.with_units(|units| units.len() > 0))
            .into();
        let class = loading::boot_class(thread, "jdk/internal/loader/URLClassPath")?;
        let path = allocate::construct(thread, class, "(Ljava/lang/String;Z)V", &[path, false.into()])?;
        CLASS_PATH.write(thread, application_loader(thread)?, path)?;
        INIT_LEVEL.write(thread, INIT_LEVEL.statics(thread)?, 2)?;
        initialization::INIT_PHASE_3.call(thread, &[]).map(drop)
    }

    /// Makes the library this process's, with `thread` as its main thread.
    pub(super) fn take_over(&self, thread: &Thread) -> Result<()> {
        jni::load_libjava(thread)?;
        lifecycle::resume_main_thread(thread, self.main_thread)?;
        self.restart(thread)?;
        self.waiting_threads.iter().try_for_each(|&waiting| lifecycle::start(thread, waiting))
    }
}

fn static_object(thread: &Thread, field: &KnownField) -> Result<Object> {
    Ok(field.read(thread, field.statics(thread)?)?.object().expect("the class's initialiser has set it"))
}

fn application_loader(thread: &Thread) -> Result<Object> {
    static_object(thread, &APPLICATION_LOADER)
}

fn standard_descriptors(thread: &Thread) -> Result<Vec<Object>> {
    STANDARD_DESCRIPTORS.iter().map(|field| static_object(thread, field)).collect()
}
