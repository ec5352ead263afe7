//! The runtime's side of a collection: its roots, the unloading of classes, and the list of cleared references.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use heap::{Collection, CollectionKind, Phase, Ref, Roots, Tracer};
use parking_lot::Mutex;

use crate::class_budget::ClassBudget;
use crate::known::CONTINUATION;
use crate::thread::Parked;
use crate::{Class, Event, Loader, LogTopic, Object, Root, Thread, Vm, vm};

/// In stress mode, one collection in so many is a full one.
const FULL_STRESS_RATIO: u32 = 64;

/// What collections keep between them.
#[derive(Default)]
pub(crate) struct Collector {
    /// The roots in metadata that may refer to the nursery.
    pub young_roots: Mutex<Vec<&'static Root>>,
    /// The head of the cleared references, which are linked through `discovered`.
    pending: Root,
    has_pending: Event,
    pub parked: Parked,
    stressed_allocations: AtomicU32,
    count: AtomicU64,
    pub budget: ClassBudget,
}

struct RootSet<'a> {
    vm: &'static Vm,
    threads: &'a [&'a Thread],
    /// The classes and the loaders that can be unloaded, in a full collection.
    classes: Candidates<Class>,
    loaders: Candidates<Loader>,
}

/// Things that live as long as an object does, sorted by that object, each with whether this phase has reached it.
struct Candidates<T: 'static>(Vec<(Ref, bool, &'static T)>);

impl<T> Candidates<T> {
    fn new(all: impl Iterator<Item = (Ref, &'static T)>) -> Self {
        let mut all: Vec<_> = all.map(|(holder, item)| (holder, false, item)).collect();
        all.sort_unstable_by_key(|candidate| candidate.0);
        Self(all)
    }

    /// Calls `reach` for those whose holders are live and that have not been reached. With `only`, it looks just
    /// at what that object holds.
    fn trace<C: Tracer>(&mut self, only: Option<Ref>, tracer: &mut C, reach: impl Fn(&T, &mut dyn FnMut(&mut Ref))) {
        let start = only.map_or(0, |only| self.0.partition_point(|candidate| candidate.0 < only));
        let chosen = self.0[start..].iter_mut().take_while(|candidate| only.is_none_or(|only| only == candidate.0));
        for (holder, is_reached, item) in chosen {
            if !*is_reached && tracer.is_live(*holder) {
                *is_reached = true;
                reach(item, &mut |slot| tracer.visit(slot));
            }
        }
    }

    fn take_unreached(&mut self) -> Vec<&'static T> {
        self.0.drain(..).filter(|(_, is_reached, _)| !is_reached).map(|(_, _, item)| item).collect()
    }
}

impl Roots for RootSet<'_> {
    fn retire_tlabs(&mut self) {
        self.threads.iter().for_each(|thread| thread.retire_tlab());
    }

    fn strong(&mut self, phase: Phase, visit: &mut impl FnMut(&mut Ref)) {
        let Vm { universe, collector, globals, .. } = self.vm;
        collector.parked.start_phase();
        self.threads.iter().for_each(|thread| thread.visit_roots(visit));
        globals.strong.lock().visit(visit);
        collector.pending.visit(visit);
        if phase == Phase::Minor {
            return collector.young_roots.lock().retain(|root| {
                root.visit(visit);
                root.raw().is_young()
            });
        }
        universe.last_resort_error.visit(visit);
        let (classes, loaders) = (universe.classes.lock(), universe.loaders.lock());
        classes.iter().filter(|class| class.is_permanent()).for_each(|class| class.visit_roots(visit));
        for loader in loaders.iter().filter(|loader| loader.is_permanent) {
            loader.object.visit(visit);
            loader.visit_roots(visit);
        }
        self.classes =
            Candidates::new(classes.iter().filter(|it| !it.is_permanent()).map(|&it| (it.holder().raw(), it)));
        self.loaders = Candidates::new(loaders.iter().filter(|it| !it.is_permanent).map(|&it| (it.object.raw(), it)));
    }

    fn conditional(&mut self, phase: Phase, tracer: &mut impl Tracer) {
        self.classes.trace(None, tracer, Class::visit_roots);
        self.loaders.trace(None, tracer, Loader::visit_roots);
        self.vm.collector.parked.trace(phase, tracer);
    }

    fn owned_by(&mut self, owner: Ref, tracer: &mut impl Tracer) {
        if Class::of(owner).extends_boot_class(CONTINUATION) {
            let slot = std::cell::Cell::new(owner);
            return self.vm.collector.parked.trace_owned_by(Object::in_slot((&slot).into()), tracer);
        }
        self.classes.trace(Some(owner), tracer, Class::visit_roots);
        self.loaders.trace(Some(owner), tracer, Loader::visit_roots);
    }

    fn outside_bytes(&mut self) -> usize {
        self.vm.collector.parked.settle_charge()
    }

    fn weak(&mut self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let Vm { universe, collector, globals, .. } = self.vm;
        let mut update = |slot: &mut Ref| *slot = survivor(*slot).unwrap_or(Ref::NULL);
        globals.weak.lock().visit(&mut update);
        universe.strings.sweep(phase, survivor);
        collector.parked.sweep(phase, survivor);
        if phase != Phase::Minor {
            collector.young_roots.lock().clear();
            self.unload(&mut update);
        }
    }
}

impl RootSet<'_> {
    /// Frees the classes and loaders that were not reached, and updates what keeps the others alive.
    fn unload(&mut self, update: &mut dyn FnMut(&mut Ref)) {
        let universe = self.vm.universe;
        let (dead_classes, dead_loaders) = (self.classes.take_unreached(), self.loaders.take_unreached());
        let (mut classes, mut loaders) = (universe.classes.lock(), universe.loaders.lock());
        classes.iter().for_each(|class| class.holder().visit(update));
        loaders.iter().filter(|loader| !loader.is_permanent).for_each(|loader| loader.object.visit(update));
        loaders.retain(|loader| !loader.is_dead());
        if !dead_loaders.is_empty() {
            universe.constraints.forget_dead_loaders();
        }
        universe.unloaded_classes.fetch_add(dead_classes.len() as u32, Relaxed);
        for &class in &dead_classes {
            log::debug!("unloading {class}");
            if let Some(log) = vm().options.log_for(LogTopic::ClassUnload) {
                log.write(LogTopic::ClassUnload, format_args!("unloading class {class} {:#018x}", class.address()));
            }
            classes.remove(&class);
            self.vm.collector.budget.refund(class);
            // SAFETY: its holder is dead, and with it every instance, frame and class that could reach this one.
            unsafe { class.free() };
        }
        self.vm.collector.budget.collected();
        // SAFETY: likewise; their classes have just gone.
        dead_loaders.into_iter().for_each(|loader| unsafe { loader.free() });
        if !dead_classes.is_empty() {
            heap::metaspace::merge_free_blocks();
        }
    }
}

impl Vm {
    /// How many collections there have been. While that stays the same, so does every object's address.
    #[inline]
    pub fn collections(&self) -> u64 {
        self.collector.count.load(Relaxed)
    }
}

impl Thread {
    /// Collects garbage now.
    pub fn collect(&self, kind: CollectionKind) {
        self.stop_the_world(|threads| self.collect_stopped(threads, kind, 0));
    }

    /// Shows `visit` every object, and perhaps some that have died. `threads` are those of [`Self::stop_the_world`].
    pub fn for_each_object(&self, threads: &[&Thread], mut visit: impl FnMut(Object)) {
        threads.iter().for_each(|thread| thread.retire_tlab());
        // SAFETY: the world is stopped, and no thread is between allocating an object and writing its header.
        unsafe { vm().heap.for_each_object(|object| self.scope(|| _ = self.handle(object).map(&mut visit))) }
    }

    /// Collects harder and harder, to make room for `bytes` in the heap, until `attempt` succeeds.
    pub(crate) fn collect_until<T>(&self, bytes: usize, attempt: impl Fn() -> Option<T>) -> Option<T> {
        let kinds = [CollectionKind::Minor, CollectionKind::Full, CollectionKind::FullClearingSoft];
        let kinds = if self.exhausted.get() { &kinds[..1] } else { &kinds };
        self.stop_the_world(|threads| {
            // Another thread may have collected while this one waited for its turn.
            attempt().or_else(|| {
                kinds.iter().find_map(|&kind| {
                    self.collect_stopped(threads, kind, bytes);
                    attempt()
                })
            })
        })
    }

    /// In stress mode, collects at every so many allocations.
    #[inline]
    pub(crate) fn stress_collector(&self) {
        let Some(interval) = vm().options.stress_interval else { return };
        let count = vm().collector.stressed_allocations.fetch_add(1, Relaxed).wrapping_add(1);
        if count.is_multiple_of(interval) {
            let full = (count / interval).is_multiple_of(FULL_STRESS_RATIO);
            self.collect(if full { CollectionKind::Full } else { CollectionKind::Minor });
        }
    }

    pub(crate) fn collect_stopped(&self, threads: &[&Thread], kind: CollectionKind, needed_bytes: usize) {
        let vm = vm();
        let mut roots = RootSet { vm, threads, classes: Candidates(Vec::new()), loaders: Candidates(Vec::new()) };
        let before = vm.heap.usage();
        // SAFETY: the world is stopped, and `RootSet` shows every reference that the runtime holds.
        let collection = unsafe { vm.heap.collect(kind, needed_bytes, &mut roots) };
        vm.collector.count.fetch_add(1, Relaxed);
        vm.pauses.record(before, &collection);
        self.scope(|| self.publish(&collection));
        if vm.options.verify_heap {
            // SAFETY: as above.
            unsafe { vm.heap.check(&mut roots) }.expect("the heap is sound");
        }
        if log::log_enabled!(log::Level::Debug) || vm.options.log_for(LogTopic::Gc).is_some() {
            report(&collection);
        }
    }

    /// Hands the cleared references to the library's reference handler.
    fn publish(&self, collection: &Collection) {
        let (known, collector) = (vm().known(), &vm().collector);
        if let Some(mirror) = known.soft_clock.class.existing_mirror(self) {
            mirror.set(known.soft_clock.offset, collection.soft_clock);
        }
        for &reference in &collection.pending {
            self.scope(|| {
                let Some(reference) = self.handle(reference) else { return };
                reference.set_object(known.reference_discovered, collector.pending.get(self));
                collector.pending.0.store(reference.raw().bits(), Relaxed);
            });
        }
        if !collection.pending.is_empty() {
            collector.has_pending.raise();
        }
    }

    /// Whether there are cleared references that the library has not taken.
    pub fn has_pending_references(&self) -> bool {
        !vm().collector.pending.raw().is_null()
    }

    /// Takes the list of cleared references.
    pub fn take_pending_references(&self) -> Option<Object> {
        self.handle(Ref::from_bits(vm().collector.pending.0.swap(0, Relaxed)))
    }

    /// Waits until there are cleared references.
    pub fn wait_for_pending_references(&self) {
        while !self.has_pending_references() {
            self.blocking(|| vm().collector.has_pending.wait(None));
        }
    }
}

fn report(Collection { kind, used_before, usage, pause, .. }: &Collection) {
    let line = format!(
        "GC({}) Pause {} {}M->{}M({}M) {:.3}ms",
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
