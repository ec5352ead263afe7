//! `--step` with commands on a pipe.

use std::time::Duration;

use testkit::{Jdk, Outcome, Run, tempdir};

use crate::{CLASSES, assert_in_order, rjvm_on};

/// Runs the commands, which are separated by semicolons.
#[track_caller]
fn step_on(jdk: &Jdk, program: &str, commands: &str) -> Outcome {
    let input = commands.replace("; ", "\n") + "\n";
    let outcome = rjvm_on(jdk, &format!("--step {program}")).run_with(input.as_bytes(), Duration::from_secs(60));
    assert!(!outcome.timed_out, "{outcome}");
    outcome
}

#[track_caller]
fn step(program: &str, commands: &str) -> Outcome {
    step_on(Jdk::newest(), program, commands)
}

#[test]
fn opens_at_the_chosen_method_and_steps_both_ways() {
    let outcome = step("--method printSth Sum", "step 6; step; back; print a; continue");
    assert!(outcome.stderr.starts_with("Sum.printSth"), "{outcome}");
    let parts = ["0: bipush 95", "8: iadd stack [95, 27]", "9: ireturn stack [122]", "8: iadd", "a = 95", "status 0"];
    assert_in_order(&outcome.stderr, &parts);
    assert_eq!(outcome.stdout, "122\n");
}

#[test]
fn going_back_shows_fields_and_elements_as_they_were() {
    let commands =
        "break 16; continue; line 3; print point.x; print squares; back 3; print point.x; print squares[2]; quit";
    let outcome = step("Tour", commands);
    assert_in_order(&outcome.stderr, &["point.x = 7;", "point.x = 7", "[2] = 4", "point.x = 0", "squares[2] = 0"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
}

#[test]
fn next_passes_over_a_call_and_out_leaves_one() {
    let over = step("Tour", "break 18; continue; step 3; next; quit").stderr;
    assert_in_order(&over, &["invokestatic Tour.square", "return 4 from Tour.square", "iastore"]);
    assert!(!over.contains("iload_0"), "{over}");
    let out = step("Tour", "break square; continue; where; out; quit").stderr;
    assert_in_order(&out, &["{n=2}", "at Tour.square (Tour.java:34) at Tour.main (Tour.java:18)", "iastore"]);
}

#[test]
fn stops_where_an_exception_is_thrown() {
    let report = step("Tour", "break RuntimeException; continue; where; step; quit").stderr;
    let parts =
        ["breakpoint 1 on throwing", "idiv", "{a=1, b=0}", "holds the monitor of Class#", "catch Arith", "astore"];
    assert_in_order(&report, &parts);
}

#[test]
fn enters_the_jdk_only_on_request() {
    for jdk in Jdk::all() {
        let report = step_on(jdk, "Tour", "break 29; continue; step 2; step; quit").stderr;
        assert_in_order(&report, &["invokeinterface java/util/List.add", "pop stack [1]"]);
        let report = step_on(jdk, "Tour", "break 29; continue; step 2; into; step; out; quit").stderr;
        assert_in_order(&report, &["List.add", "ArrayList.add (", "0: aload_0", "1: dup", "Tour.main (", "pop"]);
    }
}

#[test]
fn the_program_reads_the_lines_that_it_asks_for() {
    for jdk in Jdk::all() {
        let outcome = step_on(jdk, "Greet", "input Ada; continue; step by step");
        assert_eq!(outcome.stdout, "hello Ada\nhello step by step\nbye\n", "{outcome}");
    }
}

#[test]
fn a_thread_that_is_waited_for_is_let_go() {
    let outcome = step("Pair", "break 8; continue; line; line; quit");
    assert_in_order(&outcome.stderr, &["done = true;", "worker.join();", "println(\"joined\");"]);
    let outcome = step("Pair", "break work; continue; step; thread; delete; continue");
    assert_in_order(&outcome.stderr, &["[worker] Pair.work", "[worker] Pair.work", "worker in Pair.work"]);
    assert_eq!(outcome.stdout, "joined\n");
}

#[test]
fn a_slip_is_explained_and_the_end_of_the_commands_lets_the_program_finish() {
    let outcome = step("Count 10", "stpe; step x; print nope; break @1000; back");
    let parts = ["unknown command 'stpe'", "takes a number", "there are: args", "offset 1000", "no earlier step"];
    assert_in_order(&outcome.stderr, &parts);
    assert_eq!((outcome.status, &*outcome.stdout), (3, "90\n"));
}

#[test]
fn steps_through_a_jar_and_a_source_file() {
    let folder = tempdir().unwrap();
    let jar = folder.path().join("count.jar");
    Jdk::newest().tool("jar").arg("cfe").arg(&jar).args(["Count", "-C"]).arg(&*CLASSES).arg("Count.class").run_ok();
    for program in [format!("-jar {} 3", jar.display()), "Count.java 3".to_owned()] {
        let outcome = step(&program, "break twice; continue 2; continue; delete; continue");
        assert!(outcome.stderr.starts_with("Count.main (Count.java:4)    int rounds"), "{outcome}");
        assert_in_order(&outcome.stderr, &["return n + n;", "=1}", "=2}", "exit status 3"]);
        assert_eq!(outcome.stdout, "6\n");
    }
}
