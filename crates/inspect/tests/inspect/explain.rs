//! `--explain`.

use classfile::Opcode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rjvm_inspect::{Device, Mode};

use crate::{Printed, run};

fn explain(topic: &str) -> Printed {
    run(Device::default(), Mode::Explain, &[topic])
}

#[test]
fn every_instruction_is_found_by_name_and_by_number() {
    for &opcode in Opcode::ALL {
        let (text, byte) = (explain(opcode.mnemonic()).out, opcode as u8);
        assert!(text.starts_with(opcode.mnemonic()) && !text.contains("as the specification says"), "{text}");
        assert!(["Encoding", "Stack", "Exceptions", "#jvms-6.5."].iter().all(|part| text.contains(part)), "{text}");
        for spelling in [format!("{byte:#04x}"), byte.to_string(), opcode.mnemonic().to_uppercase()] {
            assert_eq!(explain(&spelling).out, text);
        }
    }
    assert_eq!(explain("all").out.lines().count(), 202);
}

#[test]
fn a_family_shares_its_section_of_the_specification() {
    let sections = "iadd:iadd iconst_m1:iconst_i lconst_1:lconst_l fconst_2:fconst_f dconst_0:dconst_d \
        aconst_null:aconst_null aload:aload aload_0:aload_n dstore_3:dstore_n fcmpg:fcmp_op dcmpl:dcmp_op lcmp:lcmp \
        ifle:if_cond if_icmpeq:if_icmp_cond if_acmpne:if_acmp_cond ifnull:ifnull dup2_x1:dup2_x1 iinc_w:iinc";
    for (mnemonic, section) in sections.split_whitespace().filter_map(|pair| pair.split_once(':')) {
        assert!(explain(mnemonic).out.ends_with(&format!("/jvms-6.html#jvms-6.5.{section}\n")), "{mnemonic}");
    }
}

#[test]
fn topics_are_put_in_words() {
    for (topic, words) in [
        ("idiv", "ArithmeticException, if the divisor is zero"),
        ("0xCA", "reserved"),
        ("(I[J)V", "void method(int, long[])"),
        ("J", "long (2 slots)"),
        ("[[Ljava/lang/String;", "java.lang.String[][]"),
        ("Ljava/util/Map<TK;+[I>.Entry<*>;", "java.util.Map<K, ? extends int[]>.Entry<?>"),
        ("<E:Ljava/lang/Exception;>(TE;)V^TE;", "<E extends java.lang.Exception> void method(E) throws E"),
    ] {
        assert!(explain(topic).out.contains(words), "{:?}", explain(topic));
    }
}

#[test]
fn a_slip_gets_advice() {
    for (topic, words) in [
        ("iaad", "iadd"),
        ("invoke", "invokevirtual"),
        ("0xcb", "not an opcode"),
        ("999", "not an opcode"),
        ("(V)I", "not a descriptor"),
        ("Ljava/lang/String", "semicolon"),
        ("Ljava.lang.String;", "not a descriptor"),
        ("", "--explain all"),
    ] {
        let printed = explain(topic);
        assert!(printed.status == 1 && printed.errors.contains(words), "{printed:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_topic_gets_an_answer_or_an_error(topic in r"[()\[<>:;^*+./LTVIJaé\x1b]{0,12}") {
        let printed = explain(&topic);
        prop_assert_ne!(printed.out.is_empty(), printed.errors.is_empty());
        prop_assert!(!(printed.out + &printed.errors).contains('\x1b'));
    }
}
