//! The rows: which programs run, on which VMs, and what is timed.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rjvm_testkit::{Jdk, Outcome, Program, Run, run_app, tempdir, workspace_root};

use crate::measurement::{Bench, Measurement};
use crate::table::Table;

const APPLICATIONS: [&str; 5] = ["clojure", "h2", "javac", "jython", "rhino"];
const SPEED_COLUMNS: &[&str] = &["-Xint ms", "java ms", "rjvm ms", "vs -Xint", "vs java", "java MB", "rjvm MB"];
const STARTUP_COLUMNS: &[&str] = &["java ms", "rjvm ms", "vs java", "java MB", "rjvm MB"];

/// Start-up is short and noisy, so it gets more runs.
const STARTUP_RUNS_PER_ROUND: usize = 5;

/// Runs every row that the filters select.
pub fn run_all(bench: &mut Bench) {
    // HotSpot's interpreter is at its fastest in this version.
    let jdk = Jdk::version(25);
    // Fills rjvm's start-up cache, so that no timed run pays for that.
    bench.run(&mut programs("startup", jdk)[0].command(jdk, &bench.rjvm, &[]));

    self_timed(bench, jdk, "kernels", "Kernels, without start-up");
    whole_programs(bench, jdk);
    applications(bench, jdk);
    self_timed(bench, jdk, "mechanisms", "Mechanisms, without start-up");
    scaling(bench, jdk);
    for jdk in Jdk::all() {
        startup(bench, jdk);
    }
}

fn programs(suite: &str, jdk: &Jdk) -> Vec<Program> {
    let programs = Program::in_topic(&workspace_root().join("java-tests/bench").join(suite));
    Program::compile_together(&programs.iter().collect::<Vec<_>>(), jdk);
    programs
}

/// Measures `java -Xint`, default `java` and rjvm.
fn three_vms(
    bench: &mut Bench,
    jdk: &Jdk,
    row: &str,
    run: impl Fn(&Bench, &Path) -> Outcome,
) -> Option<[Measurement; 3]> {
    let vms = [bench.interpreter(), jdk.bin("java"), bench.rjvm.clone()];
    bench.measure(row, bench.rounds, vms.each_ref().map(PathBuf::as_path), run)
}

fn speed_row(bench: &mut Bench, jdk: &Jdk, table: &mut Table, row: &str, run: impl Fn(&Bench, &Path) -> Outcome) {
    if bench.wants(row)
        && let Some(vms) = three_vms(bench, jdk, row, run)
    {
        let [xint, java, rjvm] = vms.map(|vm| vm.milliseconds);
        table.add(row, &[xint, java, rjvm, xint / rjvm, java / rjvm, vms[1].megabytes, vms[2].megabytes]);
    }
}

/// The rows of a program that times itself with `Rows.java`.
fn rows_of(program: &Program, jdk: &Jdk) -> Vec<String> {
    program.expected(jdk).0.lines().map(str::to_owned).collect()
}

/// Runs one such row, and puts the time that it reports in place of the process's.
fn run_row(bench: &Bench, mut command: Command, row: &str) -> Outcome {
    let mut outcome = bench.run(command.arg(row));
    if outcome.status == 0 {
        let reported = outcome.stderr.lines().last().and_then(|line| line.parse().ok());
        outcome.elapsed = Duration::from_nanos(reported.expect("a row ends by printing its time"));
    }
    outcome
}

fn self_timed(bench: &mut Bench, jdk: &Jdk, suite: &str, title: &str) {
    let mut table = Table::new(title, SPEED_COLUMNS);
    for program in programs(suite, jdk) {
        for row in rows_of(&program, jdk) {
            let run = |bench: &Bench, vm: &Path| run_row(bench, program.command(jdk, vm, &[]), &row);
            speed_row(bench, jdk, &mut table, &format!("{suite}/{row}"), run);
        }
    }
    table.summarise();
}

fn whole_programs(bench: &mut Bench, jdk: &Jdk) {
    let mut table = Table::new("Programs, as whole processes", SPEED_COLUMNS);
    for program in programs("programs", jdk) {
        speed_row(bench, jdk, &mut table, &program.name, |bench, vm| bench.run(&mut program.command(jdk, vm, &[])));
    }
    table.summarise();
}

fn applications(bench: &mut Bench, jdk: &Jdk) {
    let mut table = Table::new("Applications, as whole processes", SPEED_COLUMNS);
    for name in APPLICATIONS {
        speed_row(bench, jdk, &mut table, &format!("apps/{name}"), |_, vm| run_app(name, jdk, vm));
    }
    table.summarise();
}

fn scaling(bench: &mut Bench, jdk: &Jdk) {
    let mut table =
        Table::new("Work done by two threads, beside one", &["vs one, -Xint", "vs one, java", "vs one, rjvm"]);
    let program = &programs("threads", jdk)[0];
    for work in rows_of(program, jdk).iter().filter_map(|row| row.strip_suffix("-1")) {
        let name = format!("threads/{work}");
        if !bench.wants(&name) {
            continue;
        }
        let on = |threads| {
            let row = format!("{work}-{threads}");
            three_vms(bench, jdk, &name, |bench, vm| run_row(bench, program.command(jdk, vm, &[]), &row))
        };
        if let [Some(one), Some(two)] = [1, 2].map(on) {
            table.add(&name, &[0, 1, 2].map(|vm| 2.0 * one[vm].milliseconds / two[vm].milliseconds));
        }
    }
}

/// Waits afterwards, untimed, for the recorder that the run may have started, which holds a lock on the cache.
fn run_with_cache(bench: &Bench, mut command: Command, caches: &Path) -> Outcome {
    let outcome = bench.run(command.env("XDG_CACHE_HOME", caches));
    _ = File::open(caches.join("rjvm")).and_then(|cache| cache.lock());
    outcome
}

fn startup(bench: &mut Bench, jdk: &Jdk) {
    let mut table = Table::new(format!("Start-up on JDK {}", jdk.version), STARTUP_COLUMNS);
    let programs = programs("startup", jdk);
    let hello = programs.iter().find(|program| program.name == "startup/Hello").expect("the hello world program");
    let java = jdk.bin("java");
    let mut row = |bench: &mut Bench, name: &str, command: &dyn Fn(&Path) -> Command, cached: bool| {
        let name = format!("startup/jdk{}/{name}", jdk.version);
        if !bench.wants(&name) {
            return;
        }
        let warm_cache = bench.scratch().join("cache");
        let run = |bench: &Bench, vm: &Path| {
            let empty_cache = tempdir().expect("a temporary directory");
            run_with_cache(bench, command(vm), if cached { &warm_cache } else { empty_cache.path() })
        };
        let rjvm = bench.rjvm.clone();
        // The cache is warmed by hello world alone, since it must help programs that it has never seen.
        run_with_cache(bench, hello.command(jdk, &rjvm, &[]), &warm_cache);
        if let Some([java, rjvm]) = bench.measure(&name, bench.rounds * STARTUP_RUNS_PER_ROUND, [&java, &rjvm], run) {
            let ratio = java.milliseconds / rjvm.milliseconds;
            table.add(&name, &[java.milliseconds, rjvm.milliseconds, ratio, java.megabytes, rjvm.megabytes]);
        }
    };
    let with = |vm: &Path, arguments: &[&Path]| {
        let mut command = jdk.command(vm);
        command.args(arguments);
        command
    };

    for program in &programs {
        row(bench, program.name.trim_start_matches("startup/"), &|vm| program.command(jdk, vm, &[]), true);
    }
    let jar = bench.scratch().join("hello.jar");
    if bench.wants(&format!("startup/jdk{}/Hello-from-a-jar", jdk.version)) {
        jdk.tool("jar").arg("cfe").arg(&jar).args(["Hello", "-C"]).arg(hello.classes(jdk)).arg("Hello.class").run_ok();
    }
    row(bench, "Hello-from-a-jar", &|vm| with(vm, &[Path::new("-jar"), &jar]), true);
    row(bench, "Hello-with-no-cache", &|vm| hello.command(jdk, vm, &[]), false);
    let source = workspace_root().join("java-tests/bench/startup/Hello.java");
    row(bench, "Hello-from-source", &|vm| with(vm, &[&source]), true);
}
