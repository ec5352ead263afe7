//! Names for contents.

use std::hash::{BuildHasher, RandomState};

use polyval::Polyval;
use polyval::universal_hash::UniversalHash;

/// Stands for some bytes.
pub(super) type Digest = [u8; 16];

/// Makes digests with POLYVAL, under a random key that only the user can read.
///
/// That is several times as fast as a cryptographic hash. Without the key, nobody can choose two class files that have
/// the same digest with a chance above about 2⁻¹⁰⁰, so a class cannot pass on another's verdict.
pub(super) struct Digester {
    pub key: [u8; 16],
    start: Polyval,
}

impl Digester {
    pub fn new(key: [u8; 16]) -> Self {
        Self { key, start: Polyval::new(&key.into()) }
    }

    pub fn random() -> Self {
        // The standard library seeds this from the kernel.
        let seed = RandomState::new();
        Self::new((u128::from(seed.hash_one(0)) << 64 | u128::from(seed.hash_one(1))).to_ne_bytes())
    }

    /// The digest of `bytes`, told apart from that of the same bytes with another `label`.
    pub fn of(&self, label: u64, bytes: &[u8]) -> Digest {
        let mut state = self.start.clone();
        state.update_padded(bytes);
        state.update_padded([bytes.len() as u64, label].map(u64::to_ne_bytes).as_flattened());
        state.finalize().into()
    }
}
