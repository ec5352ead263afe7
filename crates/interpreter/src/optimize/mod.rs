//! Making hot code.
//!
//! In an interpreter each step costs loads and stores, and each handler a dispatch, so every pass here is a way to run
//! fewer steps.
//!
//! 1. `build` runs the bytecode on symbolic values and makes a [`Graph`](graph::Graph) of steps, in which each value is
//!    written once (static single assignment). It follows only the paths that the cold code has seen taken, inlines
//!    calls, and leaves out what its `knowledge` shows to be needless.
//! 2. The `passes` see whole loops. They take apart objects that do not escape, and move out of loops what does not
//!    change in them.
//! 3. The `backend` decides which values stay in the accumulator, gives the others slots, and writes the steps out.
//!
//! Hot code throws only where the bytecode has thrown before. Any other failed check, and any path that had never run,
//! makes the frame [leave](crate::driver), for which each such step has a *state*.

mod backend;
mod build;
mod effects;
mod fold;
mod graph;
mod knowledge;
mod passes;
mod queue;

use std::sync::atomic::Ordering::Relaxed;

use runtime::{Code, Start, Thread, vm};

use build::Inlining;
pub(crate) use queue::request;

/// After so many hot codes for one start, the next makes no use of what has never happened.
const TRUSTING_GENERATIONS: u32 = 10;
/// After so many there is no next, unless this one is dropped.
const GENERATIONS: u32 = 14;
/// A method whose hot code is dropped this often stays cold.
const MOST_GENERATIONS: u32 = 40;

/// Whether to leave out what the cold code has never seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Profile {
    Trusted,
    Ignored,
}

/// Gives the method of `cold` new hot code for `start`, if it can. No safepoint comes in between: assumptions count on it.
pub(crate) fn optimize(thread: &Thread, cold: &'static Code, start: Start, profile: Profile) {
    let Some(body) = cold.scope.body.filter(|_| !cold.is_dropped()) else { return };
    let is_earlier = |code: &&Code| code.speculation.as_ref().is_some_and(|speculation| speculation.start == start);
    let generation = cold.method().codes().filter(is_earlier).count() as u32;
    let profile = if generation < TRUSTING_GENERATIONS { profile } else { Profile::Ignored };
    let made = thread.scope(|| {
        let attempt = |inlining| build::build(thread, cold, start, profile, inlining);
        let mut graph = attempt(Inlining::Eager).or_else(|| attempt(Inlining::Trivial))?;
        passes::run_all(&mut graph);
        let tolerance = tolerance(generation, graph.node_count());
        backend::install(graph, start, tolerance)
    });
    log::debug!(
        "optimised {} for {start:?}, generation {generation}: {:?} words",
        cold.method(),
        made.map(|it| it.words().len())
    );
    if made.is_none() || generation >= MOST_GENERATIONS {
        body.stays_cold.store(true, Relaxed);
    }
}

/// How many frames may leave new code before it is made again. Each time takes longer to be earned, so the time spent on
/// optimising stays a small part of the time spent running.
fn tolerance(generation: u32, nodes: usize) -> u32 {
    let first = vm().options.hot_threshold / 16 * (1 + nodes as u32 / 200);
    if generation < GENERATIONS { first.max(1).saturating_mul(1 << generation) } else { u32::MAX }
}
