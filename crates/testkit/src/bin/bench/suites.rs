//! The rows: which programs run, on which VMs, and what is timed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rjvm_testkit::{Jdk, Outcome, Program, run_app, workspace_root};

use crate::contender::Contender;
use crate::measurement::Bench;
use crate::startup;
use crate::table::Table;

const APPLICATIONS: [&str; 5] = ["clojure", "h2", "javac", "jython", "rhino"];

/// Runs every row that the filters select.
pub fn run_all(bench: &mut Bench) {
    // HotSpot's interpreter is at its fastest in this version, and it has the AOT cache.
    let jdk = Jdk::version(25);
    // Fills the start-up cache, so that no timed run pays for that.
    for build in &bench.builds {
        bench.run(&mut programs("startup", jdk)[0].command(jdk, &build.executable, &[]));
    }
    let java = Contender::java(jdk);
    let interpreter = bench.beside(&[Contender::java_with("-Xint", "-Xint", bench.scratch()), java.clone()]);
    let first_compiler = Contender::java_with("C1", "-XX:TieredStopAtLevel=1", bench.scratch());
    let compilers = bench.beside(&[first_compiler, java]);

    self_timed(bench, jdk, &interpreter, "kernels", "Kernels, without start-up");
    whole_programs(bench, jdk, &interpreter, "programs", "Programs, as whole processes");
    applications(bench, jdk, &interpreter);
    library_jobs(bench, jdk);
    whole_programs(bench, jdk, &compilers, "long-runs", "Programs that run for seconds");
    whole_programs(bench, jdk, &compilers, "held-out/long-runs", "Programs that run for seconds, held out");
    trained_applications(bench, jdk, "trained", &APPLICATIONS, "Applications, beside a trained java");
    let held_out = fs::read_to_string(directory("held-out/applications")).expect("the list of applications");
    let held_out: Vec<_> = held_out.lines().collect();
    trained_applications(bench, jdk, "held-out", &held_out, "Applications, beside a trained java, held out");
    self_timed(bench, jdk, &interpreter, "mechanisms", "Mechanisms, without start-up");
    scaling(bench, jdk, &interpreter);
    for jdk in Jdk::all() {
        startup::run(bench, jdk, &programs("startup", jdk));
    }
}

fn directory(suite: &str) -> PathBuf {
    workspace_root().join("java-tests/bench").join(suite)
}

fn programs(suite: &str, jdk: &Jdk) -> Vec<Program> {
    let programs = Program::in_topic(&directory(suite));
    Program::compile_together(&programs.iter().collect::<Vec<_>>(), jdk);
    programs
}

/// The name of a row: the first part of the suite's path, and the last of the program's or the application's.
fn row_name(suite: &str, path: &str) -> String {
    format!("{}/{}", suite.split('/').next().unwrap_or(suite), path.rsplit('/').next().unwrap_or(path))
}

fn speed_row(
    bench: &mut Bench,
    vms: &[Contender],
    table: &mut Table,
    row: &str,
    run: impl Fn(&Bench, &Path) -> Outcome,
) {
    if bench.wants(row)
        && let Some(measurements) = bench.measure(row, bench.rounds, vms, run)
    {
        table.add_speeds(row, &measurements);
    }
}

/// The rows of a program that lists them when it gets no argument.
fn rows_of(program: &Program, jdk: &Jdk) -> Vec<String> {
    program.expected(jdk).0.lines().map(str::to_owned).collect()
}

/// Runs one row of a program that times itself with `Rows.java`, and puts that time in place of the process's.
fn run_self_timed(bench: &Bench, mut command: Command, row: &str) -> Outcome {
    let mut outcome = bench.run(command.arg(row));
    if outcome.status == 0 {
        let reported = outcome.stderr.lines().last().and_then(|line| line.parse().ok());
        outcome.elapsed = Duration::from_nanos(reported.expect("a row ends by printing its time"));
    }
    outcome
}

fn self_timed(bench: &mut Bench, jdk: &Jdk, vms: &[Contender], suite: &str, title: &str) {
    let mut table = Table::new(title);
    for program in programs(suite, jdk) {
        for row in rows_of(&program, jdk) {
            let run = |bench: &Bench, vm: &Path| run_self_timed(bench, program.command(jdk, vm, &[]), &row);
            speed_row(bench, vms, &mut table, &format!("{suite}/{row}"), run);
        }
    }
    table.summarise();
}

fn whole_programs(bench: &mut Bench, jdk: &Jdk, vms: &[Contender], suite: &str, title: &str) {
    let mut table = Table::new(title);
    for program in programs(suite, jdk) {
        let run = |bench: &Bench, vm: &Path| bench.run(&mut program.command(jdk, vm, &[]));
        speed_row(bench, vms, &mut table, &row_name(suite, &program.name), run);
    }
    table.summarise();
}

fn library_jobs(bench: &mut Bench, jdk: &Jdk) {
    let (mut table, vms) = (Table::new("Jobs inside the JDK's library"), bench.beside(&[Contender::java(jdk)]));
    let program = &programs("library", jdk)[0];
    for job in rows_of(program, jdk) {
        let run = |bench: &Bench, vm: &Path| bench.run(program.command(jdk, vm, &[]).arg(&job));
        speed_row(bench, &vms, &mut table, &format!("library/{job}"), run);
    }
    table.summarise();
}

fn applications(bench: &mut Bench, jdk: &Jdk, vms: &[Contender]) {
    let mut table = Table::new("Applications, as whole processes");
    for name in APPLICATIONS {
        speed_row(bench, vms, &mut table, &format!("apps/{name}"), |_, vm| run_app(name, jdk, vm));
    }
    table.summarise();
}

fn trained_applications(bench: &mut Bench, jdk: &Jdk, suite: &str, names: &[&str], title: &str) {
    let mut table = Table::new(title);
    for name in names {
        let row = row_name(suite, name);
        if !bench.wants(&row) {
            continue;
        }
        // rjvm gets an earlier run too, but an ordinary one.
        for build in &bench.builds {
            run_app(name, jdk, &build.executable);
        }
        let vms = bench.beside(&[Contender::trained_java(name, jdk, bench.scratch())]);
        speed_row(bench, &vms, &mut table, &row, |_, vm| run_app(name, jdk, vm));
    }
    table.summarise();
}

fn scaling(bench: &mut Bench, jdk: &Jdk, vms: &[Contender]) {
    let mut table = Table::new("Work done by two threads, beside one");
    let program = &programs("threads", jdk)[0];
    for work in rows_of(program, jdk).iter().filter_map(|row| row.strip_suffix("-1")) {
        let name = format!("threads/{work}");
        if !bench.wants(&name) {
            continue;
        }
        let measure_on = |threads| {
            let row = format!("{work}-{threads}");
            let run = |bench: &Bench, vm: &Path| run_self_timed(bench, program.command(jdk, vm, &[]), &row);
            bench.measure(&name, bench.rounds, vms, run)
        };
        if let [Some(one), Some(two)] = [1, 2].map(measure_on) {
            let gains = one
                .iter()
                .zip(&two)
                .map(|(one, two)| (format!("vs one, {}", one.vm.label), 2.0 * one.milliseconds / two.milliseconds));
            table.add(&name, gains.collect());
        }
    }
}
