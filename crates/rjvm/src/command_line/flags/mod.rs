//! `-XX:` flags. Each flag of HotSpot 17, 21 and 25 is of one of three kinds.
//!
//! | Kind | Listed in | What rjvm does |
//! |---|---|---|
//! | It changes what `java` does | [`HONOURED`] | The same |
//! | It does, and rjvm cannot | `refused.txt` | Refuses it by name |
//! | It only tunes HotSpot | `tuning.txt` | Nothing |

mod refused;

use std::ffi::OsStr;

use os::resources::Scope;
use runtime::LogTopic;

use super::UsageError;
use super::settings::{Settings, Verification};
use super::words::split_assignment;
use crate::suggestion;

/// In this list and the next, a flag that takes a value ends with `=`.
const HONOURED: &str = "ActiveProcessorCount= AggressiveHeap AutoBoxCacheMax= BackgroundCompilation BytecodeVerificationLocal \
    BytecodeVerificationRemote CrashOnOutOfMemoryError CreateCoredumpOnCrash DisableExplicitGC ErgoHeapSizeLimit= \
    ErrorFile= ErrorFileToStderr ExitOnOutOfMemoryError Flags= HeapDumpOnOutOfMemoryError HotThreshold= \
    IgnoreUnrecognizedVMOptions InitialHeapSize= InitialRAMFraction= InitialRAMPercentage= ManagementServer \
    MaxDirectMemorySize= MaxFDLimit MaxHeapSize= MaxJavaStackTraceDepth= MaxMetaspaceSize= MaxRAM= MaxRAMFraction= \
    MaxRAMPercentage= MinHeapSize= MinRAMFraction= MinRAMPercentage= OnOutOfMemoryError= PrintCommandLineFlags PrintGC \
    PrintGCDetails PrintVMOptions ReduceSignalUsage ShowCodeDetailsInExceptionMessages StackTraceInThrowable StressGC \
    StressGCInterval= StressLeaving ThreadStackSize= UseContainerSupport UseSharedSpaces VerifyAfterGC VerifyBeforeGC VerifyHeap";
const TUNING: &str = include_str!("tuning.txt");

/// A flag's name, and how it is set.
#[derive(Clone, Copy)]
struct Flag {
    name: &'static str,
    takes_value: bool,
}

impl Flag {
    fn all() -> impl Iterator<Item = Self> {
        let listed = HONOURED.split_ascii_whitespace().chain(TUNING.split_ascii_whitespace());
        let listed = listed.map(|word| Self { name: word.trim_end_matches('='), takes_value: word.ends_with('=') });
        listed.chain(refused::flags())
    }

    fn spelled_out(self) -> String {
        if self.takes_value { format!("-XX:{}=VALUE", self.name) } else { format!("-XX:+{}", self.name) }
    }
}

/// Applies what follows `-XX:`. Returns `false` if no flag has that name.
pub fn apply(settings: &mut Settings, setting: &OsStr) -> Result<bool, UsageError> {
    let text = setting.to_string_lossy();
    let (name, value) = name_and_value(&text);
    let Some(flag) = Flag::all().find(|flag| flag.name == name) else { return Ok(false) };
    settings.flags.insert(flag.name, text.clone().into_owned());
    // The flags that start JFR have a syntax of their own, and no form that is harmless.
    if matches!(name, "StartFlightRecording" | "FlightRecorderOptions") {
        return Ok(true);
    }
    let improper = || {
        UsageError::vm(format!("Improperly specified VM option '{text}'"))
            .with_hint(format!("write it as {}", flag.spelled_out()))
    };
    let has_sign = text.starts_with(['+', '-']);
    match value {
        None if has_sign && !flag.takes_value => switch(settings, name, text.starts_with('+')),
        Some(_) if !has_sign && flag.takes_value => {
            let value = split_assignment(setting).1.ok_or_else(improper)?;
            assign(settings, name, value).ok_or_else(improper)?;
        }
        _ => return Err(improper()),
    }
    Ok(true)
}

/// Refuses the first flag whose last setting asks for what rjvm lacks.
pub fn check_supported(settings: &Settings) -> Result<(), UsageError> {
    for setting in settings.flags.values() {
        if let Some(feature) = refused::missing_feature(setting) {
            return Err(UsageError::unsupported(&format!("-XX:{setting}"), feature));
        }
    }
    Ok(())
}

fn switch(settings: &mut Settings, name: &str, on: bool) {
    let (vm, process) = (&mut settings.vm, &mut settings.process);
    match name {
        "AggressiveHeap" => settings.heap.is_aggressive = on,
        "BytecodeVerificationLocal" => {
            settings.verification = if on { Verification::All } else { Verification::Remote };
        }
        "BytecodeVerificationRemote" => {
            settings.verification = if on { Verification::Remote } else { Verification::None };
        }
        "CrashOnOutOfMemoryError" => vm.on_out_of_memory.abort = on,
        "CreateCoredumpOnCrash" => process.crash.suppresses_core_dump = !on,
        "DisableExplicitGC" => vm.explicit_gc = !on,
        "ErrorFileToStderr" => process.crash.stays_on_stderr = on,
        "ExitOnOutOfMemoryError" => vm.on_out_of_memory.exit = on,
        "HeapDumpOnOutOfMemoryError" => vm.on_out_of_memory.dump_heap = on,
        "ManagementServer" => process.starts_management_agent = on,
        "MaxFDLimit" => process.keeps_open_file_limit = !on,
        "ReduceSignalUsage" => vm.handle_signals = !on,
        "ShowCodeDetailsInExceptionMessages" => vm.helpful_null_pointers = on,
        "BackgroundCompilation" => vm.optimizes_in_background = on,
        "StressLeaving" => vm.stress_leaving = on,
        "StressGC" => vm.stress_interval = on.then(|| vm.stress_interval.unwrap_or(1)),
        "UseContainerSupport" => vm.resource_scope = if on { Scope::Container } else { Scope::Machine },
        "UseSharedSpaces" => vm.share = on,
        "VerifyHeap" | "VerifyAfterGC" | "VerifyBeforeGC" => vm.verify_heap = on,
        // The others are read from `settings.flags` when all are known.
        _ => {}
    }
}

/// `None` if the value does not suit the flag. As in HotSpot, zero often stands for the default or for no limit.
fn assign(settings: &mut Settings, name: &str, value: &OsStr) -> Option<()> {
    let (vm, heap) = (&mut settings.vm, &mut settings.heap);
    let text = value.to_string_lossy();
    let size = parse_size(&text);
    let positive = size.and_then(|size| u32::try_from(size).ok()).filter(|&number| number > 0);
    let percentage = text.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage));
    let fraction = positive.map(|parts| 100.0 / f64::from(parts));
    match name {
        "ActiveProcessorCount" => vm.processors = text.parse::<i32>().ok()?.try_into().ok().filter(|&count| count > 0),
        "AutoBoxCacheMax" => vm.set_property("java.lang.Integer.IntegerCache.high", size?.to_string()),
        "ErgoHeapSizeLimit" => heap.default_limit = Some(size?).filter(|&limit| limit > 0),
        "ErrorFile" => settings.process.crash.report_file = Some(value.to_owned()),
        "HotThreshold" => vm.hot_threshold = positive?,
        "InitialHeapSize" => heap.initial = size?,
        "InitialRAMFraction" => heap.initial_percentage = Some(fraction?),
        "InitialRAMPercentage" => heap.initial_percentage = Some(percentage?),
        "MaxDirectMemorySize" => vm.set_property("sun.nio.MaxDirectMemorySize", size?.to_string()),
        "MaxHeapSize" => heap.max = Some(size?),
        "MaxJavaStackTraceDepth" => vm.max_stack_trace_depth = if size? == 0 { usize::MAX } else { size? },
        "MaxMetaspaceSize" => vm.max_metaspace = Some(size?),
        "MaxRAM" => heap.memory = Some(size?),
        "MaxRAMFraction" => heap.max_percentage = Some(fraction?),
        "MaxRAMPercentage" => heap.max_percentage = Some(percentage?),
        "MinHeapSize" => heap.min = size?,
        "MinRAMFraction" => heap.small_machine_percentage = Some(fraction?),
        "MinRAMPercentage" => heap.small_machine_percentage = Some(percentage?),
        "OnOutOfMemoryError" if value.is_empty() => vm.on_out_of_memory.commands.clear(),
        "OnOutOfMemoryError" => vm.on_out_of_memory.commands.push(value.to_owned()),
        "StressGCInterval" => vm.stress_interval = Some(positive?),
        "ThreadStackSize" => vm.stack_size = size?.checked_mul(1024)?,
        _ => {}
    }
    Some(())
}

/// Applies the flags whose effect depends on other options.
pub fn finish(settings: &mut Settings) {
    if settings.switch("StackTraceInThrowable") == Some(false) {
        settings.vm.max_stack_trace_depth = 0;
    }
    let prints_collections = ["PrintGC", "PrintGCDetails"].iter().any(|name| settings.switch(name) == Some(true));
    match settings.gc_log_file.take() {
        Some(file) => settings.process.log.add_to_file(LogTopic::Gc, file),
        None if prints_collections => settings.process.log.add_to_stdout(LogTopic::Gc),
        None => {}
    }
}

/// The error for a `setting` whose flag does not exist.
pub fn unrecognized(setting: &str) -> UsageError {
    let error = UsageError::vm(format!("Unrecognized VM option '{}'", setting.trim_start_matches(['+', '-'])));
    let closest = suggestion::closest(name_and_value(setting).0, Flag::all().map(|flag| flag.name));
    match Flag::all().find(|flag| Some(flag.name) == closest) {
        Some(flag) => error.with_hint(format!("did you mean {}?", flag.spelled_out())),
        None => error,
    }
}

/// A number with an optional `k`, `m`, `g` or `t`, in decimal or after `0x`.
pub fn parse_size(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let (digits, shift) = match ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit)) {
        Some(unit) => (&text[..text.len() - 1], 10 * (unit + 1)),
        None => (&*text, 0),
    };
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    usize::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?.checked_mul(1 << shift)
}

fn name_and_value(setting: &str) -> (&str, Option<&str>) {
    let setting = setting.strip_prefix(['+', '-']).unwrap_or(setting);
    setting.split_once(['=', ':']).map_or((setting, None), |(name, value)| (name, Some(value)))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use testkit::{Jdk, Run};

    use super::*;

    /// Each line of the report is `type name = value {kind} {origin}`.
    fn flags_of(jdk: &Jdk) -> Vec<(String, bool, String)> {
        let options = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal"];
        let report = jdk.tool("java").args(options).arg("-version").run_ok().stdout;
        let defaults = report.lines().filter(|line| line.ends_with("{default}"));
        let parse = |line: &str| {
            let (left, right) = line.split_once(" = ").unwrap();
            let (kind, name) = left.trim().split_once(' ').unwrap();
            (name.trim().to_owned(), kind != "bool", right.split('{').next().unwrap().trim().to_owned())
        };
        defaults.map(parse).collect()
    }

    #[test]
    fn each_flag_is_of_one_kind() {
        let mut counts = HashMap::new();
        Flag::all().for_each(|flag| *counts.entry(flag.name).or_insert(0) += 1);
        counts.retain(|_, count| *count > 1);
        assert_eq!(counts, HashMap::new());
    }

    #[test]
    fn each_flag_of_hotspot_is_known_and_its_default_is_accepted() {
        for jdk in Jdk::all() {
            let flags = flags_of(jdk);
            assert!(flags.len() > 500);
            for (name, takes_value, default) in flags {
                let flag = Flag::all().find(|flag| flag.name == name);
                assert_eq!(flag.map(|flag| flag.takes_value), Some(takes_value), "{name} of JDK {}", jdk.version);
                let setting = match &*default {
                    "true" if !takes_value => format!("+{name}"),
                    "false" if !takes_value => format!("-{name}"),
                    "" | "0.000000" => continue,
                    _ => format!("{name}={default}"),
                };
                assert_eq!(refused::missing_feature(&setting), None, "{setting}");
            }
        }
    }
}
