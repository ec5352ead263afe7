//! The trace, the stepper and the replay, tried as a user runs them.

mod line_mode;
mod lowered;
mod pseudo_terminal;
mod replay;
mod terminal_view;
mod trace;
mod tutorial;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use testkit::{Jdk, Run, vm_under_test, workspace_root};

/// The folder of `Sum.java`.
const EXAMPLES: &str = "java-tests/examples";

fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/showing/programs")
}

/// The programs and `Sum`, compiled with the names of their locals.
static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("showing");
    let sources = fs::read_dir(programs()).unwrap().map(|entry| entry.unwrap().path());
    let sum = workspace_root().join(EXAMPLES).join("Sum.java");
    Jdk::oldest().javac().args(["-g", "-Xlint:all", "-Werror", "-d"]).arg(&classes).args(sources).arg(sum).run_ok();
    classes
});

fn binary() -> PathBuf {
    vm_under_test(env!("CARGO_BIN_EXE_rjvm"))
}

/// rjvm in the programs' folder, with arguments that are separated by spaces.
fn rjvm_on(jdk: &Jdk, arguments: &str) -> Command {
    let mut command = jdk.command(binary());
    command.current_dir(programs()).env_remove("NO_COLOR").env("TERM", "xterm");
    command.arg("-cp").arg(&*CLASSES).args(arguments.split(' '));
    command
}

fn rjvm(arguments: &str) -> Command {
    rjvm_on(Jdk::newest(), arguments)
}

/// Asserts that the parts occur in this order. Any run of white space counts as one space.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*squeezed;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { panic!("`{part}` is missing or out of order in:\n{text}") };
        rest = after;
    }
}
