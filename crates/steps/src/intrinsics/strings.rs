//! Strings and their builders. Most of these handle Latin-1 contents only.

use std::cell::Cell;

use heap::Ref;

use super::arrays::{copy_of, polynomial_hash};
use super::{SHORT, changeable_range, elements, field, range, set_field, short};
use crate::machine::memory::{Byte, Live, Reference, Word};

const STRING: &str = "java/lang/String";
const BUILDER: &str = "java/lang/AbstractStringBuilder";

/// The array of a string or a builder, if it is Latin-1.
#[inline(always)]
fn latin1_array(text: Ref, value: u8, coder: u8) -> Option<Ref> {
    if field::<Byte>(text, coder)? == 0 { field::<Reference>(text, value) } else { None }
}

#[inline(always)]
fn latin1(text: Ref, value: u8, coder: u8) -> Option<&'static [u8]> {
    elements(latin1_array(text, value, coder)?)
}

/// Most strings that are compared are short, and a call of the C library's function would cost more than the comparison.
#[inline(always)]
fn are_equal(one: &[u8], other: &[u8]) -> bool {
    let ((words, rest), (other_words, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    one.len() == other.len()
        && words.iter().zip(other_words).all(|(a, b)| a == b)
        && rest.iter().zip(other_rest).all(|(a, b)| a == b)
}

#[inline(always)]
fn ascii(unit: i32) -> Option<u8> {
    u8::try_from(unit).ok().filter(u8::is_ascii)
}

/// Copies code units to bytes if all of them are below `limit`, a power of two, and says how many they are.
#[inline(always)]
fn narrow(source: &[u16], target: &[Cell<u8>], limit: u16) -> Option<i32> {
    (source.iter().fold(0, |all, unit| all | unit) < limit).then(|| {
        target.iter().zip(source).for_each(|(byte, &unit)| byte.set(unit as u8));
        source.len() as i32
    })
}

/// The `index` of the first place that is wanted, or -1. It declines rather than look beyond [`SHORT`] places.
#[inline(always)]
fn find_near<T>(
    places: impl ExactSizeIterator<Item = T>,
    is_wanted: impl Fn(T) -> bool,
    index: impl Fn(usize) -> usize,
) -> Option<i32> {
    let absent = (places.len() <= SHORT).then_some(-1);
    places.take(SHORT).position(is_wanted).map(|at| index(at) as i32).or(absent)
}

intrinsics! { STRINGS:
    "java/lang/String" {
        "length()I" => try Pure Length[value: STRING."value", coder: STRING."coder"](this: Ref) {
            Some((Live::new(field::<Reference>(this, value)?)?.length() >> field::<Byte>(this, coder)?) as i32)
        }
        "charAt(I)C" => try Pure CharAt[value: STRING."value", coder: STRING."coder"](this: Ref, index: i32) {
            let (bytes, index) = (elements::<u8>(field::<Reference>(this, value)?)?, index as u32 as usize);
            match field::<Byte>(this, coder)? {
                0 => bytes.get(index).map(|&byte| i32::from(byte)),
                _ => bytes.as_chunks().0.get(index).map(|&pair| i32::from(u16::from_ne_bytes(pair))),
            }
        }
        "equals(Ljava/lang/Object;)Z" => try Pure Equals[value: STRING."value", coder: STRING."coder"](this: Ref, other: Ref) {
            let class = Live::new(this)?.class();
            if this == other || Live::new(other).is_none_or(|other| other.class() != class) {
                return Some(this == other);
            }
            let contents = |string| Some((field::<Byte>(string, coder)?, elements::<u8>(field::<Reference>(string, value)?)?));
            let ((coder, bytes), (other_coder, other_bytes)) = (contents(this)?, contents(other)?);
            Some(coder == other_coder && are_equal(bytes, other_bytes))
        }
        "hashCode()I" => try Pure StringHash[value: STRING."value", coder: STRING."coder", hash: STRING."hash", is_zero: STRING."hashIsZero"](this: Ref) {
            let mut known = field::<Word>(this, hash)?;
            if known == 0 && field::<Byte>(this, is_zero)? == 0 {
                known = polynomial_hash(0, short(latin1(this, value, coder)?)?);
                if known == 0 { set_field::<Byte>(this, is_zero, 1)? } else { set_field::<Word>(this, hash, known)? }
            }
            Some(known)
        }
        "compareTo(Ljava/lang/String;)I" => try Pure CompareTo[value: STRING."value", coder: STRING."coder"](this: Ref, other: Ref) {
            let (left, right) = (latin1(this, value, coder)?, latin1(other, value, coder)?);
            let different = left.iter().zip(right).take(SHORT).find(|(left, right)| left != right);
            let by_length = (left.len().min(right.len()) <= SHORT).then_some(left.len() as i32 - right.len() as i32);
            different.map(|(&left, &right)| i32::from(left) - i32::from(right)).or(by_length)
        }
        "indexOf(I)I" => try Pure IndexOf[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32) {
            find_near(latin1(this, value, coder)?.iter(), |&byte| i32::from(byte) == wanted, |at| at)
        }
        "indexOf(II)I" => try Pure IndexOfFrom[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32, from: i32) {
            let rest = latin1(this, value, coder)?.get(from as u32 as usize..)?;
            find_near(rest.iter(), |&byte| i32::from(byte) == wanted, |at| at + from as usize)
        }
        "lastIndexOf(I)I" => try Pure LastIndexOf[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32) {
            let text = latin1(this, value, coder)?;
            find_near(text.iter().rev(), |&byte| i32::from(byte) == wanted, |at| text.len() - 1 - at)
        }
        "encodeUTF8(B[BZ)[B" => try Allocates AsciiAsUtf8(coder: i32, bytes: Ref) on thread {
            let text = short(elements::<u8>(bytes)?).filter(|text| coder == 0 && text.is_ascii())?;
            copy_of(thread, bytes, 0, text.len() as i32)
        }
        "startsWith(Ljava/lang/String;I)Z"
            => try Pure StartsWith[value: STRING."value", coder: STRING."coder"](this: Ref, prefix: Ref, from: i32) {
                Some(latin1(this, value, coder)?.get(from as u32 as usize..)?.starts_with(latin1(prefix, value, coder)?))
            }
    }
    "java/lang/Character" {
        "isDigit(C)Z" | "isDigit(I)Z" => try Pure IsDigit(unit: i32) { ascii(unit).map(|it| it.is_ascii_digit()) }
        "isLetter(C)Z" | "isLetter(I)Z" => try Pure IsLetter(unit: i32) { ascii(unit).map(|it| it.is_ascii_alphabetic()) }
        "isLetterOrDigit(C)Z" | "isLetterOrDigit(I)Z" => try Pure IsLetterOrDigit(unit: i32) { ascii(unit).map(|it| it.is_ascii_alphanumeric()) }
        "isUpperCase(C)Z" | "isUpperCase(I)Z" => try Pure IsUpperCase(unit: i32) { ascii(unit).map(|it| it.is_ascii_uppercase()) }
        "isLowerCase(C)Z" | "isLowerCase(I)Z" => try Pure IsLowerCase(unit: i32) { ascii(unit).map(|it| it.is_ascii_lowercase()) }
        "isWhitespace(C)Z" | "isWhitespace(I)Z" => try Pure IsWhitespace(unit: i32) { ascii(unit).map(|it| matches!(it, 9..=13 | 28..=32)) }
        "digit(CI)I" | "digit(II)I" => try Pure Digit(unit: i32, radix: i32) {
            let digit = (2..=36).contains(&radix).then_some(char::from(ascii(unit)?))?.to_digit(36);
            Some(digit.map(|digit| digit as i32).filter(|&digit| digit < radix).unwrap_or(-1))
        }
        "toLowerCase(C)C" | "toLowerCase(I)I" => try Pure ToLowerCase(unit: i32) { ascii(unit).map(|it| i32::from(it.to_ascii_lowercase())) }
        "toUpperCase(C)C" | "toUpperCase(I)I" => try Pure ToUpperCase(unit: i32) { ascii(unit).map(|it| i32::from(it.to_ascii_uppercase())) }
    }
    "java/lang/CharacterDataLatin1" {
        "toLowerCase(I)I" => try Pure Latin1ToLowerCase(this: Ref, unit: i32) {
            Live::new(this).and(ascii(unit)).map(|it| i32::from(it.to_ascii_lowercase()))
        }
        "toUpperCase(I)I" | "toUpperCaseEx(I)I" => try Pure Latin1ToUpperCase(this: Ref, unit: i32) {
            Live::new(this).and(ascii(unit)).map(|it| i32::from(it.to_ascii_uppercase()))
        }
    }
    "java/lang/StringLatin1" {
        "indexOf([BI[BII)I" => try Reads IndexOfText(text: Ref, length: i32, wanted: Ref, wanted_length: i32, from: i32) {
            let (text, wanted) = (range::<u8>(text, 0, length)?.get(from as u32 as usize..)?, range::<u8>(wanted, 0, wanted_length)?);
            let first = *wanted.first()?;
            find_near(text.windows(wanted.len()), |window| window[0] == first && window == wanted, |at| at + from as usize)
        }
        "inflate([BI[CII)V" => try WritesArrays Inflate(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            let (bytes, units) = (range::<u8>(source, from, length)?, changeable_range::<u16>(target, to, length, source)?);
            for (unit, &byte) in units.iter().zip(bytes) {
                unit.set(byte.into());
            }
            Some(())
        }
    }
    "java/lang/StringUTF16" {
        "getChar([BI)C" => try Reads GetUnit(bytes: Ref, index: i32) {
            elements::<u8>(bytes)?.as_chunks().0.get(index as u32 as usize).map(|&pair| i32::from(u16::from_ne_bytes(pair)))
        }
        "putChar([BII)V" => try WritesArrays PutUnit(bytes: Ref, index: i32, unit: i32) {
            let [first, second] = changeable_range::<u8>(bytes, index.checked_mul(2)?, 2, Ref::NULL)? else { return None };
            let halves = (unit as u16).to_ne_bytes();
            first.set(halves[0]);
            second.set(halves[1]);
            Some(())
        }
        // What it gives for a character beyond Latin-1 differs between JDKs.
        "compress([CI[BII)I" => try WritesArrays Compress(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            narrow(range(source, from, length)?, changeable_range(target, to, length, source)?, 0x100)
        }
    }
    "java/lang/StringCoding" {
        "implEncodeAsciiArray([CI[BII)I" => try WritesArrays EncodeAscii(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            narrow(range(source, from, length)?, changeable_range(target, to, length, source)?, 0x80)
        }
        "hasNegatives([BII)Z" => try Reads HasNegatives(bytes: Ref, from: i32, length: i32) { Some(!range::<u8>(bytes, from, length)?.is_ascii()) }
        "countPositives([BII)I" => try Reads CountPositives(bytes: Ref, from: i32, length: i32) {
            range::<u8>(bytes, from, length)?.is_ascii().then_some(length)
        }
    }
    "java/lang/StringBuilder" {
        "append(Ljava/lang/String;)Ljava/lang/StringBuilder;"
            => try Writes AppendString[value: BUILDER."value", coder: BUILDER."coder", count: BUILDER."count", text_value: STRING."value",
                text_coder: STRING."coder"](this: Ref, text: Ref) {
                let (used, source) = (field::<Word>(this, count)?, latin1_array(text, text_value, text_coder)?);
                let length = Live::new(source)?.length() as i32;
                Live::new(source)?.copy_elements(0, Live::new(latin1_array(this, value, coder)?)?, used, length)?;
                set_field::<Word>(this, count, used + length).map(|()| this)
            }
        "append(C)Ljava/lang/StringBuilder;"
            => try Writes AppendChar[value: BUILDER."value", coder: BUILDER."coder", count: BUILDER."count"](this: Ref, unit: i32) {
                let (used, byte) = (field::<Word>(this, count)?, u8::try_from(unit).ok()?);
                changeable_range(latin1_array(this, value, coder)?, used, 1, Ref::NULL)?.first()?.set(byte);
                set_field::<Word>(this, count, used + 1).map(|()| this)
            }
    }
}
