//! Reachability as `java.lang.ref` defines it, for both kinds of collection.
//!
//! While tracing, a `Reference` whose referent has not been reached is *discovered*: put on a list, and not followed.
//! When tracing ends, the lists are settled from the strongest to the weakest.

use crate::layout::{Kind, ReferenceFields, Strength};
use crate::object::{Ref, Slot};
use crate::roots::{Phase, Roots, Tracer};

/// The steps that copying and marking have in common.
pub(crate) trait Collector: Tracer + Sized {
    const PHASE: Phase;

    /// Follows references from the objects reached so far. Returns whether there was anything to do.
    fn drain(&mut self) -> bool;

    fn discovery(&mut self) -> &mut Discovery;
}

pub(crate) struct Discovery {
    /// Soft references last used before this time are as weak as weak ones.
    soft_deadline: i64,
    is_open: bool,
    found: Vec<Ref>,
    /// The owners that have been reached, and whose roots have not been asked for.
    owners: Vec<Ref>,
}

impl Discovery {
    pub fn new(soft_deadline: i64) -> Self {
        Self { soft_deadline, is_open: true, found: Vec::new(), owners: Vec::new() }
    }

    /// Notes an object for [`Roots::owned_by`]. If there is no room, [`Roots::conditional`] finds it.
    pub fn note_owner(&mut self, owner: Ref) {
        if self.owners.try_reserve(1).is_ok() {
            self.owners.push(owner);
        }
    }

    /// Takes charge of `reference`'s referent, or returns false if it must be traced like any other field.
    #[inline(never)]
    pub fn discover(&mut self, reference: Ref) -> bool {
        let (strength, fields) = describe(reference);
        let is_clearable = match strength {
            Strength::Soft => reference.timestamp(fields) < self.soft_deadline,
            Strength::Final => reference.slot(fields.next).get().is_null(),
            Strength::Weak | Strength::Phantom => true,
        };
        let is_discovered = self.is_open && is_clearable && self.found.try_reserve(1).is_ok();
        if is_discovered {
            self.found.push(reference);
        }
        is_discovered
    }
}

fn describe(reference: Ref) -> (Strength, ReferenceFields) {
    let Kind::Reference(strength, fields) = reference.layout().kind() else {
        unreachable!("only references are discovered")
    };
    (strength, fields)
}

/// Traces everything that the roots keep alive. Returns the references that are to be enqueued.
pub(crate) fn trace<C: Collector>(collector: &mut C, roots: &mut impl Roots) -> Vec<Ref> {
    roots.strong(C::PHASE, &mut |slot| collector.visit(slot));
    trace_to_fixed_point(collector, roots);

    // What only a finalizer can reach stays whole, with its referents, as on HotSpot.
    collector.discovery().is_open = false;
    let mut pending = std::mem::take(&mut collector.discovery().found);

    // Every referent is judged before any is revived: an object that only a finalizable one reaches is finalizable too.
    pending.retain(|&reference| {
        let (strength, fields) = describe(reference);
        let referent = reference.slot(fields.referent);
        if matches!(strength, Strength::Soft | Strength::Weak) {
            return clear_if_dead(collector, referent);
        }
        collector.survivor(referent.get()).inspect(|&survivor| referent.set(survivor)).is_none()
    });

    let mut has_revived = false;
    for &reference in &pending {
        if let (Strength::Final, fields) = describe(reference) {
            let mut referent = reference.slot(fields.referent).get();
            collector.visit(&mut referent);
            reference.slot(fields.referent).set(referent);
            reference.slot(fields.next).set(reference);
            has_revived = true;
        }
    }
    if has_revived {
        trace_to_fixed_point(collector, roots);
    }

    pending.retain(|&reference| match describe(reference) {
        (Strength::Phantom, fields) => clear_if_dead(collector, reference.slot(fields.referent)),
        _ => true,
    });
    pending
}

fn trace_to_fixed_point<C: Collector>(collector: &mut C, roots: &mut impl Roots) {
    collector.drain();
    loop {
        while let Some(owner) = collector.discovery().owners.pop() {
            roots.owned_by(owner, collector);
            collector.drain();
        }
        roots.conditional(C::PHASE, collector);
        if !collector.drain() {
            break;
        }
    }
}

fn clear_if_dead(collector: &impl Collector, referent: Slot) -> bool {
    let survivor = collector.survivor(referent.get());
    referent.set(survivor.unwrap_or(Ref::NULL));
    survivor.is_none()
}
