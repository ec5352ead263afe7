//! What the command line asks of the VM.

use std::ffi::OsString;

/// The settings of one run.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-Xmx`.
    pub max_heap: Option<usize>,
    /// `-Xms`.
    pub min_heap: usize,
    /// `-Xss`.
    pub stack_size: usize,
    /// Collects at every so many allocations, to find references that the collector is not shown.
    pub stress_interval: Option<u32>,
    /// Checks the heap after each collection.
    pub verify_heap: bool,
    /// Whether `System.gc` collects.
    pub explicit_gc: bool,
    /// Whether classes outside the boot loader are verified.
    pub verify: bool,
    /// `--enable-preview`.
    pub enable_preview: bool,
    /// `-verbose:class`.
    pub verbose_class: bool,
    /// `-verbose:gc`.
    pub verbose_gc: bool,
    /// Whether the start-up cache may be used.
    pub share: bool,
    /// `-Xbootclasspath/a`.
    pub boot_class_path: OsString,
    /// System properties in command-line order, `java.class.path` and `jdk.module.*` among them. The last wins.
    pub properties: Vec<(OsString, OsString)>,
    /// `-ea` and `-da` without a scope.
    pub user_assertions: bool,
    /// `-esa` and `-dsa`.
    pub system_assertions: bool,
    /// `-ea:` and `-da:` in order. A scope is a class, or a package followed by `...`.
    pub scoped_assertions: Vec<(String, bool)>,
    /// The VM's arguments as they were typed, for `RuntimeMXBean.getInputArguments`.
    pub arguments: Vec<OsString>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_heap: None,
            min_heap: 0,
            stack_size: 1 << 20,
            stress_interval: None,
            verify_heap: false,
            explicit_gc: true,
            verify: true,
            enable_preview: false,
            verbose_class: false,
            verbose_gc: false,
            share: true,
            boot_class_path: OsString::new(),
            properties: Vec::new(),
            user_assertions: false,
            system_assertions: false,
            scoped_assertions: Vec::new(),
            arguments: Vec::new(),
        }
    }
}
