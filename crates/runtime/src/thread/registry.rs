//! The list of live threads, and what one thread may do to another.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use classfile::Kind;
use heap::Ref;
use parking_lot::Mutex;

use crate::{Event, Fp, HandleMark, Ip, Object, Statistics, Thread, Value};

/// So many ended threads keep their stacks for the next ones, which saves mapping them anew.
const SPARE_STACKS: usize = 2;

/// Every attached thread.
#[derive(Default)]
pub struct Threads {
    pub(crate) all: Mutex<Vec<ThreadRef>>,
    /// Structures of ended threads. They are reused and never freed, so a late wake-up is only a spurious one.
    spare: Mutex<Vec<ThreadRef>>,
    pub(crate) started: AtomicU32,
    pub(crate) started_by_program: AtomicU32,
    pub(super) allocated_by_ended: AtomicUsize,
}

pub(crate) static THREADS: LazyLock<Threads> = LazyLock::new(Threads::default);

/// Another thread, as far as it may be used while it runs.
#[derive(Clone, Copy)]
pub struct ThreadRef(pub(crate) &'static Thread);

// SAFETY: its methods use only the thread's atomics and events; the rest is reached only at safepoints.
unsafe impl Send for ThreadRef {}
// SAFETY: as for `Send`.
unsafe impl Sync for ThreadRef {}

/// The values of `java.lang.Thread`'s `threadStatus`, which are JVMTI's thread states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are JVMTI's")]
pub enum ThreadStatus {
    Terminated = 0x2,
    Runnable = 0x5,
    Sleeping = 0xe1,
    Waiting = 0x191,
    TimedWaiting = 0x1a1,
    Parked = 0x291,
    TimedParked = 0x2a1,
    Blocked = 0x401,
}

/// A thread that is known to the collector but does not run yet. It can be handed to a new OS thread.
pub struct Attachment(pub(crate) ThreadRef);

thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
}

impl Threads {
    /// Registers a thread of the VM's own, which runs no Java code. The program's identity hashes do not depend on when.
    pub fn register_helper(&self) -> Option<Attachment> {
        let thread = self.prepare(0)?;
        thread.hash_states.iter().for_each(|state| state.set(1));
        self.all.lock().push(ThreadRef(thread));
        Some(Attachment(ThreadRef(thread)))
    }

    pub(crate) fn prepare(&self, stack_size: usize) -> Option<&'static Thread> {
        let spare = self.spare.lock().pop();
        let thread = spare.map_or_else(|| &*Box::leak(Box::new(Thread::unattached())), |spare| spare.0);
        if !thread.stack.map(stack_size) {
            self.spare.lock().push(ThreadRef(thread));
            return None;
        }
        thread.frame_limit.store(thread.stack.limit(), Relaxed);
        thread.permit.take();
        thread.is_suspended.store(false, Relaxed);
        thread.attached.store(true, Release);
        Some(thread)
    }
}

impl Attachment {
    /// Makes the calling OS thread the registered thread, and lets it run.
    pub fn enter(self) -> &'static Thread {
        let thread = self.0.0;
        thread.stack.measure_native_stack();
        CURRENT.set(Some(thread));
        thread.leave_blocked();
        thread.statistics.set(Statistics::of_calling_thread());
        thread
    }
}

impl Thread {
    fn unattached() -> Self {
        Self {
            tlab: Default::default(),
            frame_limit: AtomicUsize::new(0),
            ip: Cell::new(Ip::NONE),
            fp: Cell::new(Fp::NONE),
            registers: Cell::default(),
            held: Default::default(),
            current: Cell::new(Ref::NULL),
            carrier: Cell::new(Ref::NULL),
            scoped_value_cache: Cell::new(Ref::NULL),
            exception: Cell::new(Ref::NULL),
            blocked_on: Cell::new(Ref::NULL),
            handles: Default::default(),
            stack: Default::default(),
            blocked: AtomicBool::new(true),
            attached: AtomicBool::new(false),
            wakeup: Event::default(),
            permit: Event::default(),
            stop_request: Cell::new(Ref::NULL),
            is_suspended: AtomicBool::new(false),
            resumed: Event::default(),
            pins: Cell::new(None),
            hash_states: Default::default(),
            statistics: Cell::default(),
            defining: RefCell::default(),
            exhausted: Cell::new(false),
        }
    }

    /// The calling OS thread's state, if it is attached.
    pub fn current() -> Option<&'static Thread> {
        CURRENT.get()
    }

    /// Undoes [`Attachment::enter`] and the registration.
    pub(crate) fn leave(&self) {
        CURRENT.set(None);
        self.unregister();
    }

    pub(crate) fn unregister(&self) {
        self.enter_blocked();
        let threads = &THREADS;
        let mut all = threads.all.lock();
        let position = all.iter().position(|other| other.0.address() == self.address());
        let this = all.remove(position.expect("an attached thread is listed"));
        self.attached.store(false, Release);
        for cell in [&self.current, &self.carrier, &self.scoped_value_cache, &self.exception, &self.stop_request] {
            cell.set(Ref::NULL);
        }
        self.retire_tlab();
        threads.allocated_by_ended.fetch_add(self.statistics.take().allocated, Relaxed);
        drop(all);
        self.release_handles(HandleMark::default());
        let mut spare = threads.spare.lock();
        spare.push(this);
        if let Some(position) = spare.len().checked_sub(SPARE_STACKS + 1) {
            spare[position].0.stack.unmap();
        }
    }

    /// This thread, as others may use it.
    pub fn shared(&self) -> ThreadRef {
        // SAFETY: thread structures are never freed.
        ThreadRef(unsafe { &*std::ptr::from_ref(self) })
    }
}

impl ThreadRef {
    /// The same number as [`Thread::address`].
    pub fn address(self) -> usize {
        self.0.address()
    }

    /// `LockSupport.unpark`.
    pub fn unpark(self) {
        self.0.permit.raise();
    }

    /// Wakes the thread from whatever it waits for, after its interrupt flag has been set.
    pub fn interrupt(self) {
        self.0.wakeup.raise();
        self.0.permit.raise();
    }
}

impl Thread {
    /// A handle for a reference, unless that is null. It lasts until the enclosing [`Self::scope`] or native method ends.
    ///
    /// # Safety
    /// The reference was read from a root or an object, and the thread has had no chance to collect since.
    #[inline]
    pub unsafe fn handle(&self, reference: Ref) -> Option<Object> {
        self.keep(reference)
    }
}

impl Value {
    /// Reads what a slot holds.
    ///
    /// # Safety
    /// For a reference, as for [`Thread::handle`].
    #[inline]
    pub unsafe fn from_bits(thread: &Thread, kind: Option<Kind>, bits: u64) -> Self {
        Self::in_slot(thread, kind, bits)
    }
}
