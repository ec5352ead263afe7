//! A Java thread: an OS thread with a stack of frames, an allocation buffer and the monitors it holds.

pub(crate) mod event;
pub(crate) mod frames;
pub(crate) mod handles;
pub(crate) mod held;
pub(crate) mod registry;
pub(crate) mod safepoint;
pub(crate) mod stack;
pub(crate) mod statistics;

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use heap::{Ref, Tlab};

use crate::reference::handle::{HandleStack, visit_cell};
use crate::{Event, Fp, HeldMonitors, Ip, Loader, Object, Statistics};

/// A defining loader and an internal name, which together identify a class.
type ClassName = (&'static Loader, Box<[u8]>);

/// Room for what the interpreter keeps while its handlers do not run.
pub type Registers = [u64; 8];

/// The state of one thread. Only that thread uses it, and others while it is stopped at a safepoint;
/// [`ThreadRef`](crate::ThreadRef) offers what is safe at any time.
#[repr(C)]
pub struct Thread {
    pub(crate) tlab: Tlab,
    /// A frame at or past this address leaves the fast path. Zero asks the thread to stop at a safepoint.
    frame_limit: AtomicUsize,
    /// Where the top frame stands, whenever the thread is outside the interpreter's handlers.
    pub(crate) ip: Cell<Ip>,
    /// The top frame, likewise.
    fp: Cell<Fp>,
    /// The interpreter's other registers, likewise.
    pub registers: Cell<Registers>,
    /// The monitors that this thread has entered.
    pub held: HeldMonitors,
    /// The `java.lang.Thread` that is running: a virtual thread while one is mounted.
    pub(crate) current: Cell<Ref>,
    /// The `java.lang.Thread` of this OS thread.
    pub(crate) carrier: Cell<Ref>,
    scoped_value_cache: Cell<Ref>,
    pub(crate) exception: Cell<Ref>,
    /// The object whose monitor the thread is entering or waiting on.
    pub(crate) blocked_on: Cell<Ref>,
    handles: HandleStack,
    stack: stack::Stack,
    /// Whether the thread has promised not to touch the heap, so that a collection need not wait for it.
    blocked: AtomicBool,
    /// Whether this structure belongs to a live thread.
    pub(crate) attached: AtomicBool,
    /// Wakes the thread from a monitor or a sleep.
    pub(crate) wakeup: Event,
    /// `LockSupport`'s permit.
    pub(crate) permit: Event,
    /// What `Thread.stop` wants the thread to throw.
    pub(crate) stop_request: Cell<Ref>,
    /// Whether `Thread.suspend` holds the thread, and what it waits for then.
    pub(crate) is_suspended: AtomicBool,
    pub(crate) resumed: Event,
    /// How many critical sections the running continuation is in, if one is running.
    pub(crate) pins: Cell<Option<u32>>,
    /// Where the identity hashes for the library's objects come from, and those for the program's.
    pub(crate) hash_states: [Cell<u32>; 2],
    statistics: Cell<Statistics>,
    /// The classes whose supertypes this thread is loading, to find a class that extends itself.
    pub(crate) defining: RefCell<Vec<ClassName>>,
    /// Whether the thread is making an `OutOfMemoryError`.
    pub(crate) exhausted: Cell<bool>,
}

impl Thread {
    /// The running `java.lang.Thread`, which is null early in booting.
    pub fn current_object(&self) -> Option<Object> {
        self.keep(self.current.get())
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
        self.keep(self.carrier.get())
    }

    /// [`Self::carrier_object`] of this stopped thread, as a handle of `asking`.
    pub fn carrier_object_for(&self, asking: &Thread) -> Option<Object> {
        asking.keep(self.carrier.get())
    }

    /// The cache that `ScopedValue` keeps for each thread.
    pub fn scoped_value_cache(&self) -> Option<Object> {
        self.keep(self.scoped_value_cache.get())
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
    pub(crate) fn next_hash(&self, sequence: HashSequence) -> u32 {
        let stream = &self.hash_states[sequence as usize];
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

impl Thread {
    /// Whether an exception is pending.
    #[inline]
    pub fn has_exception(&self) -> bool {
        !self.exception.get().is_null()
    }

    /// The pending exception, which stays pending.
    pub fn pending_exception(&self) -> Option<Object> {
        self.keep(self.exception.get())
    }

    /// The pending exception, which is then pending no more.
    pub fn take_exception(&self) -> Option<Object> {
        self.keep(self.exception.replace(Ref::NULL))
    }
}

/// Where an identity hash is drawn from. `Object::identity_hash` says why there are two.
#[derive(Clone, Copy)]
pub(crate) enum HashSequence {
    Library,
    Program,
}
