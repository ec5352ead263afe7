//! The rows for start-up, which run on each JDK and have a start-up cache of their own.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use rjvm_testkit::{Jdk, Outcome, Program, Run, tempdir, workspace_root};

use crate::contender::Contender;
use crate::measurement::Bench;
use crate::table::Table;

/// Start-up is short and noisy, so it gets more runs.
const RUNS_PER_ROUND: usize = 5;

/// What rjvm's start-up cache holds before each run.
#[derive(Clone, Copy, PartialEq)]
enum Cache {
    /// What hello world alone has left there, since it must help programs that it has never seen.
    Warm,
    Empty,
}

/// Runs the rows that the filters select.
pub fn run(bench: &mut Bench, jdk: &Jdk, programs: &[Program]) {
    let mut table = Table::new(format!("Start-up on JDK {}", jdk.version));
    let hello = programs.iter().find(|program| program.name == "startup/Hello").expect("the hello world program");
    let vms = bench.beside(&[Contender::java(jdk)]);
    let mut row = |bench: &mut Bench, name: &str, cache: Cache, command: &dyn Fn(&Path) -> Command| {
        let name = format!("startup/jdk{}/{name}", jdk.version);
        if !bench.wants(&name) {
            return;
        }
        let warm_cache = bench.scratch().join("cache");
        for build in &bench.builds {
            run_with_cache(bench, hello.command(jdk, &build.executable, &[]), &warm_cache);
        }
        let run = |bench: &Bench, vm: &Path| {
            let empty_cache = tempdir().expect("a temporary directory");
            run_with_cache(bench, command(vm), if cache == Cache::Warm { &warm_cache } else { empty_cache.path() })
        };
        if let Some(measurements) = bench.measure(&name, bench.rounds * RUNS_PER_ROUND, &vms, run) {
            table.add_speeds(&name, &measurements);
        }
    };
    let with = |vm: &Path, arguments: &[&Path]| {
        let mut command = jdk.command(vm);
        command.args(arguments);
        command
    };

    for program in programs {
        row(bench, program.name.trim_start_matches("startup/"), Cache::Warm, &|vm| program.command(jdk, vm, &[]));
    }
    let jar = bench.scratch().join("hello.jar");
    if bench.wants(&format!("startup/jdk{}/Hello-from-a-jar", jdk.version)) {
        jdk.tool("jar").arg("cfe").arg(&jar).args(["Hello", "-C"]).arg(hello.classes(jdk)).arg("Hello.class").run_ok();
    }
    row(bench, "Hello-from-a-jar", Cache::Warm, &|vm| with(vm, &[Path::new("-jar"), &jar]));
    row(bench, "Hello-with-no-cache", Cache::Empty, &|vm| hello.command(jdk, vm, &[]));
    let source = workspace_root().join("java-tests/bench/startup/Hello.java");
    row(bench, "Hello-from-source", Cache::Warm, &|vm| with(vm, &[&source]));
}

/// Waits afterwards, untimed, for the recorder that the run may have started, which holds a lock on the cache.
fn run_with_cache(bench: &Bench, mut command: Command, caches: &Path) -> Outcome {
    let outcome = bench.run(command.env("XDG_CACHE_HOME", caches));
    _ = File::open(caches.join("rjvm")).and_then(|cache| cache.lock());
    outcome
}
