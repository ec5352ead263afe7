//! Subtype tests (JVMS §6.5.checkcast).
//!
//! Each class has a fixed slot in the small supertype table of its subtypes, so most tests are one load and one
//! comparison. A class near the top of the hierarchy gets the slot of its depth, which nothing else can have.
//! Interfaces and deep classes share the other slots, and where two meet, the test searches.

use crate::Class;

const SLOTS: usize = 32;
const BY_DEPTH: u32 = 8;
/// The slot of every array class. It is always marked as crowded, as arrays are compared by their components.
const ARRAY_SLOT: u32 = SLOTS as u32 - 1;
/// Marks a slot that more than one supertype wants.
const CROWDED: u32 = 1;

/// The addresses of a class's supertypes, itself included.
pub(crate) struct SupertypeTable([u32; SLOTS]);

impl SupertypeTable {
    pub(super) const EMPTY: Self = Self([0; SLOTS]);

    pub(crate) fn of(class: &Class) -> Self {
        let mut table = class.superclass.map_or([0; SLOTS], |superclass| superclass.supertypes.0);
        for supertype in class.all_interfaces.iter().copied().chain([class]) {
            let slot = &mut table[supertype.supertype_slot as usize];
            *slot = if *slot == 0 || *slot == supertype.address() { supertype.address() } else { CROWDED };
        }
        if class.is_array() {
            table[ARRAY_SLOT as usize] = CROWDED;
        }
        Self(table)
    }
}

/// Chooses the slot for a new class.
pub(crate) fn slot_for(class: &Class) -> u32 {
    if class.is_array() {
        ARRAY_SLOT
    } else if class.depth < BY_DEPTH && !class.is_interface() {
        class.depth
    } else {
        BY_DEPTH + crate::hash_of(class.name) % (ARRAY_SLOT - BY_DEPTH)
    }
}

impl Class {
    /// [`Self::is_subtype_of`], unless that takes a search.
    #[inline(always)]
    pub fn quick_subtype_test(&self, other: &Class) -> Option<bool> {
        let found = self.supertypes.0[other.supertype_slot as usize % SLOTS];
        if found == other.address() || self == other { Some(true) } else { (found != CROWDED).then_some(false) }
    }

    /// Whether a value of this type can be assigned to a variable of the other.
    #[inline]
    pub fn is_subtype_of(&self, other: &Class) -> bool {
        self.quick_subtype_test(other).unwrap_or_else(|| self.search_supertypes(other))
    }

    #[inline(never)]
    fn search_supertypes(&self, other: &Class) -> bool {
        match (self.component, other.component) {
            (Some(component), Some(other)) => component.is_subtype_of(other),
            _ if other.is_interface() => self.all_interfaces.contains(&other),
            _ => self.superclasses().any(|class| class == other),
        }
    }

    /// The class and then its superclasses.
    pub fn superclasses(&self) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(self), |class| class.superclass)
    }

    /// This interface and then its superinterfaces, depth first.
    pub(crate) fn with_superinterfaces(&self) -> impl Iterator<Item = &Class> {
        [self].into_iter().chain(self.all_interfaces.iter().copied())
    }

    /// Whether it is, or extends, the boot loader's class with this internal name.
    pub fn extends_boot_class(&self, name: &str) -> bool {
        self.superclasses().any(|class| class.name == name.as_bytes() && class.loader.is_boot())
    }
}
