//! Options of the VM that change what `java` does: each has the same effect, or is refused by name.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use testkit::{Jdk, Outcome, Run};

use crate::project::{Project, rjvm_path};

const PROBE: &str = r#"
import java.lang.management.ManagementFactory;
import java.nio.file.*;

public class Probe {
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory());
            case "arguments" -> {
                System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
                System.out.println(System.getProperty("x") + " " + Runtime.getRuntime().availableProcessors());
            }
            case "files" -> Files.readAllLines(Path.of("/proc/self/limits")).stream()
                .filter(line -> line.contains("open files")).forEach(System.out::println);
            case "trace" -> System.out.println(new Error().getStackTrace().length);
            default -> {
                for (int turn = 0; turn < 2; turn++) {
                    try {
                        System.out.println(new long[100 << 20].length);
                    } catch (OutOfMemoryError error) {
                        System.out.println("caught");
                    }
                }
            }
        }
    }
}"#;

fn project() -> Project {
    Project::new(Jdk::oldest(), &[("Probe.java", PROBE)])
}

#[test]
fn the_maximum_heap_follows_hotspots_rules() {
    let project = project();
    for options in [
        "-XX:MaxRAM=1g",
        "-XX:MaxRAM=200m",
        "-XX:MaxRAM=200m -XX:MinRAMPercentage=30",
        "-XX:MaxRAM=400m",
        "-XX:MaxRAM=2g -XX:MaxRAMPercentage=10 -XX:MaxRAMPercentage=50",
        "-XX:MaxRAMPercentage=50 -Xmx100m -XX:MaxRAMPercentage=60",
        "-XX:MaxRAM=2g -XX:MaxRAMFraction=8",
        "-XX:MaxRAM=1g -Xms600m",
        "-XX:MaxRAM=1g -XX:MinHeapSize=300m",
        "-XX:ErgoHeapSizeLimit=200m",
        "-XX:-UseContainerSupport",
        "-mx80m -ms16m -ss2m",
    ] {
        let line = format!("-XX:+UseG1GC {options} -cp out Probe heap");
        let bytes = |outcome: Outcome| outcome.stdout.trim().parse::<f64>().unwrap_or_else(|_| panic!("{outcome}"));
        let ratio = bytes(project.rjvm(&line)) / bytes(project.java(&line));
        // Each VM rounds to its own regions.
        assert!((0.95..1.05).contains(&ratio), "{options}: {ratio} times java's");
    }
}

#[test]
fn older_forms_and_files_of_flags() {
    let project = project();
    project.write("flags", "# a comment\r\n+UseSerialGC ActiveProcessorCount=5 # more\r\n");
    for options in [
        "-mx64m -ms8m -ss1m -Xminf0.2 -Xmaxf0.6 -Xnoagent -Xdebug -Xverify:all",
        "-XX:Flags=flags",
        "-XX:ActiveProcessorCount=3 -XX:Flags=flags",
        "-XX:+PrintFlagsFinal -XX:-PrintFlagsFinal -XX:-FlightRecorder",
        "-XX:+PrintVMOptions -XX:NewRatio=3",
    ] {
        project.agree(0, &format!("{options} -cp out Probe arguments"));
    }
    for options in ["-XX:Flags=missing", "-Xminf2", "-Xmaxfx", "-Xms64m -Xmx32m", "-mxm"] {
        project.agree_on_status(1, &format!("{options} -cp out Probe arguments"));
    }
    project.agree(0, "-XX:-StackTraceInThrowable -cp out Probe trace");
    let flags = project.rjvm("-XX:+PrintCommandLineFlags -Xmx64m -version").stdout;
    assert_eq!(flags, "-XX:MaxHeapSize=67108864 -XX:+PrintCommandLineFlags \n");
}

#[test]
fn a_script_passes_its_options_as_one_argument() {
    let project = Project::empty(Jdk::oldest());
    let source =
        r#"class A { public static void main(String[] a) { System.out.println(System.getProperty("x") + a[0]); } }"#;
    let [java, rjvm] = [project.jdk.bin("java"), rjvm_path()].map(|vm| {
        project.write("script", format!("#!{} --source 17 -Dx='1'\n{source}", vm.display()));
        fs::set_permissions(project.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        project.command(Path::new("/bin/sh"), "-c './script argument'").run_ok().stdout
    });
    assert_eq!(rjvm, java);
}

#[test]
fn options_in_the_image_come_first() {
    let project = project();
    let options = "--add-modules java.management --add-options='-Dx=image -XX:ActiveProcessorCount=9' --output image";
    project.command(&project.jdk.bin("jlink"), &format!("-J-XX:TieredStopAtLevel=1 {options}")).run_ok();
    for line in ["-cp out Probe arguments", "JAVA_TOOL_OPTIONS=-Dx=variable -cp out Probe arguments"] {
        let [java, rjvm] = [project.path("image/bin/java"), rjvm_path()]
            .map(|vm| project.command(&vm, line).env("JAVA_HOME", project.path("image")).run_ok().stdout);
        assert_eq!(rjvm, java);
    }
}

#[test]
fn the_limit_on_open_files_is_raised() {
    let project = project();
    for options in ["", "-XX:-MaxFDLimit"] {
        let [java, rjvm] = [project.jdk.bin("java"), rjvm_path()].map(|vm| {
            let script = format!("-c 'ulimit -S -n 200; exec \"$0\" {options} -cp out Probe files'");
            project.command(Path::new("/bin/sh"), &script).arg(vm).run_ok().stdout
        });
        assert_eq!(rjvm, java);
    }
}

#[test]
fn the_first_out_of_memory_error_runs_the_commands() {
    let project = project();
    let commands = "'-XX:OnOutOfMemoryError=echo a; test -d /proc/%p && echo b' '-XX:OnOutOfMemoryError=echo c'";
    for exit in ["", "-XX:+ExitOnOutOfMemoryError"] {
        let line = format!("-Xmx32m {commands} {exit} -cp out Probe exhaust");
        let [java, rjvm] = [project.java(&line), project.rjvm(&line)].map(|outcome| {
            let lines = outcome.stdout.lines().filter(|line| !line.contains("Executing") && !line.ends_with("..."));
            (outcome.status, lines.collect::<Vec<_>>().join("\n"))
        });
        assert_eq!(rjvm, java);
    }
    let line = "-Xmx32m -XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash -cp out Probe exhaust";
    let (java, rjvm) = (project.java(line), project.rjvm(line));
    assert!(rjvm.status != 0 && java.stdout.starts_with(&rjvm.stdout) && !rjvm.stdout.is_empty(), "{rjvm}");
}

#[test]
fn what_start_scripts_pass_is_accepted() {
    let project = project();
    for options in [
        "-noverify -XX:TieredStopAtLevel=1 -XX:-OmitStackTraceInFastThrow -XX:+UseStringDeduplication",
        "-XX:MaxMetaspaceSize=384m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=. -XX:ErrorFile=error%p.log",
        "-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:+ExplicitGCInvokesConcurrent -XX:+PerfDisableSharedMem",
        "-Xlog:disable -Xlog:all=warning:stderr:uptime,level,tags -Xlog:jni+resolve=off -Xshare:auto",
        "-Xlog:gc*,gc+age=trace,safepoint:file=gc.log:utctime,pid,tags:filecount=32,filesize=64m",
        "-splash:missing.png -XX:SharedArchiveFile=missing.jsa -XX:NativeMemoryTracking=summary",
    ] {
        project.agree(0, &format!("{options} -cp out Probe trace"));
    }
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    let project = project();
    for option in [
        "-XX:+PrintFlagsFinal",
        "-XX:+UseEpsilonGC",
        "-XX:hashCode=2",
        "-XX:-RegisterFinalizersAtInit",
        "-XX:ArchiveClassesAtExit=a.jsa",
        "-XX:AOTMode=record",
        "-XX:OnError=true",
        "-Xcheck:jni",
        "-verbose:module",
        "-Xlog:gc,exceptions",
    ] {
        let outcome = project.rjvm(&format!("-XX:+IgnoreUnrecognizedVMOptions {option} -cp out Probe trace"));
        assert!(outcome.status == 1 && outcome.stderr.contains(&format!("{option}: rjvm does not")), "{outcome}");
    }
}

#[test]
fn an_option_that_acts_later_is_refused_then() {
    let project = project();
    let outcome = project.rjvm("-Xmx32m -XX:+HeapDumpOnOutOfMemoryError -cp out Probe exhaust");
    assert!(outcome.stdout.contains("HeapDumpOnOutOfMemoryError: rjvm does not support"), "{outcome}");

    // `Main` was compiled while a `Part` was a `Whole`.
    let main = "class Main { static Whole whole; public static void main(String[] a) { whole = new Part(); } }";
    project.compile("old", &[("Main.java", &format!("{main} class Whole {{}} class Part extends Whole {{}}"))], &[]);
    project.compile("new", &[("Part.java", "class Part {}")], &[]);
    assert_eq!(project.java("-noverify -cp new:old Main").status, 0);
    let outcome = project.rjvm("-noverify -cp new:old Main");
    assert!(outcome.status == 1 && outcome.stderr.contains("with -noverify"), "{outcome}");
}

#[test]
fn management_properties_start_the_jmx_agent() {
    let source = r#"public class Jmx { public static void main(String[] a) {
        System.out.println(ModuleLayer.boot().findModule("jdk.management.agent").isPresent());
        System.out.println(Thread.getAllStackTraces().keySet().stream().anyMatch(t -> t.getName().startsWith("RMI")));
    } }"#;
    for jdk in Jdk::all() {
        Project::new(jdk, &[("Jmx.java", source)]).agree(0, "-Dcom.sun.management.jmxremote -cp out Jmx");
    }
}
