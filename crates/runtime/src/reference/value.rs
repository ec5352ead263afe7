//! Java values as Rust code passes them.

use classfile::{ElementType, Kind};

use crate::Object;

/// An argument or a result. `boolean`, `byte`, `char` and `short` are `Int`s, as on the operand stack.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the variants are Java's types")]
pub enum Value {
    Void,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Object(Option<Object>),
}

impl Value {
    /// Java's `null`.
    pub const NULL: Self = Self::Object(None);

    /// The primitive of this kind that a slot holds. Bits cannot stand for an object, so a reference is null.
    #[inline]
    pub fn primitive(kind: Kind, bits: u64) -> Self {
        match kind {
            Kind::Int => Self::Int(bits as i32),
            Kind::Long => Self::Long(bits as i64),
            Kind::Float => Self::Float(f32::from_bits(bits as u32)),
            Kind::Double => Self::Double(f64::from_bits(bits)),
            Kind::Reference => Self::NULL,
        }
    }

    /// The value as a slot holds it.
    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Self::Void => 0,
            Self::Int(value) => (value as u32).into(),
            Self::Long(value) => value as u64,
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits(),
            Self::Object(object) => Object::raw_or_null(object).bits().into(),
        }
    }

    /// How many slots it counts as.
    #[inline]
    pub fn slots(self) -> u32 {
        match self {
            Self::Void => 0,
            Self::Long(_) | Self::Double(_) => 2,
            _ => 1,
        }
    }

    /// The object, if this is one and not null.
    #[inline]
    pub fn object(self) -> Option<Object> {
        if let Self::Object(object) = self { object } else { None }
    }

    /// The value of an `Int`.
    #[inline]
    pub fn int(self) -> i32 {
        self.bits() as i32
    }

    /// Cuts an `Int` down to a smaller type, as storing it in a field of that type would.
    pub fn narrowed(self, to: ElementType) -> Self {
        match to {
            ElementType::Boolean => Self::Int(self.int() & 1),
            ElementType::Byte => (self.int() as i8).into(),
            ElementType::Char => (self.int() as u16).into(),
            ElementType::Short => (self.int() as i16).into(),
            _ => self,
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Int, i8 => Int, u16 => Int, i16 => Int, i32 => Int, i64 => Long, f32 => Float, f64 => Double);
conversions!(Object => Object, Option<Object> => Object);

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Void
    }
}
