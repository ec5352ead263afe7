//! `Continuation` and `VirtualThread`.

use bridge::{ClassNatives, natives, nothing};
use runtime::{Result, Thread, continuations, monitors};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/vm/ContinuationSupport" { "isSupported0" => |_: &Thread| true }
    "jdk/internal/vm/Continuation" {
        "registerNatives" => nothing,
        "enterSpecial" => continuations::run,
        "doYield" => yield_now,
        "isPinned0" => pinned_reason,
        "pin" => |thread: &Thread| continuations::change_pins(thread, 1),
        "unpin" => |thread: &Thread| continuations::change_pins(thread, -1),
    }
    "java/lang/VirtualThread" {
        "takeVirtualThreadListToUnblock" => monitors::take_unblocked_thread,
        // These tell JVMTI and JFR.
        "registerNatives" | "notifyJvmtiStart" | "notifyJvmtiEnd" | "notifyJvmtiMount" | "notifyJvmtiUnmount"
            | "notifyJvmtiHideFrames" | "notifyJvmtiDisableSuspend" | "postPinnedEvent" => nothing,
    }
};

/// Returns why the continuation cannot yield or, once it runs again, zero.
fn yield_now(thread: &Thread) -> Result<i32> {
    match continuations::yieldable(thread) {
        Ok(continuation) => Err(continuations::yield_continuation(thread, continuation)),
        Err(reason) => Ok(reason as i32),
    }
}

fn pinned_reason(thread: &Thread) -> i32 {
    continuations::yieldable(thread)
        .err()
        .filter(|_| continuations::is_running(thread))
        .map_or(0, |reason| reason as i32)
}
