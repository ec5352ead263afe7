//! The first half of a full collection: finds the live objects.
//!
//! The stack of objects to scan is bounded. One that does not fit is marked, flagged in its header as deferred, and
//! found again by a walk over the marked objects. So marking finishes however little memory is left.

use crate::layout::Kind;
use crate::mark_bitmap;
use crate::object::{AGE_MASK, Ref, objects, slots};
use crate::references::{self, Collector, Discovery};
use crate::roots::{Phase, Roots, Tracer};
use os::prefetch;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

const STACK_LIMIT: usize = 1 << 20;
/// An array's elements are pushed this many bytes at a time, which keeps the stack short.
const SLICE_SIZE: usize = 2048;
/// How many objects are being fetched from memory while one is scanned.
const PREFETCH_DEPTH: usize = 8;
/// An age that no object reaches.
const DEFERRED: u32 = AGE_MASK;

/// Marks every live object in `spaces`, and returns the references to enqueue.
pub(crate) fn mark(spaces: [Range<usize>; 3], discovery: Discovery, roots: &mut impl Roots) -> Vec<Ref> {
    let mut marker =
        Marker { spaces, stack: Vec::new(), slices: Vec::new(), deferred: None, has_marked: false, discovery };
    references::trace(&mut marker, roots)
}

struct Marker {
    spaces: [Range<usize>; 3],
    /// Objects to mark and scan, unless they have been by the time they are popped.
    stack: Vec<Ref>,
    /// Elements of marked arrays that are still to be pushed.
    slices: Vec<Range<usize>>,
    /// The lowest and the highest deferred object.
    deferred: Option<(Ref, Ref)>,
    has_marked: bool,
    discovery: Discovery,
}

impl Marker {
    #[inline(always)]
    fn push(&mut self, object: Ref) {
        if object.is_null() || mark_bitmap::is_marked(object) {
            return;
        }
        if self.stack.len() < self.stack.capacity() { self.stack.push(object) } else { self.grow_or_defer(object) }
    }

    #[cold]
    fn grow_or_defer(&mut self, object: Ref) {
        if self.stack.len() < STACK_LIMIT && self.stack.try_reserve(1).is_ok() {
            return self.stack.push(object);
        }
        mark_bitmap::mark(object, object.size());
        object.status().fetch_or(DEFERRED, Relaxed);
        let (lowest, highest) = self.deferred.unwrap_or((object, object));
        self.deferred = Some((lowest.min(object), highest.max(object)));
    }

    #[inline(always)]
    fn mark_and_scan(&mut self, object: Ref) {
        let layout = object.layout();
        mark_bitmap::mark(object, object.size());
        self.push(Ref::from_bits(layout.holder.load(Relaxed)));
        object.for_each_field(|slot| self.push(slot.get()));
        if layout.kind() == Kind::Instance {
            return;
        }
        if matches!(layout.kind(), Kind::Owner | Kind::Mirror) {
            self.discovery.note_owner(object);
        }
        object.for_each_referent(|slot| {
            let referent = slot.get();
            if !referent.is_null() && !self.is_live(referent) && !self.discovery.discover(object) {
                self.push(referent);
            }
        });
        self.push_slice(object.elements());
    }

    #[inline(always)]
    fn push_slice(&mut self, mut elements: Range<usize>) {
        if elements.len() > SLICE_SIZE && self.slices.try_reserve(1).is_ok() {
            self.slices.push(elements.start + SLICE_SIZE..elements.end);
            elements.end = elements.start + SLICE_SIZE;
        }
        slots(elements).for_each(|slot| self.push(slot.get()));
    }

    /// Objects pass from the stack through a short queue, which gives their headers time to arrive.
    fn empty_stack(&mut self) {
        let mut queue = [Ref::NULL; PREFETCH_DEPTH];
        let (mut queued, mut scanned) = (0, 0);
        loop {
            while queued - scanned < PREFETCH_DEPTH
                && let Some(object) = self.stack.pop()
            {
                prefetch(object.address());
                queue[queued % PREFETCH_DEPTH] = object;
                queued += 1;
            }
            if queued == scanned {
                let Some(elements) = self.slices.pop() else { return };
                self.push_slice(elements);
                continue;
            }
            let object = queue[scanned % PREFETCH_DEPTH];
            scanned += 1;
            if !mark_bitmap::is_marked(object) {
                self.mark_and_scan(object);
            }
        }
    }

    #[cold]
    fn scan_deferred(&mut self, lowest: Ref, highest: Ref) {
        let spaces = self.spaces.clone();
        let parts = spaces.map(|space| space.start.max(lowest.address())..space.end.min(highest.address() + 1));
        for object in parts.into_iter().flat_map(mark_bitmap::live_runs).flat_map(objects) {
            if object.status().load(Relaxed) & AGE_MASK == DEFERRED {
                object.status().fetch_and(!DEFERRED, Relaxed);
                self.mark_and_scan(object);
                self.empty_stack();
            }
        }
    }
}

impl Tracer for Marker {
    fn survivor(&self, object: Ref) -> Option<Ref> {
        mark_bitmap::survivor(object)
    }

    fn visit(&mut self, slot: &mut Ref) {
        if !slot.is_null() && !self.is_live(*slot) {
            self.has_marked = true;
            self.mark_and_scan(*slot);
        }
    }
}

impl Collector for Marker {
    const PHASE: Phase = Phase::Mark;

    fn drain(&mut self) -> bool {
        self.empty_stack();
        while let Some((lowest, highest)) = self.deferred.take() {
            self.scan_deferred(lowest, highest);
        }
        std::mem::take(&mut self.has_marked)
    }

    fn discovery(&mut self) -> &mut Discovery {
        &mut self.discovery
    }
}
