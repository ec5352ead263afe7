//! Drives the heap as a runtime would.

mod checker;
mod limits;
mod metaspace;
mod model;
mod mutator;
mod snapshot;

use proptest::test_runner::{Config, RngSeed};
use std::process::Command;

const MIB: usize = 1 << 20;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What [`in_new_process`] passed to this process.
fn child_argument() -> Option<String> {
    std::env::var("HEAP_TEST_ARGUMENT").ok()
}

/// Runs the current test again, alone in a process of its own.
fn in_new_process(argument: &str) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("HEAP_TEST_ARGUMENT", argument)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{}\n{report}{}", output.status, String::from_utf8_lossy(&output.stderr));
}
