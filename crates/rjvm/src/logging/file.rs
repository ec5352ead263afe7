//! A log file that is moved aside, to `NAME.0`, `NAME.1` and so on, when it is full or a new run starts.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Stream, print};

/// When a file is moved aside, and how many are kept.
#[derive(Clone, Copy, Debug)]
pub struct Rotation {
    /// With zero, the one file is overwritten at the start and grows without limit.
    pub file_count: usize,
    /// In bytes; zero for no limit.
    pub file_size: usize,
}

impl Default for Rotation {
    fn default() -> Self {
        Self { file_count: 5, file_size: 20 << 20 }
    }
}

#[derive(Debug)]
pub(super) struct LogFile {
    path: PathBuf,
    /// `None` after a failure, which is reported once.
    file: Option<File>,
    size: usize,
    rotation: Rotation,
    /// The number that the file gets when it is next moved aside.
    next_number: usize,
}

impl LogFile {
    pub(super) fn create(path: &Path, mut rotation: Rotation) -> io::Result<Self> {
        // A device, a pipe or a link such as `/dev/stdout` must stay where it is.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            rotation.file_count = 0;
        }
        let mut log = Self { path: path.to_owned(), file: None, size: 0, rotation, next_number: 0 };
        if rotation.file_count > 0 && path.exists() {
            // A missing file has no time, which sorts first: a free number is taken before the oldest file's.
            let modified = |&number: &usize| log.numbered(number).metadata().and_then(|it| it.modified()).ok();
            log.next_number = (0..rotation.file_count).min_by_key(modified).unwrap_or(0);
            log.move_aside()?;
        }
        log.file = Some(File::create(path)?);
        Ok(log)
    }

    pub(super) fn append(&mut self, line: &str) {
        if let Err(error) = self.try_append(line) {
            self.file = None;
            print(Stream::Stderr, format_args!("Could not write the log file {}: {error}\n", self.path.display()));
        }
    }

    fn try_append(&mut self, line: &str) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.write_all(line.as_bytes())?;
        self.size += line.len();
        let Rotation { file_count, file_size } = self.rotation;
        if file_count > 0 && file_size > 0 && self.size >= file_size {
            self.move_aside()?;
            self.file = Some(File::create(&self.path)?);
            self.size = 0;
        }
        Ok(())
    }

    fn move_aside(&mut self) -> io::Result<()> {
        fs::rename(&self.path, self.numbered(self.next_number))?;
        self.next_number = (self.next_number + 1) % self.rotation.file_count;
        Ok(())
    }

    fn numbered(&self, number: usize) -> PathBuf {
        let digits = (self.rotation.file_count - 1).to_string().len();
        self.path.with_added_extension(format!("{number:0digits$}"))
    }
}
