//! Writes events, one a line, to stderr, to a file or to the log.

use crate::event::{Action, Event};
use crate::text::{self, Palette};
use parking_lot::Mutex;
use spelling::escape::json_on_terminal;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::fd::AsFd;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const BUFFER_BYTES: usize = 64 * 1024;
/// How far the file may lag behind a program that has stopped making events, as in a deadlock.
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

/// How a trace is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Buffers to read.
    #[default]
    Text,
    /// One JSON object a line.
    Json,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Format, String> {
        match name {
            "text" => Ok(Format::Text),
            "json" => Ok(Format::Json),
            _ => Err(format!("unknown trace format '{name}': use text or json")),
        }
    }
}

/// Who else writes to where a trace goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sharing {
    Alone,
    /// The program may, so the order of lines matters.
    WithProgram,
}

/// A trace that any thread can add to. It ends at the first failed write; the program goes on.
pub(crate) struct Trace {
    format: Format,
    palette: Palette,
    sharing: Sharing,
    failed: AtomicBool,
    buffers: Mutex<Buffers>,
}

struct Buffers {
    line: String,
    /// `None` stands for the log.
    file: Option<BufWriter<File>>,
}

impl Trace {
    pub fn to_log() -> Arc<Trace> {
        Trace::new(None, Format::Text, Sharing::Alone)
    }

    pub fn to_stderr(format: Format) -> io::Result<Arc<Trace>> {
        // Its own descriptor outlives a program that closes `System.err`.
        let stderr = io::stderr().as_fd().try_clone_to_owned()?;
        Trace::to_file(stderr.into(), format, Sharing::WithProgram)
    }

    pub fn to_file(file: File, format: Format, sharing: Sharing) -> io::Result<Arc<Trace>> {
        let trace = Trace::new(Some(file), format, sharing);
        let weak = Arc::downgrade(&trace);
        std::thread::Builder::new().name("trace flusher".to_owned()).spawn(move || {
            while let Some(trace) = weak.upgrade() {
                trace.flush();
                drop(trace);
                std::thread::sleep(FLUSH_INTERVAL);
            }
        })?;
        Ok(trace)
    }

    fn new(file: Option<File>, format: Format, sharing: Sharing) -> Arc<Trace> {
        let palette = file.as_ref().map_or(Palette::PLAIN, Palette::for_output);
        let file = file.map(|file| BufWriter::with_capacity(BUFFER_BYTES, file));
        let buffers = Mutex::new(Buffers { line: String::new(), file });
        Arc::new(Trace { format, palette, sharing, failed: AtomicBool::new(false), buffers })
    }

    pub fn is_open(&self) -> bool {
        !self.failed.load(Relaxed)
    }

    pub fn write(&self, event: &Event) {
        self.attempt(|Buffers { line, file }| {
            line.clear();
            if self.format == Format::Text {
                text::write_event(line, event, self.palette).map_err(io::Error::other)?;
            }
            let Some(file) = file else {
                log::trace!(target: "rjvm", "{line}");
                return Ok(());
            };
            match self.format {
                Format::Text => file.write_all(line.as_bytes())?,
                Format::Json => file.write_all(json_on_terminal(&serde_json::to_string(event)?).as_bytes())?,
            }
            file.write_all(b"\n")?;
            if self.sharing == Sharing::WithProgram && may_run_untraced_code(&event.action) {
                file.flush()
            } else {
                Ok(())
            }
        });
    }

    pub fn flush(&self) {
        self.attempt(|buffers| buffers.file.as_mut().map_or(Ok(()), Write::flush));
    }

    fn attempt(&self, write: impl FnOnce(&mut Buffers) -> io::Result<()>) {
        let mut buffers = self.buffers.lock();
        if self.is_open()
            && let Err(error) = write(&mut buffers)
        {
            self.failed.store(true, Relaxed);
            // A closed pipe is how `head` says that it has seen enough.
            if error.kind() != ErrorKind::BrokenPipe {
                crate::warn(format_args!("the trace stops here, as it cannot be written: {error}"));
            }
        }
    }
}

/// Whether the program could print before the next event.
fn may_run_untraced_code(action: &Action) -> bool {
    match action {
        Action::Instruction(frame) => frame.place.instruction().op.starts_with("invoke"),
        Action::Return(..) | Action::Unwind(..) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::addition;
    use std::os::fd::OwnedFd;

    #[test]
    fn a_full_disk_or_a_closed_pipe_ends_the_trace() {
        let pipe = OwnedFd::from(io::pipe().unwrap().1);
        for file in [File::create("/dev/full").unwrap(), pipe.into()] {
            let trace = Trace::to_file(file, Format::Json, Sharing::Alone).unwrap();
            (0..2000).for_each(|_| trace.write(&addition()));
            assert!(!trace.is_open());
        }
    }
}
