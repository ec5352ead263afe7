//! The list of live threads, and what one thread may do to another.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::{Duration, Instant};

use heap::Ref;
use parking_lot::Mutex;

use super::{Event, Fp, Statistics, Thread};
use crate::{Ip, Object, Result, exceptions, vm};

/// So many ended threads keep their stacks for the next ones, which saves mapping them anew.
const SPARE_STACKS: usize = 2;

/// Every attached thread.
#[derive(Default)]
pub struct Threads {
    pub(super) all: Mutex<Vec<ThreadRef>>,
    /// Structures of ended threads. They are reused and never freed, so a late wake-up is only a spurious one.
    spare: Mutex<Vec<ThreadRef>>,
    started: AtomicU32,
    started_by_program: AtomicU32,
    pub(super) allocated_by_ended: AtomicUsize,
}

/// Another thread, as far as it may be used while it runs.
#[derive(Clone, Copy)]
pub struct ThreadRef(pub(super) &'static Thread);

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
pub struct Attachment(ThreadRef);

thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
}

impl Threads {
    /// Registers a thread with a stack for `-Xss<stack_size>`, or returns `None` if there is no memory for it.
    /// `parent` is the calling thread, if that is attached, and `object` the new thread's `java.lang.Thread`.
    pub fn register(&self, stack_size: usize, parent: Option<(&Thread, Object)>) -> Option<Attachment> {
        let thread = self.prepare(stack_size)?;
        let in_program = if vm().booted.load(Relaxed) { self.started_by_program.fetch_add(1, Relaxed) + 1 } else { 0 };
        let seeds = [self.started.fetch_add(1, Relaxed) ^ vm().hash_seed, in_program ^ 0x4000_0000];
        thread
            .hash_states
            .iter()
            .zip(seeds)
            .for_each(|(state, seed)| state.set((seed + 1).wrapping_mul(0x9e37_79b9) | 1));
        let add = || self.all.lock().push(ThreadRef(thread));
        match parent {
            Some((parent, object)) => {
                parent.blocking(add);
                thread.bind_object(object);
            }
            None => add(),
        }
        Some(Attachment(ThreadRef(thread)))
    }

    /// Registers a thread of the VM's own, which runs no Java code. The program's identity hashes do not depend on when.
    pub fn register_helper(&self) -> Option<Attachment> {
        let thread = self.prepare(0)?;
        thread.hash_states.iter().for_each(|state| state.set(1));
        self.all.lock().push(ThreadRef(thread));
        Some(Attachment(ThreadRef(thread)))
    }

    fn prepare(&self, stack_size: usize) -> Option<&'static Thread> {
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

    /// Ties this thread to its `java.lang.Thread`, which makes that alive.
    pub fn bind_object(&self, object: Object) {
        self.carrier.set(object.raw());
        self.current.set(object.raw());
        object.set(vm().known().thread_eetop, self.address() as i64);
    }

    /// Ends the calling thread's life as a Java thread. It has no frames, and must not use `self` again.
    pub fn detach(&self) {
        self.exit_all_monitors();
        CURRENT.set(None);
        self.unregister();
    }

    fn unregister(&self) {
        self.enter_blocked();
        let threads = &vm().threads;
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
        self.handles.clear();
        let mut spare = threads.spare.lock();
        spare.push(this);
        if let Some(position) = spare.len().checked_sub(SPARE_STACKS + 1) {
            spare[position].0.stack.unmap();
        }
    }

    /// Undoes a registration whose OS thread could not be started.
    pub fn cancel(&self, attachment: Attachment) {
        let thread = attachment.0.0;
        if let Some(object) = self.handle(thread.carrier.get()) {
            object.set(vm().known().thread_eetop, 0_i64);
        }
        self.blocking(|| thread.unregister());
    }

    /// This thread, as others may use it.
    pub fn shared(&self) -> ThreadRef {
        // SAFETY: thread structures are never freed.
        ThreadRef(unsafe { &*std::ptr::from_ref(self) })
    }

    /// Sets what `Thread.getState` reports for this OS thread.
    pub fn set_status(&self, status: ThreadStatus) {
        self.set_status_of(self, status);
    }

    pub(super) fn set_status_of(&self, thread: &Thread, status: ThreadStatus) {
        let known = vm().known();
        self.scope(|| {
            let Some(object) = self.handle(thread.carrier.get()) else { return };
            let holder = known.thread_holder.map_or(Some(object), |holder| object.get_object(self, holder));
            if let Some(holder) = holder {
                holder.set(known.thread_status, status as i32);
            }
        });
    }

    /// Waits for `event` with the thread shown in `status`. Returns false if the deadline came first.
    pub(super) fn wait_as(&self, status: ThreadStatus, event: &Event, deadline: Option<Instant>) -> bool {
        self.set_status(status);
        self.count(|counted| counted.waits(status).begin());
        let raised = self.blocking(|| event.wait(deadline));
        self.count(|counted| counted.waits(status).end());
        self.set_status(ThreadStatus::Runnable);
        raised
    }

    /// Whether the platform thread's interrupt flag is set.
    pub fn is_interrupted(&self) -> bool {
        self.scope(|| self.carrier_object().is_some_and(|object| object.get(vm().known().thread_interrupted)))
    }

    /// Clears the interrupt flag and throws `InterruptedException`, if it was set.
    pub fn check_interrupt(&self, message: Option<&str>) -> Result<()> {
        let Some(object) = self.is_interrupted().then(|| self.carrier_object()).flatten() else { return Ok(()) };
        object.set(vm().known().thread_interrupted, false);
        Err(self.throw_optional(exceptions::INTERRUPTED, message))
    }

    /// `Thread.sleep`.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let deadline = Instant::now().checked_add(duration);
        loop {
            self.check_interrupt(Some("sleep interrupted"))?;
            if !self.wait_as(ThreadStatus::Sleeping, &self.wakeup, deadline) {
                return Ok(());
            }
        }
    }

    /// `LockSupport.park`.
    pub fn park(&self, timeout: Option<Duration>) {
        if self.permit.take() || self.is_interrupted() {
            return;
        }
        let status = if timeout.is_some() { ThreadStatus::TimedParked } else { ThreadStatus::Parked };
        self.wait_as(status, &self.permit, timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
    }
}

impl ThreadRef {
    /// The thread behind a `java.lang.Thread`, if that is a live platform thread.
    pub fn of(object: Object) -> Option<Self> {
        let address = object.get::<i64>(vm().known().thread_eetop) as usize;
        // SAFETY: only `bind_object` stores a nonzero `eetop`, and thread structures are never freed.
        let thread = unsafe { (address as *const Thread).as_ref() }?;
        thread.attached.load(Acquire).then_some(Self(thread))
    }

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
