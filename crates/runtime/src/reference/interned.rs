//! The table of interned strings. It knows them only by their references and hashes.

use hashbrown::HashTable;
use heap::{Phase, Ref};
use parking_lot::Mutex;

use crate::widen;

/// The interned strings, each with the hash of its contents. They are kept weakly.
#[derive(Default)]
pub(crate) struct InternedStrings(pub Mutex<Generations>);

/// Two tables, so that a minor collection need not look at old strings.
#[derive(Default)]
pub(crate) struct Generations {
    pub young: HashTable<(u32, Ref)>,
    pub old: HashTable<(u32, Ref)>,
}

impl Generations {
    /// `None` if there is no memory for it.
    pub fn insert(&mut self, hash: u32, string: Ref) -> Option<()> {
        insert(if string.is_young() { &mut self.young } else { &mut self.old }, (hash, string))
    }
}

fn insert(table: &mut HashTable<(u32, Ref)>, entry: (u32, Ref)) -> Option<()> {
    table.try_reserve(1, |entry| widen(entry.0)).ok()?;
    table.insert_unique(widen(entry.0), entry, |entry| widen(entry.0));
    Some(())
}

impl InternedStrings {
    pub(crate) fn sweep(&self, phase: Phase, survivor: &impl Fn(Ref) -> Option<Ref>) {
        let Generations { young, old } = &mut *self.0.lock();
        let survives = |(_, string): &mut (u32, Ref)| survivor(*string).map(|moved| *string = moved).is_some();
        if phase != Phase::Minor {
            old.retain(survives);
        }
        // A string that the old table has no room for stays in the young one, which does no harm.
        young.retain(|entry| survives(entry) && (entry.1.is_young() || insert(old, *entry).is_none()));
        if young.is_empty() {
            *young = HashTable::new();
        }
    }
}
