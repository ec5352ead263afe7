//! Operating-system threads.
//!
//! `std::thread` maps a signal stack from inside the new thread and aborts if that fails, whereas a Java program
//! must be able to catch running out of threads.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use crate::crash::signal_stack;

/// What a thread's own stack needs whatever `-Xss` says. Java frames are elsewhere.
const BASE_STACK_SIZE: usize = 512 * 1024;

/// The address space that starting a thread must leave, so that `malloc` goes on working under `ulimit -v`.
const HEADROOM: usize = 48 << 20;

/// Runs `work(argument)` on a new thread, or gives the argument back.
pub fn spawn<T: Send>(stack_size: usize, argument: T, work: fn(T)) -> Result<(), T> {
    extern "C" fn run<T>(start: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` gave up this box for this thread.
        let (argument, work) = *unsafe { Box::from_raw(start.cast::<(T, fn(T))>()) };
        let _stack = signal_stack();
        // A thread inherits the arithmetic of the one that starts it.
        os::with_standard_arithmetic(|| work(argument));
        null_mut()
    }
    let stack_size = stack_size.saturating_add(BASE_STACK_SIZE);
    if !has_address_space(stack_size.saturating_add(HEADROOM)) {
        return Err(argument);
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

/// To be called before the first thread starts. Under `ulimit -v`, it keeps `malloc` from reserving 64 MiB for each.
/// Otherwise it has those reservations opened in large steps, not by a system call for every page.
pub fn tune_allocator() {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to an `rlimit`, and `mallopt` has no preconditions.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        } else {
            libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        }
    }
}

fn has_address_space(bytes: usize) -> bool {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the new mapping overlaps nothing, and is removed at once.
    unsafe {
        let probe = libc::mmap(null_mut(), bytes, libc::PROT_NONE, flags, -1, 0);
        probe != libc::MAP_FAILED && libc::munmap(probe, bytes) == 0
    }
}

/// Sets the name that `top` and debuggers show for the calling thread.
pub fn set_name(name: &str) {
    if let Ok(name) = std::ffi::CString::new(name) {
        // SAFETY: the argument is a C string, of which the kernel reads at most 16 bytes.
        unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
    }
}
