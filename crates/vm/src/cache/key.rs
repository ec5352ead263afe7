//! Which runs can share a snapshot.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::OnceLock;

use classloader::Jdk;
use natives::processor_count;
use os::process::EXECUTABLE;
use runtime::{LogTopic, Options};

use super::process_state::PERSONAL_PROPERTIES;
use super::store::file_identity;

/// A smaller heap is left to the program alone.
const SMALLEST_HEAP: usize = 8 << 20;

/// The library reads no property with another beginning while it boots.
const LIBRARY_PREFIXES: [&str; 9] = ["java.", "jdk.", "sun.", "user.", "os.", "file.", "line.", "path.", "native."];

/// Properties that are read after booting, or by the part of it that every run repeats.
const LATE_PROPERTIES: [&str; 12] = [
    "java.awt.",
    "java.locale.providers",
    "java.net.prefer",
    "java.security.egd",
    "java.util.concurrent.",
    "java.util.logging.",
    "sun.java.command",
    "sun.java.launcher",
    "sun.nio.MaxDirectMemorySize",
    "sun.stderr.encoding",
    "sun.stdout.encoding",
    "user.timezone",
];

/// Properties that shape the booted library, and are common enough to have a snapshot for each value.
const SETTINGS: [&str; 3] = ["file.encoding", "user.country", "user.language"];

/// The module options. With no module path they concern only the JDK's modules, and have a snapshot for each choice.
const MODULE_SETTINGS: [&str; 9] = [
    "jdk.module.main",
    "jdk.module.addexports.",
    "jdk.module.addmods.",
    "jdk.module.addopens.",
    "jdk.module.addreads.",
    "jdk.module.enable.native.access.",
    "jdk.module.illegal.native.access",
    "jdk.module.limitmods",
    "sun.java.launcher.mode",
];

pub(super) fn is_module_setting(property: &OsStr) -> bool {
    property.to_str().is_some_and(|name| MODULE_SETTINGS.iter().any(|start| name.starts_with(start)))
}

/// How far a snapshot's VM has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stage {
    /// Classes of `java.base` are loaded and lowered, but no Java code has run.
    Loaded,
    /// The library has booted.
    Booted,
}

impl Stage {
    /// The last stage up to which a run with `options` is like any other.
    pub fn furthest_for(options: &Options) -> Option<Self> {
        let names = || options.properties.iter().map(|(name, _)| name.to_string_lossy());
        let changes_loading = !options.share
            || [LogTopic::ClassLoad, LogTopic::ClassInit].into_iter().any(|topic| options.log_for(topic).is_some())
            || log::log_enabled!(log::Level::Debug)
            || options.max_heap.is_some_and(|bytes| bytes < SMALLEST_HEAP)
            || !options.finalization
            || options.stress_leaving
            || options.hot_threshold != Options::default().hot_threshold
            || names().any(|name| name.starts_with("jdk.module.patch."));
        let changes_boot = options.system_assertions
            || !options.scoped_assertions.is_empty()
            || !options.boot_class_path.is_empty()
            // The library refuses such a directory when it first needs one, which a warmed-up library may never do.
            || options.property("user.dir").is_some_and(|directory| Path::new(directory).is_relative())
            || names().any(|name| changes_boot(&name));
        (!changes_loading).then_some(if changes_boot { Self::Loaded } else { Self::Booted })
    }
}

fn changes_boot(property: &str) -> bool {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| property.starts_with(prefix));
    starts_with_any(&LIBRARY_PREFIXES)
        && !starts_with_any(&LATE_PROPERTIES)
        && !is_module_setting(property.as_ref())
        && !SETTINGS.contains(&property)
        && !PERSONAL_PROPERTIES.contains(&property)
}

/// All that a snapshot depends on.
pub(super) struct Key {
    /// What the recorder is told: the JDK's home, and then `name=value` for each setting of a booted library.
    pub arguments: Vec<OsString>,
    /// The recorder's variables for the locale.
    pub environment: Vec<(&'static str, OsString)>,
    /// Stands for those, and for the builds of rjvm and of the JDK.
    pub digest: u128,
}

impl Key {
    /// `None` if the executable or the JDK cannot be examined.
    pub fn new(stage: Stage, options: &Options, jdk: &Jdk) -> Option<Self> {
        let (mut arguments, mut environment) = (vec![jdk.home().into()], Vec::new());
        if stage == Stage::Booted {
            arguments.push(format!("processors={}", processor_count(options)).into());
            arguments.push(format!("preview={}", options.enable_preview).into());
            let given = |name: &&str| Some([name.as_ref(), options.property(name)?].join(OsStr::new("=")));
            arguments.extend(SETTINGS.iter().filter_map(given));
            let modules = options.properties.iter().filter(|(name, _)| is_module_setting(name));
            arguments.extend(modules.map(|(name, value)| [name.as_os_str(), value].join(OsStr::new("="))));
            environment = locale();
        }
        Some(Self { digest: digest(jdk, (&arguments, &environment))?, arguments, environment })
    }

    /// The inverse of [`Self::arguments`].
    pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Option<(Stage, Options, Jdk)> {
        let jdk = Jdk::find(Some(arguments.next()?.as_ref())).ok()?;
        let (mut stage, mut options) = (Stage::Loaded, Options::default());
        for setting in arguments {
            stage = Stage::Booted;
            match setting.to_str()?.split_once('=')? {
                ("processors", count) => options.processors = Some(count.parse().ok()?),
                ("preview", is_enabled) => options.enable_preview = is_enabled.parse().ok()?,
                (name, value) => options.set_property(name, value),
            }
        }
        Some((stage, options, jdk))
    }
}

/// A name for a file that depends on `details`, and on the builds of rjvm and of the JDK.
pub(super) fn digest(jdk: &Jdk, details: impl Hash) -> Option<u128> {
    // The files may be replaced while the process runs, so the first look at them counts.
    static BUILDS: OnceLock<Option<(String, String)>> = OnceLock::new();
    let identity = |path: &Path| fs::metadata(path).ok().as_ref().map(file_identity);
    let builds = BUILDS.get_or_init(|| identity(EXECUTABLE.as_ref()).zip(identity(&jdk.image_path()))).as_ref()?;
    let half = |which: u8| {
        let mut hasher = DefaultHasher::new();
        (which, builds, jdk.version(), &details).hash(&mut hasher);
        u128::from(hasher.finish())
    };
    Some(half(0) << 64 | half(1))
}

/// The locales from which `libjava` will derive the language and the encodings.
fn locale() -> Vec<(&'static str, OsString)> {
    let search_path = std::env::var_os("LOCPATH").map(|path| ("LOCPATH", path));
    os::process::locale_names().into_iter().chain(search_path).collect()
}
