//! Sums, differences, shifts and products with one digit: a single pass over the magnitudes.

use classfile::ElementType;
use runtime::Thread;

use super::magnitude::{Digits, LONGEST};
use crate::declare::{ClassRoutines, Outcome, require};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/math/BigInteger" {
        "add([I[I)[I" => add,
        "subtract([I[I)[I" => subtract,
        "shiftLeftImplWorker([I[IIII)V" => shift_left,
        "shiftRightImplWorker([I[IIII)V" => shift_right,
    }
};

fn new_digits(thread: &Thread, length: usize) -> Outcome<Digits> {
    require(length <= LONGEST)?;
    Digits::new(thread, ElementType::Int, length)
}

/// `digits` with `top` before them, unless that is zero.
fn with_top(thread: &Thread, top: u32, digits: Digits) -> Outcome<Digits> {
    if top == 0 {
        return Ok(digits);
    }
    let longer = new_digits(thread, digits.len() + 1)?;
    longer.store(&[top]);
    longer.skip(1).copy_from(digits);
    Ok(longer)
}

fn joined([upper, lower]: [u32; 2]) -> u64 {
    u64::from(upper) << 32 | u64::from(lower)
}

fn split(word: u64) -> [u32; 2] {
    [(word >> 32) as u32, word as u32]
}

/// A copy of `longer` with `shorter` added or subtracted by `step`, two digits at a time, and what is carried out.
#[inline]
fn combine(
    thread: &Thread,
    longer: Digits,
    shorter: Digits,
    step: impl Fn(u64, u64, bool) -> (u64, bool) + Send,
) -> Outcome<(Digits, bool)> {
    require(shorter.len() <= longer.len())?;
    let result = new_digits(thread, longer.len())?;
    result.copy_from(longer);
    let carry = result.change_from(shorter, move |result, other| {
        let (odd, pairs) = other.as_rchunks();
        let (upper, lower) = result.split_at_mut(result.len() - 2 * pairs.len());
        let mut carry = false;
        for (target, &pair) in lower.as_chunks_mut().0.iter_mut().zip(pairs).rev() {
            let word;
            (word, carry) = step(joined(*target), joined(pair), carry);
            *target = split(word);
        }
        let mut rest = odd.first().copied().unwrap_or(0);
        for digit in upper.iter_mut().rev() {
            if rest == 0 && !carry {
                break;
            }
            let (word, _) = step((*digit).into(), std::mem::take(&mut rest).into(), carry);
            (*digit, carry) = (word as u32, word >> 32 != 0);
        }
        carry
    })?;
    Ok((result, carry))
}

fn add(thread: &Thread, left: Digits, right: Digits) -> Outcome<Digits> {
    let (longer, shorter) = if left.len() < right.len() { (right, left) } else { (left, right) };
    let (sum, carry) = combine(thread, longer, shorter, u64::carrying_add)?;
    with_top(thread, carry.into(), sum)
}

/// The library passes the larger number first, and strips the leading zeroes itself.
fn subtract(thread: &Thread, larger: Digits, smaller: Digits) -> Outcome<Digits> {
    combine(thread, larger, smaller, u64::borrowing_sub).map(|(difference, _)| difference)
}

pub(super) fn multiply_by_digit(thread: &Thread, digits: Digits, factor: u32) -> Outcome<Digits> {
    // The top digit nearly always decides whether the product is longer, which saves copying it then.
    let [top] = digits.take(1).load()?;
    let is_longer = top.checked_mul(factor).is_none();
    let product = new_digits(thread, digits.len() + usize::from(is_longer))?;
    let carry = product.skip(is_longer.into()).change_from(digits, |product, digits| {
        let ((odd_target, targets), (odd, pairs)) = (product.as_rchunks_mut(), digits.as_rchunks());
        let mut carry = 0;
        for (target, &pair) in targets.iter_mut().zip(pairs).rev() {
            let word;
            (word, carry) = joined(pair).carrying_mul(factor.into(), carry);
            *target = split(word);
        }
        for (target, &digit) in odd_target.iter_mut().zip(odd) {
            let [upper, lower] = split(u64::from(digit) * u64::from(factor) + carry);
            (*target, carry) = (lower, upper.into());
        }
        carry as u32
    })?;
    if is_longer {
        product.store(&[carry]);
        return Ok(product);
    }
    with_top(thread, carry, product)
}

/// Fills `target` with the 32 bits that start `bits` into each digit of `source`, which has one digit more.
fn funnel_shift(target: Digits, source: Digits, bits: i32) -> Outcome<()> {
    require((1..32).contains(&bits) && target.len() <= LONGEST)?;
    target.change_from(source, |target, source| {
        for (digit, (upper, lower)) in target.iter_mut().zip(source.iter().zip(&source[1..])) {
            *digit = upper << bits | lower >> (32 - bits);
        }
    })
}

fn shift_left(_: &Thread, target: Digits, source: Digits, at: i32, bits: i32, count: i32) -> Outcome<()> {
    funnel_shift(target.part(at, count)?, source.part(0, count.saturating_add(1))?, bits)
}

fn shift_right(_: &Thread, target: Digits, source: Digits, at: i32, bits: i32, count: i32) -> Outcome<()> {
    require(at <= 1)?;
    funnel_shift(target.part(at, count)?, source.part(0, count.saturating_add(1))?, 32_i32.wrapping_sub(bits))
}
