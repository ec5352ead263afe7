//! The inner loops of `BigInteger`, whose magnitudes are arrays of 32-bit digits with the most significant first.

use heap::Ref;

use super::{elements, range};

/// Adds `factor` times `digits` to `sum`, which is as long, and returns what is carried out.
#[inline(always)]
fn multiply_add(sum: &mut [u32], digits: &[u32], factor: u32) -> u32 {
    sum.iter_mut().zip(digits).rfold(0, |carry, (sum, &digit)| {
        let total = u64::from(digit) * u64::from(factor) + u64::from(*sum) + u64::from(carry);
        *sum = total as u32;
        (total >> u32::BITS) as u32
    })
}

/// Writes the product to the start of `product`, if that is another array and long enough.
#[inline(always)]
fn multiply(left: Ref, left_length: i32, right: Ref, right_length: i32, product: Ref) -> Option<Ref> {
    if product == left || product == right {
        return None;
    }
    let (left, right) = (&*range::<u32>(left, 0, left_length)?, &*range::<u32>(right, 0, right_length)?);
    let digits = elements::<u32>(product)?.get_mut(..left.len() + right.len())?;
    digits.fill(0);
    for (position, &factor) in left.iter().enumerate().rev() {
        let (carried, sum) = digits.get_mut(position..=position + right.len())?.split_first_mut()?;
        *carried = multiply_add(sum, right, factor);
    }
    Some(product)
}

intrinsics! { BIG_INTEGERS:
    "java/math/BigInteger" {
        // The offset counts digits from the least significant end of the sum.
        "implMulAdd([I[IIII)I" => try MulAdd(sum: Ref, digits: Ref, offset: i32, length: i32, factor: i32) {
            let start = (super::present(sum)?.array_length() as i32).checked_sub(offset)?.checked_sub(length)?;
            (sum != digits).then_some(())?;
            Some(multiply_add(range(sum, start, length)?, range(digits, 0, length)?, factor as u32) as i32)
        }
        "implMultiplyToLen([II[II[I)[I" => try MultiplyToLen(left: Ref, left_length: i32, right: Ref, right_length: i32, product: Ref) {
            multiply(left, left_length, right, right_length, product)
        }
        "implSquareToLen([II[II)[I" => try SquareToLen(digits: Ref, length: i32, product: Ref, product_length: i32) {
            (length.checked_mul(2)? == product_length).then_some(())?;
            multiply(digits, length, digits, length, product)
        }
    }
}
