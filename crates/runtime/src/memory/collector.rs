//! The runtime's side of a collection: when it runs, the list of cleared references, and its report.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use heap::{Collection, CollectionKind, Ref};

use super::class_budget::ClassBudget;
use super::parked::Parked;
use super::root_set::RootSet;
use crate::{Event, LogTopic, Object, Root, Thread, Vm, vm};

/// In stress mode, one collection in so many is a full one.
const FULL_STRESS_RATIO: u32 = 64;

/// Why a collection runs.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// There was no room for so many bytes.
    Allocation(usize),
    Request,
    /// Classes take much room, or all there is.
    Classes,
    Stress,
}

/// What collections keep between them.
#[derive(Default)]
pub(crate) struct Collector {
    /// The head of the cleared references, which are linked through `discovered`.
    pub pending: Root,
    has_pending: Event,
    pub parked: Parked,
    stressed_allocations: AtomicU32,
    count: AtomicU64,
    pub budget: ClassBudget,
}

pub(crate) static COLLECTOR: LazyLock<Collector> = LazyLock::new(Collector::default);

impl Vm {
    /// How many collections there have been. While that stays the same, so does every object's address.
    #[inline]
    pub fn collections(&self) -> u64 {
        COLLECTOR.count.load(Relaxed)
    }
}

fn report(Collection { kind, used_before, usage, pause, .. }: &Collection, cause: Cause) {
    let cause = match cause {
        Cause::Allocation(_) => "Allocation Failure",
        Cause::Request => "System.gc()",
        Cause::Classes => "Metadata GC Threshold",
        Cause::Stress => "Stress",
    };
    let line = format!(
        "GC({}) Pause {} ({cause}) {}M->{}M({}M) {:.3}ms",
        usage.minor.count + usage.full.count - 1,
        if *kind == CollectionKind::Minor { "Young" } else { "Full" },
        used_before >> 20,
        usage.used >> 20,
        usage.committed >> 20,
        pause.as_secs_f64() * 1e3,
    );
    log::debug!("{line}");
    if let Some(log) = vm().options.log_for(LogTopic::Gc) {
        log.write(LogTopic::Gc, format_args!("{line}"));
    }
}

/// Collects garbage now, because the program has asked for that.
pub fn collect(thread: &Thread, kind: CollectionKind) {
    collect_for(thread, Cause::Request, kind);
}

pub(crate) fn collect_for(thread: &Thread, cause: Cause, kind: CollectionKind) {
    thread.stop_the_world(|threads| collect_stopped(thread, threads, kind, cause));
}

/// Collects harder and harder, to make room for `bytes` in the heap, until `attempt` succeeds.
pub(crate) fn collect_until<T>(thread: &Thread, bytes: usize, attempt: impl Fn() -> Option<T>) -> Option<T> {
    let kinds = [CollectionKind::Minor, CollectionKind::Full, CollectionKind::FullClearingSoft];
    let kinds = if thread.exhausted.get() { &kinds[..1] } else { &kinds };
    thread.stop_the_world(|threads| {
        // Another thread may have collected while this one waited for its turn.
        attempt().or_else(|| {
            kinds.iter().find_map(|&kind| {
                collect_stopped(thread, threads, kind, Cause::Allocation(bytes));
                attempt()
            })
        })
    })
}

/// In stress mode, collects at every so many allocations.
#[inline]
pub(crate) fn stress_collector(thread: &Thread) {
    let Some(interval) = vm().options.stress_interval else { return };
    let count = COLLECTOR.stressed_allocations.fetch_add(1, Relaxed).wrapping_add(1);
    if count.is_multiple_of(interval) {
        let full = (count / interval).is_multiple_of(FULL_STRESS_RATIO);
        collect_for(thread, Cause::Stress, if full { CollectionKind::Full } else { CollectionKind::Minor });
    }
}

pub(crate) fn collect_stopped(thread: &Thread, threads: &[&Thread], kind: CollectionKind, cause: Cause) {
    let needed_bytes = if let Cause::Allocation(bytes) = cause { bytes } else { 0 };
    let vm = vm();
    let mut roots = RootSet::new(threads);
    let before = vm.heap.usage();
    let collection = roots.collect(kind, needed_bytes);
    COLLECTOR.count.fetch_add(1, Relaxed);
    vm.pauses.record(before, &collection);
    thread.scope(|| publish(thread, &collection));
    if vm.options.verify_heap {
        roots.check_heap();
    }
    if log::log_enabled!(log::Level::Debug) || vm.options.log_for(LogTopic::Gc).is_some() {
        report(&collection, cause);
    }
}

/// Hands the cleared references to the library's reference handler.
fn publish(thread: &Thread, collection: &Collection) {
    let (known, collector) = (vm().known(), &COLLECTOR);
    if let Some(mirror) = known.soft_clock.class.existing_mirror(thread) {
        mirror.set(known.soft_clock.offset, collection.soft_clock);
    }
    for &reference in &collection.pending {
        thread.scope(|| {
            let Some(reference) = thread.keep(reference) else { return };
            reference.set_object(known.reference_discovered, collector.pending.get(thread));
            collector.pending.0.store(reference.raw().bits(), Relaxed);
        });
    }
    if !collection.pending.is_empty() {
        collector.has_pending.raise();
    }
}

/// Whether there are cleared references that the library has not taken.
pub fn has_pending_references(_: &Thread) -> bool {
    !COLLECTOR.pending.raw().is_null()
}

/// Takes the list of cleared references.
pub fn take_pending_references(thread: &Thread) -> Option<Object> {
    thread.keep(Ref::from_bits(COLLECTOR.pending.0.swap(0, Relaxed)))
}

/// Waits until there are cleared references.
pub fn wait_for_pending_references(thread: &Thread) {
    while !has_pending_references(thread) {
        thread.blocking(|| COLLECTOR.has_pending.wait(None));
    }
}
