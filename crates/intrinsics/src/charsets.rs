//! UTF-8, UTF-16 and the single-byte charsets, for strings and for the coders behind readers and writers.
//!
//! A coder's routine converts what is well formed and fits, moves both buffers on, and then declines. The library's
//! loop goes on from there, so it alone reports underflow, overflow and malformed input.

use classfile::ElementType;
use encoding_rs::{Encoding, mem};
use runtime::{Object, Thread, strings};

use crate::array::{Array, Element, PIECE, with_capacity};
use crate::declare::{ClassRoutines, Outcome, Required, Stop, require};
use crate::member::{Field, jdk_class};
use crate::strings::{any, position};

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/lang/String" {
        "<init>([BIILjava/nio/charset/Charset;)V" => string_from_utf8,
        "<init>(Ljava/nio/charset/Charset;[BII)V" =>
            |thread: &Thread, this, charset, bytes, offset, length| string_from_utf8(thread, this, bytes, offset, length, charset),
        "encodeUTF8(B[BZ)[B" => string_to_utf8,
    }
    "java/lang/StringCoding" {
        "implEncodeISOArray([BI[BII)I" => utf16_to_latin1,
        "countPositives([BII)I" => count_ascii,
    }
    "java/lang/StringUTF16" {
        "compress([BI[BII)I" => compress,
        "newString([BII)Ljava/lang/String;" => string_from_utf16,
        "inflate([BI[BII)V" => inflate,
        "getChars([BII[CI)V" => utf16_to_chars,
        "toBytes([CII)[B" => chars_to_utf16,
    }
    "sun/nio/cs/UTF_8$Decoder" {
        "decodeArrayLoop(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;" =>
            |thread: &Thread, _: Object, source, target| advance(thread, source, target, decode_utf8)
    }
    "sun/nio/cs/UTF_8$Encoder" {
        "encodeArrayLoop(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;" =>
            |thread: &Thread, _: Object, source, target| advance(thread, source, target, encode_utf8)
    }
    "sun/nio/cs/ISO_8859_1$Encoder" {
        "encodeArrayLoop(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;" =>
            |thread: &Thread, _: Object, source, target| advance(thread, source, target, encode_latin1)
    }
    "sun/nio/cs/UnicodeDecoder" {
        "decodeLoop(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;" => decode_utf16
    }
    "sun/nio/cs/UnicodeEncoder" {
        "encodeLoop(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;" => encode_utf16
    }
    "sun/nio/cs/SingleByte$Decoder" {
        "decodeArrayLoop(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;" =>
            |thread: &Thread, this, source, target| advance(thread, source, target, table_decoder(thread, this)?),
        "decode([BII[C)I" => decode_by_table,
    }
    "sun/nio/cs/SingleByte$Encoder" {
        "encodeArrayLoop(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;" =>
            |thread: &Thread, this, source, target| advance(thread, source, target, table_encoder::<u16>(thread, this)?),
        "encodeFromLatin1([BII[B)I" => encode_by_table::<u8>,
        "encodeFromUTF16([BII[B)I" => encode_by_table::<u16>,
    }
};

static STRING_VALUE: Field = Field::new("java/lang/String", "value");
static STRING_CODER: Field = Field::new("java/lang/String", "coder");
static POSITION: Field = Field::new("java/nio/Buffer", "position");
static LIMIT: Field = Field::new("java/nio/Buffer", "limit");
static DECODER_ORDER: Field = Field::new("sun/nio/cs/UnicodeDecoder", "currentByteOrder");
static DECODER_DEFAULT_ORDER: Field = Field::new("sun/nio/cs/UnicodeDecoder", "defaultByteOrder");
static ENCODER_ORDER: Field = Field::new("sun/nio/cs/UnicodeEncoder", "byteOrder");
static NEEDS_MARK: Field = Field::new("sun/nio/cs/UnicodeEncoder", "needsMark");
static BYTE_TO_CHAR: Field = Field::new("sun/nio/cs/SingleByte$Decoder", "b2c");
static CHAR_TO_BYTE: Field = Field::new("sun/nio/cs/SingleByte$Encoder", "c2b");
static CHAR_PAGES: Field = Field::new("sun/nio/cs/SingleByte$Encoder", "c2bIndex");

/// A string's `coder`.
const LATIN1: i8 = 0;
const UTF16: i8 = 1;

/// A longer string is converted by the library, which needs no second copy of it outside the heap.
const LONGEST: usize = 64 << 20;

fn zeroes<T: Element>(length: usize) -> Outcome<Vec<T>> {
    let mut vector = with_capacity(length)?;
    vector.resize(length, T::zeroed());
    Ok(vector)
}

/// Converts all of `source` into `target`, which has room. It declines if that stops early.
fn convert_all<S: Element, T: Element>(
    thread: &Thread,
    source: Array<S>,
    target: &mut [T],
    convert: impl Convert<S, T>,
) -> Outcome<usize> {
    let (mut read, mut written) = (0, 0);
    while read < source.len() {
        let (more_read, more_written) =
            source.skip(read).take(PIECE).read(|source| convert(source, &mut target[written..]));
        require(more_read > 0)?;
        (read, written) = (read + more_read, written + more_written);
        thread.poll();
    }
    Ok(written)
}

fn is_ascii(thread: &Thread, bytes: Array<u8>) -> bool {
    bytes.pieces(thread, 16 * PIECE).all(|(_, piece)| piece.read(mem::is_ascii))
}

/// The library's own code copies a little ASCII in less time than a routine does.
#[inline]
fn is_short_ascii(bytes: Array<u8>) -> bool {
    bytes.len() <= 256 && bytes.read(<[u8]>::is_ascii)
}

fn copy_of(thread: &Thread, bytes: Array<u8>) -> Outcome<Array<u8>> {
    Array::new(thread, ElementType::Byte, bytes.len()).inspect(|&copy| copy_in_pieces(thread, bytes, copy))
}

fn copy_in_pieces<T: Element>(thread: &Thread, source: Array<T>, target: Array<T>) {
    source.pieces(thread, 16 * PIECE).for_each(|(at, piece)| target.skip(at).take(piece.len()).copy_from(piece));
}

fn string_from_utf8(
    thread: &Thread,
    this: Object,
    bytes: Array<u8>,
    offset: i32,
    length: i32,
    charset: Object,
) -> Outcome<()> {
    let bytes = bytes.part(offset, length)?;
    require(!is_short_ascii(bytes) && bytes.len() <= LONGEST && jdk_class(charset, "sun/nio/cs/UTF_8").is_some())?;
    let (value, coder) = if is_ascii(thread, bytes) {
        (copy_of(thread, bytes)?, LATIN1)
    } else {
        let mut units = zeroes(bytes.len())?;
        let count = convert_all(thread, bytes, &mut units, decode_utf8)?;
        let units = &units[..count];
        if mem::is_utf16_latin1(units) {
            let value = Array::new(thread, ElementType::Byte, count)?;
            value.change(|value| mem::convert_utf16_to_latin1_lossy(units, value));
            (value, LATIN1)
        } else {
            (Array::copy_of(thread, ElementType::Byte, bytemuck::cast_slice(units))?, UTF16)
        }
    };
    STRING_CODER.set(this, coder)?;
    STRING_VALUE.set(this, value)
}

fn string_to_utf8(thread: &Thread, coder: i8, value: Array<u8>) -> Outcome<Array<u8>> {
    require(value.len() <= LONGEST)?;
    if coder == LATIN1 && is_ascii(thread, value) {
        return copy_of(thread, value);
    }
    let mut bytes = zeroes(2 * value.len())?;
    let count = match coder {
        LATIN1 => convert_all(thread, value, &mut bytes, mem::convert_latin1_to_utf8_partial)?,
        _ => convert_all(thread, value.cast(), &mut bytes, encode_utf8)?,
    };
    Array::copy_of(thread, ElementType::Byte, &bytes[..count])
}

/// Narrows up to the first character that is not Latin-1, and says how many came before it.
fn utf16_to_latin1(
    thread: &Thread,
    source: Array<u8>,
    from: i32,
    target: Array<u8>,
    to: i32,
    length: i32,
) -> Outcome<i32> {
    let (read, _) = convert_prefix(thread, source.cast().part(from, length)?, target.part(to, length)?, encode_latin1)?;
    Ok(read as i32)
}

/// What the library answers for a character beyond Latin-1 differs between JDKs, so then it starts again.
fn compress(thread: &Thread, source: Array<u8>, from: i32, target: Array<u8>, to: i32, length: i32) -> Outcome<i32> {
    require(utf16_to_latin1(thread, source, from, target, to, length)? == length).map(|()| length)
}

fn string_from_utf16(thread: &Thread, source: Array<u8>, from: i32, length: i32) -> Outcome<Object> {
    let source = source.cast::<u16>().part(from, length)?;
    require(length > 0)?;
    if any(thread, source, |unit| unit > 0xff) {
        return Ok(strings::wrap_string(thread, copy_of(thread, source.cast())?.object(), false)?);
    }
    let value = Array::new(thread, ElementType::Byte, source.len())?;
    convert_prefix(thread, source, value, encode_latin1)?;
    Ok(strings::wrap_string(thread, value.object(), true)?)
}

fn inflate(thread: &Thread, source: Array<u8>, from: i32, target: Array<u8>, to: i32, length: i32) -> Outcome<()> {
    let widen = |source: &[u8], target: &mut [u16]| {
        target.iter_mut().zip(source).for_each(|(unit, &byte)| *unit = byte.into());
        (source.len(), source.len())
    };
    convert_prefix(thread, source.part(from, length)?, target.cast().part(to, length)?, widen).map(drop)
}

fn utf16_to_chars(thread: &Thread, source: Array<u8>, from: i32, end: i32, target: Array<u16>, to: i32) -> Outcome<()> {
    let source = source.cast::<u16>().between(from, end)?;
    copy_in_pieces(thread, source, target.part(to, source.len() as i32)?);
    Ok(())
}

fn chars_to_utf16(thread: &Thread, source: Array<u16>, from: i32, length: i32) -> Outcome<Array<u8>> {
    let source = source.part(from, length)?;
    require(source.len() <= LONGEST)?;
    copy_of(thread, source.cast())
}

fn count_ascii(thread: &Thread, bytes: Array<u8>, from: i32, length: i32) -> Outcome<i32> {
    let mut pieces = bytes.part(from, length)?.pieces(thread, 16 * PIECE);
    let found = pieces.find_map(|(at, piece)| Some(at + piece.read(|bytes| position(bytes, |byte| !byte.is_ascii()))?));
    Ok(found.map_or(length, |count| count as i32))
}

/// Converts the longest well-formed start of a source that fits in a target. It returns how much it has read and
/// written, and leaves the rest of the target as it was.
trait Convert<S, T>: Fn(&[S], &mut [T]) -> (usize, usize) + Sync {}

impl<S, T, F: Fn(&[S], &mut [T]) -> (usize, usize) + Sync> Convert<S, T> for F {}

/// The converters of `encoding_rs` may scribble past what they write, so they write to a buffer of this length.
const SCRATCH: usize = 1024;

fn decode_utf8(source: &[u8], target: &mut [u16]) -> (usize, usize) {
    // A byte gives at most one unit.
    let source = &source[..source.len().min(target.len()).min(SCRATCH)];
    let source = &source[..Encoding::utf8_valid_up_to(source)];
    let mut scratch = [0; SCRATCH];
    let Some(written) = mem::convert_utf8_to_utf16_without_replacement(source, &mut scratch) else { return (0, 0) };
    target[..written].copy_from_slice(&scratch[..written]);
    (source.len(), written)
}

fn encode_utf8(source: &[u16], target: &mut [u8]) -> (usize, usize) {
    let source = &source[..source.len().min(SCRATCH)];
    let mut scratch = [0; 3 * SCRATCH];
    let room = target.len().min(scratch.len());
    let (read, written) =
        mem::convert_utf16_to_utf8_partial(&source[..mem::utf16_valid_up_to(source)], &mut scratch[..room]);
    target[..written].copy_from_slice(&scratch[..written]);
    (read, written)
}

fn encode_latin1(source: &[u16], target: &mut [u8]) -> (usize, usize) {
    let source = &source[..source.len().min(target.len())];
    let count = position(source, |unit| unit > 0xff).unwrap_or(source.len());
    target.iter_mut().zip(&source[..count]).for_each(|(byte, &unit)| *byte = unit as u8);
    (count, count)
}

fn convert_prefix<S: Element, T: Element>(
    thread: &Thread,
    source: Array<S>,
    target: Array<T>,
    convert: impl Convert<S, T>,
) -> Outcome<(usize, usize)> {
    let (mut read, mut written) = (0, 0);
    while read < source.len() {
        let piece = source.skip(read).take(PIECE);
        let (more_read, more_written) =
            target.skip(written).change_from(piece, |target, source| convert(source, target))?;
        if more_read == 0 {
            break;
        }
        (read, written) = (read + more_read, written + more_written);
        thread.poll();
    }
    Ok((read, written))
}

/// What is between the position and the limit of a writable `ByteBuffer` or `CharBuffer` that has an array.
fn remaining<T: Element>(thread: &Thread, buffer: Object) -> Outcome<Array<T>> {
    const fn fields(class: &'static str) -> [Field; 3] {
        [Field::new(class, "hb"), Field::new(class, "offset"), Field::new(class, "isReadOnly")]
    }
    static OF_BYTES: [Field; 3] = fields("java/nio/ByteBuffer");
    static OF_CHARS: [Field; 3] = fields("java/nio/CharBuffer");
    let [array, offset, is_read_only] = if size_of::<T>() == 1 { &OF_BYTES } else { &OF_CHARS };
    require(!is_read_only.get::<bool>(buffer)?)?;
    let offset = usize::try_from(offset.get::<i32>(buffer)?).ok().required()?;
    array.follow::<Array<T>>(thread, buffer)?.skip(offset).between(POSITION.get(buffer)?, LIMIT.get(buffer)?)
}

fn move_on(buffer: Object, count: usize) -> Outcome<()> {
    POSITION.set(buffer, POSITION.get::<i32>(buffer)? + count as i32)
}

/// Converts what it can from one buffer to the other, and leaves the rest to the bytecode.
fn advance<S: Element, T: Element>(
    thread: &Thread,
    source: Object,
    target: Object,
    convert: impl Convert<S, T>,
) -> Outcome<()> {
    let (read, written) = convert_prefix(thread, remaining(thread, source)?, remaining(thread, target)?, convert)?;
    move_on(source, read)?;
    move_on(target, written)?;
    Err(Stop::Declined)
}

fn decode_utf16(thread: &Thread, this: Object, source: Object, target: Object) -> Outcome<()> {
    const UNKNOWN: i32 = 0;
    const BIG: i32 = 1;
    const LITTLE: i32 = 2;
    if DECODER_ORDER.get::<i32>(this)? == UNKNOWN {
        let (order, mark) = match remaining::<u8>(thread, source)?.take(2).load()? {
            [0xfe, 0xff] => (BIG, 2),
            [0xff, 0xfe] => (LITTLE, 2),
            _ => (DECODER_DEFAULT_ORDER.get(this)?, 0),
        };
        DECODER_ORDER.set(this, order)?;
        move_on(source, mark)?;
    }
    let is_big = DECODER_ORDER.get::<i32>(this)? == BIG;
    advance(thread, source, target, |source: &[u8], target: &mut [u16]| {
        let mut scratch = [0; SCRATCH];
        let count = (source.len() / 2).min(target.len()).min(SCRATCH);
        for (unit, &pair) in scratch[..count].iter_mut().zip(source.as_chunks().0) {
            *unit = if is_big { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        }
        // Some JDKs take a byte-order mark that is the wrong way round for an error.
        let count =
            mem::utf16_valid_up_to(&scratch[..position(&scratch[..count], |unit| unit == 0xfffe).unwrap_or(count)]);
        target[..count].copy_from_slice(&scratch[..count]);
        (2 * count, count)
    })
}

fn encode_utf16(thread: &Thread, this: Object, source: Object, target: Object) -> Outcome<()> {
    const BIG: i32 = 0;
    let is_big = ENCODER_ORDER.get::<i32>(this)? == BIG;
    let bytes_of = move |unit: u16| if is_big { unit.to_be_bytes() } else { unit.to_le_bytes() };
    if NEEDS_MARK.get(this)? {
        let room = remaining::<u8>(thread, target)?;
        require(room.len() >= 2 && remaining::<u16>(thread, source)?.len() > 0)?;
        room.store(&bytes_of(0xfeff));
        move_on(target, 2)?;
        NEEDS_MARK.set(this, false)?;
    }
    advance(thread, source, target, |source: &[u16], target: &mut [u8]| {
        let count = mem::utf16_valid_up_to(&source[..source.len().min(target.len() / 2)]);
        target.as_chunks_mut().0.iter_mut().zip(&source[..count]).for_each(|(pair, &unit)| *pair = bytes_of(unit));
        (count, 2 * count)
    })
}

/// In the tables of a single-byte charset, this stands for what has no counterpart.
const UNMAPPABLE: u16 = 0xfffd;

/// The table starts with the character for the byte -128.
fn table_decoder(thread: &Thread, decoder: Object) -> Outcome<impl Convert<u8, u16> + use<>> {
    let table: [u16; 256] = BYTE_TO_CHAR.follow::<Array<u16>>(thread, decoder)?.load()?;
    Ok(move |source: &[u8], target: &mut [u16]| {
        let units = source.iter().map(|&byte| table[usize::from(byte ^ 0x80)]).take_while(|&unit| unit != UNMAPPABLE);
        let count = target.iter_mut().zip(units).map(|(to, unit)| *to = unit).count();
        (count, count)
    })
}

/// A character's upper byte picks a page of the table, and its lower byte an entry there.
fn table_encoder<T: Element + Into<u16>>(thread: &Thread, encoder: Object) -> Outcome<impl Convert<T, u8> + use<T>> {
    let pages: [u16; 256] = CHAR_PAGES.follow::<Array<u16>>(thread, encoder)?.load()?;
    let table = CHAR_TO_BYTE.follow::<Array<u16>>(thread, encoder)?.to_vec(thread)?;
    Ok(move |source: &[T], target: &mut [u8]| {
        let bytes = source.iter().map_while(|&unit| {
            let [page, entry] = unit.into().to_be_bytes().map(usize::from);
            table.get(usize::from(pages[page]) + entry).filter(|&&byte| byte != UNMAPPABLE)
        });
        let count = target.iter_mut().zip(bytes).map(|(to, &byte)| *to = byte as u8).count();
        (count, count)
    })
}

/// If something needs a replacement, the library starts again.
fn convert_each<S: Element, T: Element>(
    thread: &Thread,
    source: Array<S>,
    target: Array<T>,
    convert: impl Convert<S, T>,
) -> Outcome<i32> {
    let (read, written) = convert_prefix(thread, source, target, convert)?;
    require(read == source.len()).map(|()| written as i32)
}

fn decode_by_table(
    thread: &Thread,
    this: Object,
    source: Array<u8>,
    from: i32,
    length: i32,
    target: Array<u16>,
) -> Outcome<i32> {
    convert_each(thread, source.part(from, length)?, target, table_decoder(thread, this)?)
}

fn encode_by_table<T: Element + Into<u16>>(
    thread: &Thread,
    this: Object,
    source: Array<u8>,
    from: i32,
    length: i32,
    target: Array<u8>,
) -> Outcome<i32> {
    convert_each(thread, source.cast::<T>().part(from, length)?, target, table_encoder(thread, this)?)
}
