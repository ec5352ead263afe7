//! The types that constants stand for. Each class name and descriptor is read once for the whole class.

use std::ops::Range;

use classfile::{Constant, ConstantIndex, ConstantPool, FieldType, MethodDescriptor, mutf8};

use crate::report::{Result, fault};
use crate::types::{Names, Type};

/// What a descriptor takes and gives. A field's descriptor takes nothing.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    first_parameter: u32,
    pub parameter_slots: u32,
    pub result: Option<Type>,
}

impl Signature {
    /// Where the parameters are in [`Constants::parameters`].
    pub fn parameters(self) -> Range<usize> {
        self.first_parameter as usize..(self.first_parameter + self.parameter_slots) as usize
    }
}

/// A field or method reference, or a dynamic call site or constant.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    /// The class that it names; `Object` if it is dynamic.
    pub class: Type,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    pub signature: Signature,
}

pub(crate) struct Constants<'a> {
    pool: &'a ConstantPool<'a>,
    /// The parameters of all signatures, one entry for each slot.
    pub parameters: Vec<Type>,
    classes: Memo<Type>,
    signatures: Memo<Signature>,
    references: Memo<Reference<'a>>,
}

/// What has been worked out for some of the constants.
struct Memo<T> {
    /// For each constant, one more than its place in `values`, or zero.
    places: Vec<u16>,
    values: Vec<T>,
}

impl<T: Copy> Memo<T> {
    fn new(pool: &ConstantPool) -> Self {
        Self { places: vec![0; pool.count()], values: Vec::with_capacity(pool.count() / 4) }
    }

    #[inline]
    fn get(&self, index: ConstantIndex) -> Option<T> {
        self.values.get(usize::from(*self.places.get(usize::from(index.0))?).wrapping_sub(1)).copied()
    }

    fn remember(&mut self, index: ConstantIndex, value: T) -> T {
        self.values.push(value);
        self.places[usize::from(index.0)] = self.values.len() as u16;
        value
    }
}

impl<'a> Constants<'a> {
    pub fn new(pool: &'a ConstantPool<'a>) -> Self {
        let parameters = Vec::with_capacity(pool.count() / 4);
        Self { pool, parameters, classes: Memo::new(pool), signatures: Memo::new(pool), references: Memo::new(pool) }
    }

    /// The type that a `Class` constant names.
    pub fn class(&mut self, names: &mut Names<'a>, index: ConstantIndex) -> Result<Type> {
        if let Some(known) = self.classes.get(index) {
            return Ok(known);
        }
        let class = match self.pool.class_name(index)? {
            name @ [b'[', ..] => names.declared(FieldType::parse(name).ok_or_else(|| malformed(name))?)?,
            name => names.intern(name.into())?,
        };
        Ok(self.classes.remember(index, class))
    }

    /// The types in the descriptor that a `Utf8` constant holds.
    pub fn signature(&mut self, names: &mut Names<'a>, index: ConstantIndex) -> Result<Signature> {
        if let Some(known) = self.signatures.get(index) {
            return Ok(known);
        }
        let (text, first) = (self.pool.utf8(index)?, self.parameters.len());
        let result = match MethodDescriptor::parse(text) {
            Some(method) => {
                for parameter in method.parameters() {
                    self.parameters.push(names.declared(parameter)?);
                    self.parameters.extend((parameter.slots() == 2).then_some(Type::SECOND_HALF));
                }
                method.return_type()
            }
            None => Some(FieldType::parse(text).ok_or_else(|| malformed(text))?),
        };
        let signature = Signature {
            first_parameter: first as u32,
            parameter_slots: (self.parameters.len() - first) as u32,
            result: result.map(|result| names.declared(result)).transpose()?,
        };
        Ok(self.signatures.remember(index, signature))
    }

    #[inline]
    pub fn reference(&mut self, names: &mut Names<'a>, index: ConstantIndex) -> Result<Reference<'a>> {
        self.references.get(index).map_or_else(|| self.read_reference(names, index), Ok)
    }

    fn read_reference(&mut self, names: &mut Names<'a>, index: ConstantIndex) -> Result<Reference<'a>> {
        let (class, name_and_type) = match self.pool.get(index)? {
            Constant::Fieldref { class, name_and_type }
            | Constant::Methodref { class, name_and_type }
            | Constant::InterfaceMethodref { class, name_and_type } => (self.class(names, class)?, name_and_type),
            Constant::Dynamic { name_and_type, .. } | Constant::InvokeDynamic { name_and_type, .. } => {
                (Type::OBJECT, name_and_type)
            }
            _ => return Err(fault!("constant {index} is not a field, a method or a loadable value")),
        };
        let Constant::NameAndType { name, descriptor } = self.pool.get(name_and_type)? else {
            return Err(fault!("constant {name_and_type} is not a name and type"));
        };
        let signature = self.signature(names, descriptor)?;
        let reference =
            Reference { class, name: self.pool.utf8(name)?, descriptor: self.pool.utf8(descriptor)?, signature };
        Ok(self.references.remember(index, reference))
    }
}

fn malformed(descriptor: &[u8]) -> crate::report::Fault {
    fault!("{:?} is not a descriptor", mutf8::to_string_lossy(descriptor))
}
