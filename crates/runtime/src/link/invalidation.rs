//! What stops the world to drop code: a class that overrides, a call site that changes, or a method that gets a new body.

use std::sync::atomic::Ordering::Release;

use crate::class::code::assumption::DEPENDENTS;
use crate::thread::HashSequence;
use crate::{Assumption, Body, Class, Code, Method, Object, Thread, vm};

impl Assumption {
    /// That a `java.lang.invoke.CallSite` keeps its target.
    pub fn same_target(thread: &Thread, call_site: Object) -> Self {
        Self::SameTarget(call_site.hash_from(thread, HashSequence::Library))
    }

    /// [`Self::same_target`], unless nothing can have assumed that.
    pub fn same_target_if_made(call_site: Object) -> Option<Self> {
        call_site.existing_identity_hash().map(Self::SameTarget)
    }

    /// Drops all code that made this assumption, which has just stopped being true.
    pub fn revoke(self, thread: &Thread) {
        if !DEPENDENTS.0.lock().contains_key(&self) {
            return;
        }
        thread.stop_the_world(|_| {
            let classes = DEPENDENTS.0.lock().remove(&self).unwrap_or_default();
            for class in classes.into_iter().filter_map(|address| vm().universe.class_at(address)) {
                let has_made_it =
                    |code: &&Code| code.speculation.as_ref().is_some_and(|it| it.assumptions.contains(&self));
                class.hot_codes().into_iter().filter(has_made_it).for_each(drop_code);
            }
        });
    }
}

impl Class {
    /// Notes which methods this class overrides, before it has any instance, and drops code that took them for the
    /// only ones.
    pub(crate) fn note_overriding(&self, thread: &Thread) {
        let Some(superclass) = self.superclass else { return };
        for slot in 0..superclass.vtable_length {
            let overridden = superclass.vtable_entry(slot).filter(|&above| Some(above) != self.vtable_entry(slot));
            if let Some(overridden) = overridden {
                // An unchanged flag is not written, so that a page of the start-up cache stays shared.
                if !overridden.is_overridden() {
                    overridden.is_overridden.store(true, Release);
                }
                Assumption::not_overridden(overridden).revoke(thread);
            }
        }
    }
}

impl Method {
    /// Drops its codes, and all that it was inlined into, so that it is lowered again: observed or not, as the observer
    /// then says. Frames that are running it go on in the new code.
    pub fn lower_again(&'static self, thread: &Thread) {
        thread.stop_the_world(|_| {
            self.drop_hot_codes();
            self.codes().for_each(drop_code);
        });
    }

    /// Makes later calls run the bytecode of `replacement`, a verified method with the same descriptor and flags whose
    /// class outlives this one's. Frames that are running the old bytecode finish in it.
    pub fn replace_body(&'static self, thread: &Thread, replacement: &'static Method) {
        assert!(
            replacement.descriptor == self.descriptor && replacement.flags == self.flags,
            "{replacement} fits {self}"
        );
        let (Some(old), Some(new)) = (self.body(), Body::of(replacement.class, replacement.member())) else { return };
        thread.stop_the_world(|_| {
            old.be_succeeded_by(new);
            self.drop_hot_codes();
            self.choose_entry();
        });
    }

    fn drop_hot_codes(&self) {
        let has_it = |code: &&Code| code.speculation.iter().flat_map(|it| &it.scopes).any(|scope| scope.method == self);
        vm().universe.classes.lock().iter().flat_map(|class| class.hot_codes()).filter(has_it).for_each(drop_code);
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
