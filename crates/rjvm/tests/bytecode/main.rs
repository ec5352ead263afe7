//! Class files that `javac` would never write, and programs that nobody would: each must fare as on HotSpot.

mod assembly;
mod hand_made;
mod linker;
mod mutants;
mod random;
mod random_bytecode;
mod random_programs;

use std::process::Command;

use testkit::Jdk;

/// A VM to run on.
#[derive(Clone, Copy, Debug)]
enum Vm {
    HotSpot,
    Rjvm,
    /// rjvm, inlining and fusing from a method's second call, and collecting and checking the heap often.
    Stressed,
}

impl Vm {
    fn command(self, jdk: &Jdk) -> Command {
        let rjvm = testkit::vm_under_test(env!("CARGO_BIN_EXE_rjvm"));
        let (program, options): (_, &[&str]) = match self {
            Self::HotSpot => (jdk.bin("java"), &["-Xint"]),
            Self::Rjvm => (rjvm, &[]),
            Self::Stressed => (
                rjvm,
                &[
                    "-XX:HotThreshold=2",
                    "-Xbatch",
                    "-XX:+StressLeaving",
                    "-XX:StressGCInterval=2003",
                    "-XX:+VerifyHeap",
                ],
            ),
        };
        let mut command = jdk.command(program);
        command.args(options);
        command
    }
}

/// A number from the environment, with which a test that CI runs a slice of can be run at length.
fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("a whole number"))
}
