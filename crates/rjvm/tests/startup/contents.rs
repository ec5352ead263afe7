//! What a snapshot holds: a sound heap, and nothing that points into the process that made it.

use std::collections::{HashMap, HashSet};
use std::fs;

use testkit::Jdk;

use crate::fixture::{Home, was_cached};

/// The options for a snapshot of a booted library, and for one of loaded classes.
const STAGES: [&str; 2] = ["", "-esa"];

#[test]
fn a_restored_heap_passes_the_collectors_check() {
    for jdk in Jdk::all() {
        let home = Home::new(jdk);
        for stage in STAGES {
            home.probe(stage);
            let outcome = home.probe(&format!("{stage} -XX:+VerifyHeap -XX:StressGCInterval=2000"));
            assert!(was_cached(&outcome), "{outcome}");
            assert_eq!(outcome.stdout, home.expected(&format!("$VM {stage} Probe")));
        }
    }
}

/// Linux puts libraries, the JDK's image and the other mappings without a fixed address here, below the first stack.
const MAPPINGS: std::ops::Range<u64> = 0x7000_0000_0000..0x7ffc_0000_0000;

/// The words that look like such addresses in a new snapshot's metaspace, and in its heap.
fn candidates(jdk: &'static Jdk) -> [HashSet<u64>; 2] {
    let home = Home::warm(jdk);
    let bytes = fs::read(home.snapshot()).unwrap();
    let metaspace_size = u64::from_ne_bytes(*bytes[28..].first_chunk().unwrap()) as usize;
    let parts: [&[u8]; 2] = bytes[4096..].split_at(metaspace_size.next_multiple_of(4096)).into();
    parts.map(|part| {
        let words = part.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
        words.filter(|word| MAPPINGS.contains(word) && word % 8 == 0).collect()
    })
}

/// Two processes have their mappings in different places, whereas text and numbers are the same in both.
#[test]
fn a_snapshot_has_no_address_of_the_process() {
    for jdk in Jdk::all() {
        let ([metaspace, heap], [other_metaspace, other_heap]) = (candidates(jdk), candidates(jdk));
        assert_eq!(heap, other_heap, "JDK {}", jdk.version);
        // Rust leaves the padding in records as it was on the stack, which accounts for a few in one mapping. An
        // address for each class, method or native would be hundreds.
        let mut in_gibibyte = HashMap::new();
        metaspace.difference(&other_metaspace).for_each(|word| *in_gibibyte.entry(word >> 30).or_insert(0) += 1);
        assert!(in_gibibyte.values().all(|&count| count < 40), "JDK {}: {in_gibibyte:x?}", jdk.version);
    }
}
