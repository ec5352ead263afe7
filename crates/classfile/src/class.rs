//! The `ClassFile` structure and its fields and methods (JVMS §4.1, §4.5, §4.6).

use std::fmt;

use crate::error::malformed;
use crate::major::{ABOVE_RELEASE, JAVA_12};
use crate::reader::Reader;
use crate::{AccessFlags, Attributes, Code, ConstantIndex, ConstantPool, Error, Result, Table, Tag};

pub(crate) const MAGIC: u32 = 0xCAFE_BABE;

/// The version of the class-file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// 45 for Java 1.1, and one more for each release since.
    pub major: u16,
    /// 0, or 65535 for a class that uses preview features; old compilers wrote others.
    pub minor: u16,
}

impl Version {
    /// The Java release that introduced this version: 8 for 52, and 1 to 4 for 1.1 to 1.4.
    pub fn java_release(self) -> u16 {
        self.major.saturating_sub(ABOVE_RELEASE)
    }

    /// Whether the class depends on the preview features of its release.
    pub fn is_preview(self) -> bool {
        self.major >= JAVA_12 && self.minor == u16::MAX
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A field or a method.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// The file offset of its flags, which come first.
    pub offset: usize,
    /// Its access and property flags.
    pub flags: AccessFlags,
    /// A `Utf8` constant.
    pub name: ConstantIndex,
    /// A `Utf8` constant.
    pub descriptor: ConstantIndex,
    /// Its attributes, not yet decoded.
    pub attributes: Attributes<'a>,
}

impl<'a> Member<'a> {
    /// The method's body, unless it is abstract or native.
    pub fn code(&self, pool: &ConstantPool<'a>) -> Result<Option<Code<'a>>> {
        self.attributes.find(pool, "Code").map(|attribute| attribute.read(Code::read)).transpose()
    }
}

/// The file offset at which each part after the constant pool starts; `None` where reading stopped before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sections {
    /// `access_flags`, followed by `this_class`, `super_class` and the interfaces.
    pub flags: Option<usize>,
    /// `fields_count`.
    pub fields: Option<usize>,
    /// `methods_count`.
    pub methods: Option<usize>,
    /// `attributes_count`.
    pub attributes: Option<usize>,
    /// The end of the last attribute.
    pub end: Option<usize>,
}

/// A class file whose outline has been read. It borrows the file's bytes.
#[derive(Clone, Default)]
pub struct ClassFile<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// The format's version.
    pub version: Version,
    /// The constant pool.
    pub pool: ConstantPool<'a>,
    /// The class's flags.
    pub flags: AccessFlags,
    /// A `Class` constant.
    pub this_class: ConstantIndex,
    /// A `Class` constant, or zero for `java.lang.Object` and modules.
    pub super_class: ConstantIndex,
    /// A `Class` constant for each direct superinterface.
    pub interfaces: Table<'a, ConstantIndex>,
    /// The declared fields, in file order.
    pub fields: Vec<Member<'a>>,
    /// The declared methods, in file order.
    pub methods: Vec<Member<'a>>,
    /// The class's own attributes, not yet decoded.
    pub attributes: Attributes<'a>,
    /// Where each part starts.
    pub sections: Sections,
}

impl<'a> ClassFile<'a> {
    /// Reads the outline of a class file. This checks the magic number, the constants' tags and all lengths.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (class, error) = Self::parse_partial(bytes);
        error.map_or(Ok(class), Err)
    }

    /// Reads as much of a possibly broken file as it can. Parts after the error are empty or zero.
    pub fn parse_partial(bytes: &'a [u8]) -> (Self, Option<Error>) {
        let mut class = Self { bytes, ..Self::default() };
        let error = class.scan(&mut Reader { bytes, position: 0 }).err();
        (class, error)
    }

    fn scan(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        if i32::try_from(self.bytes.len()).is_err() {
            return Err(malformed!(0, "a class file cannot be larger than 2 GiB"));
        }
        let magic = reader.u32()?;
        if magic != MAGIC {
            return Err(malformed!(0, "not a class file: it starts with {magic:#010x}, not 0xcafebabe"));
        }
        self.version = Version { minor: reader.u16()?, major: reader.u16()? };
        self.pool.scan(reader)?;
        self.sections.flags = Some(reader.position);
        self.flags = reader.u16()?.into();
        self.this_class = reader.index()?;
        self.super_class = reader.index()?;
        self.interfaces = reader.table()?;
        self.sections.fields = Some(reader.position);
        scan_members(reader, &mut self.fields, "field")?;
        self.sections.methods = Some(reader.position);
        scan_members(reader, &mut self.methods, "method")?;
        self.sections.attributes = Some(reader.position);
        self.attributes.scan(reader)?;
        self.sections.end = Some(reader.position);
        reader.finish()
    }

    /// The class's internal name, such as `java/lang/String`.
    pub fn name(&self) -> Result<&'a [u8]> {
        self.pool.class_name(self.this_class)
    }

    /// The file with another name for the class itself. Other mentions of the old name then mean another class.
    /// `None` if the constant pool has no room for it.
    pub fn renamed(&self, name: &[u8]) -> Option<Vec<u8>> {
        let (pool_end, own_constant) = (self.sections.flags?, self.pool.offset(self.this_class)?);
        let (index, length) = (u16::try_from(self.pool.count()).ok()?, u16::try_from(name.len()).ok()?);
        let (before, after) = self.bytes.split_at(pool_end);
        let mut bytes = [before, &[Tag::Utf8 as u8], &length.to_be_bytes(), name, after].concat();
        bytes[ConstantPool::START..][..2].copy_from_slice(&index.checked_add(1)?.to_be_bytes());
        bytes[own_constant + 1..][..2].copy_from_slice(&index.to_be_bytes());
        Some(bytes)
    }

    /// The internal name of the direct superclass, if there is one.
    pub fn super_name(&self) -> Result<Option<&'a [u8]>> {
        self.super_class.non_zero().map(|index| self.pool.class_name(index)).transpose()
    }
}

fn scan_members<'a>(reader: &mut Reader<'a>, members: &mut Vec<Member<'a>>, noun: &str) -> Result<()> {
    let count = reader.u16()?;
    members.reserve_exact(count.into());
    (0..count).try_for_each(|position| {
        scan_member(reader, members).map_err(|error| error.within(format_args!("{noun} {} of {count}", position + 1)))
    })
}

#[inline]
fn scan_member<'a>(reader: &mut Reader<'a>, members: &mut Vec<Member<'a>>) -> Result<()> {
    let mut member = Member {
        offset: reader.position,
        flags: reader.u16()?.into(),
        name: reader.index()?,
        descriptor: reader.index()?,
        attributes: Attributes::default(),
    };
    let outcome = member.attributes.scan(reader);
    members.push(member);
    outcome
}
