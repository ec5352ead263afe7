//! Constants and instructions as one short line of text that is safe on a terminal.

use std::borrow::Cow;

use classfile::{Constant, ConstantIndex, ConstantPool, Instruction, Opcode, Operands, ReferenceKind, Result, mutf8};

use crate::{escape, java_decimal};

/// How many bytes of a name or string are shown. A file can refer to 64 KiB of text from every third byte.
const LONGEST_TEXT: usize = 300;

/// What a constant stands for, with its references followed: `"hi"`, `5L`, `java/lang/Object.<init>:()V`.
pub fn constant_text(pool: &ConstantPool, index: ConstantIndex) -> Result<String> {
    Ok(match pool.get(index)? {
        Constant::Utf8(bytes) => short_name(bytes).into_owned(),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) => java_decimal(value) + "f",
        Constant::Long(value) => format!("{value}L"),
        Constant::Double(value) => java_decimal(value),
        Constant::String(text) => {
            let (start, ellipsis) = shorten(pool.utf8(text)?);
            escape::string_literal(mutf8::utf16_units(start)) + ellipsis
        }
        Constant::Class(text) | Constant::MethodType(text) | Constant::Module(text) | Constant::Package(text) => {
            short_name(pool.utf8(text)?).into_owned()
        }
        Constant::Fieldref { .. } | Constant::Methodref { .. } | Constant::InterfaceMethodref { .. } => {
            member_text(pool, index)?
        }
        Constant::NameAndType { name: member, descriptor } => {
            format!("{}:{}", short_name(pool.utf8(member)?), short_name(pool.utf8(descriptor)?))
        }
        Constant::MethodHandle { kind, reference } => {
            format!("{} {}", reference_kind_name(kind), member_text(pool, reference)?)
        }
        Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => {
            let (bootstrap_method, member) = pool.dynamic(index)?;
            format!("{}:{} (bootstrap {bootstrap_method})", short_name(member.name), short_name(member.descriptor))
        }
    })
}

fn member_text(pool: &ConstantPool, index: ConstantIndex) -> Result<String> {
    let member = pool.member_ref(index)?;
    Ok(format!("{}.{}:{}", short_name(member.class_name), short_name(member.name), short_name(member.descriptor)))
}

/// A name in modified UTF-8, cut short if it is very long.
pub fn short_name(bytes: &[u8]) -> Cow<'_, str> {
    let (start, ellipsis) = shorten(bytes);
    escape::name(start) + ellipsis
}

/// Cuts between two characters, each of which has up to three bytes.
fn shorten(bytes: &[u8]) -> (&[u8], &'static str) {
    match (LONGEST_TEXT..bytes.len()).take(3).find(|&end| bytes[end] & 0xc0 != 0x80) {
        None if bytes.len() < LONGEST_TEXT + 3 => (bytes, ""),
        end => (&bytes[..end.unwrap_or(LONGEST_TEXT)], "..."),
    }
}

/// The specification's name, such as `REF_invokeStatic`.
pub fn reference_kind_name(kind: ReferenceKind) -> String {
    let mut name = format!("{kind:?}");
    name[..1].make_ascii_lowercase();
    format!("REF_{name}")
}

/// An instruction's operands with constants resolved: `95`, `Sum.total:I`, `{1: 28, default: 40}`.
/// It is empty if the opcode says it all. Branch targets are absolute, and a broken constant is its index.
pub fn operands_text(pool: &ConstantPool, opcode: Opcode, instruction: &Instruction) -> String {
    const MOST_CASES: usize = 8;
    let constant = |index| constant_text(pool, index).unwrap_or_else(|_| index.to_string());
    match *instruction {
        _ if opcode.info().operands == Operands::None => String::new(),
        Instruction::Int(value) => value.to_string(),
        Instruction::Load(_, slot) | Instruction::Store(_, slot) | Instruction::Ret(slot) => slot.to_string(),
        Instruction::Increment(slot, amount) => format!("{slot}, {amount}"),
        Instruction::NewArray(element) => element.name().to_owned(),
        Instruction::NewMultiArray(class, dimensions) => format!("{}, {dimensions}", constant(class)),
        Instruction::Switch(switch) => {
            let cases: String = switch.cases().take(MOST_CASES).map(|(key, to)| format!("{key}: {to}, ")).collect();
            let more = if switch.cases().len() > MOST_CASES { "..., " } else { "" };
            format!("{{{cases}{more}default: {}}}", switch.default())
        }
        _ => match instruction.target() {
            Some(target) => target.to_string(),
            None => instruction.constant().map(constant).unwrap_or_default(),
        },
    }
}
