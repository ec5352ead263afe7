//! Chooses how handlers pass control on. Rust does not promise tail calls, so they are used only under the settings
//! where the optimiser is known to make them, which a test checks.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let is_optimised = matches!(env::var("OPT_LEVEL").as_deref(), Ok("2" | "3"));
    let is_set = |name| env::var_os(name).is_some();
    if is_optimised && !is_set("CARGO_CFG_DEBUG_ASSERTIONS") && !is_set("CARGO_FEATURE_DISPATCH_LOOP") {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
