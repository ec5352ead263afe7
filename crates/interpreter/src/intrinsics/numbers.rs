//! Arithmetic.

intrinsics! { NUMBERS:
    "java/lang/Math" {
        "min(II)I" => sure MinInt(a: i32, b: i32) { a.min(b) }
        "max(II)I" => sure MaxInt(a: i32, b: i32) { a.max(b) }
        "min(JJ)J" => sure MinLong(a: i64, b: i64) { a.min(b) }
        "max(JJ)J" => sure MaxLong(a: i64, b: i64) { a.max(b) }
        // Equal values may be zeros of different signs.
        "min(DD)D" => try MinDouble(a: f64, b: f64) { (a < b || b < a).then_some(if a < b { a } else { b }) }
        "max(DD)D" => try MaxDouble(a: f64, b: f64) { (a < b || b < a).then_some(if a < b { b } else { a }) }
        "abs(I)I" => sure AbsInt(a: i32) { a.wrapping_abs() }
        "abs(J)J" => sure AbsLong(a: i64) { a.wrapping_abs() }
        "abs(F)F" => sure AbsFloat(a: f32) { a.abs() }
        "abs(D)D" => sure AbsDouble(a: f64) { a.abs() }
        "sqrt(D)D" => sure Sqrt(a: f64) { a.sqrt() }
        "floor(D)D" => sure Floor(a: f64) { a.floor() }
        "ceil(D)D" => sure Ceil(a: f64) { a.ceil() }
        "rint(D)D" => sure Rint(a: f64) { a.round_ties_even() }
        "fma(DDD)D" => sure FmaDouble(a: f64, b: f64, c: f64) { a.mul_add(b, c) }
        "fma(FFF)F" => sure FmaFloat(a: f32, b: f32, c: f32) { a.mul_add(b, c) }
        // `Math` may differ from `StrictMath` by an ulp. HotSpot's versions too are nearly always correctly rounded.
        "sin(D)D" => try Sin(a: f64) { a.is_finite().then(|| a.sin()) }
        "cos(D)D" => try Cos(a: f64) { a.is_finite().then(|| a.cos()) }
        "tan(D)D" => try Tan(a: f64) { a.is_finite().then(|| a.tan()) }
        "exp(D)D" => sure Exp(a: f64) { a.exp() }
        "log(D)D" => try Log(a: f64) { (a > 0.0).then(|| a.ln()) }
        "log10(D)D" => try Log10(a: f64) { (a > 0.0).then(|| a.log10()) }
        "cbrt(D)D" => sure Cbrt(a: f64) { a.cbrt() }
        "tanh(D)D" => sure Tanh(a: f64) { a.tanh() }
        "pow(DD)D" => try Pow(a: f64, b: f64) { if b == 2.0 { Some(a * a) } else { b.is_finite().then(|| a.powf(b)) } }
        "multiplyHigh(JJ)J" => sure MultiplyHigh(a: i64, b: i64) { ((i128::from(a) * i128::from(b)) >> 64) as i64 }
        "unsignedMultiplyHigh(JJ)J" => sure UnsignedMultiplyHigh(a: i64, b: i64) {
            ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64
        }
        "addExact(II)I" => try AddExactInt(a: i32, b: i32) { a.checked_add(b) }
        "addExact(JJ)J" => try AddExactLong(a: i64, b: i64) { a.checked_add(b) }
        "multiplyExact(II)I" => try MultiplyExactInt(a: i32, b: i32) { a.checked_mul(b) }
        "multiplyExact(JJ)J" => try MultiplyExactLong(a: i64, b: i64) { a.checked_mul(b) }
        "floorMod(II)I" => try FloorModInt(a: i32, b: i32) { (b > 0).then(|| a.rem_euclid(b)) }
        "floorMod(JJ)J" => try FloorModLong(a: i64, b: i64) { (b > 0).then(|| a.rem_euclid(b)) }
    }
    "java/lang/StrictMath" {
        "sqrt(D)D" => sure StrictSqrt(a: f64) { a.sqrt() }
    }
    "java/lang/Integer" {
        "bitCount(I)I" => sure BitCountInt(a: i32) { a.count_ones() as i32 }
        "numberOfLeadingZeros(I)I" => sure LeadingZerosInt(a: i32) { a.leading_zeros() as i32 }
        "numberOfTrailingZeros(I)I" => sure TrailingZerosInt(a: i32) { a.trailing_zeros() as i32 }
        "reverse(I)I" => sure ReverseInt(a: i32) { a.reverse_bits() }
        "reverseBytes(I)I" => sure ReverseBytesInt(a: i32) { a.swap_bytes() }
        "rotateLeft(II)I" => sure RotateLeftInt(a: i32, b: i32) { a.rotate_left(b as u32) }
        "rotateRight(II)I" => sure RotateRightInt(a: i32, b: i32) { a.rotate_right(b as u32) }
        "compare(II)I" => sure CompareInt(a: i32, b: i32) { a.cmp(&b) as i32 }
    }
    "java/lang/Long" {
        "bitCount(J)I" => sure BitCountLong(a: i64) { a.count_ones() as i32 }
        "numberOfLeadingZeros(J)I" => sure LeadingZerosLong(a: i64) { a.leading_zeros() as i32 }
        "numberOfTrailingZeros(J)I" => sure TrailingZerosLong(a: i64) { a.trailing_zeros() as i32 }
        "reverse(J)J" => sure ReverseLong(a: i64) { a.reverse_bits() }
        "reverseBytes(J)J" => sure ReverseBytesLong(a: i64) { a.swap_bytes() }
        "rotateLeft(JI)J" => sure RotateLeftLong(a: i64, b: i32) { a.rotate_left(b as u32) }
        "rotateRight(JI)J" => sure RotateRightLong(a: i64, b: i32) { a.rotate_right(b as u32) }
        "divideUnsigned(JJ)J" => try DivideUnsigned(a: i64, b: i64) { (a as u64).checked_div(b as u64).map(|it| it as i64) }
        "remainderUnsigned(JJ)J" => try RemainderUnsigned(a: i64, b: i64) { (a as u64).checked_rem(b as u64).map(|it| it as i64) }
        "compare(JJ)I" => sure CompareLong(a: i64, b: i64) { a.cmp(&b) as i32 }
    }
    "java/lang/Float" {
        "floatToIntBits(F)I" => try FloatToCanonicalBits(a: f32) { (!a.is_nan()).then_some(a) }
        "floatToRawIntBits(F)I" | "intBitsToFloat(I)F" => sure FloatBits(a: i32) { a }
    }
    "java/lang/Double" {
        "doubleToRawLongBits(D)J" => sure DoubleToBits(a: i64) { a }
        "doubleToLongBits(D)J" => try DoubleToCanonicalBits(a: f64) { (!a.is_nan()).then_some(a.to_bits() as i64) }
        "compare(DD)I" => try CompareDouble(a: f64, b: f64) { a.partial_cmp(&b).map(|_| a.total_cmp(&b) as i32) }
        "longBitsToDouble(J)D" => sure BitsToDouble(a: f64) { a }
    }
    "java/util/zip/CRC32" {
        "update(II)I" => sure Crc32Byte(checksum: i32, byte: i32) {
            const POLYNOMIAL: u32 = 0xedb8_8320;
            let shift = |bits: u32, _| bits >> 1 ^ POLYNOMIAL & (bits & 1).wrapping_neg();
            !(0..8).fold(!checksum as u32 ^ u32::from(byte as u8), shift) as i32
        }
    }
    "jdk/internal/util/Preconditions" {
        "checkIndex(IILjava/util/function/BiFunction;)I" => try CheckIndex(index: i32, length: i32, _formatter: i32) {
            (0..length).contains(&index).then_some(index)
        }
        "checkFromToIndex(IIILjava/util/function/BiFunction;)I"
            => try CheckFromToIndex(from: i32, to: i32, length: i32, _formatter: i32) {
                (0 <= from && from <= to && to <= length).then_some(from)
            }
        "checkFromIndexSize(IIILjava/util/function/BiFunction;)I"
            => try CheckFromIndexSize(from: i32, size: i32, length: i32, _formatter: i32) {
                ((from | size | length) >= 0 && size <= length - from).then_some(from)
            }
    }
    "java/util/Objects" {
        "checkIndex(II)I" => try ObjectsCheckIndex(index: i32, length: i32) { (0..length).contains(&index).then_some(index) }
    }
}
