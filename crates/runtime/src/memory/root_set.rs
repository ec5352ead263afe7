//! The runtime's references as the collector is shown them, and the unloading of classes.

use std::sync::atomic::Ordering::Relaxed;

use heap::{Phase, Ref, Roots, Tracer};

use super::collector::COLLECTOR;
use crate::class::known::CONTINUATION;
use crate::class::universe::universe;
use crate::reference::handle::briefly;
use crate::reference::roots::GLOBALS;
use crate::{Class, Loader, LogTopic, Thread, vm};

pub(crate) struct RootSet<'a> {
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
        let (universe, collector, globals) = (universe(), &*COLLECTOR, &*GLOBALS);
        collector.parked.start_phase();
        self.threads.iter().for_each(|thread| thread.visit_roots(visit));
        globals.strong.lock().visit(visit);
        collector.pending.visit(visit);
        if phase == Phase::Minor {
            return globals.young_roots.lock().retain(|root| {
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
        COLLECTOR.parked.trace(phase, tracer);
    }

    fn owned_by(&mut self, owner: Ref, tracer: &mut impl Tracer) {
        if briefly(owner, |owner| owner.class().extends_boot_class(CONTINUATION)) {
            return COLLECTOR.parked.trace_owned_by(owner, tracer);
        }
        self.classes.trace(Some(owner), tracer, Class::visit_roots);
        self.loaders.trace(Some(owner), tracer, Loader::visit_roots);
    }

    fn outside_bytes(&mut self) -> usize {
        COLLECTOR.parked.settle_charge()
    }

    fn weak(&mut self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let (universe, collector, globals) = (universe(), &*COLLECTOR, &*GLOBALS);
        let mut update = |slot: &mut Ref| *slot = survivor(*slot).unwrap_or(Ref::NULL);
        globals.weak.lock().visit(&mut update);
        universe.strings.sweep(phase, survivor);
        collector.parked.sweep(phase, survivor);
        if phase != Phase::Minor {
            globals.young_roots.lock().clear();
            self.unload(&mut update);
        }
    }
}

impl<'a> RootSet<'a> {
    pub(super) fn new(threads: &'a [&'a Thread]) -> Self {
        Self { threads, classes: Candidates(Vec::new()), loaders: Candidates(Vec::new()) }
    }

    /// Frees the classes and loaders that were not reached, and updates what keeps the others alive.
    fn unload(&mut self, update: &mut dyn FnMut(&mut Ref)) {
        let universe = universe();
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
            COLLECTOR.budget.refund(class);
        }
        COLLECTOR.budget.collected();
        let has_freed = !dead_classes.is_empty();
        Self::free(dead_classes, dead_loaders);
        if has_freed {
            heap::metaspace::merge_free_blocks();
        }
    }
}
