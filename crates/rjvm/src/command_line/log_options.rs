//! `-Xlog[:SELECTIONS[:OUTPUT[:DECORATORS[:OUTPUT-OPTIONS]]]]`, the syntax of HotSpot's unified logging.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use runtime::LogTopic;

use super::UsageError;
use super::flags::parse_size;
use super::words::strip_prefix;
use crate::logging::{Configuration, Decorator, Destination, Output};

/// The tags of HotSpot's collectors, compilers and archives. Start scripts select them beside `gc`; rjvm has no such
/// parts, so there is nothing to report. Selecting anything else that rjvm does not log is refused.
const TAGS_OF_ABSENT_PARTS: [&str; 20] = [
    "age",
    "aot",
    "cds",
    "classhisto",
    "codecache",
    "compilation",
    "deoptimization",
    "ergo",
    "freelist",
    "gc",
    "heap",
    "inlining",
    "jit",
    "metaspace",
    "pagesize",
    "phases",
    "promotion",
    "ref",
    "safepoint",
    "stringdedup",
];

/// Applies what follows `-Xlog`, which is empty or starts with a colon.
pub fn apply(configuration: &mut Configuration, rest: &OsStr) -> Result<(), UsageError> {
    let option = format!("-Xlog{}", rest.display());
    let invalid = |hint: String| UsageError::vm(format!("Invalid -Xlog option '{option}'")).with_hint(hint);
    match &*option {
        "-Xlog:disable" => configuration.disable(),
        "-Xlog:help" => return Err(invalid("`rjvm -X` shows the syntax".to_owned())),
        // Whether a thread of its own does the writing changes no line.
        "-Xlog:async" | "-Xlog:async:drop" | "-Xlog:async:stall" => {}
        _ => {
            let parts = split_at_colons(rest.as_bytes().get(1..).unwrap_or_default());
            let part = |index: usize| OsStr::from_bytes(parts.get(index).copied().unwrap_or_default());
            let output = configuration.output(parse_destination(part(1)).map_err(invalid)?);
            let selections = if part(0).is_empty() { "all".to_owned() } else { lower_case(part(0)) };
            for selection in selections.split(',') {
                let selection = Selection::parse(selection).map_err(invalid)?;
                if !selection.is_supported() {
                    let error = UsageError::unsupported(&option, &format!("logging {}", selection.tags.join("+")));
                    return Err(error.with_hint("it logs gc, class+load, class+init and class+unload"));
                }
                selection.apply(output);
            }
            output.decorators = parse_decorators(&lower_case(part(2))).map_err(invalid)?;
            apply_output_options(output, &lower_case(part(3))).map_err(invalid)?;
        }
    }
    Ok(())
}

fn lower_case(part: &OsStr) -> String {
    part.to_string_lossy().to_lowercase()
}

/// A colon between double quotes, as in a file's name, does not count.
fn split_at_colons(text: &[u8]) -> Vec<&[u8]> {
    let mut is_quoted = false;
    let is_separator = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        byte == b':' && !is_quoted
    };
    text.splitn(4, is_separator).collect()
}

/// `TAG[+TAG…][*][=LEVEL]`.
struct Selection<'a> {
    tags: Vec<&'a str>,
    /// Whether it also matches the lines that have further tags.
    is_wildcard: bool,
    /// Whether its level takes in `info`, at which all of rjvm's lines are.
    is_on: bool,
}

impl<'a> Selection<'a> {
    fn parse(text: &'a str) -> Result<Self, String> {
        let (tags, level) = text.split_once('=').unwrap_or((text, "info"));
        let is_on = match level {
            "trace" | "debug" | "info" => true,
            "warning" | "error" | "off" => false,
            _ => return Err(format!("'{level}' is not a level: give off, trace, debug, info, warning or error")),
        };
        if tags == "all" {
            return Ok(Self { tags: Vec::new(), is_wildcard: true, is_on });
        }
        Ok(Self { tags: tags.trim_end_matches('*').split('+').collect(), is_wildcard: tags.ends_with('*'), is_on })
    }

    fn matches(&self, topic: LogTopic) -> bool {
        let has_all = self.tags.iter().all(|tag| topic.tags().contains(tag));
        has_all && (self.is_wildcard || self.tags.len() == topic.tags().len())
    }

    fn is_supported(&self) -> bool {
        !self.is_on
            || LogTopic::ALL.into_iter().any(|topic| self.matches(topic))
            || self.tags.iter().any(|tag| TAGS_OF_ABSENT_PARTS.contains(tag))
    }

    fn apply(&self, output: &mut Output) {
        for topic in LogTopic::ALL.into_iter().filter(|&topic| self.matches(topic)) {
            output.select(topic, self.is_on);
        }
    }
}

fn parse_destination(text: &OsStr) -> Result<Destination, String> {
    let name = match text.as_bytes() {
        b"" | b"stdout" | b"#0" => return Ok(Destination::Stdout),
        b"stderr" | b"#1" => return Ok(Destination::Stderr),
        _ => strip_prefix(text, "file=").unwrap_or(text).as_bytes(),
    };
    match name.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(name) {
        b"" => Err("the file has no name".to_owned()),
        name => Ok(Destination::File(OsStr::from_bytes(name).to_owned())),
    }
}

fn parse_decorators(text: &str) -> Result<Vec<Decorator>, String> {
    let parse = |name| Decorator::named(name).ok_or_else(|| format!("'{name}' is not a decorator; see `rjvm -X`"));
    let mut decorators = match text {
        "" => Decorator::DEFAULT.to_vec(),
        "none" => Vec::new(),
        _ => text.split(',').map(parse).collect::<Result<_, _>>()?,
    };
    decorators.sort();
    decorators.dedup();
    Ok(decorators)
}

fn apply_output_options(output: &mut Output, text: &str) -> Result<(), String> {
    for option in text.split(',').filter(|option| !option.is_empty()) {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        match (name, parse_size(value)) {
            ("filecount", Some(count @ ..=1000)) => output.rotation.file_count = count,
            ("filesize", Some(size)) => output.rotation.file_size = size,
            // No message has several lines.
            ("foldmultilines", _) => {}
            _ => return Err(format!("cannot use '{option}': a file takes filecount=0..1000 and filesize=SIZE")),
        }
    }
    Ok(())
}
