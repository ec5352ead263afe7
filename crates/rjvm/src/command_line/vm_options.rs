//! The options that set up the VM, one word each.

use std::ffi::{OsStr, OsString};

use runtime::Options;

use super::flags::{self, parse_size};
use super::launcher_options::{CLASS_PATH, read_argfile};
use super::words::{split_assignment, strip_prefix};
use super::{Stream, UsageError};
use crate::{help, spelling};

const MIN_HEAP_SIZE: usize = 2 << 20;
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

/// Options that cannot change what a program computes. Those that end with `:` or `=` take any value.
const WITHOUT_EFFECT: &str = "-Xint -Xmixed -Xcomp -Xbatch -Xnoclassgc -noclassgc -Xcheck:jni -Xdebug -Xfuture \
    -Xverify -Xverify:all -Xverify:remote -Xverify:none -verify -verifyremote -noverify -verbose:jni -verbose:module \
    -Xlog -Xlog: -Xloggc: --illegal-access=";

/// Reads all of the VM's options, in the order in which they count.
pub fn parse(words: Vec<OsString>) -> Result<Options, UsageError> {
    let mut all = Vec::new();
    for word in words {
        match strip_prefix(&word, "-XX:VMOptionsFile=") {
            Some(path) => all.extend(read_argfile(path)?),
            None => all.push(word),
        }
    }
    let last_setting = all.iter().rfind(|word| word.to_string_lossy().ends_with("IgnoreUnrecognizedVMOptions"));
    let ignore_unrecognized = last_setting.is_some_and(|word| strip_prefix(word, "-XX:+").is_some());

    let mut parser = Parser::default();
    for word in &all {
        if !parser.apply(word)? && !ignore_unrecognized {
            return Err(unrecognized(&word.to_string_lossy()));
        }
    }
    parser.check_sizes()?;
    all.retain(|word| strip_prefix(word, CLASS_PATH).is_none());
    Ok(Options { arguments: all, ..parser.options })
}

#[derive(Default)]
struct Parser {
    options: Options,
    /// How often each of [`MODULE_OPTIONS`] was given.
    module_option_counts: [usize; MODULE_OPTIONS.len()],
}

impl Parser {
    /// Returns `false` if there is no such option.
    fn apply(&mut self, word: &OsStr) -> Result<bool, UsageError> {
        let text = word.to_string_lossy();
        refuse_agents(&text)?;
        if let Some(definition) = strip_prefix(word, "-D") {
            self.define(definition);
        } else if let Some(setting) = text.strip_prefix("-XX:") {
            return flags::apply(&mut self.options, setting);
        } else if let Some(path) = strip_prefix(word, "-Xbootclasspath/a:") {
            let appended = &mut self.options.boot_class_path;
            appended.extend([OsStr::new(if appended.is_empty() { "" } else { ":" }), path]);
            self.options.set_property("jdk.boot.class.path.append", self.options.boot_class_path.clone());
        } else {
            let is_known = self.apply_module_option(word) || self.apply_assertions(&text) || self.apply_switch(&text);
            return Ok(is_known || self.apply_size(&text)?);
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
        self.options.set_property(name, value.unwrap_or_default());
    }

    fn apply_module_option(&mut self, word: &OsStr) -> bool {
        let (name, Some(value)) = split_assignment(word) else { return false };
        let Some(index) = MODULE_OPTIONS.iter().position(|option| name == option.name) else { return false };
        let mut property = MODULE_OPTIONS[index].property.to_owned();
        if property.ends_with('.') {
            property += &self.module_option_counts[index].to_string();
            self.module_option_counts[index] += 1;
        }
        self.options.set_property(property, value);
        true
    }

    fn apply_assertions(&mut self, option: &str) -> bool {
        let enabled = option.starts_with("-e");
        match option.split_once(':').unwrap_or((option, "")) {
            ("-ea" | "-enableassertions" | "-da" | "-disableassertions", scope) => match scope {
                "" => self.options.user_assertions = enabled,
                _ => self.options.scoped_assertions.push((scope.to_owned(), enabled)),
            },
            ("-esa" | "-enablesystemassertions" | "-dsa" | "-disablesystemassertions", "") => {
                self.options.system_assertions = enabled;
            }
            _ => return false,
        }
        true
    }

    fn apply_switch(&mut self, option: &str) -> bool {
        let options = &mut self.options;
        match option.split_once('=').unwrap_or((option, "")) {
            ("--enable-preview", "") => options.enable_preview = true,
            ("--finalization", mode @ ("enabled" | "disabled")) => options.finalization = mode == "enabled",
            ("--illegal-native-access", mode) => options.set_property("jdk.module.illegal.native.access", mode),
            ("--sun-misc-unsafe-memory-access", mode @ ("allow" | "warn" | "debug" | "deny")) => {
                options.set_property("sun.misc.unsafe.memory.access", mode);
            }
            ("-Xshare:off" | "-Xshare:auto" | "-Xshare:on", "") => options.share = option != "-Xshare:off",
            ("-verbose" | "-verbose:class", "") | ("-Xlog:class+load", "" | "info") => options.verbose_class = true,
            ("-verbose:gc", "") | ("-Xlog:gc" | "-Xlog:gc*", "" | "info") => options.verbose_gc = true,
            ("-Xrs", "") => options.handle_signals = false,
            _ => {
                let fits = |known: &str| option == known || (known.ends_with([':', '=']) && option.starts_with(known));
                return WITHOUT_EFFECT.split_whitespace().any(fits);
            }
        }
        true
    }

    fn apply_size(&mut self, option: &str) -> Result<bool, UsageError> {
        let Some((name, value)) = option.split_at_checked("-Xmx".len()) else { return Ok(false) };
        let (size, what) = match name {
            "-Xmx" => (self.options.max_heap.insert(0), "maximum heap size"),
            "-Xms" => (&mut self.options.min_heap, "initial heap size"),
            "-Xss" => (&mut self.options.stack_size, "thread stack size"),
            "-Xmn" => (&mut 0, "initial young generation size"),
            _ => return Ok(false),
        };
        *size = parse_size(value).ok_or_else(|| {
            let hint = format!("a size is a whole number with k, m or g, and no space before it, as in {name}16m");
            UsageError::vm(format!("Invalid {what}: {option}")).with_hint(hint)
        })?;
        Ok(true)
    }

    fn check_sizes(&mut self) -> Result<(), UsageError> {
        let Options { max_heap, min_heap, stack_size, .. } = &mut self.options;
        if max_heap.is_some_and(|size| size < MIN_HEAP_SIZE) {
            let hint = "a size without k, m or g is in bytes; the least is -Xmx2m";
            return Err(UsageError::vm("Too small maximum heap").with_hint(hint));
        }
        if max_heap.is_some_and(|size| size < *min_heap) {
            return Err(UsageError::vm("Initial heap size set to a larger value than the maximum heap size"));
        }
        if *stack_size == 0 {
            *stack_size = Options::default().stack_size;
        }
        if !STACK_SIZES.contains(stack_size) {
            return Err(UsageError::vm("Invalid thread stack size").with_hint("give one from -Xss136k to -Xss1g"));
        }
        Ok(())
    }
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
