//! Maven Surefire, from Debian's packages, runs a project's tests on rjvm.

use std::fs;
use std::os::unix::fs::symlink;

use testkit::{Jdk, Run};

use crate::project::{Project, rjvm_path};

const REPOSITORY: &str = "/usr/share/maven-repo";

const POM: &str = "<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>example</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
  </dependencies>
</project>";

const TESTS: &str = r#"
import static org.junit.Assert.assertEquals;

public class SumTest {
    @org.junit.Test public void runsOnRjvm() { assertEquals("rjvm", System.getProperty("java.vm.name")); }
    @org.junit.Test public void fails() { assertEquals(123, 95 + 27); }
}"#;

#[test]
fn reports_a_passing_and_a_failing_test() {
    let project = Project::empty(Jdk::oldest());
    project.write("pom.xml", POM);
    project.compile("target/test-classes", &[("SumTest.java", TESTS)], &["-cp", "/usr/share/java/junit4.jar"]);
    fs::create_dir_all(project.path("rjvm/bin")).unwrap();
    symlink(rjvm_path(), project.path("rjvm/bin/java")).unwrap();

    let plugins = fs::read_dir(format!("{REPOSITORY}/org/apache/maven/surefire/surefire-booter")).expect("Surefire");
    let version = plugins.map(|entry| entry.unwrap().file_name().into_string().unwrap()).min().unwrap();
    let line = format!(
        "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -B -o -Dmaven.repo.local={REPOSITORY} '-Djvm={}' -DargLine=-Xmx64m \
         org.apache.maven.plugins:maven-surefire-plugin:{version}:test",
        project.path("rjvm/bin/java").display()
    );
    let outcome = project.command("mvn".as_ref(), &line).run();
    for expected in ["Tests run: 2, Failures: 1, Errors: 0", "SumTest.fails:6 expected:<123> but was:<122>"] {
        assert!(outcome.stdout.contains(expected), "{outcome}");
    }
}
