//! What a thread has used and done so far, for `ThreadMXBean`.

use std::time::{Duration, Instant};

use os::thread::CpuClock;

use super::registry::THREADS;
use crate::{Thread, ThreadStatus};

/// Counters of one thread. Others read them only while it is stopped.
#[derive(Clone, Copy, Default)]
pub struct Statistics {
    /// The OS's clock of the thread's CPU time, once the thread runs.
    pub cpu_clock: Option<CpuClock>,
    /// Its waits to enter a monitor.
    pub blocked: Waits,
    /// Its waits in `wait`, `sleep` and `park`.
    pub waited: Waits,
    /// The bytes of heap that it has allocated.
    pub allocated: usize,
}

/// A thread's waits of one kind.
#[derive(Clone, Copy, Default)]
pub struct Waits {
    /// How many have begun.
    pub count: u64,
    finished: Duration,
    current: Option<Instant>,
}

impl Waits {
    pub(crate) fn begin(&mut self) {
        self.count += 1;
        self.current = Some(Instant::now());
    }

    pub(crate) fn end(&mut self) {
        (self.finished, self.current) = (self.time(), None);
    }

    /// How long they have taken so far.
    pub fn time(&self) -> Duration {
        self.finished + self.current.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

impl Statistics {
    pub(crate) fn waits(&mut self, status: ThreadStatus) -> &mut Waits {
        if status == ThreadStatus::Blocked { &mut self.blocked } else { &mut self.waited }
    }

    pub(super) fn of_calling_thread() -> Self {
        Self { cpu_clock: CpuClock::current(), ..Self::default() }
    }
}

impl Thread {
    /// The counters of this thread, which is the caller or is stopped.
    pub fn statistics(&self) -> Statistics {
        let counted = self.statistics.get();
        // The allocation buffer was counted whole when the thread got it.
        Statistics { allocated: counted.allocated - self.tlab.room(), ..counted }
    }

    /// Starts measuring the time of every thread's waits anew.
    pub fn reset_wait_times(&self) {
        let reset =
            |waits: Waits| Waits { finished: Duration::ZERO, current: waits.current.map(|_| Instant::now()), ..waits };
        self.stop_the_world(|threads| {
            for thread in threads {
                thread.count(|counted| {
                    (counted.blocked, counted.waited) = (reset(counted.blocked), reset(counted.waited))
                });
            }
        });
    }

    /// The bytes that all threads have allocated, those that have ended too.
    pub fn allocated_by_all(&self) -> usize {
        self.stop_the_world(|threads| {
            let live = threads.iter().map(|thread| thread.statistics().allocated);
            live.sum::<usize>() + THREADS.allocated_by_ended.load(std::sync::atomic::Ordering::Relaxed)
        })
    }

    pub(crate) fn retire_tlab(&self) {
        self.count(|counted| counted.allocated -= self.tlab.room());
        self.tlab.retire();
    }

    pub(crate) fn count(&self, change: impl FnOnce(&mut Statistics)) {
        let mut statistics = self.statistics.get();
        change(&mut statistics);
        self.statistics.set(statistics);
    }
}
