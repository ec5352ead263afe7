//! One process saves its heap and its metaspace, and another carries on from them.

use crate::mutator::*;
use crate::{MIB, child_argument, in_new_process};
use os::memory::Region;
use rjvm_heap::CollectionKind::{Full, Minor};
use rjvm_heap::addresses::{METASPACE_BASE, OLD_BASE};
use rjvm_heap::*;
use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

const LENGTH: usize = 10_000;

#[test]
fn a_saved_heap_is_adopted_under_another_maximum() {
    let Some(folder) = child_argument() else {
        let folder = tempfile::tempdir().unwrap();
        return (0..2).for_each(|_| in_new_process(folder.path().to_str().unwrap()));
    };
    let folder = Path::new(&folder);
    if folder.join("heap").exists() { restore(folder) } else { save(folder) }
}

fn save(folder: &Path) {
    let mut mutator = Mutator::new(1024);
    (0..LENGTH).for_each(|_| assert!(mutator.prepend().is_some()));
    mutator.collect(Full, 0);
    // SAFETY: both ranges are mapped.
    let contents = |range: Range<usize>| unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) };
    fs::write(folder.join("heap"), contents(mutator.heap.old_range())).unwrap();
    fs::write(folder.join("metaspace"), contents(metaspace::used())).unwrap();
    fs::write(folder.join("root"), mutator.roots.strong[0].bits().to_string()).unwrap();
}

fn restore(folder: &Path) {
    let options = Options { max_bytes: Some(8 * MIB), ..Options::default() };
    // SAFETY: `save` wrote these ranges, and this process has allocated nothing.
    let mut mutator = Mutator::with(|| unsafe {
        metaspace::adopt(map(&folder.join("metaspace"), METASPACE_BASE).0);
        let (memory, length) = map(&folder.join("heap"), OLD_BASE);
        Heap::adopt(options, memory, length)
    });
    let head = Ref::from_bits(fs::read_to_string(folder.join("root")).unwrap().parse().unwrap());
    mutator.roots.strong.push(head);
    mutator.assert_list(LENGTH);

    let young = mutator.create(CLASSES.pair, 0).unwrap();
    assert_ne!(raw(young).layout_address(), raw(head).layout_address());
    write(young, NUMBER, 7u32);
    link(head, LEFT, young);
    mutator.collect(Minor, 0);
    assert_eq!(read::<u32>(read(head, LEFT), NUMBER), 7);

    (0..20 * LENGTH).for_each(|_| assert!(mutator.prepend().is_some()));
    mutator.collect(Full, 0);
    mutator.assert_list(21 * LENGTH);
    assert_eq!(mutator.check(), Ok(()));

    mutator.roots.strong.clear();
    let array = mutator.create(CLASSES.primitives[3], 7 * MIB as u32 / 8).unwrap();
    assert!((ARRAY_ELEMENTS_OFFSET..raw(array).size()).step_by(8).all(|offset| read::<u64>(array, offset) == 0));
}

/// Maps a private copy of the file at `address`, and returns that with its length.
fn map(path: &Path, address: usize) -> (Region, usize) {
    let file = File::open(path).unwrap();
    let length = file.metadata().unwrap().len() as usize;
    (Region::from_file(address, length, &file, 0).unwrap(), length)
}
