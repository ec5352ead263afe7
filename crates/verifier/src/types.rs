//! Verification types (JVMS §4.10.1.2), each packed into one word, and the class names that they stand for.

use std::borrow::Cow;

use classfile::descriptor::MAX_DIMENSIONS;
use classfile::{Bci, ElementType, FieldType, Kind, dotted};
use hashbrown::HashMap;

use crate::report::{Result, fault};

/// The type of one slot: a family in the top four bits, array dimensions in the next eight, and then a payload.
/// The payload of a reference is its element: a primitive's [`ElementType`], or a class's place in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type(u32);

const DIMENSION: u32 = 1 << 20;
const FAMILY: u32 = 1 << 28;
const RETURN_ADDRESS: u32 = FAMILY;
const UNINITIALIZED: u32 = 2 * FAMILY;
const NULL: u32 = 3 * FAMILY;
const REFERENCE: u32 = 4 * FAMILY;
const FIRST_CLASS: u32 = ElementType::PRIMITIVES.len() as u32;

/// The classes that the rules mention, in the order of the constants below.
const WELL_KNOWN: [&str; 8] = [
    "java/lang/Object",
    "java/lang/String",
    "java/lang/Class",
    "java/lang/Throwable",
    "java/lang/Cloneable",
    "java/io/Serializable",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MethodType",
];

impl Type {
    /// A slot that cannot be used.
    pub const TOP: Self = Self(0);
    pub const INT: Self = Self(1);
    pub const FLOAT: Self = Self(2);
    pub const LONG: Self = Self(3);
    pub const DOUBLE: Self = Self(4);
    /// The slot after a long or a double.
    pub const SECOND_HALF: Self = Self(5);
    pub const NULL: Self = Self(NULL);
    pub const UNINITIALIZED_THIS: Self = Self(UNINITIALIZED | 1 << 16);
    pub const OBJECT: Self = Self::class(0);
    pub const STRING: Self = Self::class(1);
    pub const CLASS: Self = Self::class(2);
    pub const THROWABLE: Self = Self::class(3);
    pub const CLONEABLE: Self = Self::class(4);
    pub const SERIALIZABLE: Self = Self::class(5);
    pub const METHOD_HANDLE: Self = Self::class(6);
    pub const METHOD_TYPE: Self = Self::class(7);

    const fn class(position: u32) -> Self {
        Self(REFERENCE | (FIRST_CLASS + position))
    }

    /// The widest type of a kind.
    #[inline]
    pub fn of(kind: Kind) -> Self {
        [Self::INT, Self::LONG, Self::FLOAT, Self::DOUBLE, Self::OBJECT][kind as usize]
    }

    /// A one-dimensional array; of `Object` for [`ElementType::Reference`].
    pub fn array_of(element: ElementType) -> Self {
        Self(REFERENCE | DIMENSION | element as u32)
    }

    /// The object made by the `new` at `bci`, before its constructor has run.
    pub fn uninitialized(bci: Bci) -> Self {
        Self(UNINITIALIZED | u32::from(bci.0))
    }

    /// The address that a `jsr` to `entry` pushes.
    pub fn return_address(entry: Bci) -> Self {
        Self(RETURN_ADDRESS | u32::from(entry.0))
    }

    /// The subroutine that a return address returns from.
    pub fn subroutine(self) -> Option<Bci> {
        (self.0 >> 16 << 16 == RETURN_ADDRESS).then_some(Bci(self.0 as u16))
    }

    /// Where an uninitialised object other than `this` was made.
    pub fn made_at(self) -> Option<Bci> {
        (self.0 >> 16 << 16 == UNINITIALIZED).then_some(Bci(self.0 as u16))
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self == Self::LONG || self == Self::DOUBLE
    }

    /// An object, an array, null or an uninitialised object.
    #[inline]
    pub fn is_reference(self) -> bool {
        self.0 >= UNINITIALIZED
    }

    /// An object, an array or null.
    #[inline]
    pub fn is_initialized_reference(self) -> bool {
        self.0 >= NULL
    }

    #[inline]
    pub fn is_uninitialized(self) -> bool {
        (UNINITIALIZED..NULL).contains(&self.0)
    }

    pub fn is_array(self) -> bool {
        self.dimensions() > 0
    }

    pub fn dimensions(self) -> usize {
        (self.0 % FAMILY / DIMENSION) as usize
    }

    /// The component of an array of references.
    pub fn component(self) -> Option<Self> {
        let holds_references = self.dimensions() > usize::from(self.0 % DIMENSION < FIRST_CLASS);
        holds_references.then(|| Self(self.0 - DIMENSION))
    }

    /// This reference type with more array dimensions.
    pub fn with_dimensions(self, more: usize) -> Result<Self> {
        if self.dimensions() + more > MAX_DIMENSIONS {
            return Err(fault!("an array type has more than {MAX_DIMENSIONS} dimensions"));
        }
        Ok(Self(self.0 + more as u32 * DIMENSION))
    }
}

/// The class names met so far. Only a common superclass can be a name that is not in the class file.
pub(crate) struct Names<'a> {
    names: Vec<Cow<'a, [u8]>>,
    types: HashMap<Cow<'a, [u8]>, Type>,
}

impl<'a> Names<'a> {
    pub fn with_capacity(capacity: usize) -> Self {
        let capacity = capacity + WELL_KNOWN.len();
        let mut names = Self { names: Vec::with_capacity(capacity), types: HashMap::with_capacity(capacity) };
        names.names.extend(WELL_KNOWN.map(|name| Cow::Borrowed(name.as_bytes())));
        names.types.extend(names.names.iter().cloned().zip((0..).map(Type::class)));
        names
    }

    /// The names alone, to describe types with after the class file is gone.
    pub fn into_owned(self) -> Names<'static> {
        Names { names: self.names.into_iter().map(|name| name.into_owned().into()).collect(), types: HashMap::new() }
    }

    /// The type of a class or interface.
    pub fn intern(&mut self, name: Cow<'a, [u8]>) -> Result<Type> {
        let next = self.names.len() as u32;
        if FIRST_CLASS + next == DIMENSION {
            return Err(fault!("the class mentions more than the limit of {next} other classes"));
        }
        Ok(*self.types.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            Type::class(next)
        }))
    }

    /// The type that a value of a declared type has in a frame.
    pub fn declared(&mut self, declared: FieldType<'a>) -> Result<Type> {
        let (dimensions, innermost) = (declared.dimensions(), declared.innermost());
        match innermost.class_name() {
            Some(name) => self.intern(name.into())?.with_dimensions(dimensions),
            None if dimensions == 0 => Ok(Type::of(declared.kind())),
            None => Type::array_of(innermost.element_type()).with_dimensions(dimensions - 1),
        }
    }

    /// The internal name of a class type, or of an array's element class.
    pub fn name(&self, class: Type) -> &[u8] {
        &self.names[(class.0 % DIMENSION - FIRST_CLASS) as usize]
    }

    /// The type in words, with classes as Java source names them.
    pub fn describe(&self, it: Type) -> String {
        if let Some(bci) = it.made_at() {
            return format!("uninitialized({bci})");
        }
        if let Some(entry) = it.subroutine() {
            return format!("returnAddress({entry})");
        }
        let element = match it {
            Type::TOP => "top",
            Type::INT => "int",
            Type::FLOAT => "float",
            Type::LONG => "long",
            Type::DOUBLE => "double",
            Type::SECOND_HALF => "(second half)",
            Type::NULL => "null",
            Type::UNINITIALIZED_THIS => "uninitializedThis",
            _ => match ElementType::PRIMITIVES.get((it.0 % DIMENSION) as usize) {
                Some(primitive) => primitive.name(),
                // What follows a semicolon only tells aliases apart.
                None => &dotted(self.name(it).split(|&byte| byte == b';').next().unwrap_or_default()),
            },
        };
        element.to_owned() + &"[]".repeat(it.dimensions())
    }
}
