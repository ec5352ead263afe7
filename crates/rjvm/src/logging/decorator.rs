//! The bracketed fields at the start of a line of the log.

use std::process;
use std::time::Instant;

use chrono::{Local, Utc};
use runtime::LogTopic;

/// ISO 8601, with milliseconds.
const TIME_FORMAT: &str = "%Y-%m-%dT%H:%M:%S%.3f%z";

/// In the order in which they are written, whatever that of the option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decorator {
    Time,
    UtcTime,
    Uptime,
    TimeMillis,
    UptimeMillis,
    TimeNanos,
    UptimeNanos,
    HostName,
    ProcessId,
    ThreadId,
    Level,
    Tags,
}

impl Decorator {
    /// Those of an output that names none.
    pub const DEFAULT: [Self; 3] = [Self::Uptime, Self::Level, Self::Tags];

    /// The decorator with this name or abbreviation.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "time" | "t" => Self::Time,
            "utctime" | "utc" => Self::UtcTime,
            "uptime" | "u" => Self::Uptime,
            "timemillis" | "tm" => Self::TimeMillis,
            "uptimemillis" | "um" => Self::UptimeMillis,
            "timenanos" | "tn" => Self::TimeNanos,
            "uptimenanos" | "un" => Self::UptimeNanos,
            "hostname" | "hn" => Self::HostName,
            "pid" | "p" => Self::ProcessId,
            "tid" | "ti" => Self::ThreadId,
            "level" | "l" => Self::Level,
            "tags" | "tg" => Self::Tags,
            _ => return None,
        })
    }

    /// What stands between the brackets now.
    pub(super) fn text(self, topic: LogTopic, started: Instant) -> String {
        match self {
            Self::Time => Local::now().format(TIME_FORMAT).to_string(),
            Self::UtcTime => Utc::now().format(TIME_FORMAT).to_string(),
            Self::Uptime => format!("{:.3}s", started.elapsed().as_secs_f64()),
            Self::TimeMillis => format!("{}ms", Utc::now().timestamp_millis()),
            Self::UptimeMillis => format!("{}ms", started.elapsed().as_millis()),
            Self::TimeNanos => format!("{}ns", os::process::monotonic_time().as_nanos()),
            Self::UptimeNanos => format!("{}ns", started.elapsed().as_nanos()),
            Self::HostName => os::process::host_name().display().to_string(),
            Self::ProcessId => process::id().to_string(),
            Self::ThreadId => os::process::thread_id().to_string(),
            Self::Level => "info".to_owned(),
            Self::Tags => topic.tags().join(","),
        }
    }
}
