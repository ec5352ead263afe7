//! The real applications in `java-tests/apps`, each driven by a `run` script.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Jdk, Outcome, Run, cache_directory, workspace_root};

/// Runs the case `name` on `vm`, which is `java` or rjvm. The script prepares its input with the JDK's tools.
pub fn run_app(name: &str, jdk: &Jdk, vm: &Path) -> Outcome {
    let scratch = tempfile::tempdir().expect("a temporary directory");
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path: Vec<PathBuf> = [jdk.home.join("bin")].into_iter().chain(env::split_paths(&inherited)).collect();
    let mut script = jdk.command(workspace_root().join("java-tests/apps").join(name).join("run"));
    script.env("JAVA", vm).env("OUT", scratch.path()).env("PATH", env::join_paths(path).expect("a valid PATH"));
    script.env("XDG_CACHE_HOME", cache_directory().join("xdg")).run_with(b"", Duration::from_secs(300))
}
