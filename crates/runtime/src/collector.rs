//! The runtime's side of a collection: its roots, the unloading of classes, and the list of cleared references.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use heap::{Collection, CollectionKind, Phase, Ref, Roots, Tracer};
use parking_lot::Mutex;

use crate::{Event, FrozenFrames, LogTopic, Map, Object, Root, Thread, Vm, vm};

/// In stress mode, one collection in so many is a full one.
const FULL_STRESS_RATIO: u32 = 64;

/// Classes take no room in the heap, so their growth calls for a full collection of its own: after this many bytes,
/// or as many as survived the last one.
const UNLOADABLE_GROWTH: usize = 24 << 20;

/// Roughly what a class takes of the machine's memory.
fn footprint(class: &crate::Class) -> usize {
    2048 + 2 * class.file.bytes.len()
}

/// What collections keep between them.
#[derive(Default)]
pub(crate) struct Collector {
    /// The roots in metadata that may refer to the nursery.
    pub young_roots: Mutex<Vec<&'static Root>>,
    /// The head of the cleared references, which are linked through `discovered`.
    pending: Root,
    has_pending: Event,
    parked: Mutex<Parked>,
    next_ticket: AtomicU64,
    stressed_allocations: AtomicU32,
    count: AtomicU64,
    /// The size of the unloadable classes that were defined since the last full collection.
    unloadable_growth: AtomicUsize,
    /// The size of those that it left.
    unloadable_survivors: AtomicUsize,
}

/// The frames of parked continuations by ticket, each alive as long as its owner is.
#[derive(Default)]
struct Parked {
    /// Those that may refer to the nursery.
    young: Map<u64, ParkedFrames>,
    old: Map<u64, ParkedFrames>,
}

struct ParkedFrames {
    owner: Ref,
    frames: FrozenFrames,
    /// The last phase that visited the frames, as numbered by [`RootSet::pass`].
    visited: u64,
}

struct RootSet<'a> {
    vm: &'static Vm,
    threads: &'a [&'a Thread],
    /// A new number for each phase, so that `conditional` visits each owner once in it.
    pass: u64,
    /// The unloadable classes and loaders that have not been found live in this phase.
    unreached: (Vec<&'static crate::Class>, Vec<&'static crate::Loader>),
}

impl Roots for RootSet<'_> {
    fn retire_tlabs(&mut self) {
        self.threads.iter().for_each(|thread| thread.retire_tlab());
    }

    fn strong(&mut self, phase: Phase, visit: &mut impl FnMut(&mut Ref)) {
        let Vm { universe, collector, globals, .. } = self.vm;
        self.pass = collector.next_ticket.fetch_add(1, Relaxed) + 1;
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
        let (classes, loaders) = &mut self.unreached;
        classes.clear();
        loaders.clear();
        for &class in universe.classes.lock().iter() {
            if class.is_permanent() { class.visit_roots(visit) } else { classes.push(class) }
        }
        for &loader in universe.loaders.lock().iter() {
            if loader.is_permanent {
                loader.object.visit(visit);
                loader.visit_roots(visit);
            } else {
                loaders.push(loader);
            }
        }
    }

    fn conditional(&mut self, phase: Phase, tracer: &mut impl Tracer) {
        let (classes, loaders) = &mut self.unreached;
        classes.retain(|class| {
            let live = tracer.is_live(class.holder().raw());
            if live {
                class.visit_roots(&mut |slot| tracer.visit(slot));
            }
            !live
        });
        loaders.retain(|loader| {
            let live = tracer.is_live(loader.object.raw());
            if live {
                loader.visit_roots(&mut |slot| tracer.visit(slot));
            }
            !live
        });
        let Parked { young, old } = &mut *self.vm.collector.parked.lock();
        let old = old.values_mut().take(if phase == Phase::Minor { 0 } else { usize::MAX });
        for parked in young.values_mut().chain(old) {
            if parked.visited != self.pass && tracer.is_live(parked.owner) {
                parked.visited = self.pass;
                parked.frames.visit(&mut |slot| tracer.visit(slot));
            }
        }
    }

    fn weak(&mut self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let Vm { universe, collector, globals, .. } = self.vm;
        let mut update = |slot: &mut Ref| *slot = survivor(*slot).unwrap_or(Ref::NULL);
        globals.weak.lock().visit(&mut update);
        universe.strings.sweep(phase, survivor);
        let Parked { young, old } = &mut *collector.parked.lock();
        let mut survives = |_: &u64, parked: &mut ParkedFrames| {
            update(&mut parked.owner);
            !parked.owner.is_null()
        };
        young.retain(&mut survives);
        if phase != Phase::Minor {
            old.retain(survives);
        }
        old.extend(young.extract_if(|_, parked| {
            let mut is_young = parked.owner.is_young();
            if phase == Phase::Minor {
                parked.frames.visit(&mut |slot| is_young |= slot.is_young());
            }
            !is_young
        }));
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
        let (dead_classes, dead_loaders) = std::mem::take(&mut self.unreached);
        let (mut classes, mut loaders) = (universe.classes.lock(), universe.loaders.lock());
        classes.iter().for_each(|class| class.holder().visit(update));
        loaders.iter().filter(|loader| !loader.is_permanent).for_each(|loader| loader.object.visit(update));
        loaders.retain(|loader| !loader.is_dead());
        if !dead_loaders.is_empty() {
            universe.constraints.forget_dead_loaders();
        }
        universe.unloaded_classes.fetch_add(dead_classes.len() as u32, Relaxed);
        for class in dead_classes {
            log::debug!("unloading {class}");
            if let Some(log) = vm().options.log_for(LogTopic::ClassUnload) {
                log.write(LogTopic::ClassUnload, format_args!("unloading class {class} {:#018x}", class.address()));
            }
            classes.remove(&class);
            // SAFETY: its holder is dead, and with it every instance, frame and class that could reach this one.
            unsafe { class.free() };
        }
        let survivors = classes.iter().filter(|class| !class.is_permanent()).map(|class| footprint(class)).sum();
        self.vm.collector.unloadable_survivors.store(survivors, Relaxed);
        self.vm.collector.unloadable_growth.store(0, Relaxed);
        // SAFETY: likewise; their classes have just gone.
        dead_loaders.into_iter().for_each(|loader| unsafe { loader.free() });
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

    /// Notes a new class that can be unloaded, and collects if there are many. The caller keeps it alive.
    pub(crate) fn account_for(&self, class: &crate::Class) {
        let collector = &vm().collector;
        let growth = collector.unloadable_growth.fetch_add(footprint(class), Relaxed);
        if growth > UNLOADABLE_GROWTH.max(collector.unloadable_survivors.load(Relaxed)) {
            self.collect(CollectionKind::Full);
        }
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
        let mut roots = RootSet { vm, threads, pass: 0, unreached: Default::default() };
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

    /// Keeps the frames of a parked continuation for as long as `owner` lives. Returns a ticket that is never zero.
    pub fn park_frames(&self, owner: Object, frames: FrozenFrames) -> u64 {
        let collector = &vm().collector;
        let ticket = collector.next_ticket.fetch_add(1, Relaxed) + 1;
        collector.parked.lock().young.insert(ticket, ParkedFrames { owner: owner.raw(), frames, visited: 0 });
        ticket
    }

    /// Takes parked frames back. The caller thaws or parks them before it can collect.
    pub fn take_parked_frames(&self, ticket: u64) -> Option<FrozenFrames> {
        let Parked { young, old } = &mut *vm().collector.parked.lock();
        young.remove(&ticket).or_else(|| old.remove(&ticket)).map(|parked| parked.frames)
    }

    /// Looks at parked frames. `work` must not allocate.
    pub fn with_parked_frames<T>(&self, ticket: u64, work: impl FnOnce(&FrozenFrames) -> T) -> Option<T> {
        let Parked { young, old } = &*vm().collector.parked.lock();
        young.get(&ticket).or_else(|| old.get(&ticket)).map(|parked| work(&parked.frames))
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
