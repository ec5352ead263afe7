//! `-XX:` flags. Every flag of HotSpot is accepted; the few that a program can notice are kept.

use super::UsageError;
use crate::spelling;

/// The flags of HotSpot 17, 21 and 25. One that takes a value ends with `=`.
const HOTSPOT_FLAGS: &str = include_str!("hotspot_flags.txt");
const OWN_FLAGS: [&str; 3] = ["StressGC", "StressGCInterval=", "VerifyHeap"];

/// The settings of the `-XX:` flags that mean something to rjvm. `None` leaves the choice to the VM.
#[derive(Debug, Default, PartialEq)]
pub struct Flags {
    /// `-Xmx`, in bytes.
    pub max_heap_size: Option<u64>,
    /// `-Xms`, in bytes.
    pub initial_heap_size: Option<u64>,
    /// `-Xss`, in bytes.
    pub thread_stack_size: Option<u64>,
    /// The share of memory that the heap may take without `-Xmx`.
    pub max_ram_percentage: Option<f64>,
    /// In bytes.
    pub max_direct_memory_size: Option<u64>,
    /// The highest `Integer` that boxing shares.
    pub auto_box_cache_max: Option<u64>,
    /// What `Runtime.availableProcessors` answers.
    pub active_processor_count: Option<u64>,
    /// The most frames that a stack trace keeps.
    pub max_java_stack_trace_depth: Option<u64>,
    /// Whether a `NullPointerException` says what was null.
    pub show_code_details_in_exception_messages: Option<bool>,
    /// Whether `System.gc` does nothing.
    pub disable_explicit_gc: bool,
    /// Whether a full heap ends the process.
    pub exit_on_out_of_memory_error: bool,
    /// `-Xrs`: whether signals keep their default actions.
    pub reduce_signal_usage: bool,
    /// Whether the collector runs at every chance, to find references that it was not told of.
    pub stress_gc: bool,
    /// Under stress, collect at one chance in this many.
    pub stress_gc_interval: Option<u64>,
    /// Whether the whole heap is checked around each collection.
    pub verify_heap: bool,
}

impl Flags {
    /// Applies what follows `-XX:`. Returns `false` if no flag has that name.
    pub(super) fn set(&mut self, setting: &str) -> Result<bool, UsageError> {
        let (name, value) = name_and_value(setting);
        if matches!(name, "StartFlightRecording" | "FlightRecorderOptions") || setting == "+FlightRecorder" {
            return Err(UsageError::unsupported(&format!("-XX:{name}"), "Java Flight Recorder (JFR)"));
        }
        let Some(known) = known_flags().find(|known| known.trim_end_matches('=') == name) else { return Ok(false) };
        let improper = || {
            UsageError::vm(format!("Improperly specified VM option '{setting}'"))
                .with_hint(format!("write it as {}", spelled_out(known)))
        };
        match (setting.as_bytes()[0], value, known.ends_with('=')) {
            (sign @ (b'+' | b'-'), None, false) => self.switch(name, sign == b'+'),
            (b'+' | b'-', ..) | (_, None, _) | (.., false) => return Err(improper()),
            (_, Some(value), true) => self.assign(name, value).ok_or_else(improper)?,
        }
        Ok(true)
    }

    fn switch(&mut self, name: &str, on: bool) {
        match name {
            "ShowCodeDetailsInExceptionMessages" => self.show_code_details_in_exception_messages = Some(on),
            "DisableExplicitGC" => self.disable_explicit_gc = on,
            "ExitOnOutOfMemoryError" | "CrashOnOutOfMemoryError" => self.exit_on_out_of_memory_error = on,
            "ReduceSignalUsage" => self.reduce_signal_usage = on,
            "StressGC" => self.stress_gc = on,
            "VerifyHeap" => self.verify_heap = on,
            _ => {}
        }
    }

    /// `None` if the value does not suit the flag.
    fn assign(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "MaxHeapSize" => self.max_heap_size = Some(parse_size(value)?),
            "InitialHeapSize" => self.initial_heap_size = Some(parse_size(value)?),
            "ThreadStackSize" => self.thread_stack_size = Some(parse_size(value)?.checked_mul(1024)?),
            "MaxRAMPercentage" => {
                self.max_ram_percentage = Some(value.parse().ok().filter(|share| (0.0..=100.0).contains(share))?);
            }
            "MaxDirectMemorySize" => self.max_direct_memory_size = Some(parse_size(value)?),
            "AutoBoxCacheMax" => self.auto_box_cache_max = Some(parse_size(value)?),
            "ActiveProcessorCount" => {
                self.active_processor_count = value.parse::<i32>().ok()?.try_into().ok().filter(|&count| count > 0);
            }
            "MaxJavaStackTraceDepth" => self.max_java_stack_trace_depth = Some(parse_size(value)?),
            "StressGCInterval" => self.stress_gc_interval = Some(parse_size(value).filter(|&every| every > 0)?),
            _ => {}
        }
        Some(())
    }
}

/// The error for a `setting` whose flag does not exist.
pub fn unrecognized(setting: &str) -> UsageError {
    let error = UsageError::vm(format!("Unrecognized VM option '{}'", setting.trim_start_matches(['+', '-'])));
    match spelling::closest(name_and_value(setting).0, known_flags()) {
        Some(known) => error.with_hint(format!("did you mean {}?", spelled_out(known))),
        None => error,
    }
}

/// A number with an optional `k`, `m`, `g` or `t`, in decimal or after `0x`.
pub fn parse_size(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let (digits, shift) = match ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit)) {
        Some(unit) => (&text[..text.len() - 1], 10 * (unit + 1)),
        None => (&*text, 0),
    };
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?.checked_mul(1 << shift)
}

fn known_flags() -> impl Iterator<Item = &'static str> {
    OWN_FLAGS.into_iter().chain(HOTSPOT_FLAGS.split_ascii_whitespace())
}

fn name_and_value(setting: &str) -> (&str, Option<&str>) {
    let setting = setting.strip_prefix(['+', '-']).unwrap_or(setting);
    setting.split_once(['=', ':']).map_or((setting, None), |(name, value)| (name, Some(value)))
}

fn spelled_out(known: &str) -> String {
    if known.ends_with('=') { format!("-XX:{known}VALUE") } else { format!("-XX:+{known}") }
}
