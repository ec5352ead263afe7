//! What hot code takes for granted, and dropping the code when that stops being true.
//!
//! The optimiser first [relies](Assumption::rely_on) on a fact and then checks it, and reaches no safepoint until its
//! code is installed. Whoever changes the fact then [revokes](Assumption::revoke) it, which stops the world. So either
//! the optimiser sees the change, or its code is found.
//!
//! No stack is searched. The interpreter rewrites the steps at which frames in dropped code can go on, and each frame
//! leaves when it gets there, be it on a stack now or in a parked continuation.

use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::{Class, Map, Method};

/// A fact that can stop being true. It names a method or a class by its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// No class that can have instances overrides this method.
    NotOverridden(u32),
    /// No subclass of this class is finalizable.
    NoFinalizableSubclass(u32),
    /// The call sites with this identity hash keep their targets.
    SameTarget(i32),
}

/// For each assumption, the addresses of the classes whose code may have made it. Some may have been unloaded.
#[derive(Default)]
pub(crate) struct Dependents(pub Mutex<Map<Assumption, Vec<u32>>>);

pub(crate) static DEPENDENTS: LazyLock<Dependents> = LazyLock::new(Dependents::default);

impl Assumption {
    /// That no class overrides `method`.
    pub fn not_overridden(method: &Method) -> Self {
        Self::NotOverridden(method.address())
    }

    /// That no subclass of `class` is finalizable.
    pub fn no_finalizable_subclass(class: &Class) -> Self {
        Self::NoFinalizableSubclass(class.address())
    }

    /// Says that code for a method of `class` is about to be made with this assumption.
    pub fn rely_on(self, class: &Class) {
        let mut dependents = DEPENDENTS.0.lock();
        let classes = dependents.entry(self).or_default();
        if !classes.contains(&class.address()) {
            classes.push(class.address());
        }
    }
}
