//! `-Xlog` and `-verbose`: the VM's reports on collections and classes, in the shape of HotSpot's.

mod decorator;
mod file;

use std::ffi::OsString;
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;
use runtime::LogTopic;

pub use decorator::Decorator;
use file::{LogFile, Rotation};

use crate::console::{Stream, print};
use crate::file_pattern;

/// What is logged where.
#[derive(Debug, Default)]
pub struct Configuration {
    outputs: Vec<Output>,
}

/// Where lines go.
#[derive(Debug, PartialEq)]
pub enum Destination {
    Stdout,
    Stderr,
    /// A [pattern](file_pattern) for its name.
    File(OsString),
}

/// One destination, and what it gets.
#[derive(Debug)]
pub struct Output {
    pub destination: Destination,
    pub decorators: Vec<Decorator>,
    pub rotation: Rotation,
    /// Whether each topic is selected. The management beans change this while the program runs.
    selected: [AtomicBool; LogTopic::ALL.len()],
}

impl Output {
    /// Starts or stops logging `topic` here.
    pub fn select(&self, topic: LogTopic, is_on: bool) {
        self.selected[topic as usize].store(is_on, Relaxed);
    }

    fn is_selected(&self, topic: LogTopic) -> bool {
        self.selected[topic as usize].load(Relaxed)
    }
}

impl Configuration {
    /// The output for `destination`, which is added if it is new.
    pub fn output(&mut self, destination: Destination) -> &mut Output {
        let index = self.outputs.iter().position(|output| output.destination == destination).unwrap_or_else(|| {
            let decorators = Decorator::DEFAULT.to_vec();
            let (rotation, selected) = Default::default();
            self.outputs.push(Output { destination, decorators, rotation, selected });
            self.outputs.len() - 1
        });
        &mut self.outputs[index]
    }

    /// Logs `topic` on standard output too.
    pub fn add_to_stdout(&mut self, topic: LogTopic) {
        self.output(Destination::Stdout).select(topic, true);
    }

    /// Logs `topic` in a file too.
    pub fn add_to_file(&mut self, topic: LogTopic, pattern: OsString) {
        self.output(Destination::File(pattern)).select(topic, true);
    }

    /// Forgets all that was asked for so far.
    pub fn disable(&mut self) {
        self.outputs.clear();
    }

    /// Whether there is anything to write or to create.
    pub fn is_in_use(&self) -> bool {
        let has_topic = |output: &Output| LogTopic::ALL.into_iter().any(|topic| output.is_selected(topic));
        self.outputs.iter().any(has_topic) || self.files().next().is_some()
    }

    /// The files that will be written.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.outputs.iter().filter_map(|output| match &output.destination {
            Destination::File(pattern) => Some(file_pattern::expand(pattern)),
            Destination::Stdout | Destination::Stderr => None,
        })
    }

    /// Opens the files.
    pub fn open(mut self) -> Result<Log, String> {
        self.output(Destination::Stdout);
        let outputs = self.outputs.into_iter().map(OpenOutput::new).collect::<Result<_, _>>()?;
        let log = Log { outputs, started: Instant::now() };
        // Readers of such logs tell the format by this line. rjvm's collector is of that kind.
        runtime::Log::write(&log, LogTopic::Gc, format_args!("Using Serial"));
        Ok(log)
    }
}

/// The outputs of a running VM.
#[derive(Debug)]
pub struct Log {
    outputs: Vec<OpenOutput>,
    started: Instant,
}

#[derive(Debug)]
struct OpenOutput {
    output: Output,
    writer: Mutex<Writer>,
}

#[derive(Debug)]
struct Writer {
    sink: Sink,
    /// Each decoration is padded to the widest so far, so that the messages line up.
    widths: Vec<usize>,
}

#[derive(Debug)]
enum Sink {
    Stream(Stream),
    File(LogFile),
}

impl OpenOutput {
    fn new(output: Output) -> Result<Self, String> {
        let sink = match &output.destination {
            Destination::Stdout => Sink::Stream(Stream::Stdout),
            Destination::Stderr => Sink::Stream(Stream::Stderr),
            Destination::File(pattern) => {
                let path = file_pattern::expand(pattern);
                let failed = |error| format!("-Xlog cannot open the log file '{}': {error}", path.display());
                Sink::File(LogFile::create(&path, output.rotation).map_err(failed)?)
            }
        };
        let widths = vec![0; output.decorators.len()];
        Ok(Self { output, writer: Mutex::new(Writer { sink, widths }) })
    }

    fn write(&self, topic: LogTopic, started: Instant, message: fmt::Arguments) {
        let Writer { sink, widths } = &mut *self.writer.lock();
        let mut line = String::new();
        for (decorator, width) in self.output.decorators.iter().zip(widths) {
            let text = decorator.text(topic, started);
            *width = text.len().max(*width);
            _ = write!(line, "[{text:width$}]");
        }
        let space = if line.is_empty() { "" } else { " " };
        _ = writeln!(line, "{space}{message}");
        match sink {
            Sink::Stream(stream) => print(*stream, line),
            Sink::File(file) => file.append(&line),
        }
    }
}

impl Log {
    fn stdout(&self) -> &Output {
        let mut outputs = self.outputs.iter().map(|open| &open.output);
        outputs.find(|output| output.destination == Destination::Stdout).expect("`open` has added it")
    }
}

impl runtime::Log for Log {
    fn is_enabled(&self, topic: LogTopic) -> bool {
        self.outputs.iter().any(|open| open.output.is_selected(topic))
    }

    fn write(&self, topic: LogTopic, message: fmt::Arguments) {
        for open in self.outputs.iter().filter(|open| open.output.is_selected(topic)) {
            open.write(topic, self.started, message);
        }
    }

    fn is_verbose(&self, topic: LogTopic) -> bool {
        self.stdout().is_selected(topic)
    }

    fn set_verbose(&self, topic: LogTopic, is_on: bool) {
        self.stdout().select(topic, is_on);
    }
}
