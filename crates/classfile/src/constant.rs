//! The constant pool (JVMS §4.4).

use std::fmt;

use byteorder::{BigEndian, ByteOrder};

use crate::error::malformed;
use crate::reader::{Reader, word};
use crate::{Entry, Error, Result};

/// A position in the constant pool. Zero stands for "none" where the format allows that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstantIndex(pub u16);

impl ConstantIndex {
    /// `None` for index zero.
    pub fn non_zero(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

impl From<u16> for ConstantIndex {
    fn from(index: u16) -> Self {
        Self(index)
    }
}

impl Entry for ConstantIndex {
    const SIZE: usize = 2;

    fn decode(bytes: &[u8]) -> Self {
        Self(word(bytes, 0))
    }
}

impl fmt::Display for ConstantIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Declares an enum whose variants have the specification's names and byte values.
macro_rules! byte_enum {
    ($(#[$doc:meta])* $name:ident, $prefix:literal { $($variant:ident = $value:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $(#[doc = concat!("`", $prefix, stringify!($variant), "`.")] $variant = $value),+ }

        impl $name {
            /// The variant that a byte stands for.
            #[inline]
            pub fn from_byte(byte: u8) -> Option<Self> {
                match byte { $($value => Some(Self::$variant),)+ _ => None }
            }
        }
    };
}

byte_enum! {
    /// The kind of a constant. `Debug` prints the specification's name.
    Tag, "CONSTANT_" {
        Utf8 = 1, Integer = 3, Float = 4, Long = 5, Double = 6, Class = 7, String = 8, Fieldref = 9, Methodref = 10,
        InterfaceMethodref = 11, NameAndType = 12, MethodHandle = 15, MethodType = 16, Dynamic = 17,
        InvokeDynamic = 18, Module = 19, Package = 20
    }
}

byte_enum! {
    /// What a method handle does (JVMS §5.4.3.5).
    ReferenceKind, "REF_" {
        GetField = 1, GetStatic = 2, PutField = 3, PutStatic = 4, InvokeVirtual = 5, InvokeStatic = 6,
        InvokeSpecial = 7, NewInvokeSpecial = 8, InvokeInterface = 9
    }
}

/// One constant as the file has it, with its references to other constants not followed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants and fields are those of JVMS §4.4")]
pub enum Constant<'a> {
    Utf8(&'a [u8]),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(ConstantIndex),
    String(ConstantIndex),
    Fieldref { class: ConstantIndex, name_and_type: ConstantIndex },
    Methodref { class: ConstantIndex, name_and_type: ConstantIndex },
    InterfaceMethodref { class: ConstantIndex, name_and_type: ConstantIndex },
    NameAndType { name: ConstantIndex, descriptor: ConstantIndex },
    MethodHandle { kind: ReferenceKind, reference: ConstantIndex },
    MethodType(ConstantIndex),
    Dynamic { bootstrap_method: u16, name_and_type: ConstantIndex },
    InvokeDynamic { bootstrap_method: u16, name_and_type: ConstantIndex },
    Module(ConstantIndex),
    Package(ConstantIndex),
}

/// The text of a `NameAndType` constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameAndType<'a> {
    /// The member's name.
    pub name: &'a [u8],
    /// Its field or method descriptor.
    pub descriptor: &'a [u8],
}

/// The text of a `Fieldref`, `Methodref` or `InterfaceMethodref` constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    /// Which of the three it is.
    pub tag: Tag,
    /// The `Class` constant in which the member is looked up.
    pub class: ConstantIndex,
    /// That class's name.
    pub class_name: &'a [u8],
    /// The member's name.
    pub name: &'a [u8],
    /// Its descriptor.
    pub descriptor: &'a [u8],
}

impl Tag {
    /// How many bytes follow the tag. `None` for a text, whose length comes first.
    #[inline]
    pub fn fixed_size(self) -> Option<usize> {
        match self {
            Self::Utf8 => None,
            Self::Class | Self::String | Self::MethodType | Self::Module | Self::Package => Some(2),
            Self::MethodHandle => Some(3),
            Self::Long | Self::Double => Some(8),
            _ => Some(4),
        }
    }
}

/// The constant pool, as the offset of each constant in the file.
#[derive(Clone, Default)]
pub struct ConstantPool<'a> {
    bytes: &'a [u8],
    /// Zero at index 0 and after a long or a double.
    offsets: Vec<u32>,
}

impl<'a> ConstantPool<'a> {
    /// The file offset of `constant_pool_count`, where errors about a missing constant point.
    pub(crate) const START: usize = 8;

    /// Notes where each constant starts. After an error the pool holds those before it.
    pub(crate) fn scan(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let count = usize::from(reader.u16()?);
        if count == 0 {
            return Err(malformed!(Self::START, "the constant pool count is 0, and must be at least 1"));
        }
        self.bytes = reader.bytes;
        self.offsets.reserve_exact(count);
        self.offsets.push(0);
        while self.offsets.len() < count {
            let (index, offset) = (self.offsets.len(), reader.position);
            let tag = Self::skip_constant(reader).map_err(|error| error.within(format_args!("constant #{index}")))?;
            self.offsets.push(offset as u32);
            if matches!(tag, Tag::Long | Tag::Double) {
                if index + 1 == count {
                    return Err(malformed!(
                        offset,
                        "constant #{index} is a {tag:?}, which needs two entries, but is last"
                    ));
                }
                self.offsets.push(0);
            }
        }
        Ok(())
    }

    #[inline]
    fn skip_constant(reader: &mut Reader) -> Result<Tag> {
        let byte = reader.u8()?;
        let tag = Tag::from_byte(byte).ok_or_else(|| malformed!(reader.position - 1, "unknown tag {byte}"))?;
        let length = match tag.fixed_size() {
            Some(size) => size,
            None => reader.u16()?.into(),
        };
        reader.take(length)?;
        Ok(tag)
    }

    /// `constant_pool_count`: one more than the highest index.
    pub fn count(&self) -> usize {
        self.offsets.len()
    }

    /// Every index that holds a constant.
    pub fn indices(&self) -> impl Iterator<Item = ConstantIndex> {
        self.offsets.iter().enumerate().filter(|&(_, &offset)| offset != 0).map(|(n, _)| ConstantIndex(n as u16))
    }

    /// The file offset of a constant's tag byte.
    #[inline]
    pub fn offset(&self, index: ConstantIndex) -> Option<usize> {
        self.offsets.get(usize::from(index.0)).filter(|&&offset| offset != 0).map(|&offset| offset as usize)
    }

    /// The kind of a constant, if the index holds one.
    #[inline]
    pub fn tag(&self, index: ConstantIndex) -> Option<Tag> {
        Tag::from_byte(self.bytes[self.offset(index)?])
    }

    /// Decodes a constant.
    #[inline]
    pub fn get(&self, index: ConstantIndex) -> Result<Constant<'a>> {
        let (Some(offset), Some(tag)) = (self.offset(index), self.tag(index)) else {
            return Err(self.unexpected(index, "a constant"));
        };
        let body = &self.bytes[offset + 1..];
        let reference = |n| ConstantIndex(word(body, n));
        Ok(match tag {
            Tag::Utf8 => Constant::Utf8(&body[2..2 + usize::from(word(body, 0))]),
            Tag::Integer => Constant::Integer(BigEndian::read_i32(body)),
            Tag::Float => Constant::Float(BigEndian::read_f32(body)),
            Tag::Long => Constant::Long(BigEndian::read_i64(body)),
            Tag::Double => Constant::Double(BigEndian::read_f64(body)),
            Tag::Class => Constant::Class(reference(0)),
            Tag::String => Constant::String(reference(0)),
            Tag::Fieldref => Constant::Fieldref { class: reference(0), name_and_type: reference(1) },
            Tag::Methodref => Constant::Methodref { class: reference(0), name_and_type: reference(1) },
            Tag::InterfaceMethodref => {
                Constant::InterfaceMethodref { class: reference(0), name_and_type: reference(1) }
            }
            Tag::NameAndType => Constant::NameAndType { name: reference(0), descriptor: reference(1) },
            Tag::MethodHandle => Constant::MethodHandle {
                kind: ReferenceKind::from_byte(body[0])
                    .ok_or_else(|| malformed!(offset + 1, "constant {index} has unknown reference kind {}", body[0]))?,
                reference: ConstantIndex(word(&body[1..], 0)),
            },
            Tag::MethodType => Constant::MethodType(reference(0)),
            Tag::Dynamic => Constant::Dynamic { bootstrap_method: word(body, 0), name_and_type: reference(1) },
            Tag::InvokeDynamic => {
                Constant::InvokeDynamic { bootstrap_method: word(body, 0), name_and_type: reference(1) }
            }
            Tag::Module => Constant::Module(reference(0)),
            Tag::Package => Constant::Package(reference(0)),
        })
    }

    /// The bytes after the tag of a constant that must be of the given kind.
    #[inline]
    fn body(&self, index: ConstantIndex, tag: Tag) -> Result<&'a [u8]> {
        match self.offset(index) {
            Some(offset) if self.bytes[offset] == tag as u8 => Ok(&self.bytes[offset + 1..]),
            _ => Err(self.unexpected(index, format_args!("a {tag:?} constant"))),
        }
    }

    #[cold]
    pub(crate) fn unexpected(&self, index: ConstantIndex, wanted: impl fmt::Display) -> Error {
        let offset = self.offset(index).unwrap_or(Self::START);
        match self.tag(index) {
            Some(tag) => malformed!(offset, "expected {wanted} at {index}, found {tag:?}"),
            None => malformed!(offset, "expected {wanted} at {index}, which is not an index of the constant pool"),
        }
    }

    /// The modified UTF-8 bytes of a `Utf8` constant.
    #[inline]
    pub fn utf8(&self, index: ConstantIndex) -> Result<&'a [u8]> {
        let body = self.body(index, Tag::Utf8)?;
        Ok(&body[2..2 + usize::from(word(body, 0))])
    }

    /// The text that a `Class`, `String`, `MethodType`, `Module` or `Package` constant refers to.
    #[inline]
    pub fn text_of(&self, index: ConstantIndex, tag: Tag) -> Result<&'a [u8]> {
        self.utf8(ConstantIndex(word(self.body(index, tag)?, 0)))
    }

    /// The internal name in a `Class` constant, such as `java/lang/String` or `[I`.
    #[inline]
    pub fn class_name(&self, index: ConstantIndex) -> Result<&'a [u8]> {
        self.text_of(index, Tag::Class)
    }

    /// The two texts of a `NameAndType` constant.
    #[inline]
    pub fn name_and_type(&self, index: ConstantIndex) -> Result<NameAndType<'a>> {
        let body = self.body(index, Tag::NameAndType)?;
        Ok(NameAndType { name: self.utf8(word(body, 0).into())?, descriptor: self.utf8(word(body, 1).into())? })
    }

    /// The texts of a field or method reference.
    #[inline]
    pub fn member_ref(&self, index: ConstantIndex) -> Result<MemberRef<'a>> {
        let Some(tag @ (Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref)) = self.tag(index) else {
            return Err(self.unexpected(index, "a field or method reference"));
        };
        let body = self.body(index, tag)?;
        let class = ConstantIndex(word(body, 0));
        let NameAndType { name, descriptor } = self.name_and_type(word(body, 1).into())?;
        Ok(MemberRef { tag, class, class_name: self.class_name(class)?, name, descriptor })
    }

    /// The position in `BootstrapMethods`, and the texts, of a `Dynamic` or `InvokeDynamic` constant.
    pub fn dynamic(&self, index: ConstantIndex) -> Result<(u16, NameAndType<'a>)> {
        match self.get(index)? {
            Constant::Dynamic { bootstrap_method, name_and_type }
            | Constant::InvokeDynamic { bootstrap_method, name_and_type } => {
                Ok((bootstrap_method, self.name_and_type(name_and_type)?))
            }
            _ => Err(self.unexpected(index, "a Dynamic or InvokeDynamic constant")),
        }
    }
}
