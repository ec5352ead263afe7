//! The conditions of branches.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr};

use classfile::{Condition, Kind};

use crate::Operands;
use crate::machine::operands::Word;

/// A condition, as the set of a comparison's outcomes for which it holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Outcomes(pub u8);

impl Outcomes {
    /// No outcome.
    pub const NONE: Self = Self(0);
    /// The left operand is less than the right one.
    pub const LESS: Self = Self(1);
    /// They are equal.
    pub const EQUAL: Self = Self(2);
    /// It is greater.
    pub const GREATER: Self = Self(4);
    /// One of them is NaN.
    pub const UNORDERED: Self = Self(8);
    /// Integers or references differ.
    pub const UNEQUAL: Self = Self(1 | 4);

    /// All that comparing values of this kind can give.
    pub fn all(kind: Kind) -> Self {
        let ordered = Self::UNEQUAL | Self::EQUAL;
        if matches!(kind, Kind::Float | Kind::Double) { ordered | Self::UNORDERED } else { ordered }
    }

    /// The one outcome of comparing two constants.
    pub fn of_constants(kind: Kind, left: i64, right: i64) -> Self {
        let order = match kind {
            Kind::Float => f32::from_bits(left as u32).partial_cmp(&f32::from_bits(right as u32)),
            Kind::Double => f64::from_bits(left as u64).partial_cmp(&f64::from_bits(right as u64)),
            _ => Some(left.cmp(&right)),
        };
        match order {
            Some(Ordering::Less) => Self::LESS,
            Some(Ordering::Equal) => Self::EQUAL,
            Some(Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        }
    }

    /// Whether it holds for each of the outcomes in `other`.
    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// The condition that holds exactly when this one does not.
    pub fn negated(self, kind: Kind) -> Self {
        Self(self.0 ^ Self::all(kind).0)
    }

    /// The condition with its operands exchanged.
    pub fn mirrored(self) -> Self {
        let moved = |from, to| if self.contains(from) { to } else { Self::NONE };
        self & (Self::EQUAL | Self::UNORDERED) | moved(Self::LESS, Self::GREATER) | moved(Self::GREATER, Self::LESS)
    }
}

impl From<Condition> for Outcomes {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Eq => Self::EQUAL,
            Condition::Ne => Self::UNEQUAL,
            Condition::Lt => Self::LESS,
            Condition::Ge => Self::GREATER | Self::EQUAL,
            Condition::Gt => Self::GREATER,
            Condition::Le => Self::LESS | Self::EQUAL,
        }
    }
}

impl BitOr for Outcomes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Outcomes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Operands for Outcomes {
    #[inline(always)]
    fn encode(&self, _: &mut impl FnMut(Word)) {}

    fn print(&self, out: &mut String) {
        const NAMES: [&str; 8] = ["Never", "Lt", "Eq", "Le", "Gt", "Ne", "Ge", "Always"];
        out.push_str(NAMES[usize::from((*self & Self::all(Kind::Int)).0)]);
        out.push_str(if self.contains(Self::UNORDERED) { "OrNan" } else { "" });
    }
}

/// A condition that a handler is compiled for.
pub(crate) trait Holds: 'static {
    fn holds<T: PartialOrd>(left: T, right: T) -> bool;
}

/// Declares each condition with the outcomes for which it holds.
macro_rules! conditions {
    ($($name:ident: $($outcome:ident)|+ => |$left:ident, $right:ident| $test:expr;)*) => {
        $(
            pub(crate) struct $name;

            impl Holds for $name {
                #[inline(always)]
                #[allow(clippy::neg_cmp_op_on_partial_ord, reason = "NaN is the point")]
                fn holds<T: PartialOrd>($left: T, $right: T) -> bool {
                    $test
                }
            }

            stands_for!(Outcomes { $name: outcomes if outcomes.0 == $(Outcomes::$outcome.0)|+ });
        )*

        #[cfg(test)]
        type Tested = (Outcomes, fn(f64, f64) -> bool);
        #[cfg(test)]
        const ALL: &[Tested] = &[$((Outcomes($(Outcomes::$outcome.0)|+), $name::holds)),*];
    };
}

conditions! {
    Eq: EQUAL => |a, b| a == b;
    Ne: LESS | GREATER => |a, b| a != b;
    Lt: LESS => |a, b| a < b;
    Le: LESS | EQUAL => |a, b| a <= b;
    Gt: GREATER => |a, b| a > b;
    Ge: GREATER | EQUAL => |a, b| a >= b;
    NotEq: LESS | GREATER | UNORDERED => |a, b| a != b;
    NotLt: GREATER | EQUAL | UNORDERED => |a, b| !(a < b);
    NotLe: GREATER | UNORDERED => |a, b| !(a <= b);
    NotGt: LESS | EQUAL | UNORDERED => |a, b| !(a > b);
    NotGe: LESS | UNORDERED => |a, b| !(a >= b);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn doubles() -> impl Strategy<Value = f64> {
        prop_oneof![select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1.0][..]), any::<f64>()]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn handlers_agree_with_outcomes_also_negated_and_mirrored(left in doubles(), right in doubles()) {
            let outcome = |a: f64, b: f64| Outcomes::of_constants(Kind::Double, a.to_bits() as i64, b.to_bits() as i64);
            // Only integers are tested for plain inequality.
            for &(condition, holds) in ALL.iter().filter(|(it, _)| *it != Outcomes::UNEQUAL || !(left.is_nan() || right.is_nan())) {
                prop_assert_eq!(condition.contains(outcome(left, right)), holds(left, right));
                prop_assert_eq!(condition.negated(Kind::Double).contains(outcome(left, right)), !holds(left, right));
                prop_assert_eq!(condition.mirrored().contains(outcome(right, left)), holds(left, right));
            }
        }
    }
}
