//! `-XX:` flags. Every flag of HotSpot is accepted; the few that a program can notice are kept.

use runtime::Options;

use super::UsageError;
use crate::spelling;

/// The flags of HotSpot 17, 21 and 25. One that takes a value ends with `=`.
const HOTSPOT_FLAGS: &str = include_str!("hotspot_flags.txt");
const OWN_FLAGS: [&str; 4] = ["HotThreshold=", "StressGC", "StressGCInterval=", "VerifyHeap"];

/// Applies what follows `-XX:`. Returns `false` if no flag has that name.
pub fn apply(options: &mut Options, setting: &str) -> Result<bool, UsageError> {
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
        (sign @ (b'+' | b'-'), None, false) => switch(options, name, sign == b'+'),
        (b'+' | b'-', ..) | (_, None, _) | (.., false) => return Err(improper()),
        (_, Some(value), true) => assign(options, name, value).ok_or_else(improper)?,
    }
    Ok(true)
}

fn switch(options: &mut Options, name: &str, on: bool) {
    match name {
        "ShowCodeDetailsInExceptionMessages" => options.helpful_null_pointers = on,
        "DisableExplicitGC" => options.explicit_gc = !on,
        "ExitOnOutOfMemoryError" => options.exit_on_out_of_memory = on,
        "ReduceSignalUsage" => options.handle_signals = !on,
        "StressGC" => options.stress_interval = on.then(|| options.stress_interval.unwrap_or(1)),
        "VerifyHeap" => options.verify_heap = on,
        _ => {}
    }
}

/// `None` if the value does not suit the flag. As in HotSpot, zero often stands for the default or for no limit.
fn assign(options: &mut Options, name: &str, value: &str) -> Option<()> {
    let size = parse_size(value);
    match name {
        "MaxHeapSize" => options.max_heap = Some(size?),
        "InitialHeapSize" => options.min_heap = size?,
        "MaxMetaspaceSize" => options.max_metaspace = Some(size?),
        "ThreadStackSize" => options.stack_size = size?.checked_mul(1024)?,
        "MaxRAMPercentage" => {
            let percentage: f64 = value.parse().ok().filter(|percentage| (0.0..=100.0).contains(percentage))?;
            options.max_heap.get_or_insert((heap::memory_limit() as f64 * percentage / 100.0) as usize);
        }
        "MaxDirectMemorySize" => options.set_property("sun.nio.MaxDirectMemorySize", size?.to_string()),
        "AutoBoxCacheMax" => options.set_property("java.lang.Integer.IntegerCache.high", size?.to_string()),
        "ActiveProcessorCount" => {
            options.processors = value.parse::<i32>().ok()?.try_into().ok().filter(|&count| count > 0);
        }
        "MaxJavaStackTraceDepth" => options.max_stack_trace_depth = if size? == 0 { usize::MAX } else { size? },
        "HotThreshold" => options.hot_threshold = size?.try_into().ok().filter(|&count| count > 0)?,
        "StressGCInterval" => options.stress_interval = Some(size?.try_into().ok().filter(|&every| every > 0)?),
        _ => {}
    }
    Some(())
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
pub fn parse_size(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    let (digits, shift) = match ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit)) {
        Some(unit) => (&text[..text.len() - 1], 10 * (unit + 1)),
        None => (&*text, 0),
    };
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    usize::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?.checked_mul(1 << shift)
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
