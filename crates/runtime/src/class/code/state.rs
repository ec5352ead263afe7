//! What hot code records so that its frames can become plain ones again.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use classfile::Bci;

use crate::{Assumption, Class, Field, Scope};

/// Where a frame gets into some hot code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// When the method is called.
    Call,
    /// At a loop, from a cold frame that holds so many monitors. This is known as on-stack replacement.
    Loop {
        /// The loop's first instruction.
        bci: Bci,
        /// The count of monitors.
        monitors: u16,
    },
}

/// Where a plain frame goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// Before this instruction. Whatever hot code has done since, it can be done again unnoticed.
    At(Bci),
    /// Inside this one, which has taken its operands. It is still to return or to throw.
    In(Bci),
}

/// Where hot code keeps a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In a slot of its frame.
    Slot(u32),
    /// Likewise, and it is a reference.
    Reference(u32),
    /// Nowhere: it is a primitive with these bits, or null.
    Constant(i64),
    /// In the word of the code at this offset.
    Object(u32),
    /// Nowhere: it is an object that was never made, which is among the innermost state's [`FrameState::objects`].
    Virtual,
}

/// The locals and the operands of one method, at one place in hot code.
#[derive(Clone, Debug)]
pub struct FrameState {
    /// The method's [scope](crate::Code::scope_at).
    pub scope: u16,
    /// Where it goes on.
    pub resume: Resume,
    /// How many monitors it holds.
    pub monitors: u16,
    /// The state of the method that it was inlined into.
    pub caller: Option<u32>,
    /// Its part of [`Speculation::values`]. A local that is not there will not be read again.
    pub values: Range<u32>,
    /// Its part of [`Speculation::virtual_objects`], which also serves its callers.
    pub objects: Range<u32>,
}

/// An object whose fields hot code keeps in slots.
pub struct VirtualObject {
    /// The position in [`Speculation::locations`] that stands for it.
    pub location: u16,
    /// Its class.
    pub class: &'static Class,
    /// The fields that have been written, each with the position of its value.
    pub fields: Box<[(&'static Field, u16)]>,
}

/// An exception handler that hot code has for one site.
#[derive(Clone, Copy)]
pub struct Catch {
    /// The position of the site.
    pub site: u32,
    /// The scope of the handler.
    pub scope: u16,
    /// Its first instruction.
    pub handler: Bci,
    /// The slot for the exception.
    pub slot: u32,
    /// Where to go on.
    pub offset: u32,
}

/// What hot code has besides its sites.
pub struct Speculation {
    /// Where frames get into it.
    pub start: Start,
    /// The method itself, and then those that were inlined.
    pub scopes: Box<[Scope]>,
    /// For each site, the position of the innermost state with which a frame can leave there.
    pub site_states: Box<[Option<u32>]>,
    /// The states.
    pub states: Box<[FrameState]>,
    /// Slots of plain frames, each with the position of its value's location.
    pub values: Box<[(u16, u16)]>,
    /// The locations.
    pub locations: Box<[Location]>,
    /// The objects that states describe.
    pub virtual_objects: Box<[VirtualObject]>,
    /// In order of their sites.
    pub catches: Box<[Catch]>,
    /// Whether any of its methods has an exception handler or holds a monitor.
    pub catches_or_locks: bool,
    /// The offsets that its calls return to.
    pub return_offsets: Box<[u32]>,
    /// The offsets of the words that hold objects.
    pub objects: Box<[u32]>,
    /// What it takes for granted.
    pub assumptions: Box<[Assumption]>,
    /// How many more frames may leave it before better code is wanted.
    pub tolerance: AtomicU32,
}

impl Speculation {
    /// The states at a site, innermost first.
    pub fn states_at(&self, site: usize) -> impl Iterator<Item = &FrameState> {
        let state = |position: u32| &self.states[position as usize];
        std::iter::successors(self.site_states[site].map(state), move |inner| inner.caller.map(state))
    }

    /// Each slot of a plain frame that a state gives a value, with the position of that value's location.
    pub fn values_of(&self, state: &FrameState) -> &[(u16, u16)] {
        &self.values[state.values.start as usize..state.values.end as usize]
    }

    /// The objects that a state describes.
    pub fn objects_of(&self, state: &FrameState) -> &[VirtualObject] {
        &self.virtual_objects[state.objects.start as usize..state.objects.end as usize]
    }
}
