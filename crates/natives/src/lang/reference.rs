//! `java.lang.ref`. The collector finds the references to clear, and the library's own threads enqueue them.

use bridge::{ClassNatives, natives, nothing};
use runtime::{Object, Thread, collector, vm};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/ref/Reference" {
        "getAndClearReferencePendingList" => collector::take_pending_references,
        "hasReferencePendingList" => collector::has_pending_references,
        "waitForReferencePendingList" => collector::wait_for_pending_references,
        "refersTo0" => refers_to,
        "clear0" => clear,
    }
    "java/lang/ref/PhantomReference" { "refersTo0" => refers_to, "clear0" => clear }
    "java/lang/ref/Finalizer" {
        "isFinalizationEnabled" => |_: &Thread| vm().options.finalization,
        "reportComplete" => nothing,
    }
};

fn refers_to(thread: &Thread, reference: Object, object: Option<Object>) -> bool {
    reference.get_object(thread, vm().known().reference_referent) == object
}

fn clear(_: &Thread, reference: Object) {
    reference.set_object(vm().known().reference_referent, None);
}
