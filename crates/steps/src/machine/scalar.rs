//! The values that slots and accumulators hold.

use heap::Ref;

/// The result of the last step that had one, in a register. Reading it here spares the next step a load, and if
/// nothing else needs it, the last one a store. Each kind of register has its own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Accumulators {
    pub integer: u64,
    pub float: f32,
    pub double: f64,
}

/// A value that a slot can hold. One of 32 bits is in the lower half, and the upper half means nothing.
pub(crate) trait Scalar: Copy + 'static {
    fn from_bits(bits: u64) -> Self;

    fn to_bits(self) -> u64;

    #[inline(always)]
    fn accumulated(accumulators: Accumulators) -> Self {
        Self::from_bits(accumulators.integer)
    }

    #[inline(always)]
    fn accumulate(self, accumulators: &mut Accumulators) {
        accumulators.integer = self.to_bits();
    }
}

macro_rules! scalars {
    ($($type:ident $(in $register:ident)?: $from:expr, $to:expr;)*) => {$(
        impl Scalar for $type {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                $to(self)
            }

            $(
                #[inline(always)]
                fn accumulated(accumulators: Accumulators) -> Self {
                    accumulators.$register
                }

                #[inline(always)]
                fn accumulate(self, accumulators: &mut Accumulators) {
                    accumulators.$register = self;
                }
            )?
        }
    )*};
}

scalars! {
    i32: |bits| bits as i32, |value| u64::from(value as u32);
    i64: |bits| bits as i64, |value| value as u64;
    bool: |bits| bits as u32 != 0, u64::from;
    Ref: |bits| Ref::from_bits(bits as u32), |value: Ref| u64::from(value.bits());
    f32 in float: |bits| f32::from_bits(bits as u32), |value: f32| u64::from(value.to_bits());
    f64 in double: f64::from_bits, f64::to_bits;
}
