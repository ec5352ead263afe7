//! What happens when rjvm itself panics or faults.

use std::cell::Cell;
use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

use os::signal::{self, Fault, Signal, SignalStack};
use parking_lot::Mutex;
use runtime::Thread;

use crate::stack_text;

const FRAMES_SHOWN: usize = 100;

/// A crash may have left a lock taken, and must end the process all the same.
const SECONDS_TO_DIE: u32 = 20;

/// What a report needs, and what a [`Rescue`] may.
const SIGNAL_STACK_SIZE: usize = 64 << 10;
const SIGNAL_STACK_SIZE_WITH_RESCUE: usize = 1 << 20;

/// Work that must not be lost in a crash. It runs on the thread that crashed, perhaps in a signal handler.
pub struct Rescue {
    /// Runs first, to clear the way for the report.
    pub before_report: fn(),
    /// Runs last, with the status that the process is about to end with.
    pub after_report: fn(i32),
}

static BEFORE_REPORT: OnceLock<fn()> = OnceLock::new();
static RESCUE: OnceLock<Rescue> = OnceLock::new();

/// Has `action` called right before a crash is reported on standard error.
pub fn on_crash_report(action: fn()) {
    BEFORE_REPORT.get_or_init(|| action);
}

/// Has `rescue` run in a crash, and when C code aborts. To be called before the VM boots.
pub fn on_crash(rescue: Rescue) {
    RESCUE.get_or_init(|| rescue);
    signal::on_fault(&[Signal::ABRT], report_fault);
}

/// Gives the calling thread a stack to report on, while the result lasts.
pub(crate) fn signal_stack() -> Option<SignalStack> {
    SignalStack::install(if RESCUE.get().is_some() { SIGNAL_STACK_SIZE_WITH_RESCUE } else { SIGNAL_STACK_SIZE })
}

/// To be called on the main thread.
pub fn install_handlers() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        crash(Signal::ABRT, || report("rjvm panicked", "This is a bug in rjvm.", || print_panic(panic)))
    }));
    signal::on_fault(&[Signal::SEGV, Signal::BUS, Signal::ILL, Signal::FPE], report_fault);
    // The one that Rust gives a thread is too small.
    std::mem::forget(signal_stack());
}

fn report_fault(Fault { signal, address }: Fault) {
    let blame = match signal {
        // Whoever aborts has said why.
        Signal::ABRT => return crash(signal, || ()),
        Signal::BUS => {
            "This is a bug in rjvm, unless a file that is mapped into memory was cut short or its disk is full."
        }
        _ => "This is a bug in rjvm, unless a JNI library or a use of Unsafe in the program caused it.",
    };
    crash(signal, || report(format_args!("{signal} at address {address:#x}"), blame, || ()));
}

/// Runs the rescue and `report`, for the first crash only. `signal` then ends the process.
fn crash(signal: Signal, report: impl FnOnce()) {
    /// Never given back: a second thread that crashes must not end the process before the first has reported.
    static FIRST: Mutex<()> = Mutex::new(());
    thread_local! {
        static HAS_CRASHED: Cell<bool> = const { Cell::new(false) };
    }
    if HAS_CRASHED.replace(true) {
        return;
    }
    std::mem::forget(FIRST.lock());
    signal::limit_lifetime(SECONDS_TO_DIE);
    RESCUE.get().inspect(|rescue| (rescue.before_report)());
    report();
    RESCUE.get().inspect(|rescue| (rescue.after_report)(128 + signal.number()));
}

fn report(cause: impl Display, blame: &str, print_details: impl FnOnce()) {
    BEFORE_REPORT.get().inspect(|action| action());
    let mut stderr = std::io::stderr();
    _ = writeln!(stderr, "\nFatal error: {cause}\n{blame}");
    print_details();
    // Last, and a line at a time, because the stack itself may be what is broken.
    if let Some(thread) = Thread::current() {
        _ = writeln!(stderr, "Java stack, as of the last call into the runtime:");
        for activation in thread.activations().take(FRAMES_SHOWN) {
            _ = writeln!(stderr, "\tat {}", stack_text::location(activation.method, activation.bci));
        }
    }
}
