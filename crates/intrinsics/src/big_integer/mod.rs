//! `BigInteger`. Its magnitude is an `int[]` with the most significant digit first, and no leading zero.
//!
//! Work that is linear in the length is done on those arrays. For the rest, they are converted to `dashu`'s numbers.

pub(crate) mod arithmetic;
pub(crate) mod division;
pub(crate) mod linear;
pub(crate) mod magnitude;
