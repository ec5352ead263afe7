//! The opcode table (JVMS chapter 6): the one place that says what each instruction is called, takes and does.

use std::fmt;

/// What follows an opcode in the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// Nothing.
    None,
    /// A signed byte.
    Byte,
    /// A signed two-byte value.
    Short,
    /// A one-byte slot.
    Local,
    /// A one-byte slot and a signed byte.
    LocalAndIncrement,
    /// A one-byte constant index.
    NarrowConstant,
    /// A two-byte constant index.
    Constant,
    /// A constant index and a one-byte count of dimensions.
    ConstantAndDimensions,
    /// A constant index, a count of argument slots and a zero byte.
    InterfaceCall,
    /// A constant index and two zero bytes.
    DynamicCall,
    /// A one-byte code for a primitive type.
    ArrayType,
    /// A signed two-byte distance.
    Branch,
    /// A signed four-byte distance.
    FarBranch,
    /// Padding, a default, the lowest and highest keys, and a distance for each key.
    TableSwitch,
    /// Padding, a default, a count, and pairs of key and distance.
    LookupSwitch,
    /// Another opcode, with its operands doubled in size.
    Wide,
}

impl Operands {
    /// The size in bytes; `None` if it varies.
    pub const fn size(self) -> Option<usize> {
        match self {
            Self::None => Some(0),
            Self::Byte | Self::Local | Self::NarrowConstant | Self::ArrayType => Some(1),
            Self::Short | Self::LocalAndIncrement | Self::Constant | Self::Branch => Some(2),
            Self::ConstantAndDimensions => Some(3),
            Self::InterfaceCall | Self::DynamicCall | Self::FarBranch => Some(4),
            Self::TableSwitch | Self::LookupSwitch | Self::Wide => None,
        }
    }
}

/// A row of the opcode table.
#[derive(Clone, Copy, Debug)]
pub struct OpcodeInfo {
    /// The name, as `javap` prints it.
    pub mnemonic: &'static str,
    /// What follows the opcode.
    pub operands: Operands,
    /// What is popped and what is pushed, as `a, b -> a + b`. The top of the stack is on the right.
    pub stack_effect: &'static str,
    /// What the instruction does, in one sentence.
    pub meaning: &'static str,
    /// The simple names of the exceptions that the instruction itself can throw.
    pub exceptions: &'static [&'static str],
}

const NULL: &[&str] = &["NullPointerException"];
const INDEX: &[&str] = &["NullPointerException", "ArrayIndexOutOfBoundsException"];
const STORE: &[&str] = &["NullPointerException", "ArrayIndexOutOfBoundsException", "ArrayStoreException"];
const ZERO: &[&str] = &["ArithmeticException"];
const LINK: &[&str] = &["LinkageError"];
const MEMBER: &[&str] = &["LinkageError", "NullPointerException"];
const SIZE: &[&str] = &["NegativeArraySizeException"];
const LINK_SIZE: &[&str] = &["LinkageError", "NegativeArraySizeException"];
const CAST: &[&str] = &["LinkageError", "ClassCastException"];
const UNLOCKED: &[&str] = &["IllegalMonitorStateException"];
const UNLOCK: &[&str] = &["NullPointerException", "IllegalMonitorStateException"];

macro_rules! opcodes {
    (@exceptions) => { &[] };
    (@exceptions $list:ident) => { $list };
    ($($byte:literal $name:ident $mnemonic:literal $operands:ident $stack:literal $meaning:literal $($throws:ident)?;)+) => {
        /// An instruction's first byte. `Display` prints the mnemonic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Opcode { $(#[doc = $meaning] $name = $byte,)+ }

        impl Opcode {
            /// Every opcode, in numerical order from zero.
            pub const ALL: &[Self] = &[$(Self::$name,)+];
        }

        static TABLE: &[OpcodeInfo] = &[$(OpcodeInfo {
            mnemonic: $mnemonic,
            operands: Operands::$operands,
            stack_effect: $stack,
            meaning: $meaning,
            exceptions: opcodes!(@exceptions $($throws)?),
        },)+];

        const FIXED_LENGTHS: &[u8] = &[$(match Operands::$operands.size() { Some(size) => 1 + size as u8, None => 1 },)+];
    };
}

impl Opcode {
    /// The opcode that a byte stands for.
    #[inline(always)]
    pub fn from_byte(byte: u8) -> Option<Self> {
        Self::ALL.get(usize::from(byte)).copied()
    }

    /// The opcode with the given name.
    pub fn from_mnemonic(mnemonic: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|opcode| opcode.mnemonic() == mnemonic)
    }

    /// Its row in the table.
    pub fn info(self) -> &'static OpcodeInfo {
        &TABLE[self as usize]
    }

    /// Its name, as `javap` prints it.
    pub fn mnemonic(self) -> &'static str {
        self.info().mnemonic
    }

    /// The instruction's length, without any operands of varying size.
    #[inline(always)]
    pub(crate) fn fixed_length(self) -> usize {
        FIXED_LENGTHS[self as usize].into()
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.mnemonic())
    }
}

opcodes! {
    0x00 Nop "nop" None "->" "Does nothing.";
    0x01 AconstNull "aconst_null" None "-> null" "Pushes null.";
    0x02 IconstM1 "iconst_m1" None "-> int" "Pushes the int -1.";
    0x03 Iconst0 "iconst_0" None "-> int" "Pushes the int 0.";
    0x04 Iconst1 "iconst_1" None "-> int" "Pushes the int 1.";
    0x05 Iconst2 "iconst_2" None "-> int" "Pushes the int 2.";
    0x06 Iconst3 "iconst_3" None "-> int" "Pushes the int 3.";
    0x07 Iconst4 "iconst_4" None "-> int" "Pushes the int 4.";
    0x08 Iconst5 "iconst_5" None "-> int" "Pushes the int 5.";
    0x09 Lconst0 "lconst_0" None "-> long" "Pushes the long 0.";
    0x0a Lconst1 "lconst_1" None "-> long" "Pushes the long 1.";
    0x0b Fconst0 "fconst_0" None "-> float" "Pushes the float 0.0.";
    0x0c Fconst1 "fconst_1" None "-> float" "Pushes the float 1.0.";
    0x0d Fconst2 "fconst_2" None "-> float" "Pushes the float 2.0.";
    0x0e Dconst0 "dconst_0" None "-> double" "Pushes the double 0.0.";
    0x0f Dconst1 "dconst_1" None "-> double" "Pushes the double 1.0.";
    0x10 Bipush "bipush" Byte "-> int" "Pushes its signed one-byte operand as an int.";
    0x11 Sipush "sipush" Short "-> int" "Pushes its signed two-byte operand as an int.";
    0x12 Ldc "ldc" NarrowConstant "-> value" "Pushes a one-slot constant from the pool." LINK;
    0x13 LdcW "ldc_w" Constant "-> value" "Pushes a one-slot constant, with a two-byte index." LINK;
    0x14 Ldc2W "ldc2_w" Constant "-> value" "Pushes a long or double constant from the pool." LINK;
    0x15 Iload "iload" Local "-> int" "Pushes the int in a local.";
    0x16 Lload "lload" Local "-> long" "Pushes the long in a local.";
    0x17 Fload "fload" Local "-> float" "Pushes the float in a local.";
    0x18 Dload "dload" Local "-> double" "Pushes the double in a local.";
    0x19 Aload "aload" Local "-> reference" "Pushes the reference in a local.";
    0x1a Iload0 "iload_0" None "-> int" "Pushes the int in local 0.";
    0x1b Iload1 "iload_1" None "-> int" "Pushes the int in local 1.";
    0x1c Iload2 "iload_2" None "-> int" "Pushes the int in local 2.";
    0x1d Iload3 "iload_3" None "-> int" "Pushes the int in local 3.";
    0x1e Lload0 "lload_0" None "-> long" "Pushes the long in local 0.";
    0x1f Lload1 "lload_1" None "-> long" "Pushes the long in local 1.";
    0x20 Lload2 "lload_2" None "-> long" "Pushes the long in local 2.";
    0x21 Lload3 "lload_3" None "-> long" "Pushes the long in local 3.";
    0x22 Fload0 "fload_0" None "-> float" "Pushes the float in local 0.";
    0x23 Fload1 "fload_1" None "-> float" "Pushes the float in local 1.";
    0x24 Fload2 "fload_2" None "-> float" "Pushes the float in local 2.";
    0x25 Fload3 "fload_3" None "-> float" "Pushes the float in local 3.";
    0x26 Dload0 "dload_0" None "-> double" "Pushes the double in local 0.";
    0x27 Dload1 "dload_1" None "-> double" "Pushes the double in local 1.";
    0x28 Dload2 "dload_2" None "-> double" "Pushes the double in local 2.";
    0x29 Dload3 "dload_3" None "-> double" "Pushes the double in local 3.";
    0x2a Aload0 "aload_0" None "-> reference" "Pushes the reference in local 0.";
    0x2b Aload1 "aload_1" None "-> reference" "Pushes the reference in local 1.";
    0x2c Aload2 "aload_2" None "-> reference" "Pushes the reference in local 2.";
    0x2d Aload3 "aload_3" None "-> reference" "Pushes the reference in local 3.";
    0x2e Iaload "iaload" None "array, index -> int" "Reads from an int array." INDEX;
    0x2f Laload "laload" None "array, index -> long" "Reads from a long array." INDEX;
    0x30 Faload "faload" None "array, index -> float" "Reads from a float array." INDEX;
    0x31 Daload "daload" None "array, index -> double" "Reads from a double array." INDEX;
    0x32 Aaload "aaload" None "array, index -> reference" "Reads from a reference array." INDEX;
    0x33 Baload "baload" None "array, index -> int" "Reads from a byte or boolean array." INDEX;
    0x34 Caload "caload" None "array, index -> int" "Reads from a char array." INDEX;
    0x35 Saload "saload" None "array, index -> int" "Reads from a short array." INDEX;
    0x36 Istore "istore" Local "int ->" "Pops an int into a local.";
    0x37 Lstore "lstore" Local "long ->" "Pops a long into a local.";
    0x38 Fstore "fstore" Local "float ->" "Pops a float into a local.";
    0x39 Dstore "dstore" Local "double ->" "Pops a double into a local.";
    0x3a Astore "astore" Local "reference ->" "Pops a reference or return address into a local.";
    0x3b Istore0 "istore_0" None "int ->" "Pops an int into local 0.";
    0x3c Istore1 "istore_1" None "int ->" "Pops an int into local 1.";
    0x3d Istore2 "istore_2" None "int ->" "Pops an int into local 2.";
    0x3e Istore3 "istore_3" None "int ->" "Pops an int into local 3.";
    0x3f Lstore0 "lstore_0" None "long ->" "Pops a long into local 0.";
    0x40 Lstore1 "lstore_1" None "long ->" "Pops a long into local 1.";
    0x41 Lstore2 "lstore_2" None "long ->" "Pops a long into local 2.";
    0x42 Lstore3 "lstore_3" None "long ->" "Pops a long into local 3.";
    0x43 Fstore0 "fstore_0" None "float ->" "Pops a float into local 0.";
    0x44 Fstore1 "fstore_1" None "float ->" "Pops a float into local 1.";
    0x45 Fstore2 "fstore_2" None "float ->" "Pops a float into local 2.";
    0x46 Fstore3 "fstore_3" None "float ->" "Pops a float into local 3.";
    0x47 Dstore0 "dstore_0" None "double ->" "Pops a double into local 0.";
    0x48 Dstore1 "dstore_1" None "double ->" "Pops a double into local 1.";
    0x49 Dstore2 "dstore_2" None "double ->" "Pops a double into local 2.";
    0x4a Dstore3 "dstore_3" None "double ->" "Pops a double into local 3.";
    0x4b Astore0 "astore_0" None "reference ->" "Pops a reference or return address into local 0.";
    0x4c Astore1 "astore_1" None "reference ->" "Pops a reference or return address into local 1.";
    0x4d Astore2 "astore_2" None "reference ->" "Pops a reference or return address into local 2.";
    0x4e Astore3 "astore_3" None "reference ->" "Pops a reference or return address into local 3.";
    0x4f Iastore "iastore" None "array, index, int ->" "Writes to an int array." INDEX;
    0x50 Lastore "lastore" None "array, index, long ->" "Writes to a long array." INDEX;
    0x51 Fastore "fastore" None "array, index, float ->" "Writes to a float array." INDEX;
    0x52 Dastore "dastore" None "array, index, double ->" "Writes to a double array." INDEX;
    0x53 Aastore "aastore" None "array, index, reference ->" "Writes to a reference array." STORE;
    0x54 Bastore "bastore" None "array, index, int ->" "Writes to a byte or boolean array." INDEX;
    0x55 Castore "castore" None "array, index, int ->" "Writes to a char array." INDEX;
    0x56 Sastore "sastore" None "array, index, int ->" "Writes to a short array." INDEX;
    0x57 Pop "pop" None "a ->" "Drops the top slot.";
    0x58 Pop2 "pop2" None "a, b ->" "Drops the top two slots.";
    0x59 Dup "dup" None "a -> a, a" "Copies the top slot.";
    0x5a DupX1 "dup_x1" None "a, b -> b, a, b" "Copies the top slot under the next one.";
    0x5b DupX2 "dup_x2" None "a, b, c -> c, a, b, c" "Copies the top slot under the next two.";
    0x5c Dup2 "dup2" None "a, b -> a, b, a, b" "Copies the top two slots.";
    0x5d Dup2X1 "dup2_x1" None "a, b, c -> b, c, a, b, c" "Copies the top two slots under the next one.";
    0x5e Dup2X2 "dup2_x2" None "a, b, c, d -> c, d, a, b, c, d" "Copies the top two slots under the next two.";
    0x5f Swap "swap" None "a, b -> b, a" "Exchanges the top two slots.";
    0x60 Iadd "iadd" None "a, b -> a + b" "Adds two ints, wrapping on overflow.";
    0x61 Ladd "ladd" None "a, b -> a + b" "Adds two longs, wrapping on overflow.";
    0x62 Fadd "fadd" None "a, b -> a + b" "Adds two floats.";
    0x63 Dadd "dadd" None "a, b -> a + b" "Adds two doubles.";
    0x64 Isub "isub" None "a, b -> a - b" "Subtracts ints, wrapping on overflow.";
    0x65 Lsub "lsub" None "a, b -> a - b" "Subtracts longs, wrapping on overflow.";
    0x66 Fsub "fsub" None "a, b -> a - b" "Subtracts floats.";
    0x67 Dsub "dsub" None "a, b -> a - b" "Subtracts doubles.";
    0x68 Imul "imul" None "a, b -> a * b" "Multiplies two ints, wrapping on overflow.";
    0x69 Lmul "lmul" None "a, b -> a * b" "Multiplies two longs, wrapping on overflow.";
    0x6a Fmul "fmul" None "a, b -> a * b" "Multiplies two floats.";
    0x6b Dmul "dmul" None "a, b -> a * b" "Multiplies two doubles.";
    0x6c Idiv "idiv" None "a, b -> a / b" "Divides ints, rounding towards zero." ZERO;
    0x6d Ldiv "ldiv" None "a, b -> a / b" "Divides longs, rounding towards zero." ZERO;
    0x6e Fdiv "fdiv" None "a, b -> a / b" "Divides floats; dividing by zero gives infinity or NaN.";
    0x6f Ddiv "ddiv" None "a, b -> a / b" "Divides doubles; dividing by zero gives infinity or NaN.";
    0x70 Irem "irem" None "a, b -> a % b" "Takes the int remainder, with the sign of a." ZERO;
    0x71 Lrem "lrem" None "a, b -> a % b" "Takes the long remainder, with the sign of a." ZERO;
    0x72 Frem "frem" None "a, b -> a % b" "Takes the float remainder, with the sign of a.";
    0x73 Drem "drem" None "a, b -> a % b" "Takes the double remainder, with the sign of a.";
    0x74 Ineg "ineg" None "a -> -a" "Negates an int.";
    0x75 Lneg "lneg" None "a -> -a" "Negates a long.";
    0x76 Fneg "fneg" None "a -> -a" "Negates a float.";
    0x77 Dneg "dneg" None "a -> -a" "Negates a double.";
    0x78 Ishl "ishl" None "a, n -> a << n" "Shifts an int left by the low 5 bits of n.";
    0x79 Lshl "lshl" None "a, n -> a << n" "Shifts a long left by the low 6 bits of n.";
    0x7a Ishr "ishr" None "a, n -> a >> n" "Shifts an int right by the low 5 bits of n, keeping the sign.";
    0x7b Lshr "lshr" None "a, n -> a >> n" "Shifts a long right by the low 6 bits of n, keeping the sign.";
    0x7c Iushr "iushr" None "a, n -> a >>> n" "Shifts an int right by the low 5 bits of n, adding zeros.";
    0x7d Lushr "lushr" None "a, n -> a >>> n" "Shifts a long right by the low 6 bits of n, adding zeros.";
    0x7e Iand "iand" None "a, b -> a & b" "Keeps the bits set in both ints.";
    0x7f Land "land" None "a, b -> a & b" "Keeps the bits set in both longs.";
    0x80 Ior "ior" None "a, b -> a | b" "Keeps the bits set in either of two ints.";
    0x81 Lor "lor" None "a, b -> a | b" "Keeps the bits set in either of two longs.";
    0x82 Ixor "ixor" None "a, b -> a ^ b" "Keeps the bits set in just one of two ints.";
    0x83 Lxor "lxor" None "a, b -> a ^ b" "Keeps the bits set in just one of two longs.";
    0x84 Iinc "iinc" LocalAndIncrement "->" "Adds a signed constant to the int in a local.";
    0x85 I2l "i2l" None "int -> long" "Widens an int to a long, exactly.";
    0x86 I2f "i2f" None "int -> float" "Rounds an int to the nearest float.";
    0x87 I2d "i2d" None "int -> double" "Widens an int to a double, exactly.";
    0x88 L2i "l2i" None "long -> int" "Keeps the low 32 bits of a long.";
    0x89 L2f "l2f" None "long -> float" "Rounds a long to the nearest float.";
    0x8a L2d "l2d" None "long -> double" "Rounds a long to the nearest double.";
    0x8b F2i "f2i" None "float -> int" "Truncates a float to an int, saturating; NaN gives 0.";
    0x8c F2l "f2l" None "float -> long" "Truncates a float to a long, saturating; NaN gives 0.";
    0x8d F2d "f2d" None "float -> double" "Widens a float to a double, exactly.";
    0x8e D2i "d2i" None "double -> int" "Truncates a double to an int, saturating; NaN gives 0.";
    0x8f D2l "d2l" None "double -> long" "Truncates a double to a long, saturating; NaN gives 0.";
    0x90 D2f "d2f" None "double -> float" "Rounds a double to the nearest float.";
    0x91 I2b "i2b" None "int -> int" "Keeps the low 8 bits of an int, as a byte.";
    0x92 I2c "i2c" None "int -> int" "Keeps the low 16 bits of an int, as a char.";
    0x93 I2s "i2s" None "int -> int" "Keeps the low 16 bits of an int, as a short.";
    0x94 Lcmp "lcmp" None "a, b -> int" "Compares longs, giving -1, 0 or 1.";
    0x95 Fcmpl "fcmpl" None "a, b -> int" "Compares floats, giving -1, 0 or 1; NaN gives -1.";
    0x96 Fcmpg "fcmpg" None "a, b -> int" "Compares floats, giving -1, 0 or 1; NaN gives 1.";
    0x97 Dcmpl "dcmpl" None "a, b -> int" "Compares doubles, giving -1, 0 or 1; NaN gives -1.";
    0x98 Dcmpg "dcmpg" None "a, b -> int" "Compares doubles, giving -1, 0 or 1; NaN gives 1.";
    0x99 Ifeq "ifeq" Branch "a ->" "Jumps if the int a == 0.";
    0x9a Ifne "ifne" Branch "a ->" "Jumps if the int a != 0.";
    0x9b Iflt "iflt" Branch "a ->" "Jumps if the int a < 0.";
    0x9c Ifge "ifge" Branch "a ->" "Jumps if the int a >= 0.";
    0x9d Ifgt "ifgt" Branch "a ->" "Jumps if the int a > 0.";
    0x9e Ifle "ifle" Branch "a ->" "Jumps if the int a <= 0.";
    0x9f IfIcmpeq "if_icmpeq" Branch "a, b ->" "Jumps if a == b, for two ints.";
    0xa0 IfIcmpne "if_icmpne" Branch "a, b ->" "Jumps if a != b, for two ints.";
    0xa1 IfIcmplt "if_icmplt" Branch "a, b ->" "Jumps if a < b, for two ints.";
    0xa2 IfIcmpge "if_icmpge" Branch "a, b ->" "Jumps if a >= b, for two ints.";
    0xa3 IfIcmpgt "if_icmpgt" Branch "a, b ->" "Jumps if a > b, for two ints.";
    0xa4 IfIcmple "if_icmple" Branch "a, b ->" "Jumps if a <= b, for two ints.";
    0xa5 IfAcmpeq "if_acmpeq" Branch "a, b ->" "Jumps if two references are the same.";
    0xa6 IfAcmpne "if_acmpne" Branch "a, b ->" "Jumps if two references differ.";
    0xa7 Goto "goto" Branch "->" "Jumps.";
    0xa8 Jsr "jsr" Branch "-> address" "Jumps to a subroutine, pushing where to come back to.";
    0xa9 Ret "ret" Local "->" "Jumps to the return address in a local.";
    0xaa Tableswitch "tableswitch" TableSwitch "key ->" "Jumps through a table of consecutive keys.";
    0xab Lookupswitch "lookupswitch" LookupSwitch "key ->" "Jumps through a sorted list of keys.";
    0xac Ireturn "ireturn" None "int ->" "Returns an int to the caller." UNLOCKED;
    0xad Lreturn "lreturn" None "long ->" "Returns a long to the caller." UNLOCKED;
    0xae Freturn "freturn" None "float ->" "Returns a float to the caller." UNLOCKED;
    0xaf Dreturn "dreturn" None "double ->" "Returns a double to the caller." UNLOCKED;
    0xb0 Areturn "areturn" None "reference ->" "Returns a reference to the caller." UNLOCKED;
    0xb1 Return "return" None "->" "Returns from a void method." UNLOCKED;
    0xb2 Getstatic "getstatic" Constant "-> value" "Reads a static field, initialising its class first." LINK;
    0xb3 Putstatic "putstatic" Constant "value ->" "Writes a static field, initialising its class first." LINK;
    0xb4 Getfield "getfield" Constant "object -> value" "Reads a field of an object." MEMBER;
    0xb5 Putfield "putfield" Constant "object, value ->" "Writes a field of an object." MEMBER;
    0xb6 Invokevirtual "invokevirtual" Constant "object, arguments -> result" "Calls the method that the object's class selects." MEMBER;
    0xb7 Invokespecial "invokespecial" Constant "object, arguments -> result" "Calls a constructor, private or super method." MEMBER;
    0xb8 Invokestatic "invokestatic" Constant "arguments -> result" "Calls a static method, initialising its class first." LINK;
    0xb9 Invokeinterface "invokeinterface" InterfaceCall "object, arguments -> result" "Calls an interface's method." MEMBER;
    0xba Invokedynamic "invokedynamic" DynamicCall "arguments -> result" "Calls what a bootstrap method linked here." LINK;
    0xbb New "new" Constant "-> object" "Allocates an object that still needs its constructor." LINK;
    0xbc Newarray "newarray" ArrayType "length -> array" "Allocates a primitive array of zeros." SIZE;
    0xbd Anewarray "anewarray" Constant "length -> array" "Allocates an array of null references." LINK_SIZE;
    0xbe Arraylength "arraylength" None "array -> int" "Pushes an array's length." NULL;
    0xbf Athrow "athrow" None "throwable ->" "Throws an exception." NULL;
    0xc0 Checkcast "checkcast" Constant "object -> object" "Throws unless the object is null or of a type." CAST;
    0xc1 Instanceof "instanceof" Constant "object -> int" "Pushes 1 if the object is of a type, else 0." LINK;
    0xc2 Monitorenter "monitorenter" None "object ->" "Locks an object's monitor, waiting if need be." NULL;
    0xc3 Monitorexit "monitorexit" None "object ->" "Unlocks an object's monitor once." UNLOCK;
    0xc4 Wide "wide" Wide "->" "Gives the next load, store, iinc or ret two-byte operands.";
    0xc5 Multianewarray "multianewarray" ConstantAndDimensions "lengths -> array" "Allocates nested arrays." LINK_SIZE;
    0xc6 Ifnull "ifnull" Branch "reference ->" "Jumps if a reference is null.";
    0xc7 Ifnonnull "ifnonnull" Branch "reference ->" "Jumps if a reference is not null.";
    0xc8 GotoW "goto_w" FarBranch "->" "Jumps, with a four-byte distance.";
    0xc9 JsrW "jsr_w" FarBranch "-> address" "Jumps to a subroutine, with a four-byte distance.";
}
