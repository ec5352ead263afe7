//! Signals. The handler only counts them; a thread of its own passes them on to `jdk.internal.misc.Signal`.

use std::ffi::c_int;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use runtime::{KnownMethod, Result, Thread, exceptions, vm};

use super::{dump, lifecycle, os_thread};
use crate::declare::ClassNatives;

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Signal" { "findSignal0" => find, "handle0" => handle, "raise0" => raise }
};

static DISPATCH: KnownMethod = KnownMethod::new("jdk/internal/misc/Signal", "dispatch", "(I)V");

/// Linux's signals, from number 1 on.
const NAMES: [&str; 31] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM",
    "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",
    "PWR", "SYS",
];

/// How the library names a handler that is written in Java. `SIG_DFL` and `SIG_IGN` stand for themselves.
const JAVA_HANDLER: i64 = 2;
const REFUSED: i64 = -1;

/// How often each signal has come without being dispatched.
static PENDING: [AtomicU32; NAMES.len() + 1] = [const { AtomicU32::new(0) }; _];
/// The futex on which the dispatcher sleeps. It changes with each signal.
static RECEIVED: AtomicU32 = AtomicU32::new(0);

pub(crate) fn name_of(number: c_int) -> &'static str {
    NAMES.get(number as usize - 1).unwrap_or(&"NAL")
}

/// Sets a signal's handler, and returns the one before.
pub(crate) fn set_action(number: c_int, handler: libc::sighandler_t, flags: c_int) -> Option<libc::sighandler_t> {
    // SAFETY: zeroes are a valid `sigaction`, and callers pass a handler that suits the flags.
    unsafe {
        let [mut new, mut old] = [std::mem::zeroed::<libc::sigaction>(); 2];
        (new.sa_sigaction, new.sa_flags) = (handler, flags);
        (libc::sigaction(number, &new, &mut old) == 0).then_some(old.sa_sigaction)
    }
}

fn is_ignored(number: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(number, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Sets the VM's own handlers, and starts the dispatcher.
pub(crate) fn install(thread: &Thread) -> Result<()> {
    // The failed write then reports the error. Child processes would inherit `SIG_IGN`, but not this.
    extern "C" fn ignore(_: c_int) {}
    for number in [libc::SIGPIPE, libc::SIGXFSZ] {
        set_action(number, ignore as *const () as usize, libc::SA_RESTART);
    }
    if vm().options.handle_signals {
        set_action(libc::SIGQUIT, receive as *const () as usize, libc::SA_RESTART);
    }
    let refused = |()| thread.throw(exceptions::OUT_OF_MEMORY, "unable to create native thread for signals");
    os_thread::spawn(0, (), |()| dispatch_forever()).map_err(refused)
}

fn futex(operation: c_int, value: u32) {
    let no_timeout = std::ptr::null::<libc::timespec>();
    // SAFETY: the word is a static. The call is one of the few that a signal handler may make.
    unsafe {
        libc::syscall(libc::SYS_futex, RECEIVED.as_ptr(), operation | libc::FUTEX_PRIVATE_FLAG, value, no_timeout)
    };
}

extern "C" fn receive(number: c_int) {
    if let Some(count) = PENDING.get(number as usize) {
        count.fetch_add(1, SeqCst);
        RECEIVED.fetch_add(1, SeqCst);
        futex(libc::FUTEX_WAKE, 1);
    }
}

fn dispatch_forever() {
    const NAME: &str = "Signal Dispatcher";
    os_thread::set_name(NAME);
    // SAFETY: the set is initialised first. The parent may have blocked signals, as HotSpot does SIGQUIT.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    loop {
        let seen = RECEIVED.load(SeqCst);
        for (number, count) in (0..).zip(&PENDING) {
            for _ in 0..count.swap(0, SeqCst) {
                // Most runs see no signal, so the thread is a Java thread only while it has one.
                let group = lifecycle::GROUPS.get().map(|groups| &groups.system);
                match lifecycle::attach(Some(NAME), group, true) {
                    Some(thread) => dispatch(thread, number),
                    None => give_up_on(number),
                }
            }
        }
        futex(libc::FUTEX_WAIT, seen);
    }
}

fn dispatch(thread: &Thread, number: c_int) {
    if number == libc::SIGQUIT {
        dump::print_threads(thread);
    } else if DISPATCH.call(thread, &[number.into()]).is_err() {
        thread.take_exception();
        give_up_on(number);
    }
    lifecycle::detach(thread);
}

/// With no memory or thread for the Java handler, a request to end the process is still honoured.
fn give_up_on(number: c_int) {
    if is_shutdown_signal(number) {
        crate::exit(128 + number);
    }
}

fn is_shutdown_signal(number: c_int) -> bool {
    matches!(number, libc::SIGHUP | libc::SIGINT | libc::SIGTERM)
}

fn find(_: &Thread, name: String) -> i32 {
    NAMES.iter().position(|&known| known == name).map_or(-1, |position| position as i32 + 1)
}

fn handle(_: &Thread, number: i32, handler: i64) -> i64 {
    let is_the_vms = matches!(number, libc::SIGFPE | libc::SIGILL | libc::SIGSEGV | libc::SIGQUIT);
    if is_the_vms || is_shutdown_signal(number) && !vm().options.handle_signals {
        return REFUSED;
    }
    // `nohup` and background jobs rely on this.
    if is_shutdown_signal(number) && is_ignored(number) {
        return libc::SIG_IGN as i64;
    }
    let ours = receive as *const () as usize;
    let old = set_action(number, if handler == JAVA_HANDLER { ours } else { handler as usize }, libc::SA_RESTART);
    old.map_or(REFUSED, |old| if old == ours { JAVA_HANDLER } else { old as i64 })
}

fn raise(_: &Thread, number: i32) {
    // SAFETY: the call has no preconditions.
    unsafe { libc::raise(number) };
}
