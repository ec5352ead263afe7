//! Runs the real applications in `java-tests/apps` on rjvm and on `java`, and compares what they print.

use testkit::{Jdk, difference, run_app, vm_under_test};

fn matches_java(name: &str) {
    // Debian builds these applications for JDK 17.
    let jdk = Jdk::version(17);
    let expected = run_app(name, jdk, &jdk.bin("java"));
    assert!(expected.status == 0, "{name} fails on HotSpot; scripts/test installs its packages\n{expected}");
    let actual = run_app(name, jdk, &vm_under_test(env!("CARGO_BIN_EXE_rjvm")));
    if let Some(lines) = difference(&expected.stdout, &actual.stdout) {
        panic!("{lines}status {}\n{}", actual.status, actual.stderr);
    }
    assert!(actual.status == 0, "{actual}");
}

macro_rules! apps {
    ($($name:ident)*) => {
        mod on_jdk_17 {$(
            #[test]
            fn $name() {
                super::matches_java(&stringify!($name).replace('_', "-"));
            }
        )*}
    };
}

apps!(ant clojure ecj guava_testlib h2 http jar_process javac junit5 jython rhino sqlite);
