//! Scanning strings. Their characters are a `byte[]`, of Latin-1 or of UTF-16 in the machine's byte order.

use classfile::ElementType;
use memchr::memmem;
use runtime::{Object, Thread, strings};

use crate::array::{Array, Element, PIECE};
use crate::declare::{ClassRoutines, Outcome, Required, require};
use crate::member::Field;

pub(crate) const ROUTINES: &[ClassRoutines] = routines! {
    "java/lang/StringLatin1" {
        "indexOfChar([BIII)I" => index_of_byte,
        "lastIndexOf([BII)I" => last_index_of_byte,
        "indexOf([BI[BII)I" => index_of_latin1,
        "lastIndexOf([BI[BII)I" => last_index_of_latin1,
        "replace([BCC)Ljava/lang/String;" => replace_byte,
        "toLowerCase(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;" =>
            |thread: &Thread, string, text, locale| change_case(thread, string, text, locale, u8::to_ascii_lowercase),
        "toUpperCase(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;" =>
            |thread: &Thread, string, text, locale| change_case(thread, string, text, locale, u8::to_ascii_uppercase),
        "compareTo([B[BII)I" => compare::<u8>,
        "compareToCI([B[B)I" => compare_ignoring_case,
        "regionMatchesCI([BI[BII)Z" => matches_ignoring_case,
    }
    "java/lang/StringUTF16" {
        "indexOfChar([BIII)I" => index_of_unit,
        "indexOfUnsafe([BI[BII)I" => index_of_in_utf16::<u16>,
        "indexOfLatin1Unsafe([BI[BII)I" => index_of_in_utf16::<u8>,
        "compareValues([B[BII)I" => compare::<u16>,
        "lastIndexOf([BII)I" => last_index_of_unit,
        "replace([BCC)Ljava/lang/String;" => replace_unit,
    }
};

static BASE_LOCALE: Field = Field::new("java/util/Locale", "baseLocale");
static LANGUAGE: Field = Field::new("sun/util/locale/BaseLocale", "language");

/// What is searched between two polls.
const STRETCH: usize = 64 * PIECE;

/// So many elements are tested with no exit between them, which the compiler turns into vector instructions.
const BLOCK: usize = 16;

#[inline]
fn has_any<T: Copy>(block: &[T; BLOCK], is_wanted: impl Fn(T) -> bool) -> bool {
    block.iter().fold(false, |found, &it| found | is_wanted(it))
}

/// Like `Iterator::position`, but a block at a time.
#[inline]
pub(crate) fn position<T: Copy>(all: &[T], is_wanted: impl Fn(T) -> bool) -> Option<usize> {
    let skipped = all.as_chunks().0.iter().take_while(|block| !has_any(block, &is_wanted)).count() * BLOCK;
    all[skipped..].iter().position(|&it| is_wanted(it)).map(|within| skipped + within)
}

/// The first place where `find` finds something that is `span` elements long.
#[inline]
fn first<T: Element>(
    thread: &Thread,
    text: Array<T>,
    span: usize,
    find: impl Fn(Array<T>) -> Option<usize>,
) -> Option<usize> {
    text.pieces(thread, STRETCH.max(span))
        .find_map(|(at, piece)| Some(at + find(text.skip(at).take(piece.len() + span - 1))?))
}

/// The last such place.
fn last<T: Element>(
    thread: &Thread,
    text: Array<T>,
    span: usize,
    find: impl Fn(Array<T>) -> Option<usize>,
) -> Option<usize> {
    let mut pieces = text.pieces(thread, STRETCH.max(span)).rev();
    pieces.find_map(|(at, piece)| Some(at + find(text.skip(at).take(piece.len() + span - 1))?))
}

fn index(found: Option<usize>, from: i32) -> Outcome<i32> {
    Ok(found.map_or(-1, |at| from + at as i32))
}

fn index_of_byte(thread: &Thread, text: Array<u8>, wanted: i32, from: i32, to: i32) -> Outcome<i32> {
    let wanted = u8::try_from(wanted).ok().required()?;
    index(first(thread, text.between(from, to)?, 1, |piece| piece.read(|text| memchr::memchr(wanted, text))), from)
}

fn last_index_of_byte(thread: &Thread, text: Array<u8>, wanted: i32, from: i32) -> Outcome<i32> {
    let (wanted, from) = u8::try_from(wanted).ok().zip(usize::try_from(from).ok()).required()?;
    index(last(thread, text.take(from + 1), 1, |piece| piece.read(|text| memchr::memrchr(wanted, text))), 0)
}

fn index_of_latin1(
    thread: &Thread,
    text: Array<u8>,
    end: i32,
    wanted: Array<u8>,
    length: i32,
    from: i32,
) -> Outcome<i32> {
    let (text, wanted) = (text.between(from, end)?, wanted.part(0, length)?);
    require(length > 0)?;
    index(first(thread, text, wanted.len(), |piece| piece.read_with(wanted, find_bytes)), from)
}

/// Setting up `memmem` takes longer than a near match does, so the start is searched by its first byte.
fn find_bytes(text: &[u8], wanted: &[u8]) -> Option<usize> {
    const NEAR_TRIES: usize = 8;
    let mut start = 0;
    for _ in 0..NEAR_TRIES {
        start += memchr::memchr(wanted[0], &text[start..])?;
        if text[start..].starts_with(wanted) {
            return Some(start);
        }
        start += 1;
    }
    Some(start + memmem::find(&text[start..], wanted)?)
}

fn last_index_of_latin1(
    thread: &Thread,
    text: Array<u8>,
    _end: i32,
    wanted: Array<u8>,
    length: i32,
    from: i32,
) -> Outcome<i32> {
    require(length > 0 && from >= 0)?;
    let (text, wanted) = (text.part(0, from.checked_add(length).required()?)?, wanted.part(0, length)?);
    index(last(thread, text, wanted.len(), |piece| piece.read_with(wanted, memmem::rfind)), 0)
}

fn index_of_unit(thread: &Thread, text: Array<u8>, wanted: i32, from: i32, to: i32) -> Outcome<i32> {
    let wanted = u16::try_from(wanted).ok().required()?;
    let find = |piece: Array<u16>| piece.read(|text| position(text, |unit| unit == wanted));
    index(first(thread, text.cast().between(from, to)?, 1, find), from)
}

fn last_index_of_unit(thread: &Thread, text: Array<u8>, wanted: i32, from: i32) -> Outcome<i32> {
    let (wanted, from) = u16::try_from(wanted).ok().zip(usize::try_from(from).ok()).required()?;
    let find = |text: &[u16]| {
        let skipped = text.as_rchunks().1.iter().rev().take_while(|block| !has_any(block, |unit| unit == wanted));
        text[..text.len() - skipped.count() * BLOCK].iter().rposition(|&unit| unit == wanted)
    };
    index(last(thread, text.cast().take(from + 1), 1, |piece| piece.read(find)), 0)
}

/// Searches UTF-16 for a string of `T`s.
fn index_of_in_utf16<T: Element + Into<u16>>(
    thread: &Thread,
    text: Array<u8>,
    end: i32,
    wanted: Array<u8>,
    length: i32,
    from: i32,
) -> Outcome<i32> {
    /// A search can compare this many units at each place, so a longer one could keep collections waiting.
    const LONGEST: i32 = 256;
    require((1..=LONGEST).contains(&length))?;
    let (text, wanted) = (text.cast::<u16>().between(from, end)?, wanted.cast::<T>().part(0, length)?);
    let find = |text: &[u16], wanted: &[T]| {
        let (starts, mut start) = (text.len().checked_sub(wanted.len() - 1)?, 0);
        loop {
            start += position(&text[start..starts], |unit| unit == wanted[0].into())?;
            if text[start..].iter().zip(wanted).all(|(&unit, &other)| unit == other.into()) {
                return Some(start);
            }
            start += 1;
        }
    };
    index(first(thread, text, wanted.len(), |piece| piece.read_with(wanted, find)), from)
}

/// A new string with `change` applied to each character. It is Latin-1 if those are bytes.
fn mapped<T: Element>(thread: &Thread, text: Array<T>, change: impl Fn(T) -> T + Sync) -> Outcome<Object> {
    let result = Array::<u8>::new(thread, ElementType::Byte, text.len() * size_of::<T>())?.cast::<T>();
    for (at, piece) in text.pieces(thread, STRETCH) {
        result.skip(at).change_from(piece, |result, text| {
            result.iter_mut().zip(text).for_each(|(to, &from)| *to = change(from))
        })?;
    }
    Ok(strings::wrap_string(thread, result.object(), size_of::<T>() == 1)?)
}

pub(crate) fn any<T: Element>(thread: &Thread, text: Array<T>, is_wanted: impl Fn(T) -> bool + Sync) -> bool {
    first(thread, text, 1, |piece| piece.read(|text| position(text, &is_wanted))).is_some()
}

/// Null stands for the string as it was.
fn replace<T: Element + Eq>(thread: &Thread, text: Array<T>, old: T, new: T) -> Outcome<Option<Object>> {
    let is_there = any(thread, text, |unit| unit == old);
    is_there.then(|| mapped(thread, text, move |unit| if unit == old { new } else { unit })).transpose()
}

fn replace_byte(thread: &Thread, text: Array<u8>, old: u16, new: u16) -> Outcome<Option<Object>> {
    replace(thread, text, u8::try_from(old).ok().required()?, u8::try_from(new).ok().required()?)
}

/// It declines if the result could be Latin-1.
fn replace_unit(thread: &Thread, text: Array<u8>, old: u16, new: u16) -> Outcome<Option<Object>> {
    let text = text.cast::<u16>();
    require(old <= 0xff || new > 0xff || any(thread, text, |unit| unit > 0xff && unit != old))?;
    replace(thread, text, old, new)
}

fn change_case(
    thread: &Thread,
    string: Object,
    text: Array<u8>,
    locale: Object,
    change: impl Fn(&u8) -> u8 + Sync,
) -> Outcome<Object> {
    require(!any(thread, text, |byte| !byte.is_ascii()))?;
    if !any(thread, text, |byte| change(&byte) != byte) {
        return Ok(string);
    }
    // These languages have their own rules for the letter I.
    let language: Object = LANGUAGE.follow(thread, BASE_LOCALE.follow(thread, locale)?)?;
    require(!language.with_string_bytes(|language, _| matches!(language, b"tr" | b"az" | b"lt")))?;
    mapped(thread, text, |byte| change(&byte))
}

/// The first characters that differ in more than ASCII's case, in lower case. It declines unless they are ASCII.
fn difference_ignoring_case(left: Array<u8>, right: Array<u8>) -> Outcome<Option<i32>> {
    require(left.len().min(right.len()) <= STRETCH)?;
    let pair = left.read_with(right, |left, right| {
        let mut pairs = left.iter().zip(right).map(|(left, right)| [left, right].map(u8::to_ascii_lowercase));
        pairs.find(|[left, right]| left != right)
    });
    require(pair.is_none_or(|pair| pair.is_ascii()))?;
    Ok(pair.map(|[left, right]| i32::from(left) - i32::from(right)))
}

fn compare_ignoring_case(_: &Thread, left: Array<u8>, right: Array<u8>) -> Outcome<i32> {
    Ok(difference_ignoring_case(left, right)?.unwrap_or(left.len() as i32 - right.len() as i32))
}

fn matches_ignoring_case(
    _: &Thread,
    left: Array<u8>,
    left_at: i32,
    right: Array<u8>,
    right_at: i32,
    length: i32,
) -> Outcome<bool> {
    Ok(difference_ignoring_case(left.part(left_at, length)?, right.part(right_at, length)?)?.is_none())
}

/// Compares two strings of `T`s.
fn compare<T: Element + Eq + Into<i32>>(
    thread: &Thread,
    left: Array<u8>,
    right: Array<u8>,
    left_length: i32,
    right_length: i32,
) -> Outcome<i32> {
    let (left, right) = (left.cast::<T>().part(0, left_length)?, right.cast::<T>().part(0, right_length)?);
    let compare = |left: &[T], right: &[T]| {
        let blocks = left.as_chunks::<BLOCK>().0.iter().zip(right.as_chunks::<BLOCK>().0);
        let same = blocks.take_while(|(left, right)| left == right).count() * BLOCK;
        let (&left, &right) = left[same..].iter().zip(&right[same..]).find(|(left, right)| left != right)?;
        Some(left.into() - right.into())
    };
    let mut pieces = left.take(right.len()).pieces(thread, STRETCH);
    Ok(pieces.find_map(|(at, piece)| piece.read_with(right.skip(at), compare)).unwrap_or(left_length - right_length))
}
