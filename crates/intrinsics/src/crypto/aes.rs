//! AES, alone and in the modes ECB, CBC and CTR. GCM is CTR with [GHASH](super::ghash).
//!
//! The library's round keys are laid out for its tables, so each call expands the key anew, which takes the processor
//! some tens of nanoseconds.

use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, IvState, KeyInit,
    StreamCipherCore,
};
use aes::{Aes128Dec, Aes128Enc, Aes192Dec, Aes192Enc, Aes256Dec, Aes256Enc, Block};
use runtime::{Object, Thread};

use super::stream::Transfer;
use crate::array::Array;
use crate::declare::{ClassRoutines, Outcome, Required, Stop, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "com/sun/crypto/provider/AESCrypt" {
        "implEncryptBlock([BI[BI)V" =>
            |thread: &Thread, aes, input, from, output, to| encrypt(thread, aes, Transfer::new(input, from, BLOCK as i32, output, to)?),
        "implDecryptBlock([BI[BI)V" =>
            |thread: &Thread, aes, input, from, output, to| decrypt(thread, aes, Transfer::new(input, from, BLOCK as i32, output, to)?),
    }
    "com/sun/crypto/provider/ElectronicCodeBook" {
        "implECBEncrypt([BII[BI)I" => in_mode(|thread, _, aes, transfer| encrypt(thread, aes, transfer)),
        "implECBDecrypt([BII[BI)I" => in_mode(|thread, _, aes, transfer| decrypt(thread, aes, transfer)),
    }
    "com/sun/crypto/provider/CipherBlockChaining" {
        "implEncrypt([BII[BI)I" => in_mode(encrypt_chained),
        "implDecrypt([BII[BI)I" => in_mode(decrypt_chained),
    }
    "com/sun/crypto/provider/CounterMode" { "implCrypt([BII[BI)I" => in_mode(apply_counter) }
};

const BLOCK: usize = 16;

static KEY: Field = Field::new("com/sun/crypto/provider/AESCrypt", "lastKey");
static EMBEDDED_CIPHER: Field = Field::new("com/sun/crypto/provider/FeedbackCipher", "embeddedCipher");
/// The last block of cipher text.
static CHAIN: Field = Field::new("com/sun/crypto/provider/CipherBlockChaining", "r");
static COUNTER: Field = Field::new("com/sun/crypto/provider/CounterMode", "counter");
/// The key stream of the counter's last value, and how much of that has been used.
static KEY_STREAM: Field = Field::new("com/sun/crypto/provider/CounterMode", "encryptedCounter");
static USED: Field = Field::new("com/sun/crypto/provider/CounterMode", "used");

/// Runs `$work` with `$cipher` of the type among the three that fits the key of the `AESCrypt` `$aes`.
macro_rules! with_cipher {
    ($thread:expr, $aes:expr, [$($type:ty: $length:literal),*], |$cipher:ident| $work:expr) => {{
        let key: Array<u8> = KEY.follow($thread, $aes)?;
        match key.len() {
            $($length => {
                let $cipher = key.read(<$type>::new_from_slice).ok().required()?;
                $work
            })*
            _ => return Err(Stop::Declined),
        }
    }};
    (encrypting $thread:expr, $aes:expr, |$cipher:ident| $work:expr) => {
        with_cipher!($thread, $aes, [Aes128Enc: 16, Aes192Enc: 24, Aes256Enc: 32], |$cipher| $work)
    };
    (decrypting $thread:expr, $aes:expr, |$cipher:ident| $work:expr) => {
        with_cipher!($thread, $aes, [Aes128Dec: 16, Aes192Dec: 24, Aes256Dec: 32], |$cipher| $work)
    };
}

/// The routine for a mode's method. `work` gets the mode's object and its cipher, which may turn out not to be AES.
fn in_mode(
    work: impl Fn(&Thread, Object, Object, Transfer) -> Outcome<()>,
) -> impl Fn(&Thread, Object, Array<u8>, i32, i32, Array<u8>, i32) -> Outcome<i32> {
    move |thread, mode, input, from, length, output, to| {
        let transfer = Transfer::new(input, from, length, output, to)?;
        work(thread, mode, EMBEDDED_CIPHER.follow(thread, mode)?, transfer).map(|()| length)
    }
}

fn in_blocks(thread: &Thread, transfer: Transfer, mut work: impl FnMut(&mut [Block]) + Send) -> Outcome<()> {
    require(transfer.len().is_multiple_of(BLOCK))?;
    transfer.run(thread, |bytes| work(Block::slice_as_chunks_mut(bytes).0));
    Ok(())
}

fn encrypt(thread: &Thread, aes: Object, transfer: Transfer) -> Outcome<()> {
    with_cipher!(encrypting thread, aes, |cipher| in_blocks(thread, transfer, |blocks| cipher.encrypt_blocks(blocks)))
}

fn decrypt(thread: &Thread, aes: Object, transfer: Transfer) -> Outcome<()> {
    with_cipher!(decrypting thread, aes, |cipher| in_blocks(thread, transfer, |blocks| cipher.decrypt_blocks(blocks)))
}

fn encrypt_chained(thread: &Thread, mode: Object, aes: Object, transfer: Transfer) -> Outcome<()> {
    let chain: Array<u8> = CHAIN.follow(thread, mode)?;
    with_cipher!(encrypting thread, aes, |cipher| {
        let mut chained = cbc::Encryptor::inner_iv_init(cipher, &chain.load::<BLOCK>()?.into());
        in_blocks(thread, transfer, |blocks| chained.encrypt_blocks(blocks))?;
        chain.store(&chained.iv_state());
    });
    Ok(())
}

fn decrypt_chained(thread: &Thread, mode: Object, aes: Object, transfer: Transfer) -> Outcome<()> {
    let chain: Array<u8> = CHAIN.follow(thread, mode)?;
    with_cipher!(decrypting thread, aes, |cipher| {
        let mut chained = cbc::Decryptor::inner_iv_init(cipher, &chain.load::<BLOCK>()?.into());
        in_blocks(thread, transfer, |blocks| chained.decrypt_blocks(blocks))?;
        chain.store(&chained.iv_state());
    });
    Ok(())
}

fn apply_counter(thread: &Thread, mode: Object, aes: Object, transfer: Transfer) -> Outcome<()> {
    let (counter, key_stream): (Array<u8>, Array<u8>) =
        (COUNTER.follow(thread, mode)?, KEY_STREAM.follow(thread, mode)?);
    let (mut block, used) = (key_stream.load::<BLOCK>()?, USED.get::<i32>(mode)? as usize);
    let left_over = block.get(used..).required()?;
    let (head, rest) = transfer.split_at(left_over.len());
    let (middle, tail) = rest.split_at(rest.len() - rest.len() % BLOCK);
    with_cipher!(encrypting thread, aes, |cipher| {
        let mut stream = ctr::CtrCore::<_, ctr::flavors::Ctr128BE>::inner_iv_init(cipher, &counter.load::<BLOCK>()?.into());
        head.xor(thread, left_over);
        in_blocks(thread, middle, |blocks| stream.apply_keystream_blocks(blocks))?;
        if tail.len() > 0 {
            stream.write_keystream_block((&mut block).into());
            tail.xor(thread, &block);
            key_stream.store(&block);
        }
        counter.store(&stream.iv_state());
    });
    USED.set(mode, if tail.len() > 0 { tail.len() } else { used + head.len() } as i32)
}
