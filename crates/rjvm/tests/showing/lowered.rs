//! `--print-lowered`.

use testkit::Run;

use crate::{assert_in_order, rjvm};

#[test]
fn cold_code_stands_beside_its_bytecode() {
    let output = rjvm("--print-lowered=Sum.printSth --method printSth Sum").run_ok();
    assert_eq!(output.stdout, "122\n");
    let parts = ["Sum.printSth()I: cold", "0: bipush 95 2: istore_1", "Move value=95 to=s1", "8: iadd", "Iadd"];
    assert_in_order(&output.stderr, &parts);
    assert_eq!(output.stderr.matches(": cold").count(), 1, "{}", output.stderr);
}

#[test]
fn hot_code_names_what_it_inlines() {
    let output = rjvm("-Xbatch --print-lowered=Squares.sum Squares").run_ok();
    assert_eq!(output.stdout, "333283335000\n");
    let parts = ["Squares.sum(I)J: cold", "invokestatic", "Squares.sum(I)J: hot", "inlines Squares.square", "Lmul"];
    assert_in_order(&output.stderr, &parts);
}
