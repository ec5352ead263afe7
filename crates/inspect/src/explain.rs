//! `--explain`: an instruction or a descriptor in words.

use std::fmt::Write;

use classfile::{FieldType, MethodDescriptor, Opcode, Operands, mutf8};
use spelling::{SPECIFICATION, escape, specification_link};

use crate::signature::{self, ObjectBound};

pub const HELP: &str = "\
Explains a JVM instruction or a descriptor.

  rjvm --explain iadd        an instruction by its name
  rjvm --explain 0x60        or by its opcode, in hexadecimal or decimal
  rjvm --explain '(I[J)V'    a descriptor or a generic signature; quote it for the shell
  rjvm --explain all         every instruction, one a line
";

/// The explanation, or the message that says why there is none.
pub fn explain(topic: &str) -> Result<String, String> {
    let lower_case = topic.to_ascii_lowercase();
    let number = match lower_case.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => topic.parse(),
    };
    if let Ok(number) = number {
        return by_number(number);
    }
    if lower_case == "all" {
        let row = |&opcode: &Opcode| format!("{:#04x}  {opcode:16} {}\n", opcode as u8, opcode.info().meaning);
        return Ok(Opcode::ALL.iter().map(row).collect());
    }
    // `javap` spells a widened `iinc` as `iinc_w`.
    let widened =
        || Opcode::from_mnemonic(lower_case.strip_suffix("_w")?).filter(|&opcode| wide_operands(opcode).is_some());
    let opcode = Opcode::from_mnemonic(&lower_case).or_else(widened);
    opcode.map(instruction).or_else(|| descriptor(topic)).or_else(|| generic(topic)).ok_or_else(|| unknown(topic))
}

fn by_number(number: u64) -> Result<String, String> {
    let reserved = |name| {
        format!("{name}  {number:#04x} ({number}) is reserved for debuggers and VMs. No class file may hold it.\n")
    };
    match (number, u8::try_from(number).ok().and_then(Opcode::from_byte)) {
        (_, Some(opcode)) => Ok(instruction(opcode)),
        (0xca, _) => Ok(reserved("breakpoint")),
        (0xfe, _) => Ok(reserved("impdep1")),
        (0xff, _) => Ok(reserved("impdep2")),
        _ => Err(format!("{number:#04x} is not an opcode: they run from 0x00 to {:#04x}", Opcode::ALL.len() - 1)),
    }
}

fn unknown(topic: &str) -> String {
    if topic.starts_with(['(', '[', '<']) || topic.contains(['/', ';']) {
        return format!(
            "{topic} is not a descriptor. A type is one of B C D F I J S Z, Ljava/lang/String; with its semicolon, \
             or [ before a type; a method is (PARAMETERS)RESULT, with V for no result"
        );
    }
    let (topic, names) = (topic.to_ascii_lowercase(), Opcode::ALL.iter().map(|opcode| opcode.mnemonic()));
    let stem = topic.split(['_', '<']).next().filter(|stem| stem.len() > 1).unwrap_or(&topic);
    let similar: Vec<_> = names.filter(|name| name.contains(stem) || strsim::osa_distance(name, &topic) == 1).collect();
    let hint = match similar.len() {
        1..=20 => format!("Did you mean: {}?", similar.join(", ")),
        _ => "`rjvm --explain all` lists the instructions.".to_owned(),
    };
    format!("{topic} is neither an instruction nor a descriptor. {hint}")
}

/// Appends a labelled row; with an empty label it continues the row above.
fn row(text: &mut String, label: &str, value: impl std::fmt::Display) {
    let _ = writeln!(text, "  {label:15}{value}");
}

fn instruction(opcode: Opcode) -> String {
    let (info, byte) = (opcode.info(), opcode as u8);
    let mut text = format!("{opcode}  {}\n\n", info.meaning);
    let length = match info.operands.size() {
        Some(0) => "1 byte, no operands".to_owned(),
        Some(size) => format!("{} bytes in all", size + 1),
        None => "its length varies".to_owned(),
    };
    row(&mut text, "Encoding", format_args!("{byte:#04x} ({byte}); {length}"));
    operand_lines(info.operands).iter().for_each(|operand| row(&mut text, "", format_args!("then {operand}")));
    if let Some(operands) = wide_operands(opcode) {
        row(&mut text, "", format_args!("after the prefix wide (0xc4), {operands} 2 bytes"));
    }
    match info.stack_effect.split_once("->").map(|(before, after)| (before.trim(), after.trim())) {
        Some(("", "")) | None => row(&mut text, "Stack", "unchanged"),
        Some((before, after)) => {
            let side = |values: &str| if values.is_empty() { "...".to_owned() } else { format!("..., {values}") };
            row(&mut text, "Stack", format_args!("{} -> {}    (the top is on the right)", side(before), side(after)));
        }
    }
    if info.exceptions.is_empty() {
        row(&mut text, "Exceptions", "none");
    }
    for (position, exception) in info.exceptions.iter().enumerate() {
        let label = if position == 0 { "Exceptions" } else { "" };
        row(&mut text, label, format_args!("{exception}, {}", thrown_when(opcode, exception)));
    }
    row(&mut text, "Specification", specification_link(opcode));
    text
}

fn wide_operands(opcode: Opcode) -> Option<&'static str> {
    match opcode.info().operands {
        Operands::Local => Some("the slot takes"),
        Operands::LocalAndIncrement => Some("both operands take"),
        _ => None,
    }
}

fn operand_lines(operands: Operands) -> &'static [&'static str] {
    const SLOT: &str = "1 byte: the slot of a local";
    const CONSTANT: &str = "2 bytes: an index into the constant pool";
    const PADDING: &str = "0 to 3 bytes of padding, up to a multiple of 4 from the start of the code";
    const DEFAULT: &str = "4 bytes: the distance to jump if no key matches";
    match operands {
        Operands::None => &[],
        Operands::Byte => &["1 byte: a signed value"],
        Operands::Short => &["2 bytes: a signed value"],
        Operands::Local => &[SLOT],
        Operands::LocalAndIncrement => &[SLOT, "1 byte: the signed amount to add"],
        Operands::NarrowConstant => &["1 byte: an index into the constant pool"],
        Operands::Constant => &[CONSTANT],
        Operands::ConstantAndDimensions => &[CONSTANT, "1 byte: how many dimensions to allocate"],
        Operands::InterfaceCall => &[CONSTANT, "1 byte: the slots of the object and arguments", "1 byte: zero"],
        Operands::DynamicCall => &[CONSTANT, "2 bytes: zero"],
        Operands::ArrayType => &["1 byte: 4 to 11 for boolean, char, float, double, byte, short, int, long"],
        Operands::Branch => &["2 bytes: the signed distance from this opcode to the target"],
        Operands::FarBranch => &["4 bytes: the signed distance from this opcode to the target"],
        Operands::TableSwitch => {
            &[PADDING, DEFAULT, "4 bytes each: the lowest and the highest key", "4 bytes for each key: its distance"]
        }
        Operands::LookupSwitch => {
            &[PADDING, DEFAULT, "4 bytes: the number of keys", "8 bytes for each key: the key and its distance"]
        }
        Operands::Wide => {
            &["1 byte: the opcode to widen", "2 bytes: the slot of a local", "for iinc, 2 bytes: the amount"]
        }
    }
}

fn thrown_when(opcode: Opcode, exception: &str) -> &'static str {
    match exception {
        "NullPointerException" => "if the object or array is null",
        "ArrayIndexOutOfBoundsException" => "if the index is negative or not below the length",
        "ArrayStoreException" => "if the value does not fit the array's component type",
        "ArithmeticException" => "if the divisor is zero",
        "NegativeArraySizeException" => "if a length is negative",
        "ClassCastException" => "if the object is not of the type",
        "LinkageError" => "if what the constant names cannot be loaded, accessed or initialised",
        "IllegalMonitorStateException" if opcode == Opcode::Monitorexit => "if the thread does not hold the monitor",
        "IllegalMonitorStateException" => "if the method's locks and unlocks do not pair up",
        _ => "as the specification says",
    }
}

/// A descriptor's class names have no empty part and none of the characters that signatures add.
fn is_well_named(field_type: FieldType) -> bool {
    let is_identifier = |part: &[u8]| !part.is_empty() && !part.iter().any(|byte| b".[<>".contains(byte));
    field_type.innermost().class_name().is_none_or(|name| name.split(|&byte| byte == b'/').all(is_identifier))
}

fn descriptor(topic: &str) -> Option<String> {
    let part = |text: &mut String, label: &str, field_type: FieldType| {
        let (spelling, name) = (escape::name(field_type.descriptor()), field_type.to_string());
        let slots = if field_type.slots() == 2 { "2 slots" } else { "1 slot" };
        row(text, label, format_args!("{spelling} is {} ({slots})", escape::terminal(&name)));
    };
    let (bytes, mut text) = (mutf8::encode(topic), String::new());
    let section = if let Some(field_type) = FieldType::parse(&bytes).filter(|&it| is_well_named(it)) {
        text = heading(topic, "the descriptor of a type", &field_type.to_string());
        part(&mut text, "Type", field_type);
        "4.3.2"
    } else {
        let method = MethodDescriptor::parse(&bytes)?;
        if !method.parameters().chain(method.return_type()).all(is_well_named) {
            return None;
        }
        text += &heading(topic, "the descriptor of a method", &method_in_java(topic)?);
        for (position, parameter) in method.parameters().enumerate() {
            part(&mut text, &format!("Parameter {}", position + 1), parameter);
        }
        match method.return_type() {
            Some(result) => part(&mut text, "Result", result),
            None => row(&mut text, "Result", "V is void"),
        }
        "4.3.3"
    };
    row(&mut text, "Specification", format_args!("{SPECIFICATION}jvms-4.html#jvms-{section}"));
    Some(text)
}

fn generic(topic: &str) -> Option<String> {
    let class = || {
        let class = signature::parse_class(topic, ObjectBound::Implied).filter(|_| topic.starts_with('<'))?;
        let implements = if class.supertypes.len() > 1 { " implements " } else { "" };
        let (superclass, interfaces) = (&class.supertypes[0], class.supertypes[1..].join(", "));
        Some(format!("class C{} extends {superclass}{implements}{interfaces}", class.type_parameters))
    };
    let is_generic = topic.contains('<') || topic.contains('T') && !topic.contains('.');
    let java = signature::parse_type(topic).or_else(|| method_in_java(topic)).or_else(class);
    let mut text = match java? {
        void if topic == "V" => heading(topic, "the result of a method that returns nothing", &void),
        java if is_generic => heading(topic, "a generic signature", &java),
        _ => return None,
    };
    let section = if topic == "V" { "4.3.3" } else { "4.7.9.1" };
    row(&mut text, "Specification", format_args!("{SPECIFICATION}jvms-4.html#jvms-{section}"));
    Some(text)
}

fn heading(topic: &str, kind: &str, java: &str) -> String {
    format!("{}  is {kind}: {}\n\n", escape::terminal(topic), escape::terminal(java))
}

fn method_in_java(text: &str) -> Option<String> {
    let method = signature::parse_method(text, ObjectBound::Implied)?;
    let throws = if method.throws.is_empty() { String::new() } else { format!(" throws {}", method.throws.join(", ")) };
    let declaration =
        format!("{} {} method({}){throws}", method.type_parameters, method.result, method.parameters.join(", "));
    Some(declaration.trim_start().to_owned())
}
