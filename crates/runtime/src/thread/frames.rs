//! Walking a stack, for stack traces and for the collector.

use classfile::{Bci, Kind};
use heap::Ref;
use verifier::SlotKind;

use super::{Fp, Thread};
use crate::{Code, Ip, Method, Site};

/// One frame of a stack. It is good until its thread runs on.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Its slots.
    pub fp: Fp,
    /// The start of the instruction that it stopped at, an address inside the call that it is making, or an address
    /// before its code if it has not started.
    pub ip: Ip,
    /// What it runs.
    pub code: &'static Code,
}

/// A running method, as a stack trace shows it. Inlined methods share a frame.
#[derive(Clone, Copy)]
pub struct Activation {
    /// The method.
    pub method: &'static Method,
    /// Where it is; zero in a native method.
    pub bci: Bci,
    /// The frame that it runs in.
    pub frame: Frame,
}

impl Activation {
    /// The reference parameter in `slot` of a method that never assigns to it, and that is not inlined.
    pub fn argument(&self, thread: &Thread, slot: u32) -> Option<crate::Object> {
        assert!(self.method == self.frame.code.method, "{} has a frame of its own", self.method);
        thread.handle(Ref::from_bits(self.frame.fp.get(slot) as u32))
    }
}

/// The frames of a stack, innermost first.
#[derive(Clone)]
pub struct Frames {
    fp: Fp,
    ip: Ip,
}

impl Frames {
    pub(super) fn starting_at(fp: Fp, ip: Ip) -> Self {
        Self { fp, ip }
    }

    /// The running methods, innermost first.
    pub fn activations(self) -> impl Iterator<Item = Activation> {
        self.flat_map(Frame::activations)
    }
}

impl Iterator for Frames {
    type Item = Frame;

    #[inline]
    fn next(&mut self) -> Option<Frame> {
        while self.fp != Fp::NONE {
            let (fp, ip, header) = (self.fp, self.ip, self.fp.header());
            self.fp = if header.distance == 0 { Fp::NONE } else { fp.below(header.distance) };
            let Some(code) = header.entry.code() else {
                self.ip = header.return_to;
                continue;
            };
            self.ip = header.return_to.within_call();
            return Some(Frame { fp, ip, code });
        }
        None
    }
}

impl Thread {
    /// The frames of this thread, which is the caller or is stopped.
    pub fn frames(&self) -> Frames {
        Frames::starting_at(self.fp.get(), self.ip.get())
    }

    /// The running methods, innermost first, hidden ones included.
    pub fn activations(&self) -> impl Iterator<Item = Activation> + use<> {
        self.frames().activations()
    }

    /// [`Self::activations`] without those of the carrier, if a virtual thread is mounted.
    pub fn own_activations(&self) -> impl Iterator<Item = Activation> + use<> {
        self.activations().take_while(|activation| !activation.enters_virtual_thread())
    }
}

impl Activation {
    /// Whether this is `Continuation.enterSpecial(continuation, isContinue, isVirtualThread)`, above which lie the
    /// frames of that continuation.
    #[inline]
    pub fn enters_continuation(&self) -> bool {
        self.method.is_native() && self.method.name == b"enterSpecial" && self.method.class.loader.is_boot()
    }

    /// Whether the frames above this one are those of a virtual thread.
    #[inline]
    pub fn enters_virtual_thread(&self) -> bool {
        self.enters_continuation() && self.frame.fp.get(2) as u8 != 0
    }
}

impl Frame {
    /// The site at which the frame stands; `None` in a native method and before the first instruction.
    #[inline]
    pub fn site(self) -> Option<&'static Site> {
        self.code.site_at(self.ip)
    }

    /// The methods that run in this frame, innermost first.
    #[inline]
    pub fn activations(self) -> impl Iterator<Item = Activation> {
        let innermost = self.site().map_or((0, Bci(0)), |site| (site.scope, site.bci));
        let scope = move |index: u8| self.code.scopes[usize::from(index)];
        std::iter::successors(Some(innermost), move |&(index, _)| scope(index).caller)
            .map(move |(index, bci)| Activation { method: scope(index).method, bci, frame: self })
    }

    /// Where the frame's own method is.
    pub fn bci(self) -> Bci {
        self.activations().last().map_or(Bci(0), |outermost| outermost.bci)
    }

    /// What each local and each operand of the frame's own method is before the instruction at [`Self::bci`].
    /// The operands start at the slot `max_locals`. Only an observed frame has all of them written.
    pub fn slot_kinds(self) -> Option<(Vec<SlotKind>, Vec<SlotKind>)> {
        self.code.method.slot_kinds_at(self.bci(), self.fp)
    }

    /// Shows the collector the frame's references, and what keeps its class loaded.
    pub(super) fn visit_references(self, visit: &mut dyn FnMut(&mut Ref)) {
        let class = self.code.method.class;
        if !class.is_permanent() {
            visit(&mut class.holder().raw());
        }
        let mut visit_slots = |slots: &[u32]| {
            for &slot in slots {
                let mut reference = Ref::from_bits(self.fp.get(slot) as u32);
                visit(&mut reference);
                self.fp.set(slot, reference.bits().into());
            }
        };
        if self.code.method.has_subroutines() {
            // What the slots hold depends on the return addresses among them.
            return visit_slots(&self.reference_slots());
        }
        visit_slots(self.code.stack_maps.lock().entry(self.ip).or_insert_with(|| self.reference_slots()));
    }

    /// The frame's stack map.
    fn reference_slots(self) -> Box<[u32]> {
        let Some(site) = self.site() else {
            let parameters = self.code.method.parameter_slots_and_kinds();
            return parameters.filter(|&(_, kind)| kind == Kind::Reference).map(|(slot, _)| slot).collect();
        };
        let own_locals = self.code.method.max_locals();
        let is_written = |slot: &u32| {
            slot.checked_sub(own_locals)
                .and_then(|bit| site.unwritten.checked_shr(bit))
                .is_none_or(|bits| bits & 1 == 0)
        };
        let mut slots = Vec::new();
        let mut passed_on = if self.ip == self.code.ip_at(site.offset) { 0 } else { site.arguments };
        let mut position = Some((site.scope, site.bci));
        while let Some((index, bci)) = position {
            let scope = self.code.scopes[usize::from(index)];
            let (locals, stack) = scope.method.slot_kinds_at(bci, self.fp).expect("running code has a type flow");
            let kept = &stack[..stack.len() - usize::from(passed_on)];
            let kinds = (scope.base..).zip(&locals).chain((scope.base + scope.method.max_locals()..).zip(kept));
            slots.extend(
                kinds.filter(|(_, kind)| **kind == SlotKind::Reference).map(|(slot, _)| slot).filter(is_written),
            );
            passed_on = scope.method.parameter_slots;
            position = scope.caller;
        }
        slots.into()
    }
}
