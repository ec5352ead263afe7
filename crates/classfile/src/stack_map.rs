//! The `StackMapTable` attribute (JVMS §4.7.4), decoded without allocating.

use std::fmt;

use crate::error::malformed;
use crate::reader::Reader;
use crate::{Bci, ConstantIndex, Result};

/// The type that a stack map declares for a local or an operand. A long or a double is one entry for two slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are those of JVMS §4.7.4")]
pub enum VerificationType {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    Object(ConstantIndex),
    Uninitialized(Bci),
}

impl VerificationType {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(match reader.u8()? {
            0 => Self::Top,
            1 => Self::Integer,
            2 => Self::Float,
            3 => Self::Double,
            4 => Self::Long,
            5 => Self::Null,
            6 => Self::UninitializedThis,
            7 => Self::Object(reader.index()?),
            8 => Self::Uninitialized(Bci(reader.u16()?)),
            tag => return Err(malformed!(reader.position - 1, "unknown verification type {tag}")),
        })
    }
}

/// An iterator over the types that a frame lists.
#[derive(Clone)]
pub struct VerificationTypes<'a> {
    reader: Reader<'a>,
    left: u16,
}

impl<'a> VerificationTypes<'a> {
    #[inline]
    fn read(reader: &mut Reader<'a>, count: u16) -> Result<Self> {
        let types = Self { reader: *reader, left: count };
        (0..count).try_for_each(|_| VerificationType::read(reader).map(drop))?;
        Ok(types)
    }
}

impl Iterator for VerificationTypes<'_> {
    type Item = VerificationType;

    #[inline]
    fn next(&mut self) -> Option<VerificationType> {
        self.left = self.left.checked_sub(1)?;
        VerificationType::read(&mut self.reader).ok()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left.into(), Some(self.left.into()))
    }
}

impl ExactSizeIterator for VerificationTypes<'_> {}

/// The forms of a frame, each with its range of `frame_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are those of JVMS §4.7.4")]
pub enum FrameForm {
    Same,
    SameLocalsOneStackItem,
    SameLocalsOneStackItemExtended,
    Chop,
    SameExtended,
    Append,
    Full,
}

impl FrameForm {
    /// The `frame_type` that changes no local. Those below it chop some, and those above append some.
    const NO_CHANGE: u8 = 251;

    #[inline]
    fn of(frame_type: u8) -> Option<Self> {
        Some(match frame_type {
            0..=63 => Self::Same,
            64..=127 => Self::SameLocalsOneStackItem,
            128..=246 => return None,
            247 => Self::SameLocalsOneStackItemExtended,
            248..=250 => Self::Chop,
            251 => Self::SameExtended,
            252..=254 => Self::Append,
            255 => Self::Full,
        })
    }

    /// Whether `offset_delta` is a field of its own. Otherwise it is the low six bits of `frame_type`.
    pub fn has_offset_delta(self) -> bool {
        !matches!(self, Self::Same | Self::SameLocalsOneStackItem)
    }
}

/// One frame. Every form of frame is the previous frame's locals, less `chop` of them, plus `locals`; a full
/// frame first drops them all.
#[derive(Clone)]
pub struct StackMapFrame<'a> {
    /// The file offset of the frame.
    pub offset: usize,
    /// The byte that selects the frame's form.
    pub frame_type: u8,
    /// That form.
    pub form: FrameForm,
    /// The first frame is at this bytecode index; each later one is this plus one after the frame before.
    pub offset_delta: u16,
    /// How many locals are dropped.
    pub chop: u8,
    /// The locals that are added.
    pub locals: VerificationTypes<'a>,
    /// The whole operand stack.
    pub stack: VerificationTypes<'a>,
}

impl<'a> StackMapFrame<'a> {
    /// Whether `locals` replaces the previous frame's locals.
    pub fn is_full(&self) -> bool {
        self.form == FrameForm::Full
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let (offset, frame_type) = (reader.position, reader.u8()?);
        let form = FrameForm::of(frame_type)
            .ok_or_else(|| malformed!(offset, "stack map frame type {frame_type} is reserved"))?;
        let offset_delta = if form.has_offset_delta() { reader.u16()? } else { u16::from(frame_type % 64) };
        let chop = if form == FrameForm::Chop { FrameForm::NO_CHANGE - frame_type } else { 0 };
        let added = match form {
            FrameForm::Append => (frame_type - FrameForm::NO_CHANGE).into(),
            FrameForm::Full => reader.u16()?,
            _ => 0,
        };
        let locals = VerificationTypes::read(reader, added)?;
        let depth = match form {
            FrameForm::SameLocalsOneStackItem | FrameForm::SameLocalsOneStackItemExtended => 1,
            FrameForm::Full => reader.u16()?,
            _ => 0,
        };
        let stack = VerificationTypes::read(reader, depth)?;
        Ok(Self { offset, frame_type, form, offset_delta, chop, locals, stack })
    }
}

/// The frames that a method declares.
#[derive(Clone, Copy)]
pub struct StackMapTable<'a> {
    reader: Reader<'a>,
    /// The number of frames.
    pub count: u16,
}

impl<'a> StackMapTable<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let table = Self { count: reader.u16()?, reader: *reader };
        reader.position = reader.bytes.len();
        Ok(table)
    }

    /// The frames in order. A malformed frame, or bytes after the last one, give an error as the last item.
    #[inline]
    pub fn frames(&self) -> impl Iterator<Item = Result<StackMapFrame<'a>>> + use<'a> {
        let (mut reader, mut left) = (self.reader, Some(self.count));
        std::iter::from_fn(move || match left.take()? {
            0 => reader.finish().err().map(Err),
            count => {
                let frame = StackMapFrame::read(&mut reader);
                if frame.is_ok() {
                    left = Some(count - 1);
                }
                Some(frame)
            }
        })
    }
}

impl fmt::Debug for StackMapTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} frames", self.count)
    }
}
