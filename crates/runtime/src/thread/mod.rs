//! A Java thread: an OS thread with a stack of frames, an allocation buffer and the monitors it holds.

mod call;
mod continuation;
mod event;
mod frames;
mod handles;
mod held;
mod monitor;
mod parked;
mod registry;
mod safepoint;
mod stack;
mod statistics;
mod stopping;
mod unmounted;

use std::cell::{Cell, RefCell, UnsafeCell};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use heap::{Ref, Tlab};

pub use continuation::Pinned;
pub use event::Event;
pub use frames::{Activation, ActivationId, Frame};
pub use handles::HandleMark;
pub use held::HeldMonitors;
pub use monitor::MonitorWait;
pub(crate) use monitor::WaitQueues;
pub use parked::FrozenFrames;
pub(crate) use parked::Parked;
pub use registry::{Attachment, ThreadRef, ThreadStatus, Threads};
pub use stack::{Boundary, Fp, FrameHeader, Frames, HEADER_SLOTS, NativeArguments};
pub use statistics::Statistics;

use crate::{Ip, Loader, Object};

/// A defining loader and an internal name, which together identify a class.
type ClassName = (&'static Loader, Box<[u8]>);

/// Room for what the interpreter keeps while its handlers do not run.
pub type Registers = [u64; 8];

/// The state of one thread. Only that thread uses it, and others while it is stopped at a safepoint;
/// [`ThreadRef`] offers what is safe at any time.
#[repr(C)]
pub struct Thread {
    pub(crate) tlab: UnsafeCell<Tlab>,
    /// A frame at or past this address leaves the fast path. Zero asks the thread to stop at a safepoint.
    frame_limit: AtomicUsize,
    /// Where the top frame stands, whenever the thread is outside the interpreter's handlers.
    ip: Cell<Ip>,
    /// The top frame, likewise.
    fp: Cell<Fp>,
    /// The interpreter's other registers, likewise.
    pub registers: Cell<Registers>,
    /// The monitors that this thread has entered.
    pub held: HeldMonitors,
    /// The `java.lang.Thread` that is running: a virtual thread while one is mounted.
    current: Cell<Ref>,
    /// The `java.lang.Thread` of this OS thread.
    carrier: Cell<Ref>,
    scoped_value_cache: Cell<Ref>,
    pub(crate) exception: Cell<Ref>,
    /// The object whose monitor the thread is entering or waiting on.
    blocked_on: Cell<Ref>,
    handles: handles::HandleStack,
    stack: stack::Stack,
    /// Whether the thread has promised not to touch the heap, so that a collection need not wait for it.
    blocked: AtomicBool,
    /// Whether this structure belongs to a live thread.
    attached: AtomicBool,
    /// Wakes the thread from a monitor or a sleep.
    wakeup: Event,
    /// `LockSupport`'s permit.
    permit: Event,
    /// What `Thread.stop` wants the thread to throw.
    stop_request: Cell<Ref>,
    /// Whether `Thread.suspend` holds the thread, and what it waits for then.
    is_suspended: AtomicBool,
    resumed: Event,
    /// How many critical sections the running continuation is in, if one is running.
    pins: Cell<Option<u32>>,
    /// Where the identity hashes for the library's objects come from, and those for the program's.
    hash_states: [Cell<u32>; 2],
    statistics: Cell<Statistics>,
    /// The classes whose supertypes this thread is loading, to find a class that extends itself.
    pub(crate) defining: RefCell<Vec<ClassName>>,
    /// Whether the thread is making an `OutOfMemoryError`.
    pub(crate) exhausted: Cell<bool>,
}

impl Thread {
    /// The running `java.lang.Thread`, which is null early in booting.
    pub fn current_object(&self) -> Option<Object> {
        self.handle(self.current.get())
    }

    /// [`Self::current_object`] for the interpreter, which cannot collect while it holds the reference.
    #[inline(always)]
    pub fn current_ref(&self) -> Ref {
        self.current.get()
    }

    /// Mounts or unmounts a virtual thread.
    pub fn set_current_object(&self, object: Object) {
        self.current.set(object.raw());
    }

    /// The platform `java.lang.Thread`.
    pub fn carrier_object(&self) -> Option<Object> {
        self.handle(self.carrier.get())
    }

    /// [`Self::carrier_object`] of a stopped thread, for another one to make a handle of.
    pub fn carrier_ref(&self) -> Ref {
        self.carrier.get()
    }

    /// The cache that `ScopedValue` keeps for each thread.
    pub fn scoped_value_cache(&self) -> Option<Object> {
        self.handle(self.scoped_value_cache.get())
    }

    /// Replaces [`Self::scoped_value_cache`].
    pub fn set_scoped_value_cache(&self, cache: Option<Object>) {
        self.scoped_value_cache.set(Object::raw_or_null(cache));
    }

    /// A number that no other live thread has, and that is never zero.
    #[inline(always)]
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// The next identity hash, by xorshift: never zero in its upper bits, which are the ones kept.
    pub(crate) fn next_hash(&self, is_for_program: bool) -> u32 {
        let stream = &self.hash_states[usize::from(is_for_program)];
        let mut state = stream.get();
        loop {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            if state >> 8 != 0 {
                stream.set(state);
                return state;
            }
        }
    }

    /// Shows the collector every reference that this stopped thread holds.
    pub(crate) fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        for cell in [&self.current, &self.carrier, &self.scoped_value_cache, &self.exception, &self.blocked_on] {
            visit_cell(cell, visit);
        }
        visit_cell(&self.stop_request, visit);
        self.handles.visit(visit);
        self.held.visit(visit);
        self.frames().for_each(|frame| frame.visit_references(visit));
    }
}

fn visit_cell(cell: &Cell<Ref>, visit: &mut dyn FnMut(&mut Ref)) {
    let mut reference = cell.get();
    if !reference.is_null() {
        visit(&mut reference);
        cell.set(reference);
    }
}
