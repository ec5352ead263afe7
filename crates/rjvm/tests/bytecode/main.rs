//! Class files that `javac` would never write, and programs that nobody would: each must fare as on HotSpot.

mod assembly;
mod hand_made;
mod linker;
mod mutants;
mod random;
mod random_bytecode;
mod random_programs;

const RJVM: &str = env!("CARGO_BIN_EXE_rjvm");

/// A number from the environment, with which a test that CI runs a slice of can be run at length.
fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().expect("a whole number"))
}
