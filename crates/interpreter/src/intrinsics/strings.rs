//! Strings and their builders. Most of these handle Latin-1 contents only.

use heap::Ref;
use runtime::Class;

use super::{elements, field, present, range, set_field};

const STRING: &str = "java/lang/String";
const BUILDER: &str = "java/lang/AbstractStringBuilder";

/// The bytes of a string or a builder, if they are Latin-1.
#[inline(always)]
fn latin1(text: Ref, value: u8, coder: u8) -> Option<&'static mut [u8]> {
    if field::<u8>(text, coder)? == 0 { elements(field(text, value)?) } else { None }
}

#[inline(always)]
fn polynomial_hash(bytes: &[u8]) -> i32 {
    bytes.iter().fold(0_i32, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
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
                known = polynomial_hash(latin1(this, value, coder)?);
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
    "java/lang/StringLatin1" {
        "inflate([BI[CII)V" => try Inflate(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            let source = range::<u8>(source, from, length)?;
            range::<u16>(target, to, length)?.iter_mut().zip(source).for_each(|(unit, byte)| *unit = (*byte).into());
            Some(())
        }
    }
    "java/lang/StringUTF16" {
        // What it gives for a character beyond Latin-1 differs between JDKs.
        "compress([CI[BII)I" => try Compress(source: Ref, from: i32, target: Ref, to: i32, length: i32) {
            let (source, target) = (range::<u16>(source, from, length)?, range::<u8>(target, to, length)?);
            (source.iter().fold(0, |all, unit| all | unit) < 0x100).then(|| {
                target.iter_mut().zip(source).for_each(|(byte, unit)| *byte = *unit as u8);
                length
            })
        }
    }
    "java/lang/StringCoding" {
        "hasNegatives([BII)Z" => try HasNegatives(bytes: Ref, from: i32, length: i32) { Some(!range::<u8>(bytes, from, length)?.is_ascii()) }
        "countPositives([BII)I" => try CountPositives(bytes: Ref, from: i32, length: i32) {
            range::<u8>(bytes, from, length)?.is_ascii().then_some(length)
        }
    }
    "java/lang/StringBuilder" {
        "append(C)Ljava/lang/StringBuilder;"
            => try AppendChar[value: BUILDER."value", coder: BUILDER."coder", count: BUILDER."count"](this: Ref, unit: i32) {
                let used = field::<u32>(this, count)?;
                *latin1(this, value, coder)?.get_mut(used as usize)? = u8::try_from(unit).ok()?;
                set_field(this, count, used + 1);
                Some(this)
            }
    }
}
