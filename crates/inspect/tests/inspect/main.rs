//! Runs `--inspect` and `--explain` as the command line does, on classes from javac, the JDK and real jars.

mod arguments;
mod broken;
mod explain;
mod javap;
mod page;
mod structure;
mod verify;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use classloader::Image;
use rjvm_inspect::{Device, Mode, Streams, run_on};
use serde_json::Value;
use testkit::{Jdk, Run};

/// What a command printed.
#[derive(Debug)]
struct Printed {
    status: i32,
    out: String,
    errors: String,
}

/// The JDK whose `javap` is matched.
fn jdk() -> &'static Jdk {
    Jdk::version(25)
}

fn run(device: Device, mode: Mode, arguments: &[impl AsRef<OsStr>]) -> Printed {
    let arguments: Vec<OsString> = arguments.iter().map(Into::into).collect();
    let (mut out, mut errors) = (Vec::new(), Vec::new());
    let status = run_on(Streams { out: &mut out, errors: &mut errors, device }, mode, &arguments, Some(&jdk().home));
    Printed { status, out: String::from_utf8(out).unwrap(), errors: String::from_utf8(errors).unwrap() }
}

fn inspect(arguments: &[impl AsRef<OsStr>]) -> Printed {
    run(Device::default(), Mode::Inspect, arguments)
}

/// Inspects bytes as a file.
fn inspect_bytes(option: &str, bytes: &[u8]) -> Printed {
    let folder = testkit::tempdir().unwrap();
    let file = folder.path().join("A.class");
    fs::write(&file, bytes).unwrap();
    inspect(&[option.as_ref(), file.as_os_str()])
}

/// The folder of the classes of `java/`: `Sum`, and the module `shapes` with all debugging attributes.
fn samples() -> &'static Path {
    static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inspect/java");
        let classes = Path::new(env!("CARGO_TARGET_TMPDIR")).join("inspect samples é");
        let _ = fs::remove_dir_all(&classes);
        let compile = |arguments: &[&str]| {
            let mut javac = jdk().javac();
            javac
                .current_dir(&sources)
                .args(["-g", "-Xlint:all", "-Werror", "-d"])
                .arg(&classes)
                .args(arguments)
                .run_ok();
        };
        compile(&["-Xjcov", "Sum.java"]);
        compile(&["-parameters", "shapes/module-info.java", "shapes/sample/Everything.java"]);
        classes
    });
    &CLASSES
}

fn sample(name: &str) -> String {
    samples().join(format!("{name}.class")).to_str().unwrap().to_owned()
}

fn sample_bytes(name: &str) -> Vec<u8> {
    fs::read(sample(name)).unwrap()
}

/// Every class with `RJVM_TEST_EVERY_CLASS` set, and otherwise one in `step`.
fn slice(mut names: Vec<String>, step: usize) -> Vec<String> {
    names.sort();
    let step = if std::env::var_os("RJVM_TEST_EVERY_CLASS").is_some() { 1 } else { step };
    names.into_iter().step_by(step).collect()
}

fn class_names<'a>(files: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = files.filter_map(|file| file.strip_suffix(".class"));
    names.filter(|name| !name.ends_with("module-info") && !name.starts_with("META-INF")).map(str::to_owned).collect()
}

fn java_base(step: usize) -> Vec<String> {
    let image = Image::open(&jdk().home.join("lib/modules")).unwrap();
    let files: Vec<_> = image.resources().filter(|it| it.module == "java.base").map(|it| it.name()).collect();
    let names = class_names(files.iter().map(String::as_str));
    assert!(names.len() > 7000);
    slice(names, step)
}

/// The nodes of `--json` in file order, each before its children.
fn nodes(parent: &Value) -> Vec<&Value> {
    let children = parent["children"].as_array().into_iter().flatten();
    children.flat_map(|child| [child].into_iter().chain(nodes(child))).collect()
}
