//! All loaded classes, loaders and modules together.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;

use super::ClassAddress;
use super::constraints::Constraints;
use super::loader::Role;
use crate::reference::interned::InternedStrings;
use crate::{Class, Known, Loader, Module, Root, Set};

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

    /// The class at `address`, if there is one that stays loaded as long as `user` does.
    pub fn class_for(&self, user: &Class, address: u32) -> Option<&'static Class> {
        self.class_at(address).filter(|class| class.outlives(user))
    }

    /// The class at `address`, unless it has been unloaded. It is good until the next collection.
    pub(crate) fn class_at(&self, address: u32) -> Option<&'static Class> {
        self.classes.lock().get(&ClassAddress(address)).copied()
    }

    /// How many classes are loaded, not counting array classes.
    pub fn class_count(&self) -> usize {
        self.classes.lock().iter().filter(|class| !class.is_array()).count()
    }

    /// How many classes have been unloaded.
    pub fn unloaded_classes(&self) -> u32 {
        self.unloaded_classes.load(std::sync::atomic::Ordering::Relaxed)
    }
}

static CURRENT: OnceLock<&'static Universe> = OnceLock::new();

/// The universe of this process.
#[inline]
pub(crate) fn universe() -> &'static Universe {
    CURRENT.get().expect("the VM has been created")
}

impl Universe {
    /// Makes this the [`universe`].
    pub(crate) fn install(&'static self) {
        CURRENT.get_or_init(|| self);
    }
}
