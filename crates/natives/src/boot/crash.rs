//! What is printed when rjvm itself panics or faults.

use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use runtime::Thread;

use crate::lang::{dump, signal};

const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];
const SIGNAL_STACK_SIZE: usize = 64 * 1024;
const FRAMES_SHOWN: usize = 100;

static BEFORE_REPORT: OnceLock<fn()> = OnceLock::new();

/// Has `action` called before a crash is reported, to give the terminal back.
pub fn on_crash(action: fn()) {
    _ = BEFORE_REPORT.set(action);
}

pub(super) fn install_handlers() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report("rjvm panicked", "This is a bug in rjvm.", || print_panic(panic))
    }));
    for fault in FAULTS {
        signal::set_action(fault, on_fault as *const () as usize, libc::SA_SIGINFO | libc::SA_ONSTACK);
    }
}

extern "C" fn on_fault(number: c_int, information: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both. A positive code says that an instruction caused the signal.
    if number == libc::SIGBUS && unsafe { (*information).si_code > 0 && os::guarded::recover(context) } {
        return;
    }
    signal::set_action(number, libc::SIG_DFL, 0);
    // SAFETY: the kernel fills in the address for each of `FAULTS`.
    let address = unsafe { (*information).si_addr() };
    let blame = match number {
        libc::SIGBUS => {
            "This is a bug in rjvm, unless a file that is mapped into memory was cut short or its disk is full."
        }
        _ => "This is a bug in rjvm, unless a JNI library or a use of Unsafe in the program caused it.",
    };
    report(format_args!("SIG{} at address {address:p}", signal::name_of(number)), blame, || ());
    // SAFETY: the call has no preconditions. A signal that was sent, not caused, would not come again.
    unsafe { libc::raise(number) };
}

fn report(cause: impl Display, blame: &str, print_details: impl FnOnce()) {
    static REPORTING: AtomicBool = AtomicBool::new(false);
    if REPORTING.swap(true, SeqCst) {
        return;
    }
    if let Some(action) = BEFORE_REPORT.get() {
        action();
    }
    let mut stderr = std::io::stderr();
    _ = writeln!(stderr, "\nFatal error: {cause}\n{blame}");
    print_details();
    // Last, and a line at a time, because the stack itself may be what is broken.
    if let Some(thread) = Thread::current() {
        _ = writeln!(stderr, "Java stack, as of the last call into the runtime:");
        for activation in thread.activations().take(FRAMES_SHOWN) {
            _ = writeln!(stderr, "\tat {}", dump::location(activation.method, activation.bci));
        }
    }
}

/// Runs `work` with a second stack, on which an overflow of the thread's own can be reported.
pub(crate) fn with_signal_stack(work: impl FnOnce()) {
    // Not a local array, each of whose pages would be touched.
    let mut memory = Vec::<u8>::new();
    if memory.try_reserve_exact(SIGNAL_STACK_SIZE).is_err() {
        return work();
    }
    let mut stack = libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: SIGNAL_STACK_SIZE };
    // SAFETY: the memory serves nothing else, and is withdrawn below before it goes out of scope.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    work();
    stack.ss_flags = libc::SS_DISABLE;
    // SAFETY: as above.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
}
