//! Labels the outline of a class file: its header, constants, fields and methods (JVMS §4.1 to §4.6).

use classfile::{Constant, ConstantIndex, FlagOwner, Member, ReferenceKind, mutf8};
use serde_json::Value;
use spelling::{escape, reference_kind_name};

use super::Node;
use super::labeller::{CLASS, Labeller, MEMBER, NAME_AND_TYPE, UTF8};

impl<'a> Labeller<'a> {
    pub(super) fn class(&mut self) {
        let (class, sections) = (self.class, self.class.sections);
        self.described("magic", 4, |magic| format!("{magic:#010x}"));
        if !class.bytes.starts_with(b"\xca\xfe\xba\xbe") {
            return;
        }
        let preview = if class.version.is_preview() { " (preview features)" } else { "" };
        self.described("minor_version", 2, |minor| format!("{minor}{preview}"));
        self.described("major_version", 2, |major| match class.version.java_release() {
            0 => major.to_string(),
            old @ 1..=4 => format!("{major} (Java 1.{old})"),
            release => format!("{major} (Java {release})"),
        });
        self.number("constant_pool_count", 2);
        self.group("constant_pool", count(class.pool.indices().count()), Self::constant_pool);
        if sections.flags.is_none() {
            return;
        }
        self.flags("access_flags", FlagOwner::Class);
        self.constant("this_class", CLASS);
        self.optional("super_class", CLASS);
        if sections.fields.is_none() {
            return self.number("interfaces_count", 2);
        }
        self.group("interfaces", count(class.interfaces.len()), |this| {
            this.constants(["interfaces_count", "interface"], CLASS);
        });
        self.members(["fields", "fields_count", "field"], &class.fields, FlagOwner::Field);
        if sections.methods.is_some() {
            self.members(["methods", "methods_count", "method"], &class.methods, FlagOwner::Method);
        }
        if sections.attributes.is_some() {
            let text = count(class.attributes.len());
            self.group("attributes", text, |this| this.attributes(class.attributes));
        }
    }

    fn members(&mut self, [list, length, name]: [&'static str; 3], members: &[Member<'a>], owner: FlagOwner) {
        self.group(list, count(members.len()), |this| {
            this.number(length, 2);
            for member in members {
                this.group(
                    name,
                    format!("{}:{}", this.text_of(member.name), this.text_of(member.descriptor)),
                    |this| {
                        this.flags("access_flags", owner);
                        this.constant("name_index", UTF8);
                        this.constant("descriptor_index", UTF8);
                        this.attributes(member.attributes);
                    },
                );
            }
        });
    }

    fn constant_pool(&mut self) {
        let pool = &self.class.pool;
        for (index, tag) in pool.indices().filter_map(|index| Some((index, pool.tag(index)?))) {
            let (text, value) = (self.text_of(index), format!("{tag:?}").into());
            self.group_as(Node { name: "constant", text, value, index: Some(index), ..Node::default() }, |this| {
                this.described("tag", 1, |byte| format!("{byte} ({tag:?})"));
                this.constant_body(index);
            });
        }
    }

    fn constant_body(&mut self, index: ConstantIndex) {
        let Some(constant) = self.check(self.class.pool.get(index)) else {
            // Only a method handle can be malformed in itself.
            self.number("reference_kind", 1);
            return self.constant("reference_index", MEMBER);
        };
        match constant {
            Constant::Utf8(bytes) => self.utf8(index, bytes),
            Constant::Integer(value) => self.literal(index, 4, value.into()),
            Constant::Float(value) => self.literal(index, 4, value.into()),
            Constant::Long(value) => self.literal(index, 8, value.into()),
            Constant::Double(value) => self.literal(index, 8, value.into()),
            Constant::Class(_) | Constant::Module(_) | Constant::Package(_) => self.constant("name_index", UTF8),
            Constant::String(_) => self.constant("string_index", UTF8),
            Constant::MethodType(_) => self.constant("descriptor_index", UTF8),
            Constant::Fieldref { .. } | Constant::Methodref { .. } | Constant::InterfaceMethodref { .. } => {
                self.constant("class_index", CLASS);
                self.constant("name_and_type_index", NAME_AND_TYPE);
            }
            Constant::NameAndType { .. } => {
                self.constant("name_index", UTF8);
                self.constant("descriptor_index", UTF8);
            }
            Constant::MethodHandle { kind, .. } => self.method_handle(kind),
            Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => {
                self.number("bootstrap_method_attr_index", 2);
                self.constant("name_and_type_index", NAME_AND_TYPE);
            }
        }
    }

    fn method_handle(&mut self, kind: ReferenceKind) {
        self.described("reference_kind", 1, |byte| format!("{byte} ({})", reference_kind_name(kind)));
        self.constant("reference_index", MEMBER);
    }

    fn literal(&mut self, index: ConstantIndex, size: usize, value: Value) {
        self.leaf(size, Node { name: "bytes", text: self.text_of(index), value, ..Node::default() });
    }

    fn utf8(&mut self, index: ConstantIndex, bytes: &[u8]) {
        self.number("length", 2);
        let major = self.class.version.major;
        if !mutf8::is_valid(bytes, major) {
            let mut rest = bytes;
            let is_unit = |unit: &[u8]| mutf8::is_valid(unit, major);
            while let Some(length) = (1..=rest.len().min(3)).find(|&length| is_unit(&rest[..length])) {
                rest = &rest[length..];
            }
            let offset = self.position + bytes.len() - rest.len();
            self.fault(offset, format_args!("constant {index} is not valid modified UTF-8"));
        }
        let (text, value) = (escape::string_literal(mutf8::utf16_units(bytes)), mutf8::to_string_lossy(bytes).into());
        self.leaf(bytes.len(), Node { name: "bytes", text, value, ..Node::default() });
    }
}

/// The text of a list: how many items it has.
fn count(number: usize) -> String {
    format!("({number})")
}
