//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// The most bytes that one class, manifest or resource may have after inflation.
pub const MAX_ENTRY_SIZE: u64 = 64 << 20;

const OVER_LIMIT: &str = " bytes, and rjvm's limit is ";

/// A file, or an entry of one, that exists but cannot be read.
#[derive(Clone, Debug)]
pub struct ReadError {
    /// The class file, jar or image.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

impl ReadError {
    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Whether the file is larger than [`MAX_ENTRY_SIZE`].
    pub fn exceeds_limit(&self) -> bool {
        self.cause.contains(OVER_LIMIT)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for ReadError {}

/// Turns a size that a file claims into one that is safe to allocate.
pub(crate) fn checked_size(size: u64) -> Result<usize, String> {
    if size > MAX_ENTRY_SIZE {
        return Err(format!("it has {size}{OVER_LIMIT}{} MiB", MAX_ENTRY_SIZE >> 20));
    }
    Ok(size as usize)
}
