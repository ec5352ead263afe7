//! What the VM's options have set so far.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::heap_size::HeapFlags;
use crate::{crash, logging};

/// The state of reading the VM's options.
#[derive(Default)]
pub struct Settings {
    pub vm: runtime::Options,
    pub process: ProcessOptions,
    pub heap: HeapFlags,
    pub verification: Verification,
    /// `-Xloggc:`.
    pub gc_log_file: Option<OsString>,
    /// The last setting of each `-XX:` flag, such as `+UseSerialGC`, by the flag's name.
    pub flags: BTreeMap<&'static str, String>,
}

impl Settings {
    /// Whether a flag was last switched on or off, if it was given.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.flags.get(name).map(|setting| setting.starts_with('+'))
    }
}

/// Those of the VM's options that the launcher carries out.
#[derive(Debug, Default)]
pub struct ProcessOptions {
    /// `-Xlog`, and its older forms.
    pub log: logging::Configuration,
    /// What happens on a crash.
    pub crash: crash::Options,
    /// `-XX:-MaxFDLimit`.
    pub keeps_open_file_limit: bool,
    /// `-Dcom.sun.management…`, or `-XX:+ManagementServer`.
    pub starts_management_agent: bool,
    /// What `-XX:+PrintVMOptions` and `-XX:+PrintCommandLineFlags` print.
    pub echo: String,
}

/// The classes that `-Xverify` asks to have verified.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Verification {
    None,
    /// Those outside the boot loader.
    #[default]
    Remote,
    All,
}
