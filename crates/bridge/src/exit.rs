//! The ways in which a run ends.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::Mutex;
use runtime::{KnownMethod, Thread, vm};

use crate::lifecycle;

static RUN_SHUTDOWN_HOOKS: KnownMethod = KnownMethod::new("java/lang/Shutdown", "shutdown", "()V");

/// What must run before the process ends. The thread that exits never gives the lock back.
static BEFORE_EXIT: Mutex<Vec<fn(i32)>> = Mutex::new(Vec::new());

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// Whether the VM has ended, and only C's exit handlers are left to run.
pub fn is_exiting() -> bool {
    IS_EXITING.load(SeqCst)
}

/// Has `action` called with the exit status before the process ends, outside any Java code.
pub fn on_exit(action: fn(i32)) {
    BEFORE_EXIT.lock().push(action);
}

/// Ends the process, without running Java's shutdown hooks.
pub fn exit(status: i32) -> ! {
    IS_EXITING.store(true, SeqCst);
    if let Some(thread) = Thread::current() {
        thread.enter_blocked();
    }
    let actions = BEFORE_EXIT.lock();
    actions.iter().for_each(|action| action(status));
    std::process::exit(status)
}

/// Ends the main thread, whose pending exception counts as uncaught, waits for the other threads that are not
/// daemons, and runs the shutdown hooks. `thread` must not be used afterwards.
pub fn finish_main(thread: &Thread) {
    lifecycle::detach(thread);
    lifecycle::wait_for_user_threads();
    // Adding a hook loads the class.
    if vm().universe.boot_loader.find_loaded(b"java/lang/Shutdown").is_some()
        && let Some(thread) = lifecycle::attach(Some("DestroyJavaVM"), None, lifecycle::ThreadKind::User)
    {
        _ = RUN_SHUTDOWN_HOOKS.call(thread, &[]);
        thread.take_exception();
        lifecycle::detach(thread);
    }
}
