//! Optimising on a thread of its own, so that the program does not wait for it.

use std::collections::VecDeque;
use std::sync::OnceLock;

use parking_lot::{Condvar, Mutex};
use runtime::{Code, Global, Start, Thread, vm};

use super::{Profile, optimize};

/// The builder recurses for each inlined method and each loop.
const STACK_BYTES: usize = 4 << 20;

struct Request {
    cold: &'static Code,
    start: Start,
    /// The mirror keeps the class loaded.
    _mirror: Option<Global>,
}

/// The first one is being worked on.
static REQUESTS: Mutex<VecDeque<Request>> = Mutex::new(VecDeque::new());
static HAS_REQUESTS: Condvar = Condvar::new();

/// Asks for hot code for the method of `cold`. It may be there on return, or some time later.
pub(crate) fn request(thread: &Thread, cold: &'static Code, start: Start) {
    static HAS_WORKER: OnceLock<bool> = OnceLock::new();
    let is_wanted = vm().options.optimizes_in_background && vm().booted.load(std::sync::atomic::Ordering::Relaxed);
    if !(is_wanted && *HAS_WORKER.get_or_init(start_worker)) {
        return optimize(thread, cold, start, Profile::Trusted);
    }
    let mut requests = REQUESTS.lock();
    if !requests.iter().any(|request| std::ptr::eq(request.cold, cold) && request.start == start) {
        let mirror = cold.method().class.existing_mirror(thread).map(Global::new);
        requests.push_back(Request { cold, start, _mirror: mirror });
        HAS_REQUESTS.notify_one();
    }
}

fn start_worker() -> bool {
    let builder = std::thread::Builder::new().name("optimiser".into()).stack_size(STACK_BYTES);
    // Under `ulimit -v`, a copy that is about to throw `OutOfMemoryError` can hold all that `malloc` has. A worker that
    // allocated just then would abort the process.
    let has_room = os::process::address_space_limit() == usize::MAX;
    has_room && os::resources::processors(vm().options.resource_scope) > 1 && builder.spawn(work).is_ok()
}

fn work() {
    let Some(attachment) = vm().threads.register_helper() else { return };
    let thread = attachment.enter();
    loop {
        let (cold, start) = thread.blocking(|| {
            let mut requests = REQUESTS.lock();
            HAS_REQUESTS.wait_while(&mut requests, |requests| requests.is_empty());
            (requests[0].cold, requests[0].start)
        });
        optimize(thread, cold, start, Profile::Trusted);
        REQUESTS.lock().pop_front();
    }
}
