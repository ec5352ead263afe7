//! Arithmetic.

use runtime::Method;

use super::Substitute::{self, Binary, Unary};
use crate::{Conversion, Operation};

/// The methods that are no more than an operation.
pub(super) const OPERATIONS: &[(&str, &[(&str, Substitute)])] = &[
    (
        "java/lang/Math",
        &[
            ("min(II)I", Binary(Operation::Imin)),
            ("max(II)I", Binary(Operation::Imax)),
            ("min(JJ)J", Binary(Operation::Lmin)),
            ("max(JJ)J", Binary(Operation::Lmax)),
            ("abs(I)I", Unary(Conversion::Iabs)),
            ("abs(J)J", Unary(Conversion::Labs)),
            ("abs(F)F", Unary(Conversion::Fabs)),
            ("abs(D)D", Unary(Conversion::Dabs)),
            ("sqrt(D)D", Unary(Conversion::Sqrt)),
        ],
    ),
    ("java/lang/StrictMath", &[("sqrt(D)D", Unary(Conversion::Sqrt))]),
    (
        "java/lang/Integer",
        &[
            ("bitCount(I)I", Unary(Conversion::IbitCount)),
            ("numberOfLeadingZeros(I)I", Unary(Conversion::IleadingZeros)),
            ("numberOfTrailingZeros(I)I", Unary(Conversion::ItrailingZeros)),
            ("reverseBytes(I)I", Unary(Conversion::IreverseBytes)),
            ("rotateLeft(II)I", Binary(Operation::Irotl)),
            ("rotateRight(II)I", Binary(Operation::Irotr)),
            ("compare(II)I", Binary(Operation::Icmp)),
        ],
    ),
    (
        "java/lang/Long",
        &[
            ("bitCount(J)I", Unary(Conversion::LbitCount)),
            ("numberOfLeadingZeros(J)I", Unary(Conversion::LleadingZeros)),
            ("numberOfTrailingZeros(J)I", Unary(Conversion::LtrailingZeros)),
            ("reverseBytes(J)J", Unary(Conversion::LreverseBytes)),
            ("rotateLeft(JI)J", Binary(Operation::Lrotl)),
            ("rotateRight(JI)J", Binary(Operation::Lrotr)),
            ("compare(JJ)I", Binary(Operation::Lcmp)),
        ],
    ),
    (
        "java/lang/Float",
        &[
            ("floatToRawIntBits(F)I", Unary(Conversion::FloatToBits)),
            ("intBitsToFloat(I)F", Unary(Conversion::BitsToFloat)),
        ],
    ),
    (
        "java/lang/Double",
        &[
            ("doubleToRawLongBits(D)J", Unary(Conversion::DoubleToBits)),
            ("longBitsToDouble(J)D", Unary(Conversion::BitsToDouble)),
        ],
    ),
];

/// Whether this is a function of `Math` that HotSpot has no version of its own of, so that programs get exactly
/// `StrictMath`'s results.
pub(super) fn must_equal_strict_math(method: &Method) -> bool {
    matches!(method.name, b"cbrt" | b"tanh")
        && !method.has_annotation("Ljdk/internal/vm/annotation/IntrinsicCandidate;")
}

/// `Math.pow`, which differs from C's where the exponent is not finite.
#[inline(always)]
fn power(base: f64, exponent: f64) -> Option<f64> {
    if exponent == 2.0 { Some(base * base) } else { exponent.is_finite().then(|| pxfm::f_pow(base, exponent)) }
}

intrinsics! { NUMBERS:
    "java/lang/Math" {
        // Equal values may be zeros of different signs, and then differ in just that bit.
        "min(DD)D" => try Pure MinDouble(a: f64, b: f64) {
            if a == b { Some(f64::from_bits(a.to_bits() | b.to_bits())) } else { a.partial_cmp(&b).map(|_| if a < b { a } else { b }) }
        }
        "max(DD)D" => try Pure MaxDouble(a: f64, b: f64) {
            if a == b { Some(f64::from_bits(a.to_bits() & b.to_bits())) } else { a.partial_cmp(&b).map(|_| if a > b { a } else { b }) }
        }
        "floor(D)D" => sure Pure Floor(a: f64) { a.floor() }
        "ceil(D)D" => sure Pure Ceil(a: f64) { a.ceil() }
        "rint(D)D" => sure Pure Rint(a: f64) { a.round_ties_even() }
        "fma(DDD)D" => sure Pure FmaDouble(a: f64, b: f64, c: f64) { a.mul_add(b, c) }
        "fma(FFF)F" => sure Pure FmaFloat(a: f32, b: f32, c: f32) { a.mul_add(b, c) }
        // These are correctly rounded, so they give the same digits on every machine.
        "sin(D)D" => try Pure Sin(a: f64) { a.is_finite().then(|| pxfm::f_sin(a)) }
        "cos(D)D" => try Pure Cos(a: f64) { a.is_finite().then(|| pxfm::f_cos(a)) }
        "tan(D)D" => try Pure Tan(a: f64) { a.is_finite().then(|| pxfm::f_tan(a)) }
        "exp(D)D" => sure Pure Exp(a: f64) { pxfm::f_exp(a) }
        "log(D)D" => try Pure Log(a: f64) { (a > 0.0).then(|| pxfm::f_log(a)) }
        "log10(D)D" => try Pure Log10(a: f64) { (a > 0.0).then(|| pxfm::f_log10(a)) }
        "cbrt(D)D" => sure Pure Cbrt(a: f64) { pxfm::f_cbrt(a) }
        "tanh(D)D" => sure Pure Tanh(a: f64) { pxfm::f_tanh(a) }
        "pow(DD)D" => try Pure Pow(a: f64, b: f64) { power(a, b) }
        "multiplyHigh(JJ)J" => sure Pure MultiplyHigh(a: i64, b: i64) { ((i128::from(a) * i128::from(b)) >> 64) as i64 }
        "unsignedMultiplyHigh(JJ)J" => sure Pure UnsignedMultiplyHigh(a: i64, b: i64) {
            ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64
        }
        "addExact(II)I" => try Pure AddExactInt(a: i32, b: i32) { a.checked_add(b) }
        "addExact(JJ)J" => try Pure AddExactLong(a: i64, b: i64) { a.checked_add(b) }
        "multiplyExact(II)I" => try Pure MultiplyExactInt(a: i32, b: i32) { a.checked_mul(b) }
        "multiplyExact(JJ)J" => try Pure MultiplyExactLong(a: i64, b: i64) { a.checked_mul(b) }
        "floorMod(II)I" => try Pure FloorModInt(a: i32, b: i32) { (b > 0).then(|| a.rem_euclid(b)) }
        "floorMod(JJ)J" => try Pure FloorModLong(a: i64, b: i64) { (b > 0).then(|| a.rem_euclid(b)) }
    }
    "java/lang/Integer" {
        "reverse(I)I" => sure Pure ReverseInt(a: i32) { a.reverse_bits() }
    }
    "java/lang/Long" {
        "reverse(J)J" => sure Pure ReverseLong(a: i64) { a.reverse_bits() }
        "divideUnsigned(JJ)J" => try Pure DivideUnsigned(a: i64, b: i64) { (a as u64).checked_div(b as u64).map(|it| it as i64) }
        "remainderUnsigned(JJ)J" => try Pure RemainderUnsigned(a: i64, b: i64) { (a as u64).checked_rem(b as u64).map(|it| it as i64) }
    }
    "java/lang/Float" {
        "floatToIntBits(F)I" => try Pure FloatToCanonicalBits(a: f32) { (!a.is_nan()).then_some(a.to_bits() as i32) }
    }
    "java/lang/Double" {
        "doubleToLongBits(D)J" => try Pure DoubleToCanonicalBits(a: f64) { (!a.is_nan()).then_some(a.to_bits() as i64) }
        "compare(DD)I" => try Pure CompareDouble(a: f64, b: f64) { a.partial_cmp(&b).map(|_| a.total_cmp(&b) as i32) }
    }
    "jdk/internal/util/Preconditions" {
        "checkIndex(IILjava/util/function/BiFunction;)I" => try Pure CheckIndex(index: i32, length: i32) {
            (0..length).contains(&index).then_some(index)
        }
        "checkFromToIndex(IIILjava/util/function/BiFunction;)I" => try Pure CheckFromToIndex(from: i32, to: i32, length: i32) {
            (0 <= from && from <= to && to <= length).then_some(from)
        }
        "checkFromIndexSize(IIILjava/util/function/BiFunction;)I" => try Pure CheckFromIndexSize(from: i32, size: i32, length: i32) {
            ((from | size | length) >= 0 && size <= length - from).then_some(from)
        }
    }
    "java/util/Objects" {
        "checkIndex(II)I" => try Pure ObjectsCheckIndex(index: i32, length: i32) { (0..length).contains(&index).then_some(index) }
    }
    "java/util/zip/CRC32" {
        "update(II)I" => sure Pure Crc32Byte(checksum: i32, byte: i32) {
            const POLYNOMIAL: u32 = 0xedb8_8320;
            let shift = |bits: u32, _| bits >> 1 ^ POLYNOMIAL & (bits & 1).wrapping_neg();
            !(0..8).fold(!checksum as u32 ^ u32::from(byte as u8), shift) as i32
        }
    }
}
