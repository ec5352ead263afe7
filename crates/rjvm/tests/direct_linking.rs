//! What `javac` writes for everyday code, and reflective calls, run without starting the library's method handles.

use testkit::{Jdk, Run, vm_under_test};

const EVERYDAY: &str = r#"
import java.util.*;

public class Everyday {
    record Point(int x, double y, String name) {}

    private long count;

    private Everyday(int start) { count = start; }
    private long add(long amount) { return count += amount; }

    public static void main(String[] args) throws Exception {
        List<Point> points = new ArrayList<>(List.of(new Point(2, .5, "b"), new Point(1, 1e10, null)));
        points.sort(Comparator.comparingInt(Point::x));
        points.forEach(point -> System.out.println(args.length + " " + point + " " + point.equals(points.get(0))));
        Object object = Everyday.class.getDeclaredConstructor(int.class).newInstance(points.get(0).hashCode() & 0);
        for (long amount = 0; amount < 100; amount++) {
            Everyday.class.getDeclaredMethod("add", long.class).invoke(object, amount);
        }
        System.out.println("count " + Everyday.class.getDeclaredField("count").get(object));
        SWITCH
    }
}
"#;
const SWITCH: &str =
    "System.out.println(switch (object) { case String s -> 1; case Thread.State.NEW -> 2; default -> 3; });";

#[test]
fn everyday_code_needs_no_lambda_forms() {
    for jdk in Jdk::all() {
        let source = EVERYDAY.replace("SWITCH", if jdk.version >= 21 { SWITCH } else { "" });
        let classes = jdk.compile(&[("Everyday.java", &source)], &[]);
        let mut command = jdk.command(vm_under_test(env!("CARGO_BIN_EXE_rjvm")));
        command.args(["-Xshare:off", "-verbose:class", "-cp"]).arg(classes.path()).arg("Everyday");
        let output = command.run_ok().stdout;
        for expected in ["0 Point[x=1, y=1.0E10, name=null] true", "count 4950", "Everyday$$Lambda"] {
            assert!(output.contains(expected), "JDK {} did not print {expected}:\n{output}", jdk.version);
        }
        for unwanted in ["java.lang.invoke.LambdaForm", "java.lang.invoke.MethodType"] {
            assert!(!output.contains(unwanted), "JDK {} loaded {unwanted}", jdk.version);
        }
    }
}
