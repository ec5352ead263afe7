//! A stand-in for the runtime: a few classes, one thread, and roots of each kind.

use crate::MIB;
use parking_lot::{Mutex, MutexGuard};
use rjvm_heap::CollectionKind::{Full, FullClearingSoft, Minor};
use rjvm_heap::*;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

/// A pair has two references and a number. So have references and mirrors, before their own fields.
pub const LEFT: usize = 8;
pub const RIGHT: usize = 12;
pub const NUMBER: usize = 16;
pub const REFERENCE: ReferenceFields = ReferenceFields { referent: 24, next: 28, timestamp: 32 };
pub const STRENGTHS: [Strength; 4] = [Strength::Soft, Strength::Weak, Strength::Final, Strength::Phantom];

pub struct Classes {
    pub empty: &'static Layout,
    pub pair: &'static Layout,
    /// A pair whose class can be unloaded.
    pub unloadable: &'static Layout,
    pub mirror: &'static Layout,
    pub objects: &'static Layout,
    /// By element shift.
    pub primitives: [&'static Layout; 4],
    /// In the order of [`STRENGTHS`].
    pub references: [&'static Layout; 4],
}

pub static CLASSES: LazyLock<Classes> = LazyLock::new(|| {
    let class = |kind, size, references| in_metaspace(Layout::new(kind, size, references));
    let pair = in_metaspace([LEFT as u32, RIGHT as u32]);
    let reference = in_metaspace([pair[0], pair[1], REFERENCE.referent.into(), REFERENCE.next.into()]);
    Classes {
        empty: class(Kind::Instance, 8, &[][..]),
        pair: class(Kind::Instance, 20, pair),
        unloadable: class(Kind::Instance, 56, pair),
        mirror: class(Kind::Mirror, 20, pair),
        objects: class(Kind::ReferenceArray, 0, &[]),
        primitives: [0, 1, 2, 3].map(|shift| class(Kind::PrimitiveArray(shift), 0, &[])),
        references: STRENGTHS.map(|strength| class(Kind::Reference(strength, REFERENCE), 40, reference)),
    }
});

fn in_metaspace<T>(value: T) -> &'static T {
    let block = metaspace::Pool::Records.allocate(std::alloc::Layout::new::<T>()).unwrap().cast();
    // SAFETY: the block fits a `T`, and is never freed.
    unsafe {
        block.write(value);
        block.as_ref()
    }
}

pub fn raw(object: Ref) -> RawObject {
    // SAFETY: the tests hold valid references.
    unsafe { RawObject::new(object) }
}

pub fn read<T: Copy>(object: Ref, offset: usize) -> T {
    assert!(offset + size_of::<T>() <= raw(object).size());
    // SAFETY: the tests hold valid references, and the offset was checked.
    unsafe { object.read(offset) }
}

pub fn write<T: Copy>(object: Ref, offset: usize, value: T) {
    assert!(offset + size_of::<T>() <= raw(object).size());
    // SAFETY: as in `read`.
    unsafe { object.write(offset, value) }
}

pub fn link(object: Ref, offset: usize, target: Ref) {
    assert!(offset + size_of::<Ref>() <= raw(object).size());
    // SAFETY: as in `read`.
    unsafe { store_reference(object.address() + offset, target, Relaxed) }
}

pub fn element(index: usize) -> usize {
    ARRAY_ELEMENTS_OFFSET + 4 * index
}

#[derive(Default)]
pub struct TestRoots {
    pub tlab: Tlab,
    pub strong: Vec<Ref>,
    /// The second is alive while the first is.
    pub conditional: Vec<(Ref, Ref)>,
    /// Dead entries become null.
    pub weak: Vec<Ref>,
    pub unloadable: Option<&'static Layout>,
    pub outside_bytes: usize,
}

impl TestRoots {
    fn update_holder(&self, update: impl FnOnce(&mut Ref)) {
        if let Some(layout) = self.unloadable {
            let mut holder = Ref::from_bits(layout.holder.load(Relaxed));
            update(&mut holder);
            layout.holder.store(holder.bits(), Relaxed);
        }
    }
}

impl Roots for TestRoots {
    fn retire_tlabs(&mut self) {
        self.tlab.retire();
    }

    fn strong(&mut self, phase: Phase, visit: &mut impl FnMut(&mut Ref)) {
        self.strong.iter_mut().for_each(&mut *visit);
        if phase == Phase::Minor {
            self.update_holder(visit);
        }
    }

    fn conditional(&mut self, _: Phase, tracer: &mut impl Tracer) {
        for (owner, slot) in &mut self.conditional {
            if tracer.is_live(*owner) {
                tracer.visit(slot);
            }
        }
    }

    fn owned_by(&mut self, _: Ref, _: &mut impl Tracer) {}

    fn outside_bytes(&mut self) -> usize {
        self.outside_bytes
    }

    fn weak(&mut self, _: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let update = |slot: &mut Ref| *slot = survivor(*slot).unwrap_or(Ref::NULL);
        self.weak.iter_mut().for_each(update);
        self.update_holder(update);
        self.conditional.iter_mut().for_each(|(owner, _)| update(owner));
        self.conditional.retain(|(owner, _)| !owner.is_null());
    }
}

pub struct Mutator {
    pub heap: Heap,
    pub roots: TestRoots,
    _only_heap: MutexGuard<'static, ()>,
}

impl Mutator {
    pub fn with(create: impl FnOnce() -> std::io::Result<Heap>) -> Self {
        static ONLY_HEAP: Mutex<()> = Mutex::new(());
        let _only_heap = ONLY_HEAP.lock();
        Self { heap: create().unwrap(), roots: TestRoots::default(), _only_heap }
    }

    pub fn new(max_mib: usize) -> Self {
        Self::with(|| Heap::new(Options { max_bytes: Some(max_mib * MIB), ..Options::default() }))
    }

    pub fn collect(&mut self, kind: CollectionKind, needed_bytes: usize) -> Collection {
        // SAFETY: there is one thread, and it keeps its references in the roots.
        unsafe { self.heap.collect(kind, needed_bytes, &mut self.roots) }
    }

    pub fn check(&mut self) -> Result<(), Corruption> {
        // SAFETY: there is one thread.
        unsafe { self.heap.check(&mut self.roots) }
    }

    pub fn object_count(&self) -> usize {
        let mut count = 0;
        // SAFETY: there is one thread.
        unsafe { self.heap.for_each_object(|_| count += 1) };
        count
    }

    /// An object with `length` elements or static references. `None` stands for `OutOfMemoryError`.
    #[inline(always)]
    pub fn create(&mut self, layout: &Layout, length: u32) -> Option<Ref> {
        let bytes = size_of_object(layout, length);
        let object = self.heap.allocate(&self.roots.tlab, bytes).or_else(|| self.collect_for(bytes))?;
        Some(initialize(object, layout, length))
    }

    #[cold]
    fn collect_for(&mut self, bytes: usize) -> Option<Ref> {
        [Minor, Full, FullClearingSoft].into_iter().find_map(|kind| {
            self.collect(kind, bytes);
            self.heap.allocate(&self.roots.tlab, bytes)
        })
    }

    /// Puts a pair at the head of the list in the first strong root, with the next number.
    pub fn prepend(&mut self) -> Option<Ref> {
        let pair = self.create(CLASSES.pair, 0)?;
        self.roots.strong.resize(self.roots.strong.len().max(1), Ref::NULL);
        let rest = std::mem::replace(&mut self.roots.strong[0], pair);
        link(pair, RIGHT, rest);
        write(pair, NUMBER, if rest.is_null() { 1 } else { read::<u32>(rest, NUMBER) + 1 });
        Some(pair)
    }

    /// Checks the list that [`Mutator::prepend`] built.
    pub fn assert_list(&self, length: usize) {
        let mut pair = self.roots.strong[0];
        for number in (1..=length as u32).rev() {
            assert_eq!(read::<u32>(pair, NUMBER), number);
            pair = read(pair, RIGHT);
        }
        assert!(pair.is_null());
    }
}

#[inline(always)]
pub fn size_of_object(layout: &Layout, length: u32) -> usize {
    match layout.kind() {
        Kind::Instance | Kind::Owner | Kind::Reference(..) => layout.instance_size(),
        Kind::PrimitiveArray(shift) => array_size(shift, length),
        Kind::ReferenceArray => array_size(2, length),
        Kind::Mirror => layout.instance_size() + MIRROR_STATICS_OFFSET + (4 * length as usize).next_multiple_of(8) + 8,
    }
}

#[inline(always)]
pub fn initialize(object: Ref, layout: &Layout, length: u32) -> Ref {
    // SAFETY: the callers have just allocated `size_of_object` bytes.
    unsafe {
        match layout.kind() {
            Kind::Instance | Kind::Owner | Kind::Reference(..) => object.initialize(layout),
            Kind::PrimitiveArray(_) | Kind::ReferenceArray => object.initialize_array(layout, length),
            Kind::Mirror => object.initialize_mirror(layout, size_of_object(layout, length) as u32, length),
        }
    }
    object
}
