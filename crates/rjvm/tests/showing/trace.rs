//! `--trace` and `RUST_LOG=trace`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use testkit::{Jdk, Run, tempdir};

use crate::pseudo_terminal::PseudoTerminal;
use crate::{assert_in_order, rjvm, rjvm_on};

fn events(mut command: Command) -> Vec<Value> {
    command.run_ok().stderr.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn json_has_the_stack_that_iadd_finds() {
    let events = events(rjvm("--trace-format=json --method printSth Sum"));
    let instructions = events.iter().filter(|event| event["method"] == "printSth" && event["event"] == "instruction");
    let seen: Vec<_> = instructions.map(|event| json!([event["pc"], event["op"], event["stack"]])).collect();
    let expected = json!([
        [0, "bipush", []],
        [2, "istore_1", [95]],
        [3, "bipush", []],
        [5, "istore_2", [27]],
        [6, "iload_1", []],
        [7, "iload_2", [95]],
        [8, "iadd", [95, 27]],
        [9, "ireturn", [122]],
    ]);
    assert_eq!(json!(seen), expected);
    assert_eq!(events.last().unwrap()["value"], 122);
}

#[test]
fn text_shows_every_kind_of_event_and_value() {
    for jdk in Jdk::all() {
        let trace = rjvm_on(jdk, "--trace Tour").run_ok().stderr;
        let parts = [
            "initialize class Tour call Tour.<clinit>()",
            "call Tour.main(args=String[0]#1)",
            "initialize class Tour$Point",
            "dup stack [Tour$Point#2]",
            "putfield Tour$Point.x:I stack [Tour$Point#2, 7] locals {args=String[0]#1, point=Tour$Point#2, squares=int[3]#3}",
            "call Tour.square(n=2)",
            "return 4 from Tour.square",
            "lock monitor of Tour$Point#2",
            "unlock monitor of Tour$Point#2",
            "call Tour.divide(a=1, b=0) lock monitor of Class#",
            "idiv stack [1, 0]",
            "throw ArithmeticException#",
            "(\"/ by zero\") in Tour.divide unlock monitor of Class#",
            "unwind Tour.divide",
            "catch ArithmeticException#",
            r#""</script><img src=x>\u001b[2J\ud800""#,
            "call Tour.mix(big=1099511627776L, half=0.5, more=1.5f, flag=true, letter='c', nothing=null)",
            "return 5.49755813888E11 from Tour.mix",
        ];
        assert_in_order(&trace, &parts);
        assert!(trace.contains("\n  call Tour.square") && !trace.contains(['\x1b']) && !trace.contains("call java."));
    }
}

#[test]
fn a_pattern_picks_methods_of_the_program_or_the_jdk() {
    let methods = |pattern| {
        let events = events(rjvm(&format!("--trace={pattern} --trace-format=json Tour")));
        let mut names: Vec<_> = events.iter().map(|event| format!("{}.{}", event["class"], event["method"])).collect();
        names.dedup();
        names.join(" ").replace('"', "")
    };
    assert_eq!(methods("square,Tour.mix"), "Tour.square Tour.mix");
    assert_eq!(methods("java.util.ArrayList.add"), "java.util.ArrayList.add");
    assert_in_order(&rjvm("--trace=Tuor Tour").run_ok().stderr, &["no method that ran matches --trace=Tuor"]);
}

#[test]
fn the_log_has_the_same_lines() {
    let trace = rjvm("--trace Tour").run_ok().stderr;
    let log = rjvm("Tour").env("RUST_LOG", "trace").run_ok().stderr;
    let mut logged = log.lines();
    for line in trace.lines() {
        assert!(logged.any(|logged| logged.ends_with(line)), "the log lacks {line}");
    }
}

#[test]
fn watching_changes_nothing_that_the_program_sees() {
    let folder = tempdir().unwrap();
    let plain = rjvm("Shy").run_ok().stdout;
    assert!(plain.starts_with("true\n"), "{plain}");
    for option in ["--trace", "--step", &format!("--replay={}", folder.path().join("run.html").display())] {
        assert_eq!(rjvm(&format!("{option} Shy")).run_ok().stdout, plain, "{option}");
    }
    let trace = rjvm("--trace Shy").run_ok().stderr;
    assert_in_order(&trace, &["kept=Shy#2", "System.gc", ", Shy#2] locals {args=String[0]#1, kept=Shy#2"]);
}

#[test]
fn a_file_is_complete_after_exit_and_takes_no_memory() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("trace.txt");
    let run = |rounds: u32| rjvm(&format!("--trace-file={} Count {rounds}", file.display())).run();
    let (short, long) = (run(10), run(20_000));
    assert_eq!((long.status, &*long.stdout, &*long.stderr), (3, "399980000\n", ""));
    assert!(fs::read_to_string(&file).unwrap().lines().last().unwrap().contains("java/lang/System.exit"));
    assert!(long.peak_kib < short.peak_kib + 10_000, "{} KiB, then {} KiB", short.peak_kib, long.peak_kib);
}

#[test]
fn the_program_outlives_its_trace() {
    let full = rjvm("--trace-file=/dev/full Count 1000").run();
    assert_eq!((full.status, &*full.stdout), (3, "999000\n"));
    assert_in_order(&full.stderr, &["the trace stops here", "No space left"]);

    let closed = std::io::pipe().unwrap().1;
    let output = rjvm("--trace Count 1000").stdin(Stdio::null()).stderr(closed).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(3), &b"999000\n"[..]));

    let refused = rjvm("--trace-file=/no/such/folder/trace Count 1").run();
    assert_eq!((refused.status, &*refused.stdout), (1, ""));
    assert_in_order(&refused.stderr, &["cannot write /no/such/folder/trace"]);
}

#[test]
fn a_terminal_gets_colour_and_output_in_its_place() {
    let run = |no_colour: &str| {
        let mut terminal = PseudoTerminal::start(rjvm("--trace=Tour.main Tour").env("NO_COLOR", no_colour));
        assert_eq!(terminal.wait_for_exit(), 0);
        terminal.received()
    };
    assert!(run("").contains("\x1b[36m"));
    let plain = run("1");
    assert!(!plain.contains('\x1b'));
    assert_in_order(&plain, &["println", "} squared ", "monitorenter"]);
}
