//! Links the executable so that it can stand in for `libjvm.so`, which the JDK's native libraries depend on.
//!
//! These are here, not in `.cargo/config.toml`, because `cargo install --git` does not read that file.

use std::path::Path;
use std::{env, fs};

const EXPORTED: [&str; 3] = ["JVM_*", "JNI_*", "jio_*"];

fn main() {
    let version_script = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("libjvm.map");
    let versions = format!("SUNWprivate_1.1 {{ global: {}; }};\n", EXPORTED.join("; "));
    fs::write(&version_script, versions).expect("OUT_DIR is writable");

    // The interpreter keeps handler addresses in 32 bits, so the code must lie below 4 GiB.
    link_with("-no-pie");
    link_with("-Wl,-soname,libjvm.so");
    for symbols in EXPORTED {
        link_with(&format!("-Wl,--export-dynamic-symbol={symbols}"));
    }
    link_with(&format!("-Wl,--version-script={}", version_script.display()));
    println!("cargo::rerun-if-changed=build.rs");
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}
