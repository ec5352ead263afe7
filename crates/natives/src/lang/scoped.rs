//! Scoped values, and closing an arena that threads share.

use bridge::{ClassNatives, natives, nothing};
use runtime::{Object, Thread};

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Thread" {
        "scopedValueCache" => Thread::scoped_value_cache,
        "setScopedValueCache" => Thread::set_scoped_value_cache,
        "findScopedValueBindings" => find_bindings,
        "ensureMaterializedForStackWalk" => nothing,
    }
    "jdk/internal/misc/ScopedMemoryAccess" {
        "registerNatives" => nothing,
        "closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V"
            => wait_for_accesses,
        "closeScope0" => close_scope,
    }
};

/// The first parameter of the innermost `runWith`.
fn find_bindings(thread: &Thread) -> Option<Object> {
    let binds = |class: &[u8]| {
        matches!(class, b"java/lang/Thread" | b"java/lang/VirtualThread" | b"java/lang/ScopedValue$Carrier")
    };
    let mut activations = thread.activations();
    activations.find(|it| it.method.name == b"runWith" && binds(it.method.class.name))?.reference(thread, 1)
}

/// Up to JDK 21, the result says whether the scope could be closed.
fn close_scope(thread: &Thread) -> bool {
    wait_for_accesses(thread);
    true
}

/// Waits for the accesses that may have checked the scope before the library marked it as closed.
fn wait_for_accesses(thread: &Thread) {
    let is_accessing = |other: &Thread| {
        let mut methods = other.activations().map(|activation| activation.method);
        methods.any(|method| method.has_annotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"))
    };
    let mut suspects: Option<Vec<usize>> = None;
    while suspects.as_ref().is_none_or(|suspects| !suspects.is_empty()) {
        suspects = Some(thread.stop_the_world(|threads| {
            let is_suspect =
                |address| suspects.as_ref().map_or(address != thread.address(), |all| all.contains(&address));
            threads.iter().filter(|it| is_suspect(it.address()) && is_accessing(it)).map(|it| it.address()).collect()
        }));
        thread.blocking(std::thread::yield_now);
    }
}
