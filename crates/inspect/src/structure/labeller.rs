//! The cursor that names bytes and gathers them into nodes.

use std::mem;

use classfile::{AccessFlags, ClassFile, ConstantIndex, Error, ErrorKind, FlagOwner, Result, Tag};
use spelling::constant_text;

use super::Node;

pub const UTF8: &[Tag] = &[Tag::Utf8];
pub const CLASS: &[Tag] = &[Tag::Class];
pub const NAME_AND_TYPE: &[Tag] = &[Tag::NameAndType];
pub const MEMBER: &[Tag] = &[Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref];
/// Any kind of constant.
pub const ANY: &[Tag] = &[];

pub struct Labeller<'a> {
    pub class: &'a ClassFile<'a>,
    pub position: usize,
    /// Where the file or the current attribute ends. What would reach further is not labelled.
    pub limit: usize,
    /// How many groups are open.
    pub depth: usize,
    /// The parts of the innermost open group.
    nodes: Vec<Node>,
    faults: Vec<Error>,
}

impl<'a> Labeller<'a> {
    pub fn new(class: &'a ClassFile<'a>) -> Self {
        Self { class, position: 0, limit: class.bytes.len(), depth: 0, nodes: Vec::new(), faults: Vec::new() }
    }

    pub fn finish(mut self) -> (Vec<Node>, Vec<Error>) {
        self.limit = self.class.bytes.len();
        self.rest("unread");
        (self.nodes, self.faults)
    }

    /// The value, or `None` after noting the fault.
    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.faults.push(error)).ok()
    }

    pub fn fault(&mut self, offset: usize, cause: std::fmt::Arguments) {
        self.faults.push(Error::new(ErrorKind::ClassFormat, offset, cause));
    }

    /// The big-endian number in the next bytes, if they are there.
    pub fn peek(&self, size: usize) -> Option<u32> {
        let bytes = self.class.bytes[..self.limit].get(self.position..self.position + size)?;
        Some(bytes.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// Gives the next `size` bytes to a node. Once one does not fit, none after it does.
    pub fn leaf(&mut self, size: usize, node: Node) {
        if self.position + size > self.limit {
            self.limit = self.position;
        } else if size > 0 {
            self.nodes.push(Node { span: self.position..self.position + size, ..node });
            self.position += size;
        }
    }

    pub fn bytes(&mut self, name: &'static str, size: usize, text: String) {
        self.leaf(size, Node { name, text, ..Node::default() });
    }

    pub fn rest(&mut self, name: &'static str) {
        self.bytes(name, self.limit - self.position, String::new());
    }

    /// An unsigned number, shown as `describe` says.
    pub fn described(&mut self, name: &'static str, size: usize, describe: impl FnOnce(u32) -> String) {
        let number = self.peek(size).unwrap_or(0);
        self.leaf(size, Node { name, text: describe(number), value: number.into(), ..Node::default() });
    }

    pub fn number(&mut self, name: &'static str, size: usize) {
        self.described(name, size, |number| number.to_string());
    }

    /// Several two-byte numbers.
    pub fn numbers(&mut self, names: &[&'static str]) {
        names.iter().for_each(|name| self.number(name, 2));
    }

    pub fn flags(&mut self, name: &'static str, owner: FlagOwner) {
        self.described(name, 2, |bits| {
            let names = AccessFlags::from(bits as u16).names(owner);
            names.fold(format!("{bits:#06x}"), |text, name| text + " ACC_" + name)
        });
    }

    /// The index of a constant of one of the `wanted` kinds.
    pub fn constant(&mut self, name: &'static str, wanted: &[Tag]) {
        let Some(index) = self.peek(2).map(|index| ConstantIndex(index as u16)) else {
            return self.number(name, 2);
        };
        let refers_to = self.check_reference(self.position, name, index, wanted).then_some(index);
        let text = refers_to.map_or(index.to_string(), |index| self.text_of(index));
        self.leaf(2, Node { name, text, value: index.0.into(), refers_to, ..Node::default() });
    }

    /// Like [`Self::constant`], where zero means none.
    pub fn optional(&mut self, name: &'static str, wanted: &[Tag]) {
        if self.peek(2) == Some(0) { self.described(name, 2, |_| "none".into()) } else { self.constant(name, wanted) }
    }

    /// Whether a reference at `offset` leads to the right kind of constant.
    pub fn check_reference(&mut self, offset: usize, name: &str, index: ConstantIndex, wanted: &[Tag]) -> bool {
        let pool_is_whole = self.class.sections.flags.is_some();
        match self.class.pool.tag(index) {
            Some(tag) if wanted.is_empty() || wanted.contains(&tag) => return true,
            Some(tag) => {
                let wanted = wanted.iter().map(|tag| format!("{tag:?}")).collect::<Vec<_>>().join(" or ");
                self.fault(offset, format_args!("{name} refers to {index}, whose kind is {tag:?}, not {wanted}"));
            }
            None if pool_is_whole => self.fault(offset, format_args!("{name} refers to {index}, which is no constant")),
            None => {}
        }
        false
    }

    /// A constant's text. If a reference inside it is broken, the fault is noted there and not here.
    pub fn text_of(&self, index: ConstantIndex) -> String {
        constant_text(&self.class.pool, index).unwrap_or_default()
    }

    /// Makes what `body` labels the parts of `node`, unless that is nothing.
    pub fn group_as(&mut self, node: Node, body: impl FnOnce(&mut Self)) {
        let (start, siblings) = (self.position, mem::take(&mut self.nodes));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        let children = mem::replace(&mut self.nodes, siblings);
        if !children.is_empty() {
            self.nodes.push(Node { span: start..self.position, children, ..node });
        }
    }

    pub fn group(&mut self, name: &'static str, text: String, body: impl FnOnce(&mut Self)) {
        self.group_as(Node { name, text, ..Node::default() }, body);
    }

    /// A group whose text sums up its first few parts.
    pub fn entry(&mut self, name: &'static str, body: impl FnOnce(&mut Self)) {
        let start = self.position;
        self.group(name, String::new(), body);
        if let Some(entry) = self.nodes.last_mut().filter(|_| self.position > start) {
            let parts = entry.children.iter().take(5).filter(|part| part.children.is_empty());
            let texts = parts.map(|part| match part.refers_to {
                Some(_) => part.text.clone(),
                None => format!("{} {}", part.name, part.text),
            });
            entry.text = texts.collect::<Vec<_>>().join(", ");
        }
    }

    /// A two-byte count, and an [`Self::entry`] for each item.
    pub fn table<T>(
        &mut self,
        [count, name]: [&'static str; 2],
        items: impl IntoIterator<Item = T>,
        each: impl Fn(&mut Self, T),
    ) {
        self.number(count, 2);
        items.into_iter().for_each(|item| self.entry(name, |this| each(this, item)));
    }

    /// A two-byte count, and that many indices of constants.
    pub fn constants(&mut self, [count, name]: [&'static str; 2], wanted: &[Tag]) {
        let length = self.peek(2).unwrap_or(0);
        self.number(count, 2);
        (0..length).for_each(|_| self.constant(name, wanted));
    }
}
