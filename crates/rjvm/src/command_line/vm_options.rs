//! The options that set up the VM, one word each.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use runtime::{LogTopic, Options};

use super::flags::{self, parse_size};
use super::launcher_options::{CLASS_PATH, read_argfile};
use super::settings::{ProcessOptions, Settings, Verification};
use super::words::{split_assignment, strip_prefix, with_prefix};
use super::{UsageError, log_options};
use crate::console::{Stream, print};
use crate::{help, suggestion};

const STACK_SIZES: std::ops::RangeInclusive<usize> = 136 << 10..=1 << 30;

/// An option of the module system. The JDK's Java code reads it from a system property.
pub struct ModuleOption {
    pub name: &'static str,
    /// If it ends with a dot, the option can be repeated and each use is numbered from 0.
    property: &'static str,
    /// The end of the message for a missing value.
    pub requires: &'static str,
}

const A_PATH: &str = "module path specification";
const MODULES: &str = "modules to be specified";

pub const MODULE_OPTIONS: [ModuleOption; 9] = [
    ModuleOption { name: "--module-path", property: "jdk.module.path", requires: A_PATH },
    ModuleOption { name: "--upgrade-module-path", property: "jdk.module.upgrade.path", requires: A_PATH },
    ModuleOption { name: "--limit-modules", property: "jdk.module.limitmods", requires: MODULES },
    ModuleOption { name: "--add-modules", property: "jdk.module.addmods.", requires: MODULES },
    ModuleOption { name: "--add-reads", property: "jdk.module.addreads.", requires: MODULES },
    ModuleOption { name: "--add-exports", property: "jdk.module.addexports.", requires: MODULES },
    ModuleOption { name: "--add-opens", property: "jdk.module.addopens.", requires: MODULES },
    ModuleOption { name: "--patch-module", property: "jdk.module.patch.", requires: MODULES },
    ModuleOption { name: "--enable-native-access", property: "jdk.module.enable.native.access.", requires: MODULES },
];

/// Options that only tune HotSpot, or that it ignores too.
const WITHOUT_EFFECT: [&str; 7] = ["-Xint", "-Xmixed", "-Xcomp", "-Xnoclassgc", "-noclassgc", "-Xdebug", "-Xnoagent"];
/// The same, with a value after them.
const PREFIXES_WITHOUT_EFFECT: [&str; 3] = ["-Xmaxjitcodesize", "-Xoss", "--illegal-access="];

/// The starts of the options that ask for what rjvm lacks.
const UNSUPPORTED: [(&str, &str); 10] = [
    ("-agentlib:jdwp", JDWP),
    ("-Xrunjdwp", JDWP),
    ("-javaagent:", "Java agents (java.lang.instrument)"),
    ("-agentlib:", "JVMTI agents"),
    ("-agentpath:", "JVMTI agents"),
    ("-Xrun", "JVMTI agents"),
    ("-Xcheck:jni", "checks of JNI code"),
    ("-verbose:jni", "logging JNI"),
    ("-verbose:module", "logging modules"),
    ("-Xshare:dump", "writing HotSpot's class archives"),
];
const JDWP: &str = "JDWP, the protocol of Java debuggers";

/// Reads all of the VM's options, in the order in which they count. The files that they name are added to `argfiles`.
pub fn parse(words: Vec<OsString>, argfiles: &mut Vec<PathBuf>) -> Result<(Options, ProcessOptions), UsageError> {
    let mut read = |path: &OsStr| {
        argfiles.push(path.into());
        read_argfile(path)
    };
    let mut options = Vec::new();
    for word in words {
        match strip_prefix(&word, "-XX:VMOptionsFile=") {
            Some(path) => options.extend(read(path)?),
            None => options.push(word),
        }
    }
    // The file has flags without their `-XX:`, and all other options win over it.
    let flags_file = options.iter().rev().find_map(|word| strip_prefix(word, "-XX:Flags="));
    let flags_from_file = flags_file.map(read).transpose()?.unwrap_or_default();
    let all: Vec<_> = flags_from_file.iter().map(|flag| with_prefix("-XX:", flag)).chain(options.clone()).collect();

    let mut parser = VmParser::default();
    let mut first_unknown = None;
    for word in &all {
        if !parser.apply(word)? {
            first_unknown.get_or_insert(word);
        }
    }
    if let Some(word) = first_unknown.filter(|_| parser.settings.switch("IgnoreUnrecognizedVMOptions") != Some(true)) {
        return Err(unrecognized(&word.to_string_lossy()));
    }
    parser.finish()?;
    let mut settings = parser.settings;
    settings.process.echo = echo(&settings, &all);
    options.retain(|word| strip_prefix(word, CLASS_PATH).is_none());
    settings.vm.arguments = [flags_from_file, options].concat();
    Ok((settings.vm, settings.process))
}

/// What `-XX:+PrintVMOptions` and `-XX:+PrintCommandLineFlags` ask for.
fn echo(settings: &Settings, options: &[OsString]) -> String {
    let mut text = String::new();
    if settings.switch("PrintVMOptions") == Some(true) {
        let flags = options.iter().filter_map(|option| strip_prefix(option, "-XX:"));
        text.extend(flags.map(|flag| format!("VM option '{}'\n", flag.display())));
    }
    if settings.switch("PrintCommandLineFlags") == Some(true) {
        let mut flags = settings.flags.clone();
        let max_heap = settings.vm.max_heap.unwrap_or_else(heap::default_max_heap);
        flags.insert("MaxHeapSize", format!("MaxHeapSize={max_heap}"));
        text.extend(flags.values().map(|flag| format!("-XX:{flag} ")));
        text.push('\n');
    }
    text
}

#[derive(Default)]
struct VmParser {
    settings: Settings,
    /// How often each of [`MODULE_OPTIONS`] was given.
    module_option_counts: [usize; MODULE_OPTIONS.len()],
}

impl VmParser {
    /// Returns `false` if there is no such option.
    fn apply(&mut self, word: &OsStr) -> Result<bool, UsageError> {
        let text = word.to_string_lossy();
        check_supported(&text)?;
        if let Some(definition) = strip_prefix(word, "-D") {
            self.define(definition);
        } else if let Some(setting) = strip_prefix(word, "-XX:") {
            return flags::apply(&mut self.settings, setting);
        } else if let Some(path) = strip_prefix(word, "-Xbootclasspath/a:") {
            let vm = &mut self.settings.vm;
            let separator = if vm.boot_class_path.is_empty() { "" } else { ":" };
            vm.boot_class_path.extend([OsStr::new(separator), path]);
            vm.set_property("jdk.boot.class.path.append", vm.boot_class_path.clone());
        } else if let Some(file) = strip_prefix(word, "-Xloggc:") {
            self.settings.gc_log_file = Some(file.to_owned());
        } else if let Some(rest) = strip_prefix(word, "-Xlog").filter(|_| text == "-Xlog" || text.starts_with("-Xlog:"))
        {
            log_options::apply(&mut self.settings.process.log, rest)?;
        } else {
            let is_known = self.apply_module_option(word) || self.apply_assertions(&text) || self.apply_switch(&text);
            return Ok(is_known || is_free_ratio(&text)? || self.apply_size(&text)?);
        }
        Ok(true)
    }

    fn define(&mut self, definition: &OsStr) {
        let (name, value) = split_assignment(definition);
        let is_reserved = |option: &ModuleOption| strip_prefix(name, option.property.trim_end_matches('.')).is_some();
        if let Some(option) = MODULE_OPTIONS.iter().find(|option| is_reserved(option)) {
            let warning = format_args!("Warning: ignoring -D{}; use {} instead\n", name.display(), option.name);
            return print(Stream::Stderr, warning);
        }
        self.settings.process.starts_management_agent |= strip_prefix(name, "com.sun.management").is_some();
        self.settings.vm.set_property(name, value.unwrap_or_default());
    }

    fn apply_module_option(&mut self, word: &OsStr) -> bool {
        let (name, Some(value)) = split_assignment(word) else { return false };
        let Some(index) = MODULE_OPTIONS.iter().position(|option| name == option.name) else { return false };
        let mut property = MODULE_OPTIONS[index].property.to_owned();
        if property.ends_with('.') {
            property += &self.module_option_counts[index].to_string();
            self.module_option_counts[index] += 1;
        }
        self.settings.vm.set_property(property, value);
        true
    }

    fn apply_assertions(&mut self, option: &str) -> bool {
        let enabled = option.starts_with("-e");
        match option.split_once(':').unwrap_or((option, "")) {
            ("-ea" | "-enableassertions" | "-da" | "-disableassertions", scope) => match scope {
                "" => self.settings.vm.user_assertions = enabled,
                _ => self.settings.vm.scoped_assertions.push((scope.to_owned(), enabled)),
            },
            ("-esa" | "-enablesystemassertions" | "-dsa" | "-disablesystemassertions", "") => {
                self.settings.vm.system_assertions = enabled;
            }
            _ => return false,
        }
        true
    }

    fn apply_switch(&mut self, option: &str) -> bool {
        let Settings { vm, process, verification, .. } = &mut self.settings;
        match option.split_once('=').unwrap_or((option, "")) {
            ("--enable-preview", "") => vm.enable_preview = true,
            ("--finalization", mode @ ("enabled" | "disabled")) => vm.finalization = mode == "enabled",
            ("--illegal-native-access", mode) => vm.set_property("jdk.module.illegal.native.access", mode),
            ("--sun-misc-unsafe-memory-access", mode @ ("allow" | "warn" | "debug" | "deny")) => {
                vm.set_property("sun.misc.unsafe.memory.access", mode);
            }
            ("-Xshare:off" | "-Xshare:auto" | "-Xshare:on", "") => vm.share = option != "-Xshare:off",
            ("-verbose" | "-verbose:class", "") => {
                process.log.add_to_stdout(LogTopic::ClassLoad);
                process.log.add_to_stdout(LogTopic::ClassUnload);
            }
            ("-verbose:gc", "") => process.log.add_to_stdout(LogTopic::Gc),
            ("-Xverify:none" | "-noverify", "") => *verification = Verification::None,
            ("-Xverify:remote" | "-verifyremote", "") => *verification = Verification::Remote,
            ("-Xverify" | "-Xverify:all" | "-verify" | "-Xfuture", "") => *verification = Verification::All,
            ("-Xbatch", "") => vm.optimizes_in_background = false,
            ("-Xrs", "") => vm.handle_signals = false,
            _ => {
                return WITHOUT_EFFECT.contains(&option)
                    || PREFIXES_WITHOUT_EFFECT.iter().any(|prefix| option.starts_with(prefix));
            }
        }
        true
    }

    fn apply_size(&mut self, option: &str) -> Result<bool, UsageError> {
        let Some((name, value)) = option.split_at_checked("-Xmx".len()) else { return Ok(false) };
        let size = |what: &str| {
            let hint = format!("a size is a whole number with k, m or g, and no space before it, as in {name}16m");
            parse_size(value).ok_or_else(|| UsageError::vm(format!("Invalid {what}: {option}")).with_hint(hint))
        };
        let Settings { vm, heap, .. } = &mut self.settings;
        match name {
            "-Xmx" => heap.max = Some(size("maximum heap size")?),
            "-Xms" => {
                heap.initial = size("initial heap size")?;
                heap.min = heap.initial;
            }
            "-Xss" => vm.stack_size = size("thread stack size")?,
            "-Xmn" => {
                // This only tunes the collector, so it is checked and dropped.
                size("initial young generation size")?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Settles what depends on more than one option.
    fn finish(&mut self) -> Result<(), UsageError> {
        flags::check_supported(&self.settings)?;
        flags::finish(&mut self.settings);
        if self.settings.process.starts_management_agent {
            self.apply_module_option("--add-modules=jdk.management.agent".as_ref());
        }
        let Settings { vm, heap, verification, .. } = &mut self.settings;
        heap.apply(vm)?;
        if vm.stack_size == 0 {
            vm.stack_size = Options::default().stack_size;
        }
        if !STACK_SIZES.contains(&vm.stack_size) {
            return Err(UsageError::vm("Invalid thread stack size").with_hint("give one from -Xss136k to -Xss1g"));
        }
        vm.asks_not_to_verify = *verification == Verification::None;
        // The JDK's own classes pass, so verifying the boot loader's matters only where the user adds to them.
        let adds_boot_classes = !vm.boot_class_path.is_empty() || vm.property("jdk.module.patch.0").is_some();
        if *verification == Verification::All && adds_boot_classes {
            let feature = "verifying the classes of -Xbootclasspath/a and --patch-module";
            return Err(UsageError::unsupported("-Xverify:all", feature).with_hint("`rjvm --inspect --verify` does"));
        }
        Ok(())
    }
}

/// `-Xminf` and `-Xmaxf`, which only tune how the heap grows.
fn is_free_ratio(option: &str) -> Result<bool, UsageError> {
    let Some((name @ ("-Xminf" | "-Xmaxf"), ratio)) = option.split_at_checked("-Xminf".len()) else { return Ok(false) };
    if ratio.parse().is_ok_and(|ratio: f64| (0.0..=1.0).contains(&ratio)) {
        return Ok(true);
    }
    let error = UsageError::vm(format!("Bad {} heap free percentage size: {option}", &name[2..5]));
    Err(error.with_hint(format!("give a number from 0 to 1, as in {name}0.4")))
}

fn check_supported(option: &str) -> Result<(), UsageError> {
    match UNSUPPORTED.iter().find(|(start, _)| option.starts_with(start)) {
        Some(&(_, JDWP)) => {
            Err(UsageError::unsupported(option, JDWP).with_hint("--step walks through a program in the terminal"))
        }
        Some((_, feature)) => Err(UsageError::unsupported(option, feature)),
        None => Ok(()),
    }
}

fn unrecognized(option: &str) -> UsageError {
    if let Some(setting) = option.strip_prefix("-XX:") {
        return flags::unrecognized(setting);
    }
    let name = option.split('=').next().unwrap_or(option);
    let hint = match suggestion::closest(name, help::option_names()) {
        Some(known) if known == name => format!("`rjvm --help` and `rjvm -X` show how {known} is written"),
        Some(known) => format!("did you mean {known}?"),
        None => "`rjvm --help` lists the options; those for the program go after its class or jar".to_owned(),
    };
    UsageError::vm(format!("Unrecognized option: {option}")).with_hint(hint)
}
