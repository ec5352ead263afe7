//! Turns programs into cached directories of classes, in as few `javac` runs as possible.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::{Entry, children, contents, files_under};
use crate::{Jdk, Program, Run, workspace_root};

impl Program {
    /// Compiles every single-file program that the cache lacks in one `javac` run.
    pub fn compile_together(programs: &[&Program], jdk: &Jdk) {
        let plain = programs.iter().filter(|program| program.path.is_file() && program.header("javac").is_none());
        let missing: Vec<_> = plain.filter(|program| !program.entry(jdk).exists()).collect();
        if missing.is_empty() {
            return;
        }
        let batch = tempfile::tempdir().expect("a temporary directory");
        javac(jdk, batch.path()).arg("-g").args(missing.iter().map(|program| &program.path)).run_ok();
        let support_sources = children(&support());
        for program in missing {
            let owners: Vec<_> = support_sources.iter().chain([&program.path]).map(|file| outermost(file)).collect();
            program.entry(jdk).get_or_fill(|classes| {
                for class in children(batch.path()).iter().filter(|class| owners.contains(&outermost(class))) {
                    fs::copy(class, classes.join(class.file_name().expect("a file"))).expect("a writable cache");
                }
            });
        }
    }

    /// The directory that holds the program's classes, resources and native libraries.
    pub fn classes(&self, jdk: &Jdk) -> PathBuf {
        self.entry(jdk).get_or_fill(|classes| self.compile_alone(jdk, classes))
    }

    /// Everything that the program's classes and output depend on.
    pub(crate) fn inputs(&self, jdk: &Jdk) -> impl Hash + use<> {
        let release = fs::read(jdk.home.join("release")).expect("the JDK's release file");
        (jdk.home.clone(), release, contents(&self.path), contents(&support()))
    }

    fn entry(&self, jdk: &Jdk) -> Entry {
        Entry::new(&format!("{}-{}", self.main_class, jdk.version), self.inputs(jdk))
    }

    fn compile_alone(&self, jdk: &Jdk, classes: &Path) {
        let (modules, changed) = (self.path.join("modules"), self.path.join("changed"));
        let sources_in = |directory: &Path| files_under(directory).into_iter().filter(|f| has_extension(f, "java"));
        let options = if self.header("javac").is_some() { self.header_words("javac") } else { vec!["-g"] };

        if modules.exists() {
            let mut javac = jdk.javac();
            javac.args(LINT).arg("--module-source-path").arg(&modules).arg("-d").arg(classes.join("modules"));
            javac.args(&options).args(sources_in(&modules)).run_ok();
        }
        let sources: Vec<_> =
            sources_in(&self.path).filter(|file| !file.starts_with(&modules) && !file.starts_with(&changed)).collect();
        if !sources.is_empty() {
            javac(jdk, classes).args(&options).args(sources).run_ok();
        }
        if changed.exists() {
            javac(jdk, classes).args(&options).arg("-cp").arg(classes).args(sources_in(&changed)).run_ok();
        }
        for file in files_under(&self.path).iter().filter(|file| !has_extension(file, "java")) {
            let copy = classes.join(file.strip_prefix(&self.path).expect("a file of the program"));
            if has_extension(file, "c") {
                compile_library(jdk, file, &classes.join(format!("lib{}.so", outermost(file))));
            } else {
                fs::create_dir_all(copy.parent().expect("a directory")).expect("a writable cache");
                fs::copy(file, copy).expect("a writable cache");
            }
        }
    }
}

const LINT: [&str; 2] = ["-Xlint:all", "-Werror"];

fn support() -> PathBuf {
    workspace_root().join("java-tests/support")
}

fn javac(jdk: &Jdk, classes: &Path) -> Command {
    let mut javac = jdk.javac();
    javac.args(LINT).arg("-sourcepath").arg(support()).arg("-d").arg(classes);
    javac
}

fn compile_library(jdk: &Jdk, source: &Path, library: &Path) {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-O1", "-pthread", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror"]);
    cc.arg("-I").arg(jdk.home.join("include")).arg("-I").arg(jdk.home.join("include/linux"));
    cc.arg(source).arg("-o").arg(library).run_ok();
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}

/// `A` for both `A.java` and `A$B.class`.
fn outermost(file: &Path) -> &str {
    file.file_stem().and_then(|stem| stem.to_str()?.split('$').next()).expect("a UTF-8 file name")
}
