//! Writing class files: for the classes that the VM makes at run time, and for tests.
//!
//! The writer checks nothing and computes no stack maps, so it can also make invalid classes. Names are modified
//! UTF-8; a `&str` does for any text without NUL or characters beyond U+FFFF.
//!
//! ```
//! use rjvm_classfile::writer::{Assembler, ClassWriter};
//! use rjvm_classfile::{AccessFlags, ClassFile, Kind, Opcode};
//!
//! let mut class = ClassWriter::new(49, AccessFlags::PUBLIC, "Twice", "java/lang/Object");
//! let mut code = Assembler::new(2, 1);
//! code.load(Kind::Int, 0).op(Opcode::Dup).op(Opcode::Iadd).return_value(Some(Kind::Int));
//! class.method(AccessFlags::STATIC, "of", "(I)I", code);
//! let bytes = class.finish().unwrap();
//! assert_eq!(ClassFile::parse(&bytes).unwrap().methods.len(), 1);
//! ```

mod assembler;
mod pool;

pub use assembler::{Assembler, Label};
pub use pool::PoolWriter;

use crate::class::MAGIC;
use crate::error::malformed;
use crate::{AccessFlags, ConstantIndex, Result, Version};

/// A counted list of things already turned into bytes.
#[derive(Clone, Default)]
struct List {
    count: usize,
    bytes: Vec<u8>,
}

impl List {
    /// Starts an item with some two-byte values. More can be added to the bytes returned.
    fn push(&mut self, words: &[u16]) -> &mut Vec<u8> {
        self.count += 1;
        put_words(&mut self.bytes, words);
        &mut self.bytes
    }

    fn push_attribute(&mut self, name: ConstantIndex, data: &[u8]) {
        let bytes = self.push(&[name.0]);
        bytes.extend((data.len() as u32).to_be_bytes());
        bytes.extend(data);
    }

    fn write(&self, out: &mut Vec<u8>) {
        put_words(out, &[self.count as u16]);
        out.extend(&self.bytes);
    }
}

fn put_words(out: &mut Vec<u8>, words: &[u16]) {
    out.extend(words.iter().flat_map(|word| word.to_be_bytes()));
}

/// A class file under construction.
#[derive(Clone)]
pub struct ClassWriter {
    /// The constant pool, which the methods' code also adds to.
    pub pool: PoolWriter,
    /// The version to write.
    pub version: Version,
    /// The class's own `Class` constant.
    pub this_class: ConstantIndex,
    /// Its superclass's.
    pub super_class: ConstantIndex,
    flags: AccessFlags,
    interfaces: List,
    fields: List,
    methods: List,
    attributes: List,
    bootstrap_methods: List,
    /// Some method's code could not be assembled.
    failure: Option<&'static str>,
}

impl ClassWriter {
    /// Starts a class with the given major version.
    pub fn new(major: u16, flags: AccessFlags, name: impl AsRef<[u8]>, super_name: impl AsRef<[u8]>) -> Self {
        let mut pool = PoolWriter::default();
        Self {
            this_class: pool.class(name),
            super_class: pool.class(super_name),
            pool,
            version: Version { major, minor: 0 },
            flags,
            interfaces: List::default(),
            fields: List::default(),
            methods: List::default(),
            attributes: List::default(),
            bootstrap_methods: List::default(),
            failure: None,
        }
    }

    /// Adds a direct superinterface.
    pub fn interface(&mut self, name: impl AsRef<[u8]>) {
        self.interfaces.push(&[self.pool.class(name).0]);
    }

    /// Adds a field with no attributes.
    pub fn field(&mut self, flags: AccessFlags, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) {
        self.field_with(flags, name, descriptor, &[]);
    }

    /// Adds a field with the given attributes, each a name and its data.
    pub fn field_with(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        attributes: &[(&str, &[u8])],
    ) {
        push_member(&mut self.fields, &mut self.pool, flags, [name.as_ref(), descriptor.as_ref()], attributes);
    }

    /// Adds a method with a body.
    pub fn method(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        code: Assembler,
    ) {
        match code.finish() {
            Ok(code) => self.method_with(flags, name, descriptor, &[("Code", &code)]),
            Err(failure) => self.failure = Some(failure),
        }
    }

    /// Adds a method with the given attributes: none for an abstract or native one.
    pub fn method_with(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        attributes: &[(&str, &[u8])],
    ) {
        push_member(&mut self.methods, &mut self.pool, flags, [name.as_ref(), descriptor.as_ref()], attributes);
    }

    /// Adds an attribute to the class.
    pub fn attribute(&mut self, name: &str, data: &[u8]) {
        self.attributes.push_attribute(self.pool.utf8(name), data);
    }

    /// Adds an entry to `BootstrapMethods` and gives its position.
    pub fn bootstrap_method(&mut self, handle: ConstantIndex, arguments: &[ConstantIndex]) -> u16 {
        let bytes = self.bootstrap_methods.push(&[handle.0, arguments.len() as u16]);
        bytes.extend(arguments.iter().flat_map(|argument| argument.0.to_be_bytes()));
        (self.bootstrap_methods.count - 1) as u16
    }

    /// The class file's bytes. It fails if something does not fit in the format, or a label was never bound.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        if self.bootstrap_methods.count > 0 {
            let mut data = Vec::new();
            self.bootstrap_methods.write(&mut data);
            self.attribute("BootstrapMethods", &data);
        }
        let lists = [&self.interfaces, &self.fields, &self.methods, &self.attributes];
        let overfull = lists.iter().any(|list| list.count > 65535).then_some("a table has over 65535 entries");
        if let Some(failure) = self.failure.or(self.pool.failure).or(overfull) {
            return Err(malformed!(0, "cannot write the class: {failure}"));
        }
        let mut out = MAGIC.to_be_bytes().to_vec();
        put_words(&mut out, &[self.version.minor, self.version.major]);
        self.pool.constants.write(&mut out);
        put_words(&mut out, &[self.flags.bits(), self.this_class.0, self.super_class.0]);
        lists.iter().for_each(|list| list.write(&mut out));
        Ok(out)
    }
}

fn push_member(
    members: &mut List,
    pool: &mut PoolWriter,
    flags: AccessFlags,
    [name, descriptor]: [&[u8]; 2],
    attributes: &[(&str, &[u8])],
) {
    let mut list = List::default();
    attributes.iter().for_each(|(name, data)| list.push_attribute(pool.utf8(name), data));
    list.write(members.push(&[flags.bits(), pool.utf8(name).0, pool.utf8(descriptor).0]));
}
