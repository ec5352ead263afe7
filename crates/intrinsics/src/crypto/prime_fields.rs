//! Arithmetic modulo 2¹³⁰ − 5, 2²⁵⁵ − 19 and 2⁴⁴⁸ − 2²²⁴ − 1, on the verified, constant-time code of Fiat Cryptography.

use std::ops::{Add, Mul, Sub};

use fiat_crypto::curve25519_64::*;
use fiat_crypto::p448_solinas_64::*;
use fiat_crypto::poly1305_64::*;

/// An element of one of the fields.
pub(super) trait Element:
    Copy + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// The length of its encoding.
    const BYTES: usize;

    /// From at most [`Self::BYTES`] bytes, least significant first, with no more bits than the prime has.
    fn from_bytes(bytes: &[u8]) -> Self;

    /// The least number that stands for it, in the same order.
    fn to_bytes(self) -> Vec<u8>;

    /// `self` if `choice` is 0 and `other` if it is 1, in the same time.
    fn select(self, other: Self, choice: u8) -> Self;

    fn small(value: u64) -> Self {
        Self::from_bytes(&value.to_le_bytes())
    }
}

macro_rules! field {
    (
        $name:ident: $limbs:literal limbs, $bytes:literal bytes, $tight:ident, $loose:ident,
        $add:ident, $sub:ident, $mul:ident, $carry:ident, $relax:ident, $from_bytes:ident, $to_bytes:ident
    ) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name($tight);

        impl $name {
            const ZERO: Self = Self($tight([0; $limbs]));

            #[inline(always)]
            fn carried(self, other: Self, operation: impl Fn(&mut $loose, &$tight, &$tight)) -> Self {
                let (mut loose, mut result) = ($loose([0; $limbs]), Self::ZERO);
                operation(&mut loose, &self.0, &other.0);
                $carry(&mut result.0, &loose);
                result
            }

            #[inline(always)]
            fn relaxed(self) -> $loose {
                let mut loose = $loose([0; $limbs]);
                $relax(&mut loose, &self.0);
                loose
            }
        }

        impl Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                self.carried(other, $add)
            }
        }

        impl Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                self.carried(other, $sub)
            }
        }

        impl Mul for $name {
            type Output = Self;

            #[inline]
            fn mul(self, other: Self) -> Self {
                let mut product = Self::ZERO;
                $mul(&mut product.0, &self.relaxed(), &other.relaxed());
                product
            }
        }

        impl Element for $name {
            const BYTES: usize = $bytes;

            #[inline]
            fn from_bytes(bytes: &[u8]) -> Self {
                let (mut padded, mut element) = ([0; $bytes], Self::ZERO);
                padded[..bytes.len()].copy_from_slice(bytes);
                $from_bytes(&mut element.0, &padded);
                element
            }

            fn to_bytes(self) -> Vec<u8> {
                let mut bytes = [0; $bytes];
                $to_bytes(&mut bytes, &self.0);
                bytes.into()
            }

            #[inline]
            fn select(self, other: Self, choice: u8) -> Self {
                // A mask that the optimiser cannot see through keeps it from making a branch.
                let mask = std::hint::black_box(u64::from(choice).wrapping_neg());
                Self($tight(std::array::from_fn(|limb| self.0[limb] ^ (mask & (self.0[limb] ^ other.0[limb])))))
            }
        }
    };
}

field!(P1305: 3 limbs, 17 bytes, fiat_poly1305_tight_field_element, fiat_poly1305_loose_field_element,
    fiat_poly1305_add, fiat_poly1305_sub, fiat_poly1305_carry_mul, fiat_poly1305_carry, fiat_poly1305_relax,
    fiat_poly1305_from_bytes, fiat_poly1305_to_bytes);

field!(P25519: 5 limbs, 32 bytes, fiat_25519_tight_field_element, fiat_25519_loose_field_element,
    fiat_25519_add, fiat_25519_sub, fiat_25519_carry_mul, fiat_25519_carry, fiat_25519_relax,
    fiat_25519_from_bytes, fiat_25519_to_bytes);

field!(P448: 8 limbs, 56 bytes, fiat_p448_tight_field_element, fiat_p448_loose_field_element,
    fiat_p448_add, fiat_p448_sub, fiat_p448_carry_mul, fiat_p448_carry, fiat_p448_relax,
    fiat_p448_from_bytes, fiat_p448_to_bytes);
