//! The checksums of `java.util.zip`.

use crc_fast::{CrcAlgorithm, Digest};
use runtime::{Object, Place, Ref, Thread};

use crate::array::{Array, PIECE};
use crate::declare::{ClassRoutines, Outcome, Required};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/util/zip/CRC32" { "updateBytes(I[BII)I" => crc32 }
    "java/util/zip/CRC32C" { "updateBytes(I[BII)I" => crc32c, "updateDirectByteBuffer(IJII)I" => crc32c_direct }
    "java/util/zip/Adler32" { "update([BII)V" => adler32 }
};

static ADLER: Field = Field::new("java/util/zip/Adler32", "adler");

fn crc(thread: &Thread, algorithm: CrcAlgorithm, state: i32, data: Array<u8>) -> i32 {
    let mut digest = Digest::new_with_init_state(algorithm, (state as u32).into());
    data.pieces(thread, 16 * PIECE).for_each(|(_, piece)| piece.read(|bytes| digest.update(bytes)));
    digest.get_state() as i32
}

/// `CRC32` keeps the finished checksum, which is the register inverted.
fn crc32(thread: &Thread, checksum: i32, data: Array<u8>, offset: i32, length: i32) -> Outcome<i32> {
    Ok(!crc(thread, CrcAlgorithm::Crc32IsoHdlc, !checksum, data.part(offset, length)?))
}

fn crc32c(thread: &Thread, state: i32, data: Array<u8>, from: i32, to: i32) -> Outcome<i32> {
    Ok(crc(thread, CrcAlgorithm::Crc32Iscsi, state, data.between(from, to)?))
}

/// The memory may be a mapped file that has been cut short, so it is read through guarded copies.
fn crc32c_direct(thread: &Thread, state: i32, address: i64, from: i32, to: i32) -> Outcome<i32> {
    let mut digest = Digest::new_with_init_state(CrcAlgorithm::Crc32Iscsi, (state as u32).into());
    let mut buffer = [0_u8; 4096];
    for start in (from..to).step_by(buffer.len()) {
        let length = buffer.len().min((to - start) as usize);
        // SAFETY: the library passes a range of a direct buffer that it keeps alive, and the copy fits in `buffer`.
        let [source, target] = [address + i64::from(start), buffer.as_mut_ptr() as i64]
            .map(|address| unsafe { Place::new(Ref::NULL, address) });
        source.copy_to(target, length).required()?;
        digest.update(&buffer[..length]);
        thread.poll();
    }
    Ok(digest.get_state() as i32)
}

fn adler32(thread: &Thread, this: Object, data: Array<u8>, offset: i32, length: i32) -> Outcome<()> {
    let mut adler = simd_adler32::Adler32::from_checksum(ADLER.get::<i32>(this)? as u32);
    data.part(offset, length)?.pieces(thread, 16 * PIECE).for_each(|(_, piece)| piece.read(|bytes| adler.write(bytes)));
    ADLER.set(this, adler.finish() as i32)
}
