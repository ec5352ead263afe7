//! Starting the operating-system threads that run Java code.

use crate::crash::signal_stack;

/// What a thread's own stack needs whatever `-Xss` says. Java frames are elsewhere.
const BASE_STACK_SIZE: usize = 512 * 1024;

/// The address space that starting a thread must leave, so that `malloc` goes on working under `ulimit -v`.
const HEADROOM: usize = 48 << 20;

/// Runs `work(argument)` on a new thread with a stack for `-Xss<stack_size>`, or gives the argument back.
pub fn spawn<T: Send + 'static>(stack_size: usize, argument: T, work: fn(T)) -> Result<(), T> {
    let stack_size = stack_size.saturating_add(BASE_STACK_SIZE);
    if !os::memory::has_address_space(stack_size.saturating_add(HEADROOM)) {
        return Err(argument);
    }
    let run = |(argument, work): (T, fn(T))| {
        let _stack = signal_stack();
        work(argument);
    };
    os::thread::spawn(stack_size, (argument, work), run).map_err(|(argument, _)| argument)
}
