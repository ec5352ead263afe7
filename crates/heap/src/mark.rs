//! The first half of a full collection: finds the live objects.

use crate::layout::Kind;
use crate::mark_bitmap;
use crate::object::{Ref, slots};
use crate::references::{self, Collector, Discovery};
use crate::roots::{Phase, Roots, Tracer};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// An array's elements are pushed this many bytes at a time, which keeps the stack short.
const SLICE_SIZE: usize = 2048;

/// Marks every live object, and returns the references to enqueue.
pub(crate) fn mark(discovery: Discovery, roots: &mut impl Roots) -> Vec<Ref> {
    references::trace(&mut Marker { reached: Vec::new(), slices: Vec::new(), has_marked: false, discovery }, roots)
}

struct Marker {
    /// Objects to mark and scan, unless they have been by the time they are popped.
    reached: Vec<Ref>,
    /// Elements of marked arrays that are still to be pushed.
    slices: Vec<Range<usize>>,
    has_marked: bool,
    discovery: Discovery,
}

impl Marker {
    #[inline(always)]
    fn push(&mut self, object: Ref) {
        if !object.is_null() && !mark_bitmap::is_marked(object) {
            self.reached.push(object);
        }
    }

    #[inline(always)]
    fn mark_and_scan(&mut self, object: Ref) {
        if mark_bitmap::is_marked(object) {
            return;
        }
        let layout = object.layout();
        self.push(Ref::from_bits(layout.holder.load(Relaxed)));
        if layout.kind() == Kind::Instance {
            mark_bitmap::mark(object, layout.instance_size());
            object.for_each_field(|slot| self.push(slot.get()));
            return;
        }
        mark_bitmap::mark(object, object.size());
        object.for_each_field(|slot| self.push(slot.get()));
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
        if elements.len() > SLICE_SIZE {
            self.slices.push(elements.start + SLICE_SIZE..elements.end);
            elements.end = elements.start + SLICE_SIZE;
        }
        slots(elements).for_each(|slot| self.push(slot.get()));
    }
}

impl Tracer for Marker {
    fn survivor(&self, object: Ref) -> Option<Ref> {
        (!object.is_null() && mark_bitmap::is_marked(object)).then_some(object)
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
        loop {
            while let Some(object) = self.reached.pop() {
                self.mark_and_scan(object);
            }
            let Some(elements) = self.slices.pop() else { break };
            self.push_slice(elements);
        }
        std::mem::take(&mut self.has_marked)
    }

    fn discovery(&mut self) -> &mut Discovery {
        &mut self.discovery
    }
}
