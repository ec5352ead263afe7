//! The class-file format (JVMS chapter 4) and the instruction set (chapter 6).
//!
//! [`ClassFile::parse`] copies nothing. It walks the bytes once and notes where each constant, field and method
//! starts. Constants, attributes and instructions are decoded when asked for, and each keeps its byte offset, so
//! an [`Error`] can say where a file is wrong.
//!
//! Parsing accepts whatever has the right outline, as a disassembler should. [`ClassFile::parse_checked`] adds the
//! format checks that a VM makes before it defines a class.
//!
//! Text stays in the file's own encoding, as `&[u8]`; [`mutf8`] converts it.

#![forbid(unsafe_code)]

pub mod annotation;
pub mod attribute;
mod class;
mod code;
mod constant;
pub mod descriptor;
mod error;
mod flags;
mod format;
mod instruction;
pub mod major;
pub mod module;
pub mod mutf8;
mod name;
mod opcode;
mod reader;
pub mod stack_map;
pub mod writer;

pub use attribute::{Attribute, Attributes, RawAttribute};
pub use class::{ClassFile, Member, Sections, Version};
pub use code::{Bci, Code, Handler, Instructions};
pub use constant::{Constant, ConstantIndex, ConstantPool, MemberRef, NameAndType, ReferenceKind, Tag};
pub use descriptor::{ElementType, FieldType, Kind, MethodDescriptor};
pub use error::{Error, ErrorKind, Result};
pub use flags::{AccessFlags, FlagOwner};
pub use format::FormatOptions;
pub use instruction::{Comparison, Condition, Instruction, InvokeKind, Operator, Shuffle, Switch};
pub use name::{dotted, internal_form, package_of};
pub use opcode::{Opcode, OpcodeInfo, Operands};
pub use reader::{Entry, Table};
