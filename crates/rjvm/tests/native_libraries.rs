//! The executable stands in for HotSpot's `libjvm.so`, and says so where it cannot.

use testkit::{Jdk, Outcome, Run, dynamic_symbols, vm_under_test};

fn run(jdk: &Jdk, body: &str) -> Outcome {
    let source = format!("public class Main {{ public static void main(String[] a) throws Throwable {{ {body} }} }}");
    let classes = jdk.compile(&[("Main.java", &source)], &[]);
    jdk.command(vm_under_test(env!("CARGO_BIN_EXE_rjvm"))).arg("-cp").arg(classes.path()).arg("Main").run()
}

#[test]
fn exports_every_symbol_that_a_jdk_imports_from_its_vm() {
    let exported = dynamic_symbols(&[vm_under_test(env!("CARGO_BIN_EXE_rjvm"))], "--defined-only");
    for jdk in Jdk::all() {
        let mut imported = jdk.library_symbols("--undefined-only");
        imported.retain(|symbol| ["JVM_", "JNI_", "jio_"].iter().any(|start| symbol.starts_with(start)));
        assert!(imported.len() > 150, "JDK {} imports {imported:?}", jdk.version);
        assert_eq!(imported.difference(&exported).collect::<Vec<_>>(), [""; 0], "JDK {}", jdk.version);
    }
}

#[test]
fn hotspot_is_never_loaded() {
    let body = r#"
        new java.util.zip.Deflater().end();
        java.lang.management.ManagementFactory.getOperatingSystemMXBean();
        System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/maps")));"#;
    for jdk in Jdk::all() {
        let outcome = run(jdk, body);
        let has = |library| outcome.stdout.contains(library);
        assert!(["/libjava.so", "/libnio.so", "/libzip.so", "/libmanagement.so"].into_iter().all(has), "{outcome}");
        assert!(!has("libjvm.so"), "{outcome}");
    }
}

#[test]
fn unsupported_features_are_refused_by_name() {
    let heap_dump = r#"java.lang.management.ManagementFactory
        .getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class).dumpHeap("/dev/null/a.hprof", true);"#;
    let linker = r#"Class.forName("java.lang.foreign.Linker").getMethod("nativeLinker").invoke(null);"#;
    let uses = [
        (17, "new jdk.jfr.Recording().start();", "Flight Recorder"),
        (17, heap_dump, "heap dumps"),
        (22, linker, "native linker"),
    ];
    let jdk = Jdk::newest();
    for (_, body, name) in uses.into_iter().filter(|&(since, ..)| jdk.version >= since) {
        let outcome = run(jdk, body);
        assert!(outcome.status == 1 && outcome.stderr.contains(name), "{outcome}");
    }
}
