//! How the runtime shows the collector the references that it holds outside the heap.

use crate::object::Ref;

/// Why the roots are being asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A minor collection. A visit moves the object and updates the slot. Visiting a slot twice is harmless, and
    /// slots that are not [young](Ref::is_young) may be left out.
    Minor,
    /// The first half of a full collection. Visits change no slot.
    Mark,
    /// The second half. Each slot must be updated exactly once, by one of `strong`, `conditional` and `weak`, which
    /// are called once each, in that order. Objects move only afterwards: read them through the old references.
    Update,
}

/// The collector, as [`Roots::conditional`] sees it.
pub trait Tracer {
    /// Where `object` can be read now, if it is known to be live. Null is not live. In a minor collection, every old
    /// object is. In [`Phase::Update`], ask with the reference from before the update.
    fn survivor(&self, object: Ref) -> Option<Ref>;

    /// Keeps the object in `slot`, which may be null, alive.
    fn visit(&mut self, slot: &mut Ref);

    /// Whether `object` has a [`Tracer::survivor`].
    fn is_live(&self, object: Ref) -> bool {
        self.survivor(object).is_some()
    }
}

/// The runtime's references. These methods must not call the [`Heap`](crate::Heap), which is locked.
pub trait Roots {
    /// Calls [`Tlab::retire`](crate::Tlab::retire) on every thread's buffer. A collection starts with this.
    fn retire_tlabs(&mut self);

    /// Visits, once each, the slots that keep their objects alive. They may be null.
    fn strong(&mut self, phase: Phase, visit: &mut impl FnMut(&mut Ref));

    /// Visits the slots whose owners are live: those of a class with a live loader, or of a live parked continuation.
    /// It is called until it finds nothing new, and once more in [`Phase::Update`].
    fn conditional(&mut self, phase: Phase, tracer: &mut impl Tracer);

    /// Visits those of these slots that belong to `owner`, a mirror or a [`Kind::Owner`](crate::Kind::Owner) that has
    /// just been found live. Without this, a chain of owners would take a round of `conditional` for each link.
    fn owned_by(&mut self, owner: Ref, tracer: &mut impl Tracer);

    /// What is left after this collection of the bytes given to [`Heap::charge_outside`](crate::Heap::charge_outside).
    fn outside_bytes(&mut self) -> usize;

    /// Updates or drops the slots that keep nothing alive, at phantom strength. `survivor` gives the new reference, or
    /// `None` for a dead object or null. It is called once, last, in [`Phase::Minor`] or [`Phase::Update`]. The layouts
    /// of dead classes may be freed in the latter.
    fn weak(&mut self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>);
}
