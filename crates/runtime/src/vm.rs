//! The one virtual machine of this process.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use classloader::{ClassPath, Image, Jdk};
use heap::Heap;
use parking_lot::{Condvar, Mutex};

use crate::thread::registry::THREADS;
use crate::{Interpreter, Known, Observer, Options, Platform, Threads, Universe};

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
    /// Spares work on classes that earlier runs have loaded.
    pub memo: Option<&'static dyn crate::ClassMemo>,
    /// Watches the run.
    pub observer: Option<&'static dyn Observer>,
}

impl Hooks {
    /// The part of the memo that has class files.
    pub fn class_files(&self) -> Option<&'static dyn classloader::ClassFileCache> {
        self.memo.map(|memo| memo as _)
    }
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
    pub threads: &'static Threads,
    /// The loaded classes.
    pub universe: &'static Universe,
    /// When the VM was created.
    pub started: Instant,
    /// Set when the library has been initialised, and the user's program is about to be loaded.
    pub booted: AtomicBool,
    /// What is remembered of past collections.
    pub pauses: crate::Pauses,
    /// Guards each class's step from linked to initialised, and tells waiting threads of it.
    pub(crate) initialization: (Mutex<()>, Condvar),
    pub(crate) hash_seed: u32,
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
        universe.install();
        VM.get_or_init(|| Self {
            boot_class_path: ClassPath::boot(&options.boot_class_path),
            patches: options.patches().map(|(module, path)| (module.to_owned(), ClassPath::boot(path))).collect(),
            options,
            jdk,
            image,
            heap,
            hooks,
            threads: &THREADS,
            universe,
            started: Instant::now(),
            booted: AtomicBool::new(false),
            pauses: Default::default(),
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
