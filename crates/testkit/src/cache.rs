//! Keeps compiled classes and HotSpot's results on disk, under a hash of all that they depend on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::workspace_root;

/// The cache's directory: `RJVM_TEST_CACHE`, or `target/java-tests`. Deleting it is safe.
pub fn cache_directory() -> PathBuf {
    let directory = env::var_os("RJVM_TEST_CACHE").map_or(workspace_root().join("target/java-tests"), PathBuf::from);
    fs::create_dir_all(&directory).expect("a cache directory");
    directory.canonicalize().expect("a cache directory")
}

/// A directory in the cache. It appears all at once, so several checkouts can share the cache.
pub(crate) struct Entry(pub PathBuf);

impl Entry {
    pub fn new(name: &str, inputs: impl Hash) -> Entry {
        let mut hasher = DefaultHasher::new();
        inputs.hash(&mut hasher);
        Entry(cache_directory().join(format!("{name}-{:016x}", hasher.finish())))
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// The directory, after `fill` has written it if it was missing.
    pub fn get_or_fill(self, fill: impl FnOnce(&Path)) -> PathBuf {
        if !self.exists() {
            let draft = tempfile::tempdir_in(cache_directory()).expect("a writable cache");
            fill(draft.path());
            // Losing a race is fine: the winner wrote the same.
            let renamed = fs::rename(draft.path(), &self.0);
            assert!(self.exists(), "{}: {renamed:?}", self.0.display());
        }
        self.0
    }
}

/// The entries of a directory, sorted.
pub(crate) fn children(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap_or_else(|error| panic!("{}: {error}", directory.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a directory entry").path()).collect();
    paths.sort();
    paths
}

/// The file at `path`, or every file below it, sorted.
pub(crate) fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { children(path).iter().flat_map(|child| files_under(child)).collect() } else { vec![path.into()] }
}

/// Names and contents of the files under `path`, wherever the checkout is.
pub(crate) fn contents(path: &Path) -> impl Hash + use<> {
    let named = |file: PathBuf| {
        let name = file.strip_prefix(workspace_root()).expect("a file in the checkout").to_path_buf();
        (name, fs::read(&file).expect("a readable file"))
    };
    files_under(path).into_iter().map(named).collect::<Vec<_>>()
}
