//! Field and method descriptors (JVMS §4.3), read without allocating.

use std::fmt;

use crate::dotted;

/// The most dimensions that an array type can have.
pub const MAX_DIMENSIONS: usize = 255;

/// The types that instructions compute with (JVMS §2.11.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `int`, and also `boolean`, `byte`, `char` and `short`.
    Int,
    /// `long`.
    Long,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// An object, an array or `null`.
    Reference,
}

impl Kind {
    /// How many local or stack slots a value takes.
    #[inline]
    pub fn slots(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}

/// The types that a field or an array element is stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are Java's types")]
pub enum ElementType {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
    Reference,
}

impl ElementType {
    /// The primitive types, in the order of `newarray`'s codes 4 to 11.
    pub const PRIMITIVES: [Self; 8] =
        [Self::Boolean, Self::Char, Self::Float, Self::Double, Self::Byte, Self::Short, Self::Int, Self::Long];

    /// The type of a descriptor that starts with this letter.
    #[inline]
    pub fn from_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'Z' => Self::Boolean,
            b'C' => Self::Char,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'B' => Self::Byte,
            b'S' => Self::Short,
            b'I' => Self::Int,
            b'J' => Self::Long,
            b'L' | b'[' => Self::Reference,
            _ => return None,
        })
    }

    /// The type that `newarray`'s operand stands for.
    #[inline]
    pub fn from_array_type(code: u8) -> Option<Self> {
        const T_BOOLEAN: u8 = 4;
        Self::PRIMITIVES.get(usize::from(code.checked_sub(T_BOOLEAN)?)).copied()
    }

    /// The letter in a descriptor; `L` for a reference.
    pub fn letter(self) -> u8 {
        b"ZCFDBSIJL"[self as usize]
    }

    /// The Java keyword, or `reference`.
    pub fn name(self) -> &'static str {
        ["boolean", "char", "float", "double", "byte", "short", "int", "long", "reference"][self as usize]
    }

    /// What a value of this type is on the operand stack.
    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
            _ => Kind::Int,
        }
    }
}

/// A well-formed field descriptor. `Display` prints it as Java source does: `java.lang.String[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldType<'a>(&'a [u8]);

impl<'a> FieldType<'a> {
    /// Checks a descriptor's shape. The characters of a class name are left to the format checks.
    #[inline]
    pub fn parse(descriptor: &'a [u8]) -> Option<Self> {
        Self::split(descriptor).and_then(|(first, rest)| rest.is_empty().then_some(first))
    }

    /// Splits off the type at the start of `bytes`.
    #[inline]
    fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let dimensions = bytes.iter().position(|&byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
        let last = match bytes[dimensions] {
            b'L' => dimensions + bytes[dimensions..].iter().position(|&byte| byte == b';')?,
            letter => ElementType::from_letter(letter).and(Some(dimensions))?,
        };
        let (first, rest) = bytes.split_at(last + 1);
        Some((Self(first), rest))
    }

    /// The descriptor's text.
    pub fn descriptor(self) -> &'a [u8] {
        self.0
    }

    /// How a value of this type is stored.
    #[inline]
    pub fn element_type(self) -> ElementType {
        ElementType::from_letter(self.0[0]).unwrap_or(ElementType::Reference)
    }

    /// What a value of this type is on the operand stack.
    #[inline]
    pub fn kind(self) -> Kind {
        self.element_type().kind()
    }

    /// How many slots a value takes.
    #[inline]
    pub fn slots(self) -> usize {
        self.kind().slots()
    }

    /// The name that a `Class` constant would have: `java/lang/String` or `[I`. `None` for a primitive.
    #[inline]
    pub fn class_name(self) -> Option<&'a [u8]> {
        match self.0 {
            [b'L', name @ .., b';'] => Some(name),
            [b'[', ..] => Some(self.0),
            _ => None,
        }
    }

    /// The number of array dimensions.
    #[inline]
    pub fn dimensions(self) -> usize {
        self.0.iter().take_while(|&&byte| byte == b'[').count()
    }

    /// An array's component type.
    pub fn component(self) -> Option<Self> {
        self.0.strip_prefix(b"[").map(Self)
    }

    /// The type with all array dimensions removed.
    #[inline]
    pub fn innermost(self) -> Self {
        Self(&self.0[self.dimensions()..])
    }
}

impl fmt::Display for FieldType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.innermost().class_name() {
            Some(name) => f.write_str(&dotted(name))?,
            None => f.write_str(self.innermost().element_type().name())?,
        }
        f.write_str(&"[]".repeat(self.dimensions()))
    }
}

/// A well-formed method descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodDescriptor<'a> {
    parameters: &'a [u8],
    return_type: Option<FieldType<'a>>,
    parameter_slots: usize,
}

impl<'a> MethodDescriptor<'a> {
    /// Checks a descriptor's shape and counts its slots.
    #[inline]
    pub fn parse(descriptor: &'a [u8]) -> Option<Self> {
        let inside = descriptor.strip_prefix(b"(")?;
        let (mut rest, mut parameter_slots) = (inside, 0);
        while *rest.first()? != b')' {
            let (parameter, after) = FieldType::split(rest)?;
            parameter_slots += parameter.slots();
            rest = after;
        }
        let return_type = if rest == b")V" { None } else { Some(FieldType::parse(&rest[1..])?) };
        Some(Self { parameters: &inside[..inside.len() - rest.len()], return_type, parameter_slots })
    }

    /// The parameter types in order, without a receiver.
    #[inline]
    pub fn parameters(&self) -> impl Iterator<Item = FieldType<'a>> + Clone + use<'a> {
        let mut rest = self.parameters;
        std::iter::from_fn(move || {
            let (parameter, after) = FieldType::split(rest)?;
            rest = after;
            Some(parameter)
        })
    }

    /// The return type; `None` for `void`.
    pub fn return_type(&self) -> Option<FieldType<'a>> {
        self.return_type
    }

    /// How many slots the parameters take, without a receiver.
    pub fn parameter_slots(&self) -> usize {
        self.parameter_slots
    }

    /// How many slots the result takes.
    pub fn return_slots(&self) -> usize {
        self.return_type.map_or(0, FieldType::slots)
    }
}
