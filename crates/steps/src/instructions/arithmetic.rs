//! Moves, arithmetic, conversions and three-way comparisons.

use std::cmp::Ordering;

use classfile::{Comparison, ElementType, Kind, Operator};

use crate::machine::places::{Acc, Destination, Imm, Keep, Source, Temp, Wide};
use crate::machine::scalar::Scalar;
use crate::machine::{Effect, Machine, Next};
use crate::{Form, Input, Output, Rooted, Runnable, Slot, Trap};

step! {
    /// A load, a store, a constant or an `ldc` that could not be folded into another step. It copies all 64 bits, so it
    /// serves every type, and it leaves the accumulators alone.
    Move<A = Input> { value: A, to: Slot }
}

impl<A: Source> Effect for Move<A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.set(self.to, self.value.read::<i64>(machine) as u64);
        N::go(machine)
    }
}

impl Runnable for Move {
    #[inline]
    fn form(&self) -> Option<Form> {
        form!(Move: (self.value) => [(Slot) (Imm) (Wide) (Rooted)])
    }
}

step! {
    /// `iadd`, `lshl`, `dcmpl` and every other operation on two values (JVMS §6.5.iadd): `…, left, right → …, result`.
    Binary<O = Operation, A = Input, B = Input, D = Output> { operation: O, left: A, right: B, result: D }
}

/// One of the [`Operation`]s.
pub(crate) trait Operates: 'static {
    type Left: Scalar;
    type Right: Scalar;
    type Result: Scalar;

    /// `None` for a division by zero.
    fn apply(left: Self::Left, right: Self::Right) -> Option<Self::Result>;
}

impl<O: Operates, A: Source, B: Source, D: Destination> Effect for Binary<O, A, B, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match O::apply(self.left.read(machine), self.right.read(machine)) {
            Some(result) => machine.finish::<N>(&self.result, result),
            None => machine.trap(Trap::DivisionByZero),
        }
    }
}

/// The kind of a Rust type, and the operand that holds a constant of it.
macro_rules! of_type {
    (kind i32) => {
        Kind::Int
    };
    (kind i64) => {
        Kind::Long
    };
    (kind f32) => {
        Kind::Float
    };
    (kind f64) => {
        Kind::Double
    };
    (constant i32) => {
        Imm
    };
    (constant f32) => {
        Imm
    };
    (constant $wide:ident) => {
        Wide
    };
}

/// Declares the operations. One that `commutes` needs fewer forms, as its operands can be exchanged.
macro_rules! operations {
    ($($order:ident $name:ident($a:ident: $left:ident, $b:ident: $right:ident) -> $result:ident = $value:expr;)*) => {
        /// What a [`Binary`] step computes.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[expect(missing_docs, reason = "they are named as the instructions and methods that they stand for")]
        pub enum Operation {
            $($name),*
        }

        $(
            pub(crate) struct $name;

            impl Operates for $name {
                type Left = $left;
                type Right = $right;
                type Result = $result;

                #[inline(always)]
                fn apply($a: $left, $b: $right) -> Option<$result> {
                    $value.into()
                }
            }
        )*

        impl Operation {
            /// The kinds of the two operands and of the result.
            pub fn kinds(self) -> [Kind; 3] {
                match self {
                    $(Self::$name => [of_type!(kind $left), of_type!(kind $right), of_type!(kind $result)]),*
                }
            }

            /// Whether the operands can be exchanged.
            pub fn commutes(self) -> bool {
                match self {
                    $(Self::$name => operations!(@commutes $order)),*
                }
            }

            /// The result for constants, unless the operation throws.
            pub fn fold(self, left: i64, right: i64) -> Option<i64> {
                let (left, right) = (left as u64, right as u64);
                match self {
                    $(Self::$name => $name::apply(Scalar::from_bits(left), Scalar::from_bits(right)).map(as_constant)),*
                }
            }
        }

        impl Runnable for Binary {
            fn form(&self) -> Option<Form> {
                match self.operation {
                    $(Operation::$name => operations!(@form $order self $name of_type!(constant $left), of_type!(constant $right))),*
                }
            }
        }
    };
    (@commutes commutes) => { true };
    (@commutes ordered) => { false };
    (@form commutes $step:ident $name:ident $left:ty, $right:ty) => {
        form!(Binary<$name>:
            ($step.left, $step.right) => [(Slot, Slot) (Slot, $right) (Acc, Slot) (Acc, $right)],
            ($step.result) => [(Keep) (Temp)])
    };
    (@form ordered $step:ident $name:ident $left:ty, $right:ty) => {
        form!(Binary<$name>:
            ($step.left, $step.right) => [(Slot, Slot) (Slot, $right) (Acc, Slot) (Acc, $right) (Slot, Acc) ($left, Slot) ($left, Acc)],
            ($step.result) => [(Keep) (Temp)])
    };
}

/// A value as lowering holds constants: one of 32 bits is sign-extended.
fn as_constant<T: Scalar>(value: T) -> i64 {
    if size_of::<T>() == size_of::<i64>() { value.to_bits() as i64 } else { (value.to_bits() as i32).into() }
}

#[inline(always)]
fn three_way<T: PartialOrd>(left: T, right: T, if_nan: Ordering) -> i32 {
    left.partial_cmp(&right).unwrap_or(if_nan) as i32
}

// Integers wrap, `MIN / -1` too, and a shift uses only the low bits of its count.
operations! {
    commutes Iadd(a: i32, b: i32) -> i32 = a.wrapping_add(b);
    ordered Isub(a: i32, b: i32) -> i32 = a.wrapping_sub(b);
    commutes Imul(a: i32, b: i32) -> i32 = a.wrapping_mul(b);
    ordered Idiv(a: i32, b: i32) -> i32 = (b != 0).then(|| a.wrapping_div(b));
    ordered Irem(a: i32, b: i32) -> i32 = (b != 0).then(|| a.wrapping_rem(b));
    ordered Ishl(a: i32, b: i32) -> i32 = a.wrapping_shl(b as u32);
    ordered Ishr(a: i32, b: i32) -> i32 = a.wrapping_shr(b as u32);
    ordered Iushr(a: i32, b: i32) -> i32 = (a as u32).wrapping_shr(b as u32) as i32;
    commutes Iand(a: i32, b: i32) -> i32 = a & b;
    commutes Ior(a: i32, b: i32) -> i32 = a | b;
    commutes Ixor(a: i32, b: i32) -> i32 = a ^ b;
    commutes Imin(a: i32, b: i32) -> i32 = a.min(b);
    commutes Imax(a: i32, b: i32) -> i32 = a.max(b);
    ordered Irotl(a: i32, b: i32) -> i32 = a.rotate_left(b as u32);
    ordered Irotr(a: i32, b: i32) -> i32 = a.rotate_right(b as u32);
    ordered Icmp(a: i32, b: i32) -> i32 = a.cmp(&b) as i32;

    commutes Ladd(a: i64, b: i64) -> i64 = a.wrapping_add(b);
    ordered Lsub(a: i64, b: i64) -> i64 = a.wrapping_sub(b);
    commutes Lmul(a: i64, b: i64) -> i64 = a.wrapping_mul(b);
    ordered Ldiv(a: i64, b: i64) -> i64 = (b != 0).then(|| a.wrapping_div(b));
    ordered Lrem(a: i64, b: i64) -> i64 = (b != 0).then(|| a.wrapping_rem(b));
    ordered Lshl(a: i64, b: i32) -> i64 = a.wrapping_shl(b as u32);
    ordered Lshr(a: i64, b: i32) -> i64 = a.wrapping_shr(b as u32);
    ordered Lushr(a: i64, b: i32) -> i64 = (a as u64).wrapping_shr(b as u32) as i64;
    commutes Land(a: i64, b: i64) -> i64 = a & b;
    commutes Lor(a: i64, b: i64) -> i64 = a | b;
    commutes Lxor(a: i64, b: i64) -> i64 = a ^ b;
    commutes Lmin(a: i64, b: i64) -> i64 = a.min(b);
    commutes Lmax(a: i64, b: i64) -> i64 = a.max(b);
    ordered Lrotl(a: i64, b: i32) -> i64 = a.rotate_left(b as u32);
    ordered Lrotr(a: i64, b: i32) -> i64 = a.rotate_right(b as u32);
    ordered Lcmp(a: i64, b: i64) -> i32 = a.cmp(&b) as i32;

    commutes Fadd(a: f32, b: f32) -> f32 = a + b;
    ordered Fsub(a: f32, b: f32) -> f32 = a - b;
    commutes Fmul(a: f32, b: f32) -> f32 = a * b;
    ordered Fdiv(a: f32, b: f32) -> f32 = a / b;
    ordered Frem(a: f32, b: f32) -> f32 = a % b;
    ordered Fcmpl(a: f32, b: f32) -> i32 = three_way(a, b, Ordering::Less);
    ordered Fcmpg(a: f32, b: f32) -> i32 = three_way(a, b, Ordering::Greater);

    commutes Dadd(a: f64, b: f64) -> f64 = a + b;
    ordered Dsub(a: f64, b: f64) -> f64 = a - b;
    commutes Dmul(a: f64, b: f64) -> f64 = a * b;
    ordered Ddiv(a: f64, b: f64) -> f64 = a / b;
    ordered Drem(a: f64, b: f64) -> f64 = a % b;
    ordered Dcmpl(a: f64, b: f64) -> i32 = three_way(a, b, Ordering::Less);
    ordered Dcmpg(a: f64, b: f64) -> i32 = three_way(a, b, Ordering::Greater);
}

impl Operation {
    /// The operation of an arithmetic instruction.
    pub fn of(kind: Kind, operator: Operator) -> Self {
        use Operation::*;
        let in_order_of_operators: &[Self] = match kind {
            Kind::Int | Kind::Reference => &[Iadd, Isub, Imul, Idiv, Irem, Ishl, Ishr, Iushr, Iand, Ior, Ixor],
            Kind::Long => &[Ladd, Lsub, Lmul, Ldiv, Lrem, Lshl, Lshr, Lushr, Land, Lor, Lxor],
            Kind::Float => &[Fadd, Fsub, Fmul, Fdiv, Frem],
            Kind::Double => &[Dadd, Dsub, Dmul, Ddiv, Drem],
        };
        in_order_of_operators[operator as usize]
    }

    /// The operation of `lcmp`, `fcmp<op>` or `dcmp<op>`.
    pub fn comparing(kind: Kind, comparison: Comparison) -> Self {
        match (kind, comparison) {
            (Kind::Float, Comparison::NanIsLess) => Self::Fcmpl,
            (Kind::Float, Comparison::NanIsGreater) => Self::Fcmpg,
            (Kind::Double, Comparison::NanIsLess) => Self::Dcmpl,
            (Kind::Double, Comparison::NanIsGreater) => Self::Dcmpg,
            _ => Self::Lcmp,
        }
    }

    /// Whether it throws when its right operand is zero.
    pub fn divides(self) -> bool {
        matches!(self, Self::Idiv | Self::Irem | Self::Ldiv | Self::Lrem)
    }
}

step! {
    /// `ineg`, `i2l` and every other operation on one value (JVMS §6.5.i2l): `…, value → …, result`.
    Unary<C = Conversion, A = Input, D = Output> { conversion: C, value: A, result: D }
}

/// One of the [`Conversion`]s.
pub(crate) trait Converts: 'static {
    type From: Scalar;
    type To: Scalar;

    fn apply(value: Self::From) -> Self::To;
}

impl<C: Converts, A: Source, D: Destination> Effect for Unary<C, A, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.finish::<N>(&self.result, C::apply(self.value.read(machine)))
    }
}

macro_rules! conversions {
    ($($name:ident($a:ident: $from:ident) -> $to:ident = $value:expr;)*) => {
        /// What a [`Unary`] step computes.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[expect(missing_docs, reason = "they are named as the instructions and methods that they stand for")]
        pub enum Conversion {
            $($name),*
        }

        $(
            pub(crate) struct $name;

            impl Converts for $name {
                type From = $from;
                type To = $to;

                #[inline(always)]
                fn apply($a: $from) -> $to {
                    $value
                }
            }
        )*

        impl Conversion {
            /// The kinds of the operand and of the result.
            pub fn kinds(self) -> [Kind; 2] {
                match self {
                    $(Self::$name => [of_type!(kind $from), of_type!(kind $to)]),*
                }
            }

            /// The result for a constant.
            pub fn fold(self, value: i64) -> i64 {
                match self {
                    $(Self::$name => as_constant($name::apply(Scalar::from_bits(value as u64)))),*
                }
            }
        }

        impl Runnable for Unary {
            fn form(&self) -> Option<Form> {
                match self.conversion {
                    $(Conversion::$name => form!(Unary<$name>: (self.value) => [(Slot) (Acc)], (self.result) => [(Keep) (Temp)])),*
                }
            }
        }
    };
}

// Rust's casts are Java's: from floating point they saturate, and NaN becomes zero.
conversions! {
    Ineg(a: i32) -> i32 = a.wrapping_neg();
    Lneg(a: i64) -> i64 = a.wrapping_neg();
    Fneg(a: f32) -> f32 = -a;
    Dneg(a: f64) -> f64 = -a;
    I2l(a: i32) -> i64 = a.into();
    I2f(a: i32) -> f32 = a as f32;
    I2d(a: i32) -> f64 = a.into();
    L2i(a: i64) -> i32 = a as i32;
    L2f(a: i64) -> f32 = a as f32;
    L2d(a: i64) -> f64 = a as f64;
    F2i(a: f32) -> i32 = a as i32;
    F2l(a: f32) -> i64 = a as i64;
    F2d(a: f32) -> f64 = a.into();
    D2i(a: f64) -> i32 = a as i32;
    D2l(a: f64) -> i64 = a as i64;
    D2f(a: f64) -> f32 = a as f32;
    I2b(a: i32) -> i32 = (a as i8).into();
    I2c(a: i32) -> i32 = (a as u16).into();
    I2s(a: i32) -> i32 = (a as i16).into();
    I2z(a: i32) -> i32 = a & 1;

    Iabs(a: i32) -> i32 = a.wrapping_abs();
    Labs(a: i64) -> i64 = a.wrapping_abs();
    Fabs(a: f32) -> f32 = a.abs();
    Dabs(a: f64) -> f64 = a.abs();
    Sqrt(a: f64) -> f64 = a.sqrt();
    IbitCount(a: i32) -> i32 = a.count_ones() as i32;
    LbitCount(a: i64) -> i32 = a.count_ones() as i32;
    IleadingZeros(a: i32) -> i32 = a.leading_zeros() as i32;
    LleadingZeros(a: i64) -> i32 = a.leading_zeros() as i32;
    ItrailingZeros(a: i32) -> i32 = a.trailing_zeros() as i32;
    LtrailingZeros(a: i64) -> i32 = a.trailing_zeros() as i32;
    IreverseBytes(a: i32) -> i32 = a.swap_bytes();
    LreverseBytes(a: i64) -> i64 = a.swap_bytes();
    FloatToBits(a: f32) -> i32 = a.to_bits() as i32;
    BitsToFloat(a: i32) -> f32 = f32::from_bits(a as u32);
    DoubleToBits(a: f64) -> i64 = a.to_bits() as i64;
    BitsToDouble(a: i64) -> f64 = f64::from_bits(a as u64);
}

impl Conversion {
    /// The conversion of `i2l` or one of its kin. That from `int` to `boolean` is for `ireturn`.
    pub fn between(from: Kind, to: ElementType) -> Self {
        use {Conversion::*, ElementType as To, Kind as From};
        match (from, to) {
            (From::Int, To::Long) => I2l,
            (From::Int, To::Float) => I2f,
            (From::Int, To::Double) => I2d,
            (From::Int, To::Byte) => I2b,
            (From::Int, To::Char) => I2c,
            (From::Int, To::Short) => I2s,
            (From::Int, To::Boolean) => I2z,
            (From::Long, To::Int) => L2i,
            (From::Long, To::Float) => L2f,
            (From::Long, To::Double) => L2d,
            (From::Float, To::Int) => F2i,
            (From::Float, To::Long) => F2l,
            (From::Float, To::Double) => F2d,
            (From::Double, To::Int) => D2i,
            (From::Double, To::Long) => D2l,
            (From::Double, To::Float) => D2f,
            _ => unreachable!("no instruction converts {from:?} to {to:?}"),
        }
    }

    /// The conversion that cuts an `int` down to `element`, if that is narrower.
    pub fn narrowing_to(element: ElementType) -> Option<Self> {
        (element.kind() == Kind::Int && element != ElementType::Int).then(|| Self::between(Kind::Int, element))
    }

    /// The conversion of `ineg` or one of its kin.
    pub fn negating(kind: Kind) -> Self {
        match kind {
            Kind::Int | Kind::Reference => Self::Ineg,
            Kind::Long => Self::Lneg,
            Kind::Float => Self::Fneg,
            Kind::Double => Self::Dneg,
        }
    }
}

selectors!(Operation, Conversion);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// JVMS §6.5 in integers that cannot overflow, before the result is cut to `width` bits.
    fn exactly(operator: Operator, width: u32, left: i128, right: i128) -> Option<i128> {
        let scale = 1 << right.rem_euclid(width.into());
        match operator {
            Operator::Add => Some(left + right),
            Operator::Sub => Some(left - right),
            Operator::Mul => Some(left * right),
            Operator::Div => left.checked_div(right),
            Operator::Rem => left.checked_div(right).map(|quotient| left - quotient * right),
            Operator::Shl => Some(left * scale),
            Operator::Shr => Some(left.div_euclid(scale)),
            Operator::Ushr => Some(left.rem_euclid(1 << width) / scale),
            Operator::And => Some(left & right),
            Operator::Or => Some(left | right),
            Operator::Xor => Some(left ^ right),
        }
    }

    fn integers() -> impl Strategy<Value = i64> {
        prop_oneof![select(&[0, -1, i64::MIN, i64::MAX, i32::MIN as i64, i32::MAX as i64][..]), any::<i64>()]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// An `int` must also come out sign-extended, as lowering holds it.
        #[test]
        fn integer_operations_fold_as_specified(left in integers(), right in integers()) {
            use Operator::*;
            for operator in [Add, Sub, Mul, Div, Rem, Shl, Shr, Ushr, And, Or, Xor] {
                let long = exactly(operator, 64, left.into(), right.into()).map(|result| result as i64);
                prop_assert_eq!(Operation::of(Kind::Long, operator).fold(left, right), long);
                let (left, right) = (left as i32, right as i32);
                let int = exactly(operator, 32, left.into(), right.into()).map(|result| i64::from(result as i32));
                prop_assert_eq!(Operation::of(Kind::Int, operator).fold(left.into(), right.into()), int);
            }
        }
    }
}
