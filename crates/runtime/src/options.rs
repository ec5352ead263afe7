//! What the command line asks of the VM.

use std::ffi::{OsStr, OsString};

use os::resources::Scope;

use crate::{Log, OutOfMemoryActions};

/// The settings of one run.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-Xmx`.
    pub max_heap: Option<usize>,
    /// `-Xms`.
    pub min_heap: usize,
    /// `-XX:MaxMetaspaceSize`.
    pub max_metaspace: Option<usize>,
    /// `-Xss`.
    pub stack_size: usize,
    /// Collects at every so many allocations, to find references that the collector is not shown.
    pub stress_interval: Option<u32>,
    /// How often a method is called before it is optimised. A loop must turn a few times as often.
    pub hot_threshold: u32,
    /// Whether hot code is made on a thread of its own, where there is a processor for that.
    pub optimizes_in_background: bool,
    /// Whether to leave hot code at every chance, and to drop code at random, to test that.
    pub stress_leaving: bool,
    /// Checks the heap after each collection.
    pub verify_heap: bool,
    /// Whether `System.gc` collects.
    pub explicit_gc: bool,
    /// `--finalization`.
    pub finalization: bool,
    /// What is done at the first `OutOfMemoryError`.
    pub on_out_of_memory: OutOfMemoryActions,
    /// Whether a `NullPointerException` says what was null.
    pub helpful_null_pointers: bool,
    /// False for `-Xrs`, which leaves signals at their default actions.
    pub handle_signals: bool,
    /// `-XX:ActiveProcessorCount`.
    pub processors: Option<usize>,
    /// Whose limits on memory and processors count: `-XX:-UseContainerSupport` leaves out the container's.
    pub resource_scope: Scope,
    /// The most frames that an exception records.
    pub max_stack_trace_depth: usize,
    /// `-noverify`. The interpreter relies on verified types, so this only makes a `VerifyError` say so.
    pub asks_not_to_verify: bool,
    /// `--enable-preview`.
    pub enable_preview: bool,
    /// Takes the reports for `-Xlog` and `-verbose`.
    pub log: Option<&'static dyn Log>,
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

impl Options {
    /// The value that the command line gives a system property.
    pub fn property(&self, name: &str) -> Option<&OsStr> {
        self.properties.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_os_str())
    }

    /// The module and the path of each `--patch-module`.
    pub(crate) fn patches(&self) -> impl Iterator<Item = (&str, &str)> {
        let patches =
            self.properties.iter().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"jdk.module.patch."));
        patches.filter_map(|(_, patch)| patch.to_str()?.split_once('='))
    }

    /// Sets a system property.
    pub fn set_property(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.properties.push((name.into(), value.into()));
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_heap: None,
            min_heap: 0,
            max_metaspace: None,
            stack_size: 1 << 20,
            stress_interval: None,
            hot_threshold: 400,
            optimizes_in_background: true,
            stress_leaving: false,
            verify_heap: false,
            explicit_gc: true,
            finalization: true,
            on_out_of_memory: OutOfMemoryActions::default(),
            helpful_null_pointers: true,
            handle_signals: true,
            processors: None,
            resource_scope: Scope::Container,
            max_stack_trace_depth: 1024,
            asks_not_to_verify: false,
            enable_preview: false,
            log: None,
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
