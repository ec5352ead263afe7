//! What a frame stands for: the methods that run in it, and which of its slots hold references.

use classfile::Bci;
use heap::Ref;
use verifier::SlotKind;

use crate::{Body, Code, Fp, Frames, Ip, Location, Method, Object, Resume, Site, Thread, Tier, Value};

/// One frame of a stack. It is good until its thread runs on.
#[derive(Clone, Copy)]
pub struct Frame {
    pub(super) fp: Fp,
    pub(super) ip: Ip,
    pub(super) code: &'static Code,
}

/// A running method, as a stack trace shows it. Inlined methods share a frame.
#[derive(Clone, Copy)]
pub struct Activation {
    /// The method.
    pub method: &'static Method,
    /// The body that it runs, unless it is native.
    pub body: Option<&'static Body>,
    /// Where it is; zero in a native method.
    pub bci: Bci,
    /// The frame that it runs in.
    pub frame: Frame,
    /// Its scope in the frame's code.
    pub scope: u16,
}

/// An [`Activation`] among those of one stopped thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ActivationId(usize, u16);

impl Activation {
    /// The object in a local of a method that is making a call, if the method will read that local again.
    pub fn reference(&self, thread: &Thread, slot: u16) -> Option<Object> {
        let Frame { code, ip, .. } = self.frame;
        let Some(speculation) = &code.speculation else { return self.frame.reference(thread, slot.into()) };
        let mut states = speculation.states_at(code.site_index(ip)?);
        let state = states.find(|state| state.scope == self.scope && state.resume == Resume::In(self.bci))?;
        let &(_, location) = speculation.values_of(state).iter().find(|value| value.0 == slot)?;
        match speculation.locations[usize::from(location)] {
            Location::Reference(slot) => self.frame.reference(thread, slot),
            Location::Object(offset) => code.object_at(offset).get(thread),
            Location::Slot(_) | Location::Constant(_) | Location::Virtual => None,
        }
    }

    /// What tells it from the thread's other activations.
    pub fn id(&self) -> ActivationId {
        ActivationId(self.frame.fp.address(), self.scope)
    }

    /// Whether this is `Continuation.enterSpecial(continuation, isContinue, isVirtualThread)`, above which lie the
    /// frames of that continuation.
    #[inline]
    pub fn enters_continuation(&self) -> bool {
        self.method.is_native() && self.method.name == b"enterSpecial" && self.method.class.loader.is_boot()
    }

    /// Whether the frames above this one are those of a virtual thread.
    #[inline]
    pub fn enters_virtual_thread(&self) -> bool {
        self.enters_continuation() && self.frame.bits(2) as u8 != 0
    }
}

impl Frames {
    /// The running methods, innermost first.
    pub fn activations(self) -> impl Iterator<Item = Activation> {
        self.flat_map(Frame::activations)
    }
}

impl Thread {
    /// The running methods, innermost first, hidden ones included.
    pub fn activations(&self) -> impl Iterator<Item = Activation> + use<> {
        self.frames().activations()
    }

    /// [`Self::activations`] without those of the carrier, if a virtual thread is mounted.
    pub fn own_activations(&self) -> impl Iterator<Item = Activation> + use<> {
        self.activations().take_while(|activation| !activation.enters_virtual_thread())
    }
}

impl Frame {
    /// Where it is.
    #[inline]
    pub fn fp(self) -> Fp {
        self.fp
    }

    /// The start of the step that it stopped at, an address inside the call that it is making, or an address before its
    /// code if it has not started.
    #[inline]
    pub fn ip(self) -> Ip {
        self.ip
    }

    /// What it runs.
    #[inline]
    pub fn code(self) -> &'static Code {
        self.code
    }

    /// The method that was called.
    #[inline]
    pub fn method(self) -> &'static Method {
        self.code.method()
    }

    /// The site at which it stands; `None` in a native method and before the first instruction.
    #[inline]
    pub fn site(self) -> Option<&'static Site> {
        self.code.site_index(self.ip).map(|index| &self.code.sites[index])
    }

    /// The methods that run in this frame, innermost first.
    #[inline]
    pub fn activations(self) -> impl Iterator<Item = Activation> {
        let mut position = Some(self.site().map_or((0, Bci(0)), |site| (site.scope, site.bci)));
        std::iter::from_fn(move || {
            let (index, bci) = position?;
            let scope = self.code.scope_at(index);
            position = scope.caller;
            Some(Activation { method: scope.method, body: scope.body, bci, frame: self, scope: index })
        })
    }

    /// The activation that has entered each of the frame's monitors, from the oldest on, and without end.
    pub(crate) fn monitor_owners(self) -> impl Iterator<Item = ActivationId> {
        let hot = self.code.speculation.as_ref().zip(self.code.site_index(self.ip));
        let states: Vec<_> = hot.into_iter().flat_map(|(speculation, site)| speculation.states_at(site)).collect();
        let counted =
            states.into_iter().rev().flat_map(|state| std::iter::repeat_n(state.scope, state.monitors.into()));
        let innermost = self.site().map_or(0, |site| site.scope);
        counted.chain(std::iter::repeat(innermost)).map(move |scope| ActivationId(self.fp.address(), scope))
    }

    /// Where the frame's own method is.
    pub fn bci(self) -> Bci {
        self.activations().last().map_or(Bci(0), |outermost| outermost.bci)
    }

    /// What each local and each operand of an observed frame is before the instruction at [`Self::bci`]. The operands
    /// start at the slot `max_locals`.
    pub fn slot_kinds(self) -> Option<(Vec<SlotKind>, Vec<SlotKind>)> {
        let return_address = |slot| Some(Bci(self.bits(slot as u32) as u16));
        let kinds = self.code.scope.body?.known_kinds()?.in_frame(self.bci(), return_address)?;
        Some((kinds.locals, kinds.stack))
    }

    /// The object in a slot, unless the slot holds none that will be used.
    pub fn reference(self, thread: &Thread, slot: u32) -> Option<Object> {
        let mut holds_one = false;
        self.for_each_reference_slot(|known| holds_one |= known == slot);
        holds_one.then(|| thread.keep(Ref::from_bits(self.bits(slot) as u32))).flatten()
    }

    /// The value of this kind in a slot. A reference that will not be used is null.
    pub fn value(self, thread: &Thread, slot: u32, kind: classfile::Kind) -> Value {
        match kind {
            classfile::Kind::Reference => self.reference(thread, slot).into(),
            _ => Value::primitive(kind, self.bits(slot)),
        }
    }

    /// Shows each slot of the frame's *stack map* once.
    pub(super) fn for_each_reference_slot(self, visit: impl FnMut(u32)) {
        let code = self.code;
        let Some(site) = self.site() else { return code.links.for_each(code.reference_parameters, visit) };
        let listed = if self.ip == code.ip_at(site.offset) { site.before } else { site.during };
        if code.tier == Tier::Hot {
            return code.links.for_each(listed, visit);
        }
        let stack_map = || {
            let mut slots = self.reference_locals(site.bci);
            code.links.for_each(listed, |slot| slots.push(slot));
            slots.sort_unstable();
            slots.dedup();
            slots.into_boxed_slice()
        };
        if code.scope.body.is_some_and(|body| body.liveness().blocks.has_subroutines()) {
            // What the locals hold depends on the return addresses among them.
            return stack_map().into_iter().for_each(visit);
        }
        code.stack_maps.lock().entry(self.ip).or_insert_with(stack_map).iter().copied().for_each(visit);
    }

    /// The locals of a cold or observed frame that hold references. Only an observer needs those that are dead.
    fn reference_locals(self, bci: Bci) -> Vec<u32> {
        let Some(liveness) = self.code.scope.body.map(Body::liveness) else { return Vec::new() };
        let live =
            || liveness.before(bci).into_iter().filter(|local| local.is_reference).map(|local| u32::from(local.slot));
        let needs_kinds = self.code.tier == Tier::Observed || liveness.blocks.has_subroutines();
        let Some((kinds, _)) = needs_kinds.then(|| self.slot_kinds()).flatten() else { return live().collect() };
        let is_reference = |slot: &u32| kinds[*slot as usize] == SlotKind::Reference;
        if self.code.tier == Tier::Observed {
            (0..kinds.len() as u32).filter(is_reference).collect()
        } else {
            live().filter(is_reference).collect()
        }
    }
}
