//! Options, variables and argument files.

use testkit::{Jdk, Run};

use crate::project::{Project, jar};

const SHOW: &str = r#"
package a.b;

public class Show {
    public static class Other {}

    public static void main(String[] arguments) {
        for (String argument : arguments) System.out.println(argument.chars().boxed().toList());
        for (String name : new String[] {"x", "y", "java.class.path", "sun.java.command", "sun.java.launcher"}) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        for (Class<?> type : new Class<?>[] {Show.class, Other.class, java.util.Stack.class}) {
            System.out.println(type.desiredAssertionStatus() + " " + (type.getClassLoader() == null));
        }
        System.out.println(Object.class.getModule().isOpen("java.lang", Show.class.getModule()));
        System.out.println(Object.class.getModule().isExported("sun.nio.ch", Show.class.getModule()));
        System.out.println(Show.class.getResource("Show.class"));
        System.out.println(Integer.valueOf(500) == Integer.valueOf(500));
    }
}"#;

fn project() -> Project {
    Project::new(Jdk::newest(), &[("a/b/Show.java", SHOW)])
}

#[test]
fn class_paths_and_arguments() {
    let project = project();
    let classes = ["a/b/Show.class", "a/b/Show$Other.class"].map(|name| (name, project.read(&format!("out/{name}"))));
    project.write("my lib/show.jar", jar(&classes.each_ref().map(|(name, bytes)| (*name, &**bytes))));
    for line in [
        "-cp out a.b.Show '' é😀 -cp @file --help ' '",
        "-classpath missing::out a/b/Show",
        "--class-path=out/ -Dx -Dy==1= -Dx=é a.b.Show",
        "CLASSPATH=out a.b.Show",
        "CLASSPATH=missing --class-path 'my lib/*:none/*' a.b.Show",
        "-Djava.class.path=out a.b.Show",
        "-Xbootclasspath/a:missing -Xbootclasspath/a:out a.b.Show",
        "--dry-run -cp out a.b.Show",
    ] {
        assert_eq!(project.agree_with_stderr(0, line), "");
    }
}

#[test]
fn options_that_a_program_can_see() {
    let project = project();
    for options in [
        "-ea",
        "-esa -ea:a... -da:a.b.Show",
        "-enableassertions:a.b.Show$Other -ea:java.util...",
        "-ea -da:a.b... -ea:a...",
        "--add-opens java.base/java.lang=ALL-UNNAMED --add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
        "-XX:AutoBoxCacheMax=1000",
        "-server -Xint -Xms8m -Xmx64m -Xss2m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xshare:off --enable-preview",
        "-Xnonsense -XX:+Nonsense -XX:+IgnoreUnrecognizedVMOptions",
    ] {
        project.agree(0, &format!("{options} -cp out a.b.Show"));
    }
}

#[test]
fn flags_that_change_what_happens() {
    let source = r#"public class A { public static void main(String[] arguments) {
        System.out.println(Runtime.getRuntime().availableProcessors());
        try { arguments[0] = ((Object) null).toString(); } catch (NullPointerException e) { System.out.println(e); }
        try { deep(); } catch (StackOverflowError e) { System.out.println(e.getStackTrace().length); }
        try { java.nio.ByteBuffer.allocateDirect(2 << 20); } catch (OutOfMemoryError e) { System.out.println("full"); }
        System.out.println(new long[100 << 20].length);
    }
    static void deep() { deep(); } }"#;
    let flags = "-XX:ActiveProcessorCount=7 -XX:-ShowCodeDetailsInExceptionMessages -XX:MaxJavaStackTraceDepth=9 \
        -XX:MaxDirectMemorySize=1m -XX:MaxHeapSize=32m -XX:+ExitOnOutOfMemoryError";
    Project::new(Jdk::newest(), &[("A.java", source)]).agree(3, &format!("{flags} -cp out A"));
}

#[test]
fn variables_and_argument_files() {
    let project = project();
    project.write("options", "# a comment\r\n-cp\tout -Dx=\"a b\\tc\\\\\" '-Dy=one \\\r\n    two' # more\r\n");
    project.write("all", "-cp out a.b.Show \"\" back\\slash lost#comment\n'open\n@options \"é\"'\"'x");
    project.write("path", "out");
    for line in [
        "@options a.b.Show @options",
        "@all @options @@x",
        "-cp @path a.b.Show",
        "JDK_JAVA_OPTIONS='@options -ea' -Dx=2 a.b.Show",
        "JAVA_TOOL_OPTIONS=\"-Dx='a b' -Dy=1 --add-opens=java.base/java.lang=ALL-UNNAMED\" -Dy=2 -cp out a.b.Show",
        "_JAVA_OPTIONS=-Dx=1 -Dx=2 -cp out a.b.Show",
    ] {
        assert_eq!(project.agree_with_stderr(0, line), "");
    }
}

#[test]
fn mistakes_get_javas_first_line_and_status() {
    let project = project();
    for line in [
        "--nonsense A",
        "-XX:+Nonsense A",
        "-Xmx1x A",
        "-cp",
        "-jar",
        "--add-modules",
        "@missing",
        "-jar missing.jar",
        "JDK_JAVA_OPTIONS=-jar A",
        "JAVA_TOOL_OPTIONS=-cp A",
        "--source 17 -jar a.jar",
    ] {
        let (java, rjvm) = (project.java(line), project.rjvm(line));
        let message = |stderr: &str| stderr.lines().find(|line| !line.contains("Picked up")).map(str::to_owned);
        assert_eq!((rjvm.status, message(&rjvm.stderr)), (java.status, message(&java.stderr)), "{line}");
    }
    project.agree(1, "--add-modules missing -cp out a.b.Show");
}

#[test]
fn versions_have_javas_shape() {
    for jdk in Jdk::all() {
        for option in ["-version", "--version", "-fullversion", "--full-version"] {
            let [java, rjvm] = [jdk.bin("java"), crate::project::rjvm_path()].map(|vm| {
                let outcome = jdk.command(vm).arg(option).run_ok();
                [outcome.stdout, outcome.stderr].map(|text| text.lines().take(2).collect::<Vec<_>>().join("\n"))
            });
            assert_eq!(rjvm, java);
        }
    }
}

#[test]
fn modules() {
    let project = project();
    let main = r#"package p; public class Main { public static void main(String[] arguments) {
        System.out.println(Main.class.getModule() + " " + java.util.List.of(arguments));
        System.out.println(Main.class.getProtectionDomain().getCodeSource());
        for (String name : new String[] {"jdk.module.path", "jdk.module.main", "jdk.module.main.class"}) {
            System.out.println(System.getProperty(name));
        }
    } }"#;
    project.compile("mods/app", &[("module-info.java", "module app {}"), ("p/Main.java", main)], &[]);
    let patch =
        "package java.sql; public class Patched { public static void main(String[] a) { new java.util.Added(); } }";
    let added = "package java.util; public class Added { { System.out.println(getClass().getModule()); } }";
    project.write("src/base/java/util/Added.java", added);
    project.write("src/sql/java/sql/Patched.java", patch);
    let sources = "--patch-module java.base=src/base --patch-module java.sql=src/sql -d patches";
    let files = "src/base/java/util/Added.java src/sql/java/sql/Patched.java --module-source-path src";
    project.command(&project.jdk.bin("javac"), &format!("{sources} {files}")).run_ok();
    for line in [
        "--patch-module java.base=patches/java.base --patch-module java.sql=patches/java.sql java.sql.Patched",
        "-p mods -m app/p.Main -x",
        "--module-path=mods --add-modules app p.Main",
        "-p mods --describe-module app",
        "--limit-modules java.logging --list-modules",
        "-p mods --validate-modules",
    ] {
        project.agree(0, line);
    }
    for line in ["-p mods -m app", "-p mods -m app/p.Missing", "-m missing", "-d missing"] {
        project.agree_with_stderr(1, line);
    }
}
