//! The C calling convention of x86-64 Linux (the System V ABI).
//!
//! The first six integers and pointers go in registers, as do the first eight floating-point values. The rest go on
//! the stack, in order.

use std::mem::{MaybeUninit, transmute};

const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;
const REGISTERS: usize = INTEGER_REGISTERS + FLOAT_REGISTERS;

/// A value of any scalar type, as a result or a last argument.
///
/// It travels in one register of each kind, and C code uses the one for the type that it declared. That lets one
/// function serve as both `GetIntField` and `GetDoubleField`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scalar {
    /// The integer register.
    pub integer: u64,
    /// The floating-point register.
    pub float: f64,
}

impl Scalar {
    /// With the same bits in both.
    pub const fn new(bits: u64) -> Self {
        Self { integer: bits, float: f64::from_bits(bits) }
    }
}

/// The kind of register that an argument travels in, while there is one left.
#[derive(Clone, Copy)]
pub enum Register {
    /// For an integer or a pointer.
    Integer,
    /// For a `float` or a `double`.
    Float,
}

/// Gives each parameter of a C function its place in [`Arguments`].
#[derive(Default)]
pub struct Places {
    integers: usize,
    floats: usize,
    /// How many words are on the stack.
    pub stack: usize,
}

impl Places {
    /// The place of the next parameter.
    pub fn next(&mut self, register: Register) -> usize {
        let (used, first) = match register {
            Register::Float if self.floats < FLOAT_REGISTERS => (&mut self.floats, INTEGER_REGISTERS),
            Register::Integer if self.integers < INTEGER_REGISTERS => (&mut self.integers, 0),
            _ => (&mut self.stack, REGISTERS),
        };
        *used += 1;
        first + *used - 1
    }
}

type Word = MaybeUninit<u64>;

/// A structure this large is passed by copying it to the stack, just where separate arguments would be.
#[derive(Clone, Copy)]
#[repr(C)]
struct OnStack<const WORDS: usize>([Word; WORDS]);

/// The arguments of a call that has at most `STACK` words on the stack.
pub struct Arguments<const STACK: usize> {
    registers: [Word; REGISTERS],
    stack: OnStack<STACK>,
}

impl<const STACK: usize> Default for Arguments<STACK> {
    #[inline]
    fn default() -> Self {
        Self { registers: [Word::uninit(); REGISTERS], stack: OnStack([Word::uninit(); STACK]) }
    }
}

impl<const STACK: usize> Arguments<STACK> {
    /// Sets the argument at one of the [`Places`].
    #[inline]
    pub fn set(&mut self, place: usize, bits: u64) {
        match place.checked_sub(REGISTERS) {
            None => self.registers[place] = Word::new(bits),
            Some(word) => self.stack.0[word] = Word::new(bits),
        }
    }

    /// Calls a C function, which ignores the registers and words that it has no parameter for.
    ///
    /// # Safety
    /// `function` is the address of a C function, and each of its parameters has been set.
    #[inline]
    pub unsafe fn call(&self, function: usize) -> Scalar {
        type I = Word;
        type F = MaybeUninit<f64>;
        type Function<Stack> = unsafe extern "C" fn(I, I, I, I, I, I, F, F, F, F, F, F, F, F, Stack) -> Scalar;
        let [a, b, c, d, e, f, floats @ ..] = self.registers;
        // SAFETY: the caller's promise. The caller of a C function removes its stack arguments, so extra ones are fine.
        unsafe {
            let [s, t, u, v, w, x, y, z] = transmute::<[I; FLOAT_REGISTERS], [F; FLOAT_REGISTERS]>(floats);
            transmute::<usize, Function<OnStack<STACK>>>(function)(a, b, c, d, e, f, s, t, u, v, w, x, y, z, self.stack)
        }
    }
}

/// What a `va_list` points at.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    integer_offset: u32,
    float_offset: u32,
    stack: *const u64,
    /// Eight bytes for each integer register, then sixteen for each floating-point one.
    registers: *const u64,
}

impl VaList {
    /// `va_arg`, as the bits of an integer, a pointer or a `double`.
    ///
    /// # Safety
    /// The list has another argument, of that kind.
    pub unsafe fn next(&mut self, register: Register) -> u64 {
        let integers_end = 8 * INTEGER_REGISTERS as u32;
        let (offset, size, end) = match register {
            Register::Float => (&mut self.float_offset, 16, integers_end + 16 * FLOAT_REGISTERS as u32),
            Register::Integer => (&mut self.integer_offset, 8, integers_end),
        };
        let word = if *offset < end {
            self.registers.wrapping_byte_add(std::mem::replace(offset, *offset + size) as usize)
        } else {
            self.stack = self.stack.wrapping_add(1);
            self.stack.wrapping_sub(1)
        };
        // SAFETY: the caller's promise.
        unsafe { word.read() }
    }
}

/// The body of a naked variadic function, since Rust cannot define those. It gathers what follows its `$fixed`
/// pointer parameters into a `va_list`, and runs `$call` with the list as one more argument.
#[macro_export]
#[doc(hidden)]
macro_rules! pass_va_list {
    ($fixed:expr, $call:literal, $($operands:tt)*) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            "sub rsp, 216",
            ".cfi_adjust_cfa_offset 216",
            "mov [rsp + 48], rdx; mov [rsp + 56], rcx; mov [rsp + 64], r8; mov [rsp + 72], r9",
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movaps [rsp + 80 + 16 * \\n], xmm\\n; .endr",
            "mov dword ptr [rsp], 8 * {fixed}; mov dword ptr [rsp + 4], 48",
            "lea rax, [rsp + 224]; mov [rsp + 8], rax",
            "lea rax, [rsp + 32]; mov [rsp + 16], rax",
            ".if {fixed} == 2; mov rdx, rsp; .elseif {fixed} == 3; mov rcx, rsp; .else; mov r8, rsp; .endif",
            $call,
            "add rsp, 216",
            ".cfi_adjust_cfa_offset -216",
            "ret",
            ".cfi_endproc",
            fixed = const $fixed,
            $($operands)*
        )
    };
}

/// A variadic function with `FIXED` parameters, for a table of functions. It calls the one at `SLOT` with a `va_list`.
///
/// # Safety
/// Only C calls it, and its first argument points at a pointer to the table.
#[unsafe(naked)]
pub unsafe extern "C" fn variadic<const FIXED: usize, const SLOT: usize>() {
    pass_va_list!(FIXED, "mov rax, [rdi]; call [rax + 8 * {slot}]", slot = const SLOT)
}

/// The body of a naked variadic function that calls `$target`, a function that takes a `va_list`.
#[macro_export]
macro_rules! variadic_form_of {
    ($target:path, after $fixed:literal) => {
        $crate::pass_va_list!($fixed, "call {target}", target = sym $target)
    };
}
