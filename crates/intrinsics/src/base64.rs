//! The whole groups of `java.util.Base64`. Padding, line breaks and errors stay with the library.

use base64_simd::{AsOut, Base64, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use runtime::{Object, Thread};

use crate::array::{Array, PIECE};
use crate::declare::{ClassRoutines, Outcome, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/util/Base64$Encoder" { "encodeBlock([BII[BIZ)V" => encode }
    "java/util/Base64$Decoder" { "decodeBlock([BII[BIZZ)I" => decode, "decodedOutLength([BII)I" => decoded_length_of_mime }
};

static IS_MIME: Field = Field::new("java/util/Base64$Decoder", "isMIME");
static IS_URL: Field = Field::new("java/util/Base64$Decoder", "isURL");

/// A line of MIME text has 19 groups, so the search for the end of a run starts with a little more.
const FIRST_GROUPS: usize = 32;

fn alphabet(is_url: bool) -> &'static Base64 {
    if is_url { &URL_SAFE_NO_PAD } else { &STANDARD_NO_PAD }
}

#[expect(clippy::too_many_arguments, reason = "they are the method's")]
fn encode(
    thread: &Thread,
    _: Object,
    data: Array<u8>,
    from: i32,
    to: i32,
    text: Array<u8>,
    at: i32,
    is_url: bool,
) -> Outcome<()> {
    let data = data.between(from, to)?;
    require(data.len() % 3 == 0)?;
    let text = text.part(at, (data.len() / 3 * 4) as i32)?;
    data.pieces(thread, 3 * PIECE).try_for_each(|(position, piece)| {
        text.skip(position / 3 * 4).change_from(piece, |text, data| _ = alphabet(is_url).encode(data, text.as_out()))
    })
}

/// Decodes up to the first group that has anything but digits, and returns the number of bytes.
#[expect(clippy::too_many_arguments, reason = "they are the method's")]
fn decode(
    thread: &Thread,
    _: Object,
    text: Array<u8>,
    from: i32,
    to: i32,
    data: Array<u8>,
    at: i32,
    is_url: bool,
) -> Outcome<i32> {
    let (text, data) = (text.between(from, to)?, data.between(at, data.len() as i32)?);
    let (mut done, mut wanted) = (0, FIRST_GROUPS);
    loop {
        let groups = data.skip(3 * done).change_from(text.skip(4 * done).take(4 * wanted), |data, text| {
            let groups = (count_digits(text, is_url) / 4).min(data.len() / 3);
            alphabet(is_url).decode(&text[..4 * groups], data.as_out()).map_or(0, |_| groups)
        })?;
        done += groups;
        if groups < wanted {
            return Ok(3 * done as i32);
        }
        wanted = PIECE.min(8 * wanted);
        thread.poll();
    }
}

/// MIME ignores what is not a digit, so they have to be counted. The text ends at its padding.
fn decoded_length_of_mime(thread: &Thread, this: Object, text: Array<u8>, from: i32, to: i32) -> Outcome<i32> {
    let text = text.between(from, to)?;
    require(IS_MIME.get(this)? && !IS_URL.get::<bool>(this)? && text.len() >= 2)?;
    let mut digits = 0;
    for (_, piece) in text.pieces(thread, PIECE) {
        let end = piece.read(|text| memchr::memchr(b'=', text));
        let before = piece.take(end.unwrap_or(PIECE));
        digits +=
            before.read(|text| text.iter().map(|&byte| u16::from(is_digit(byte, STANDARD))).sum::<u16>()) as usize;
        if end.is_some() {
            break;
        }
    }
    Ok((3 * digits / 4) as i32)
}

/// The last two digits of each alphabet.
const STANDARD: [u8; 2] = *b"+/";
const URL_SAFE: [u8; 2] = *b"-_";

/// Its callers become vector instructions only if it is inlined early.
#[inline(always)]
fn is_digit(byte: u8, [plus, slash]: [u8; 2]) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == plus) | (byte == slash)
}

/// How many bytes at the start of `text` are in the alphabet.
fn count_digits(text: &[u8], is_url: bool) -> usize {
    let last_digits = if is_url { URL_SAFE } else { STANDARD };
    crate::strings::position(text, |byte| !is_digit(byte, last_digits)).unwrap_or(text.len())
}
