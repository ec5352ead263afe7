//! A small assembly language for hand-made classes. Words are separated by white space.
//!
//! | Words | Meaning |
//! |---|---|
//! | `class FLAGS NAME VERSION SUPER` | starts a class; flags are joined by commas, and `-` is none |
//! | `version N` | starts the public class `T`, as any other word does with version 49 |
//! | `implements NAME`, `field FLAGS NAME TYPE`, `declare FLAGS NAME TYPE` | an interface, a field, a bodiless method |
//! | `attribute NAME WORDS` | a class attribute of two-byte numbers and class names, joined by commas |
//! | `method FLAGS NAME TYPE`, `test RESULT`, `constructor` | starts a method; `test()`; a default constructor |
//! | `limits STACK LOCALS` | replaces the default of 8 each |
//! | `NAME:`, `catch FROM TO HANDLER CLASS` | a label; a handler, of `any` class for all |
//! | `frame LOCALS STACK` | a stack map frame: `I`, `F`, `J`, `D`, `top`, `null`, `this`, `@LABEL`, `#N` or classes |
//! | `MNEMONIC OPERANDS`, `byte N` | an instruction; a raw byte |
//!
//! A member is `Class.name:descriptor`, after `^` for an interface's method.

use std::collections::HashMap;
use std::fmt::Debug;
use std::str::{FromStr, SplitWhitespace};

use classfile::writer::{Assembler, ClassWriter, Label};
use classfile::{AccessFlags, Bci, Constant, ConstantIndex, ElementType, MethodDescriptor, Opcode, Operands};

use crate::linker::Group;

pub fn assemble(text: &str) -> Group {
    let mut source = Source(text.split_whitespace());
    let mut classes: Vec<Class> = Vec::new();
    while let Some(word) = source.0.next() {
        let plain = |version| Class::new(AccessFlags::PUBLIC, "T", version, "java/lang/Object");
        match word {
            "class" => classes.push(Class::new(source.flags(), source.word(), source.number(), source.word())),
            "version" => classes.push(plain(source.number())),
            _ => {
                classes.extend(classes.is_empty().then(|| plain(49)));
                classes.last_mut().unwrap().read(word, &mut source);
            }
        }
    }
    classes.into_iter().map(Class::finish).collect()
}

struct Source<'a>(SplitWhitespace<'a>);

impl<'a> Source<'a> {
    fn word(&mut self) -> &'a str {
        self.0.next().expect("another word")
    }

    fn number<T: FromStr<Err: Debug>>(&mut self) -> T {
        let word = self.word();
        word.parse().expect(word)
    }

    fn list(&mut self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.word().split(',').filter(|&item| item != "-")
    }

    fn flags(&mut self) -> AccessFlags {
        self.list().map(|name| AccessFlags::from_name(&name.to_uppercase()).expect(name)).collect()
    }
}

struct Class<'a> {
    name: &'a str,
    super_name: &'a str,
    writer: ClassWriter,
    /// The flags, name and descriptor of the method being assembled.
    method: Option<(AccessFlags, &'a str, String)>,
    code: Assembler,
    labels: HashMap<&'a str, Label>,
    positions: HashMap<&'a str, Bci>,
    frames: Vec<(Bci, [Vec<&'a str>; 2])>,
}

impl<'a> Class<'a> {
    fn new(flags: AccessFlags, name: &'a str, version: u16, super_name: &'a str) -> Self {
        let writer = ClassWriter::new(version, flags, name, super_name);
        let (labels, positions, frames) = Default::default();
        Self { name, super_name, writer, method: None, code: Assembler::default(), labels, positions, frames }
    }

    fn finish(mut self) -> (String, Vec<u8>) {
        self.switch_method(None);
        (self.name.into(), self.writer.finish().unwrap())
    }

    fn switch_method(&mut self, next: Option<(AccessFlags, &'a str, String)>) {
        if !self.frames.is_empty() {
            let (name, table) = (self.writer.pool.utf8("StackMapTable"), self.stack_map_table());
            self.code.attribute(name, &table);
        }
        let code = std::mem::replace(&mut self.code, Assembler::new(8, 8));
        if let Some((flags, name, descriptor)) = std::mem::replace(&mut self.method, next) {
            self.writer.method(flags, name, descriptor, code);
        }
        self.labels.clear();
    }

    fn stack_map_table(&mut self) -> Vec<u8> {
        let tagged = |tag: u8, value: u16| [&[tag][..], &value.to_be_bytes()].concat();
        let (mut table, mut earliest) = ((self.frames.len() as u16).to_be_bytes().to_vec(), 0);
        for (bci, lists) in self.frames.drain(..) {
            table.extend(tagged(255, bci.0 - earliest));
            earliest = bci.0 + 1;
            for types in lists {
                table.extend((types.len() as u16).to_be_bytes());
                for name in types {
                    let simple = ["top", "I", "F", "D", "J", "null", "this"].iter().position(|&it| it == name);
                    table.extend(match (simple, name.strip_prefix('@')) {
                        (Some(tag), _) => vec![tag as u8],
                        (_, Some(label)) => tagged(8, self.positions[label].0),
                        _ if let Some(index) = name.strip_prefix('#') => tagged(7, index.parse().unwrap()),
                        _ => tagged(7, self.writer.pool.class(name).0),
                    });
                }
            }
        }
        table
    }

    fn label(&mut self, name: &'a str) -> Label {
        *self.labels.entry(name).or_insert_with(|| self.code.label())
    }

    fn read(&mut self, word: &'a str, source: &mut Source<'a>) {
        match word {
            "implements" => self.writer.interface(source.word()),
            "field" => self.writer.field(source.flags(), source.word(), source.word()),
            "declare" => self.writer.method_with(source.flags(), source.word(), source.word(), &[]),
            "attribute" => {
                let name = source.word();
                let value = |item: &str| item.parse().unwrap_or_else(|_| self.writer.pool.class(item).0);
                let data: Vec<u8> = source.list().map(value).flat_map(u16::to_be_bytes).collect();
                self.writer.attribute(name, &data);
            }
            "method" => self.switch_method(Some((source.flags(), source.word(), source.word().into()))),
            "test" => {
                self.switch_method(Some((
                    AccessFlags::PUBLIC | AccessFlags::STATIC,
                    "test",
                    format!("(){}", source.word()),
                )));
            }
            "constructor" => {
                self.switch_method(Some((AccessFlags::PUBLIC, "<init>", "()V".into())));
                let inherited = self.writer.pool.method_ref(self.super_name, "<init>", "()V");
                self.code.op(Opcode::Aload0).with_constant(Opcode::Invokespecial, inherited).op(Opcode::Return);
            }
            "limits" => (self.code.max_stack, self.code.max_locals) = (source.number(), source.number()),
            "byte" => _ = self.code.raw(&[source.number()]),
            "frame" => self.frames.push((self.code.position(), [(); 2].map(|()| source.list().collect()))),
            "catch" => {
                let [start, end, handler] = [(); 3].map(|()| self.label(source.word()));
                let class = Some(source.word()).filter(|&name| name != "any").map(|name| self.writer.pool.class(name));
                self.code.handler(start, end, handler, class.unwrap_or_default());
            }
            _ if let Some(name) = word.strip_suffix(':') => {
                let label = self.label(name);
                self.positions.insert(name, self.code.bind(label).position());
            }
            _ => self.instruction(Opcode::from_mnemonic(word).expect(word), source),
        }
    }

    fn instruction(&mut self, opcode: Opcode, source: &mut Source<'a>) {
        let operands = match opcode.info().operands {
            Operands::None => vec![],
            Operands::Byte => vec![source.number::<i8>() as u8],
            Operands::Short => source.number::<i16>().to_be_bytes().into(),
            Operands::Local => vec![source.number()],
            Operands::LocalAndIncrement => {
                self.code.increment(source.number(), source.number());
                return;
            }
            Operands::Wide => {
                let modified = Opcode::from_mnemonic(source.word()).unwrap();
                [&[modified as u8][..], &source.number::<u16>().to_be_bytes()].concat()
            }
            Operands::NarrowConstant => vec![self.constant(source.word()).0.try_into().unwrap()],
            Operands::Constant | Operands::DynamicCall => self.constant(source.word()).0.to_be_bytes().into(),
            Operands::ConstantAndDimensions => {
                [&self.constant(source.word()).0.to_be_bytes()[..], &[source.number()]].concat()
            }
            Operands::InterfaceCall => {
                let member = source.word();
                let descriptor = MethodDescriptor::parse(member.split_once(':').unwrap().1.as_bytes()).unwrap();
                [self.constant(member).0.to_be_bytes(), [descriptor.parameter_slots() as u8 + 1, 0]].concat()
            }
            Operands::ArrayType => {
                let name = source.word();
                vec![4 + ElementType::PRIMITIVES.iter().position(|it| it.name() == name).expect(name) as u8]
            }
            Operands::Branch | Operands::FarBranch => {
                let target = self.label(source.word());
                self.code.branch(opcode, target);
                return;
            }
            Operands::TableSwitch => {
                let (low, targets) = (source.number(), source.list().map(|it| self.label(it)).collect::<Vec<_>>());
                let default = self.label(source.word());
                self.code.table_switch(low, &targets, default);
                return;
            }
            Operands::LookupSwitch => {
                let cases = source.list().map(|case| case.split_once('=').unwrap());
                let cases: Vec<_> = cases.map(|(key, target)| (key.parse().unwrap(), self.label(target))).collect();
                let default = self.label(source.word());
                self.code.lookup_switch(&cases, default);
                return;
            }
        };
        self.code.op(opcode).raw(&operands);
    }

    /// `7`, `7L`, `7f`, `7d`, `'text`, a member, or a class.
    fn constant(&mut self, word: &str) -> ConstantIndex {
        let pool = &mut self.writer.pool;
        if let Some(text) = word.strip_prefix('\'') {
            return pool.string(text);
        }
        if let Some((path, descriptor)) = word.split_once(':') {
            let (class, name) = path.split_once('.').expect(word);
            return match class.strip_prefix('^') {
                Some(interface) => pool.interface_method_ref(interface, name, descriptor),
                None if descriptor.starts_with('(') => pool.method_ref(class, name, descriptor),
                None => pool.field_ref(class, name, descriptor),
            };
        }
        let number = match word.split_at(word.len() - 1) {
            (digits, "L") => digits.parse().map(Constant::Long).ok(),
            (digits, "f") => digits.parse().map(Constant::Float).ok(),
            (digits, "d") => digits.parse().map(Constant::Double).ok(),
            _ => word.parse().map(Constant::Integer).ok(),
        };
        match number {
            Some(constant) => pool.add(constant),
            None => pool.class(word),
        }
    }
}
