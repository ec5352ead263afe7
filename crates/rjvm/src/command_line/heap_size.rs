//! The size of the heap, from the options that bear on it, by HotSpot's rules.

use os::resources::Scope;
use runtime::Options;

use super::UsageError;

const MIB: usize = 1 << 20;
const SMALLEST_HEAP: usize = 2 * MIB;
/// What `-XX:+AggressiveHeap` leaves to the rest of the machine.
const AGGRESSIVE_RESERVE: usize = 160 * MIB;

/// The last setting of each option.
#[derive(Debug, Default, PartialEq)]
pub struct HeapFlags {
    /// `-Xmx`, or `MaxHeapSize`.
    pub max: Option<usize>,
    /// `-Xms`, or `InitialHeapSize`.
    pub initial: usize,
    /// `-Xms`, or `MinHeapSize`.
    pub min: usize,
    /// `MaxRAM`.
    pub memory: Option<usize>,
    /// `MaxRAMPercentage`.
    pub max_percentage: Option<f64>,
    /// `MinRAMPercentage`, which despite its name sets the maximum, on a machine with little memory.
    pub small_machine_percentage: Option<f64>,
    /// `InitialRAMPercentage`.
    pub initial_percentage: Option<f64>,
    /// `ErgoHeapSizeLimit`.
    pub default_limit: Option<usize>,
    /// `AggressiveHeap`.
    pub is_aggressive: bool,
}

impl HeapFlags {
    /// Sets the heap's bounds in `options`. Without any flag, that is left to the heap.
    pub fn apply(&self, options: &mut Options) -> Result<(), UsageError> {
        if *self == Self::default() && options.resource_scope == Scope::Container {
            return Ok(());
        }
        let scope = options.resource_scope;
        let memory = || self.memory.unwrap_or_else(|| os::resources::memory(scope));
        let least = self.initial.max(self.min);
        let max = self.max.unwrap_or_else(|| self.default_max(memory()).max(least));
        if max < SMALLEST_HEAP {
            let hint = "a size without k, m or g is in bytes; the least is -Xmx2m";
            return Err(UsageError::vm("Too small maximum heap").with_hint(hint));
        }
        if max < least {
            return Err(UsageError::vm("Initial heap size set to a larger value than the maximum heap size"));
        }
        options.min_heap = match self.initial_percentage {
            Some(percentage) if self.initial == 0 => {
                ((memory() as f64 * percentage / 100.0) as usize).clamp(least, max)
            }
            _ => least,
        };
        options.max_heap = Some(max);
        Ok(())
    }

    fn default_max(&self, memory: usize) -> usize {
        if self.is_aggressive {
            return (memory / 2).min(memory.saturating_sub(AGGRESSIVE_RESERVE));
        }
        let usual = heap::MemoryShare::default();
        let share = heap::MemoryShare {
            percentage: self.max_percentage.unwrap_or(usual.percentage),
            small_machine_percentage: self.small_machine_percentage.unwrap_or(usual.small_machine_percentage),
        };
        share.max_heap(memory).min(self.default_limit.unwrap_or(usize::MAX))
    }
}
