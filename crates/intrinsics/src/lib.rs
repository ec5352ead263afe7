//! *Routines*: the inner loops of the JDK's library, in Rust.
//!
//! HotSpot runs hashing, encryption and big numbers as hand-written machine code, and an interpreter that ran their
//! bytecode would be a hundred times slower. A routine stands in for one method that has bytecode. It is called like
//! a native, works on the same fields and arrays as the bytecode, and leaves the arithmetic to a crate that uses the
//! processor's instructions.
//!
//! - A routine does the usual case only. On anything else (null, a range out of bounds, malformed input, a field that
//!   this JDK lacks) it *declines*, and the bytecode runs. So every exception comes from the library's own code.
//! - Long work lets a safepoint in: arrays are handled in pieces with a poll between them, and
//!   work on copies runs [while the thread counts as stopped](runtime::Thread::blocking).
//! - Routines for cryptography never branch on a secret, or use one as an index.
//! - A method that is traced runs its bytecode.
//!
//! The programs in `java-tests/routines` compare each routine with the JDK's own code on random input.

#[macro_use]
mod declare;

mod array;
mod arrays;
mod base64;
mod big_integer;
mod charsets;
mod checksums;
mod crypto;
mod member;
mod sorting;
mod strings;

use runtime::{Method, Routine};

use declare::ClassRoutines;

const TABLES: &[&[ClassRoutines]] = &[
    arrays::ROUTINES,
    base64::ROUTINES,
    big_integer::arithmetic::ROUTINES,
    big_integer::division::ROUTINES,
    big_integer::linear::ROUTINES,
    charsets::ROUTINES,
    checksums::ROUTINES,
    crypto::aes::ROUTINES,
    crypto::chacha20::ROUTINES,
    crypto::curves::ROUTINES,
    crypto::digests::ROUTINES,
    crypto::ghash::ROUTINES,
    crypto::nist_curves::ROUTINES,
    crypto::passwords::ROUTINES,
    crypto::poly1305::ROUTINES,
    crypto::residues::ROUTINES,
    sorting::ROUTINES,
    strings::ROUTINES,
];

/// The routine for `method`, if there is one.
pub fn find(method: &Method) -> Option<Routine> {
    if !method.class.loader.is_privileged() {
        return None;
    }
    let of_class = TABLES.iter().copied().flatten().filter(|table| table.class.as_bytes() == method.class.name);
    let is_method = |signature: &&str| signature.as_bytes().strip_prefix(method.name) == Some(method.descriptor);
    of_class
        .flat_map(|table| table.methods)
        .find(|(signatures, _)| signatures.iter().any(is_method))
        .map(|entry| entry.1)
}
