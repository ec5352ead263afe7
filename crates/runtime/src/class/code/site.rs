//! The places in lowered code that stand for a place in the bytecode.

use classfile::Bci;

/// A step at which a frame can stop: it throws, calls, allocates, polls or resolves something.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Where the step starts, in words from the entry.
    pub offset: u32,
    /// The bytecode that it comes from.
    pub bci: Bci,
    /// The [scope](crate::Code::scope_at) that has that bytecode.
    pub scope: u16,
    /// The slots that hold references when the step starts. Cold and observed code list only those that the operand
    /// stack needs, and leave the locals to the bytecode's liveness.
    pub before: SlotSet,
    /// Those that still do while it is making a call, whose arguments are the callee's from then on.
    pub during: SlotSet,
}

/// A place in cold or observed code that can be found from the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    /// The instruction.
    pub bci: Bci,
    /// What is there.
    pub kind: MarkKind,
    /// Where, in words from the entry.
    pub offset: u32,
}

/// What a [`Mark`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkKind {
    /// The counter of the method's calls.
    Calls,
    /// Where an exception handler or the return from a subroutine starts.
    Target,
    /// The count of arrivals at a case or at an exception handler.
    Arrivals,
    /// A step before which the frame is *plain*: each local and operand is in its own slot, as in the specification.
    /// Frames change from one code to another at such steps.
    Entry,
    /// The counts of a branch.
    Branch,
    /// The classes of a call's receivers.
    Receivers,
    /// Where the frame goes on after a call or a monitor operation. It is plain there too.
    After,
}

/// A set of slots in one word: a bit for each of the lowest, or else the position of a link in [`SlotLinks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SlotSet(u32);

/// The higher slots of some sets. Each link has a slot and the rest of its set, so sets share what they have in common,
/// and a deep operand stack does not cost its depth at each site.
#[derive(Default)]
pub struct SlotLinks(Vec<(u32, SlotSet)>);

const BITS: u32 = u32::BITS - 1;
const IS_LINK: u32 = 1 << BITS;

impl SlotLinks {
    fn link(&self, set: SlotSet) -> Option<(u32, SlotSet)> {
        set.0.checked_sub(IS_LINK).map(|position| self.0[position as usize])
    }

    /// `set` and one more slot.
    #[inline]
    pub fn with(&mut self, set: SlotSet, slot: u32) -> SlotSet {
        if set.0 < IS_LINK && slot < BITS {
            return SlotSet(set.0 | 1 << slot);
        }
        self.0.push((slot, set));
        SlotSet(IS_LINK + self.0.len() as u32 - 1)
    }

    /// Takes `slot` out of a set whose slots were added in rising order and are none of them higher. Says whether it
    /// was there.
    #[inline]
    pub fn take_highest(&self, set: &mut SlotSet, slot: u32) -> bool {
        let rest = match self.link(*set) {
            Some((highest, rest)) => Some(rest).filter(|_| highest == slot),
            None => (slot < BITS && set.0 >> slot & 1 != 0).then(|| SlotSet(set.0 & !(1 << slot))),
        };
        rest.inspect(|&rest| *set = rest).is_some()
    }

    /// Whether a set has a slot.
    #[inline]
    pub fn contains(&self, mut set: SlotSet, slot: u32) -> bool {
        while let Some((linked, rest)) = self.link(set) {
            if linked == slot {
                return true;
            }
            set = rest;
        }
        slot < BITS && set.0 >> slot & 1 != 0
    }

    /// Shows each slot of a set, as often as it was added to a link.
    #[inline]
    pub fn for_each(&self, mut set: SlotSet, mut visit: impl FnMut(u32)) {
        while let Some((slot, rest)) = self.link(set) {
            visit(slot);
            set = rest;
        }
        while set.0 != 0 {
            visit(set.0.trailing_zeros());
            set.0 &= set.0 - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_set_gives_back_the_slots_that_it_was_given(slots in btree_set(0..80_u32, 0..40)) {
            let mut links = SlotLinks::default();
            let mut set = slots.iter().fold(SlotSet::default(), |set, &slot| links.with(set, slot));
            let mut shown = Vec::new();
            links.for_each(set, |slot| shown.push(slot));
            shown.sort_unstable();
            prop_assert!(shown.iter().eq(&slots));
            for slot in (0..80).rev() {
                prop_assert_eq!(links.contains(set, slot), slots.contains(&slot));
                prop_assert_eq!(links.take_highest(&mut set, slot), slots.contains(&slot));
            }
            prop_assert_eq!(set, SlotSet::default());
        }
    }
}
