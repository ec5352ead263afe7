//! Java values as plain data, and how each is written for a reader.

use inspect::escape::string_literal;
use inspect::java_decimal;
use std::fmt::{self, Display, Formatter};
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
    pub class: Arc<str>,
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
    String {
        /// Its first UTF-16 units.
        start: Arc<[u16]>,
        /// Its whole length.
        length: usize,
    },
    /// A boxed primitive's value, an enum constant's or class's name, or an exception's message.
    Labelled(Arc<str>),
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
    class.rfind('.').map_or(class, |dot| &class[dot + 1..])
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Value::Int(value) => value.fmt(out),
            Value::Boolean(value) => value.fmt(out),
            Value::Char(0x27) => out.write_str(r"'\''"),
            Value::Char(0x22) => out.write_str("'\"'"),
            Value::Char(unit) => out.write_str(&string_literal([unit]).replace('"', "'")),
            Value::Long(value) => write!(out, "{value}L"),
            Value::Float(bits) => write!(out, "{}f", java_decimal(f32::from_bits(bits))),
            Value::Double(bits) => out.write_str(&java_decimal(f64::from_bits(bits))),
            Value::Null => out.write_str("null"),
            Value::Object(ref reference) => reference.fmt(out),
            Value::ReturnAddress => out.write_str("returnAddress"),
        }
    }
}

impl Display for Reference {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (id, class) = (self.id, simple_name(&self.class));
        match &self.summary {
            Summary::Plain => write!(out, "{class}#{id}"),
            Summary::Array(length) => {
                let (element, dimensions) = class.split_once("[]").unwrap_or((class, ""));
                write!(out, "{element}[{length}]{dimensions}#{id}")
            }
            Summary::String { start, length } if start.len() < *length => {
                write!(out, "{}...({length} chars)", string_literal(start.iter().copied()))
            }
            Summary::String { start, .. } => string_literal(start.iter().copied()).fmt(out),
            Summary::Labelled(label) => write!(out, "{class}#{id}({label})"),
        }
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
