//! Runs every program in `java-tests/` on rjvm and compares the result with `java`'s from the same JDK.
//!
//! Tests are named like `jdk17::stress::threads/WaitNotify`. `java-tests/README.md` lists the settings.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use testkit::{Jdk, Program, Run, difference, tempdir, vm_under_test, workspace_root};

/// A prime, so that collections do not keep falling at the same point of a loop.
const DEFAULT_STRESS_INTERVAL: &str = "997";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    Stress,
    Trace,
}

impl Mode {
    const ALL: [(&str, Mode); 3] = [("plain", Mode::Plain), ("stress", Mode::Stress), ("trace", Mode::Trace)];

    fn suits(self, program: &Program) -> bool {
        self != Mode::Trace || program.header("trace") != Some("no")
    }

    fn vm_options(self, program: &Program) -> String {
        match self {
            Mode::Plain => String::new(),
            Mode::Trace => "--trace --trace-file=/dev/null".to_owned(),
            Mode::Stress => {
                let usual = env::var("RJVM_TEST_STRESS").unwrap_or(DEFAULT_STRESS_INTERVAL.to_owned());
                format!(
                    "-XX:StressGCInterval={} -XX:+VerifyHeap -XX:HotThreshold=2 -Xbatch -XX:+StressLeaving",
                    program.header("stress").unwrap_or(&usual)
                )
            }
        }
    }
}

fn main() {
    let arguments = Arguments::from_args();
    let programs = Program::all();
    let chosen_modes = env::var("RJVM_TEST_MODES").unwrap_or("plain,stress,trace".to_owned());
    let modes = chosen_modes.split(',').map(|name| {
        Mode::ALL.into_iter().find(|(known, _)| *known == name).expect("RJVM_TEST_MODES holds plain, stress or trace")
    });

    let mut trials = vec![Trial::test("examples/Sum", sum_prints_its_result)];
    for jdk in Jdk::all() {
        let mut selected = Vec::new();
        for program in programs.iter().filter(|program| program.runs_on(jdk)) {
            let first = trials.len();
            for (mode_name, mode) in modes.clone().filter(|(_, mode)| mode.suits(program)) {
                let (name, program) = (format!("jdk{}::{mode_name}::{}", jdk.version, program.name), program.clone());
                trials.push(Trial::test(name, move || check(&program, jdk, mode)));
            }
            if trials[first..].iter().any(|trial| !arguments.is_filtered_out(trial)) {
                selected.push(program);
            }
        }
        if !arguments.list {
            Program::compile_together(&selected, jdk);
        }
    }
    libtest_mimic::run(&arguments, trials).exit();
}

fn rjvm() -> PathBuf {
    vm_under_test(env!("CARGO_BIN_EXE_rjvm"))
}

fn number_from(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

fn check(program: &Program, jdk: &Jdk, mode: Mode) -> Result<(), Failed> {
    let (stdout, stderr, status) = program.expected(jdk);
    let threaded = program.name.contains("threads/") || program.header("threads").is_some();
    let repeats = if threaded { number_from("RJVM_TEST_REPEAT", 1) } else { 1 };
    let limit = Duration::from_secs(number_from("RJVM_TEST_TIMEOUT", 120));
    let options = mode.vm_options(program);

    for repeat in 1..=repeats {
        let scratch = tempdir()?;
        let mut command = program.command(jdk, &rjvm(), &options.split_whitespace().collect::<Vec<_>>());
        let actual = command.current_dir(scratch.path()).run_with(b"", limit);
        let compared_stderr = if program.header("compare") == Some("stderr") { &actual.stderr } else { &stderr };
        let faults = [
            actual.timed_out.then(|| format!("killed after {limit:?}\n")),
            (actual.status != status).then(|| format!("status {}, but java gives {status}\n", actual.status)),
            difference(&stdout, &actual.stdout).map(|text| format!("stdout: {text}")),
            difference(&stderr, compared_stderr).map(|text| format!("stderr: {text}")),
        ];
        let faults: String = faults.into_iter().flatten().collect();
        if !faults.is_empty() {
            let stderr = actual.stderr.lines().take(30).collect::<Vec<_>>().join("\n");
            return Err(format!("{faults}run {repeat} of {repeats}: {command:?}\n{stderr}").into());
        }
    }
    Ok(())
}

/// `Sum` has no `main`, so `java` cannot say what it prints.
fn sum_prints_its_result() -> Result<(), Failed> {
    let jdk = Jdk::oldest();
    let classes = jdk.compile_files(&[workspace_root().join("java-tests/examples/Sum.java")], &["-g"]);
    let outcome = jdk.command(rjvm()).arg("-cp").arg(classes.path()).args(["--method", "printSth", "Sum"]).run_ok();
    difference("122\n", &outcome.stdout).map_or(Ok(()), |text| Err(text.into()))
}
