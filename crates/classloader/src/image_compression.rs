//! Undoing `jlink --compress`: zlib, and constant-pool strings moved to the image's shared pool.

use std::borrow::Cow;

use byteorder::{BigEndian, ByteOrder, NativeEndian, ReadBytesExt};
use classfile::Tag;

use crate::error::Cause;
use crate::image::Image;
use crate::inflate::{Framing, inflate};

const MAGIC: u32 = 0xCAFE_FAFA;
const HEADER_SIZE: usize = 29;
/// The offsets in that header of the size inside, and of the string that names the compressor.
const INNER_SIZE: usize = 12;
const COMPRESSOR: usize = 20;
/// `jlink` has two compressors, and may stack them.
const MAX_LAYERS: usize = 2;

const UTF8: u8 = Tag::Utf8 as u8;
/// The tags that `jlink` adds to those of the specification.
const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// Peels off each layer of compression. A layer's header gives the size inside and the compressor's name.
pub(crate) fn decompress<'a>(image: &Image, mut bytes: Cow<'a, [u8]>) -> Result<Cow<'a, [u8]>, Cause> {
    for _ in 0..MAX_LAYERS {
        let Some((header, body)) = bytes.split_at_checked(HEADER_SIZE) else { break };
        if NativeEndian::read_u32(header) != MAGIC {
            break;
        }
        let size = NativeEndian::read_u64(&header[INNER_SIZE..]);
        let compressor = image.string_bytes(NativeEndian::read_u32(&header[COMPRESSOR..]).into());
        bytes = Cow::Owned(match compressor.unwrap_or_default() {
            b"zip" => inflate(body, Framing::Zlib, size)?,
            b"compact-cp" => restore_constant_pool(image, body).ok_or("its shared constants are damaged")?,
            other => return Err(format!("it has the unknown compression \"{}\"", other.escape_ascii()).into()),
        });
    }
    Ok(bytes)
}

/// Copies a class file, turning each reference to a shared string back into a `CONSTANT_Utf8`.
fn restore_constant_pool(image: &Image, mut input: &[u8]) -> Option<Vec<u8>> {
    let magic_and_version = input.split_off(..8)?;
    let count = input.read_u16::<BigEndian>().ok()?;
    let mut class = [magic_and_version, &count.to_be_bytes()].concat();
    let mut slots_left = i32::from(count) - 1;
    while slots_left > 0 {
        slots_left -= 1;
        let tag = *input.split_off_first()?;
        let text: Cow<[u8]> = match tag {
            UTF8 => {
                let length = input.read_u16::<BigEndian>().ok()?;
                input.split_off(..length.into())?.into()
            }
            SHARED_STRING => image.string_bytes(read_number(&mut input)?)?.into(),
            SHARED_DESCRIPTOR => restore_descriptor(image, &mut input)?.into(),
            _ => {
                let kind = Tag::from_byte(tag)?;
                if matches!(kind, Tag::Long | Tag::Double) {
                    slots_left -= 1;
                }
                class.push(tag);
                class.extend_from_slice(input.split_off(..kind.fixed_size()?)?);
                continue;
            }
        };
        class.push(UTF8);
        class.extend_from_slice(&u16::try_from(text.len()).ok()?.to_be_bytes());
        class.extend_from_slice(&text);
    }
    class.extend_from_slice(input);
    Some(class)
}

/// A shared descriptor is a skeleton such as `(L;I)L;`, then a package and a simple name for each `L`.
fn restore_descriptor(image: &Image, input: &mut &[u8]) -> Option<Vec<u8>> {
    let skeleton = image.string_bytes(read_number(input)?)?;
    let length = read_number(input)? as usize;
    let mut names = input.split_off(..length)?;
    let mut descriptor = Vec::new();
    for &byte in skeleton {
        descriptor.push(byte);
        if byte == b'L' {
            let package = image.string_bytes(read_number(&mut names)?)?;
            descriptor.extend_from_slice(package);
            if !package.is_empty() {
                descriptor.push(b'/');
            }
            descriptor.extend_from_slice(image.string_bytes(read_number(&mut names)?)?);
        }
    }
    Some(descriptor)
}

/// A big-endian number of four bytes or, if its top bit is set, of as many as its next two bits say.
fn read_number(input: &mut &[u8]) -> Option<u64> {
    let first = *input.split_off_first()?;
    let (length, high_bits) = if first & 0x80 == 0 { (4, first) } else { (usize::from(first >> 5 & 3), first & 0x1f) };
    let rest = input.split_off(..length.checked_sub(1)?)?;
    Some(rest.iter().fold(high_bits.into(), |number, &byte| number << 8 | u64::from(byte)))
}
