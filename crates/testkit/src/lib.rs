//! What rjvm's tests and benchmarks need from the machine: JDKs, a Java compiler and child processes.
//!
//! Expected results come from HotSpot, so most tests pick a [`Jdk`], [compile](Jdk::compile) a few
//! sources, and [`Run`] both `java` and rjvm on them. A missing tool or a command that hangs is a failed
//! test: these functions panic with the cause, and nothing is ever skipped.
//!
//! The larger tests live in `java-tests/`: a [`Program`] is one of its small programs, compiled on demand into
//! a cache, and [`run_app`] drives one of its applications. The `bench` binary times both.
//!
//! ```no_run
//! use rjvm_testkit::{Jdk, Run};
//!
//! let jdk = Jdk::oldest();
//! let classes = jdk.compile(&[("A.java", "class A { public static void main(String[] a) {} }")], &["-g"]);
//! let outcome = jdk.tool("java").arg("-cp").arg(classes.path()).arg("A").run();
//! assert_eq!(outcome.status, 0);
//! ```

#![forbid(unsafe_code)]

mod app;
mod browser;
mod cache;
mod comparison;
mod compilation;
mod jdk;
mod process;
mod program;
mod symbols;

use std::env;
use std::path::{self, Path, PathBuf};

pub use app::run_app;
pub use browser::{Browser, ColorScheme};
pub use cache::cache_directory;
pub use comparison::difference;
pub use jdk::Jdk;
pub use process::{Outcome, Run};
pub use program::Program;
pub use symbols::dynamic_symbols;
pub use tempfile::{TempDir, tempdir};

/// The root of the checkout.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/")
}

/// The rjvm to test: the one that `RJVM` names, or else `built`, which is `env!("CARGO_BIN_EXE_rjvm")`.
pub fn vm_under_test(built: impl AsRef<Path>) -> PathBuf {
    path::absolute(env::var_os("RJVM").unwrap_or(built.as_ref().into())).expect("RJVM is not empty")
}
