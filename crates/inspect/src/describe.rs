//! Constants and instructions as one short line of text that is safe on a terminal.

use std::borrow::Cow;

use classfile::{Constant, ConstantIndex, ConstantPool, Instruction, Opcode, Operands, ReferenceKind, Result, mutf8};

use crate::{escape, java_decimal};

/// How many bytes of a name or string are shown. A file can refer to 64 KiB of text from every third byte.
const LONGEST_TEXT: usize = 300;

/// What a constant stands for, with its references followed: `"hi"`, `5L`, `java/lang/Object.<init>:()V`.
pub fn constant_text(pool: &ConstantPool, index: ConstantIndex) -> Result<String> {
    Ok(match pool.get(index)? {
        Constant::Utf8(bytes) => name(bytes).into_owned(),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) => java_decimal(value) + "f",
        Constant::Long(value) => format!("{value}L"),
        Constant::Double(value) => java_decimal(value),
        Constant::String(text) => {
            let (start, ellipsis) = shorten(pool.utf8(text)?);
            escape::string_literal(mutf8::utf16_units(start)) + ellipsis
        }
        Constant::Class(text) | Constant::MethodType(text) | Constant::Module(text) | Constant::Package(text) => {
            name(pool.utf8(text)?).into_owned()
        }
        Constant::Fieldref { .. } | Constant::Methodref { .. } | Constant::InterfaceMethodref { .. } => {
            member_text(pool, index)?
        }
        Constant::NameAndType { name: member, descriptor } => {
            format!("{}:{}", name(pool.utf8(member)?), name(pool.utf8(descriptor)?))
        }
        Constant::MethodHandle { kind, reference } => {
            format!("{} {}", reference_kind_name(kind), member_text(pool, reference)?)
        }
        Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => {
            let (bootstrap_method, member) = pool.dynamic(index)?;
            format!("{}:{} (bootstrap {bootstrap_method})", name(member.name), name(member.descriptor))
        }
    })
}

fn member_text(pool: &ConstantPool, index: ConstantIndex) -> Result<String> {
    let member = pool.member_ref(index)?;
    Ok(format!("{}.{}:{}", name(member.class_name), name(member.name), name(member.descriptor)))
}

pub(crate) fn name(bytes: &[u8]) -> Cow<'_, str> {
    let (start, ellipsis) = shorten(bytes);
    escape::name(start) + ellipsis
}

fn shorten(bytes: &[u8]) -> (&[u8], &'static str) {
    match (LONGEST_TEXT..bytes.len()).take(3).find(|&end| bytes[end] & 0xc0 != 0x80) {
        None if bytes.len() < LONGEST_TEXT + 3 => (bytes, ""),
        end => (&bytes[..end.unwrap_or(LONGEST_TEXT)], "..."),
    }
}

/// The specification's name, such as `REF_invokeStatic`.
pub(crate) fn reference_kind_name(kind: ReferenceKind) -> String {
    let mut name = format!("REF_{kind:?}");
    name[4..5].make_ascii_lowercase();
    name
}

/// The constant that an instruction refers to.
pub(crate) fn constant_operand(instruction: &Instruction) -> Option<ConstantIndex> {
    use Instruction::*;
    match *instruction {
        Ldc(index) | GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => Some(index),
        Invoke(_, index) | InvokeDynamic(index) | CheckCast(index) | InstanceOf(index) => Some(index),
        New(index) | NewReferenceArray(index) | NewMultiArray(index, _) => Some(index),
        _ => None,
    }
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
            None => constant_operand(instruction).map(constant).unwrap_or_default(),
        },
    }
}

/// The address of an opcode's section in the specification, where a family such as `iload_<n>` shares one.
pub fn specification_link(opcode: Opcode) -> String {
    let mnemonic = opcode.mnemonic();
    let section = match opcode as u8 {
        0x02..=0x0f => format!("{0}const_{0}", &mnemonic[..1]),
        0x1a..=0x2d | 0x3b..=0x4e => format!("{}n", &mnemonic[..mnemonic.len() - 1]),
        0x95..=0x98 => format!("{}_op", &mnemonic[..4]),
        0x99..=0x9e => "if_cond".to_owned(),
        0x9f..=0xa6 => format!("{}_cond", &mnemonic[..7]),
        _ => mnemonic.to_owned(),
    };
    format!("{SPECIFICATION}jvms-6.html#jvms-6.5.{section}")
}

/// Where the chapters of the JVM specification are.
pub(crate) const SPECIFICATION: &str = "https://docs.oracle.com/javase/specs/jvms/se25/html/";

/// The name of a type annotation's `target_type` (JVMS §4.7.20), which the reader has checked.
pub(crate) fn target_type_name(target_type: u8) -> &'static str {
    let (first, names) = match target_type {
        ..0x10 => (0x00, "CLASS_TYPE_PARAMETER METHOD_TYPE_PARAMETER"),
        0x10..0x40 => (
            0x10,
            "CLASS_EXTENDS CLASS_TYPE_PARAMETER_BOUND METHOD_TYPE_PARAMETER_BOUND FIELD METHOD_RETURN \
             METHOD_RECEIVER METHOD_FORMAL_PARAMETER THROWS",
        ),
        0x40.. => (
            0x40,
            "LOCAL_VARIABLE RESOURCE_VARIABLE EXCEPTION_PARAMETER INSTANCEOF NEW CONSTRUCTOR_REFERENCE \
             METHOD_REFERENCE CAST CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT METHOD_INVOCATION_TYPE_ARGUMENT \
             CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT METHOD_REFERENCE_TYPE_ARGUMENT",
        ),
    };
    names.split(' ').nth((target_type - first).into()).unwrap_or("???")
}

/// The name of a `type_path_kind` (JVMS §4.7.20.2).
pub(crate) fn path_step_name(kind: u8) -> &'static str {
    ["ARRAY", "INNER_TYPE", "WILDCARD", "TYPE_ARGUMENT"].get(usize::from(kind)).unwrap_or(&"???")
}

/// Bytes as pairs of hexadecimal digits.
pub(crate) fn hex_digits(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

/// The name of a stack map frame's form (JVMS §4.7.4).
pub(crate) fn frame_form(frame_type: u8) -> &'static str {
    match frame_type {
        ..64 => "same",
        64..247 => "same_locals_1_stack_item",
        247 => "same_locals_1_stack_item_frame_extended",
        248..=250 => "chop",
        251 => "same_frame_extended",
        252..=254 => "append",
        255 => "full_frame",
    }
}
