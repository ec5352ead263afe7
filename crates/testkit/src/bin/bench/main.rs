//! Times rjvm beside HotSpot and prints the results as Markdown tables. `scripts/bench` builds and runs this.
//!
//! A row is one piece of work. Its runs alternate between the VMs, so that noise falls on all alike; the table
//! shows medians, and a row whose outputs disagree fails. `suites` says what the rows are.

mod contender;
mod measurement;
mod startup;
mod suites;
mod table;

use std::process::ExitCode;
use std::{env, path};

use rjvm_testkit::{vm_under_test, workspace_root};

use crate::contender::Contender;
use crate::measurement::Bench;

const USAGE: &str = "\
usage: scripts/bench [--rounds N] [--beside PATH] [FILTER...]

Runs the rows whose names contain a FILTER, or all of them. Names start with kernels/, programs/, apps/, library/,
long-runs/, trained/, held-out/, mechanisms/, threads/ or startup/. Each VM runs each row N times (3 by default;
start-up rows 5 N times). RJVM names the binary to measure. --beside runs another rjvm too, as \"other\".";

fn main() -> ExitCode {
    let mut rounds = 3;
    let mut builds = Vec::new();
    let mut filters = Vec::new();
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        if !argument.starts_with('-') {
            filters.push(argument);
        } else if argument == "--rounds"
            && let Some(count @ 1..) = arguments.next().and_then(|count| count.parse().ok())
        {
            rounds = count;
        } else if argument == "--beside"
            && let Some(other) = arguments.next().and_then(|other| path::absolute(other).ok()).filter(|it| it.is_file())
        {
            builds = vec![Contender::plain("other", other)];
        } else {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }

    builds.push(Contender::plain("rjvm", vm_under_test(workspace_root().join("target/release/rjvm"))));
    let mut bench = Bench::new(builds, rounds, filters);
    suites::run_all(&mut bench);
    if bench.rows_run == 0 {
        eprintln!("no row matches\n{USAGE}");
    }
    if bench.rows_run == 0 || bench.rows_failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
