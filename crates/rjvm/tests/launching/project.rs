//! A user's directory of classes and jars, in which both VMs are run.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::{Jdk, Outcome, Run, TempDir};
use zip::write::{SimpleFileOptions, ZipWriter};

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

pub fn rjvm_path() -> PathBuf {
    testkit::vm_under_test(env!("CARGO_BIN_EXE_rjvm"))
}

/// The bytes of a jar with these entries.
pub fn jar(entries: &[(&str, &[u8])]) -> Vec<u8> {
    write_jar(ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default(), entries).into_inner()
}

pub fn write_jar<W: Write + std::io::Seek>(
    mut writer: ZipWriter<W>,
    options: SimpleFileOptions,
    entries: &[(&str, &[u8])],
) -> W {
    for (name, bytes) in entries {
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap()
}

pub struct Project {
    pub jdk: &'static Jdk,
    directory: TempDir,
}

impl Project {
    pub fn empty(jdk: &'static Jdk) -> Self {
        Self { jdk, directory: testkit::tempdir().unwrap() }
    }

    /// Compiles `sources` into `out`.
    pub fn new(jdk: &'static Jdk, sources: &[(&str, &str)]) -> Self {
        let project = Self::empty(jdk);
        project.compile("out", sources, &[]);
        project
    }

    pub fn compile(&self, directory: &str, sources: &[(&str, &str)], options: &[&str]) {
        let classes = self.jdk.compile(sources, options);
        fs::create_dir_all(self.path(directory)).unwrap();
        fs::rename(classes.keep(), self.path(directory)).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// `line` is as for a shell: assignments to variables, then the arguments.
    pub fn command(&self, program: &Path, line: &str) -> Command {
        let mut words = shlex::split(line).expect("matching quotes").into_iter().peekable();
        let mut command = self.jdk.command(program);
        while let Some(assignment) = words.next_if(|word| !word.starts_with('-') && word.contains('=')) {
            command.envs(assignment.split_once('='));
        }
        command.args(words).current_dir(self.directory.path());
        command.env("XDG_CACHE_HOME", testkit::cache_directory().join("xdg"));
        command
    }

    pub fn rjvm(&self, line: &str) -> Outcome {
        self.command(&rjvm_path(), line).run()
    }

    pub fn java(&self, line: &str) -> Outcome {
        self.command(&self.jdk.bin("java"), line).run()
    }

    /// Both VMs exit with `status`. Returns how `java` and rjvm ended.
    #[track_caller]
    pub fn agree_on_status(&self, status: i32, line: &str) -> (Outcome, Outcome) {
        let (java, rjvm) = (self.java(line), self.rjvm(line));
        assert!(java.status == status && rjvm.status == status, "{line}\n=== java {java}\n=== rjvm {rjvm}");
        (java, rjvm)
    }

    /// Both VMs print the same and exit with `status`. Returns how `java` and rjvm ended.
    #[track_caller]
    pub fn agree(&self, status: i32, line: &str) -> (Outcome, Outcome) {
        let (java, rjvm) = self.agree_on_status(status, line);
        assert!(rjvm.stdout == java.stdout, "{line}\n=== java {java}\n=== rjvm {rjvm}");
        (java, rjvm)
    }

    /// Like [`Project::agree`], and rjvm's stderr starts with all of `java`'s. Returns what rjvm adds.
    #[track_caller]
    pub fn agree_with_stderr(&self, status: i32, line: &str) -> String {
        let (java, rjvm) = self.agree(status, line);
        let added = rjvm.stderr.strip_prefix(&java.stderr);
        added.unwrap_or_else(|| panic!("{line}\n=== java {java}\n=== rjvm {rjvm}")).to_owned()
    }
}
