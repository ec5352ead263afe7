//! Branch conditions, each a set of the outcomes of a comparison.

use classfile::{Comparison, Condition, Kind};

use crate::steps::control::{EQUAL, GREATER, LESS, UNORDERED};

/// The outcomes of a comparison for which a branch is taken.
pub(super) fn outcomes(condition: Condition) -> u8 {
    match condition {
        Condition::Eq => EQUAL,
        Condition::Ne => LESS | GREATER,
        Condition::Lt => LESS,
        Condition::Ge => GREATER | EQUAL,
        Condition::Gt => GREATER,
        Condition::Le => LESS | EQUAL,
    }
}

pub(super) fn equality(is_equal: bool) -> u8 {
    outcomes(if is_equal { Condition::Eq } else { Condition::Ne })
}

/// The condition that holds exactly when this one does not.
pub(super) fn negated(kind: Kind, condition: u8) -> u8 {
    condition ^ (LESS | EQUAL | GREATER) ^ if matches!(kind, Kind::Float | Kind::Double) { UNORDERED } else { 0 }
}

/// The condition with its operands exchanged.
pub(super) fn mirrored(condition: u8) -> u8 {
    condition & (EQUAL | UNORDERED) | (condition & LESS) << 2 | (condition & GREATER) >> 2
}

/// The condition on the operands of `lcmp`, `fcmp<op>` or `dcmp<op>` under which the `if<cond>` after it branches.
pub(super) fn outcomes_after(kind: Kind, comparison: Comparison, condition: Condition) -> u8 {
    let nan_counts_as = if comparison == Comparison::NanIsLess { LESS } else { GREATER };
    let outcomes = outcomes(condition);
    outcomes | if kind != Kind::Long && outcomes & nan_counts_as != 0 { UNORDERED } else { 0 }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::steps::control::holds;

    /// Checks each way of lowering each branch against `if<cond>` on the result of a three-way comparison.
    fn check<T: PartialOrd + Copy + Debug>(kind: Kind, left: T, right: T) {
        for (comparison, if_nan) in [(Comparison::NanIsLess, -1), (Comparison::NanIsGreater, 1)] {
            let result = left.partial_cmp(&right).map_or(if_nan, |order| order as i32);
            for (condition, is_taken) in [
                (Condition::Eq, result == 0),
                (Condition::Ne, result != 0),
                (Condition::Lt, result < 0),
                (Condition::Ge, result >= 0),
                (Condition::Gt, result > 0),
                (Condition::Le, result <= 0),
            ] {
                let plain = outcomes_after(kind, comparison, condition);
                for (lowered, expected) in [(plain, is_taken), (negated(kind, plain), !is_taken)] {
                    assert_eq!(holds(lowered, left, right), expected, "{condition:?} as {lowered}");
                    assert_eq!(holds(mirrored(lowered), right, left), expected, "{condition:?} as {lowered}, mirrored");
                }
            }
        }
    }

    fn doubles() -> impl Strategy<Value = f64> {
        prop_oneof![select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1.0][..]), any::<f64>()]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn branches_on_doubles_survive_negation_and_mirroring(left in doubles(), right in doubles()) {
            check(Kind::Double, left, right);
        }

        #[test]
        fn branches_on_longs_survive_negation_and_mirroring(left: i64, difference in -2..=2_i64) {
            check(Kind::Long, left, left.wrapping_add(difference));
        }
    }
}
