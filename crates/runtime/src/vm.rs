//! The one virtual machine of this process.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use classloader::{ClassPath, Image, Jdk};
use heap::Heap;
use parking_lot::{Condvar, Mutex};

use crate::collector::Collector;
use crate::link::Constraints;
use crate::loader::Role;
use crate::object::{Globals, InternedStrings};
use crate::thread::WaitQueues;
use crate::{Class, Interpreter, Known, Loader, Module, Observer, Options, Platform, Root, Set, Threads};

static VM: OnceLock<Vm> = OnceLock::new();

/// The VM, which must have been [created](Vm::create).
#[inline]
pub fn vm() -> &'static Vm {
    VM.get().expect("the VM has been created")
}

/// The parts that other crates provide.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Runs bytecode.
    pub interpreter: &'static dyn Interpreter,
    /// Provides natives.
    pub platform: &'static dyn Platform,
    /// Watches the run.
    pub observer: Option<&'static dyn Observer>,
}

/// What belongs to this process.
pub struct Vm {
    /// The command line's settings.
    pub options: Options,
    /// The JDK whose library runs.
    pub jdk: Jdk,
    /// The JDK's classes.
    pub image: Image,
    /// `-Xbootclasspath/a`.
    pub boot_class_path: ClassPath,
    /// `--patch-module`: a module's name, and where its classes are looked for first.
    pub(crate) patches: Vec<(String, ClassPath)>,
    /// The Java heap.
    pub heap: Heap,
    /// The parts that other crates provide.
    pub hooks: Hooks,
    /// The attached threads.
    pub threads: Threads,
    /// The loaded classes.
    pub universe: &'static Universe,
    /// When the VM was created.
    pub started: Instant,
    /// Set when the library has been initialised, and the user's program is about to be loaded.
    pub booted: AtomicBool,
    /// What is remembered of past collections.
    pub pauses: crate::Pauses,
    pub(crate) globals: Globals,
    pub(crate) collector: Collector,
    pub(crate) dependents: crate::code::Dependents,
    pub(crate) wait_queues: WaitQueues,
    /// Guards each class's step from linked to initialised, and tells waiting threads of it.
    pub(crate) initialization: (Mutex<()>, Condvar),
    pub(crate) hash_seed: u32,
}

/// The loaded classes and all that hangs on them. It refers to nothing of the process, so it can be saved.
pub struct Universe {
    /// The bootstrap class loader.
    pub boot_loader: &'static Loader,
    /// The module `java.base`, which has classes before the library defines it.
    pub java_base: &'static Module,
    pub(crate) known: OnceLock<Known>,
    /// Every class that has not been unloaded, by address.
    pub(crate) classes: Mutex<Set<&'static Class>>,
    pub(crate) loaders: Mutex<Vec<&'static Loader>>,
    pub(crate) strings: InternedStrings,
    pub(crate) constraints: Constraints,
    /// The size of a `java.lang.Class` without statics, once that class is loaded.
    pub(crate) mirror_size: AtomicU32,
    /// Numbers modules and hidden classes.
    pub(crate) serial: AtomicU32,
    pub(crate) unloaded_classes: AtomicU32,
    /// Thrown when there is no room even for an `OutOfMemoryError`.
    pub(crate) last_resort_error: Root,
}

impl Universe {
    /// A universe without classes.
    pub fn empty() -> &'static Self {
        let boot_loader = Loader::create("'bootstrap'".into(), Role::Boot, 0);
        Box::leak(Box::new(Self {
            boot_loader,
            java_base: boot_loader.add_module(Module::new(1, Some("java.base".into()), boot_loader)),
            known: OnceLock::new(),
            classes: Mutex::default(),
            loaders: Mutex::new(vec![boot_loader]),
            strings: InternedStrings::default(),
            constraints: Constraints::default(),
            mirror_size: AtomicU32::new(0),
            serial: AtomicU32::new(2),
            unloaded_classes: AtomicU32::new(0),
            last_resort_error: Root::default(),
        }))
    }

    pub(crate) fn next_serial(&self) -> u32 {
        self.serial.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
    }

    /// The classes that are loaded now. They are safe to use until the next collection.
    pub fn classes(&self) -> Vec<&'static Class> {
        self.classes.lock().iter().copied().collect()
    }

    /// The class at `address`, unless it has been unloaded.
    pub fn class_at(&self, address: u32) -> Option<&'static Class> {
        self.classes.lock().get(&crate::class::ClassAddress(address)).copied()
    }

    /// How many classes have been unloaded.
    pub fn unloaded_classes(&self) -> u32 {
        self.unloaded_classes.load(std::sync::atomic::Ordering::Relaxed)
    }
}

impl Options {
    /// The settings for [`Heap::new`].
    pub fn heap(&self) -> heap::Options {
        heap::Options { max_bytes: self.max_heap, min_bytes: self.min_heap, stress: self.stress_interval.is_some() }
    }
}

impl Vm {
    /// Creates the process's VM. The caller then [registers](Threads::register) a thread and, unless the universe
    /// was saved earlier, calls [`Known::load`].
    pub fn create(options: Options, jdk: Jdk, image: Image, heap: Heap, universe: &'static Universe, hooks: Hooks) {
        VM.get_or_init(|| Self {
            boot_class_path: ClassPath::boot(&options.boot_class_path),
            patches: options.patches().map(|(module, path)| (module.to_owned(), ClassPath::boot(path))).collect(),
            options,
            jdk,
            image,
            heap,
            hooks,
            threads: Threads::default(),
            universe,
            started: Instant::now(),
            booted: AtomicBool::new(false),
            pauses: Default::default(),
            globals: Globals::default(),
            collector: Collector::default(),
            dependents: Default::default(),
            wait_queues: WaitQueues::default(),
            initialization: Default::default(),
            // As on HotSpot, a program's identity hashes repeat from run to run. They differ from saved ones.
            hash_seed: if universe.known.get().is_some() { 0x5bd1_e995 } else { 0 },
        });
    }

    /// The VM, if it has been created.
    pub fn get() -> Option<&'static Self> {
        VM.get()
    }

    /// The classes and fields that the runtime itself uses.
    #[inline]
    pub fn known(&self) -> &'static Known {
        self.universe.known.get().expect("the first classes have been loaded")
    }
}
