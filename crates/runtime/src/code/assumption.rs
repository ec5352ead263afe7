//! What hot code takes for granted, and dropping the code when that stops being true.
//!
//! The optimiser first [relies](Assumption::rely_on) on a fact and then checks it, and reaches no safepoint until its
//! code is installed. Whoever changes the fact then [revokes](Assumption::revoke) it, which stops the world. So either
//! the optimiser sees the change, or its code is found.
//!
//! No stack is searched. The interpreter rewrites the steps at which frames in dropped code can go on, and each frame
//! leaves when it gets there, be it on a stack now or in a parked continuation.

use parking_lot::Mutex;

use crate::{Class, Code, Map, Method, Object, Thread, vm};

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
pub(crate) struct Dependents(Mutex<Map<Assumption, Vec<u32>>>);

impl Assumption {
    /// That no class overrides `method`.
    pub fn not_overridden(method: &Method) -> Self {
        Self::NotOverridden(method.address())
    }

    /// That no subclass of `class` is finalizable.
    pub fn no_finalizable_subclass(class: &Class) -> Self {
        Self::NoFinalizableSubclass(class.address())
    }

    /// That a `java.lang.invoke.CallSite` keeps its target.
    pub fn same_target(thread: &Thread, call_site: Object) -> Self {
        Self::SameTarget(call_site.hash_from(thread, false))
    }

    /// [`Self::same_target`], unless nothing can have assumed that.
    pub fn same_target_if_made(call_site: Object) -> Option<Self> {
        call_site.existing_identity_hash().map(Self::SameTarget)
    }

    /// Says that code for a method of `class` is about to be made with this assumption.
    pub fn rely_on(self, class: &Class) {
        let mut dependents = vm().dependents.0.lock();
        let classes = dependents.entry(self).or_default();
        if !classes.contains(&class.address()) {
            classes.push(class.address());
        }
    }

    /// Drops all code that made this assumption, which has just stopped being true.
    pub fn revoke(self, thread: &Thread) {
        if !vm().dependents.0.lock().contains_key(&self) {
            return;
        }
        thread.stop_the_world(|_| {
            let classes = vm().dependents.0.lock().remove(&self).unwrap_or_default();
            for class in classes.into_iter().filter_map(|address| vm().universe.class_at(address)) {
                let has_made_it =
                    |code: &&Code| code.speculation.as_ref().is_some_and(|it| it.assumptions.contains(&self));
                class.hot_codes().into_iter().filter(has_made_it).for_each(drop_code);
            }
        });
    }
}

/// Makes every frame leave `code` as soon as it can, and keeps new ones out. The world is stopped.
pub(crate) fn drop_code(code: &'static Code) {
    if !code.is_dropped() {
        log::debug!("dropping {:?} code of {}", code.tier, code.method());
        code.set_dropped();
        vm().hooks.interpreter.close(code);
        code.method().choose_entry();
    }
}
