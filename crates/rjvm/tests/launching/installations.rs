//! The ways that rjvm and a JDK can be installed. `scripts/test-install` covers the installing itself.

use std::fs;
use std::os::unix::fs::symlink;

use testkit::{Jdk, Run};

use crate::project::{Project, rjvm_path};

const HOME: &str = r#"
import java.nio.file.*;

public class Home {
    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getProperty("java.home"));
        System.out.println(Files.readString(Path.of("/proc/self/maps")).contains("libjvm.so"));
    }
}"#;

#[test]
fn linked_as_java_it_finds_the_real_jdk() {
    let project = Project::new(Jdk::oldest(), &[("Home.java", HOME)]);
    let link = project.path("home/bin/java");
    fs::create_dir_all(project.path("home/bin")).unwrap();
    symlink(rjvm_path(), &link).unwrap();
    let path = std::env::join_paths([project.path("home/bin"), project.jdk.home.join("bin")]).unwrap();
    for line in ["JAVA_HOME= -cp out Home", "JAVA_HOME=home -cp out Home"] {
        let outcome = project.command(&link, line).env("PATH", &path).run_ok();
        assert_eq!(outcome.stdout, format!("{}\nfalse\n", project.jdk.home.display()));
    }
}

#[test]
fn a_compressed_image_without_a_compiler() {
    let project = Project::new(Jdk::oldest(), &[("Home.java", HOME)]);
    let options = "-J-XX:TieredStopAtLevel=1 --add-modules java.base --compress=2 --output 'my jré'";
    project.command(&project.jdk.bin("jlink"), options).run_ok();
    let outcome = project.command(&rjvm_path(), "--java-home 'my jré' -cp out Home").run_ok();
    assert_eq!(outcome.stdout, format!("{}\nfalse\n", project.path("my jré").canonicalize().unwrap().display()));

    project.write("Home.java", HOME);
    let outcome = project.rjvm("--java-home 'my jré' Home.java");
    assert!(outcome.status == 1 && outcome.stderr.contains("has no compiler"), "{outcome}");
}
