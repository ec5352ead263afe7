//! PBKDF2 (RFC 8018), whose hundreds of thousands of short hashes would spend their time in the calls between them.

use classfile::ElementType;
use pbkdf2::pbkdf2_hmac;
use runtime::{Object, Thread};
use zeroize::Zeroizing;

use crate::array::{Array, with_capacity};
use crate::declare::{ClassRoutines, Outcome, Stop, require};
use crate::member::{Field, invoke};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "com/sun/crypto/provider/PBKDF2KeyImpl" { "deriveKey(Ljavax/crypto/Mac;[B[BII)[B" => derive_key }
};

static IMPLEMENTATION: Field = Field::new("javax/crypto/Mac", "spi");

fn derive_key(
    thread: &Thread,
    mac: Object,
    password: Array<u8>,
    salt: Array<u8>,
    rounds: i32,
    bits: i32,
) -> Outcome<Array<u8>> {
    // A `Mac` chooses its provider when it is first used.
    invoke(thread, "getMacLength", "()I", &[mac.into()])?;
    let class = IMPLEMENTATION.follow::<Object>(thread, mac)?.class();
    require(class.loader.is_boot() && rounds > 0 && bits >= 8)?;
    let derive = match class.name.strip_prefix(b"com/sun/crypto/provider/").unwrap_or_default() {
        b"HmacSHA1" => pbkdf2_hmac::<sha1::Sha1>,
        b"HmacCore$HmacSHA224" => pbkdf2_hmac::<sha2::Sha224>,
        b"HmacCore$HmacSHA256" => pbkdf2_hmac::<sha2::Sha256>,
        b"HmacCore$HmacSHA384" => pbkdf2_hmac::<sha2::Sha384>,
        b"HmacCore$HmacSHA512" => pbkdf2_hmac::<sha2::Sha512>,
        _ => return Err(Stop::Declined),
    };
    let (password, salt) = (Zeroizing::new(password.to_vec(thread)?), salt.to_vec(thread)?);
    let mut key = Zeroizing::new(with_capacity(bits as usize / 8)?);
    key.resize(bits as usize / 8, 0);
    thread.blocking(|| derive(&password, &salt, rounds as u32, &mut key));
    Array::copy_of(thread, ElementType::Byte, &key)
}
