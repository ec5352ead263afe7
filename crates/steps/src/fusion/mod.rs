//! Fusing runs of steps, so that they cost one dispatch.
//!
//! A fused handler is the generic effects of its steps, inlined one after the other. It replaces only the first word of
//! the first step. The other steps stay as they are, so a jump into the middle of a run, or an exit from it, needs no
//! care. Which runs have a handler is decided by counting on real programs: see `scripts/fuse`.

#[cfg(tail_calls)]
mod runs;

use std::sync::LazyLock;

use runtime::Map;

use crate::machine::{Handler, address_of};
#[cfg(tail_calls)]
use runs::RUNS;

/// A build that is not optimised spares the time to compile fused handlers, and one that counts must not have them.
#[cfg(not(tail_calls))]
static RUNS: &[Fused] = &[];

/// The handler of a run, and those of its steps.
struct Fused(Handler, &'static [Handler]);

/// Lists runs of forms.
#[cfg(tail_calls)]
macro_rules! fused {
    ($([$($step:ty),+])*) => {
        pub(super) static RUNS: &[super::Fused] = &[$(super::Fused(
            $crate::machine::handler::<fused!(@chain $($step),+)>,
            &[$($crate::machine::handler::<fused!(@chain $step)>),+],
        )),*];
    };
    (@chain) => { $crate::machine::FallThrough };
    (@chain $first:ty $(, $rest:ty)*) => { $crate::machine::Then<$first, fused!(@chain $($rest),*)> };
}
#[cfg(tail_calls)]
use fused;

/// The runs as a tree: from a node and the next step's handler to a node, and to the handler of the run that ends there.
type Tree = Map<(u32, u32), (u32, Option<u32>)>;

const ROOT: u32 = 0;

static TREE: LazyLock<Tree> = LazyLock::new(|| {
    let mut tree = Tree::with_capacity_and_hasher(2 * RUNS.len(), Default::default());
    for Fused(fused, steps) in RUNS {
        let mut node = ROOT;
        for (length, &step) in (1..).zip(*steps) {
            let fresh = tree.len() as u32 + 1;
            let (next, handler) = tree.entry((node, address_of(step))).or_insert((fresh, None));
            if length == steps.len() {
                *handler = Some(address_of(*fused));
            }
            node = *next;
        }
    }
    tree
});

/// The handler that a step starts with, and how many steps that runs.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub handler: u32,
    pub length: usize,
}

/// Chooses a run for each step, given its own handler and the position of the step that follows it.
///
/// The longest is not always the best: of `A B C D`, with the runs `A B C`, `A B` and `C D`, it leaves `D` to be
/// dispatched alone where `C D` might go on. So this works backwards, knowing how many dispatches lie ahead of each step.
pub(crate) fn choose_runs(handlers: &[u32], successors: &[usize]) -> Vec<Run> {
    let tree = &*TREE;
    let mut runs: Vec<Run> = handlers.iter().map(|&handler| Run { handler, length: 1 }).collect();
    let mut dispatches = vec![0_u32; handlers.len() + 1];
    for first in (0..handlers.len()).rev() {
        // What lies beyond a jump backwards is not known yet, and counts as nothing.
        let mut fewest = dispatches[successors[first]];
        let (mut node, mut position, mut length) = (ROOT, first, 0);
        while let Some(&(next, fused)) = handlers.get(position).and_then(|&handler| tree.get(&(node, handler))) {
            (node, position, length) = (next, successors[position], length + 1);
            if let Some(handler) = fused.filter(|_| dispatches[position] <= fewest) {
                (runs[first], fewest) = (Run { handler, length }, dispatches[position]);
            }
        }
        dispatches[first] = fewest + 1;
    }
    runs
}
