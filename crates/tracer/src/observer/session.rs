//! What the user asked to be shown, from the start of a run to its end.

use super::catalog::Catalog;
use crate::filter::Filter;
use crate::replay::Recorder;
use crate::sources::Sources;
use crate::stepper::Stepper;
use crate::trace::{Format, Sharing, Trace};
use parking_lot::Mutex;
use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The command line's wishes.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The patterns of `--trace`; empty for the program's own classes. They also pick what a replay records.
    pub trace: Option<String>,
    /// Where the trace goes instead of stderr. Implies a trace.
    pub trace_file: Option<PathBuf>,
    /// How the trace is written. Implies a trace.
    pub trace_format: Option<Format>,
    /// Whether to open the stepper.
    pub step: bool,
    /// Where to write a replay.
    pub replay: Option<PathBuf>,
    /// The method at which the stepper opens, instead of the program's first instruction.
    pub entry_method: Option<String>,
    /// Folders in and around which source files are looked for.
    pub source_path: Vec<PathBuf>,
    /// The JDK, whose `src.zip` has the sources of its classes.
    pub java_home: PathBuf,
    /// What a replay calls the program.
    pub title: String,
}

/// Why a session could not start.
#[derive(Debug)]
pub struct Error {
    attempt: String,
    cause: io::Error,
}

impl Error {
    fn trying(attempt: impl Display) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error { attempt: attempt.to_string(), cause }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "cannot {}: {}", self.attempt, self.cause)
    }
}

impl std::error::Error for Error {}

/// The trace, the stepper and the replay of one run. The VM reports to it as its observer.
pub struct Session {
    pub(super) filter: Filter,
    pub(super) trace: Option<Arc<Trace>>,
    pub(super) stepper: Option<Arc<Stepper>>,
    pub(super) recorder: Option<Recorder>,
    /// Whether the filter has picked any method.
    pub(super) has_picked: AtomicBool,
    /// Whether the JDK has handed over to the program.
    pub(super) has_begun: AtomicBool,
    pub(super) catalog: Mutex<Catalog>,
    pub(super) options: Options,
    sources: Arc<Sources>,
    page: Mutex<Option<File>>,
}

impl Session {
    /// Opens what the options and `RUST_LOG` ask for; `None` if that is nothing.
    pub fn start(options: Options) -> Result<Option<&'static Session>, Error> {
        let trace = open_trace(&options)?;
        if trace.is_none() && !options.step && options.replay.is_none() {
            return Ok(None);
        }
        let page = options.replay.as_deref().map(create).transpose()?;
        let entry_method = options.entry_method.as_ref().and_then(|name| name.split('(').next()).map(str::to_owned);
        let stepper = options.step.then(|| Stepper::new(entry_method)).transpose();
        let session: &Session = Box::leak(Box::new(Session {
            filter: Filter::new(options.trace.as_deref().unwrap_or_default()),
            trace,
            stepper: stepper.map_err(Error::trying("start the stepper"))?,
            recorder: page.is_some().then(Recorder::default),
            has_picked: AtomicBool::new(false),
            has_begun: AtomicBool::new(false),
            catalog: Mutex::default(),
            sources: Arc::new(Sources::new(&options.source_path, &options.java_home)),
            page: Mutex::new(page),
            options,
        }));
        if let Some(stepper) = &session.stepper {
            let quit = || {
                session.save(0);
                std::process::exit(0)
            };
            stepper.open(session.sources.clone(), quit).map_err(Error::trying("start the stepper"))?;
        }
        Ok(Some(session))
    }

    /// Ends the session when the program ends: lets the user leave the stepper, and writes what is still to be written.
    pub fn finish(&self, exit_status: i32) {
        if let Some(stepper) = &self.stepper {
            stepper.close(exit_status);
        }
        self.save(exit_status);
    }

    /// For a crash: gives the terminal back and writes out the trace so far, so that a report comes after both.
    pub fn give_way(&self) {
        crate::restore_terminal();
        if let Some(trace) = &self.trace {
            trace.flush();
        }
    }

    /// Writes what is still to be written.
    pub fn save(&self, exit_status: i32) {
        if let Some(trace) = &self.trace {
            trace.flush();
        }
        let patterns = self.options.trace.as_deref().unwrap_or_default();
        if !patterns.is_empty() && !self.has_picked.swap(true, Relaxed) {
            crate::warn(format_args!("no method that ran matches --trace={patterns}"));
        }
        let mut page = self.page.lock();
        let (Some(recorder), Some(path), Some(page)) = (&self.recorder, &self.options.replay, page.take()) else {
            return;
        };
        let (path, steps) = (path.display(), recorder.step_count());
        match recorder.write_page(page, &self.options.title, exit_status, &self.sources) {
            Err(error) => crate::warn(format_args!("cannot write {path}: {error}")),
            Ok(()) if recorder.is_recording() => {}
            Ok(()) => crate::warn(format_args!("the recording in {path} was cut after {steps} steps")),
        }
    }
}

fn open_trace(options: &Options) -> Result<Option<Arc<Trace>>, Error> {
    let format = options.trace_format.unwrap_or_default();
    let trace = match &options.trace_file {
        Some(path) => Trace::to_file(create(path)?, format, Sharing::Alone),
        None if options.trace.is_some() || options.trace_format.is_some() => Trace::to_stderr(format),
        None => return Ok(log::log_enabled!(target: "rjvm", log::Level::Trace).then(Trace::to_log)),
    };
    trace.map(Some).map_err(Error::trying("start the trace"))
}

fn create(path: &Path) -> Result<File, Error> {
    File::create(path).map_err(Error::trying(format_args!("write {}", path.display())))
}
