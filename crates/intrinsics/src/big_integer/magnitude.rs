//! Between the library's magnitudes and Rust's numbers.

use classfile::ElementType;
use crypto_bigint::BoxedUint;
use dashu_int::UBig;
use runtime::{KnownClass, Object, Thread, allocate};

use crate::array::{Array, with_capacity};
use crate::declare::{FromObject, Outcome, require};
use crate::member::Field;

const BIG_INTEGER: &str = "java/math/BigInteger";
static CLASS: KnownClass = KnownClass::new(BIG_INTEGER);
static SIGNUM: Field = Field::new(BIG_INTEGER, "signum");
static MAGNITUDE: Field = Field::new(BIG_INTEGER, "mag");

/// Longer magnitudes are left to the library, which also knows the range that a `BigInteger` may have.
pub(super) const LONGEST: usize = 1 << 23;

/// Work on fewer digits ends so soon that collections can wait for it.
const BRIEF: usize = 256;

pub(crate) type Digits = Array<u32>;

/// An instance of `BigInteger` itself. A subclass may have overridden what the library's code calls.
#[derive(Clone, Copy)]
pub(crate) struct BigInteger(Object);

impl FromObject for BigInteger {
    #[inline]
    fn from_object(object: Object) -> Outcome<Self> {
        require(object.class().loader.is_boot()).map(|()| Self(object))
    }
}

#[inline]
pub(super) fn new_big_integer(thread: &Thread, signum: i32, digits: Digits) -> Outcome<Object> {
    let made = allocate::new_instance(thread, CLASS.get(thread)?)?;
    BigInteger(made).initialize(signum, digits).map(|()| made)
}

impl BigInteger {
    #[inline]
    pub fn initialize(self, signum: i32, digits: Digits) -> Outcome<()> {
        MAGNITUDE.set(self.0, digits)?;
        SIGNUM.set(self.0, if digits.len() == 0 { 0 } else { signum })
    }

    #[inline]
    pub fn signum(self) -> Outcome<i32> {
        SIGNUM.get(self.0)
    }

    #[inline]
    pub fn digits(self, thread: &Thread) -> Outcome<Digits> {
        MAGNITUDE.follow(thread, self.0)
    }

    /// The magnitude for constant-time arithmetic, with room for at least `bits`.
    pub fn fixed_width(self, thread: &Thread, bits: u32) -> Outcome<BoxedUint> {
        const LONGEST: usize = 1 << 12;
        let digits = self.digits(thread)?;
        require((1..=LONGEST).contains(&digits.len()))?;
        Ok(digits
            .read(|digits| BoxedUint::from_words_with_precision(words_of(digits), bits.max(32 * digits.len() as u32))))
    }
}

/// The 64-bit words of a magnitude, least significant first.
#[inline]
fn words_of(digits: &[u32]) -> impl ExactSizeIterator<Item = u64> {
    digits.rchunks(2).map(|pair| pair.iter().fold(0, |word, &digit| word << 32 | u64::from(digit)))
}

/// The inverse of [`words_of`], in a new array.
pub(crate) fn digits_of(thread: &Thread, words: &[u64]) -> Outcome<Digits> {
    let words = &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)];
    let length = 2 * words.len() - usize::from(words.last().is_some_and(|top| top >> 32 == 0));
    let digits = Digits::new(thread, ElementType::Int, length)?;
    digits.change(|digits| {
        let (odd, pairs) = digits.as_rchunks_mut();
        pairs.iter_mut().rev().zip(words).for_each(|(pair, &word)| *pair = [(word >> 32) as u32, word as u32]);
        odd.iter_mut().zip(words.last()).for_each(|(digit, &word)| *digit = word as u32);
    });
    Ok(digits)
}

#[inline]
pub(super) fn number_of(digits: Digits) -> Outcome<UBig> {
    if digits.len() <= 4 {
        return Ok(digits
            .read(|digits| digits.iter().fold(0, |number, &digit| number << 32 | u128::from(digit)))
            .into());
    }
    require(digits.len() <= LONGEST)?;
    let mut words = with_capacity(digits.len().div_ceil(2))?;
    digits.read(|digits| {
        let (odd, pairs) = digits.as_rchunks();
        words.extend(pairs.iter().rev().map(|&[upper, lower]| u64::from(upper) << 32 | u64::from(lower)));
        words.extend(words_of(odd));
    });
    Ok(UBig::from_words(&words))
}

/// Runs `work` on numbers of so many `digits`, while other threads may collect if it takes long.
#[inline]
pub(super) fn compute<T>(thread: &Thread, digits: usize, work: impl FnOnce() -> T + Send) -> Outcome<T> {
    /// `dashu` cannot report a lack of memory, so this checks for the most that it takes for each digit.
    const WORKING_BYTES: usize = 96;
    if digits < BRIEF {
        return Ok(work());
    }
    if digits > 64 * BRIEF {
        drop(std::hint::black_box(with_capacity::<u8>(digits * WORKING_BYTES)?));
    }
    Ok(thread.blocking(work))
}
