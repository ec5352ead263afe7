//! The rules on attributes (JVMS §4.7). One that is out of place, or newer than the file's version, is ignored.

use super::names::Role;
use super::{Checker, first_repeat, flags, quoted};
use crate::attribute::{InnerClass, LocalVariable};
use crate::error::malformed;
use crate::major::{JAVA_1_1, JAVA_5, JAVA_6, JAVA_7, JAVA_11, JAVA_16, JAVA_17};
use crate::{AccessFlags, Attribute, Attributes, Code, ConstantIndex, RawAttribute, Result, Table, Tag};

/// What a list of attributes belongs to.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Class,
    /// With its descriptor.
    StaticField(&'a [u8]),
    InstanceField,
    Method {
        parameter_slots: usize,
    },
    Code {
        length: usize,
        max_locals: usize,
    },
    RecordComponent,
}

// The places where an attribute can stand, one bit each.
const CLASS: u8 = 1;
const STATIC_FIELD: u8 = 2;
const INSTANCE_FIELD: u8 = 4;
const METHOD: u8 = 8;
const CODE: u8 = 16;
const COMPONENT: u8 = 32;
const FIELD: u8 = STATIC_FIELD | INSTANCE_FIELD;
const DECLARATION: u8 = CLASS | FIELD | METHOD | COMPONENT;

impl Owner<'_> {
    fn place(self) -> u8 {
        match self {
            Self::Class => CLASS,
            Self::StaticField(_) => STATIC_FIELD,
            Self::InstanceField => INSTANCE_FIELD,
            Self::Method { .. } => METHOD,
            Self::Code { .. } => CODE,
            Self::RecordComponent => COMPONENT,
        }
    }
}

/// How much of an attribute the VM looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// It must be well formed, and may be repeated.
    Repeatable,
    /// It must be well formed, and alone of its name.
    Single,
    /// It must be alone of its name. Its content is left to whoever uses it.
    Opaque,
}

/// Each attribute that the VM knows: where it counts, from which version, and how it is checked. The ones that
/// every method has come first.
const KNOWN: [(&[u8], u8, u16, Rule); 27] = [
    (b"Code", METHOD, JAVA_1_1, Rule::Single),
    (b"LineNumberTable", CODE, JAVA_1_1, Rule::Repeatable),
    (b"LocalVariableTable", CODE, JAVA_1_1, Rule::Repeatable),
    (b"StackMapTable", CODE, JAVA_6, Rule::Opaque),
    (b"LocalVariableTypeTable", CODE, JAVA_5, Rule::Repeatable),
    (b"Signature", DECLARATION, JAVA_5, Rule::Single),
    (b"Exceptions", METHOD, JAVA_1_1, Rule::Repeatable),
    (b"ConstantValue", STATIC_FIELD, JAVA_1_1, Rule::Single),
    (b"MethodParameters", METHOD, JAVA_1_1, Rule::Single),
    (b"Synthetic", CLASS | FIELD | METHOD, JAVA_1_1, Rule::Repeatable),
    (b"Deprecated", CLASS | FIELD | METHOD, JAVA_1_1, Rule::Repeatable),
    (b"SourceFile", CLASS, JAVA_1_1, Rule::Single),
    (b"SourceDebugExtension", CLASS, JAVA_1_1, Rule::Opaque),
    (b"InnerClasses", CLASS, JAVA_1_1, Rule::Single),
    (b"EnclosingMethod", CLASS, JAVA_5, Rule::Single),
    (b"BootstrapMethods", CLASS, JAVA_7, Rule::Single),
    (b"NestHost", CLASS, JAVA_11, Rule::Single),
    (b"NestMembers", CLASS, JAVA_11, Rule::Single),
    (b"Record", CLASS, JAVA_16, Rule::Single),
    (b"PermittedSubclasses", CLASS, JAVA_17, Rule::Single),
    (b"RuntimeVisibleAnnotations", DECLARATION, JAVA_5, Rule::Opaque),
    (b"RuntimeInvisibleAnnotations", DECLARATION, JAVA_5, Rule::Opaque),
    (b"RuntimeVisibleTypeAnnotations", DECLARATION, JAVA_5, Rule::Opaque),
    (b"RuntimeInvisibleTypeAnnotations", DECLARATION, JAVA_5, Rule::Opaque),
    (b"RuntimeVisibleParameterAnnotations", METHOD, JAVA_5, Rule::Opaque),
    (b"RuntimeInvisibleParameterAnnotations", METHOD, JAVA_5, Rule::Opaque),
    (b"AnnotationDefault", METHOD, JAVA_5, Rule::Opaque),
];

/// The table that an entry for a local variable is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum VariableTable {
    Descriptors,
    GenericTypes,
}

/// An entry for a local variable. Sorted, the entry for a generic type comes right after that for the descriptor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VariableKey {
    /// Its slot, scope and name, packed so that they compare at once.
    variable: u64,
    table: VariableTable,
}

impl<'a> Checker<'_, 'a> {
    /// Checks a list of attributes, and says whether `Code` is among them.
    pub(super) fn check_attributes(&mut self, attributes: Attributes<'a>, owner: Owner) -> Result<bool> {
        let mut seen = [false; KNOWN.len()];
        for attribute in attributes.iter() {
            let name = self.utf8(attribute.name, attribute.offset)?;
            let applies = |&(known, places, since, _): &(&[u8], u8, u16, Rule)| {
                places & owner.place() != 0 && known == name && self.major >= since
            };
            let Some(position) = KNOWN.iter().position(applies) else { continue };
            let (.., rule) = KNOWN[position];
            if seen[position] && rule != Rule::Repeatable {
                return Err(malformed!(attribute.offset, "there is more than one {} attribute", quoted(name)));
            }
            seen[position] = true;
            if rule != Rule::Opaque {
                self.check_attribute(attribute, name, owner)
                    .map_err(|error| error.within(format_args!("attribute {}", quoted(name))))?;
            }
        }
        let [has_code, ..] = seen;
        Ok(has_code)
    }

    fn check_attribute(&mut self, raw: RawAttribute<'a>, name: &[u8], owner: Owner) -> Result<()> {
        let offset = raw.data_offset();
        let attribute = raw.read(|reader| {
            let attribute = Attribute::read(name, reader)?;
            if self.major < JAVA_5 && matches!(attribute, Attribute::InnerClasses(_)) {
                // Old compilers got its length wrong.
                reader.position = reader.bytes.len();
            }
            Ok(attribute)
        })?;
        match (attribute, owner) {
            (Attribute::Code(code), Owner::Method { parameter_slots }) => self.check_code(code, parameter_slots),
            (Attribute::LineNumberTable(lines), Owner::Code { length, .. }) => {
                match lines.with_offsets().find(|(_, entry)| entry.start.index() >= length) {
                    Some((offset, entry)) => Err(malformed!(offset, "line {} starts outside the code", entry.line)),
                    None => Ok(()),
                }
            }
            (Attribute::LocalVariableTable(table), Owner::Code { length, max_locals }) => {
                self.check_variables(table, VariableTable::Descriptors, length, max_locals)
            }
            (Attribute::LocalVariableTypeTable(table), Owner::Code { length, max_locals }) => {
                self.check_variables(table, VariableTable::GenericTypes, length, max_locals)
            }
            (Attribute::ConstantValue(value), Owner::StaticField(descriptor)) => {
                let tag = match descriptor {
                    b"J" => Tag::Long,
                    b"F" => Tag::Float,
                    b"D" => Tag::Double,
                    [_] => Tag::Integer,
                    b"Ljava/lang/String;" => Tag::String,
                    _ => return Err(malformed!(offset, "a field of type {} cannot have one", quoted(descriptor))),
                };
                self.expect(value, &[tag], offset)
            }
            (Attribute::Signature(text) | Attribute::SourceFile(text), _) => self.expect(text, &[Tag::Utf8], offset),
            (Attribute::NestHost(_), _) if self.class.attributes.find(&self.class.pool, "NestMembers").is_some() => {
                Err(malformed!(raw.offset, "the class also has NestMembers"))
            }
            (Attribute::NestHost(host), _) => self.expect(host, &[Tag::Class], offset),
            (Attribute::PermittedSubclasses(_), _) if self.class.flags.contains(AccessFlags::FINAL) => {
                Err(malformed!(raw.offset, "the class is final"))
            }
            (
                Attribute::Exceptions(classes)
                | Attribute::NestMembers(classes)
                | Attribute::PermittedSubclasses(classes),
                _,
            ) => self.expect_each(classes, &[Tag::Class]),
            (Attribute::InnerClasses(classes), _) => self.check_inner_classes(classes),
            (Attribute::EnclosingMethod { class, method }, _) => {
                self.expect(class, &[Tag::Class], offset)?;
                self.expect_or_zero(method, Tag::NameAndType, offset + 2)
            }
            (Attribute::BootstrapMethods(methods), _) => {
                use Tag::*;
                self.bootstrap_methods = methods.len();
                methods.iter().try_for_each(|entry| {
                    self.expect(entry.method, &[MethodHandle], entry.offset)?;
                    self.expect_each(
                        entry.arguments,
                        &[MethodType, MethodHandle, String, Class, Integer, Float, Long, Double, Dynamic],
                    )
                })
            }
            (Attribute::Record(components), _) => components.iter().try_for_each(|component| {
                self.check_text(component.name, Role::FieldName, component.offset)?;
                self.check_text(component.descriptor, Role::FieldDescriptor, component.offset + 2)?;
                self.check_attributes(component.attributes, Owner::RecordComponent).map(drop)
            }),
            _ => Ok(()),
        }
    }

    fn expect_each(&self, constants: Table<ConstantIndex>, allowed: &[Tag]) -> Result<()> {
        constants.with_offsets().try_for_each(|(offset, index)| self.expect(index, allowed, offset))
    }

    fn expect_or_zero(&self, index: ConstantIndex, tag: Tag, offset: usize) -> Result<()> {
        index.non_zero().map_or(Ok(()), |index| self.expect(index, &[tag], offset))
    }

    fn check_code(&mut self, code: Code<'a>, parameter_slots: usize) -> Result<()> {
        let (length, max_locals) = (code.bytecode.len(), code.max_locals.into());
        if parameter_slots > max_locals {
            return Err(malformed!(
                code.offset - 6,
                "the parameters need {parameter_slots} locals, but max_locals is {max_locals}"
            ));
        }
        for (offset, entry) in code.handlers.with_offsets() {
            let (start, end, handler) = (entry.start, entry.end, entry.handler);
            if start >= end || end.index() > length || handler.index() >= length {
                let cause = format_args!("the handler at {handler} for the code from {start} to {end}");
                return Err(malformed!(offset, "{cause} is empty or not within the {length} bytes of code"));
            }
            self.expect_or_zero(entry.catch_type, Tag::Class, offset + 6)?;
        }
        self.variables.clear();
        self.check_attributes(code.attributes, Owner::Code { length, max_locals })?;
        self.match_variables()
    }

    fn check_variables(
        &mut self,
        entries: Table<LocalVariable>,
        table: VariableTable,
        length: usize,
        max_locals: usize,
    ) -> Result<()> {
        for (offset, entry) in entries.with_offsets() {
            if entry.start.index() >= length || entry.start.index() + usize::from(entry.length) > length {
                return Err(malformed!(offset, "a variable's scope is not within the {length} bytes of code"));
            }
            self.check_text(entry.name, Role::FieldName, offset + 4)?;
            let slots = match table {
                VariableTable::GenericTypes => self.utf8(entry.descriptor, offset + 6).and(Ok(1))?,
                VariableTable::Descriptors => self.check_text(entry.descriptor, Role::FieldDescriptor, offset + 6)?,
            };
            if usize::from(entry.slot) + slots > max_locals {
                return Err(malformed!(
                    offset + 8,
                    "a variable is in local {}, but max_locals is {max_locals}",
                    entry.slot
                ));
            }
            let parts = [entry.slot, entry.start.0, entry.length, entry.name.0];
            let variable = parts.into_iter().fold(0, |packed, part| packed << u16::BITS | u64::from(part));
            self.variables.push((VariableKey { variable, table }, offset));
        }
        Ok(())
    }

    /// No variable is listed twice, and each generic type belongs to a listed variable, if there are any.
    fn match_variables(&mut self) -> Result<()> {
        if self.major < JAVA_5 || self.variables.iter().all(|(key, _)| key.table == VariableTable::GenericTypes) {
            return Ok(());
        }
        if let Some((_, offset)) = first_repeat(&mut self.variables) {
            return Err(malformed!(offset, "a local variable is listed twice"));
        }
        let mut previous = None;
        for &(key, offset) in &self.variables {
            if key.table == VariableTable::GenericTypes && previous != Some(key.variable) {
                return Err(malformed!(
                    offset,
                    "a variable in the LocalVariableTypeTable is not in the LocalVariableTable"
                ));
            }
            previous = Some(key.variable);
        }
        Ok(())
    }

    fn check_inner_classes(&self, classes: Table<InnerClass>) -> Result<()> {
        /// The flags that mean something on an inner class.
        const RECOGNIZED: u16 = 0x763F;
        let mut keys = Vec::with_capacity(classes.len());
        for (offset, entry) in classes.with_offsets() {
            self.expect(entry.inner_class, &[Tag::Class], offset)?;
            if let Some(outer) = entry.outer_class.non_zero() {
                self.plain_class(outer, offset + 2, "an outer class")?;
            }
            self.expect_or_zero(entry.name, Tag::Utf8, offset + 4)?;
            if entry.inner_class == entry.outer_class {
                return Err(malformed!(offset, "a class is its own outer class"));
            }
            flags::refuse_module(entry.flags, self.major, offset + 6)?;
            flags::check_class(entry.flags, self.major, offset + 6)?;
            keys.push((
                [entry.inner_class.0, entry.outer_class.0, entry.name.0, entry.flags.bits() & RECOGNIZED],
                offset,
            ));
        }
        match first_repeat(&mut keys) {
            Some((_, offset)) if self.major >= JAVA_5 => Err(malformed!(offset, "an entry is listed twice")),
            _ => Ok(()),
        }
    }
}
