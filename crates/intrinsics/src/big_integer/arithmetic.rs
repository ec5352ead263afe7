//! Products, modular powers and inverses, and conversion to and from text.

use crypto_bigint::Odd;
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use runtime::{Object, Thread, strings};

use super::linear::multiply_by_digit;
use super::magnitude::{BigInteger, LONGEST, compute, digits_of, new_big_integer, number_of};
use crate::declare::{ClassRoutines, Outcome, Required, require};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/math/BigInteger" {
        "multiply(Ljava/math/BigInteger;)Ljava/math/BigInteger;"
            | "parallelMultiply(Ljava/math/BigInteger;)Ljava/math/BigInteger;" => multiply,
        "multiply(J)Ljava/math/BigInteger;" => multiply_by_long,
        "square()Ljava/math/BigInteger;" => square,
        "oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;" => modular_power,
        "modInverse(Ljava/math/BigInteger;)Ljava/math/BigInteger;" => modular_inverse,
        "toString(I)Ljava/lang/String;" => to_string,
        "<init>(Ljava/lang/String;I)V" => parse,
    }
};

fn big_integer(thread: &Thread, signum: i32, magnitude: &UBig) -> Outcome<Object> {
    new_big_integer(thread, signum, digits_of(thread, magnitude.as_words())?)
}

/// The library answers zero with its own constant, so that is declined.
fn multiply(thread: &Thread, left: BigInteger, right: BigInteger) -> Outcome<Object> {
    let signum = left.signum()? * right.signum()?;
    require(signum != 0)?;
    let (left, right) = (left.digits(thread)?, right.digits(thread)?);
    let (longer, shorter) = if left.len() < right.len() { (right, left) } else { (left, right) };
    if let Ok([digit]) = shorter.load() {
        return new_big_integer(thread, signum, multiply_by_digit(thread, longer, digit)?);
    }
    let (size, number) = (left.len() + right.len(), number_of(left)?);
    let other = (left.object() != right.object()).then(|| number_of(right)).transpose()?;
    big_integer(thread, signum, &compute(thread, size, || other.map_or_else(|| number.sqr(), |other| &number * other))?)
}

fn square(thread: &Thread, this: BigInteger) -> Outcome<Object> {
    multiply(thread, this, this)
}

fn multiply_by_long(thread: &Thread, this: BigInteger, factor: i64) -> Outcome<Object> {
    let signum = this.signum()? * factor.signum() as i32;
    require(signum != 0)?;
    big_integer(thread, signum, &(number_of(this.digits(thread)?)? * factor.unsigned_abs()))
}

/// The modulus is odd, and the base is below it. RSA and Diffie-Hellman come here with secret exponents, so the time
/// depends only on the lengths.
fn modular_power(thread: &Thread, base: BigInteger, exponent: BigInteger, modulus: BigInteger) -> Outcome<Object> {
    let modulus = Odd::new(modulus.fixed_width(thread, 0)?).into_option().required()?;
    let (base, exponent) = (base.fixed_width(thread, modulus.bits_precision())?, exponent.fixed_width(thread, 0)?);
    require(base.bits_precision() == modulus.bits_precision())?;
    let power = thread.blocking(|| {
        BoxedMontyForm::new(base, &BoxedMontyParams::new(modulus))
            .pow_bounded_exp(&exponent, exponent.bit_width())
            .retrieve()
    });
    new_big_integer(thread, 1, digits_of(thread, power.as_words())?)
}

/// Like the library's, this takes a time that depends on the numbers.
fn modular_inverse(thread: &Thread, this: BigInteger, modulus: BigInteger) -> Outcome<Object> {
    require(this.signum()? > 0 && modulus.signum()? > 0)?;
    let (digits, modulus) = (this.digits(thread)?, modulus.digits(thread)?);
    let (size, number, modulus) = (digits.len() + modulus.len(), number_of(digits)?, number_of(modulus)?);
    require(!modulus.is_one())?;
    let inverse = compute(thread, size, || ConstDivisor::new(modulus).reduce(number).inv().map(|it| it.residue()))?;
    big_integer(thread, 1, &inverse.required()?)
}

fn valid_radix(radix: i32) -> Outcome<u8> {
    require((2..=36).contains(&radix)).map(|()| radix as u8)
}

fn to_string(thread: &Thread, this: BigInteger, radix: i32) -> Outcome<Object> {
    let (radix, signum, digits) = (valid_radix(radix)?, this.signum()?, this.digits(thread)?);
    require(signum != 0)?;
    let (sign, number) = (if signum < 0 { "-" } else { "" }, number_of(digits)?);
    Ok(strings::new_string(
        thread,
        &compute(thread, digits.len(), || format!("{sign}{}", number.in_radix(radix as _)))?,
    )?)
}

fn parse(thread: &Thread, this: BigInteger, text: Object, radix: i32) -> Outcome<()> {
    let radix = valid_radix(radix)?;
    let is_plain = |text: &[u8], is_latin1: bool| is_latin1 && text.len() <= LONGEST && text.is_ascii();
    let text = text.with_string_bytes(|text, is_latin1| is_plain(text, is_latin1).then(|| text.to_vec())).required()?;
    let (signum, text) = text.strip_prefix(b"-").map_or((1, &text[..]), |rest| (-1, rest));
    // `dashu` would also take underscores and a second sign.
    let text = str::from_utf8(text).ok().filter(|_| text.iter().all(u8::is_ascii_alphanumeric)).required()?;
    let number = compute(thread, text.len() / 6, || UBig::from_str_radix(text, radix.into()).ok())?.required()?;
    this.initialize(signum, digits_of(thread, number.as_words())?)
}
