//! Java values as plain data, and how each is written for a reader.

use spelling::escape::string_literal;
use spelling::java_decimal;
use std::fmt::{self, Display, Formatter, Write};
use std::sync::Arc;

/// An object's number. Objects are numbered from 1 in the order in which they are first shown.
pub type ObjectId = u64;

/// A value in a local, a field, an array or on the operand stack.
///
/// Floating-point values are kept as bits, so that a NaN equals itself when two steps are compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An `int`, `short` or `byte`; on the operand stack also a `boolean` or `char`.
    Int(i32),
    /// A value that is declared `boolean`.
    Boolean(bool),
    /// A value that is declared `char`.
    Char(u16),
    /// A `long`.
    Long(i64),
    /// The bits of a `float`.
    Float(u32),
    /// The bits of a `double`.
    Double(u64),
    /// The null reference.
    Null,
    /// A reference to an object or array.
    Object(Reference),
    /// What `jsr` pushes.
    ReturnAddress,
}

/// An object as it is named in one line, without its fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    /// The object's number.
    pub id: ObjectId,
    /// Its type as Java source writes it, safe to print: `java.lang.String`, `int[]`.
    pub class: &'static str,
    /// What else is said of it.
    pub summary: Summary,
}

/// What is known of an object at a glance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Summary {
    /// Only its class.
    Plain,
    /// An array of this length.
    Array(usize),
    /// A string.
    String(Arc<Text>),
    /// A boxed primitive's value, an enum constant's or class's name, or an exception's message.
    Labelled(Arc<str>),
}

/// The start of a string.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Text {
    /// Its first UTF-16 units.
    pub start: Vec<u16>,
    /// Its whole length.
    pub length: usize,
    /// As a Java literal that is safe to print, followed by its length if it is cut.
    pub literal: String,
}

impl Text {
    /// The text of a string of this length that starts so.
    pub fn new(start: Vec<u16>, length: usize) -> Text {
        let rest = if start.len() < length { format!("...({length} chars)") } else { String::new() };
        Text { literal: string_literal(start.iter().copied()) + &rest, start, length }
    }
}

impl Value {
    /// An `int` slot as a variable or field whose descriptor starts with `tag` declares it.
    pub fn declared_int(value: i32, tag: u8) -> Value {
        match (tag, value) {
            (b'Z', 0 | 1) => Value::Boolean(value == 1),
            (b'C', 0..=0xffff) => Value::Char(value as u16),
            _ => Value::Int(value),
        }
    }

    /// The object that this value refers to.
    pub fn reference(&self) -> Option<&Reference> {
        match self {
            Value::Object(reference) => Some(reference),
            _ => None,
        }
    }

    /// The name of the value's type; for a reference, just `object`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Int(_) => "int",
            Value::Boolean(_) => "boolean",
            Value::Char(_) => "char",
            Value::Long(_) => "long",
            Value::Float(_) => "float",
            Value::Double(_) => "double",
            Value::Null => "null",
            Value::Object(_) => "object",
            Value::ReturnAddress => "returnAddress",
        }
    }
}

/// A class's name without its package.
pub(crate) fn simple_name(class: &str) -> &str {
    class.bytes().rposition(|byte| byte == b'.').map_or(class, |dot| &class[dot + 1..])
}

/// `Display` for what a trace writes millions of, without the cost of a `Formatter`.
pub(crate) trait Show {
    fn show(&self, out: &mut impl Write) -> fmt::Result;
}

pub(crate) fn show_integer(out: &mut impl Write, value: impl itoa::Integer) -> fmt::Result {
    out.write_str(itoa::Buffer::new().format(value))
}

impl Show for Value {
    fn show(&self, out: &mut impl Write) -> fmt::Result {
        // Rust writes these as Java does.
        let is_plain = |value: f64| value == 0.0 || (1e-3..1e7).contains(&value.abs());
        match *self {
            Value::Int(value) => show_integer(out, value),
            Value::Boolean(value) => write!(out, "{value}"),
            Value::Char(0x27) => out.write_str(r"'\''"),
            Value::Char(0x22) => out.write_str("'\"'"),
            Value::Char(unit) => out.write_str(&string_literal([unit]).replace('"', "'")),
            Value::Long(value) => show_integer(out, value).and(out.write_char('L')),
            Value::Float(bits) => write!(out, "{}f", java_decimal(f32::from_bits(bits))),
            Value::Double(bits) if is_plain(f64::from_bits(bits)) => write!(out, "{:?}", f64::from_bits(bits)),
            Value::Double(bits) => out.write_str(&java_decimal(f64::from_bits(bits))),
            Value::Null => out.write_str("null"),
            Value::Object(ref reference) => reference.show(out),
            Value::ReturnAddress => out.write_str("returnAddress"),
        }
    }
}

impl Show for Reference {
    fn show(&self, out: &mut impl Write) -> fmt::Result {
        let class = simple_name(self.class);
        match &self.summary {
            Summary::String(text) => return out.write_str(&text.literal),
            Summary::Array(length) => {
                let (before, after) = class.split_at(class.bytes().position(|byte| byte == b']').unwrap_or(0));
                out.write_str(before).and(show_integer(out, *length)).and(out.write_str(after))?;
            }
            Summary::Plain | Summary::Labelled(_) => out.write_str(class)?,
        }
        out.write_char('#').and(show_integer(out, self.id))?;
        if let Summary::Labelled(label) = &self.summary { write!(out, "({label})") } else { Ok(()) }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.show(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{object, property_config, string};
    use proptest::prelude::*;

    #[test]
    fn each_type_is_told_from_the_others() {
        let cases = [
            (Value::Int(-7), "-7"),
            (Value::Long(7), "7L"),
            (Value::Float(1.0f32.to_bits()), "1.0f"),
            (Value::Double((-0.0f64).to_bits()), "-0.0"),
            (Value::Double(f64::NEG_INFINITY.to_bits()), "-Infinity"),
            (Value::declared_int(1, b'Z'), "true"),
            (Value::declared_int(2, b'Z'), "2"),
            (Value::declared_int(39, b'C'), r"'\''"),
            (object(3, "a.b.Point", Summary::Plain), "Point#3"),
            (object(4, "java.lang.String[][]", Summary::Array(2)), "String[2][]#4"),
            (string(&[0x22, 0x1b, 0xd800, 0xe9]), r#""\"\u001b\ud800é""#),
        ];
        for (value, text) in cases {
            assert_eq!(value.to_string(), text);
        }
    }

    proptest! {
        #![proptest_config(property_config())]
        #[test]
        fn no_string_can_control_a_terminal(units in prop::collection::vec(prop_oneof![0..256u16, any::<u16>()], 0..20)) {
            prop_assert!(!string(&units).to_string().contains(char::is_control));
        }
    }
}
