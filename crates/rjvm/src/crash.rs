//! The options that say where the report of a crash goes.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;

use crate::console::{Stream, print};
use crate::file_pattern;

/// What is done before a crash is reported on standard error.
#[derive(Debug, Default)]
pub struct Options {
    /// `-XX:ErrorFile`.
    pub report_file: Option<OsString>,
    /// `-XX:+ErrorFileToStderr`, which wins over a file.
    pub stays_on_stderr: bool,
    /// `-XX:-CreateCoredumpOnCrash`.
    pub suppresses_core_dump: bool,
}

impl Options {
    /// The file that a crash would write.
    pub fn file(&self) -> Option<PathBuf> {
        self.report_file.as_deref().filter(|_| !self.stays_on_stderr).map(file_pattern::expand)
    }

    /// Makes the process ready for the report, and for its end.
    pub fn before_report(&self) {
        if self.suppresses_core_dump {
            os::process::forbid_core_dump();
        }
        let Some(path) = self.file() else { return };
        match File::create(&path) {
            Ok(file) => {
                print(Stream::Stderr, format_args!("\nFatal error: the report is saved as {}\n", path.display()));
                _ = os::terminal::StandardStream::Error.redirect(&file);
            }
            Err(error) => print(Stream::Stderr, format_args!("\nCould not write {}: {error}\n", path.display())),
        }
    }
}
