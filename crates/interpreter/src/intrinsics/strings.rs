//! Strings and their builders. Most of these handle Latin-1 contents only.

use heap::Ref;
use runtime::Class;

use super::arrays::polynomial_hash;
use super::{elements, field, present, range, set_field};

const STRING: &str = "java/lang/String";
const BUILDER: &str = "java/lang/AbstractStringBuilder";

/// The bytes of a string or a builder, if they are Latin-1.
#[inline(always)]
fn latin1(text: Ref, value: u8, coder: u8) -> Option<&'static mut [u8]> {
    if field::<u8>(text, coder)? == 0 { elements(field(text, value)?) } else { None }
}

#[inline(always)]
fn ascii(unit: i32) -> Option<u8> {
    u8::try_from(unit).ok().filter(u8::is_ascii)
}

/// Copies code units to bytes if all of them are below `limit`, a power of two, and says how many they are.
#[inline(always)]
fn narrow(source: &[u16], target: &mut [u8], limit: u16) -> Option<i32> {
    (source.iter().fold(0, |all, unit| all | unit) < limit).then(|| {
        target.iter_mut().zip(source).for_each(|(byte, unit)| *byte = *unit as u8);
        source.len() as i32
    })
}

#[inline(always)]
fn position_or_minus_one(position: Option<usize>) -> i32 {
    position.map_or(-1, |position| position as i32)
}

intrinsics! { STRINGS:
    "java/lang/String" {
        "length()I" => try Length[value: STRING."value", coder: STRING."coder"](this: Ref) {
            Some((field::<Ref>(this, value)?.array_length() >> field::<u8>(this, coder)?) as i32)
        }
        "charAt(I)C" => try CharAt[value: STRING."value", coder: STRING."coder"](this: Ref, index: i32) {
            let (bytes, index) = (elements::<u8>(field(this, value)?)?, index as u32 as usize);
            match field::<u8>(this, coder)? {
                0 => bytes.get(index).map(|&byte| i32::from(byte)),
                _ => bytes.as_chunks().0.get(index).map(|&pair| i32::from(u16::from_ne_bytes(pair))),
            }
        }
        "equals(Ljava/lang/Object;)Z" => try Equals[value: STRING."value", coder: STRING."coder"](this: Ref, other: Ref) {
            if present(this)? == other || other.is_null() || Class::of(other) != Class::of(this) {
                return Some(this == other);
            }
            let contents = |string| Some((field::<u8>(string, coder)?, elements::<u8>(field(string, value)?)?));
            Some(contents(this)? == contents(other)?)
        }
        "hashCode()I" => try StringHash[value: STRING."value", coder: STRING."coder", hash: STRING."hash"](this: Ref) {
            let mut known = field::<i32>(this, hash)?;
            if known == 0 {
                known = polynomial_hash(0, latin1(this, value, coder)?);
                set_field(this, hash, known);
            }
            (known != 0).then_some(known)
        }
        "compareTo(Ljava/lang/String;)I" => try CompareTo[value: STRING."value", coder: STRING."coder"](this: Ref, other: Ref) {
            let (left, right) = (&*latin1(this, value, coder)?, &*latin1(other, value, coder)?);
            let different = left.iter().zip(right).find(|(left, right)| left != right);
            Some(different.map_or(left.len() as i32 - right.len() as i32, |(&left, &right)| i32::from(left) - i32::from(right)))
        }
        "indexOf(I)I" => try IndexOf[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32) {
            Some(position_or_minus_one(latin1(this, value, coder)?.iter().position(|&byte| i32::from(byte) == wanted)))
        }
        "indexOf(II)I" => try IndexOfFrom[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32, from: i32) {
            let rest = latin1(this, value, coder)?.get(from as u32 as usize..)?;
            Some(position_or_minus_one(rest.iter().position(|&byte| i32::from(byte) == wanted).map(|at| at + from as usize)))
        }
        "lastIndexOf(I)I" => try LastIndexOf[value: STRING."value", coder: STRING."coder"](this: Ref, wanted: i32) {
            Some(position_or_minus_one(latin1(this, value, coder)?.iter().rposition(|&byte| i32::from(byte) == wanted)))
        }
        "startsWith(Ljava/lang/String;I)Z"
            => try StartsWith[value: STRING."value", coder: STRING."coder"](this: Ref, prefix: Ref, from: i32) {
                Some(latin1(this, value, coder)?.get(from as u32 as usize..)?.starts_with(latin1(prefix, value, coder)?))
            }
    }
    "java/lang/Character" {
        "isDigit(C)Z" | "isDigit(I)Z" => try IsDigit(unit: i32) { ascii(unit).map(|it| it.is_ascii_digit()) }
        "isLetter(C)Z" | "isLetter(I)Z" => try IsLetter(unit: i32) { ascii(unit).map(|it| it.is_ascii_alphabetic()) }
        "isLetterOrDigit(C)Z" | "isLetterOrDigit(I)Z" => try IsLetterOrDigit(unit: i32) { ascii(unit).map(|it| it.is_ascii_alphanumeric()) }
        "isUpperCase(C)Z" | "isUpperCase(I)Z" => try IsUpperCase(unit: i32) { ascii(unit).map(|it| it.is_ascii_uppercase()) }
        "isLowerCase(C)Z" | "isLowerCase(I)Z" => try IsLowerCase(unit: i32) { ascii(unit).map(|it| it.is_ascii_lowercase()) }
        "isWhitespace(C)Z" | "isWhitespace(I)Z" => try IsWhitespace(unit: i32) { ascii(unit).map(|it| matches!(it, 9..=13 | 28..=32)) }
        "digit(CI)I" | "digit(II)I" => try Digit(unit: i32, radix: i32) {
            let digit = (2..=36).contains(&radix).then_some(char::from(ascii(unit)?))?.to_digit(36);
            Some(digit.map(|digit| digit as i32).filter(|&digit| digit < radix).unwrap_or(-1))
        }
        "toLowerCase(C)C" | "toLowerCase(I)I" => try ToLowerCase(unit: i32) { ascii(unit).map(|it| i32::from(it.to_ascii_lowercase())) }
        "toUpperCase(C)C" | "toUpperCase(I)I" => try ToUpperCase(unit: i32) { ascii(unit).map(|it| i32::from(it.to_ascii_uppercase())) }
    }
    "java/lang/CharacterDataLatin1" {
        "toLowerCase(I)I" => try Latin1ToLowerCase(this: Ref, unit: i32) {
            present(this).and(ascii(unit)).map(|it| i32::from(it.to_ascii_lowercase()))
        }
        "toUpperCase(I)I" | "toUpperCaseEx(I)I" => try Latin1ToUpperCase(this: Ref, unit: i32) {
            present(this).and(ascii(unit)).map(|it| i32::from(it.to_ascii_uppercase()))
        }
    }
    "java/lang/StringLatin1" {
        "indexOf([BI[BII)I" => try IndexOfText(text: Ref, length: i32, wanted: Ref, wanted_length: i32, from: i32) {
            let (text, wanted) = (range::<u8>(text, 0, length)?.get(from as u32 as usize..)?, &*range::<u8>(wanted, 0, wanted_length)?);
            let first = *wanted.first()?;
            let found = text.windows(wanted.len()).position(|window| window[0] == first && window == wanted);
            Some(position_or_minus_one(found.map(|at| at + from as usize)))
        }
        "inflate([BI[CII)V" => try Inflate(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            let source = range::<u8>(source, from, length)?;
            range::<u16>(target, to, length)?.iter_mut().zip(source).for_each(|(unit, byte)| *unit = (*byte).into());
            Some(())
        }
    }
    "java/lang/StringUTF16" {
        "getChar([BI)C" => try GetUnit(bytes: Ref, index: i32) {
            elements::<u8>(bytes)?.as_chunks().0.get(index as u32 as usize).map(|&pair| i32::from(u16::from_ne_bytes(pair)))
        }
        "putChar([BII)V" => try PutUnit(bytes: Ref, index: i32, unit: i32) {
            elements::<u8>(bytes)?.as_chunks_mut().0.get_mut(index as u32 as usize).map(|pair| *pair = (unit as u16).to_ne_bytes())
        }
        // What it gives for a character beyond Latin-1 differs between JDKs.
        "compress([CI[BII)I" => try Compress(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            narrow(range(source, from, length)?, range(target, to, length)?, 0x100)
        }
    }
    "java/lang/StringCoding" {
        "implEncodeAsciiArray([CI[BII)I" => try EncodeAscii(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            narrow(range(source, from, length)?, range(target, to, length)?, 0x80)
        }
        "hasNegatives([BII)Z" => try HasNegatives(bytes: Ref, from: i32, length: i32) { Some(!range::<u8>(bytes, from, length)?.is_ascii()) }
        "countPositives([BII)I" => try CountPositives(bytes: Ref, from: i32, length: i32) {
            range::<u8>(bytes, from, length)?.is_ascii().then_some(length)
        }
    }
    "java/lang/StringBuilder" {
        "append(Ljava/lang/String;)Ljava/lang/StringBuilder;"
            => try AppendString[value: BUILDER."value", coder: BUILDER."coder", count: BUILDER."count", text_value: STRING."value",
                text_coder: STRING."coder"](this: Ref, text: Ref) {
                let (used, text) = (field::<u32>(this, count)?, latin1(text, text_value, text_coder)?);
                latin1(this, value, coder)?.get_mut(used as usize..)?.get_mut(..text.len())?.copy_from_slice(text);
                set_field(this, count, used + text.len() as u32);
                Some(this)
            }
        "append(C)Ljava/lang/StringBuilder;"
            => try AppendChar[value: BUILDER."value", coder: BUILDER."coder", count: BUILDER."count"](this: Ref, unit: i32) {
                let used = field::<u32>(this, count)?;
                *latin1(this, value, coder)?.get_mut(used as usize)? = u8::try_from(unit).ok()?;
                set_field(this, count, used + 1);
                Some(this)
            }
    }
}
