//! The checker names each kind of mistake that a runtime can make.

use crate::mutator::*;
use rjvm_heap::CollectionKind::{Full, Minor};
use rjvm_heap::*;

fn stressed() -> Mutator {
    Mutator::with(|| Heap::new(Options { stress: true, ..Options::default() }))
}

#[test]
fn a_missed_barrier_is_found() {
    let mut mutator = stressed();
    mutator.prepend();
    mutator.collect(Full, 0);
    let (old, young) = (mutator.roots.strong[0], mutator.create(CLASSES.pair, 0).unwrap());
    write(old, LEFT, young);
    assert_eq!(mutator.check(), Err(Corruption::CleanCard(old, LEFT)));
    link(old, LEFT, young);
    assert_eq!(mutator.check(), Ok(()));
}

#[test]
fn a_missed_root_is_found_even_after_more_allocation() {
    let mut mutator = stressed();
    let stale = mutator.create(CLASSES.pair, 0).unwrap();
    assert_eq!(mutator.roots.tlab.allocate(8), None);
    mutator.collect(Minor, 0);
    let pair = mutator.prepend().unwrap();
    assert!(!metaspace::contains(raw(stale).layout_address() as usize as *const u8), "the object was not poisoned");

    link(pair, LEFT, stale);
    assert_eq!(mutator.check(), Err(Corruption::Field(pair, LEFT, stale)));
    link(pair, LEFT, Ref::NULL);
    for roots in [
        TestRoots { strong: vec![stale], ..TestRoots::default() },
        TestRoots { weak: vec![stale], ..TestRoots::default() },
        TestRoots { conditional: vec![(pair, stale)], ..TestRoots::default() },
    ] {
        mutator.roots = roots;
        assert_eq!(mutator.check(), Err(Corruption::Root(stale)));
    }
}

#[test]
fn a_broken_header_is_found() {
    let mut mutator = stressed();
    let array = mutator.create(CLASSES.objects, 2).unwrap();
    write(array, ARRAY_LENGTH_OFFSET, 1000u32);
    assert_eq!(mutator.check(), Err(Corruption::Header(array)));
    write(array, 0, 64u32);
    assert_eq!(mutator.check(), Err(Corruption::Header(array)));
}
