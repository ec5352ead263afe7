//! Handing many class files to one run of a VM, by way of `Linker.java`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use testkit::{Jdk, Run};

use crate::Vm;

/// The outcome of a group in which the VM died or hung.
pub const CRASH: &str = "crash";
const MAX_CRASHES: usize = 30;

/// Class files with their internal names. The first is the subject.
pub type Group = Vec<(String, Vec<u8>)>;

/// What became of a group.
#[derive(Debug)]
pub struct Report {
    /// `links`, what `test` returned, `throws` and what it threw, or the simple name of the error from linking.
    pub outcome: String,
    /// The classes that the loader was asked for up to the end of linking.
    pub loads: BTreeSet<String>,
    /// The last error's message, with `|` between lines.
    pub message: String,
}

impl Report {
    fn parse(line: &str) -> Self {
        let [outcome, loads, message] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not a report: {line}")
        };
        Self {
            outcome: outcome.into(),
            loads: loads.split_whitespace().map(String::from).collect(),
            message: message.into(),
        }
    }
}

/// Runs `Linker` on a VM, with so many calls of each `test`.
pub fn reports(jdk: &Jdk, vm: Vm, calls: u32, groups: &[Group], jars: &[PathBuf]) -> Vec<Report> {
    static LINKER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let classes =
            Jdk::oldest().compile(&[("Linker.java", include_str!("Linker.java"))], &["-Xlint:all", "-Werror"]);
        fs::read(classes.path().join("Linker.class")).unwrap()
    });
    let directory = testkit::tempdir().unwrap();
    fs::write(directory.path().join("Linker.class"), &*LINKER).unwrap();
    let class_path = env::join_paths([PathBuf::from(".")].iter().chain(jars)).unwrap();
    let mut reports = Vec::new();
    // After a crash or a hang another run takes the remaining groups, so one fault does not hide the others.
    for _ in 0..MAX_CRASHES {
        fs::write(directory.path().join("groups"), serialize(&groups[reports.len()..])).unwrap();
        let mut command = vm.command(jdk);
        command.current_dir(directory.path()).arg("-cp").arg(&class_path).args([
            "Linker",
            &calls.to_string(),
            "groups",
        ]);
        let run = command.run_with(b"", Duration::from_secs(120));
        reports.extend(run.stdout.lines().map(Report::parse));
        if reports.len() < groups.len() {
            let message = format!("status {}: {}", run.status, run.stderr);
            reports.push(Report { outcome: CRASH.into(), loads: BTreeSet::new(), message });
        }
        if reports.len() == groups.len() {
            return reports;
        }
    }
    panic!("{vm:?} keeps crashing: {:?}", reports.last());
}

fn serialize(groups: &[Group]) -> Vec<u8> {
    let mut bytes = (groups.len() as u32).to_be_bytes().to_vec();
    for group in groups {
        bytes.extend((group.len() as u32).to_be_bytes());
        for (name, file) in group {
            bytes.extend((name.len() as u16).to_be_bytes());
            bytes.extend(name.replace('/', ".").bytes());
            bytes.extend((file.len() as u32).to_be_bytes());
            bytes.extend(file);
        }
    }
    bytes
}
