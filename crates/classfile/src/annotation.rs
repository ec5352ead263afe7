//! Annotations and type annotations (JVMS §4.7.16 to §4.7.22).

use crate::error::malformed;
use crate::reader::{Reader, entry};
use crate::{Bci, ConstantIndex, Entry, Result, Table};

/// How deep annotations and arrays may nest in an element value.
pub const MAX_NESTING: usize = 256;

/// An annotation.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// Its file offset.
    pub offset: usize,
    /// The field descriptor of the annotation interface.
    pub descriptor: ConstantIndex,
    /// The name and value of each element that is given.
    pub elements: Vec<(ConstantIndex, ElementValue)>,
}

impl Annotation {
    fn read(reader: &mut Reader, depth: usize) -> Result<Self> {
        Ok(Self {
            offset: reader.position,
            descriptor: reader.index()?,
            elements: reader.list(|reader| Ok((reader.index()?, ElementValue::read(reader, depth)?)))?,
        })
    }
}

pub(crate) fn read_list(reader: &mut Reader) -> Result<Vec<Annotation>> {
    reader.list(|reader| Annotation::read(reader, 0))
}

pub(crate) fn read_parameter_lists(reader: &mut Reader) -> Result<Vec<Vec<Annotation>>> {
    (0..reader.u8()?).map(|_| read_list(reader)).collect()
}

/// The value of an annotation's element.
#[derive(Clone, Debug, PartialEq)]
pub enum ElementValue {
    /// A primitive or a string: its tag, one of `BCDFIJSZs`, and its constant.
    Constant(u8, ConstantIndex),
    /// An enum constant.
    Enum {
        /// The field descriptor of the enum class.
        descriptor: ConstantIndex,
        /// The constant's name.
        name: ConstantIndex,
    },
    /// A class literal, as a return descriptor.
    Class(ConstantIndex),
    /// A nested annotation.
    Annotation(Annotation),
    /// An array.
    Array(Vec<ElementValue>),
}

impl ElementValue {
    pub(crate) fn read(reader: &mut Reader, depth: usize) -> Result<Self> {
        let offset = reader.position;
        if depth >= MAX_NESTING {
            return Err(malformed!(offset, "annotation values nest deeper than the limit of {MAX_NESTING}"));
        }
        Ok(match reader.u8()? {
            tag if b"BCDFIJSZs".contains(&tag) => Self::Constant(tag, reader.index()?),
            b'e' => Self::Enum { descriptor: reader.index()?, name: reader.index()? },
            b'c' => Self::Class(reader.index()?),
            b'@' => Self::Annotation(Annotation::read(reader, depth + 1)?),
            b'[' => Self::Array(reader.list(|reader| Self::read(reader, depth + 1))?),
            tag => return Err(malformed!(offset, "unknown element value tag {tag:#04x}")),
        })
    }
}

/// An annotation on a use of a type.
#[derive(Clone, Debug)]
pub struct TypeAnnotation<'a> {
    /// Its file offset.
    pub offset: usize,
    /// The kind of place where the type is used.
    pub target_type: u8,
    /// Which place of that kind.
    pub target: Target<'a>,
    /// The way from the whole type to the annotated part.
    pub path: Table<'a, PathStep>,
    /// The annotation itself.
    pub annotation: Annotation,
}

/// Which type in a declaration or expression is annotated.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants and fields are those of JVMS §4.7.20.1")]
pub enum Target<'a> {
    TypeParameter(u8),
    Supertype(u16),
    TypeParameterBound { parameter: u8, bound: u8 },
    Empty,
    FormalParameter(u8),
    Throws(u16),
    LocalVariable(Table<'a, LiveRange>),
    Catch(u16),
    Offset(Bci),
    TypeArgument { offset: Bci, argument: u8 },
}

impl<'a> TypeAnnotation<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let (offset, target_type) = (reader.position, reader.u8()?);
        let target = match target_type {
            0x00 | 0x01 => Target::TypeParameter(reader.u8()?),
            0x10 => Target::Supertype(reader.u16()?),
            0x11 | 0x12 => Target::TypeParameterBound { parameter: reader.u8()?, bound: reader.u8()? },
            0x13..=0x15 => Target::Empty,
            0x16 => Target::FormalParameter(reader.u8()?),
            0x17 => Target::Throws(reader.u16()?),
            0x40 | 0x41 => Target::LocalVariable(reader.table()?),
            0x42 => Target::Catch(reader.u16()?),
            0x43..=0x46 => Target::Offset(Bci(reader.u16()?)),
            0x47..=0x4b => Target::TypeArgument { offset: Bci(reader.u16()?), argument: reader.u8()? },
            _ => return Err(malformed!(offset, "unknown type annotation target {target_type:#04x}")),
        };
        let steps = reader.u8()?;
        let path = reader.table_of(steps.into())?;
        Ok(Self { offset, target_type, target, path, annotation: Annotation::read(reader, 0)? })
    }
}

entry! {
    /// A stretch of code in which an annotated local variable has a value.
    LiveRange {
        /// The first instruction.
        start: Bci,
        /// The length in bytes.
        length: u16,
        /// The variable's position among the locals.
        slot: u16,
    }
}

/// One step into a compound type (JVMS §4.7.20.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathStep {
    /// 0 for an array's component, 1 for a nested type, 2 for a wildcard's bound, 3 for a type argument.
    pub kind: u8,
    /// Which type argument.
    pub argument: u8,
}

impl Entry for PathStep {
    const SIZE: usize = 2;

    fn decode(bytes: &[u8]) -> Self {
        Self { kind: bytes[0], argument: bytes[1] }
    }
}
