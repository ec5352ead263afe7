//! The programs in `java-tests/` and what their headers say. `java-tests/README.md` describes the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::{Entry, cache_directory, children, files_under};
use crate::{Jdk, Run, workspace_root};

const HEADER_KEYS: [&str; 10] =
    ["args", "compare", "javac", "jdk", "launch", "options", "status", "stress", "threads", "trace"];

/// One Java file, or one directory of files, with a `main` method.
#[derive(Clone, Debug)]
pub struct Program {
    /// The topic and the main class's simple name: `threads/WaitNotify`.
    pub name: String,
    pub(crate) path: PathBuf,
    pub(crate) main_class: String,
    header: Vec<(String, String)>,
}

impl Program {
    /// The programs of every topic under `java-tests/`.
    pub fn all() -> Vec<Program> {
        let is_topic =
            |path: &PathBuf| path.is_dir() && !["apps", "bench", "support"].iter().any(|n| path.ends_with(n));
        let topics = children(&workspace_root().join("java-tests")).into_iter().filter(is_topic);
        topics.flat_map(|topic| Program::in_topic(&topic)).collect()
    }

    /// The programs in one directory.
    pub fn in_topic(topic: &Path) -> Vec<Program> {
        children(topic).into_iter().filter_map(|path| Program::at(topic, path)).collect()
    }

    fn at(topic: &Path, path: PathBuf) -> Option<Program> {
        let sources = files_under(&path).into_iter().filter(|file| file.extension().is_some_and(|e| e == "java"));
        let (file, text) = sources
            .map(|file| (fs::read_to_string(&file).expect("a UTF-8 source file"), file))
            .find_map(|(text, file)| text.contains("void main(").then_some((file, text)))?;
        let simple_name = file.file_stem()?.to_str()?;
        let package = text.lines().find_map(|line| line.strip_prefix("package ")?.strip_suffix(';'));
        let setting = |line: &str| {
            let (key, value) = line.split_once(": ").filter(|(key, _)| HEADER_KEYS.contains(key))?;
            Some((key.to_owned(), value.to_owned()))
        };
        let header = text.lines().map_while(|line| line.strip_prefix("// "));
        Some(Program {
            name: format!("{}/{simple_name}", topic.file_name()?.to_str()?),
            main_class: package.map_or(simple_name.to_owned(), |package| format!("{package}.{simple_name}")),
            header: header
                .map(|line| setting(line).unwrap_or_else(|| panic!("{file:?}: bad header: {line}")))
                .collect(),
            path,
        })
    }

    /// The value of a `// key: value` line at the top of the main file.
    pub fn header(&self, key: &str) -> Option<&str> {
        self.header.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The words of every header line with this key.
    pub(crate) fn header_words(&self, key: &str) -> Vec<&str> {
        self.header.iter().filter(|(name, _)| name == key).flat_map(|(_, value)| value.split_whitespace()).collect()
    }

    fn header_number(&self, key: &str) -> Option<u32> {
        self.header(key).map(|value| value.parse().unwrap_or_else(|_| panic!("{}: bad {key}: {value}", self.name)))
    }

    /// Whether the JDK is new enough for this program.
    pub fn runs_on(&self, jdk: &Jdk) -> bool {
        self.header_number("jdk").is_none_or(|minimum| jdk.version >= minimum)
    }

    /// The command that runs this program on `vm`, which is `java` or rjvm. Compiles the program if need be.
    pub fn command(&self, jdk: &Jdk, vm: &Path, vm_options: &[&str]) -> Command {
        let classes = self.classes(jdk);
        let expand = |word: &str| word.replace("{classes}", classes.to_str().expect("a UTF-8 path"));
        let mut launch = self.header_words("launch");
        if launch.is_empty() {
            launch = vec!["-cp", "{classes}", &self.main_class];
        }
        let words = [vm_options.to_vec(), self.header_words("options"), launch, self.header_words("args")].concat();
        let mut command = jdk.command(vm);
        command.args(words.into_iter().map(expand));
        command.env("TEST_VM", vm).env("TZ", "UTC").env("XDG_CACHE_HOME", cache_directory().join("xdg"));
        command
    }

    /// What HotSpot prints for this program, as standard output and standard error, and its exit status.
    pub fn expected(&self, jdk: &Jdk) -> (String, String, i32) {
        // Checking the status keeps a program that is itself broken from passing by failing in the same way.
        let status = self.header_number("status").unwrap_or(0) as i32;
        let directory = Entry::new("expected", self.inputs(jdk)).get_or_fill(|directory| {
            let scratch = tempfile::tempdir().expect("a temporary directory");
            let mut java = self.command(jdk, &jdk.bin("java"), &["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
            let outcome = java.current_dir(scratch.path()).run();
            assert!(outcome.status == status, "{} does not end with status {status} on HotSpot: {outcome}", self.name);
            fs::write(directory.join("stdout"), outcome.stdout).expect("a writable cache");
            fs::write(directory.join("stderr"), outcome.stderr).expect("a writable cache");
        });
        let read = |name| fs::read_to_string(directory.join(name)).expect("a readable cache");
        (read("stdout"), read("stderr"), status)
    }
}
