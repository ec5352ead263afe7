//! What kind of value each slot holds before each instruction: for the collector and the tracer.

use std::collections::BTreeMap;

use classfile::{Bci, ClassFile, Member};

use crate::VerifyError;
use crate::flow::{Driver, Flow};
use crate::frame::{Saved, Store};
use crate::subroutine::SlotSet;
use crate::types::Type;

/// What one slot of a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    /// Nothing yet, or different kinds on different paths. The code never reads it.
    Unusable,
    /// An `int`, `boolean`, `byte`, `char` or `short`.
    Int,
    /// A `float`.
    Float,
    /// A `long`, which also takes the next slot.
    Long,
    /// A `double`, which also takes the next slot.
    Double,
    /// The slot after a `long` or a `double`.
    SecondHalf,
    /// An object, initialised or not, an array, or null.
    Reference,
    /// What `jsr` pushed.
    ReturnAddress,
}

impl From<Type> for SlotKind {
    fn from(it: Type) -> Self {
        match it {
            Type::TOP => Self::Unusable,
            Type::INT => Self::Int,
            Type::FLOAT => Self::Float,
            Type::LONG => Self::Long,
            Type::DOUBLE => Self::Double,
            Type::SECOND_HALF => Self::SecondHalf,
            _ if it.is_reference() => Self::Reference,
            _ => Self::ReturnAddress,
        }
    }
}

/// The kinds in a frame, one for each slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameKinds {
    /// All `max_locals` locals.
    pub locals: Vec<SlotKind>,
    /// The operand stack, from the bottom.
    pub stack: Vec<SlotKind>,
}

/// The kinds of the slots throughout a method.
pub struct SlotKinds {
    store: Store,
    frames: Vec<Option<Saved>>,
    /// Each `jsr`, by the instruction after it.
    call_sites: BTreeMap<Bci, Bci>,
}

/// Infers the kinds of a method's slots. It loads no class, ignores the `StackMapTable`, and checks only what it
/// needs: it fails on malformed code, or a stack that overflows, underflows or differs in depth where paths meet.
pub fn slot_kinds<'a>(class: &'a ClassFile<'a>, method: &Member<'a>) -> Result<SlotKinds, VerifyError> {
    let mut flow = Flow::new(class, None, Driver::Inference)?;
    flow.analyse(method)?;
    flow.record_inferred_types().map_err(|fault| flow.report(method, fault))?;
    let call_sites = flow.calls.into_values().flat_map(|calls| calls.sites).collect();
    Ok(SlotKinds { store: flow.frame.store, frames: flow.recorded, call_sites })
}

impl SlotKinds {
    /// The kinds before an instruction, on every path to it; `None` if no path leads there.
    ///
    /// Inside a subroutine this is not enough for a collector, which must use [`Self::in_frame`].
    pub fn at(&self, bci: Bci) -> Option<FrameKinds> {
        self.in_frame(bci, |_| None)
    }

    /// The depth of the operand stack before an instruction, in slots.
    pub fn stack_depth(&self, bci: Bci) -> Option<usize> {
        self.frame(bci).map(|frame| frame.depth.into())
    }

    /// The kinds before an instruction in one running frame.
    ///
    /// A local that a subroutine leaves alone may hold a reference for one caller and an int for another, so the
    /// answer depends on who called. `return_address` reads it from a slot that holds one: the [`Bci`] after the
    /// `jsr`. It numbers the locals from zero and the stack from `max_locals`. Outside subroutines it is not called.
    pub fn in_frame(&self, bci: Bci, mut return_address: impl FnMut(usize) -> Option<Bci>) -> Option<FrameKinds> {
        let frame = self.frame(bci)?;
        let (mut locals, stack) = (self.store.locals(frame), self.store.stack(frame));
        let mut active = self.store.subroutines.get(frame.subroutines);
        let mut touched = SlotSet::default();
        // Each round steps out of one subroutine.
        for _ in 0..self.call_sites.len() {
            let Some((innermost, outer)) = active.split_last() else { break };
            active = outer;
            // A subroutine that has lost its return address never returns, so its caller's locals are dead.
            let slot = locals.iter().chain(&stack).position(|it| it.subroutine() == Some(innermost.entry));
            let site = slot.and_then(&mut return_address).and_then(|next| self.call_sites.get(&next));
            let Some(caller) = site.and_then(|&site| self.frame(site)) else { continue };
            touched.add_all(&innermost.touched);
            for (slot, local) in locals.iter_mut().enumerate().filter(|&(slot, _)| !touched.contains(slot)) {
                if *local == Type::TOP {
                    *local = self.store.local(caller, slot);
                }
            }
            active = self.store.subroutines.get(caller.subroutines);
        }
        let kinds = |types: Vec<Type>| types.into_iter().map(SlotKind::from).collect();
        Some(FrameKinds { locals: kinds(locals), stack: kinds(stack) })
    }

    fn frame(&self, bci: Bci) -> Option<Saved> {
        *self.frames.get(bci.index())?
    }
}
