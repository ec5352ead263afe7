//! What JNI keeps for each thread. Its address is the thread's `JNIEnv*`.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use runtime::{HandleMark, Thread};

use crate::table::{TABLE, Table};

#[repr(C)]
struct State {
    /// C code expects this first.
    functions: &'static Table,
    /// How many critical sections the thread is in.
    critical_depth: Cell<u32>,
    /// Where the innermost frame of local references starts.
    frame_start: Cell<Option<HandleMark>>,
    /// The same for the frames around it that `PushLocalFrame` left. This has memory only while it has frames, and
    /// no destructor, since C code may still call JNI after Rust's destructors have run.
    outer_frames: ManuallyDrop<RefCell<Vec<Option<HandleMark>>>>,
}

thread_local! {
    static STATE: State = const {
        State {
            functions: &TABLE,
            critical_depth: Cell::new(0),
            frame_start: Cell::new(None),
            outer_frames: ManuallyDrop::new(RefCell::new(Vec::new())),
        }
    };
}

impl State {
    /// Keeps only so many of the outer frames.
    #[inline]
    fn keep_outer_frames(&self, count: usize) {
        let mut frames = self.outer_frames.borrow_mut();
        frames.truncate(count);
        if count == 0 && frames.capacity() > 0 {
            *frames = Vec::new();
        }
    }
}

/// A `JNIEnv*`. C code may use it only on its own thread, so a function that gets one need not look at it.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub(crate) struct Env(usize);

impl Env {
    pub const NULL: Self = Self(0);

    /// The calling thread's.
    #[inline]
    pub fn current() -> Self {
        STATE.with(|state| Self(std::ptr::from_ref(state) as usize))
    }

    #[inline]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline]
    pub fn thread(self) -> &'static Thread {
        Thread::current().expect("C code calls JNI only on a thread that is attached")
    }

    /// Runs `work`, which may touch the heap, for C code.
    #[inline]
    pub fn in_vm<T>(self, work: impl FnOnce(&'static Thread) -> T) -> T {
        let thread = self.thread();
        if thread.is_blocked() {
            thread.leave_blocked();
        }
        let result = work(thread);
        if STATE.with(|state| state.critical_depth.get()) == 0 {
            thread.enter_blocked();
        }
        result
    }
}

/// Runs `call`, a call of C code, in a frame of local references of its own. What it leaves open is closed.
#[inline]
pub(crate) fn in_native<T>(thread: &Thread, call: impl FnOnce() -> T) -> T {
    STATE.with(|state| {
        let (start, depth) = (state.frame_start.replace(Some(thread.handle_mark())), state.critical_depth.get());
        let outer_frames = state.outer_frames.borrow().len();
        thread.enter_blocked();
        let result = call();
        thread.leave_blocked();
        state.frame_start.set(start);
        state.critical_depth.set(depth);
        state.keep_outer_frames(outer_frames);
        result
    })
}

/// Starts afresh, for a thread that attaches or detaches.
pub(crate) fn reset(frame_start: Option<HandleMark>) {
    STATE.with(|state| {
        state.frame_start.set(frame_start);
        state.critical_depth.set(0);
        state.keep_outer_frames(0);
    });
}

/// Where the innermost frame of local references starts.
pub(crate) fn frame_start() -> Option<HandleMark> {
    STATE.with(|state| state.frame_start.get())
}

pub(crate) fn push_frame(start: HandleMark) {
    STATE.with(|state| state.outer_frames.borrow_mut().push(state.frame_start.replace(Some(start))));
}

/// Ends the frame that was pushed last, and gives its start.
pub(crate) fn pop_frame() -> Option<HandleMark> {
    STATE.with(|state| {
        let outer = state.outer_frames.borrow_mut().pop()?;
        let remaining = state.outer_frames.borrow().len();
        state.keep_outer_frames(remaining);
        state.frame_start.replace(outer)
    })
}

/// From now on the thread goes back to C without counting as blocked, so that no object moves.
pub(crate) fn enter_critical() {
    STATE.with(|state| state.critical_depth.update(|depth| depth + 1));
}

pub(crate) fn exit_critical() {
    STATE.with(|state| state.critical_depth.update(|depth| depth.saturating_sub(1)));
}
