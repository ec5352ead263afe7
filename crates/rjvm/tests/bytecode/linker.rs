//! Handing many class files to one run of a VM, by way of `Linker.java`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use testkit::{Jdk, Run};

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

/// Runs `Linker` in `mode` on the VM at `java`.
pub fn reports(jdk: &Jdk, java: impl AsRef<OsStr>, mode: &str, groups: &[Group], jars: &[PathBuf]) -> Vec<Report> {
    static LINKER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let classes =
            Jdk::oldest().compile(&[("Linker.java", include_str!("Linker.java"))], &["-Xlint:all", "-Werror"]);
        fs::read(classes.path().join("Linker.class")).unwrap()
    });
    let directory = testkit::tempdir().unwrap();
    fs::write(directory.path().join("Linker.class"), &*LINKER).unwrap();
    fs::write(directory.path().join("groups"), serialize(groups)).unwrap();
    let class_path = env::join_paths([PathBuf::from(".")].iter().chain(jars)).unwrap();
    let mut command = jdk.command(&java);
    command.current_dir(directory.path()).arg("-cp").arg(class_path).args(["Linker", mode, "groups"]);
    let run = command.run_with(b"", Duration::from_secs(300));
    let done = run.stdout.lines().count();
    let (vm, status) = (java.as_ref().display(), run.status);
    assert!(status == 0 && done == groups.len(), "{vm} ended with status {status} in group {done}:\n{}", run.stderr);
    let report = |line: &str| {
        let [outcome, loads, message] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not a report: {line}")
        };
        Report {
            outcome: outcome.into(),
            loads: loads.split_whitespace().map(String::from).collect(),
            message: message.into(),
        }
    };
    run.stdout.lines().map(report).collect()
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
