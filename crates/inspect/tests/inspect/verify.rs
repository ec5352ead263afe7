//! `--verify` shows the types at each instruction, and where they go wrong.

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, Kind, Opcode};

use crate::broken::offset_of;
use crate::{inspect, inspect_bytes, java_base, sample, sample_bytes};

fn rows(text: &str) -> Vec<String> {
    text.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn lists_the_stack_and_locals() {
    let printed = inspect(&["--verify", &sample("Sum")]);
    assert_eq!(printed.status, 0);
    for row in ["0: aload_0 [] [uninitializedThis]", "8: iadd [int, int] [Sum, int, int]", "Sum: verified"] {
        assert!(rows(&printed.out).contains(&row.into()), "{row} in {}", printed.out);
    }
}

#[test]
fn marks_the_instruction_that_fails() {
    let mut bytes = sample_bytes("Sum");
    let offset = offset_of(&bytes, "op", "iadd");
    bytes[offset] = Opcode::Fadd as u8;
    let printed = inspect_bytes("--verify", &bytes);
    let rows = rows(&printed.out);
    let marker = rows.iter().position(|row| row.starts_with("^^ error:") && row.contains("float")).unwrap();
    assert_eq!((&*rows[marker - 1], &*rows[marker + 1]), ("8: fadd [int, int] [Sum, int, int]", "9: ireturn"));
    assert!(printed.status == 1 && printed.errors.contains("Sum.printSth()I, at offset 8"), "{printed:?}");
}

#[test]
fn says_which_class_is_missing() {
    let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, "A", "java/lang/Object");
    let mut code = Assembler::new(1, 1);
    code.load(Kind::Reference, 0).return_value(Some(Kind::Reference));
    class.method(AccessFlags::STATIC, "m", "(Lp/Absent;)Ljava/lang/Number;", code);
    let printed = inspect_bytes("--verify", &class.finish().unwrap());
    assert!(printed.status == 1 && printed.errors.contains("class p.Absent is needed"), "{printed:?}");
}

#[test]
fn a_class_that_extends_itself_is_refused() {
    for (name, superclass) in [("A", "A"), ("java/lang/Number", "java/lang/Integer")] {
        let class = ClassWriter::new(52, AccessFlags::PUBLIC, name, superclass);
        let printed = inspect_bytes("--verify", &class.finish().unwrap());
        assert!(printed.status == 1 && printed.errors.contains("its own superclass"), "{printed:?}");
    }
}

#[test]
fn finds_other_classes_beside_the_file_or_in_its_jar() {
    for input in [&sample("sample/Everything$1"), "/usr/share/java/opentest4j.jar"] {
        assert_eq!(inspect(&["--verify", input]).errors, "");
    }
}

#[test]
fn a_superclass_verified_after_its_subclass_stays_its_superclass() {
    let names = ["$1", "$NestedCreator", ""].map(|suffix| format!("org.apache.tools.ant.IntrospectionHelper{suffix}"));
    assert_eq!(inspect(&["--verify", "-cp", "/usr/share/java/ant.jar", &names[0], &names[1], &names[2]]).errors, "");
}

#[test]
fn the_jdks_classes_pass() {
    assert_eq!(inspect(&["--verify", "-m", "java.sql", "java.sql.Date"]).errors, "");
    let names = java_base(100);
    let printed = inspect(&[&["--verify".to_owned()], &names[..]].concat());
    assert_eq!(printed.errors, "");
    assert_eq!(printed.out.lines().filter(|line| line.ends_with(": verified")).count(), names.len());
}
