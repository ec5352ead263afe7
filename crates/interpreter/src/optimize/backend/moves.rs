//! The moves that give phis their values, which must act as if they were all made at once.

use steps::{Input, Move, Slot};

/// Puts moves in an order in which none overwrites what a later one reads. A cycle goes through `spare`.
pub(super) fn in_sequence(mut pending: Vec<Move>, spare: Slot) -> Vec<Move> {
    pending.retain(|step| step.value != Input::Slot(step.to));
    let mut ordered = Vec::new();
    while let Some(first) = pending.first() {
        let is_read = |slot| pending.iter().any(|step| step.value == Input::Slot(slot));
        match pending.iter().position(|step| !is_read(step.to)) {
            Some(position) => ordered.push(pending.remove(position)),
            None => {
                let saved = Input::Slot(first.to);
                ordered.push(Move { value: saved, to: spare });
                pending.iter_mut().filter(|step| step.value == saved).for_each(|step| step.value = Input::Slot(spare));
            }
        }
    }
    ordered
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SLOTS: u32 = 8;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn each_slot_gets_what_its_source_had_before(sources in vec(0..SLOTS, SLOTS as usize)) {
            let moves = (0..).zip(&sources).map(|(to, &from)| Move { value: Input::Slot(Slot(from)), to: Slot(to) }).collect();
            let mut slots: Vec<u32> = (0..=SLOTS).collect();
            for Move { value, to } in in_sequence(moves, Slot(SLOTS)) {
                let Input::Slot(from) = value else { unreachable!() };
                slots[to.0 as usize] = slots[from.0 as usize];
            }
            prop_assert_eq!(&slots[..SLOTS as usize], &sources[..]);
        }
    }
}
