//! Lowering calls.

use classfile::{Instruction, InvokeKind};
use runtime::{Dispatch, HEADER_SLOTS, MarkKind, Tier};
use steps::{Call, Callee, CheckReceiver, ClassRef, Counters, Input, Inputs, NoteReceiver, Output, Rooted, Slot};

use super::Lowering;
use super::stack::Place;
use crate::constants::Appendix;

impl Lowering<'_> {
    /// The slots that really hold the top `count` slots' values.
    pub(super) fn arguments(&mut self, count: usize) -> Inputs {
        self.write_out_constants(count);
        Inputs((self.stack.top() - count as u32..self.stack.top()).map(|slot| self.stack.input(slot)).collect())
    }

    /// Any invoke instruction. One that the library has yet to link is two placeholders: for the appendix, and the call.
    pub(super) fn invoke(&mut self, instruction: Instruction<'static>) {
        let invocation = self.constants.invocation(self.bci, instruction).expect("it is an invoke instruction");
        let is_ready =
            |dispatch: &Dispatch| !matches!(dispatch, Dispatch::Static(method) if !method.class.is_initialized());
        let dispatch = invocation.dispatch.filter(is_ready);
        self.flush_below(invocation.argument_slots);
        let mut arguments = self.arguments(invocation.argument_slots);

        let selects = match dispatch {
            Some(dispatch) => matches!(dispatch, Dispatch::Virtual(..) | Dispatch::Interface(_)),
            None => matches!(instruction, Instruction::Invoke(InvokeKind::Virtual | InvokeKind::Interface, _)),
        };
        if let (true, Tier::Cold, Some(&Input::Slot(receiver))) = (selects, self.tier, arguments.0.first()) {
            self.out.emit(&NoteReceiver { receiver, classes: Counters::default() });
            self.mark_counters(MarkKind::Receivers);
        }
        if self.constants.checks_receiver(instruction) {
            self.site();
            self.out.emit(&CheckReceiver {
                interface: ClassRef::of(self.constants.method.class),
                receiver: arguments.0[0],
            });
        }
        let first_free = self.stack.top();
        let before = self.stack.references();
        let appendix = match invocation.appendix {
            Appendix::None => None,
            Appendix::Unlinked => Some(Rooted::UNRESOLVED),
            Appendix::Object(root) => Some(Rooted::of(root)),
        };
        if let Some(root) = appendix {
            let step = steps::Move { value: Input::Rooted(root), to: Slot(first_free) };
            arguments.0.push(Input::Slot(step.to));
            self.site();
            if dispatch.is_some() { self.out.emit(&step) } else { self.out.emit_placeholder(&step) }
        }

        self.stack.pop(invocation.argument_slots);
        self.site();
        self.sites.last_mut().expect("it was just added").before = before;
        let frame = Slot(first_free + u32::from(appendix.is_some()) + HEADER_SLOTS);
        let call = Call { callee: Callee(dispatch), frame, arguments, result: Output::Keep(Slot(self.stack.top())) };
        if dispatch.is_some() {
            self.out.emit(&call)
        } else {
            self.out.emit_placeholder(&call)
        }
        self.mark(MarkKind::After);
        if let Some(result) = invocation.result {
            self.push(result.kind(), Place::Written);
        }
        self.wants_entry = true;
    }
}
