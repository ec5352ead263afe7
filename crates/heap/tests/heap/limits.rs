//! Big heaps, full heaps and many threads.

use crate::mutator::*;
use crate::{MIB, child_argument, in_new_process};
use rjvm_heap::CollectionKind::{Full, Minor};
use rjvm_heap::*;

fn bytes(mutator: &mut Mutator, length: usize) -> Option<Ref> {
    mutator.create(CLASSES.primitives[0], length as u32)
}

/// A size from `/proc/self/status`, in bytes.
fn process_size(name: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
}

/// Builds the list until memory runs out, with garbage between its pairs. Returns its length.
fn fill(mutator: &mut Mutator) -> usize {
    (0..).take_while(|_| mutator.create(CLASSES.empty, 0).and_then(|_| mutator.prepend()).is_some()).count()
}

#[test]
fn short_lived_objects_need_no_full_collection() {
    let mut mutator = Mutator::new(32);
    for round in 0..1000 {
        mutator.prepend().unwrap();
        (0..1000).for_each(|length| assert!(bytes(&mut mutator, (length + round) % 1000).is_some()));
    }
    mutator.assert_list(1000);
    let usage = mutator.heap.usage();
    assert!(usage.minor.count > 50 && usage.full.count == 0, "{usage:?}");
}

#[test]
fn one_array_can_take_nearly_the_whole_heap() {
    let mut mutator = Mutator::new(32);
    for mebibytes in [20, 20, 31, 1, 31] {
        let array = bytes(&mut mutator, mebibytes * MIB).unwrap();
        assert_eq!(read::<u64>(array, MIB), 0);
        write(array, MIB, u64::MAX);
        mutator.prepend().unwrap();
    }
    assert_eq!(bytes(&mut mutator, 32 * MIB), None);
    assert_eq!(mutator.create(CLASSES.primitives[3], i32::MAX as u32), None);
    mutator.prepend().unwrap();
    mutator.assert_list(6);
}

#[test]
fn a_full_heap_fails_soon_and_recovers() {
    let mut mutator = Mutator::new(16);
    for round in 1..=3 {
        let length = fill(&mut mutator);
        let usage = mutator.heap.usage();
        assert!(length * CLASSES.pair.instance_size() > 16 * MIB / 100 * 98, "{usage:?}");
        assert!(usage.used <= usage.committed && usage.committed <= usage.max, "{usage:?}");
        assert!(usage.full.count <= 10 * round, "{usage:?}");
        mutator.assert_list(length);
        mutator.roots.strong.clear();
    }
}

#[test]
fn soft_references_go_only_when_memory_runs_out() {
    let mut mutator = Mutator::new(16);
    let soft = mutator.create(CLASSES.references[0], 0).unwrap();
    mutator.roots.strong.push(soft);
    let cached = bytes(&mut mutator, 10 * MIB).unwrap();
    link(mutator.roots.strong[0], REFERENCE.referent.into(), cached);
    assert_eq!(mutator.collect(Full, 0).pending, []);
    assert!(bytes(&mut mutator, 10 * MIB).is_some());
    assert_eq!(read::<Ref>(mutator.roots.strong[0], REFERENCE.referent.into()), Ref::NULL);
}

#[test]
fn marking_survives_a_graph_too_large_for_its_stack() {
    const LENGTH: usize = 1_500_000;
    let mut mutator = Mutator::new(256);
    for _ in 0..LENGTH {
        mutator.prepend().unwrap();
        let leaf = mutator.create(CLASSES.pair, 0).unwrap();
        link(mutator.roots.strong[0], LEFT, leaf);
    }
    let live_bytes = 2 * LENGTH * CLASSES.pair.instance_size();
    assert_eq!(mutator.collect(Full, 0).usage.used, live_bytes);
    // Every root is scanned before the stack is first emptied.
    let pairs = std::iter::successors(Some(mutator.roots.strong[0]), |&pair| Some(read(pair, RIGHT)));
    mutator.roots.strong = pairs.take(LENGTH).collect();
    for _ in 0..2 {
        assert_eq!(mutator.collect(Full, 0).usage.used, live_bytes);
    }
    mutator.assert_list(LENGTH);
    assert_eq!(mutator.check(), Ok(()));
}

#[test]
fn a_range_barrier_covers_every_card_it_touches() {
    let mut mutator = Mutator::new(32);
    let array = mutator.create(CLASSES.objects, MIB as u32).unwrap();
    for (first, count) in [(0, 1), (123, 2), (1000, 129), (MIB - 700, 700)] {
        let pair = mutator.create(CLASSES.pair, 0).unwrap();
        (first..first + count).for_each(|index| write(array, element(index), pair));
        // SAFETY: the range lies in the array.
        unsafe { copy_references(array.address() + element(first), array.address() + element(first), 4 * count) };
        assert_eq!(mutator.collect(Minor, 0).kind, Minor);
        assert_eq!(mutator.check(), Ok(()));
    }
}

#[test]
fn threads_get_disjoint_memory() {
    let mutator = Mutator::new(256);
    let heap = &mutator.heap;
    let allocate = |tag: u8| {
        let tlab = Tlab::default();
        let lengths =
            (1..).map(|step: u32| if step.is_multiple_of(200) { 1_100_000 } else { step * step % 10_000 + 1 });
        let arrays = lengths.map_while(|length| {
            let array = initialize(heap.allocate(&tlab, array_size(0, length))?, CLASSES.primitives[0], length);
            write(array, raw(array).size() - 1, tag);
            Some(array)
        });
        let arrays: Vec<Ref> = arrays.collect();
        assert!(arrays.iter().all(|&array| read::<u8>(array, raw(array).size() - 1) == tag));
        arrays.len()
    };
    let count: usize = std::thread::scope(|scope| {
        [1, 2, 3, 4].map(|tag| scope.spawn(move || allocate(tag))).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert!(count > 500);
    assert_eq!(mutator.object_count(), count);
}

#[test]
fn the_heap_grows_with_live_data_and_shrinks_after_it() {
    if child_argument().is_none() {
        return in_new_process("");
    }
    let before = process_size("RssAnon:");
    let mut mutator = Mutator::new(4096);
    mutator.prepend().unwrap();
    assert!(process_size("RssAnon:") < before + MIB / 4);
    let small = mutator.heap.usage().committed;
    (0..100 * MIB / 24).for_each(|_| assert!(mutator.prepend().is_some()));
    assert!(mutator.heap.usage().committed > 100 * MIB);
    mutator.roots.strong.clear();
    assert_eq!(mutator.collect(Full, 0).usage.committed, small);
    assert!(process_size("RssAnon:") < before + 16 * MIB);
}

#[test]
fn running_out_of_address_space_is_an_allocation_failure() {
    if child_argument().is_none() {
        return in_new_process("");
    }
    let limit = (process_size("VmSize:") + 96 * MIB) as u64;
    // SAFETY: the pointer is to a value of the right type.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) }, 0);
    assert!(default_max_heap() < limit as usize);
    let mut mutator = Mutator::new(4096);
    for _ in 0..2 {
        assert_eq!(bytes(&mut mutator, 200 * MIB), None);
        let length = fill(&mut mutator);
        assert!(length * CLASSES.pair.instance_size() > 32 * MIB, "{:?}", mutator.heap.usage());
        mutator.assert_list(length);
        mutator.roots.strong.clear();
    }
    assert_eq!(metaspace::Pool::Records.allocate(std::alloc::Layout::array::<u8>(200 * MIB).unwrap()), None);
    assert!(metaspace::Pool::Records.allocate(std::alloc::Layout::array::<u8>(MIB).unwrap()).is_some());
}
