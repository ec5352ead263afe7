//! The JDK's own security providers. Nothing here branches on a key or on the data that it protects.

pub(crate) mod aes;
pub(crate) mod chacha20;
pub(crate) mod curves;
pub(crate) mod digests;
pub(crate) mod ghash;
pub(crate) mod nist_curves;
pub(crate) mod passwords;
mod points;
pub(crate) mod poly1305;
mod prime_fields;
pub(crate) mod residues;
mod stream;
