//! Fields, and where they lie in an object.

use std::ops::Range;

use classfile::{AccessFlags, ElementType, FieldType, Instruction, Member};

use super::meta;
use crate::Class;

/// Where a field lies, with what it takes to check that an object has it. Only its class hands one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    /// The address of the class that declares the field.
    pub(crate) owner: u32,
    pub(crate) bytes: u32,
    pub(crate) element: ElementType,
    /// Whether the field is in the mirror of that class.
    pub(crate) is_static: bool,
}

impl Offset {
    /// The distance from the start of the object.
    #[inline(always)]
    pub fn bytes(self) -> usize {
        self.bytes as usize
    }
}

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
        // `System.setOut` and its kin write final fields (JLS §17.5.4), and the start-up cache renews the salt.
        let is_rewritten = match self.class.name {
            b"java/lang/System" => matches!(self.name, b"in" | b"out" | b"err"),
            name => name == b"java/util/ImmutableCollections" && self.element != ElementType::Reference,
        };
        self.is_final() && !is_rewritten && !self.class.reassigns_final_statics()
    }

    /// Whether it is one of the JDK's that keep the first value other than zero or null that they get. That holds for
    /// the elements of an array in it too.
    pub fn is_stable(&self) -> bool {
        self.member().is_some_and(|member| self.class.has_annotated(member, "Ljdk/internal/vm/annotation/Stable;"))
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

impl Class {
    /// Whether a method other than the initialiser may assign one of the class's static final fields, as any could before
    /// Java 9.
    fn reassigns_final_statics(&self) -> bool {
        let is_own_final = |index| {
            let reference = self.pool().member_ref(index).ok();
            reference.and_then(|it| self.declared_field(it.name, it.descriptor)).is_some_and(Field::is_final)
        };
        let assigns_one = |code: classfile::Code| {
            code.instructions().any(|it| matches!(it, Ok((_, _, Instruction::PutStatic(index))) if is_own_final(index)))
        };
        let others = || self.methods.iter().filter(|method| method.name != b"<clinit>");
        let search = || others().filter_map(|method| method.member().code(self.pool()).ok()?).any(assigns_one);
        self.file.version.major < classfile::major::JAVA_9 && *self.reassigns_final_statics.get_or_init(search)
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.class, classfile::mutf8::to_string_lossy(self.name))
    }
}

/// A value of this type takes `1 << shift` bytes.
pub(crate) fn shift_of(element: ElementType) -> u8 {
    match element {
        ElementType::Boolean | ElementType::Byte => 0,
        ElementType::Char | ElementType::Short => 1,
        ElementType::Int | ElementType::Float | ElementType::Reference => 2,
        ElementType::Long | ElementType::Double => 3,
    }
}

/// Hands out aligned offsets to fields that come largest first. Smaller ones fill the gap that aligning the first
/// one leaves.
struct Packer {
    end: u32,
    gap: Range<u32>,
}

impl Packer {
    fn starting_at(start: u32) -> Self {
        Self { end: start, gap: start..start }
    }

    fn place(&mut self, size: u32) -> u32 {
        if self.gap.len() >= size as usize {
            self.gap.end -= size;
            return self.gap.end;
        }
        let aligned = self.end.next_multiple_of(size);
        if aligned > self.end {
            self.gap = self.end..aligned;
        }
        self.end = aligned + size;
        aligned
    }
}

/// Gives offsets from `start` on to the fields that `chosen` picks, and returns where they end.
pub(crate) fn lay_out(fields: &mut [Field], start: u32, chosen: impl Fn(&Field) -> bool) -> u32 {
    let mut packer = Packer::starting_at(start);
    for shift in (0..=3).rev() {
        for field in fields.iter_mut().filter(|field| shift_of(field.element) == shift && chosen(field)) {
            field.offset.bytes = packer.place(1 << shift);
        }
    }
    packer.end
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Packer;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn fields_are_aligned_disjoint_and_dense(start in 8..40_u32, counts in [0..4_usize, 0..4, 0..4, 0..4]) {
            let mut packer = Packer::starting_at(start);
            let mut used = std::collections::BTreeSet::new();
            for size in [8, 4, 2, 1].into_iter().zip(counts).flat_map(|(size, count)| vec![size; count]) {
                let offset = packer.place(size);
                prop_assert!(offset.is_multiple_of(size) && offset >= start && offset + size <= packer.end);
                prop_assert!((offset..offset + size).all(|byte| used.insert(byte)));
            }
            prop_assert!((packer.end - start) as usize - used.len() < 8);
        }
    }
}
