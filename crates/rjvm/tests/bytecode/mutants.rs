//! Changes a few bytes of sound classes, and compares what rjvm and HotSpot make of them.
//!
//! `RJVM_MUTANTS=120000 RJVM_SEED=7` runs it at length. `RJVM_MUTANT_JARS` takes the classes from a class path of
//! jars, not from the JDK.

use std::collections::BTreeMap;
use std::env;
use std::iter::zip;
use std::path::PathBuf;

use classfile::{ClassFile, Code, Opcode, Tag};
use classloader::{Image, Jar};
use testkit::Jdk;

use crate::linker::{CRASH, Group, Report, reports};
use crate::random::Random;
use crate::{Vm, hand_made, setting};

/// How many mutants one run of a VM gets.
const BATCH: usize = 10_000;

/// Why rjvm may link a class of this major version that HotSpot refuses. Memory safety rests on that verdict, so
/// there is no other reason, and neither of these lets a value pass for another type.
fn excuse(major: u16, hotspot: &Report, rjvm: &Report) -> Option<&'static str> {
    let lacks_unneeded_class = !rjvm.loads.contains(&hotspot.message.replace('/', "."));
    // `Linker` prints a question mark for each character beyond ASCII.
    let has_foreign_name = hotspot.message.contains("llegal") && hotspot.message.contains('?');
    match &*hotspot.outcome {
        "NoClassDefFoundError" if major <= 50 && lacks_unneeded_class => {
            Some("HotSpot's old verifier loads classes that the verdict does not depend on")
        }
        "ClassFormatError" if major < 49 && has_foreign_name => {
            Some("which characters are letters depends on the JDK's version of Unicode")
        }
        _ => None,
    }
}

#[test]
fn mutants_link_or_fail_as_on_hotspot() {
    let (jdk, count) = (Jdk::newest(), setting("RJVM_MUTANTS", 20_000) as usize);
    let jars: Vec<_> = env::var_os("RJVM_MUTANT_JARS").iter().flat_map(env::split_paths).collect();
    let mut random = Random::new(setting("RJVM_SEED", 1));
    let subjects = sound_subjects(jdk, &jars, count / 20, &mut random);
    let (mut outcomes, mut disagreements, mut other_errors) = (BTreeMap::new(), 0, 0);
    let mut wrongly_linked = Vec::new();
    for start in (0..count).step_by(BATCH) {
        let (changes, mutants): (Vec<_>, Vec<_>) =
            (start..count.min(start + BATCH)).map(|_| mutant(random.pick(&subjects).clone(), &mut random)).unzip();
        let expected = reports(jdk, Vm::HotSpot, 0, &mutants, &jars);
        let actual = reports(jdk, Vm::Rjvm, 0, &mutants, &jars);
        for ((change, mutant), (expected, actual)) in zip(zip(changes, &mutants), zip(expected, actual)) {
            *outcomes.entry(expected.outcome.clone()).or_insert(0) += 1;
            assert_ne!(actual.outcome, CRASH, "{change}\n{}", actual.message);
            let links = expected.outcome == "links";
            if !links && actual.outcome == "links" {
                let major = ClassFile::parse(&mutant[0].1).unwrap().version.major;
                match excuse(major, &expected, &actual) {
                    Some(reason) => println!("excused, since {reason}: {change}"),
                    None => wrongly_linked.push(format!("{change}\n  HotSpot: {expected:?}")),
                }
            } else if links != (actual.outcome == "links") || links && !actual.loads.is_subset(&expected.loads) {
                disagreements += 1;
                println!("verdict: {change}\n  HotSpot: {expected:?}\n  rjvm: {actual:?}");
            } else if expected.outcome != actual.outcome {
                other_errors += 1;
                println!("error class: {change}\n  HotSpot: {expected:?}\n  rjvm: {actual:?}");
            }
        }
    }
    println!("{count} mutants: {outcomes:?}; {disagreements} other verdicts, {other_errors} other error classes");
    assert!(wrongly_linked.is_empty(), "HotSpot refuses what rjvm links:\n{}", wrongly_linked.join("\n"));
    for outcome in ["links", "VerifyError", "ClassFormatError"] {
        assert!(outcomes[outcome] > count / 20, "too few mutants end in {outcome}");
    }
    assert!(disagreements <= count / 1000, "the verdicts differ on {disagreements} of {count} mutants");
    assert!(other_errors <= count / 100, "the error classes differ on {other_errors} of {count} mutants");
}

/// Small compiled classes, some turned into old versions, and the hand-made ones, if they link on HotSpot.
fn sound_subjects(jdk: &Jdk, jars: &[PathBuf], count: usize, random: &mut Random) -> Vec<Group> {
    let mut files = Vec::new();
    for jar in jars.iter().map(|path| Jar::open(path).unwrap()) {
        files.extend(jar.names().filter(|name| name.ends_with(".class")).filter_map(|name| jar.read(name).unwrap()));
    }
    if jars.is_empty() {
        let image = Image::open(&jdk.home.join("lib/modules")).unwrap();
        // Only the JDK's own loaders may define classes under `java`.
        let classes = image.resources().filter(|it| it.name().ends_with(".class") && !it.name().starts_with("java/"));
        files.extend(classes.step_by(5).map(|resource| image.read(&resource).unwrap()));
    }
    files.retain(|file| (400..5000).contains(&file.len()));
    let mut candidates: Vec<Group> = hand_made::groups().filter(|group| group[0].1.len() < 5000).collect();
    for _ in 0..count.max(2 * candidates.len()) {
        let mut file = random.pick(&files).clone();
        let name = String::from_utf8_lossy(ClassFile::parse(&file).unwrap().name().unwrap()).into();
        file[7] = file[7].min(*random.pick(&[45, 48, 49, 49, 50, 52, u8::MAX, u8::MAX, u8::MAX]));
        candidates.push(vec![(name, file)]);
    }
    let verdicts = reports(jdk, Vm::HotSpot, 0, &candidates, jars);
    candidates.into_iter().zip(verdicts).filter(|(_, it)| it.outcome == "links").map(|(group, _)| group).collect()
}

/// Changes the first class of a group, and says how.
fn mutant(mut group: Group, random: &mut Random) -> (String, Group) {
    let (name, bytes) = &mut group[0];
    let original = bytes.clone();
    let class = ClassFile::parse(&original).unwrap();
    let mut change = format!("{name} {}:", class.version);
    for _ in 0..*random.pick(&[1, 1, 1, 2, 3]) {
        let (offset, byte) = choose_change(&class, random);
        change += &format!(" {offset:#x} {:#04x}->{byte:#04x}", bytes[offset]);
        bytes[offset] = byte;
    }
    (change, group)
}

/// Most bytes of a class are text, so the structures are aimed at.
fn choose_change(class: &ClassFile, random: &mut Random) -> (usize, u8) {
    let (bytes, header) = (class.bytes, class.sections.flags.unwrap());
    let bodies: Vec<Code> = class.methods.iter().filter_map(|method| method.code(&class.pool).unwrap()).collect();
    let range = match random.below(if bodies.is_empty() { 4 } else { 10 }) {
        0 => 0..bytes.len(),
        1 => {
            let index = *random.pick(&class.pool.indices().collect::<Vec<_>>());
            let start = class.pool.offset(index).unwrap();
            if let (Some(Tag::Utf8), Ok(text @ [_, ..])) = (class.pool.tag(index), class.pool.utf8(index)) {
                return (start + 3 + random.below(text.len()), *random.pick(b"/.;[<>()$0 IJVLZ\xc0"));
            }
            start..start + 3
        }
        2 => header..bytes.len(),
        3 => {
            let members = class.fields.iter().chain(&class.methods).map(|member| member.offset);
            let start = *random.pick(&members.chain([header]).collect::<Vec<_>>());
            start..start + 6
        }
        choice => {
            let code = random.pick(&bodies);
            let stack_map = code.attributes.find(&class.pool, "StackMapTable");
            match (choice, stack_map) {
                (4, Some(table)) => table.data_offset()..table.data_offset() + table.data().len(),
                (5, _) => code.offset - 8..code.attributes.span().start,
                (6, _) => code.offset..code.offset + code.bytecode.len(),
                // An opcode with the same operands keeps the code in step, which leaves the verdict to the types.
                _ => {
                    let (bci, opcode, _) = *random.pick(&code.instructions().flatten().collect::<Vec<_>>());
                    let alike = Opcode::ALL.iter().filter(|it| it.info().operands == opcode.info().operands);
                    return (code.offset + bci.index(), **random.pick(&alike.collect::<Vec<_>>()) as u8);
                }
            }
        }
    };
    let offset = range.start + random.below(range.len());
    let old = bytes[offset];
    let choices = [
        old.wrapping_add(1),
        old.wrapping_sub(1),
        old ^ 1 << random.below(8),
        random.below(9) as u8,
        random.bits() as u8,
    ];
    (offset, *random.pick(&choices))
}
