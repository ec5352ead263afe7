//! Runs the cases in `cases/`, and some too large to write out, on HotSpot and on rjvm.
//!
//! A case starts with a line `= what it shows => outcome`, followed by classes in the language of `assembly`. The
//! outcome is the one that the specification gives, and both VMs must agree with it. After it, `~ text` gives
//! something that rjvm's message must say.

use testkit::Jdk;

use crate::Vm;
use crate::assembly::assemble;
use crate::linker::{Group, reports};

const FILES: [&str; 5] = [
    include_str!("cases/unusual.txt"),
    include_str!("cases/subroutines.txt"),
    include_str!("cases/unverifiable.txt"),
    include_str!("cases/malformed.txt"),
    include_str!("cases/linkage.txt"),
];

/// Each case's first line, and its classes. An unverifiable one with no version is given to both verifiers.
fn cases(text: &str) -> impl Iterator<Item = (&str, Group)> {
    text.split("\n= ").skip(1).map(|case| case.split_once('\n').unwrap()).flat_map(|(title, body)| {
        let is_for_both =
            title.contains("=> VerifyError") && !["version", "class", "jsr", "ret "].iter().any(|it| body.contains(it));
        let newer = is_for_both.then(|| assemble(&format!("version 52 {body}")));
        [assemble(body)].into_iter().chain(newer).map(move |group| (title, group))
    })
}

/// The classes of every case.
pub fn groups() -> impl Iterator<Item = Group> {
    FILES.into_iter().flat_map(cases).map(|(_, group)| group)
}

fn check<'a>(cases: impl Iterator<Item = (&'a str, Group)>, jdks: &[Jdk], vm: Vm, calls: u32) {
    let (titles, groups): (Vec<_>, Vec<_>) = cases.unzip();
    let mut failures = Vec::new();
    for jdk in jdks {
        let [hotspot, rjvm] = [Vm::HotSpot, vm].map(|vm| reports(jdk, vm, calls, &groups, &[]));
        for ((title, hotspot), rjvm) in titles.iter().zip(hotspot).zip(rjvm) {
            let mut expectations = title.split_once(" => ").expect(title).1.split(" ~ ");
            let (outcome, version) = (expectations.next().unwrap(), jdk.version);
            if hotspot.outcome != outcome {
                failures.push(format!("{title}\n  HotSpot {version}: {hotspot:?}"));
            }
            let is_refused = outcome.ends_with("Error") && !outcome.starts_with("throws");
            let loads_more = !is_refused && !rjvm.loads.is_subset(&hotspot.loads);
            if rjvm.outcome != outcome || loads_more || !expectations.all(|text| rjvm.message.contains(text)) {
                failures.push(format!("{title}\n  rjvm on {version}: {rjvm:?}\n  HotSpot loads {:?}", hotspot.loads));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn written_cases_fare_as_specified() {
    check(FILES.into_iter().flat_map(cases), Jdk::all(), Vm::Rjvm, 2);
}

#[test]
fn written_cases_fare_the_same_once_hot() {
    check(FILES.into_iter().flat_map(cases), &Jdk::all()[..1], Vm::Stressed, 6);
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect::<Vec<_>>().join(" ")
}

#[test]
fn methods_at_the_limits_of_the_format_run() {
    let collect = "invokestatic java/lang/System.gc:()V";
    let length = "invokevirtual java/lang/String.length:()I";
    let fresh = "sipush 1234 invokestatic java/lang/String.valueOf:(I)Ljava/lang/String;";
    let parameters = |count| format!("({})I", "I".repeat(count));
    let texts = [
        format!(
            "65,535 locals => 11\n test I limits 4 65535 {fresh} wide astore 65534 ldc2_w 5L wide lstore 65532 iconst_0
             wide istore 40000 iinc 40000 2 {collect} wide aload 65534 {length} wide lload 65532 l2i iadd
             wide iload 40000 iadd ireturn"
        ),
        format!(
            "a return address in the last local => 3\n test I limits 2 65535 jsr s iconst_3 ireturn
             s: wide astore 65534 {collect} wide ret 65534"
        ),
        format!(
            "a stack 20,000 deep => 20000\n test I limits 20000 0 {} {collect} {} ireturn",
            "iconst_1 ".repeat(20_000),
            "iadd ".repeat(19_999)
        ),
        format!(
            "65,535 bytes of code => 1\n test I goto_w end back: iconst_1 ireturn {} end: goto_w back",
            "nop ".repeat(65_523)
        ),
        format!(
            "1,000 locals set between branches => 999\n test I limits 1 1000 {} wide iload 999 ireturn",
            repeat(1000, |n| format!("sipush {n} wide istore {n} iconst_0 ifeq n{n} n{n}:"))
        ),
        format!(
            "2,000 handlers in a row => 2000\n test I iconst_0 istore_0 {} iload_0 ireturn",
            repeat(2000, |n| format!("t{n}: aconst_null athrow h{n}: pop iinc 0 1 catch t{n} h{n} h{n} any"))
        ),
        format!(
            "a switch of 10,000 cases => 1\n test I sipush 9999 tableswitch 0 {}yes no yes: iconst_1 ireturn no: iconst_0 ireturn",
            "no,".repeat(9999)
        ),
        format!(
            "255 parameters => 254\n test I limits 255 0 {} invokestatic T.last:{1} ireturn
             method static last {1} limits 1 255 iload 254 ireturn",
            repeat(255, |n| format!("sipush {n}")),
            parameters(255)
        ),
        format!("256 parameters => ClassFormatError ~ 256 slots\n declare static,native m {}", parameters(256)),
        format!(
            "255 dimensions => 1\n test I limits 255 0 {} multianewarray {}I 255 arraylength ireturn",
            "iconst_1 ".repeat(255),
            "[".repeat(255)
        ),
        format!(
            "256 dimensions => VerifyError ~ 255\n version 52 test V iconst_1 anewarray {}I return",
            "[".repeat(255)
        ),
        format!("a field of 256 dimensions => ClassFormatError\n field static f {}I", "[".repeat(256)),
        format!(
            "20,000 fields => 0\n {} test I getstatic T.f19999:J l2i ireturn",
            repeat(20_000, |n| format!("field static f{n} J"))
        ),
    ];
    check(cases(&texts.map(|text| format!("\n= {text}")).concat()), &Jdk::all()[..1], Vm::Stressed, 3);
}
