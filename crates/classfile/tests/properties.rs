//! What is written can be read back, and no bytes make the reader panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rjvm_classfile::writer::{Assembler, ClassWriter};
use rjvm_classfile::{
    AccessFlags, Bci, ClassFile, Constant, ErrorKind, FormatOptions, Instruction, Kind, MethodDescriptor, Opcode,
    Version, annotation, mutf8,
};

fn class_with(code: Assembler) -> Vec<u8> {
    let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, "p/Sample", "java/lang/Object");
    class.pool.add(Constant::Long(1));
    class.field(AccessFlags::PRIVATE, "field", "[J");
    class.method(AccessFlags::STATIC, "method", "()V", code);
    class.finish().unwrap()
}

fn sample() -> Vec<u8> {
    let mut code = Assembler::new(0, 0);
    code.return_value(None);
    class_with(code)
}

fn decode(bytes: &[u8]) -> Vec<rjvm_classfile::Result<(Bci, Opcode, Instruction<'_>)>> {
    let class = ClassFile::parse(bytes).unwrap();
    class.methods[0].code(&class.pool).unwrap().unwrap().instructions().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_utf16_survives_modified_utf8(units: Vec<u16>) {
        let bytes = mutf8::from_utf16(units.iter().copied());
        prop_assert!(mutf8::is_valid(&bytes, rjvm_classfile::major::JAVA_17) && !bytes.contains(&0));
        prop_assert_eq!(mutf8::utf16_units(&bytes).collect::<Vec<_>>(), units);
    }

    #[test]
    fn any_string_survives_modified_utf8(characters: Vec<char>) {
        let text = String::from_iter(characters);
        let bytes = mutf8::encode(&text);
        prop_assert!(mutf8::is_valid(&bytes, rjvm_classfile::major::JAVA_17));
        prop_assert_eq!(mutf8::to_string_lossy(&bytes), text.as_str());
    }

    #[test]
    fn a_descriptor_splits_into_its_parameters(types in prop::collection::vec(r"\[{0,2}([BCDFIJSZ]|L[a-z/)IJ]{1,6};)", 0..9)) {
        let text = format!("({})V", types.concat());
        let descriptor = MethodDescriptor::parse(text.as_bytes()).unwrap();
        prop_assert!(descriptor.parameters().map(|it| it.descriptor()).eq(types.iter().map(String::as_bytes)));
        let wide = types.iter().filter(|&it| it == "J" || it == "D").count();
        prop_assert_eq!(descriptor.parameter_slots(), types.len() + wide);
        prop_assert!((0..text.len()).all(|end| MethodDescriptor::parse(&text.as_bytes()[..end]).is_none()));
    }

    #[test]
    fn operands_survive_assembly(
        slot in prop_oneof![0..300_u16, any::<u16>()],
        amount: i16,
        low in -9..9,
        padding in 0..4_usize,
    ) {
        let mut code = Assembler::new(0, 0);
        let start = code.here();
        code.raw(&vec![0; padding]).load(Kind::Double, slot).increment(slot, amount);
        code.table_switch(low, &[start; 2], start);
        let bytes = class_with(code);
        let decoded: Vec<_> = decode(&bytes).into_iter().skip(padding).map(|it| it.unwrap().2).collect();
        prop_assert_eq!(&decoded[..2], [Instruction::Load(Kind::Double, slot), Instruction::Increment(slot, amount)]);
        let [_, _, Instruction::Switch(switch)] = decoded[..] else { panic!("{decoded:?}") };
        prop_assert!(switch.cases().eq([(low, Bci(0)), (low + 1, Bci(0))]));
    }

    #[test]
    fn any_bytecode_decodes_to_targets_inside_it(bytecode in prop::collection::vec(prop_oneof![Just(0), 0x99..0xcb_u8], 1..40)) {
        let mut code = Assembler::new(0, 0);
        code.raw(&bytecode);
        for decoded in decode(&class_with(code)) {
            match decoded {
                Ok((_, _, instruction)) => prop_assert!(instruction.targets().all(|it| it.index() < bytecode.len())),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Verify),
            }
        }
    }

    #[test]
    fn a_changed_byte_gives_an_error_inside_the_file(position: prop::sample::Index, byte: u8) {
        let mut bytes = sample();
        *position.get_mut(&mut bytes) = byte;
        let error = ClassFile::parse_checked(&bytes, &FormatOptions::for_release(17)).err();
        prop_assert!(error.is_none_or(|error| error.offset() <= bytes.len()));
    }
}

#[test]
fn the_decoder_agrees_with_the_mnemonics() {
    for &opcode in Opcode::ALL.iter().filter(|&&it| it != Opcode::Wide) {
        let mut code = Assembler::new(0, 0);
        code.op(opcode).raw(&[if opcode == Opcode::Newarray { 10 } else { 0 }; 20]);
        let bytes = class_with(code);
        let (_, decoded, instruction) = decode(&bytes).remove(0).unwrap();
        let letter = |kind: Kind| ["i", "l", "f", "d", "a"][kind as usize];
        let element = |it: rjvm_classfile::ElementType| it.name()[..1].replace('r', "a");
        let spelled = match instruction {
            Instruction::Load(kind, slot) => format!("{}load_{slot}", letter(kind)),
            Instruction::Store(kind, slot) => format!("{}store_{slot}", letter(kind)),
            Instruction::ArrayLoad(it) => element(it) + "aload",
            Instruction::ArrayStore(it) => element(it) + "astore",
            Instruction::Arithmetic(kind, operator) => format!("{}{operator:?}", letter(kind)),
            Instruction::Convert(from, to) => format!("{}2{}", letter(from), element(to)),
            Instruction::If(condition, _) => format!("if{condition:?}"),
            Instruction::IfCompare(condition, _) => format!("if_icmp{condition:?}"),
            Instruction::Invoke(kind, _) => format!("invoke{kind:?}"),
            Instruction::Return(kind) => format!("{}return", kind.map_or("", letter)),
            _ => decoded.to_string(),
        };
        assert_eq!(spelled.to_lowercase().trim_end_matches("_0"), opcode.mnemonic().trim_end_matches("_0"));
    }
}

#[test]
fn a_file_of_any_other_length_is_refused_but_read_as_far_as_it_goes() {
    let (bytes, options) = (sample(), FormatOptions::for_release(17));
    assert!(ClassFile::parse_checked(&bytes, &options).is_ok());
    for end in 0..bytes.len() {
        let error = ClassFile::parse_checked(&bytes[..end], &options).err().unwrap();
        assert!(error.kind() == ErrorKind::ClassFormat && error.cause().contains("truncated"), "{error}");
    }
    let (partial, _) = ClassFile::parse_partial(&bytes[..bytes.len() - 5]);
    assert_eq!((partial.name(), partial.fields.len()), (Ok(b"p/Sample".as_slice()), 1));
    let error = ClassFile::parse(&[&bytes[..], &[0, 0]].concat()).err().unwrap();
    assert_eq!((error.offset(), error.cause()), (bytes.len(), "2 extra bytes at the end"));
}

#[test]
fn preview_classes_need_their_own_release_and_the_flag() {
    let check = |major, minor, preview_enabled| {
        Version { major, minor }.check(&FormatOptions { max_major: 65, preview_enabled }).map_err(|it| it.to_string())
    };
    assert_eq!([check(65, 65535, true), check(55, 7, false), check(45, 3, false)], [Ok(()), Ok(()), Ok(())]);
    assert!(check(65, 65535, false).unwrap_err().contains("--enable-preview"));
    assert!(check(61, 65535, true).unwrap_err().contains("exactly Java 17"));
    assert!(check(69, 0, true).unwrap_err().contains("needs Java 25 or later, but the JDK in use is Java 21"));
    assert!(check(56, 1, true).is_err());
}

#[test]
fn annotations_nest_up_to_the_limit() {
    let decodes = |depth: usize| {
        let mut class = ClassWriter::new(52, AccessFlags::PUBLIC, "Sample", "java/lang/Object");
        class.attribute("AnnotationDefault", &[&b"[\0\x01".repeat(depth - 1)[..], b"I\0\x01"].concat());
        let bytes = class.finish().unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        class.attributes.get(&class.pool, "AnnotationDefault").map(drop)
    };
    assert_eq!(decodes(annotation::MAX_NESTING), Ok(()));
    assert!(decodes(1_000_000).unwrap_err().cause().contains("limit"));
}
