//! Why a file could not be read.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The most bytes that one class, manifest or resource may have after inflation.
pub const MAX_ENTRY_SIZE: u64 = 64 << 20;

/// A file, or an entry of one, that exists but cannot be read.
#[derive(Clone, Debug)]
pub struct ReadError {
    /// The class file, jar or image.
    pub path: PathBuf,
    /// The entry of the jar or image, unless the whole file is at fault.
    entry: Option<String>,
    cause: Cause,
}

/// What is wrong with a file or an entry.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// It has so many bytes, which is more than [`MAX_ENTRY_SIZE`].
    TooLarge(u64),
    Other(String),
}

impl ReadError {
    /// An error of a whole file.
    pub fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Cause::Other(cause.to_string()).in_file(path)
    }

    /// Whether the file or entry is larger than [`MAX_ENTRY_SIZE`].
    pub fn exceeds_limit(&self) -> bool {
        matches!(self.cause, Cause::TooLarge(_))
    }
}

impl Cause {
    pub(crate) fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.to_owned(), entry: None, cause: self }
    }

    pub(crate) fn in_entry(self, path: &Path, entry: String) -> ReadError {
        ReadError { path: path.to_owned(), entry: Some(entry), cause: self }
    }
}

impl From<String> for Cause {
    fn from(text: String) -> Self {
        Self::Other(text)
    }
}

impl From<&str> for Cause {
    fn from(text: &str) -> Self {
        Self::Other(text.to_owned())
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.display())?;
        if let Some(entry) = &self.entry {
            write!(f, "cannot read {entry}: ")?;
        }
        match &self.cause {
            Cause::TooLarge(size) => write!(f, "it has {size} bytes, and rjvm's limit is {} MiB", MAX_ENTRY_SIZE >> 20),
            Cause::Other(text) => f.write_str(text),
        }
    }
}

impl std::error::Error for ReadError {}

/// Turns a size that a file claims into one that is safe to allocate.
pub(crate) fn checked_size(size: u64) -> Result<usize, Cause> {
    if size > MAX_ENTRY_SIZE { Err(Cause::TooLarge(size)) } else { Ok(size as usize) }
}

/// A buffer for contents whose size a file claims.
pub(crate) fn zeroed_buffer(size: usize) -> Result<Vec<u8>, Cause> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(size).map_err(|_| format!("there is no memory left for its {size} bytes"))?;
    buffer.resize(size, 0);
    Ok(buffer)
}
