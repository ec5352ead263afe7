//! A newcomer's slips get `java`'s message, and then what to type instead.

use testkit::Jdk;

use crate::project::{MANIFEST, Project, jar};

const TEST: &str = "package com.example; public class Test { public static void main(String[] a) {} }";

#[test]
fn a_misnamed_class_gets_the_command_that_runs_it() {
    let project = Project::new(Jdk::oldest(), &[("Test.java", TEST)]);
    for line in [
        "out/com/example/Test.class",
        "out/com/example/Test",
        "out.com.example.Test",
        "-cp out com.example.Test.class",
        "-cp out Test",
        "-cp out/com/example Test",
        "-cp out com.example.test",
        "-cp out com.example.Tset",
        "com.example.Test",
    ] {
        let hint = project.agree_with_stderr(1, line);
        assert!(hint.ends_with(": rjvm -cp out com.example.Test\n"), "{line}: {hint}");
    }
}

#[test]
fn other_slips_are_explained() {
    let project = Project::new(Jdk::oldest(), &[("Test.java", TEST)]);
    let mut class = project.read("out/com/example/Test.class");
    project.write("my app.jar", jar(&[(MANIFEST, b"Main-Class: Test\n"), ("com/example/Test.class", &class)]));
    project.write("cut.jar", &project.read("my app.jar")[..200]);
    project.write("src/Draft.java", "");
    let mut huge = jar(&[("Huge.class", &class)]);
    let directory = huge.windows(4).rposition(|signature| signature == b"PK\x01\x02").unwrap();
    huge[directory + 24..][..4].copy_from_slice(&(900_u32 << 20).to_le_bytes());
    project.write("huge.jar", huge);
    project.write("preview/com/example/Test.class", [&class[..4], &[0xff, 0xff], &class[6..]].concat());
    class[7] = 99;
    project.write("future/com/example/Test.class", class);
    for (line, advice) in [
        ("'my app.jar'", "rjvm -jar 'my app.jar'"),
        ("-jar 'my app.jar'", "rjvm -cp 'my app.jar' com.example.Test"),
        ("-cp cut.jar Other", "cut.jar: not a valid jar"),
        ("-cp 'out;lib' Other", "separated by `:`"),
        ("Draft", "rjvm src/Draft.java"),
        ("--replay src/Draft.java 5", "--replay would overwrite src/Draft.java"),
        ("--trace-file=cut.jar A", "--trace-file would overwrite cut.jar"),
        ("-cp preview com.example.Test", "with --enable-preview"),
        ("-cp huge.jar Huge", "java.lang.ClassFormatError"),
        ("-cp huge.jar Huge", "limit is 64 MiB"),
        ("Missing.java", "no file Missing.java"),
        ("-cp future com.example.Test", &format!("javac --release {}", project.jdk.version)),
        ("JAVA_HOME=/no/such A", "JAVA_HOME is /no/such, which does not exist"),
        (&format!("--java-home {}/bin A", project.jdk.home.display()), "Set --java-home to the JDK's top directory"),
        ("JAVA_HOME= PATH= A", "apt install openjdk-17"),
    ] {
        let outcome = project.rjvm(line);
        assert!(outcome.status == 1 && outcome.stderr.contains(advice), "{line}: {outcome}");
    }
}
