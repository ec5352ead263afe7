//! The dynamic symbols of executables and libraries, as `nm` lists them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use crate::{Jdk, Run};

/// The names, without versions, of the dynamic symbols of `files` that `filter`, an option of `nm`, picks.
pub fn dynamic_symbols(files: &[PathBuf], filter: &str) -> BTreeSet<String> {
    let listing = Command::new("nm").args(["--dynamic", "--format=just-symbols", filter]).args(files).run_ok().stdout;
    listing.lines().filter_map(|line| line.split('@').next()).map(String::from).collect()
}

impl Jdk {
    /// [`dynamic_symbols`] of the JDK's libraries, which do not include HotSpot.
    pub fn library_symbols(&self, filter: &str) -> BTreeSet<String> {
        let files =
            std::fs::read_dir(self.home.join("lib")).expect("a JDK has libraries").flatten().map(|it| it.path());
        dynamic_symbols(&files.filter(|file| file.extension().is_some_and(|it| it == "so")).collect::<Vec<_>>(), filter)
    }
}
