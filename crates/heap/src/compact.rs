//! The second half of a full collection: slides the marked objects to the bottom of the old space, in their order.
//!
//! New addresses come from the side tables alone, so one pass both moves the objects and updates their fields.

use crate::addresses::OLD_BASE;
use crate::mark_bitmap;
use crate::nursery::Nursery;
use crate::object::{Ref, objects, slide};
use crate::old_space::OldSpace;
use crate::roots::{Phase, Roots, Tracer};
use std::ops::Range;

/// Packs the marked objects of both generations, and updates `pending` and the roots.
pub(crate) fn compact(
    nursery: &mut Nursery,
    old: &mut OldSpace,
    pending: &mut [Ref],
    poison: bool,
    roots: &mut impl Roots,
) {
    let unmoved_end = mark_bitmap::find(false, old.range());
    let [eden, survivors] = nursery.ranges();
    let young_start = mark_bitmap::plan(old.range(), OLD_BASE);
    let top = mark_bitmap::plan(survivors.clone(), mark_bitmap::plan(eden.clone(), young_start));

    let mut plan = Plan { first_moved: Ref::from_address(unmoved_end) };
    roots.strong(Phase::Update, &mut |slot| plan.visit(slot));
    roots.conditional(Phase::Update, &mut plan);
    roots.weak(Phase::Update, &|object| plan.survivor(object).map(|object| plan.destination(object)));
    pending.iter_mut().for_each(|reference| plan.visit(reference));

    plan.update_fields(OLD_BASE..unmoved_end);
    let mut next = unmoved_end;
    for run in [unmoved_end..old.range().end, eden, survivors].into_iter().flat_map(mark_bitmap::live_runs) {
        slide(run.clone(), next);
        plan.update_fields(next..next + run.len());
        next += run.len();
    }

    old.compacted(unmoved_end, top, poison);
    nursery.evacuated(0, poison);
    nursery.marks.discard();
}

struct Plan {
    /// Objects below this stay where they are. Long-lived data settles there.
    first_moved: Ref,
}

impl Plan {
    #[inline(always)]
    fn destination(&self, object: Ref) -> Ref {
        if object < self.first_moved { object } else { mark_bitmap::destination(object) }
    }

    fn update_fields(&self, addresses: Range<usize>) {
        for object in objects(addresses) {
            object.for_each_slot(|slot| {
                // A page that needs no change is left unwritten: it may be shared with a snapshot's file.
                if slot.get() >= self.first_moved {
                    slot.set(mark_bitmap::destination(slot.get()));
                }
            });
        }
    }
}

impl Tracer for Plan {
    fn survivor(&self, object: Ref) -> Option<Ref> {
        mark_bitmap::survivor(object)
    }

    #[inline]
    fn visit(&mut self, slot: &mut Ref) {
        *slot = self.destination(*slot);
    }
}
