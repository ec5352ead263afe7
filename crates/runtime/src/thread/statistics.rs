//! What a thread has used and done so far, for `ThreadMXBean`.

use super::Thread;

/// Counters of one thread. Others read them only while it is stopped.
#[derive(Clone, Copy, Default)]
pub struct Statistics {
    /// The OS's clock of the thread's CPU time, once the thread runs.
    pub cpu_clock: Option<libc::clockid_t>,
    /// How often it had to wait to enter a monitor.
    pub blocked: u64,
    /// How often it waited, slept or parked.
    pub waited: u64,
    /// The bytes of heap that it has allocated.
    pub allocated: usize,
}

impl Statistics {
    pub(super) fn of_calling_thread() -> Self {
        let mut clock = 0;
        // SAFETY: the call only writes `clock`.
        let has_clock = unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) } == 0;
        Self { cpu_clock: has_clock.then_some(clock), ..Self::default() }
    }
}

impl Thread {
    /// The counters of this thread, which is the caller or is stopped.
    pub fn statistics(&self) -> Statistics {
        let counted = self.statistics.get();
        // The allocation buffer was counted whole when the thread got it.
        Statistics { allocated: counted.allocated - self.room_in_tlab(), ..counted }
    }

    /// The bytes that all threads have allocated, those that have ended too.
    pub fn allocated_by_all(&self) -> usize {
        self.stop_the_world(|threads| {
            let live = threads.iter().map(|thread| thread.statistics().allocated);
            live.sum::<usize>() + crate::vm().threads.allocated_by_ended.load(std::sync::atomic::Ordering::Relaxed)
        })
    }

    pub(crate) fn count(&self, change: impl FnOnce(&mut Statistics)) {
        let mut statistics = self.statistics.get();
        change(&mut statistics);
        self.statistics.set(statistics);
    }
}
