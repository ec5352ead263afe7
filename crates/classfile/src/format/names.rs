//! Which texts are legal names and descriptors (JVMS §4.2, §4.3).

use super::{Checker, quoted};
use crate::error::malformed;
use crate::major::JAVA_5;
use crate::{ConstantIndex, FieldType, MethodDescriptor, Result, mutf8};

/// What a `Utf8` constant is used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    ClassName,
    FieldName,
    MethodName,
    FieldDescriptor,
    MethodDescriptor,
}

impl Role {
    fn bit(self) -> u8 {
        1 << self as u8
    }

    fn noun(self) -> &'static str {
        match self {
            Self::ClassName => "class name",
            Self::FieldName => "field name",
            Self::MethodName => "method name",
            Self::FieldDescriptor => "field descriptor",
            Self::MethodDescriptor => "method descriptor",
        }
    }
}

/// What is known of a text, so that one used many times is read once.
#[derive(Clone, Copy, Default)]
pub(super) struct Checked {
    /// A bit for each [`Role`] in which it has passed.
    roles: u8,
    /// The slots of a descriptor's value, or of its parameters.
    slots: u16,
}

impl<'a> Checker<'_, 'a> {
    /// The text of a constant that is used at `offset`.
    #[inline]
    pub(super) fn utf8(&self, index: ConstantIndex, offset: usize) -> Result<&'a [u8]> {
        self.class.pool.utf8(index).map_err(|error| malformed!(offset, "{}", error.cause()))
    }

    /// Checks a text that is used at `offset`, and gives its slots if it is a descriptor.
    #[inline]
    pub(super) fn check_text(&mut self, index: ConstantIndex, role: Role, offset: usize) -> Result<usize> {
        match self.texts.get(usize::from(index.0)) {
            Some(known) if known.roles & role.bit() != 0 => Ok(known.slots.into()),
            _ => self.check_new_text(index, role, offset),
        }
    }

    fn check_new_text(&mut self, index: ConstantIndex, role: Role, offset: usize) -> Result<usize> {
        let text = self.utf8(index, offset)?;
        let is_type =
            |it: FieldType| it.innermost().class_name().is_none_or(|name| self.is_name(name, Role::ClassName));
        let slots = match role {
            Role::ClassName if text.starts_with(b"[") => FieldType::parse(text).filter(|&it| is_type(it)).and(Some(0)),
            // An old class may end a name with a slash inside a descriptor, but not here.
            Role::ClassName if text.ends_with(b"/") => None,
            Role::MethodName if text == b"<init>" || text == b"<clinit>" => Some(0),
            Role::ClassName | Role::FieldName | Role::MethodName => self.is_name(text, role).then_some(0),
            Role::FieldDescriptor => FieldType::parse(text).filter(|&it| is_type(it)).map(FieldType::slots),
            Role::MethodDescriptor => MethodDescriptor::parse(text)
                .filter(|it| it.parameters().all(is_type) && it.return_type().is_none_or(is_type))
                .map(|it| it.parameter_slots()),
        };
        let slots = slots.ok_or_else(|| malformed!(offset, "{} is not a legal {}", quoted(text), role.noun()))?;
        let known = &mut self.texts[usize::from(index.0)];
        known.roles |= role.bit();
        known.slots = known.slots.max(slots.try_into().unwrap_or(u16::MAX));
        Ok(slots)
    }

    #[inline]
    fn is_name(&self, text: &[u8], role: Role) -> bool {
        if self.major < JAVA_5 {
            return is_java_name(text, role);
        }
        // One pass with no branch for a byte: this runs over most of the constant pool. `found` gathers the classes
        // of all bytes, and `EMPTY_PART` for a slash at the start or after another. So `a/b` gives `SLASH`, `<a>` gives
        // `ANGLE`, and `a//b` gives `SLASH | EMPTY_PART`.
        let (mut found, mut previous) = (0, SLASH);
        for &byte in text {
            let class = BYTE_CLASSES[usize::from(byte)];
            found |= class | (class & previous & SLASH) << 1;
            previous = class;
        }
        match role {
            Role::ClassName => found & (NEVER | EMPTY_PART) == 0 && previous != SLASH,
            Role::MethodName => found == 0 && !text.is_empty(),
            _ => found & !ANGLE == 0 && !text.is_empty(),
        }
    }
}

// The classes of bytes, one bit each.
const SLASH: u8 = 1;
const EMPTY_PART: u8 = SLASH << 1;
const ANGLE: u8 = 4;
const NEVER: u8 = 8;

const BYTE_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    classes[b'/' as usize] = SLASH;
    (classes[b'<' as usize], classes[b'>' as usize]) = (ANGLE, ANGLE);
    (classes[b'.' as usize], classes[b';' as usize], classes[b'[' as usize]) = (NEVER, NEVER, NEVER);
    classes
};

/// Before version 49 a name had to be a Java identifier. Any character beyond ASCII is let through, since which
/// of them are letters depends on the JDK's version of Unicode.
fn is_java_name(text: &[u8], role: Role) -> bool {
    let mut previous = 0;
    let is_allowed = |unit: u16| {
        let is_repeat = std::mem::replace(&mut previous, unit) == unit;
        match u8::try_from(unit) {
            Ok(b'/') => role == Role::ClassName && !is_repeat,
            Ok(byte @ 1..0x80) => byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$',
            _ => true,
        }
    };
    text.first().is_some_and(|first| !first.is_ascii_digit()) && mutf8::utf16_units(text).all(is_allowed)
}
