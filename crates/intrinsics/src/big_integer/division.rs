//! Division and greatest common divisors, which `BigInteger` and `BigDecimal` leave to `MutableBigInteger`.

use classfile::ElementType;
use dashu_int::UBig;
use dashu_int::ops::{DivRem, Gcd};
use runtime::{KnownClass, Object, Thread, allocate};

use super::magnitude::{Digits, compute, digits_of, number_of};
use crate::declare::{ClassRoutines, Outcome, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/math/MutableBigInteger" {
        "divideKnuth(Ljava/math/MutableBigInteger;Ljava/math/MutableBigInteger;Z)Ljava/math/MutableBigInteger;" => divide,
        "divideAndRemainderBurnikelZiegler(Ljava/math/MutableBigInteger;Ljava/math/MutableBigInteger;)Ljava/math/MutableBigInteger;" =>
            |thread: &Thread, this, divisor, quotient| divide(thread, this, divisor, quotient, true),
        "divide(JLjava/math/MutableBigInteger;)J" => divide_by_long,
        "divideOneWord(ILjava/math/MutableBigInteger;)I" =>
            |thread: &Thread, this, divisor: i32, quotient| Ok(divide_by_long(thread, this, (divisor as u32).into(), quotient)? as i32),
        "hybridGCD(Ljava/math/MutableBigInteger;)Ljava/math/MutableBigInteger;" => greatest_common_divisor,
    }
};

const MUTABLE: &str = "java/math/MutableBigInteger";
static CLASS: KnownClass = KnownClass::new(MUTABLE);
static VALUE: Field = Field::new(MUTABLE, "value");
static OFFSET: Field = Field::new(MUTABLE, "offset");
static LENGTH: Field = Field::new(MUTABLE, "intLen");

fn digits(thread: &Thread, mutable: Object) -> Outcome<Digits> {
    VALUE.follow::<Digits>(thread, mutable)?.part(OFFSET.get(mutable)?, LENGTH.get(mutable)?)
}

fn assign(thread: &Thread, mutable: Object, number: &UBig) -> Outcome<Object> {
    let digits = digits_of(thread, number.as_words())?;
    // The library takes it for granted that the array is never empty.
    VALUE.set(mutable, if digits.len() == 0 { Digits::new(thread, ElementType::Int, 1)? } else { digits })?;
    OFFSET.set(mutable, 0)?;
    LENGTH.set(mutable, digits.len() as i32).map(|()| mutable)
}

fn new_mutable(thread: &Thread, number: &UBig) -> Outcome<Object> {
    assign(thread, allocate::new_instance(thread, CLASS.get(thread)?)?, number)
}

/// The digits of two numbers together, and the numbers, of which neither is zero.
fn operands(thread: &Thread, left: Object, right: Object) -> Outcome<(usize, UBig, UBig)> {
    let (left, right) = (digits(thread, left)?, digits(thread, right)?);
    let (size, left, right) = (left.len() + right.len(), number_of(left)?, number_of(right)?);
    require(!left.is_zero() && !right.is_zero()).map(|()| (size, left, right))
}

fn divide(
    thread: &Thread,
    this: Object,
    divisor: Object,
    quotient: Object,
    needs_remainder: bool,
) -> Outcome<Option<Object>> {
    let (size, dividend, divisor) = operands(thread, this, divisor)?;
    let (result, remainder) = compute(thread, size, || dividend.div_rem(divisor))?;
    assign(thread, quotient, &result)?;
    needs_remainder.then(|| new_mutable(thread, &remainder)).transpose()
}

fn divide_by_long(thread: &Thread, this: Object, divisor: i64, quotient: Object) -> Outcome<i64> {
    require(divisor > 0)?;
    let (result, remainder) = number_of(digits(thread, this)?)?.div_rem(divisor as u64);
    assign(thread, quotient, &result).map(|_| remainder as i64)
}

fn greatest_common_divisor(thread: &Thread, this: Object, other: Object) -> Outcome<Object> {
    let (size, left, right) = operands(thread, this, other)?;
    new_mutable(thread, &compute(thread, size, || left.gcd(right))?)
}
