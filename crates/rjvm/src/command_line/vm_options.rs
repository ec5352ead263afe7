//! The options that set up the VM, one word each.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use super::flags::{self, Flags, parse_size};
use super::launcher_options::read_argfile;
use super::words::{split_assignment, strip_prefix};
use super::{Stream, UsageError};
use crate::{help, spelling};

const MIN_HEAP_SIZE: u64 = 2 << 20;
const STACK_SIZES: std::ops::RangeInclusive<u64> = 136 << 10..=1 << 30;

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

/// Options that cannot change what a program computes. Those that end with `:` or `=` take any value.
const WITHOUT_EFFECT: &str = "-Xint -Xmixed -Xcomp -Xbatch -Xnoclassgc -noclassgc -Xcheck:jni -Xdebug -Xfuture \
    -Xverify -Xverify:all -Xverify:remote -Xverify:none -verify -verifyremote -noverify -verbose:jni -verbose:module \
    -Xlog -Xlog: -Xloggc: --illegal-access=";

/// The classes that an `-ea` or `-da` is about.
#[derive(Clone, Debug, PartialEq)]
pub enum AssertionScope {
    /// Every class outside the boot loader.
    Application,
    /// The boot loader's classes.
    System,
    /// A package with its subpackages; empty for the unnamed package.
    Package(String),
    /// One class, by its binary name.
    Class(String),
}

/// How the VM is set up.
#[derive(Debug, Default)]
pub struct VmOptions {
    /// System properties from `-D`, `-cp` and the module options.
    pub properties: BTreeMap<OsString, OsString>,
    /// Each `-ea` (true) and `-da` (false), in order.
    pub assertions: Vec<(AssertionScope, bool)>,
    /// `--enable-preview`.
    pub enable_preview: bool,
    /// `--finalization=disabled`.
    pub finalization_disabled: bool,
    /// `-Xshare:off`: neither read nor write the start-up cache.
    pub sharing_disabled: bool,
    /// `-verbose:class`.
    pub verbose_class: bool,
    /// `-verbose:gc`.
    pub verbose_gc: bool,
    /// Sizes and `-XX:` flags.
    pub flags: Flags,
    /// What `RuntimeMXBean.getInputArguments` answers.
    pub input_arguments: Vec<OsString>,
    /// How often each of [`MODULE_OPTIONS`] was given.
    module_option_counts: [usize; MODULE_OPTIONS.len()],
}

impl VmOptions {
    pub(super) fn parse(words: Vec<OsString>) -> Result<Self, UsageError> {
        let mut all = Vec::new();
        for word in words {
            match strip_prefix(&word, "-XX:VMOptionsFile=") {
                Some(path) => all.extend(read_argfile(path)?),
                None => all.push(word),
            }
        }
        let last_setting = all.iter().rfind(|word| word.to_string_lossy().ends_with("IgnoreUnrecognizedVMOptions"));
        let ignore_unrecognized = last_setting.is_some_and(|word| strip_prefix(word, "-XX:+").is_some());

        let mut options = Self::default();
        for word in &all {
            if !options.apply(word)? && !ignore_unrecognized {
                return Err(unrecognized(&word.to_string_lossy()));
            }
        }
        options.check_sizes()?;
        all.retain(|word| strip_prefix(word, "-Djava.class.path=").is_none());
        options.input_arguments = all;
        Ok(options)
    }

    /// The value of a system property that an option set.
    pub fn property(&self, name: &str) -> Option<&OsStr> {
        self.properties.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// Sets a system property.
    pub fn set_property(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.properties.insert(name.into(), value.into());
    }

    /// Returns `false` if there is no such option.
    fn apply(&mut self, word: &OsStr) -> Result<bool, UsageError> {
        let text = word.to_string_lossy();
        refuse_agents(&text)?;
        if let Some(definition) = strip_prefix(word, "-D") {
            self.define(definition);
        } else if let Some(setting) = text.strip_prefix("-XX:") {
            return self.flags.set(setting);
        } else if let Some(path) = strip_prefix(word, "-Xbootclasspath/a:") {
            let appended = self.properties.entry("jdk.boot.class.path.append".into()).or_default();
            appended.extend([OsStr::new(if appended.is_empty() { "" } else { ":" }), path]);
        } else if let Some(assertion) = parse_assertion(&text) {
            self.assertions.push(assertion);
        } else {
            return Ok(self.apply_module_option(word) || self.apply_size(&text)? || self.apply_switch(&text));
        }
        Ok(true)
    }

    fn define(&mut self, definition: &OsStr) {
        let (name, value) = split_assignment(definition);
        let is_reserved = |option: &ModuleOption| strip_prefix(name, option.property.trim_end_matches('.')).is_some();
        if let Some(option) = MODULE_OPTIONS.iter().find(|option| is_reserved(option)) {
            let warning = format_args!("Warning: ignoring -D{}; use {} instead\n", name.display(), option.name);
            return crate::print(Stream::Stderr, warning);
        }
        self.set_property(name, value.unwrap_or_default());
    }

    fn apply_module_option(&mut self, word: &OsStr) -> bool {
        let (name, Some(value)) = split_assignment(word) else { return false };
        let Some(index) = MODULE_OPTIONS.iter().position(|option| name == option.name) else { return false };
        let mut property = MODULE_OPTIONS[index].property.to_owned();
        if property.ends_with('.') {
            property += &self.module_option_counts[index].to_string();
            self.module_option_counts[index] += 1;
        }
        self.set_property(property, value);
        true
    }

    fn apply_size(&mut self, option: &str) -> Result<bool, UsageError> {
        let Some((name, value)) = option.split_at_checked("-Xmx".len()) else { return Ok(false) };
        let (size, what) = match name {
            "-Xmx" => (&mut self.flags.max_heap_size, "maximum heap size"),
            "-Xms" => (&mut self.flags.initial_heap_size, "initial heap size"),
            "-Xss" => (&mut self.flags.thread_stack_size, "thread stack size"),
            "-Xmn" => (&mut None, "initial young generation size"),
            _ => return Ok(false),
        };
        *size = Some(parse_size(value).ok_or_else(|| {
            let hint = format!("a size is a whole number with k, m or g, and no space before it, as in {name}16m");
            UsageError::vm(format!("Invalid {what}: {option}")).with_hint(hint)
        })?);
        Ok(true)
    }

    fn apply_switch(&mut self, option: &str) -> bool {
        match option.split_once('=').unwrap_or((option, "")) {
            ("--enable-preview", "") => self.enable_preview = true,
            ("--finalization", mode @ ("enabled" | "disabled")) => self.finalization_disabled = mode == "disabled",
            ("--illegal-native-access", mode) => self.set_property("jdk.module.illegal.native.access", mode),
            ("--sun-misc-unsafe-memory-access", mode @ ("allow" | "warn" | "debug" | "deny")) => {
                self.set_property("sun.misc.unsafe.memory.access", mode);
            }
            ("-Xshare:off" | "-Xshare:auto" | "-Xshare:on", "") => self.sharing_disabled = option == "-Xshare:off",
            ("-verbose" | "-verbose:class", "") | ("-Xlog:class+load", "" | "info") => self.verbose_class = true,
            ("-verbose:gc", "") | ("-Xlog:gc" | "-Xlog:gc*", "" | "info") => self.verbose_gc = true,
            ("-Xrs", "") => self.flags.reduce_signal_usage = true,
            _ => {
                let matches =
                    |known: &str| option == known || (known.ends_with([':', '=']) && option.starts_with(known));
                return WITHOUT_EFFECT.split_whitespace().any(matches);
            }
        }
        true
    }

    fn check_sizes(&mut self) -> Result<(), UsageError> {
        let Flags { max_heap_size, initial_heap_size, thread_stack_size, .. } = &mut self.flags;
        // Zero asks for the default.
        initial_heap_size.take_if(|size| *size == 0);
        thread_stack_size.take_if(|size| *size == 0);
        if max_heap_size.is_some_and(|size| size < MIN_HEAP_SIZE) {
            let hint = "a size without k, m or g is in bytes; the least is -Xmx2m";
            return Err(UsageError::vm("Too small maximum heap").with_hint(hint));
        }
        if initial_heap_size.zip(*max_heap_size).is_some_and(|(initial, max)| initial > max) {
            return Err(UsageError::vm("Initial heap size set to a larger value than the maximum heap size"));
        }
        if thread_stack_size.is_some_and(|size| !STACK_SIZES.contains(&size)) {
            return Err(UsageError::vm("Invalid thread stack size").with_hint("give one from -Xss136k to -Xss1g"));
        }
        Ok(())
    }
}

fn parse_assertion(option: &str) -> Option<(AssertionScope, bool)> {
    let (name, scope) = option.split_once(':').unwrap_or((option, ""));
    let enabled = match name {
        "-ea" | "-enableassertions" => true,
        "-da" | "-disableassertions" => false,
        "-esa" | "-enablesystemassertions" if scope.is_empty() => return Some((AssertionScope::System, true)),
        "-dsa" | "-disablesystemassertions" if scope.is_empty() => return Some((AssertionScope::System, false)),
        _ => return None,
    };
    let scope = match scope.strip_suffix("...") {
        Some(package) => AssertionScope::Package(package.to_owned()),
        None if scope.is_empty() => AssertionScope::Application,
        None => AssertionScope::Class(scope.to_owned()),
    };
    Some((scope, enabled))
}

fn refuse_agents(option: &str) -> Result<(), UsageError> {
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| option.starts_with(prefix));
    if starts_with_any(&["-agentlib:jdwp", "-Xrunjdwp"]) {
        let error = UsageError::unsupported(option, "JDWP, the protocol of Java debuggers");
        Err(error.with_hint("--step walks through a program in the terminal"))
    } else if starts_with_any(&["-javaagent:"]) {
        Err(UsageError::unsupported(option, "Java agents (java.lang.instrument)"))
    } else if starts_with_any(&["-agentlib:", "-agentpath:", "-Xrun"]) {
        Err(UsageError::unsupported(option, "JVMTI agents"))
    } else {
        Ok(())
    }
}

fn unrecognized(option: &str) -> UsageError {
    if let Some(setting) = option.strip_prefix("-XX:") {
        return flags::unrecognized(setting);
    }
    let name = option.split('=').next().unwrap_or(option);
    let hint = match spelling::closest(name, help::option_names()) {
        Some(known) if known == name => format!("`rjvm --help` and `rjvm -X` show how {known} is written"),
        Some(known) => format!("did you mean {known}?"),
        None => "`rjvm --help` lists the options; those for the program go after its class or jar".to_owned(),
    };
    UsageError::vm(format!("Unrecognized option: {option}")).with_hint(hint)
}
