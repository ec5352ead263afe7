//! The driver's hands on a thread's frames.
//!
//! The handlers trust each frame to be as its code expects where it stands. Only the driver can make a [`Stack`], and it
//! keeps that true: each address and slot that it passes here comes from the top frame's own steps, marks or states.

use classfile::Kind;
use heap::Ref;
use runtime::{Boundary, Code, Fp, Frame, FrameHeader, HEADER_SLOTS, Ip, Object, Thread, Value};
use steps::{Exit, Form, Slot};

/// The stack of the calling thread, while no handler runs.
#[derive(Clone, Copy)]
pub(super) struct Stack<'t> {
    pub thread: &'t Thread,
}

impl<'t> Stack<'t> {
    pub(super) fn of(thread: &'t Thread) -> Self {
        Self { thread }
    }

    fn fp(self) -> Fp {
        self.thread.position().0
    }

    /// Runs the handlers, the first step in the form `first` if that is given.
    #[inline(always)]
    pub(super) fn run(self, first: Option<Form>) -> Exit {
        // SAFETY: the driver has left the thread at a step, and only verified classes are linked.
        unsafe { steps::run(self.thread, first) }
    }

    #[inline]
    pub(super) fn top(self) -> Frame {
        self.thread.frames().next().expect("a step has stopped")
    }

    /// Whether the frames above `boundary` have all gone.
    pub(super) fn is_at(self, boundary: &Boundary) -> bool {
        self.fp() == boundary.fp()
    }

    /// What the method that was called from `boundary` has returned.
    pub(super) fn result_in(self, boundary: &Boundary) -> u64 {
        // SAFETY: a boundary frame has that slot.
        unsafe { boundary.fp().get(0) }
    }

    /// The receiver in a frame that has no code yet.
    pub(super) fn first_argument(self) -> Object {
        // SAFETY: the call has put it there.
        self.object(Ref::from_bits(unsafe { self.fp().get(0) } as u32))
    }

    /// A reference that the step which has just stopped has checked for null.
    #[inline]
    pub(super) fn object(self, reference: Ref) -> Object {
        self.value(Some(Kind::Reference), reference.bits().into()).object().expect("the step has checked for null")
    }

    /// What has just been read from the top frame.
    #[inline]
    pub(super) fn value(self, kind: Option<Kind>, bits: u64) -> Value {
        // SAFETY: see above.
        unsafe { Value::from_bits(self.thread, kind, bits) }
    }

    /// The slot for the result of the top frame's call that returns to `next`: that step's last word.
    pub(super) fn result_slot(self, next: Ip) -> Slot {
        let code = self.top().code();
        Slot(code.words()[code.offset_of(next) as usize - 1].load(std::sync::atomic::Ordering::Relaxed))
    }

    /// Makes the top frame stand somewhere else in its code.
    #[inline]
    pub(super) fn jump(self, ip: Ip) {
        // SAFETY: see above.
        unsafe { self.thread.set_position(self.fp(), ip) }
    }

    #[inline]
    pub(super) fn write(self, slot: Slot, bits: u64) {
        // SAFETY: see above.
        unsafe { self.fp().set(slot.0, bits) }
    }

    /// Writes a slot, and the accumulators.
    #[inline]
    pub(super) fn write_result(self, slot: Slot, bits: u64) {
        self.write(slot, bits);
        steps::set_accumulators(self.thread, bits);
    }

    /// Makes the top frame one of `code`, with the slots that it has.
    #[inline]
    pub(super) fn switch_code(self, code: &Code, ip: Ip) {
        // SAFETY: see above.
        unsafe { self.fp().set_header(FrameHeader { entry: code.entry(), ..self.fp().header() }) };
        self.jump(ip);
    }

    /// Pushes the frame that Rust code calls, which has its arguments but no code yet.
    pub(super) fn push_first_frame(self, boundary: &Boundary) {
        self.push_at(boundary.fp(), Boundary::DISTANCE, steps::halt());
    }

    /// Pushes a frame that has no code yet, above all slots of the top frame, which goes on at `return_to`.
    pub(super) fn push(self, return_to: Ip) {
        self.push_at(self.fp(), self.top().code().frame_slots + HEADER_SLOTS, return_to);
    }

    fn push_at(self, caller: Fp, distance: u32, return_to: Ip) {
        let fp = caller.above(distance);
        // SAFETY: the stack's margin has room for a first frame, and for all that take the place of a hot one.
        unsafe {
            fp.set_header(FrameHeader { return_to, entry: Ip::NONE, distance });
            self.thread.set_position(fp, Ip::NONE);
        }
    }

    /// Makes the caller of the top frame the top frame, still in its call.
    pub(super) fn pop(self) {
        // SAFETY: the header leads to the caller.
        unsafe {
            let header = self.fp().header();
            self.thread.set_position(self.fp().below(header.distance), header.return_to.within_call());
        }
    }
}
