//! What rjvm's tests and benchmarks need from the machine: JDKs, a Java compiler and child processes.
//!
//! Expected results come from HotSpot, so most tests pick a [`Jdk`], [compile](Jdk::compile) a few
//! sources, and [`Run`] both `java` and rjvm on them. A missing tool or a command that hangs is a failed
//! test: these functions panic with the cause, and nothing is ever skipped.
//!
//! ```no_run
//! use rjvm_testkit::{Jdk, Run};
//!
//! let jdk = Jdk::oldest();
//! let classes = jdk.compile(&[("A.java", "class A { public static void main(String[] a) {} }")], &["-g"]);
//! let outcome = jdk.tool("java").arg("-cp").arg(classes.path()).arg("A").run();
//! assert_eq!(outcome.status, 0);
//! ```

mod jdk;
mod process;

use std::path::Path;

pub use jdk::Jdk;
pub use process::{Outcome, Run};
pub use tempfile::{TempDir, tempdir};

/// The root of the checkout.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/")
}
