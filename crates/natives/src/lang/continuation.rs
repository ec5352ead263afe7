//! `Continuation` and `VirtualThread`.

use bridge::{ClassNatives, natives, nothing};
use runtime::{Result, Thread};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/vm/ContinuationSupport" { "isSupported0" => |_: &Thread| true }
    "jdk/internal/vm/Continuation" {
        "registerNatives" => nothing,
        "enterSpecial" => Thread::run_continuation,
        "doYield" => yield_now,
        "isPinned0" => pinned_reason,
        "pin" => |thread: &Thread| thread.change_pins(1),
        "unpin" => |thread: &Thread| thread.change_pins(-1),
    }
    "java/lang/VirtualThread" {
        "takeVirtualThreadListToUnblock" => Thread::take_unblocked_thread,
        // These tell JVMTI and JFR.
        "registerNatives" | "notifyJvmtiStart" | "notifyJvmtiEnd" | "notifyJvmtiMount" | "notifyJvmtiUnmount"
            | "notifyJvmtiHideFrames" | "notifyJvmtiDisableSuspend" | "postPinnedEvent" => nothing,
    }
};

/// Returns why the continuation cannot yield or, once it runs again, zero.
fn yield_now(thread: &Thread) -> Result<i32> {
    match thread.yieldable_continuation() {
        Ok(continuation) => Err(thread.yield_continuation(continuation)),
        Err(reason) => Ok(reason as i32),
    }
}

fn pinned_reason(thread: &Thread) -> i32 {
    thread.yieldable_continuation().err().filter(|_| thread.is_in_continuation()).map_or(0, |reason| reason as i32)
}
