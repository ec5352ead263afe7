//! Operating-system threads.
//!
//! `std::thread` maps a signal stack from inside the new thread and aborts if that fails, whereas a Java program
//! must be able to catch running out of threads.

use std::ffi::{CString, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::null_mut;
use std::time::Duration;

/// Runs `work(argument)` on a new thread that nobody waits for, or gives the argument back.
pub fn spawn<T: Send + 'static>(stack_size: usize, argument: T, work: fn(T)) -> Result<(), T> {
    extern "C" fn run<T>(start: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` gave up this box for this thread.
        let (argument, work) = *unsafe { Box::from_raw(start.cast::<(T, fn(T))>()) };
        // A thread inherits the arithmetic of the one that starts it.
        crate::with_standard_arithmetic(|| work(argument));
        null_mut()
    }
    let start = Box::into_raw(Box::new((argument, work)));
    let (mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the attributes are initialised first, and the box is taken back only if no thread received it.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setdetachstate(attributes.as_mut_ptr(), libc::PTHREAD_CREATE_DETACHED);
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), stack_size);
        let error = libc::pthread_create(id.as_mut_ptr(), attributes.as_ptr(), run::<T>, start.cast());
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        if error == 0 { Ok(()) } else { Err(Box::from_raw(start).0) }
    }
}

/// Sets the name that `top` and debuggers show for the calling thread.
pub fn set_name(name: &str) {
    _ = CString::new(name).map(|name| rustix::thread::set_name(&name));
}

/// The addresses of the calling thread's stack, which grows down. Empty if they cannot be found.
pub fn stack_addresses() -> Range<usize> {
    let mut attributes = MaybeUninit::uninit();
    let (mut lowest, mut size) = (null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after they were filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    lowest as usize..lowest as usize + size
}

/// The processor time of one thread, which any thread may read.
#[derive(Clone, Copy)]
pub struct CpuClock(libc::clockid_t);

impl CpuClock {
    /// The calling thread's.
    pub fn current() -> Option<Self> {
        let mut clock = 0;
        // SAFETY: the call only writes `clock`.
        (unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) } == 0).then_some(Self(clock))
    }

    /// The time in the program and in the kernel; `None` if the thread has ended.
    pub fn total_time(self) -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes `time`.
        let is_read = unsafe { libc::clock_gettime(self.0, &mut time) } == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// The time in the program alone.
    pub fn user_time(self) -> Option<Duration> {
        // The two lowest bits of a clock say what it counts.
        const USER_MODE: libc::clockid_t = 1;
        Self(self.0 & !3 | USER_MODE).total_time()
    }
}
