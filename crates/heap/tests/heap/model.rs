//! Random programs run on the heap and on a model of it. After each collection, exactly the objects that the model
//! predicts must be left, with the same contents, and the same references must be pending.

use crate::mutator::*;
use crate::{MIB, seeded};
use proptest::prelude::*;
use proptest::sample::Index;
use rjvm_heap::CollectionKind::{Full, FullClearingSoft, Minor};
use rjvm_heap::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

const ROOTS: usize = 6;
const REFERENT: usize = REFERENCE.referent as usize;
const NEXT: usize = REFERENCE.next as usize;
const LOCK_BITS: u32 = 0b11;
const RUNTIME_BITS: u32 = LOCK_BITS | u32::MAX << HASH_SHIFT;

/// An object's index among the weak roots, through which the test finds it.
type Id = usize;

#[derive(Clone, Debug)]
enum Step {
    Create { class: Index, length: u32, old: bool, status: u32, root: Index, target: Index },
    Link { from: Index, slot: Index, to: Option<Index> },
    SetRoot { root: Index, to: Option<Index> },
    Condition { owner: Index, to: Index },
    Collect(CollectionKind),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let index = any::<Index>;
    let target = || prop::option::weighted(0.9, index());
    let length = prop_oneof![6 => 0..12u32, 2 => 0..300u32, 1 => 0..3000u32];
    let create = (index(), length, prop::bool::weighted(0.1), any::<u32>(), index(), index()).prop_map(
        |(class, length, old, status, root, target)| Step::Create { class, length, old, status, root, target },
    );
    let step = prop_oneof![
        40 => create,
        50 => (index(), index(), target()).prop_map(|(from, slot, to)| Step::Link { from, slot, to }),
        4 => (index(), target()).prop_map(|(root, to)| Step::SetRoot { root, to }),
        6 => (index(), index()).prop_map(|(owner, to)| Step::Condition { owner, to }),
        6 => Just(Step::Collect(Minor)),
        1 => prop_oneof![Just(Step::Collect(Full)), Just(Step::Collect(FullClearingSoft))],
    ];
    prop::collection::vec(step, 0..500)
}

struct Node {
    layout: &'static Layout,
    length: u32,
    status: u32,
    /// The references that are not null, by offset.
    links: BTreeMap<usize, Id>,
}

impl Node {
    fn strength(&self) -> Option<Strength> {
        if let Kind::Reference(strength, _) = self.layout.kind() { Some(strength) } else { None }
    }

    /// The offsets at which a program may store a reference.
    fn slots(&self) -> Vec<usize> {
        let run = |start: usize| (start..).step_by(4).take(self.length as usize);
        match self.layout.kind() {
            Kind::ReferenceArray => run(ARRAY_ELEMENTS_OFFSET).collect(),
            Kind::Mirror => run(self.layout.instance_size() + MIRROR_STATICS_OFFSET).chain([LEFT, RIGHT]).collect(),
            _ => self.layout.references().iter().take(2).map(|&offset| offset as usize).collect(),
        }
    }

    /// The offsets of the bytes that are filled with the object's id.
    fn payload(&self) -> std::ops::Range<usize> {
        let size = size_of_object(self.layout, self.length);
        match self.layout.kind() {
            Kind::Instance => NUMBER..size,
            Kind::PrimitiveArray(_) => ARRAY_ELEMENTS_OFFSET..size,
            Kind::Mirror => size - 8..size,
            _ => 0..0,
        }
    }
}

#[derive(Default)]
struct Model {
    nodes: BTreeMap<Id, Node>,
    roots: [Option<Id>; ROOTS],
    conditional: Vec<(Id, Id)>,
    holder: Option<Id>,
}

/// Soft references with an even id count as recently used.
fn is_recently_used(id: Id) -> bool {
    id.is_multiple_of(2)
}

impl Model {
    /// Adds to `live` all that it reaches, passing over the referents of the references that `is_clearable`.
    fn close(&self, live: &mut BTreeSet<Id>, is_clearable: impl Fn(Id) -> bool) {
        loop {
            let mut reached = live.clone();
            for &id in live.iter() {
                let node = &self.nodes[&id];
                let followed = node.links.iter().filter(|&(&offset, _)| offset != REFERENT || !is_clearable(id));
                reached.extend(followed.map(|(_, target)| target));
                reached.extend(self.holder.filter(|_| std::ptr::eq(node.layout, CLASSES.unloadable)));
                reached.extend(self.conditional.iter().filter(|entry| entry.0 == id).map(|entry| entry.1));
            }
            if reached == *live {
                return;
            }
            *live = reached;
        }
    }

    /// Collects, taking `immortal` as strong roots with strong referents. Returns the pending references.
    fn collect(&mut self, kind: CollectionKind, immortal: BTreeSet<Id>) -> BTreeSet<Id> {
        let is_clearable = |&(id, node): &(&Id, &Node)| match node.strength() {
            _ if immortal.contains(id) || !node.links.contains_key(&REFERENT) => false,
            Some(Strength::Soft) => kind == FullClearingSoft || !is_recently_used(*id),
            Some(Strength::Final) => !node.links.contains_key(&NEXT),
            strength => strength.is_some(),
        };
        let mut clearable: BTreeSet<Id> = self.nodes.iter().filter(is_clearable).map(|(&id, _)| id).collect();
        let mut live = immortal;
        live.extend(self.roots.iter().flatten().chain(self.holder.iter().filter(|_| kind == Minor)));
        self.close(&mut live, |id| clearable.contains(&id));
        clearable.retain(|id| live.contains(id));

        let due = |strength, live: &BTreeSet<Id>| -> Vec<Id> {
            let is_due = |node: &Node| node.strength() == Some(strength) && !live.contains(&node.links[&REFERENT]);
            clearable.iter().copied().filter(|id| is_due(&self.nodes[id])).collect()
        };
        let mut cleared = [due(Strength::Soft, &live), due(Strength::Weak, &live)].concat();
        let finalizable = due(Strength::Final, &live);
        live.extend(finalizable.iter().map(|id| self.nodes[id].links[&REFERENT]));
        self.close(&mut live, |id| clearable.contains(&id));
        cleared.extend(due(Strength::Phantom, &live));

        for id in &cleared {
            self.nodes.get_mut(id).unwrap().links.remove(&REFERENT);
        }
        for &id in &finalizable {
            self.nodes.get_mut(&id).unwrap().links.insert(NEXT, id);
        }
        self.nodes.retain(|id, _| live.contains(id));
        self.conditional.retain(|(owner, _)| live.contains(owner));
        self.holder = self.holder.filter(|holder| live.contains(holder));
        cleared.into_iter().chain(finalizable).collect()
    }
}

struct Comparison {
    mutator: Mutator,
    model: Model,
}

impl Comparison {
    fn pick(&self, index: Index) -> Option<Id> {
        let nodes = &self.model.nodes;
        nodes.keys().nth(index.index(nodes.len().max(1))).copied()
    }

    fn object(&self, id: impl Into<Option<Id>>) -> Ref {
        id.into().map_or(Ref::NULL, |id| self.mutator.roots.weak[id])
    }

    fn link(&mut self, from: Id, offset: usize, to: Option<Id>) {
        link(self.object(from), offset, self.object(to));
        let links = &mut self.model.nodes.get_mut(&from).unwrap().links;
        links.remove(&offset);
        links.extend(to.map(|to| (offset, to)));
    }

    fn set_root(&mut self, root: Index, to: Option<Id>) {
        self.mutator.roots.strong[root.index(ROOTS)] = self.object(to);
        self.model.roots[root.index(ROOTS)] = to;
    }

    fn create(&mut self, layout: &'static Layout, length: u32, old: bool, status: u32) -> Id {
        let Mutator { heap, roots, .. } = &mut self.mutator;
        let size = size_of_object(layout, length);
        let object = if old { heap.allocate_large(size) } else { heap.allocate(&roots.tlab, size) }.unwrap();
        // SAFETY: the bytes were just allocated.
        assert!((0..size).all(|offset| unsafe { object.read::<u8>(offset) } == 0), "memory was not zeroed");
        let id = roots.weak.len();
        roots.weak.push(initialize(object, layout, length));
        let node = Node { layout, length, status: status & RUNTIME_BITS, links: BTreeMap::new() };
        raw(object).status().store(node.status, Relaxed);
        node.payload().for_each(|offset| write(object, offset, id as u8));
        self.model.nodes.insert(id, node);
        id
    }

    fn run(&mut self, step: Step) {
        match step {
            Step::Create { class, length, old, status, root, target } => {
                let Classes { empty, pair, unloadable, mirror, objects, primitives, references } = *CLASSES;
                let layouts =
                    [[empty, pair, pair, pair], [unloadable, mirror, objects, objects], primitives, references];
                let layout = *class.get(layouts.as_flattened());
                let id = self.create(layout, length, old, status);
                let target = self.pick(target);
                if let Kind::Reference(..) = layout.kind() {
                    self.link(id, REFERENT, target);
                    let last_use = if is_recently_used(id) { i64::MAX / 2 } else { i64::MIN };
                    write(self.object(id), REFERENCE.timestamp.into(), last_use);
                }
                if std::ptr::eq(layout, unloadable) && self.model.holder.is_none() {
                    self.model.holder = target;
                    unloadable.holder.store(self.object(target).bits(), Relaxed);
                }
                // Chaining to the root's former object lets the live graph grow.
                if let Some(&slot) = self.model.nodes[&id].slots().last() {
                    self.link(id, slot, self.model.roots[root.index(ROOTS)]);
                    self.set_root(root, Some(id));
                }
            }
            Step::Link { from, slot, to } => {
                let Some(from) = self.pick(from) else { return };
                let slots = self.model.nodes[&from].slots();
                if !slots.is_empty() {
                    self.link(from, *slot.get(&slots), to.and_then(|to| self.pick(to)));
                }
            }
            Step::SetRoot { root, to } => self.set_root(root, to.and_then(|to| self.pick(to))),
            Step::Condition { owner, to } => {
                let Some((owner, to)) = self.pick(owner).zip(self.pick(to)) else { return };
                self.model.conditional.push((owner, to));
                let entry = (self.object(owner), self.object(to));
                self.mutator.roots.conditional.push(entry);
            }
            Step::Collect(kind) => self.collect(kind),
        }
    }

    fn collect(&mut self, kind: CollectionKind) {
        self.compare();
        let ids = self.model.nodes.keys().copied();
        let immortal = ids.filter(|&id| kind == Minor && !self.object(id).is_young()).collect();
        let mut collection = self.mutator.collect(kind, 0);
        assert_eq!(collection.kind, kind);
        let mut pending: Vec<Ref> = self.model.collect(kind, immortal).into_iter().map(|id| self.object(id)).collect();
        pending.sort();
        collection.pending.sort();
        assert_eq!(collection.pending, pending);
        self.compare();
        let live_bytes: usize = self.model.nodes.values().map(|node| size_of_object(node.layout, node.length)).sum();
        assert_eq!(collection.usage.used, live_bytes);
        assert!(kind == Minor || self.mutator.heap.old_range().len() == live_bytes);
    }

    fn compare(&mut self) {
        assert_eq!(self.mutator.check(), Ok(()));
        let (model, roots) = (&self.model, &self.mutator.roots);
        let live = (0..roots.weak.len()).filter(|&id| !self.object(id).is_null());
        assert_eq!(live.collect::<Vec<_>>(), model.nodes.keys().copied().collect::<Vec<_>>());
        assert_eq!(self.mutator.object_count(), model.nodes.len());
        assert_eq!(roots.strong, model.roots.map(|id| self.object(id)));
        let conditional = model.conditional.iter().map(|&(owner, to)| (self.object(owner), self.object(to)));
        assert_eq!(roots.conditional, conditional.collect::<Vec<_>>());
        assert_eq!(CLASSES.unloadable.holder.load(Relaxed), self.object(model.holder).bits());
        for (&id, node) in &model.nodes {
            let object = self.object(id);
            assert_eq!(raw(object).layout_address() as usize, std::ptr::from_ref(node.layout).addr());
            assert_eq!(raw(object).status().load(Relaxed) & RUNTIME_BITS, node.status);
            assert!(node.payload().all(|offset| read::<u8>(object, offset) == id as u8));
            let mut links = BTreeMap::new();
            raw(object)
                .for_each_reference(|offset, target| links.extend((!target.is_null()).then_some((offset, target))));
            assert_eq!(links, node.links.iter().map(|(&offset, &to)| (offset, self.object(to))).collect());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn collections_agree_with_the_model(steps in steps(), stress: bool) {
        let mut mutator = Mutator::with(|| Heap::new(Options { max_bytes: Some(8 * MIB), min_bytes: 0, stress }));
        CLASSES.unloadable.holder.store(0, Relaxed);
        mutator.roots.unloadable = Some(CLASSES.unloadable);
        mutator.roots.strong = vec![Ref::NULL; ROOTS];
        let mut comparison = Comparison { mutator, model: Model::default() };
        steps.into_iter().chain([Minor, Full].map(Step::Collect)).for_each(|step| comparison.run(step));
    }
}
