//! Signals: those that are sent to the process, and the faults that its own instructions cause.
//!
//! A handler may do very little. The one for sent signals only counts them, and a thread [takes](take) them from there.

use std::ffi::{c_int, c_void};
use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, OnceLock};

use rustix::thread::futex;

/// The names of Linux's signals, from number 1 on.
const NAMES: [&str; 31] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM",
    "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO",
    "PWR", "SYS",
];

/// How often each signal has come without being taken.
static PENDING: [AtomicU32; NAMES.len()] = [const { AtomicU32::new(0) }; _];
/// The futex on which [`take`] sleeps. It changes with each signal.
static RECEIVED: AtomicU32 = AtomicU32::new(0);
/// The handlers of C libraries that have been replaced, each with the flags that it needs.
static FOREIGN_HANDLERS: Mutex<Vec<(libc::sighandler_t, c_int)>> = Mutex::new(Vec::new());
static ON_FAULT: OnceLock<fn(Fault)> = OnceLock::new();

/// One of the signals that have a name.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Signal(c_int);

/// What happens when a signal comes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Action {
    /// What the kernel does by itself.
    Default,
    /// Nothing, here and in child processes.
    Ignore,
    /// Nothing, but child processes get the default.
    Discard,
    /// It is kept for [`take`].
    Queue,
    /// The function at this address runs. Only one that [`Signal::set_action`] has replaced can be set.
    Call(usize),
}

/// An instruction that could not be executed, or a call of `abort`.
#[derive(Clone, Copy)]
pub struct Fault {
    /// What the kernel sent for it.
    pub signal: Signal,
    /// The memory or the instruction concerned.
    pub address: usize,
}

#[expect(missing_docs, reason = "the names are POSIX's")]
impl Signal {
    pub const ABRT: Self = Self(libc::SIGABRT);
    pub const BUS: Self = Self(libc::SIGBUS);
    pub const FPE: Self = Self(libc::SIGFPE);
    pub const HUP: Self = Self(libc::SIGHUP);
    pub const ILL: Self = Self(libc::SIGILL);
    pub const INT: Self = Self(libc::SIGINT);
    pub const PIPE: Self = Self(libc::SIGPIPE);
    pub const QUIT: Self = Self(libc::SIGQUIT);
    pub const SEGV: Self = Self(libc::SIGSEGV);
    pub const TERM: Self = Self(libc::SIGTERM);
    pub const XFSZ: Self = Self(libc::SIGXFSZ);
}

impl Signal {
    /// The signal with a name such as `INT`.
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|&known| known == name).map(|position| Self(position as c_int + 1))
    }

    /// The inverse of [`Self::number`].
    pub fn numbered(number: i32) -> Option<Self> {
        (1..=NAMES.len() as i32).contains(&number).then_some(Self(number))
    }

    /// The kernel's number for it.
    pub fn number(self) -> i32 {
        self.0
    }

    /// Sends it to the calling thread.
    pub fn raise(self) {
        // SAFETY: the call has no preconditions.
        unsafe { libc::raise(self.0) };
    }

    /// Whether its action is [`Action::Ignore`].
    pub fn is_ignored(self) -> bool {
        self.exchange_handler(None).is_some_and(|(handler, _)| handler == libc::SIG_IGN)
    }

    /// Returns the action before, or `None` if this one cannot be set.
    pub fn set_action(self, action: Action) -> Option<Action> {
        let own = [
            (Action::Default, libc::SIG_DFL),
            (Action::Ignore, libc::SIG_IGN),
            (Action::Discard, discard as *const () as usize),
            (Action::Queue, queue as *const () as usize),
        ];
        let mut foreign = FOREIGN_HANDLERS.lock().ok()?;
        let handler = match action {
            Action::Call(address) => *foreign.iter().find(|&&(known, _)| known == address)?,
            _ => (own.iter().find(|&&(known, _)| known == action)?.1, libc::SA_RESTART),
        };
        let (old, flags) = self.exchange_handler(Some(handler))?;
        if let Some(&(action, _)) = own.iter().find(|&&(_, known)| known == old) {
            return Some(action);
        }
        foreign.retain(|&(known, _)| known != old);
        foreign.push((old, flags));
        Some(Action::Call(old))
    }

    /// Gives the handler with its flags, and then sets another.
    fn exchange_handler(self, new: Option<(libc::sighandler_t, c_int)>) -> Option<(libc::sighandler_t, c_int)> {
        // SAFETY: zeroes are a valid `sigaction`, and this module passes only handlers that suit their flags.
        unsafe {
            let [mut action, mut old] = [std::mem::zeroed::<libc::sigaction>(); 2];
            (action.sa_sigaction, action.sa_flags) = new.unwrap_or_default();
            let action = if new.is_some() { &raw const action } else { std::ptr::null() };
            (libc::sigaction(self.0, action, &mut old) == 0).then_some((old.sa_sigaction, old.sa_flags))
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "SIG{}", NAMES[self.0 as usize - 1])
    }
}

extern "C" fn discard(_: c_int) {}

extern "C" fn queue(number: c_int) {
    PENDING[number as usize - 1].fetch_add(1, SeqCst);
    RECEIVED.fetch_add(1, SeqCst);
    _ = futex::wake(&RECEIVED, futex::Flags::PRIVATE, 1);
}

/// Waits for a signal whose action is [`Action::Queue`].
pub fn take() -> Signal {
    loop {
        let seen = RECEIVED.load(SeqCst);
        let take_one = |count: &AtomicU32| count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
        if let Some(position) = PENDING.iter().position(take_one) {
            return Signal(position as c_int + 1);
        }
        _ = futex::wait(&RECEIVED, futex::Flags::PRIVATE, seen, None);
    }
}

/// Lets the calling thread receive every signal. The parent process may have blocked some.
pub fn unblock_all() {
    // SAFETY: the set is initialised first.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// Has `report` called on the thread that gets one of `signals`, which then ends the process. That is, unless it
/// comes from a [guarded](crate::guarded) access. The first `report` serves all calls.
pub fn on_fault(signals: &[Signal], report: fn(Fault)) {
    extern "C" fn handle(number: c_int, information: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes both pointers. A positive code says that an instruction caused the signal.
        let address = unsafe {
            if number == libc::SIGBUS && (*information).si_code > 0 && crate::guarded::recover(context) {
                return;
            }
            (*information).si_addr() as usize
        };
        let signal = Signal(number);
        ON_FAULT.get().inspect(|report| report(Fault { signal, address }));
        signal.exchange_handler(Some((libc::SIG_DFL, 0)));
        // A signal that was sent, not caused, would not come again.
        signal.raise();
    }
    ON_FAULT.get_or_init(|| report);
    for signal in signals {
        signal.exchange_handler(Some((handle as *const () as usize, libc::SA_SIGINFO | libc::SA_ONSTACK)));
    }
}

/// Ends the process if it still runs after so many seconds.
pub fn limit_lifetime(seconds: u32) {
    Signal(libc::SIGALRM).exchange_handler(Some((libc::SIG_DFL, 0)));
    // SAFETY: the call has no preconditions.
    unsafe { libc::alarm(seconds) };
}

/// A second stack for the calling thread, on which even an overflow of its own can be reported.
pub struct SignalStack(Vec<u8>, std::marker::PhantomData<*const ()>);

impl SignalStack {
    /// `None` if there is no memory. No page of it is touched before a fault.
    pub fn install(bytes: usize) -> Option<Self> {
        let mut memory = Vec::new();
        memory.try_reserve_exact(bytes).ok()?;
        let mut stack = Self(memory, std::marker::PhantomData);
        stack.announce(0);
        Some(stack)
    }

    fn announce(&mut self, flags: c_int) {
        let stack = libc::stack_t { ss_sp: self.0.as_mut_ptr().cast(), ss_flags: flags, ss_size: self.0.capacity() };
        // SAFETY: the memory serves nothing else, and is withdrawn on the same thread before it is freed.
        unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        self.announce(libc::SS_DISABLE);
    }
}
