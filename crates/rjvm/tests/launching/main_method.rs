//! Which method is run, and how the run ends.

use testkit::Jdk;

use crate::project::Project;

const MAINS: &str = r#"
class Ordinary { public static void main(String[] a) { System.out.println(new Throwable().getStackTrace().length); } }
class Inherits extends Ordinary { static { System.out.println("initialised"); } }
interface InInterface { static void main(String[] a) { System.out.println("interface"); } }
class Implements implements InInterface {}
class Instance { void main() { System.out.println("instance"); } }
class InstanceWithArguments { protected void main(String[] a) { System.out.println(a.length); } static void main() {} }
class StaticWithout { static void main() { System.out.println("static"); } }
class Private { private static void main(String[] a) {} }
class ReturnsInt { public static int main(String[] a) { return 3; } }
class NoConstructor { NoConstructor(int x) {} void main() {} }
class Throws { public static void main(String[] a) { throw new IllegalStateException("main"); } }
class FailsEarly { static { if (true) throw new IllegalStateException("early"); } public static void main(String[] a) {} }
class Exits { public static void main(String[] a) { System.exit(259); } }
class Gone {}
class ExtendsGone extends Gone { public static void main(String[] a) {} }
class MentionsGone { public static void main(String[] a) {} public void take(Gone gone) {} }
class Outlived {
    public static void main(String[] a) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException e) { throw new AssertionError(e); }
            System.out.println("after main");
        }).start();
        throw new Error();
    }
}"#;

#[test]
fn main_is_chosen_and_ends_as_in_java() {
    for jdk in Jdk::all() {
        let project = Project::new(jdk, &[("Mains.java", MAINS)]);
        std::fs::remove_file(project.path("out/Gone.class")).unwrap();
        let classes = MAINS.lines().filter_map(|line| line.strip_prefix("class ").or(line.strip_prefix("interface ")));
        let mut lines: Vec<_> =
            classes.map(|class| format!("-cp out {} x", class.split(' ').next().unwrap())).collect();
        lines.push("--enable-preview -cp out Instance".to_owned());
        for line in lines {
            project.agree_with_stderr(project.java(&line).status, &line);
        }
    }
}

#[test]
fn source_files() {
    let source = "class Hello { public static void main(String[] a) { System.out.println(a[0]); System.exit(4); } }";
    for jdk in [Jdk::oldest(), Jdk::newest()] {
        let project = Project::new(jdk, &[("Hello.java", source)]);
        project.write("Hello.java", source);
        project.write("script", format!("#!/usr/bin/java --source 17\n{source}"));
        project.agree_with_stderr(4, if jdk.version == 17 { "Hello.java one" } else { "--source 17 script two" });
    }
}

const SUM: &str = r#"
public class Sum {
    private int start = 95;
    int printSth() { return start + 27; }
    static long add(long a, long b) { return a + b; }
    static double add(double a, double b) { return a + b; }
    static String add(String a) { return a + "!"; }
    private static String all(boolean z, byte b, char c, short s, float f) { return z + " " + b + c + s + " " + f; }
    static char letter() { return 'é'; }
    static int[][] table() { return new int[][] {{1, 2}, null}; }
    static Object nothing() { return null; }
    static void quiet() {}
    static int count(String... words) { return words.length; }
    static int divide(int a, int b) { return a / b; }
}
class Heir extends Sum {}"#;

#[test]
fn method_runs_any_method_and_prints_its_result() {
    let project = Project::new(Jdk::newest(), &[("Sum.java", SUM)]);
    for (call, printed) in [
        ("printSth Sum", "122\n"),
        ("printSth Heir", "122\n"),
        ("add Sum 95 -27", "68\n"),
        ("add Sum 1e10 1", "1.0000000001E10\n"),
        ("add Sum ''", "!\n"),
        ("all Sum true -128 é 300 0.1", "true -128é300 0.1\n"),
        ("letter Sum", "é\n"),
        ("table Sum", "[[1, 2], null]\n"),
        ("nothing Sum", "null\n"),
        ("quiet Sum", ""),
        ("count Sum a b c", "3\n"),
        ("max java.lang.Math 3 4", "4\n"),
    ] {
        let outcome = project.rjvm(&format!("-cp out --method {call}"));
        assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, printed, ""), "{call}");
    }
    for (call, complaint) in [
        ("divide Sum 1 0", "java.lang.ArithmeticException: / by zero\n\tat Sum.divide"),
        ("divide Sum 1", "static int divide(int, int)"),
        ("divide Sum 1 3000000000", "\"3000000000\" is not a value of type int"),
        ("printsth Sum", "did you mean printSth?"),
    ] {
        let outcome = project.rjvm(&format!("-cp out --method {call}"));
        assert!(outcome.status == 1 && outcome.stdout.is_empty() && outcome.stderr.contains(complaint), "{outcome}");
    }
    let hint = project.agree_with_stderr(1, "-cp out Sum");
    assert!(hint.contains("--method") && hint.contains("\n    int printSth()\n"), "{hint}");
}
