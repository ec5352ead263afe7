//! The heap's share of the machine's memory.

use os::resources::Scope;

use crate::addresses::{LARGEST_HEAP, MIB};

/// A machine is small if its share for the heap is below this.
const SMALL_HEAP: usize = 128 * MIB;

/// How much of the memory the heap may take without `-Xmx`.
#[derive(Clone, Copy)]
pub struct MemoryShare {
    /// The usual share.
    pub percentage: f64,
    /// The share on a small machine.
    pub small_machine_percentage: f64,
}

impl Default for MemoryShare {
    /// HotSpot's: a quarter, or half in a small container.
    fn default() -> Self {
        Self { percentage: 25.0, small_machine_percentage: 50.0 }
    }
}

impl MemoryShare {
    /// The maximum heap for so many bytes of memory. It is at most half of `ulimit -v`.
    pub fn max_heap(self, memory: usize) -> usize {
        let part = |percentage: f64| (memory as f64 * percentage / 100.0) as usize;
        let small = part(self.small_machine_percentage);
        let share = if small < SMALL_HEAP { small } else { part(self.percentage).max(SMALL_HEAP) };
        share.min(os::process::address_space_limit() / 2).min(LARGEST_HEAP).next_multiple_of(2 * MIB)
    }
}

/// The maximum heap without any option.
pub fn default_max_heap() -> usize {
    MemoryShare::default().max_heap(os::resources::memory(Scope::Container))
}
