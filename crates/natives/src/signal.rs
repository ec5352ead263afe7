//! `jdk.internal.misc.Signal`, and the thread that passes signals on to it.

use bridge::{ClassNatives, lifecycle, natives, os_thread};
use os::signal::{self, Action, Signal};
use runtime::{KnownMethod, Result, Thread, exceptions, vm};

use crate::management::dump;

pub(crate) const NATIVES: &[ClassNatives] = natives! {
    "jdk/internal/misc/Signal" {
        "findSignal0" => |_: &Thread, name: String| Signal::named(&name).map_or(-1, Signal::number),
        "handle0" => handle,
        "raise0" => |_: &Thread, number| Signal::numbered(number).map_or((), Signal::raise),
    }
};

static DISPATCH: KnownMethod = KnownMethod::new("jdk/internal/misc/Signal", "dispatch", "(I)V");

// How the library names a handler. Any other number is the address of one in C.
const REFUSED: i64 = -1;
const DEFAULT_HANDLER: i64 = 0;
const IGNORING_HANDLER: i64 = 1;
const JAVA_HANDLER: i64 = 2;

const SHUTDOWN_SIGNALS: [Signal; 3] = [Signal::HUP, Signal::INT, Signal::TERM];
const THE_VMS_SIGNALS: [Signal; 4] = [Signal::FPE, Signal::ILL, Signal::SEGV, Signal::QUIT];

/// Sets the VM's own handlers, and starts the dispatcher.
pub fn install(thread: &Thread) -> Result<()> {
    // The failed write then reports the error.
    for signal in [Signal::PIPE, Signal::XFSZ] {
        signal.set_action(Action::Discard);
    }
    if vm().options.handle_signals {
        Signal::QUIT.set_action(Action::Queue);
    }
    let refused =
        |()| exceptions::throw(thread, exceptions::OUT_OF_MEMORY, "unable to create native thread for signals");
    os_thread::spawn(0, (), |()| dispatch_forever()).map_err(refused)
}

fn dispatch_forever() {
    const NAME: &str = "Signal Dispatcher";
    os::thread::set_name(NAME);
    // HotSpot, for one, starts its child processes with SIGQUIT blocked.
    signal::unblock_all();
    loop {
        let signal = signal::take();
        // Most runs see no signal, so the thread is a Java thread only while it has one.
        match lifecycle::attach_system_daemon(NAME) {
            Some(thread) => dispatch(thread, signal),
            None => give_up_on(signal),
        }
    }
}

fn dispatch(thread: &Thread, signal: Signal) {
    if signal == Signal::QUIT {
        dump::print_threads(thread);
    } else if DISPATCH.call(thread, &[signal.number().into()]).is_err() {
        thread.take_exception();
        give_up_on(signal);
    }
    lifecycle::detach(thread);
}

/// With no memory or thread for the Java handler, a request to end the process is still honoured.
fn give_up_on(signal: Signal) {
    if SHUTDOWN_SIGNALS.contains(&signal) {
        bridge::exit::exit(128 + signal.number());
    }
}

/// Sets a signal's handler, and returns the one before.
fn handle(_: &Thread, number: i32, handler: i64) -> i64 {
    let Some(signal) = Signal::numbered(number) else { return REFUSED };
    let shuts_down = SHUTDOWN_SIGNALS.contains(&signal);
    if THE_VMS_SIGNALS.contains(&signal) || shuts_down && !vm().options.handle_signals {
        return REFUSED;
    }
    // `nohup` and background jobs rely on this.
    if shuts_down && signal.is_ignored() {
        return IGNORING_HANDLER;
    }
    let action = match handler {
        DEFAULT_HANDLER => Action::Default,
        IGNORING_HANDLER => Action::Ignore,
        JAVA_HANDLER => Action::Queue,
        address => Action::Call(address as usize),
    };
    match signal.set_action(action) {
        None => REFUSED,
        Some(Action::Default) => DEFAULT_HANDLER,
        Some(Action::Ignore | Action::Discard) => IGNORING_HANDLER,
        Some(Action::Queue) => JAVA_HANDLER,
        Some(Action::Call(address)) => address as i64,
    }
}
