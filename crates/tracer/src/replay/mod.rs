//! Records a run and writes it as one page that needs nothing else.

mod recording;

use crate::event::Event;
use crate::output::Output;
use crate::sources::Sources;
use crate::step::{Notes, Step};
use parking_lot::Mutex;
use recording::Recording;
use serde_json::json;
use spelling::escape;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The recording is cut at this many steps, or when their values come to this many bytes.
const MOST_STEPS: usize = 200_000;
const MOST_BYTES: usize = 30_000_000;

#[derive(Default)]
pub(crate) struct Recorder {
    is_cut: AtomicBool,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    recording: Recording,
    notes: Notes,
    output: Output,
    last_thread: u64,
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        !self.is_cut.load(Relaxed)
    }

    pub fn step_count(&self) -> usize {
        self.progress.lock().recording.step_count()
    }

    pub fn record(&self, mut step: Step) {
        let mut progress = self.progress.lock();
        if progress.recording.step_count() == MOST_STEPS || progress.recording.bytes() > MOST_BYTES {
            return self.is_cut.store(true, Relaxed);
        }
        step.notes = progress.notes.take(step.thread.id);
        step.output_length = progress.output.length();
        progress.last_thread = step.thread.id;
        progress.recording.add(&step);
    }

    /// Keeps an event to be mentioned at its thread's next step.
    pub fn note(&self, event: &Event) {
        self.progress.lock().notes.add(event.thread.id, event.action.to_string());
    }

    pub fn program_wrote(&self, bytes: &[u8]) {
        self.progress.lock().output.push(bytes);
    }

    pub fn write_page(&self, mut page: impl Write, title: &str, exit_status: i32, sources: &Sources) -> io::Result<()> {
        let Progress { recording, notes, output, last_thread } = &mut *self.progress.lock();
        let ending = json!({ "status": exit_status, "cut": !self.is_recording(), "notes": notes.take(*last_thread) });
        let data = recording.to_json(&ending, output, sources)?;
        let html = format!(
            include_str!("page.html"),
            title = escape::html(&escape::terminal(title)),
            style = include_str!("page.css"),
            data = escape::json_in_script(&data),
            script = script(),
        );
        page.write_all(html.as_bytes())
    }
}

/// The page's modules as one, since a page that is opened from a file cannot import any.
fn script() -> String {
    let modules = [include_str!("recording.js"), include_str!("panes.js"), include_str!("player.js")];
    modules.iter().flat_map(|module| module.split_inclusive('\n')).filter(|line| !line.starts_with("import ")).collect()
}
