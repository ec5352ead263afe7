//! Decoding bytecode into instructions, with each family of opcodes folded into one variant.

use byteorder::{BigEndian, ByteOrder};

use crate::{Bci, ConstantIndex, ElementType, Error, ErrorKind, Kind, Opcode};

/// A binary operation. The shifts take an `int` count whatever the kind of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are named as in the mnemonics")]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

/// When a conditional branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are named as in the mnemonics")]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

/// What a three-way comparison gives when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// -1: `fcmpl` and `dcmpl`. Also used for `lcmp`.
    NanIsLess,
    /// 1: `fcmpg` and `dcmpg`.
    NanIsGreater,
}

/// An instruction that only rearranges the top slots of the operand stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are named as the mnemonics")]
pub enum Shuffle {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl Shuffle {
    /// How many slots are popped, and which of them are then pushed, in order. Slot 0 is the deepest one popped.
    #[inline]
    pub fn effect(self) -> (usize, &'static [usize]) {
        match self {
            Self::Pop => (1, &[]),
            Self::Pop2 => (2, &[]),
            Self::Dup => (1, &[0, 0]),
            Self::DupX1 => (2, &[1, 0, 1]),
            Self::DupX2 => (3, &[2, 0, 1, 2]),
            Self::Dup2 => (2, &[0, 1, 0, 1]),
            Self::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Self::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Self::Swap => (2, &[1, 0]),
        }
    }
}

/// How a call selects its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants are named as in the mnemonics")]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
}

/// A decoded instruction. Branch targets are absolute and inside the code; a `u16` is a local's slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    /// `nop`.
    Nop,
    /// `aconst_null`.
    Null,
    /// `iconst_<i>`, `bipush`, `sipush`.
    Int(i32),
    /// `lconst_<l>`.
    Long(i64),
    /// `fconst_<f>`.
    Float(f32),
    /// `dconst_<d>`.
    Double(f64),
    /// `ldc`, `ldc_w`, `ldc2_w`.
    Ldc(ConstantIndex),
    /// `iload` and its kin.
    Load(Kind, u16),
    /// `istore` and its kin. `astore` also stores return addresses.
    Store(Kind, u16),
    /// `iinc`: the slot and what is added to it.
    Increment(u16, i16),
    /// `iaload` and its kin. `baload` is `Byte`, for arrays of `boolean` too.
    ArrayLoad(ElementType),
    /// `iastore` and its kin. `bastore` is `Byte`, for arrays of `boolean` too.
    ArrayStore(ElementType),
    /// `pop`, `dup`, `swap` and their kin.
    Shuffle(Shuffle),
    /// `iadd` and every other binary operation.
    Arithmetic(Kind, Operator),
    /// `ineg` and its kin.
    Negate(Kind),
    /// `i2l`, `i2b` and their kin: from, and to.
    Convert(Kind, ElementType),
    /// `lcmp`, `fcmp<op>`, `dcmp<op>`.
    Compare(Kind, Comparison),
    /// `if<cond>`: compares an int with zero.
    If(Condition, Bci),
    /// `if_icmp<cond>`: compares two ints.
    IfCompare(Condition, Bci),
    /// `if_acmpeq` with `true`, `if_acmpne` with `false`.
    IfSame(bool, Bci),
    /// `ifnull` with `true`, `ifnonnull` with `false`.
    IfNull(bool, Bci),
    /// `goto`, `goto_w`.
    Goto(Bci),
    /// `jsr`, `jsr_w`.
    Jsr(Bci),
    /// `ret`.
    Ret(u16),
    /// `tableswitch`, `lookupswitch`.
    Switch(Switch<'a>),
    /// `ireturn` and its kin; `None` for `return`.
    Return(Option<Kind>),
    /// `getstatic`.
    GetStatic(ConstantIndex),
    /// `putstatic`.
    PutStatic(ConstantIndex),
    /// `getfield`.
    GetField(ConstantIndex),
    /// `putfield`.
    PutField(ConstantIndex),
    /// `invokevirtual` and its kin. The redundant count of `invokeinterface` is the instruction's fourth byte.
    Invoke(InvokeKind, ConstantIndex),
    /// `invokedynamic`.
    InvokeDynamic(ConstantIndex),
    /// `new`.
    New(ConstantIndex),
    /// `newarray`, with a primitive type.
    NewArray(ElementType),
    /// `anewarray`, with the component's class.
    NewReferenceArray(ConstantIndex),
    /// `multianewarray`, with the array's class and the number of dimensions to make.
    NewMultiArray(ConstantIndex, u8),
    /// `arraylength`.
    ArrayLength,
    /// `athrow`.
    Throw,
    /// `checkcast`.
    CheckCast(ConstantIndex),
    /// `instanceof`.
    InstanceOf(ConstantIndex),
    /// `monitorenter`.
    MonitorEnter,
    /// `monitorexit`.
    MonitorExit,
}

/// Why bytes are not an instruction.
#[derive(Clone, Copy)]
pub(crate) enum Undecodable {
    UnknownOpcode,
    Truncated,
    TargetOutside,
    NotWidenable,
    ArrayType,
    SwitchSize,
}

impl Undecodable {
    #[cold]
    pub(crate) fn into_error(self, byte: u8, offset: usize) -> Error {
        let subject = Opcode::from_byte(byte).map_or(format!("byte {byte:#04x}"), |opcode| opcode.to_string());
        let cause = match self {
            Self::UnknownOpcode => "is not an opcode",
            Self::Truncated => "runs past the end of the code",
            Self::TargetOutside => "jumps outside the code",
            Self::NotWidenable => "must be followed by a load, a store, iinc or ret",
            Self::ArrayType => "has an unknown element type",
            Self::SwitchSize => "has a negative number of cases",
        };
        Error::new(ErrorKind::Verify, offset, format_args!("{subject} {cause}"))
    }
}

const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];

#[inline(always)]
fn absolute(bytecode: &[u8], bci: Bci, distance: i32) -> Result<Bci, Undecodable> {
    let target = bci.index().wrapping_add_signed(distance as isize);
    if target < bytecode.len() { Ok(Bci(target as u16)) } else { Err(Undecodable::TargetOutside) }
}

impl<'a> Instruction<'a> {
    /// Decodes the instruction at `bci` and gives its length. Opcodes of a family are consecutive, so a member's
    /// distance from the first one selects its type or operation. `fload_1` is 9 after `iload_0`, and each kind has
    /// four such loads: it is of kind 9 / 4, `float`, and for slot 9 % 4.
    #[inline(always)]
    pub(crate) fn decode(bytecode: &'a [u8], bci: Bci) -> Result<(Opcode, Self, usize), Undecodable> {
        use {Condition::*, ElementType as E, Operator::*, Shuffle::*};
        const ELEMENTS: [E; 8] = [E::Int, E::Long, E::Float, E::Double, E::Reference, E::Byte, E::Char, E::Short];
        const CONDITIONS: [Condition; 6] = [Eq, Ne, Lt, Ge, Gt, Le];
        const SHUFFLES: [Shuffle; 9] = [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap];
        const CONVERSIONS: [E; 12] = [
            E::Long,
            E::Float,
            E::Double,
            E::Int,
            E::Float,
            E::Double,
            E::Int,
            E::Long,
            E::Double,
            E::Int,
            E::Long,
            E::Float,
        ];

        let byte = bytecode[bci.index()];
        let opcode = Opcode::from_byte(byte).ok_or(Undecodable::UnknownOpcode)?;
        let length = opcode.fixed_length();
        let bytes = bytecode.get(bci.index()..bci.index() + length).ok_or(Undecodable::Truncated)?;
        let from = |first: Opcode| usize::from(byte - first as u8);
        let short = || BigEndian::read_i16(&bytes[1..]);
        let constant = || ConstantIndex(short() as u16);
        let target = || absolute(bytecode, bci, short().into());
        let far_target = || absolute(bytecode, bci, BigEndian::read_i32(&bytes[1..]));

        let instruction = match byte {
            0x00 => Self::Nop,
            0x01 => Self::Null,
            0x02..=0x08 => Self::Int(from(Opcode::IconstM1) as i32 - 1),
            0x09..=0x0a => Self::Long(from(Opcode::Lconst0) as i64),
            0x0b..=0x0d => Self::Float(from(Opcode::Fconst0) as f32),
            0x0e..=0x0f => Self::Double(from(Opcode::Dconst0) as f64),
            0x10 => Self::Int((bytes[1] as i8).into()),
            0x11 => Self::Int(short().into()),
            0x12 => Self::Ldc(ConstantIndex(bytes[1].into())),
            0x13..=0x14 => Self::Ldc(constant()),
            0x15..=0x19 => Self::Load(KINDS[from(Opcode::Iload)], bytes[1].into()),
            0x1a..=0x2d => Self::Load(KINDS[from(Opcode::Iload0) / 4], from(Opcode::Iload0) as u16 % 4),
            0x2e..=0x35 => Self::ArrayLoad(ELEMENTS[from(Opcode::Iaload)]),
            0x36..=0x3a => Self::Store(KINDS[from(Opcode::Istore)], bytes[1].into()),
            0x3b..=0x4e => Self::Store(KINDS[from(Opcode::Istore0) / 4], from(Opcode::Istore0) as u16 % 4),
            0x4f..=0x56 => Self::ArrayStore(ELEMENTS[from(Opcode::Iastore)]),
            0x57..=0x5f => Self::Shuffle(SHUFFLES[from(Opcode::Pop)]),
            0x60..=0x73 => {
                Self::Arithmetic(KINDS[from(Opcode::Iadd) % 4], [Add, Sub, Mul, Div, Rem][from(Opcode::Iadd) / 4])
            }
            0x74..=0x77 => Self::Negate(KINDS[from(Opcode::Ineg)]),
            0x78..=0x83 => {
                Self::Arithmetic(KINDS[from(Opcode::Ishl) % 2], [Shl, Shr, Ushr, And, Or, Xor][from(Opcode::Ishl) / 2])
            }
            0x84 => Self::Increment(bytes[1].into(), (bytes[2] as i8).into()),
            0x85..=0x90 => Self::Convert(KINDS[from(Opcode::I2l) / 3], CONVERSIONS[from(Opcode::I2l)]),
            0x91..=0x93 => Self::Convert(Kind::Int, [E::Byte, E::Char, E::Short][from(Opcode::I2b)]),
            0x94 => Self::Compare(Kind::Long, Comparison::NanIsLess),
            0x95 => Self::Compare(Kind::Float, Comparison::NanIsLess),
            0x96 => Self::Compare(Kind::Float, Comparison::NanIsGreater),
            0x97 => Self::Compare(Kind::Double, Comparison::NanIsLess),
            0x98 => Self::Compare(Kind::Double, Comparison::NanIsGreater),
            0x99..=0x9e => Self::If(CONDITIONS[from(Opcode::Ifeq)], target()?),
            0x9f..=0xa4 => Self::IfCompare(CONDITIONS[from(Opcode::IfIcmpeq)], target()?),
            0xa5..=0xa6 => Self::IfSame(opcode == Opcode::IfAcmpeq, target()?),
            0xa7 => Self::Goto(target()?),
            0xa8 => Self::Jsr(target()?),
            0xa9 => Self::Ret(bytes[1].into()),
            0xaa..=0xab => return Switch::decode(bytecode, bci).map(|(it, length)| (opcode, Self::Switch(it), length)),
            0xac..=0xb0 => Self::Return(Some(KINDS[from(Opcode::Ireturn)])),
            0xb1 => Self::Return(None),
            0xb2 => Self::GetStatic(constant()),
            0xb3 => Self::PutStatic(constant()),
            0xb4 => Self::GetField(constant()),
            0xb5 => Self::PutField(constant()),
            0xb6 => Self::Invoke(InvokeKind::Virtual, constant()),
            0xb7 => Self::Invoke(InvokeKind::Special, constant()),
            0xb8 => Self::Invoke(InvokeKind::Static, constant()),
            0xb9 => Self::Invoke(InvokeKind::Interface, constant()),
            0xba => Self::InvokeDynamic(constant()),
            0xbb => Self::New(constant()),
            0xbc => Self::NewArray(E::from_array_type(bytes[1]).ok_or(Undecodable::ArrayType)?),
            0xbd => Self::NewReferenceArray(constant()),
            0xbe => Self::ArrayLength,
            0xbf => Self::Throw,
            0xc0 => Self::CheckCast(constant()),
            0xc1 => Self::InstanceOf(constant()),
            0xc2 => Self::MonitorEnter,
            0xc3 => Self::MonitorExit,
            0xc4 => return Self::decode_wide(&bytecode[bci.index()..]),
            0xc5 => Self::NewMultiArray(constant(), bytes[3]),
            0xc6..=0xc7 => Self::IfNull(opcode == Opcode::Ifnull, target()?),
            0xc8 => Self::Goto(far_target()?),
            0xc9 => Self::Jsr(far_target()?),
            0xca.. => return Err(Undecodable::UnknownOpcode),
        };
        Ok((opcode, instruction, length))
    }

    fn decode_wide(bytes: &[u8]) -> Result<(Opcode, Self, usize), Undecodable> {
        let operand = |at: usize| bytes.get(at..at + 2).map(BigEndian::read_u16).ok_or(Undecodable::Truncated);
        let slot = operand(2)?;
        let opcode = Opcode::from_byte(bytes[1]).ok_or(Undecodable::NotWidenable)?;
        let kind = |first: Opcode| KINDS[opcode as usize - first as usize];
        Ok(match bytes[1] {
            0x15..=0x19 => (opcode, Self::Load(kind(Opcode::Iload), slot), 4),
            0x36..=0x3a => (opcode, Self::Store(kind(Opcode::Istore), slot), 4),
            0x84 => (opcode, Self::Increment(slot, operand(4)? as i16), 6),
            0xa9 => (opcode, Self::Ret(slot), 4),
            _ => return Err(Undecodable::NotWidenable),
        })
    }

    /// The constant that it refers to.
    pub fn constant(&self) -> Option<ConstantIndex> {
        use Instruction::*;
        match *self {
            Ldc(index) | GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => Some(index),
            Invoke(_, index) | InvokeDynamic(index) | CheckCast(index) | InstanceOf(index) => Some(index),
            New(index) | NewReferenceArray(index) | NewMultiArray(index, _) => Some(index),
            _ => None,
        }
    }

    /// Whether control can pass straight to the next instruction. After `jsr` it comes back only through `ret`.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(self, Self::Goto(_) | Self::Jsr(_) | Self::Ret(_) | Self::Switch(_) | Self::Return(_) | Self::Throw)
    }

    /// Where a branch, `goto` or `jsr` goes, or a switch by default.
    #[inline]
    pub fn target(&self) -> Option<Bci> {
        match *self {
            Self::If(_, target)
            | Self::IfCompare(_, target)
            | Self::IfSame(_, target)
            | Self::IfNull(_, target)
            | Self::Goto(target)
            | Self::Jsr(target) => Some(target),
            Self::Switch(switch) => Some(switch.default()),
            _ => None,
        }
    }

    /// Everywhere that the instruction can jump to, perhaps with repeats.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = Bci> + use<'a> {
        let cases = if let Self::Switch(switch) = self { Some(switch.cases()) } else { None };
        self.target().into_iter().chain(cases.into_iter().flatten().map(|(_, target)| target))
    }
}

/// The cases of a `tableswitch` or `lookupswitch`, read from the bytecode as they are visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch<'a> {
    entries: &'a [u8],
    low: Option<i32>,
    bci: Bci,
    default: Bci,
}

impl<'a> Switch<'a> {
    fn decode(bytecode: &'a [u8], bci: Bci) -> Result<(Self, usize), Undecodable> {
        let start = (bci.index() + 1).next_multiple_of(4);
        let int = |n: usize| {
            bytecode.get(start + 4 * n..start + 4 * n + 4).map(BigEndian::read_i32).ok_or(Undecodable::Truncated)
        };
        let (low, first, size) = if bytecode[bci.index()] == Opcode::Tableswitch as u8 {
            let span = u64::try_from(i64::from(int(2)?) - i64::from(int(1)?)).map_err(|_| Undecodable::SwitchSize)?;
            (Some(int(1)?), start + 12, 4 * (span as usize + 1))
        } else {
            (None, start + 8, 8 * usize::try_from(int(1)?).map_err(|_| Undecodable::SwitchSize)?)
        };
        let entries = bytecode.get(first..first + size).ok_or(Undecodable::Truncated)?;
        let switch = Self { entries, low, bci, default: absolute(bytecode, bci, int(0)?)? };
        switch.relative_cases().try_for_each(|(_, distance)| absolute(bytecode, bci, distance).map(drop))?;
        Ok((switch, first + size - bci.index()))
    }

    fn relative_cases(&self) -> impl ExactSizeIterator<Item = (i32, i32)> + Clone + use<'a> {
        let low = self.low;
        self.entries.chunks_exact(if low.is_some() { 4 } else { 8 }).enumerate().map(move |(n, entry)| match low {
            Some(low) => (low + n as i32, BigEndian::read_i32(entry)),
            None => (BigEndian::read_i32(entry), BigEndian::read_i32(&entry[4..])),
        })
    }

    /// Where the switch goes when no case matches.
    pub fn default(&self) -> Bci {
        self.default
    }

    /// The first key of a `tableswitch`, whose keys are consecutive; `None` for a `lookupswitch`.
    pub fn low(&self) -> Option<i32> {
        self.low
    }

    /// Each key with its target, in file order.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (i32, Bci)> + Clone + use<'a> {
        let bci = self.bci;
        self.relative_cases().map(move |(key, distance)| (key, Bci(bci.0.wrapping_add(distance as u16))))
    }
}
