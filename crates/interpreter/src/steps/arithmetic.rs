//! Moves, arithmetic, conversions and three-way comparisons.

use std::cmp::Ordering;

use crate::machine::{Exit, Scalar, Source};

step! {
    /// A load, store or constant that lowering could not fold into another step: value, destination.
    Move<T: Scalar, A: Source> |machine, N| {
        let value = machine.read::<T, A>();
        machine.finish::<N>(value)
    }
}

/// An operation on two values.
pub(crate) trait Operation {
    type Value: Scalar;
    /// The same as `Value`, except that a shift's count is an int.
    type Right: Scalar;

    /// `None` for a division by zero.
    fn apply(left: Self::Value, right: Self::Right) -> Option<Self::Value>;
}

step! {
    /// `iadd` and every other binary operation: left, right, destination.
    Binary<O: Operation, A: Source, B: Source> |machine, N| {
        match O::apply(machine.read::<_, A>(), machine.read::<_, B>()) {
            Some(result) => machine.finish::<N>(result),
            None => machine.exit(Exit::DivisionByZero),
        }
    }
}

macro_rules! operations {
    ($($name:ident($value:ty, $right:ty) |$a:ident, $b:ident| $result:expr;)*) => {$(
        pub(crate) struct $name;

        impl Operation for $name {
            type Value = $value;
            type Right = $right;

            #[inline(always)]
            fn apply($a: $value, $b: $right) -> Option<$value> {
                $result.into()
            }
        }
    )*};
}

// Integers wrap, `MIN / -1` too, and a shift uses only the low bits of its count.
operations! {
    Iadd(i32, i32) |a, b| a.wrapping_add(b);
    Isub(i32, i32) |a, b| a.wrapping_sub(b);
    Imul(i32, i32) |a, b| a.wrapping_mul(b);
    Idiv(i32, i32) |a, b| (b != 0).then(|| a.wrapping_div(b));
    Irem(i32, i32) |a, b| (b != 0).then(|| a.wrapping_rem(b));
    Ishl(i32, i32) |a, b| a.wrapping_shl(b as u32);
    Ishr(i32, i32) |a, b| a.wrapping_shr(b as u32);
    Iushr(i32, i32) |a, b| (a as u32).wrapping_shr(b as u32) as i32;
    Iand(i32, i32) |a, b| a & b;
    Ior(i32, i32) |a, b| a | b;
    Ixor(i32, i32) |a, b| a ^ b;

    Ladd(i64, i64) |a, b| a.wrapping_add(b);
    Lsub(i64, i64) |a, b| a.wrapping_sub(b);
    Lmul(i64, i64) |a, b| a.wrapping_mul(b);
    Ldiv(i64, i64) |a, b| (b != 0).then(|| a.wrapping_div(b));
    Lrem(i64, i64) |a, b| (b != 0).then(|| a.wrapping_rem(b));
    Lshl(i64, i32) |a, b| a.wrapping_shl(b as u32);
    Lshr(i64, i32) |a, b| a.wrapping_shr(b as u32);
    Lushr(i64, i32) |a, b| (a as u64).wrapping_shr(b as u32) as i64;
    Land(i64, i64) |a, b| a & b;
    Lor(i64, i64) |a, b| a | b;
    Lxor(i64, i64) |a, b| a ^ b;

    Fadd(f32, f32) |a, b| a + b;
    Fsub(f32, f32) |a, b| a - b;
    Fmul(f32, f32) |a, b| a * b;
    Fdiv(f32, f32) |a, b| a / b;
    Frem(f32, f32) |a, b| a % b;

    Dadd(f64, f64) |a, b| a + b;
    Dsub(f64, f64) |a, b| a - b;
    Dmul(f64, f64) |a, b| a * b;
    Ddiv(f64, f64) |a, b| a / b;
    Drem(f64, f64) |a, b| a % b;
}

/// An operation on one value.
pub(crate) trait Conversion {
    type From: Scalar;
    type To: Scalar;

    fn apply(value: Self::From) -> Self::To;
}

step! {
    /// `ineg`, `i2l` and their kin: value, destination.
    Unary<C: Conversion, A: Source> |machine, N| {
        let result = C::apply(machine.read::<_, A>());
        machine.finish::<N>(result)
    }
}

macro_rules! conversions {
    ($($name:ident($from:ty => $to:ty) |$value:ident| $result:expr;)*) => {$(
        pub(crate) struct $name;

        impl Conversion for $name {
            type From = $from;
            type To = $to;

            #[inline(always)]
            fn apply($value: $from) -> $to {
                $result
            }
        }
    )*};
}

// Rust's casts are Java's: from floating point they saturate, and NaN becomes zero.
conversions! {
    Ineg(i32 => i32) |a| a.wrapping_neg();
    Lneg(i64 => i64) |a| a.wrapping_neg();
    Fneg(f32 => f32) |a| -a;
    Dneg(f64 => f64) |a| -a;
    I2l(i32 => i64) |a| a.into();
    I2f(i32 => f32) |a| a as f32;
    I2d(i32 => f64) |a| a.into();
    L2i(i64 => i32) |a| a as i32;
    L2f(i64 => f32) |a| a as f32;
    L2d(i64 => f64) |a| a as f64;
    F2i(f32 => i32) |a| a as i32;
    F2l(f32 => i64) |a| a as i64;
    F2d(f32 => f64) |a| a.into();
    D2i(f64 => i32) |a| a as i32;
    D2l(f64 => i64) |a| a as i64;
    D2f(f64 => f32) |a| a as f32;
    I2b(i32 => i32) |a| (a as i8).into();
    I2c(i32 => i32) |a| (a as u16).into();
    I2s(i32 => i32) |a| (a as i16).into();
    I2z(i32 => i32) |a| a & 1;
}

/// A value that can be compared.
pub(crate) trait Ordered: Scalar + PartialOrd {}

impl<T: Scalar + PartialOrd> Ordered for T {}

step! {
    /// `lcmp`, `fcmp<op>` and `dcmp<op>` where no branch follows: left, right, destination.
    Compare<[IF_NAN: i32] T: Ordered, A: Source, B: Source> |machine, N| {
        let order = machine.read::<T, A>().partial_cmp(&machine.read::<T, B>());
        machine.finish::<N>(order.map_or(IF_NAN, |order: Ordering| order as i32))
    }
}
