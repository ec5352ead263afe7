//! Building a constant pool.

use std::collections::HashMap;

use super::{List, put_words};
use crate::{Constant, ConstantIndex, Tag};

/// A constant pool under construction. Adding a constant twice gives the same index.
#[derive(Clone)]
pub struct PoolWriter {
    pub(super) constants: List,
    pub(super) failure: Option<&'static str>,
    indices: HashMap<Vec<u8>, ConstantIndex>,
}

impl Default for PoolWriter {
    fn default() -> Self {
        Self { constants: List { count: 1, bytes: Vec::new() }, failure: None, indices: HashMap::new() }
    }
}

impl PoolWriter {
    /// Adds any constant.
    pub fn add(&mut self, constant: Constant) -> ConstantIndex {
        let mut bytes = Vec::new();
        let mut put = |tag: Tag, words: &[u16], rest: &[u8]| {
            bytes.push(tag as u8);
            put_words(&mut bytes, words);
            bytes.extend(rest);
        };
        match constant {
            Constant::Utf8(text) if text.len() > u16::MAX.into() => {
                self.failure = Some("a text is over 65535 bytes long")
            }
            Constant::Utf8(text) => put(Tag::Utf8, &[text.len() as u16], text),
            Constant::Integer(value) => put(Tag::Integer, &[], &value.to_be_bytes()),
            Constant::Float(value) => put(Tag::Float, &[], &value.to_be_bytes()),
            Constant::Long(value) => put(Tag::Long, &[], &value.to_be_bytes()),
            Constant::Double(value) => put(Tag::Double, &[], &value.to_be_bytes()),
            Constant::Class(name) => put(Tag::Class, &[name.0], &[]),
            Constant::String(text) => put(Tag::String, &[text.0], &[]),
            Constant::Fieldref { class, name_and_type } => put(Tag::Fieldref, &[class.0, name_and_type.0], &[]),
            Constant::Methodref { class, name_and_type } => put(Tag::Methodref, &[class.0, name_and_type.0], &[]),
            Constant::InterfaceMethodref { class, name_and_type } => {
                put(Tag::InterfaceMethodref, &[class.0, name_and_type.0], &[]);
            }
            Constant::NameAndType { name, descriptor } => put(Tag::NameAndType, &[name.0, descriptor.0], &[]),
            Constant::MethodHandle { kind, reference } => {
                let [high, low] = reference.0.to_be_bytes();
                put(Tag::MethodHandle, &[], &[kind as u8, high, low]);
            }
            Constant::MethodType(descriptor) => put(Tag::MethodType, &[descriptor.0], &[]),
            Constant::Dynamic { bootstrap_method, name_and_type } => {
                put(Tag::Dynamic, &[bootstrap_method, name_and_type.0], &[]);
            }
            Constant::InvokeDynamic { bootstrap_method, name_and_type } => {
                put(Tag::InvokeDynamic, &[bootstrap_method, name_and_type.0], &[]);
            }
            Constant::Module(name) => put(Tag::Module, &[name.0], &[]),
            Constant::Package(name) => put(Tag::Package, &[name.0], &[]),
        }
        *self.indices.entry(bytes).or_insert_with_key(|bytes| {
            let index = ConstantIndex(self.constants.count as u16);
            self.constants.bytes.extend(bytes);
            self.constants.count += if matches!(constant, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 };
            if self.constants.count > u16::MAX.into() {
                self.failure = Some("the constant pool is full");
            }
            index
        })
    }

    /// Adds a `Utf8` constant.
    pub fn utf8(&mut self, text: impl AsRef<[u8]>) -> ConstantIndex {
        self.add(Constant::Utf8(text.as_ref()))
    }

    /// Adds a `Class` constant.
    pub fn class(&mut self, name: impl AsRef<[u8]>) -> ConstantIndex {
        let name = self.utf8(name);
        self.add(Constant::Class(name))
    }

    /// Adds a `String` constant.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> ConstantIndex {
        let text = self.utf8(text);
        self.add(Constant::String(text))
    }

    /// Adds a `NameAndType` constant.
    pub fn name_and_type(&mut self, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> ConstantIndex {
        let (name, descriptor) = (self.utf8(name), self.utf8(descriptor));
        self.add(Constant::NameAndType { name, descriptor })
    }

    /// Adds a `Fieldref` constant.
    pub fn field_ref(
        &mut self,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> ConstantIndex {
        let (class, name_and_type) = (self.class(class), self.name_and_type(name, descriptor));
        self.add(Constant::Fieldref { class, name_and_type })
    }

    /// Adds a `Methodref` constant.
    pub fn method_ref(
        &mut self,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> ConstantIndex {
        let (class, name_and_type) = (self.class(class), self.name_and_type(name, descriptor));
        self.add(Constant::Methodref { class, name_and_type })
    }

    /// Adds an `InterfaceMethodref` constant.
    pub fn interface_method_ref(
        &mut self,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> ConstantIndex {
        let (class, name_and_type) = (self.class(class), self.name_and_type(name, descriptor));
        self.add(Constant::InterfaceMethodref { class, name_and_type })
    }
}
