//! Finds the JDKs to test on, and runs their tools.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

use crate::Run;

const SUPPORTED_VERSIONS: [u32; 3] = [17, 21, 25];

/// An installed JDK of a version that rjvm supports.
#[derive(Debug)]
pub struct Jdk {
    /// The feature release: 17, 21 or 25.
    pub version: u32,
    /// The directory that holds `bin` and `lib`.
    pub home: PathBuf,
}

impl Jdk {
    /// One JDK of each version found, oldest first; never empty.
    ///
    /// They are the homes listed in `RJVM_TEST_JDKS`, separated by colons. Without that variable they are
    /// looked for in `JAVA_HOME`, on `PATH` and in `/usr/lib/jvm`.
    pub fn all() -> &'static [Jdk] {
        static ALL: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
            let mut jdks: Vec<Jdk> = match env::var_os("RJVM_TEST_JDKS") {
                Some(homes) => env::split_paths(&homes).map(|home| Jdk::named_by_user(&home)).collect(),
                None => usual_homes().filter_map(|home| Jdk::at(&home)).collect(),
            };
            jdks.sort_by_key(|jdk| jdk.version);
            jdks.dedup_by_key(|jdk| jdk.version);
            assert!(!jdks.is_empty(), "no JDK 17, 21 or 25 found: run scripts/test, or set RJVM_TEST_JDKS");
            jdks
        });
        &ALL
    }

    /// The oldest JDK found. Classes that it compiles run on all the others.
    pub fn oldest() -> &'static Jdk {
        &Jdk::all()[0]
    }

    /// The newest JDK found.
    pub fn newest() -> &'static Jdk {
        &Jdk::all()[Jdk::all().len() - 1]
    }

    /// The JDK of one version. Panics if there is none.
    ///
    /// A test that calls this has `jdk_VERSION` in its name, by which `scripts/test` leaves it out if need be.
    /// It knows that those of `inspect` all need JDK 25.
    pub fn version(version: u32) -> &'static Jdk {
        let found = Jdk::all().iter().find(|jdk| jdk.version == version);
        found.unwrap_or_else(|| panic!("this needs JDK {version}: install it, or add its home to RJVM_TEST_JDKS"))
    }

    fn named_by_user(home: &Path) -> Jdk {
        Jdk::at(home).unwrap_or_else(|| panic!("RJVM_TEST_JDKS: {} is not a JDK 17, 21 or 25", home.display()))
    }

    fn at(home: &Path) -> Option<Jdk> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        let full_version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
        let version = full_version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let usable = SUPPORTED_VERSIONS.contains(&version) && home.join("bin/javac").is_file();
        usable.then_some(Jdk { version, home: home.canonicalize().ok()? })
    }

    /// The path of one of the JDK's programs, such as `java` or `javap`.
    pub fn bin(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// A command for one of the JDK's programs.
    pub fn tool(&self, name: &str) -> Command {
        self.command(self.bin(name))
    }

    /// A command for any program, such as rjvm, in an environment that selects this JDK and UTF-8 and
    /// passes on none of the user's VM options.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("JAVA_HOME", &self.home).env("LC_ALL", "C.UTF-8");
        for variable in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "RUST_LOG"] {
            command.env_remove(variable);
        }
        command
    }

    /// A `javac` command tuned for short runs.
    pub fn javac(&self) -> Command {
        let mut javac = self.tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-encoding", "UTF-8", "-proc:none"]);
        javac
    }

    /// Compiles sources, given as file name and text, in one `javac` run. Returns the directory of classes.
    pub fn compile(&self, sources: &[(&str, &str)], options: &[&str]) -> TempDir {
        let directory = tempfile::tempdir().expect("a temporary directory");
        let write = |(name, text): &(&str, &str)| {
            let file = directory.path().join(name);
            fs::create_dir_all(file.parent().expect("a file in a directory")).expect("a source directory");
            fs::write(&file, text).expect("a source file");
            file
        };
        self.compile_files(&sources.iter().map(write).collect::<Vec<_>>(), options)
    }

    /// Compiles source files in one `javac` run. Returns the directory of classes.
    pub fn compile_files(&self, files: &[impl AsRef<Path>], options: &[&str]) -> TempDir {
        let classes = tempfile::tempdir().expect("a temporary directory");
        self.javac().args(options).arg("-d").arg(classes.path()).args(files.iter().map(AsRef::as_ref)).run_ok();
        classes
    }
}

fn usual_homes() -> impl Iterator<Item = PathBuf> {
    let path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = path.into_iter().filter_map(|directory| {
        let javac = directory.join("javac").canonicalize().ok()?;
        javac.ancestors().nth(2).map(Path::to_path_buf)
    });
    let packaged = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
    env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(on_path).chain(packaged)
}
