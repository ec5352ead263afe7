//! `-Xlog` and `-verbose`, and the guard of all options that write a file.

use std::fs;
use std::os::unix::fs::symlink;

use testkit::Jdk;

use crate::project::{Project, jar};

const SOURCE: &str = r#"public class Logged {
    static class Plain {}
    static class Initialized { static Object value = new Plain(); }

    public static void main(String[] arguments) {
        for (int turn = 0; turn <= arguments.length * 40; turn++) System.gc();
        Initialized.value.hashCode();
    }
}"#;

fn project() -> Project {
    Project::new(Jdk::oldest(), &[("Logged.java", SOURCE)])
}

/// The lines about the program and its collections, without what differs from run to run.
fn shape(log: &str) -> Vec<String> {
    let is_ours = |line: &&str| line.contains("Pause Full") || line.contains("Using") || line.contains("Logged");
    let lines = log.lines().filter(is_ours).filter(|line| !line.contains("erif"));
    let without_numbers = |line: &str| {
        let line = line.split(" (0x").next().unwrap().split(" Full").next().unwrap();
        line.chars().filter(|c| !c.is_ascii_digit() && *c != ' ').collect()
    };
    lines.map(without_numbers).collect()
}

fn files(project: &Project, prefix: &str) -> Vec<String> {
    let names = fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.starts_with(prefix)).collect();
    names.sort();
    names
}

#[test]
fn lines_have_hotspots_shape() {
    let project = project();
    for options in [
        "-verbose:gc",
        "-verbose:class",
        "-XX:+PrintGC",
        "-Xlog:gc",
        "-Xlog:class+init",
        "-Xlog:LOAD+class=info,gc:stderr",
        "-Xlog:class+load -Xlog:class+init::none",
        "-Xlog:gc::tags,level,tid,pid,hostname,un,tn,um,tm,uptime,utctime,time",
        "-Xlog:class+load,gc,class*=off",
        "-verbose:gc -Xlog:disable",
    ] {
        let line = format!("-XX:+UseSerialGC {options} -cp out Logged");
        let [java, rjvm] = [project.java(&line), project.rjvm(&line)].map(|it| [shape(&it.stdout), shape(&it.stderr)]);
        assert_eq!(rjvm, java, "{options}");
    }
}

#[test]
fn files_are_named_and_rotated_as_by_hotspot() {
    let project = project();
    for (options, arguments, runs) in [
        ("-Xlog:gc,class+load:VM.log", "", 3),
        ("'-Xlog:gc:file=\"VM:é\"::filecount=0'", "", 2),
        ("-Xloggc:VM-old", "", 1),
        ("-Xlog:gc:VM-small:none:filecount=11,filesize=100", "often", 1),
    ] {
        let line = |vm| format!("-XX:+UseSerialGC {} -cp out Logged {arguments}", options.replace("VM", vm));
        for _ in 0..runs {
            assert_eq!((project.java(&line("java")).status, project.rjvm(&line("rjvm")).status), (0, 0));
        }
        let names: Vec<_> = files(&project, "java").iter().map(|name| name.replace("java", "rjvm")).collect();
        assert_eq!(files(&project, "rjvm"), names);
    }
    let [java, rjvm] = ["java.log", "rjvm.log"].map(|name| shape(&String::from_utf8(project.read(name)).unwrap()));
    assert_eq!(rjvm, java);

    project.agree(0, "-Xlog:gc:with-%p-%t -cp out Logged");
    let shapes: Vec<_> = files(&project, "with").iter().map(|name| name.replace(char::is_numeric, "")).collect();
    assert!(shapes.len() == 2 && shapes[0] == shapes[1], "{shapes:?}");
}

#[test]
fn mistakes_are_refused() {
    let project = project();
    for option in ["gc=loud", "nonsense", "gc::color", "gc:missing/gc.log", "gc:a::filecount=x", "gc:a::b=1"] {
        let (_, rjvm) = project.agree_on_status(1, &format!("-Xlog:{option} -cp out Logged"));
        assert!(rjvm.stderr.contains("-Xlog"), "{rjvm}");
    }
}

#[test]
fn no_option_overwrites_a_program_or_an_input() {
    let project = project();
    project.write("Keep.CLASS", project.read("out/Logged.class"));
    project.write("renamed", project.read("out/Logged.class"));
    project.write("archive.zip", jar(&[("a", b"a")]));
    project.write("Keep.java", SOURCE);
    project.write("arguments", "-cp out");
    project.write("script", SOURCE);
    symlink("Keep.java", project.path("link.html")).unwrap();
    let options = ["--trace-file=", "--replay=", "-Xlog:gc:", "-Xloggc:", "-XX:ErrorFile=", "--inspect --html="];
    let programs = ["Keep.CLASS", "renamed", "archive.zip", "Keep.java", "link.html"];
    let mut cases = vec![
        ("arguments", "@arguments --trace-file=./arguments Logged".to_owned()),
        ("script", "--replay=script --source 17 script".to_owned()),
        ("script", "--inspect --html=script script".to_owned()),
    ];
    for option in options {
        cases.extend(programs.map(|file| (file, format!("-cp out {option}{file} Logged"))));
    }
    for (file, line) in cases {
        let before = project.read(file);
        let outcome = project.rjvm(&line);
        assert!(outcome.status != 0 && outcome.stderr.contains("would overwrite"), "{line}\n{outcome}");
        assert_eq!(project.read(file), before, "{line}");
    }
    let outcome = project.rjvm("--trace-file=same -Xlog:gc:./same -cp out Logged");
    assert!(outcome.status == 1 && outcome.stderr.contains("would both write"), "{outcome}");
}
