//! Links into the JVM specification.

use classfile::Opcode;

/// The address of an opcode's section in the specification, where a family such as `iload_<n>` shares one.
pub fn specification_link(opcode: Opcode) -> String {
    use Opcode::*;
    let mnemonic = opcode.mnemonic();
    let is_among = |first: Opcode, last: Opcode| (first as u8..=last as u8).contains(&(opcode as u8));
    let section = if is_among(IconstM1, Dconst1) {
        format!("{0}const_{0}", &mnemonic[..1])
    } else if is_among(Iload0, Aload3) || is_among(Istore0, Astore3) {
        format!("{}n", mnemonic.trim_end_matches(char::is_numeric))
    } else if is_among(Fcmpl, Dcmpg) {
        format!("{}_op", &mnemonic[.."fcmp".len()])
    } else if is_among(Ifeq, Ifle) {
        "if_cond".to_owned()
    } else if is_among(IfIcmpeq, IfAcmpne) {
        format!("{}_cond", &mnemonic[.."if_icmp".len()])
    } else {
        mnemonic.to_owned()
    };
    format!("{SPECIFICATION}jvms-6.html#jvms-6.5.{section}")
}

/// Where the chapters of the JVM specification are.
pub const SPECIFICATION: &str = "https://docs.oracle.com/javase/specs/jvms/se25/html/";
