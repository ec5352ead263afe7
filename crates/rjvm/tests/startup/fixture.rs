//! A cache directory of a test's own, and the program that looks for its traces.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use testkit::{Jdk, Outcome, Run, TempDir};

pub fn rjvm_path() -> PathBuf {
    testkit::vm_under_test(env!("CARGO_BIN_EXE_rjvm"))
}

static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let classes = Jdk::oldest().compile(&[("Probe.java", include_str!("Probe.java"))], &[]);
    fs::read(classes.path().join("Probe.class")).unwrap()
});

/// A directory with `Probe.class` in `out`, and the cache below `caches`.
pub struct Home {
    pub jdk: &'static Jdk,
    directory: TempDir,
}

impl Home {
    /// With no cache.
    pub fn new(jdk: &'static Jdk) -> Self {
        let home = Self { jdk, directory: testkit::tempdir().unwrap() };
        fs::create_dir(home.path("out")).unwrap();
        fs::write(home.path("out/Probe.class"), &*PROBE).unwrap();
        home
    }

    /// With the snapshot for a run without options.
    pub fn warm(jdk: &'static Jdk) -> Self {
        let home = Self::new(jdk);
        assert!(!was_cached(&home.probe("")));
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// A command for a line of the shell in which `$VM` stands for `vm`.
    pub fn shell(&self, vm: &Path, line: &str) -> Command {
        let mut command = self.jdk.command("sh");
        command.args(["-c", line]).current_dir(self.path("")).env("VM", vm).env("CLASSPATH", self.path("out"));
        command.env("XDG_CACHE_HOME", self.path("caches"));
        command
    }

    /// Runs a line with rjvm, and waits for the recorder that it may have started.
    pub fn run(&self, line: &str) -> Outcome {
        let outcome = self.shell(&rjvm_path(), line).run_ok();
        self.wait_for_recorder();
        outcome
    }

    pub fn probe(&self, options: &str) -> Outcome {
        self.run(&format!("$VM {options} Probe"))
    }

    /// What a line prints with the JDK's own VM.
    pub fn expected(&self, line: &str) -> String {
        self.shell(&self.jdk.bin("java"), line).run_ok().stdout
    }

    pub fn wait_for_recorder(&self) {
        File::open(self.path("caches/rjvm")).into_iter().for_each(|directory| directory.lock().unwrap());
    }

    /// The files in the cache whose names end so.
    pub fn files(&self, ending: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path("caches/rjvm")).into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
    }

    /// The only snapshot.
    pub fn snapshot(&self) -> PathBuf {
        let refusals: Vec<_> = self.files(".refused").iter().map(fs::read_to_string).collect();
        let [snapshot] = &self.files(".snapshot")[..] else { panic!("not one snapshot; refusals: {refusals:?}") };
        snapshot.clone()
    }
}

/// What the probe reported on a line of its standard error.
pub fn reported<'a>(outcome: &'a Outcome, label: &str) -> &'a str {
    // One run has `!` for its line separator.
    let value = outcome.stderr.split(['\n', '!']).find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
    value.unwrap_or_else(|| panic!("no {label} in {outcome}"))
}

pub fn was_cached(outcome: &Outcome) -> bool {
    reported(outcome, "cached") == "true"
}

pub fn position_of(needle: &str, bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find(bytes, needle.as_bytes())
}
