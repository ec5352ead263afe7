//! What a thread sleeps on.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

/// A thread looks at the flag for a few microseconds before it sleeps. When threads hand work back and forth, the
/// answer often comes sooner than the kernel could wake one.
const LOOKS: u32 = 40;
const SPINS_PER_LOOK: u32 = 8;

/// A flag that one thread waits for and any thread raises. Waiting lowers it.
#[derive(Default)]
pub struct Event {
    raised: Mutex<bool>,
    changed: Condvar,
}

impl Event {
    /// Ends the current wait, or the next one.
    pub fn raise(&self) {
        *self.raised.lock() = true;
        self.changed.notify_one();
    }

    /// Lowers the flag, and says whether it was raised.
    pub fn take(&self) -> bool {
        std::mem::take(&mut *self.raised.lock())
    }

    /// Waits until the flag is raised (true) or the deadline passes (false).
    pub fn wait(&self, deadline: Option<Instant>) -> bool {
        for _ in 0..LOOKS {
            if self.take() {
                return true;
            }
            (0..SPINS_PER_LOOK).for_each(|_| std::hint::spin_loop());
        }
        let mut raised = self.raised.lock();
        match deadline {
            Some(deadline) => _ = self.changed.wait_while_until(&mut raised, |raised| !*raised, deadline),
            None => self.changed.wait_while(&mut raised, |raised| !*raised),
        }
        std::mem::take(&mut *raised)
    }
}
