//! The minor collection: copies the live young objects out of eden and the occupied survivor space.
//!
//! The abandoned original of a copied object holds the forwarding address, and the link in the list of copies whose
//! fields are still to be scanned. So the collection needs no memory of its own, and it works roughly depth first,
//! which leaves children near their parents.

use crate::addresses::{CARD_SIZE, OLD_BASE, SURVIVOR_SPAN};
use crate::cards;
use crate::layout::Kind;
use crate::nursery::Nursery;
use crate::object::{AGE_MASK, AGE_SHIFT, Ref, Slot, objects, slots};
use crate::old_space::OldSpace;
use crate::references::{self, Collector, Discovery};
use crate::roots::{Phase, Roots, Tracer};
use os::prefetch;
use std::hint::select_unpredictable;
use std::ops::Range;

/// How many bytes of an array's elements are prefetched together.
const BATCH_SIZE: usize = 256;

pub(crate) struct Outcome {
    pub pending: Vec<Ref>,
    /// The bytes copied to the survivor space.
    pub survived: usize,
    /// Whether they fill over half of it.
    pub is_crowded: bool,
}

/// Objects that have survived `tenuring_age` collections go to the old space, which has room for all.
pub(crate) fn collect(
    nursery: &mut Nursery,
    old: &mut OldSpace,
    tenuring_age: u32,
    discovery: Discovery,
    roots: &mut impl Roots,
) -> Outcome {
    let to_space = nursery.prepare_to_space();
    let mut copier = Copier {
        to_base: to_space.start,
        to_free: to_space.clone(),
        old_top: old.range().end,
        tenuring_age: tenuring_age << AGE_SHIFT,
        unscanned: Ref::NULL,
        has_copied: false,
        discovery,
    };
    copier.scan_dirty_cards(old);
    let pending = references::trace(&mut copier, roots);
    roots.weak(Phase::Minor, &|object| copier.survivor(object));
    old.set_top(copier.old_top);
    let survived = copier.to_free.start - to_space.start;
    Outcome { pending, survived, is_crowded: survived > to_space.len() / 2 }
}

struct Copier {
    to_base: usize,
    to_free: Range<usize>,
    old_top: usize,
    /// Shifted as in the status word.
    tenuring_age: u32,
    /// The original of the latest copy that is still to be scanned.
    unscanned: Ref,
    has_copied: bool,
    discovery: Discovery,
}

impl Copier {
    /// Treats what old objects point at as roots. Their referents are roots too, as on HotSpot: an old `Reference`
    /// may be dead, and must not be enqueued then.
    fn scan_dirty_cards(&mut self, old: &mut OldSpace) {
        let (mut next, end) = (OLD_BASE, old.range().end);
        while let Some(run) = cards::take_dirty_run(next..end) {
            for object in objects(old.object_covering(run.start)..run.end) {
                object.for_each_field(|slot| self.update(slot));
                object.for_each_referent(|slot| self.update(slot));
                let elements = object.elements();
                for batch in batches(elements.start.max(run.start)..elements.end.min(run.end)) {
                    self.update_batch(batch);
                    // Scanning the copies now finds them and their originals still in the cache.
                    self.drain();
                }
            }
            next = run.end.next_multiple_of(CARD_SIZE);
        }
        if self.old_top != end {
            // An object was promoted to there. Cleaning the card that it shares may have undone its barrier.
            cards::dirty(end);
        }
    }

    /// The elements of an array often point all over the nursery. Prefetching lets those cache misses overlap.
    fn update_batch(&mut self, elements: Range<usize>) {
        for slot in slots(elements.clone()) {
            prefetch(select_unpredictable(slot.get().is_young(), slot.get().address(), slot.address()));
        }
        slots(elements).for_each(|slot| self.update(slot));
    }

    #[inline(always)]
    fn update(&mut self, slot: Slot) {
        let object = slot.get();
        if object.is_young() {
            slot.set(self.evacuate(object));
        }
    }

    #[inline(always)]
    fn evacuate(&mut self, young: Ref) -> Ref {
        self.copy_of(young).unwrap_or_else(|| self.copy(young))
    }

    #[inline(always)]
    fn copy_of(&self, young: Ref) -> Option<Ref> {
        if young.address().wrapping_sub(self.to_base) < SURVIVOR_SPAN {
            return Some(young);
        }
        young.is_forwarded().then(|| young.forwardee())
    }

    #[inline(always)]
    fn copy(&mut self, original: Ref) -> Ref {
        let (layout, size) = (original.layout(), original.size());
        let mut status = original.quiet_status();
        let top = if status & AGE_MASK < self.tenuring_age && self.to_free.start + size <= self.to_free.end {
            status += 1 << AGE_SHIFT;
            &mut self.to_free.start
        } else {
            &mut self.old_top
        };
        let copy = Ref::from_address(*top);
        *top += size;
        let has_slots = !layout.references().is_empty()
            || matches!(layout.kind(), Kind::ReferenceArray | Kind::Mirror | Kind::Reference(..));
        original.move_to(copy, size, status);
        if has_slots {
            original.link().set(self.unscanned);
            self.unscanned = original;
        }
        copy
    }

    #[inline(always)]
    fn scan(&mut self, copy: Ref) {
        if copy.layout().kind() == Kind::Instance {
            copy.for_each_field(|slot| self.update(slot));
        } else {
            self.scan_special(copy);
        }
    }

    #[inline(never)]
    fn scan_special(&mut self, copy: Ref) {
        if copy.layout().kind() == Kind::Owner {
            self.discovery.note_owner(copy);
        }
        copy.for_each_referent(|slot| {
            if slot.get().is_null() || self.is_live(slot.get()) || !self.discovery.discover(copy) {
                self.update(slot);
            }
        });
        copy.for_each_field(|slot| self.update(slot));
        batches(copy.elements()).for_each(|batch| self.update_batch(batch));
    }
}

fn batches(elements: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    elements.clone().step_by(BATCH_SIZE).map(move |start| start..elements.end.min(start + BATCH_SIZE))
}

impl Tracer for Copier {
    fn survivor(&self, object: Ref) -> Option<Ref> {
        if object.is_young() { self.copy_of(object) } else { (!object.is_null()).then_some(object) }
    }

    #[inline]
    fn visit(&mut self, slot: &mut Ref) {
        if slot.is_young() {
            self.has_copied |= !self.is_live(*slot);
            *slot = self.evacuate(*slot);
        }
    }
}

impl Collector for Copier {
    const PHASE: Phase = Phase::Minor;

    fn drain(&mut self) -> bool {
        while !self.unscanned.is_null() {
            let original = self.unscanned;
            self.unscanned = original.link().get();
            self.scan(original.forwardee());
        }
        std::mem::take(&mut self.has_copied)
    }

    fn discovery(&mut self) -> &mut Discovery {
        &mut self.discovery
    }
}
