//! Subroutines: `jsr` and `ret` (JVMS §4.10.2.5).
//!
//! A subroutine is analysed once for all its callers. A frame lists the subroutines that it is certainly inside,
//! each with the locals used since it was entered. After `ret`, any other local has the type it had at the `jsr`.

use classfile::Bci;

use crate::flow::Flow;
use crate::report::{Result, fault};
use crate::types::Type;

/// A set of locals.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct SlotSet(Vec<u32>);

impl SlotSet {
    pub fn contains(&self, slot: usize) -> bool {
        self.0.get(slot / 32).is_some_and(|word| word >> (slot % 32) & 1 == 1)
    }

    fn insert(&mut self, slot: usize) {
        self.0.resize(self.0.len().max(slot / 32 + 1), 0);
        self.0[slot / 32] |= 1 << (slot % 32);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|&(_, &word)| word != 0);
        words.flat_map(|(n, _)| 32 * n..32 * n + 32).filter(|&slot| self.contains(slot))
    }
}

/// A subroutine that has been entered.
#[derive(Clone, PartialEq)]
pub(crate) struct Activation {
    pub entry: Bci,
    pub touched: SlotSet,
}

/// The lists of activations, outermost first, that frames refer to by number. Number zero is the empty list.
#[derive(Default)]
pub(crate) struct Subroutines {
    lists: Vec<Vec<Activation>>,
    /// Lists up to this number belong to saved frames.
    frozen: u32,
    words: usize,
}

impl Subroutines {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn freeze(&mut self) {
        self.frozen = self.lists.len() as u32;
    }

    /// The memory taken, in four-byte words.
    pub fn words(&self) -> usize {
        self.words
    }

    pub fn get(&self, number: u32) -> &[Activation] {
        number.checked_sub(1).map_or(&[], |position| &self.lists[position as usize])
    }

    fn add(&mut self, list: Vec<Activation>) -> u32 {
        if list.is_empty() {
            return 0;
        }
        self.words += list.iter().map(|activation| 16 + activation.touched.0.len()).sum::<usize>();
        self.lists.push(list);
        self.lists.len() as u32
    }

    /// Marks a local in every activation of a list, and says whether that is news.
    pub fn touch(&mut self, number: &mut u32, slot: usize) -> bool {
        if self.get(*number).last().is_none_or(|innermost| innermost.touched.contains(slot)) {
            return false;
        }
        if *number <= self.frozen {
            *number = self.add(self.get(*number).to_vec());
        }
        for Activation { touched, .. } in &mut self.lists[*number as usize - 1] {
            self.words += (slot / 32).saturating_sub(touched.0.len());
            touched.insert(slot);
        }
        true
    }

    /// Keeps in `known` the activations that `arriving` has too, and says whether that changed it.
    pub fn merge(&mut self, arriving: u32, known: &mut u32) -> bool {
        if arriving == *known || *known == 0 {
            return false;
        }
        let (mut others, mut merged) = (self.get(arriving), self.get(*known).to_vec());
        merged.retain_mut(|activation| {
            let Some(position) = others.iter().position(|other| other.entry == activation.entry) else { return false };
            activation.touched.add_all(&others[position].touched);
            others = &others[position + 1..];
            true
        });
        let changed = merged != self.get(*known);
        if changed {
            *known = self.add(merged);
            self.freeze();
        }
        changed
    }
}

/// The calls of a subroutine, and its returns, that have been reached.
#[derive(Default)]
pub(crate) struct Calls {
    /// Each `jsr`, by the instruction after it.
    pub sites: std::collections::BTreeMap<Bci, Bci>,
    returns: Vec<Bci>,
}

impl Flow<'_> {
    /// Follows the `jsr` just executed, which comes back to `next`.
    pub(crate) fn call_subroutine(&mut self, entry: Bci, next: Bci) -> Result<()> {
        let mut list = self.frame.store.subroutines.get(self.frame.subroutines).to_vec();
        if list.iter().any(|activation| activation.entry == entry) {
            return Err(fault!("the subroutine at {entry} calls itself"));
        }
        self.forget_uninitialized();
        list.push(Activation { entry, touched: SlotSet::default() });
        self.frame.subroutines = self.frame.store.subroutines.add(list);
        let calls = self.calls.entry(entry).or_default();
        calls.sites.insert(next, self.bci);
        self.pending.extend(&calls.returns);
        self.flow_to(entry)
    }

    /// Follows a `ret` back to every call of its subroutine.
    pub(crate) fn return_from_subroutine(&mut self, slot: usize) -> Result<()> {
        let found = self.frame.local(slot);
        let entry = found.subroutine().ok_or_else(|| self.wrong_local(slot, "a return address"))?;
        self.frame.touch(slot);
        let active = self.frame.store.subroutines.get(self.frame.subroutines);
        let Some(Activation { touched, .. }) = active.iter().find(|activation| activation.entry == entry).cloned()
        else {
            return Err(fault!("ret leaves the subroutine at {entry}, but can be reached from outside it"));
        };
        self.forget_uninitialized();
        let is_verifying = self.is_verifying();
        let calls = self.calls.entry(entry).or_default();
        if !calls.returns.contains(&self.bci) {
            if let (Some(other), true) = (calls.returns.first(), is_verifying) {
                return Err(fault!("the subroutine at {entry} already returns at {other}, and may have only one ret"));
            }
            calls.returns.push(self.bci);
        }
        let returning = self.frame.save();
        for (next, site) in calls.sites.clone() {
            let Some(caller) = self.states[site.index()] else { continue };
            self.frame.restore(returning.with_locals_of(caller));
            for slot in touched.iter() {
                self.frame.set_local(slot, self.frame.store.local(returning, slot));
                self.frame.steps_left -= 4;
            }
            self.flow_to(next)?;
        }
        Ok(())
    }

    /// An object without a constructor call cannot pass into or out of a subroutine.
    fn forget_uninitialized(&mut self) {
        if self.is_verifying() {
            let active = std::mem::take(&mut self.frame.subroutines);
            self.frame.replace_uninitialized(|it| it.made_at().is_some(), Type::TOP);
            self.frame.subroutines = active;
        }
    }
}
