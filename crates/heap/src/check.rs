//! The heap checker, which finds missed roots and barriers near where they happened.

use crate::addresses::EDEN_BASE;
use crate::object::{Ref, first_object};
use crate::roots::{Phase, Roots, Tracer};
use crate::{Layout, cards, metaspace};
use std::cell::RefCell;
use std::fmt;
use std::ops::Range;

/// What [`Heap::check`](crate::Heap::check) found wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corruption {
    /// The object's layout is not in the metaspace, or its size is impossible.
    Header(Ref),
    /// A root holds this, which is not an object.
    Root(Ref),
    /// The object's field at this offset holds the second reference, which is not an object.
    Field(Ref, usize, Ref),
    /// The old object's field at this offset points at a young object, and its card is clean.
    CleanCard(Ref, usize),
}

impl fmt::Display for Corruption {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Header(object) => write!(formatter, "the object at {object:?} has a broken header"),
            Self::Root(target) => write!(formatter, "a root holds {target:?}, which is not an object"),
            Self::Field(object, offset, target) => {
                write!(formatter, "offset {offset} of {object:?} holds {target:?}, which is not an object")
            }
            Self::CleanCard(object, offset) => {
                write!(formatter, "offset {offset} of {object:?} was written without the barrier")
            }
        }
    }
}

impl std::error::Error for Corruption {}

/// Checks the objects in `spaces`, which are in address order, and the roots.
pub(crate) fn check(spaces: [Range<usize>; 3], roots: &mut impl Roots) -> Result<(), Corruption> {
    let mut checker = Checker { objects: parse(spaces)?, first_fault: RefCell::new(None) };
    for &object in &checker.objects {
        object.for_each_reference(|offset, target| {
            let slot = object.address() + offset;
            if !checker.is_sound(target) {
                checker.report(Corruption::Field(object, offset, target));
            } else if slot < EDEN_BASE && target.is_young() && !cards::is_dirty(slot) {
                checker.report(Corruption::CleanCard(object, offset));
            }
        });
    }
    roots.strong(Phase::Mark, &mut |slot| checker.visit(slot));
    roots.conditional(Phase::Mark, &mut checker);
    roots.weak(Phase::Minor, &|object| checker.survivor(object));
    checker.first_fault.into_inner().map_or(Ok(()), Err)
}

/// Lists the objects, trusting no header.
fn parse(spaces: [Range<usize>; 3]) -> Result<Vec<Ref>, Corruption> {
    let (metaspace, mut objects) = (metaspace::used(), Vec::new());
    for mut space in spaces {
        while let Some(object) = first_object(space.clone()) {
            let layout = object.layout_address() as usize;
            if !metaspace.contains(&layout) || !layout.is_multiple_of(align_of::<Layout>()) {
                return Err(Corruption::Header(object));
            }
            space.start = object.address() + object.size();
            if space.start > space.end || space.start == object.address() || object.elements().end > space.start {
                return Err(Corruption::Header(object));
            }
            objects.push(object);
        }
    }
    Ok(objects)
}

struct Checker {
    /// Sorted.
    objects: Vec<Ref>,
    first_fault: RefCell<Option<Corruption>>,
}

impl Checker {
    fn is_sound(&self, target: Ref) -> bool {
        target.is_null() || self.objects.binary_search(&target).is_ok()
    }

    fn report(&self, fault: Corruption) {
        self.first_fault.borrow_mut().get_or_insert(fault);
    }
}

impl Tracer for Checker {
    fn survivor(&self, object: Ref) -> Option<Ref> {
        if !self.is_sound(object) {
            self.report(Corruption::Root(object));
        }
        (!object.is_null()).then_some(object)
    }

    fn visit(&mut self, slot: &mut Ref) {
        self.survivor(*slot);
    }
}
