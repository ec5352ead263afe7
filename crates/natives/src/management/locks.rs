//! Which thread waits for which lock, and who holds that. All of it is asked while the world is stopped.

use bridge::thread_fields::status;
use runtime::{KnownField, MonitorWait, Object, Thread, ThreadStatus, monitors};

const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

pub(super) static PARK_BLOCKER: KnownField = KnownField::new("java/lang/Thread", "parkBlocker");

/// What a thread waits for.
#[derive(Clone, Copy)]
pub(crate) struct Wait {
    /// The object of the monitor, or the one that the thread is parked for.
    pub lock: Object,
    /// `None` for a parked thread.
    pub monitor: Option<MonitorWait>,
    /// The platform thread that holds the lock, by its position among the stopped threads.
    pub owner: Option<usize>,
}

/// The thread that holds `lock`, if that is one of `java.util.concurrent`'s.
pub(super) fn exclusive_owner(asking: &Thread, lock: Object) -> Option<Object> {
    let class = lock.class().superclasses().find(|class| class.name == OWNABLE.as_bytes())?;
    lock.get_field(asking, class.field_named("exclusiveOwnerThread")?).object()
}

/// A thread in `Object.wait` keeps its entries, but does not own the monitor.
pub(super) fn owns_monitor(asking: &Thread, thread: &Thread, monitor: Object) -> bool {
    monitors::is_held(thread, monitor)
        && monitors::awaited_by(thread, asking).is_none_or(|(awaited, _)| awaited != monitor)
}

/// What `thread`, one of `threads`, waits for.
pub(crate) fn wait_of(asking: &Thread, threads: &[&Thread], thread: &Thread) -> Option<Wait> {
    if let Some((lock, how)) = monitors::awaited_by(thread, asking) {
        let owner = threads.iter().position(|other| owns_monitor(asking, other, lock));
        return Some(Wait { lock, monitor: Some(how), owner });
    }
    let parked = [ThreadStatus::Parked as i32, ThreadStatus::TimedParked as i32];
    let object = thread.carrier_object_for(asking).filter(|&object| parked.contains(&status(asking, object)))?;
    let lock = PARK_BLOCKER.read(asking, object).ok()?.object()?;
    let owner = exclusive_owner(asking, lock);
    let owner = owner.and_then(|owner| {
        threads.iter().position(|other| asking.scope(|| other.carrier_object_for(asking) == Some(owner)))
    });
    Some(Wait { lock, monitor: None, owner })
}

/// Which locks count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Locks {
    Monitors,
    /// Also those of `java.util.concurrent`.
    All,
}

/// Each cycle of threads that wait for one another's `locks`. A thread
/// is given by its position in `threads`, with the lock that the next one holds.
pub(crate) fn deadlocks(asking: &Thread, threads: &[&Thread], locks: Locks) -> Vec<Vec<(usize, Object)>> {
    let counts = |wait: &Wait| wait.monitor.map_or(locks == Locks::All, |how| how == MonitorWait::Entering);
    let edge = |thread| wait_of(asking, threads, thread).filter(counts).and_then(|wait| Some((wait.owner?, wait.lock)));
    let edges: Vec<_> = threads.iter().copied().map(edge).collect();
    // A cycle is found from its oldest thread.
    let cycle_from = |first: usize| {
        let next = |&at: &usize| edges[at].map(|(owner, _)| owner).filter(|&owner| owner > first);
        let path: Vec<_> = std::iter::successors(Some(first), next).take(threads.len()).collect();
        edges[*path.last()?].filter(|&(owner, _)| owner == first)?;
        path.into_iter().map(|at| Some((at, edges[at]?.1))).collect()
    };
    (0..threads.len()).filter_map(cycle_from).collect()
}
