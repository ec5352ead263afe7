//! Fusing runs of steps, so that they cost one dispatch.
//!
//! A fused handler is the generic definitions of its steps, inlined one after the other. It replaces only the first
//! word of the first step. The other steps stay as they are, so a jump into the middle of a run, or an exit from it,
//! needs no care. Which runs have a handler is decided by counting on real programs: see `scripts/fuse`.

#[cfg(feature = "count-runs")]
pub(crate) mod counting;
#[cfg(tail_calls)]
mod runs;

use std::sync::LazyLock;

use runtime::Map;

use crate::machine::{Form, Handler};
#[cfg(tail_calls)]
use runs::RUNS;

/// A build that is not optimised spares the time to compile fused handlers, and one that counts must not have them.
#[cfg(not(tail_calls))]
static RUNS: &[Run] = &[];

/// The handler of a run, and those of its steps.
struct Run(Handler, &'static [Handler]);

/// Lists runs of step types.
#[cfg(tail_calls)]
macro_rules! fused {
    ($([$($step:ty),+])*) => {
        pub(super) static RUNS: &[super::Run] = &[$(super::Run(
            $crate::machine::handler::<fused!(@chain $($step),+)>,
            &[$($crate::machine::handler::<fused!(@chain $step)>),+],
        )),*];
    };
    (@chain) => { $crate::machine::FallThrough };
    (@chain $first:ty $(, $rest:ty)*) => { $crate::machine::Then<$first, fused!(@chain $($rest),*)> };
}
#[cfg(tail_calls)]
use fused;

/// The runs as a tree: from a node and the next step to a node, and to the handler of the run that ends there.
type Tree = Map<(u32, Form), (u32, Option<Form>)>;

static TREE: LazyLock<Tree> = LazyLock::new(|| {
    let mut tree = Tree::with_capacity_and_hasher(2 * RUNS.len(), Default::default());
    for Run(fused, steps) in RUNS {
        let mut node = 0;
        for (position, &step) in (1..).zip(*steps) {
            let fresh = tree.len() as u32 + 1;
            let edge = tree.entry((node, step.into())).or_insert((fresh, None));
            edge.1 = edge.1.or((position == steps.len()).then(|| (*fused).into()));
            node = edge.0;
        }
    }
    tree
});

/// The handler for the longest run that `steps` start with.
pub(crate) fn longest_run(steps: impl Iterator<Item = Form>) -> Option<Form> {
    let tree = &*TREE;
    let path = steps.scan(0, |node, step| tree.get(&(*node, step)).map(|edge| (*node = edge.0, edge.1).1));
    path.flatten().last()
}
