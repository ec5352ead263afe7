//! What a method's code does before its bytecode.

use classfile::Kind;
use runtime::{Method, SlotLinks, SlotSet, vm};
use steps::intrinsics::{self, Intrinsic, Substitute};
use steps::{Assembler, Binary, Input, MonitorEnter, Move, Output, Return, ReturnValue, Rooted, Routine, Slot, Unary};

/// The slots of the arguments that are references.
pub(crate) fn reference_parameters(method: &Method, links: &mut SlotLinks) -> SlotSet {
    let references = method.parameter_slots_and_kinds().filter(|&(_, kind)| kind == Kind::Reference);
    references.fold(SlotSet::default(), |set, (slot, _)| links.with(set, slot))
}

pub(crate) fn routine_of(method: &'static Method) -> Option<runtime::Routine> {
    (method.class.loader.is_privileged() && !method.is_native()).then(|| vm().hooks.platform.routine(method)).flatten()
}

/// Starts a method with its intrinsic and its routine, if it has those. Says whether its own body is still needed.
pub(crate) fn substitute(out: &mut Assembler, method: &'static Method) -> bool {
    let spare = Slot(method.parameter_slots.into());
    if let Some(substitute) = intrinsics::find(method) {
        let (declined, result) = (out.new_label(), Output::Keep(spare));
        let mut arguments = method.parameter_slots_and_kinds().map(|(slot, _)| Input::Slot(Slot(slot)));
        let mut next = || arguments.next().expect("the method has the operation's operands");
        match substitute {
            Substitute::Unary(conversion) => out.emit(&Unary { conversion, value: next(), result }),
            Substitute::Binary(operation) => out.emit(&Binary { operation, left: next(), right: next(), result }),
            Substitute::Function(function) => {
                out.emit(&Intrinsic { function, arguments: function.arguments(arguments), declined, result });
            }
        }
        return_from(out, method, spare);
        out.place(declined);
        if !matches!(substitute, Substitute::Function(function) if function.can_decline()) {
            return false;
        }
    }
    if let Some(routine) = routine_of(method) {
        let declined = out.new_label();
        out.emit(&Routine::new(routine, declined, spare));
        return_from(out, method, spare);
        out.place(declined);
    }
    true
}

/// Enters the monitor of a synchronized method (JVMS §2.11.10).
pub(super) fn lock(out: &mut Assembler, method: &Method, spare: Slot) {
    if !method.is_synchronized() {
        return;
    }
    if method.is_static() {
        out.emit(&Move { value: Input::Rooted(Rooted::of(method.class.mirror_root())), to: spare });
    }
    out.emit(&MonitorEnter { object: Input::Slot(if method.is_static() { spare } else { Slot(0) }) });
}

/// Returns what is in `result`, if the method returns anything.
pub(super) fn return_from(out: &mut Assembler, method: &Method, result: Slot) {
    match method.result {
        Some(element) => out.emit(&ReturnValue { kind: element.kind(), value: Input::Slot(result) }),
        None => out.emit(&Return {}),
    }
}
