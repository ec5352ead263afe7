//! Attributes (JVMS §4.7): lists of them, and the decoding of each standard one.

use std::fmt;

use byteorder::{BigEndian, ByteOrder};

use crate::annotation::{self, Annotation, ElementValue, TypeAnnotation};
use crate::module::{Module, ModuleHash};
use crate::reader::{Reader, entry, word};
use crate::stack_map::StackMapTable;
use crate::{AccessFlags, Bci, Code, ConstantIndex, ConstantPool, Result, Table, mutf8};

/// The attributes of a class, field, method, method body or record component.
#[derive(Clone, Copy, Default)]
pub struct Attributes<'a> {
    /// The file, up to the end of the last attribute.
    bytes: &'a [u8],
    first: u32,
    count: u16,
}

impl<'a> Attributes<'a> {
    /// Steps over a list of attributes. After an error the list holds those before it.
    #[inline]
    pub(crate) fn scan(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let count = reader.u16()?;
        *self = Self { bytes: &reader.bytes[..reader.position], first: reader.position as u32, count: 0 };
        while self.count < count {
            let length = BigEndian::read_u32(&reader.take(RawAttribute::HEADER_SIZE)?[2..]);
            reader.take(length as usize)?;
            self.bytes = &reader.bytes[..reader.position];
            self.count += 1;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut attributes = Self::default();
        attributes.scan(reader).map(|()| attributes)
    }

    /// The number of attributes.
    pub fn len(&self) -> usize {
        self.count.into()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The file offsets that the list covers, from `attributes_count` to the end of the last attribute.
    pub fn span(&self) -> std::ops::Range<usize> {
        (self.first as usize).saturating_sub(2)..self.bytes.len()
    }

    /// The attributes in file order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = RawAttribute<'a>> + use<'a> {
        let (bytes, mut next) = (self.bytes, self.first as usize);
        (0..self.count).map(move |_| {
            let offset = next;
            next += RawAttribute::HEADER_SIZE + BigEndian::read_u32(&bytes[offset + 2..]) as usize;
            RawAttribute { offset, name: word(&bytes[offset..], 0).into(), bytes: &bytes[..next] }
        })
    }

    /// The first attribute with the given name.
    #[inline]
    pub fn find(&self, pool: &ConstantPool, name: &str) -> Option<RawAttribute<'a>> {
        self.iter().find(|attribute| attribute.is_named(pool, name))
    }

    /// The first attribute with the given name, decoded.
    pub fn get(&self, pool: &ConstantPool<'a>, name: &str) -> Result<Option<Attribute<'a>>> {
        self.find(pool, name).map(|attribute| attribute.decode(pool)).transpose()
    }
}

impl fmt::Debug for Attributes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|attribute| attribute.name)).finish()
    }
}

/// An attribute that has not been decoded.
#[derive(Clone, Copy)]
pub struct RawAttribute<'a> {
    /// The file offset of its name index, which comes first.
    pub offset: usize,
    /// A `Utf8` constant.
    pub name: ConstantIndex,
    /// The file, up to the end of this attribute.
    bytes: &'a [u8],
}

impl<'a> RawAttribute<'a> {
    /// The size of the name index and the length.
    pub const HEADER_SIZE: usize = 6;

    /// The file offset of [`Self::data`].
    pub fn data_offset(&self) -> usize {
        self.offset + Self::HEADER_SIZE
    }

    /// The bytes after the header.
    pub fn data(&self) -> &'a [u8] {
        &self.bytes[self.data_offset()..]
    }

    /// Whether the attribute has the given name.
    #[inline]
    pub fn is_named(&self, pool: &ConstantPool, name: &str) -> bool {
        pool.utf8(self.name).is_ok_and(|text| text == name.as_bytes())
    }

    /// Decodes the data with `read`, which must use all of it.
    #[inline]
    pub(crate) fn read<T>(&self, read: impl FnOnce(&mut Reader<'a>) -> Result<T>) -> Result<T> {
        let mut reader = Reader { bytes: self.bytes, position: self.data_offset() };
        let value = read(&mut reader)?;
        reader.finish().map(|()| value)
    }

    /// Decodes the attribute as its name says. The constants that it refers to are not checked.
    pub fn decode(&self, pool: &ConstantPool<'a>) -> Result<Attribute<'a>> {
        let name = pool.utf8(self.name)?;
        self.read(|reader| Attribute::read(name, reader))
            .map_err(|error| error.within(format_args!("{} attribute", mutf8::to_string_lossy(name))))
    }
}

/// A decoded attribute.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the variants and fields are those of JVMS §4.7")]
pub enum Attribute<'a> {
    ConstantValue(ConstantIndex),
    Code(Code<'a>),
    StackMapTable(StackMapTable<'a>),
    Exceptions(Table<'a, ConstantIndex>),
    InnerClasses(Table<'a, InnerClass>),
    EnclosingMethod { class: ConstantIndex, method: ConstantIndex },
    Synthetic,
    Signature(ConstantIndex),
    SourceFile(ConstantIndex),
    SourceDebugExtension(&'a [u8]),
    LineNumberTable(Table<'a, LineNumber>),
    LocalVariableTable(Table<'a, LocalVariable>),
    LocalVariableTypeTable(Table<'a, LocalVariable>),
    Deprecated,
    RuntimeVisibleAnnotations(Vec<Annotation>),
    RuntimeInvisibleAnnotations(Vec<Annotation>),
    RuntimeVisibleParameterAnnotations(Vec<Vec<Annotation>>),
    RuntimeInvisibleParameterAnnotations(Vec<Vec<Annotation>>),
    RuntimeVisibleTypeAnnotations(Vec<TypeAnnotation<'a>>),
    RuntimeInvisibleTypeAnnotations(Vec<TypeAnnotation<'a>>),
    AnnotationDefault(ElementValue),
    BootstrapMethods(Vec<BootstrapMethod<'a>>),
    MethodParameters(Table<'a, MethodParameter>),
    Module(Box<Module<'a>>),
    ModulePackages(Table<'a, ConstantIndex>),
    ModuleMainClass(ConstantIndex),
    NestHost(ConstantIndex),
    NestMembers(Table<'a, ConstantIndex>),
    Record(Vec<RecordComponent<'a>>),
    PermittedSubclasses(Table<'a, ConstantIndex>),
    // The JDK's tools add these three to `module-info.class`.
    ModuleTarget(ConstantIndex),
    ModuleResolution(u16),
    ModuleHashes { algorithm: ConstantIndex, hashes: Vec<ModuleHash<'a>> },
    Unknown(&'a [u8]),
}

impl<'a> Attribute<'a> {
    pub(crate) fn read(name: &[u8], reader: &mut Reader<'a>) -> Result<Self> {
        let length = reader.bytes.len() - reader.position;
        Ok(match name {
            b"ConstantValue" => Self::ConstantValue(reader.index()?),
            b"Code" => Self::Code(Code::read(reader)?),
            b"StackMapTable" => Self::StackMapTable(StackMapTable::read(reader)?),
            b"Exceptions" => Self::Exceptions(reader.table()?),
            b"InnerClasses" => Self::InnerClasses(reader.table()?),
            b"EnclosingMethod" => Self::EnclosingMethod { class: reader.index()?, method: reader.index()? },
            b"Synthetic" => Self::Synthetic,
            b"Signature" => Self::Signature(reader.index()?),
            b"SourceFile" => Self::SourceFile(reader.index()?),
            b"SourceDebugExtension" => Self::SourceDebugExtension(reader.take(length)?),
            b"LineNumberTable" => Self::LineNumberTable(reader.table()?),
            b"LocalVariableTable" => Self::LocalVariableTable(reader.table()?),
            b"LocalVariableTypeTable" => Self::LocalVariableTypeTable(reader.table()?),
            b"Deprecated" => Self::Deprecated,
            b"RuntimeVisibleAnnotations" => Self::RuntimeVisibleAnnotations(annotation::read_list(reader)?),
            b"RuntimeInvisibleAnnotations" => Self::RuntimeInvisibleAnnotations(annotation::read_list(reader)?),
            b"RuntimeVisibleParameterAnnotations" => {
                Self::RuntimeVisibleParameterAnnotations(annotation::read_parameter_lists(reader)?)
            }
            b"RuntimeInvisibleParameterAnnotations" => {
                Self::RuntimeInvisibleParameterAnnotations(annotation::read_parameter_lists(reader)?)
            }
            b"RuntimeVisibleTypeAnnotations" => Self::RuntimeVisibleTypeAnnotations(reader.list(TypeAnnotation::read)?),
            b"RuntimeInvisibleTypeAnnotations" => {
                Self::RuntimeInvisibleTypeAnnotations(reader.list(TypeAnnotation::read)?)
            }
            b"AnnotationDefault" => Self::AnnotationDefault(ElementValue::read(reader, 0)?),
            b"BootstrapMethods" => Self::BootstrapMethods(reader.list(BootstrapMethod::read)?),
            b"MethodParameters" => {
                let count = reader.u8()?;
                Self::MethodParameters(reader.table_of(count.into())?)
            }
            b"Module" => Self::Module(Box::new(Module::read(reader)?)),
            b"ModulePackages" => Self::ModulePackages(reader.table()?),
            b"ModuleMainClass" => Self::ModuleMainClass(reader.index()?),
            b"NestHost" => Self::NestHost(reader.index()?),
            b"NestMembers" => Self::NestMembers(reader.table()?),
            b"Record" => Self::Record(reader.list(RecordComponent::read)?),
            b"PermittedSubclasses" => Self::PermittedSubclasses(reader.table()?),
            b"ModuleTarget" => Self::ModuleTarget(reader.index()?),
            b"ModuleResolution" => Self::ModuleResolution(reader.u16()?),
            b"ModuleHashes" => {
                Self::ModuleHashes { algorithm: reader.index()?, hashes: reader.list(ModuleHash::read)? }
            }
            _ => Self::Unknown(reader.take(length)?),
        })
    }
}

entry! {
    /// A nested class that the file mentions (JVMS §4.7.6).
    InnerClass {
        /// A `Class` constant.
        inner_class: ConstantIndex,
        /// The class of which it is a member, or zero.
        outer_class: ConstantIndex,
        /// Its simple name, or zero if it is anonymous.
        name: ConstantIndex,
        /// Its flags as the source declared them.
        flags: AccessFlags,
    }
}

entry! {
    /// Where a source line starts (JVMS §4.7.12).
    LineNumber {
        /// The line's first instruction.
        start: Bci,
        /// The line's number.
        line: u16,
    }
}

entry! {
    /// A named local variable (JVMS §4.7.13, §4.7.14).
    LocalVariable {
        /// The first instruction at which it has a value.
        start: Bci,
        /// For how many bytes of code it has one.
        length: u16,
        /// A `Utf8` constant.
        name: ConstantIndex,
        /// Its descriptor, or its generic signature in a `LocalVariableTypeTable`.
        descriptor: ConstantIndex,
        /// Its position among the locals.
        slot: u16,
    }
}

impl LocalVariable {
    /// Whether the variable is in scope at an instruction.
    pub fn covers(&self, bci: Bci) -> bool {
        bci.0.checked_sub(self.start.0).is_some_and(|distance| distance < self.length)
    }
}

entry! {
    /// A formal parameter (JVMS §4.7.24).
    MethodParameter {
        /// A `Utf8` constant, or zero.
        name: ConstantIndex,
        /// Whether it is final, synthetic or mandated.
        flags: AccessFlags,
    }
}

/// What links a dynamic call site or constant (JVMS §4.7.23).
#[derive(Clone, Copy, Debug)]
pub struct BootstrapMethod<'a> {
    /// The entry's file offset.
    pub offset: usize,
    /// A `MethodHandle` constant.
    pub method: ConstantIndex,
    /// The static arguments.
    pub arguments: Table<'a, ConstantIndex>,
}

impl<'a> BootstrapMethod<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(Self { offset: reader.position, method: reader.index()?, arguments: reader.table()? })
    }
}

/// A component of a record class (JVMS §4.7.30).
#[derive(Clone, Copy, Debug)]
pub struct RecordComponent<'a> {
    /// The entry's file offset.
    pub offset: usize,
    /// A `Utf8` constant.
    pub name: ConstantIndex,
    /// A `Utf8` constant.
    pub descriptor: ConstantIndex,
    /// Its signature and annotations.
    pub attributes: Attributes<'a>,
}

impl<'a> RecordComponent<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let offset = reader.position;
        Ok(Self { offset, name: reader.index()?, descriptor: reader.index()?, attributes: Attributes::read(reader)? })
    }
}
