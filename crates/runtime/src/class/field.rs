//! Fields, and where they lie in an object.

use classfile::{AccessFlags, ElementType, FieldType, Member};

use crate::{Class, Offset, meta};

/// A field of a loaded class.
pub struct Field {
    /// The class that declares it.
    pub class: &'static Class,
    /// Its name.
    pub name: &'static [u8],
    /// Its descriptor.
    pub descriptor: &'static [u8],
    /// Where it is in an instance or, if it is static, in the mirror of its class.
    pub offset: Offset,
    /// Its position in [`Class::fields`].
    pub position: u32,
    /// Its flags.
    pub flags: AccessFlags,
    /// How it is stored.
    pub element: ElementType,
}

meta::addressed!(Field);

impl Field {
    /// Its entry in the class file; `None` if the VM injected it.
    pub fn member(&self) -> Option<&'static Member<'static>> {
        self.class.file.fields.get(self.position as usize)
    }

    /// Whether the VM added it to a class of the JDK.
    pub fn is_injected(&self) -> bool {
        self.member().is_none()
    }

    /// Whether it is static.
    pub fn is_static(&self) -> bool {
        self.flags.contains(AccessFlags::STATIC)
    }

    /// Whether it is final.
    pub fn is_final(&self) -> bool {
        self.flags.contains(AccessFlags::FINAL)
    }

    /// Whether code may hold the value of this static field in its place, once the class is initialised.
    pub fn is_constant(&self) -> bool {
        // Before Java 9 any method of a class could assign its final fields. The start-up cache renews the salt.
        self.is_final() && self.class.file.version.major >= 53 && self.class.name != b"java/util/ImmutableCollections"
    }

    /// Whether it is volatile.
    pub fn is_volatile(&self) -> bool {
        self.flags.contains(AccessFlags::VOLATILE)
    }

    /// Its type.
    pub fn field_type(&self) -> FieldType<'static> {
        FieldType::parse(self.descriptor).expect("descriptors are checked at loading")
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.class, classfile::mutf8::to_string_lossy(self.name))
    }
}

/// A value of this type takes `1 << shift` bytes.
pub(super) fn shift_of(element: ElementType) -> u8 {
    match element {
        ElementType::Boolean | ElementType::Byte => 0,
        ElementType::Char | ElementType::Short => 1,
        ElementType::Int | ElementType::Float | ElementType::Reference => 2,
        ElementType::Long | ElementType::Double => 3,
    }
}

/// Gives offsets from `start` on to the fields that `chosen` picks, and returns where they end.
///
/// Larger fields go first, so that each is aligned. Smaller ones fill the gap that aligning the first one leaves.
pub(super) fn lay_out(fields: &mut [Field], start: u32, chosen: impl Fn(&Field) -> bool) -> u32 {
    let mut end = start;
    let mut gap = 0..0_u32;
    for shift in (0..=3).rev() {
        let size = 1_u32 << shift;
        for field in fields.iter_mut().filter(|field| shift_of(field.element) == shift && chosen(field)) {
            let offset = if gap.len() >= size as usize {
                gap.end -= size;
                gap.end
            } else {
                let aligned = end.next_multiple_of(size);
                if aligned > end {
                    gap = end..aligned;
                }
                end = aligned + size;
                aligned
            };
            field.offset = Offset(offset.into());
        }
    }
    end
}
