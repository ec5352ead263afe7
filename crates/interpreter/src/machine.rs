//! The registers of the interpreter, and how control passes from one step to the next.
//!
//! The methods here trust lowered code: each step is followed by the operands that it reads, each slot is inside the
//! frame, and each value has the type that the verified bytecode gave it.

use std::hint::cold_path;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Acquire;

use heap::Ref;
use runtime::{Class, Fp, Ip, Method, Root, Thread};

/// Why the handlers have stopped. Unless said otherwise, the thread stands at the start of the step that stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[expect(clippy::enum_variant_names, reason = "`MonitorExit` is named after its instruction")]
pub(crate) enum Exit {
    /// Without tail calls: the dispatch loop is to run the next step.
    FellThrough,
    /// Likewise, after a branch, a call or a return.
    Jumped,
    /// The frame that Rust code called has returned.
    Halt,
    /// A frame has been pushed for the method in the accumulator, but has no code yet, or no room, or must poll.
    Enter,
    /// A jump backwards has found the frame past its limit, as when another thread wants a safepoint.
    Poll,
    /// The step's constant has not been resolved.
    Resolve,
    /// The receiver's class, in the accumulator's upper half, has not yet met the selector in its lower half.
    Select,
    /// The `MemberName` in the accumulator needs a selector.
    SelectMember,
    /// A counter has run out.
    Hot,
    NewInstance,
    /// `Object.<init>` is about to return, and its receiver is finalizable.
    RegisterFinalizer,
    /// An interface's `invokespecial` is next, on a receiver that may not implement it.
    CheckReceiver,
    NewArray,
    NewMultiArray,
    MonitorEnter,
    MonitorExit,
    /// The method is about to return, and its monitors need more than the fast path.
    Unlock,
    Native,
    /// `ret`, with the return address in the accumulator.
    Ret,
    /// `athrow`, with the exception in the accumulator.
    Throw,
    NullPointer,
    DivisionByZero,
    /// The accumulator has the length in its upper half and the index in its lower.
    IndexOutOfBounds,
    /// The accumulator has the object's class in its upper half and the wanted one in its lower.
    ClassCast,
    /// The accumulator has the class of the value.
    ArrayStore,
    /// An observed method has been entered.
    Entered,
    /// An observed instruction is next.
    Observe,
}

/// The function behind a step's first word. All the machine's registers are its arguments.
pub(crate) type Handler = extern "C" fn(ip: *const u32, fp: Fp, accumulator: u64, thread: &Thread, double: f64) -> Exit;

/// The machine while a step runs. It exists only in registers.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'t> {
    /// The step's first word.
    start: *const u32,
    /// The next word to read.
    cursor: *const u32,
    pub fp: Fp,
    /// The last result that was not a `double`. It is in its slot too; reading it here saves a load.
    pub accumulator: u64,
    /// The last `double` result, likewise.
    pub double: f64,
    pub thread: &'t Thread,
}

/// What an instruction does.
pub(crate) trait Step {
    /// Reads the operands in order and acts on them. Then goes on to `N`, jumps, or exits.
    fn run<N: Next>(machine: Machine) -> Exit;
}

/// What follows a step that falls through.
pub(crate) trait Next {
    fn go(machine: Machine) -> Exit;
}

/// Whatever step comes next, through its handler.
pub(crate) struct FallThrough;

/// The step `S`, known to come next, and then `N`. This is all there is to fusing steps.
pub(crate) struct Then<S, N>(PhantomData<(S, N)>);

impl Next for FallThrough {
    #[inline(always)]
    fn go(machine: Machine) -> Exit {
        machine.dispatch(Exit::FellThrough)
    }
}

impl<S: Step, N: Next> Next for Then<S, N> {
    #[inline(always)]
    fn go(machine: Machine) -> Exit {
        S::run::<N>(Machine { start: machine.cursor, cursor: machine.cursor.wrapping_add(1), ..machine })
    }
}

#[inline(never)]
pub(crate) extern "C" fn handler<N: Next>(
    ip: *const u32,
    fp: Fp,
    accumulator: u64,
    thread: &Thread,
    double: f64,
) -> Exit {
    N::go(Machine { start: ip, cursor: ip, fp, accumulator, double, thread })
}

/// A step's first word: the address of a handler. The executable is not position-independent, so that fits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Form(pub u32);

impl From<Handler> for Form {
    #[inline(always)]
    fn from(handler: Handler) -> Self {
        Self(handler as usize as u32)
    }
}

impl Form {
    /// The handler that runs one step.
    #[inline(always)]
    pub(crate) fn of<S: Step>() -> Self {
        let form = Self::from(handler::<Then<S, FallThrough>> as Handler);
        #[cfg(feature = "count-runs")]
        crate::fusion::counting::name::<S>(form);
        form
    }
}

impl<'t> Machine<'t> {
    /// The machine as `thread` left it, with the cursor on the step that it stands at.
    #[inline(always)]
    pub(crate) fn restore(thread: &'t Thread) -> Self {
        let (start, (accumulator, double)) = (thread.ip.get().0 as usize as *const u32, thread.accumulators.get());
        Self { start, cursor: start, fp: thread.fp.get(), accumulator, double, thread }
    }

    /// Runs steps until one exits. The first is run by `form`, if that is given, whatever its first word says.
    #[inline(always)]
    pub(crate) fn run(thread: &Thread, form: Option<Form>) -> Exit {
        let machine = Machine::restore(thread);
        let mut exit = machine.enter(form.unwrap_or_else(|| machine.form_at_cursor()));
        while !cfg!(tail_calls) && matches!(exit, Exit::FellThrough | Exit::Jumped) {
            let machine = Machine::restore(thread);
            #[cfg(feature = "count-runs")]
            crate::fusion::counting::step(machine, machine.form_at_cursor(), exit == Exit::FellThrough);
            exit = machine.enter(machine.form_at_cursor());
        }
        exit
    }

    /// Quickening writes a step's operands first and its handler last, so this load orders the others.
    #[inline(always)]
    fn form_at_cursor(self) -> Form {
        Form(self.cell(0).load(Acquire))
    }

    #[inline(always)]
    fn enter(self, form: Form) -> Exit {
        // SAFETY: a form is the address of a handler.
        let handler = unsafe { std::mem::transmute::<usize, Handler>(form.0 as usize) };
        handler(self.cursor, self.fp, self.accumulator, self.thread, self.double)
    }

    #[inline(always)]
    fn save(self, exit: Exit) -> Exit {
        self.thread.ip.set(Ip(self.start as usize as u32));
        self.thread.fp.set(self.fp);
        self.thread.accumulators.set((self.accumulator, self.double));
        exit
    }

    #[inline(always)]
    fn dispatch(self, without_tail_calls: Exit) -> Exit {
        if cfg!(tail_calls) {
            self.enter(self.form_at_cursor())
        } else {
            Self { start: self.cursor, ..self }.save(without_tail_calls)
        }
    }

    /// Runs the step at the cursor, which ends any fused run.
    #[inline(always)]
    pub(crate) fn jump(self) -> Exit {
        self.dispatch(Exit::Jumped)
    }

    /// Leaves to the driver.
    #[inline(always)]
    pub(crate) fn exit(self, exit: Exit) -> Exit {
        cold_path();
        self.save(exit)
    }

    /// Leaves to the driver, with two words of detail.
    #[inline(always)]
    pub(crate) fn exit_with(self, exit: Exit, upper: u32, lower: u32) -> Exit {
        Self { accumulator: u64::from(upper) << 32 | u64::from(lower), ..self }.exit(exit)
    }

    /// Starts the step over as `S`, a thorough twin whose calls would cost the quick one its registers.
    #[inline(always)]
    pub(crate) fn restart_as<S: Step>(self) -> Exit {
        cold_path();
        handler::<Then<S, FallThrough>>(self.start, self.fp, self.accumulator, self.thread, self.double)
    }

    /// The word so many after the cursor, which other threads may write.
    #[inline(always)]
    pub(crate) fn cell(self, distance: usize) -> &'static AtomicU32 {
        // SAFETY: it is a word of the running code.
        unsafe { &*self.cursor.wrapping_add(distance).cast() }
    }

    /// The word so many after the cursor.
    #[inline(always)]
    pub(crate) fn peek(self, distance: isize) -> u32 {
        // SAFETY: it is a word of the running code.
        unsafe { self.cursor.wrapping_offset(distance).read() }
    }

    /// Reads the next word.
    #[inline(always)]
    pub(crate) fn word(&mut self) -> u32 {
        self.skip(1);
        self.peek(-1)
    }

    /// Reads the next two words.
    #[inline(always)]
    pub(crate) fn double_word(&mut self) -> u64 {
        self.skip(2);
        // SAFETY: they are words of the running code.
        unsafe { self.cursor.wrapping_sub(2).cast::<u64>().read_unaligned() }
    }

    /// Reads `N` small offsets, four to a word.
    #[inline(always)]
    pub(crate) fn offsets<const N: usize>(&mut self) -> &'static [u8; N] {
        // SAFETY: the words have at least that many bytes.
        unsafe { &*self.words(N.div_ceil(4)).as_ptr().cast() }
    }

    /// Reads the next `count` words.
    #[inline(always)]
    pub(crate) fn words(&mut self, count: usize) -> &'static [u32] {
        self.skip(count);
        // SAFETY: they are words of the running code.
        unsafe {
            let first = self.cursor.wrapping_sub(count);
            std::hint::assert_unchecked(!first.is_null());
            std::slice::from_raw_parts(first, count)
        }
    }

    #[inline(always)]
    pub(crate) fn skip(&mut self, words: usize) {
        self.cursor = self.cursor.wrapping_add(words);
    }

    /// Reads the next word as a class.
    #[inline(always)]
    pub(crate) fn class(&mut self) -> &'static Class {
        // SAFETY: code refers only to classes that outlive its own.
        unsafe { Class::at(self.word()) }
    }

    /// The method that an operand word stands for.
    #[inline(always)]
    pub(crate) fn method(word: u32) -> &'static Method {
        // SAFETY: as for classes.
        unsafe { Method::at(word) }
    }

    /// Reads the next word as a root, and that root.
    #[inline(always)]
    pub(crate) fn root(&mut self) -> Ref {
        // SAFETY: as for classes.
        unsafe { &*(self.word() as usize as *const Root) }.raw()
    }

    /// Reads an operand.
    #[inline(always)]
    pub(crate) fn read<T: Scalar, S: Source>(&mut self) -> T {
        S::read(self)
    }

    /// Writes the result to the slot that the next word names, and to the accumulator.
    #[inline(always)]
    pub(crate) fn write<T: Scalar>(&mut self, value: T) {
        let slot = self.word();
        self.fp.set(slot, value.to_bits());
        value.accumulate(self);
    }

    /// Writes the result, and goes on.
    #[inline(always)]
    pub(crate) fn finish<N: Next>(mut self, value: impl Scalar) -> Exit {
        self.write(value);
        N::go(self)
    }

    /// Where the cursor is.
    #[inline(always)]
    pub(crate) fn position(self) -> Ip {
        Ip(self.cursor as usize as u32)
    }

    /// The machine with its cursor on another step.
    #[inline(always)]
    pub(crate) fn at(self, ip: Ip) -> Self {
        Self { cursor: ip.0 as usize as *const u32, ..self }
    }

    /// The machine with its cursor on a branch target, which is given in bytes from the start of this step.
    #[inline(always)]
    pub(crate) fn toward(self, target: u32) -> Self {
        Self { cursor: self.start.wrapping_byte_offset(target as i32 as isize), ..self }
    }

    /// Reads a branch target, and goes there if `taken`.
    #[inline(always)]
    pub(crate) fn branch<N: Next>(mut self, taken: bool) -> Exit {
        if taken {
            keep_branch();
            return self.toward(self.peek(0)).jump();
        }
        self.skip(1);
        N::go(self)
    }
}

/// Stops the compiler from turning the branch that leads here into a conditional move. The processor predicts a
/// branch, but has to wait for the address that a move gives.
#[inline(always)]
pub(crate) fn keep_branch() {
    // SAFETY: it does nothing.
    unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) };
}

/// A value that a slot can hold. Narrower types are zero-extended.
pub(crate) trait Scalar: Copy {
    const IS_WIDE: bool = size_of::<Self>() == 8;

    fn from_bits(bits: u64) -> Self;

    fn to_bits(self) -> u64;

    #[inline(always)]
    fn accumulated(machine: &Machine) -> Self {
        Self::from_bits(machine.accumulator)
    }

    #[inline(always)]
    fn accumulate(self, machine: &mut Machine) {
        machine.accumulator = self.to_bits();
    }
}

macro_rules! scalars {
    ($($type:ty: $from:expr, $to:expr;)*) => {$(
        impl Scalar for $type {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

scalars! {
    i32: |bits| bits as i32, |value| u64::from(value as u32);
    i64: |bits| bits as i64, |value| value as u64;
    f32: |bits| f32::from_bits(bits as u32), |value: f32| u64::from(value.to_bits());
    bool: |bits| bits as u32 != 0, u64::from;
    Ref: |bits| Ref::from_bits(bits as u32), |value: Ref| u64::from(value.bits());
}

impl Scalar for f64 {
    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        f64::from_bits(bits)
    }

    #[inline(always)]
    fn to_bits(self) -> u64 {
        f64::to_bits(self)
    }

    #[inline(always)]
    fn accumulated(machine: &Machine) -> Self {
        machine.double
    }

    #[inline(always)]
    fn accumulate(self, machine: &mut Machine) {
        machine.double = self;
    }
}

/// Where a step finds an operand.
pub(crate) trait Source {
    fn read<T: Scalar>(machine: &mut Machine) -> T;
}

/// In the slot that the next word names.
pub(crate) struct Slot;

/// In the accumulator. It takes no word.
pub(crate) struct Acc;

/// In the next word, or the next two for a `long` or a `double`.
pub(crate) struct Imm;

impl Source for Slot {
    #[inline(always)]
    fn read<T: Scalar>(machine: &mut Machine) -> T {
        let slot = machine.word();
        T::from_bits(machine.fp.get(slot))
    }
}

impl Source for Acc {
    #[inline(always)]
    fn read<T: Scalar>(machine: &mut Machine) -> T {
        T::accumulated(machine)
    }
}

impl Source for Imm {
    #[inline(always)]
    fn read<T: Scalar>(machine: &mut Machine) -> T {
        T::from_bits(if T::IS_WIDE { machine.double_word() } else { machine.word().into() })
    }
}
