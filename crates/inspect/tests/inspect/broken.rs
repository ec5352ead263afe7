//! A broken file is shown as far as it can be read, and odd names stay text.

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, Opcode};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::structure::{bytes_in_hex, bytes_in_json};
use crate::{inspect_bytes, nodes, sample_bytes};

const VIEWS: [&str; 5] = ["-v", "-c", "--hex", "--json", "--verify"];

fn document(bytes: &[u8]) -> Value {
    serde_json::from_str(&inspect_bytes("--json", bytes).out).unwrap()
}

/// The offset of the first node with this value under a key.
pub fn offset_of(bytes: &[u8], key: &str, value: &str) -> usize {
    nodes(&document(bytes)).iter().find(|node| node[key] == value).unwrap()["offset"].as_u64().unwrap() as usize
}

/// Every view copes with the bytes, agrees on them, and prints no control characters.
fn assert_survives(bytes: &[u8]) -> [i32; 5] {
    VIEWS.map(|view| {
        let printed = inspect_bytes(view, bytes);
        assert_eq!(printed.status == 0, printed.errors.is_empty());
        assert!(!printed.out.contains(['\x1b', '\u{9b}']) && !printed.errors.contains(['\x1b', '\u{9b}']));
        let mut shown = Vec::new();
        match view {
            "--hex" => shown = bytes_in_hex(&printed.out),
            "--json" => bytes_in_json(&serde_json::from_str(&printed.out).unwrap(), &mut shown),
            _ => return printed.status,
        }
        assert!(shown == bytes);
        printed.status
    })
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let bytes = sample_bytes("Sum");
    (0..bytes.len()).for_each(|length| assert_eq!(assert_survives(&bytes[..length]), [1; 5], "{length}"));
}

#[test]
fn a_method_cut_short_shows_its_first_instructions() {
    let bytes = sample_bytes("Sum");
    let hex = inspect_bytes("--hex", &bytes[..offset_of(&bytes, "op", "iadd")]).out;
    assert!(hex.contains("7: iload_2") && hex.contains("^^ error: method 2 of 2: truncated"), "{hex}");
}

#[test]
fn the_failing_byte_is_marked_with_the_cause() {
    let good = sample_bytes("Sum");
    let faults = [
        (0, 0x50, "not a class file"),
        (10, 2, "constant #1: unknown tag 2"),
        (offset_of(&good, "value", "printSth") + 3, 0xff, "not valid modified UTF-8"),
        (offset_of(&good, "name", "this_class"), 0x7f, "which is no constant"),
        (offset_of(&good, "op", "iadd"), 0xf0, "0xf0 is not an opcode"),
        (good.len(), 0x55, "extra bytes"),
    ];
    for (offset, byte, cause) in faults {
        let mut bytes = good.clone();
        bytes.resize(good.len().max(offset + 1), 0);
        bytes[offset] = byte;
        assert_eq!(assert_survives(&bytes)[2..], [1; 3]);
        assert_eq!(document(&bytes)["errors"][0]["offset"], offset, "{cause}");

        let hex = inspect_bytes("--hex", &bytes);
        let lines: Vec<_> = hex.out.lines().collect();
        let marker = lines.iter().position(|line| line.contains("^^") && line.contains(cause)).expect(cause);
        let column = lines[marker].find("^^").unwrap();
        assert_eq!(lines[marker - 1][column..column + 2], format!("{byte:02x}"));
        assert!(hex.errors.contains(cause) && hex.errors.contains(&format!("{offset:#x}")), "{}", hex.errors);
    }
}

#[test]
fn javaps_text_goes_up_to_the_fault() {
    let mut bytes = sample_bytes("Sum");
    let offset = offset_of(&bytes, "op", "iadd");
    bytes[offset] = 0xf0;
    let printed = inspect_bytes("-c", &bytes);
    assert!(printed.out.contains("7: iload_2") && printed.errors.contains("is not an opcode"), "{printed:?}");
}

#[test]
fn escape_characters_in_names_stay_text() {
    let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, "A\x1bc", "java/lang/Object");
    let mut code = Assembler::new(0, 0);
    code.op(Opcode::Return);
    class.method(AccessFlags::STATIC, b"m\xc2\x9b2J\xed\xa0\x80", "(LA\x1bc;)V", code);
    class.attribute("\x1b]0;title\x07", &[]);
    let bytes = class.finish().unwrap();
    assert_survives(&bytes);
    assert!(inspect_bytes("--hex", &bytes).out.contains(r"m\u009b2J\ud800"));
    assert!(inspect_bytes("-c", &bytes).out.contains(r"class A\u001bc"));
}

#[test]
fn attributes_nested_without_end_are_not_followed() {
    let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, "A", "java/lang/Object");
    let name = class.pool.utf8("Code").0.to_be_bytes();
    const HEAD: [u8; 11] = [0, 0, 0, 0, 0, 0, 0, 1, Opcode::Return as u8, 0, 0];
    let mut code = Vec::new();
    for inner_levels in (0..20_000u32).rev() {
        code.extend([&HEAD[..], &[0, 1], &name, &(19 * inner_levels + 13).to_be_bytes()].concat());
    }
    code.extend([&HEAD[..], &[0, 0]].concat());
    class.method_with(AccessFlags::STATIC, "m", "()V", &[("Code", &code)]);
    assert_eq!(assert_survives(&class.finish().unwrap()), [0; 5]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn changed_bytes_never_lose_a_byte_or_panic(
        name in prop::sample::select(&["Sum", "module-info", "sample/Everything", "sample/Everything$Circle"][..]),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut bytes = sample_bytes(name);
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        assert_survives(&bytes);
    }
}
