//! A method's body: the `Code` attribute (JVMS §4.7.3).

use std::fmt;

use crate::attribute::{LineNumber, LocalVariable};
use crate::error::malformed;
use crate::reader::{Reader, entry};
use crate::stack_map::StackMapTable;
use crate::{Attributes, ConstantIndex, ConstantPool, Entry, Instruction, Opcode, Result, Table};

/// A bytecode index: the offset of an instruction from the start of its method's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bci(pub u16);

impl Bci {
    /// The offset, for indexing.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<u16> for Bci {
    fn from(offset: u16) -> Self {
        Self(offset)
    }
}

impl fmt::Display for Bci {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

entry! {
    /// An entry of the exception table.
    Handler {
        /// The first instruction that it protects.
        start: Bci,
        /// The first one after those.
        end: Bci,
        /// Where execution goes on.
        handler: Bci,
        /// A `Class` constant, or zero to catch everything.
        catch_type: ConstantIndex,
    }
}

impl Handler {
    /// Whether it protects an instruction.
    #[inline]
    pub fn covers(&self, bci: Bci) -> bool {
        self.start <= bci && bci < self.end
    }
}

/// A method's body.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// The greatest depth of the operand stack, in slots.
    pub max_stack: u16,
    /// The number of local slots, parameters included.
    pub max_locals: u16,
    /// The instructions: from 1 to 65,535 bytes.
    pub bytecode: &'a [u8],
    /// The file offset of `bytecode`.
    pub offset: usize,
    /// The exception table, in the order in which it is searched.
    pub handlers: Table<'a, Handler>,
    /// Line numbers, local variables, stack maps and type annotations.
    pub attributes: Attributes<'a>,
}

impl<'a> Code<'a> {
    #[inline]
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        let offset = reader.position;
        if !(1..=65535).contains(&length) {
            return Err(malformed!(offset - 4, "the code is {length} bytes long, and must be from 1 to 65535"));
        }
        let (bytecode, handlers) = (reader.take(length as usize)?, reader.table()?);
        Ok(Self { max_stack, max_locals, bytecode, offset, handlers, attributes: Attributes::read(reader)? })
    }

    /// Decodes the instructions in order.
    #[inline]
    pub fn instructions(&self) -> Instructions<'a> {
        self.instructions_from(Bci(0))
    }

    /// Decodes the instructions from the one at `start`.
    #[inline]
    pub fn instructions_from(&self, start: Bci) -> Instructions<'a> {
        Instructions { bytecode: self.bytecode, offset: self.offset, position: start.index() }
    }

    /// The entries of all attributes of one name, leaving out any attribute that is malformed.
    fn entries<T: Entry>(&self, pool: &ConstantPool, name: &'static str) -> impl Iterator<Item = T> {
        let attributes = self.attributes.iter().filter(move |attribute| attribute.is_named(pool, name));
        attributes.flat_map(|attribute| attribute.read(Reader::table::<T>).unwrap_or_default().iter())
    }

    /// The entries of every `LineNumberTable`.
    pub fn line_numbers(&self, pool: &ConstantPool) -> impl Iterator<Item = LineNumber> {
        self.entries(pool, "LineNumberTable")
    }

    /// The entries of every `LocalVariableTable`.
    pub fn local_variables(&self, pool: &ConstantPool) -> impl Iterator<Item = LocalVariable> {
        self.entries(pool, "LocalVariableTable")
    }

    /// The source line of an instruction, as stack traces give it: the first entry that starts exactly there, or
    /// else the last of the nearest ones before it.
    pub fn line_at(&self, pool: &ConstantPool, bci: Bci) -> Option<u16> {
        let exact = self.line_numbers(pool).find(|entry| entry.start == bci);
        let nearest = || self.line_numbers(pool).filter(|entry| entry.start < bci).max_by_key(|entry| entry.start);
        exact.or_else(nearest).map(|entry| entry.line)
    }

    /// The declared stack map frames. An attribute with no bytes at all counts as absent.
    pub fn stack_map_table(&self, pool: &ConstantPool) -> Result<Option<StackMapTable<'a>>> {
        let attribute = self.attributes.find(pool, "StackMapTable").filter(|attribute| !attribute.data().is_empty());
        attribute.map(|attribute| attribute.read(StackMapTable::read)).transpose()
    }
}

/// An iterator over a method's instructions. It ends after the first one that is malformed.
///
/// After a `wide` prefix the [`Bci`] is that of the prefix and the [`Opcode`] is the one that it modifies.
#[derive(Clone)]
pub struct Instructions<'a> {
    bytecode: &'a [u8],
    offset: usize,
    position: usize,
}

impl Instructions<'_> {
    /// Where the next instruction starts; the length of the code after the last one.
    #[inline]
    pub fn next_bci(&self) -> Bci {
        Bci(self.position as u16)
    }

    /// Steps over the next instruction and gives its place. It decodes only as much as finding the length takes.
    #[inline]
    pub fn step_over(&mut self) -> Option<Result<Bci>> {
        let (bci, opcode) = (self.next_bci(), Opcode::from_byte(*self.bytecode.get(self.position)?));
        match opcode.filter(|it| !matches!(it, Opcode::Tableswitch | Opcode::Lookupswitch | Opcode::Wide)) {
            Some(opcode) if self.position + opcode.fixed_length() <= self.bytecode.len() => {
                self.position += opcode.fixed_length();
                Some(Ok(bci))
            }
            _ => self.next().map(|decoded| decoded.and(Ok(bci))),
        }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<(Bci, Opcode, Instruction<'a>)>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.position >= self.bytecode.len() {
            return None;
        }
        let bci = self.next_bci();
        Some(match Instruction::decode(self.bytecode, bci) {
            Ok((opcode, instruction, length)) => {
                self.position += length;
                Ok((bci, opcode, instruction))
            }
            Err(fault) => {
                self.position = self.bytecode.len();
                Err(fault.into_error(self.bytecode[bci.index()], self.offset + bci.index()))
            }
        })
    }
}
