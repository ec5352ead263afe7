//! A fault ends the process with a report that shows where the Java program was.

use testkit::{Jdk, Run};

use crate::project::rjvm_path;

const WILD_WRITE: &str = r#"
public class Wild {
    static void write() throws Exception {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        var instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("putInt", long.class, int.class).invoke(instance.get(null), 8L, 1);
    }

    public static void main(String[] args) throws Exception {
        write();
    }
}
"#;

#[test]
fn a_fault_is_reported_with_the_java_stack() {
    let jdk = Jdk::oldest();
    let classes = jdk.compile(&[("Wild.java", WILD_WRITE)], &["-g"]);
    let outcome = jdk.command(rjvm_path()).current_dir(classes.path()).arg("Wild").run();
    assert_ne!(outcome.status, 0);
    for part in ["SIGSEGV at address 0x8", "This is a bug in rjvm", "\tat Wild.write(Wild.java:7)", "\tat Wild.main("] {
        assert!(outcome.stderr.contains(part), "{part:?} is not in:\n{}", outcome.stderr);
    }
}

#[test]
fn the_report_can_go_to_a_file() {
    let jdk = Jdk::oldest();
    let classes = jdk.compile(&[("Wild.java", WILD_WRITE)], &["-g"]);
    let arguments = ["-XX:ErrorFile=crash.log", "-XX:-CreateCoredumpOnCrash", "Wild"];
    let outcome = jdk.command(rjvm_path()).current_dir(classes.path()).args(arguments).run();
    assert!(outcome.stderr.contains("saved as crash.log"), "{outcome}");
    let report = std::fs::read_to_string(classes.path().join("crash.log")).unwrap();
    assert!(report.contains("\tat Wild.write(Wild.java:7)"), "{report}");
}

#[test]
fn a_fault_loses_neither_its_report_nor_what_was_recorded() {
    let jdk = Jdk::oldest();
    let classes = jdk.compile(&[("Wild.java", WILD_WRITE)], &["-g"]);
    for (options, file) in [("--trace --trace-file=trace.txt", "trace.txt"), ("--replay=page.html", "page.html")] {
        let mut command = jdk.command(rjvm_path());
        let outcome = command.current_dir(classes.path()).args(options.split(' ')).arg("Wild").run();
        assert!(outcome.stderr.contains("\tat Wild.write(Wild.java:7)"), "{outcome}");
        assert_eq!(outcome.status, 128 + 11, "{outcome}");
        let kept = std::fs::read_to_string(classes.path().join(file)).unwrap();
        assert!(kept.contains("putInt"), "{options}:\n{kept}");
    }
    let outcome = jdk.command(rjvm_path()).current_dir(classes.path()).args(["--trace", "Wild"]).run();
    let (trace, report) = outcome.stderr.split_once("Fatal error").unwrap();
    assert!(trace.contains("putInt") && report.contains("\tat Wild.main("), "{outcome}");
}
