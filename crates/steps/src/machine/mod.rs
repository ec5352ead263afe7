//! The registers of the interpreter, and how control passes from one step to the next.
//!
//! Everything here trusts lowered code, as the caller of [`run`] promises that it may: each step's words have the
//! layout of its form, each slot is inside the frame, and each value has the type that the verified bytecode gave it.

#[cfg(feature = "count-runs")]
pub(crate) mod counting;
pub(crate) mod exit;
pub(crate) mod memory;
pub(crate) mod operands;
pub(crate) mod places;
pub(crate) mod scalar;

use std::hint::cold_path;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use heap::Ref;
use runtime::{Class, Code, Fp, FrameHeader, Ip, Method, Root, Selector, Thread};

use exit::{Exit, Trap};
use operands::{ClassRef, Operands, Rooted, Slot, Word};
use places::Destination;
use scalar::{Accumulators, Scalar};

/// The function behind a step's first word. All the machine's registers are its arguments.
pub(crate) type Handler = extern "C" fn(ip: *const u32, fp: Fp, integer: u64, thread: &Thread, double: f64, float: f32);

/// The machine while a step runs. It exists only in registers.
#[derive(Clone, Copy)]
pub(crate) struct Machine<'t> {
    /// The first word of this step, and that of the one to run next.
    this: *const u32,
    next: *const u32,
    pub fp: Fp,
    pub accumulators: Accumulators,
    pub thread: &'t Thread,
}

/// What a step does, in one of its forms.
pub(crate) trait Effect: Sized + 'static {
    /// Acts on the operands. Then goes on to `N`, jumps, or exits.
    fn run<N: Next>(&'static self, machine: Machine);
}

/// What follows a step that falls through.
pub(crate) trait Next {
    fn go(machine: Machine);
}

/// Whatever step comes next, through its handler.
pub(crate) struct FallThrough;

/// The step `S`, known to come next, and then `N`. This is all there is to fusing steps.
pub(crate) struct Then<S, N>(PhantomData<(S, N)>);

impl Next for FallThrough {
    #[inline(always)]
    fn go(machine: Machine) {
        machine.dispatch(Exit::FellThrough)
    }
}

impl<S: Effect, N: Next> Next for Then<S, N> {
    #[inline(always)]
    fn go(machine: Machine) {
        let operands = machine.next.wrapping_add(1).cast::<S>();
        // SAFETY: the words after a handler's address have the layout of its step.
        let step = unsafe { &*operands };
        step.run::<N>(Machine { this: machine.next, next: operands.wrapping_add(1).cast(), ..machine })
    }
}

#[inline(never)]
pub(crate) extern "C" fn handler<N: Next>(
    ip: *const u32,
    fp: Fp,
    integer: u64,
    thread: &Thread,
    double: f64,
    float: f32,
) {
    N::go(Machine { this: ip, next: ip, fp, accumulators: Accumulators { integer, float, double }, thread })
}

/// A step with its types and the places of its operands decided, which has a handler of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    /// The step's first word. The executable is not position-independent, so an address fits.
    pub(crate) handler: u32,
    /// How many words follow it.
    pub(crate) operand_words: u32,
}

impl Form {
    #[inline(always)]
    pub(crate) fn of<S: Effect>() -> Self {
        let handler = address_of(handler::<Then<S, FallThrough>>);
        #[cfg(feature = "count-runs")]
        counting::name::<S>(handler);
        Self { handler, operand_words: (size_of::<S>() / size_of::<u32>()) as u32 }
    }
}

#[inline(always)]
pub(crate) fn address_of(handler: Handler) -> u32 {
    handler as usize as u32
}

/// What the machine keeps in its thread while no handler runs, besides the two pointers.
struct Saved {
    accumulators: Accumulators,
    exit: Exit,
}

#[inline(always)]
fn saved(thread: &Thread) -> *mut Saved {
    const { assert!(size_of::<Saved>() <= size_of::<runtime::Registers>()) };
    thread.registers.as_ptr().cast()
}

/// Runs steps, from where `thread` stands, until one exits. The first runs in the form `first`, if that is given,
/// whatever its first word says.
///
/// # Safety
/// The thread stands at a step of its top frame's code, and that code was lowered from verified bytecode.
#[inline(always)]
pub unsafe fn run(thread: &Thread, first: Option<Form>) -> Exit {
    let mut handler = first.map(|form| form.handler);
    loop {
        let (fp, ip) = thread.position();
        let ip = ip.0 as usize as *const u32;
        // SAFETY: any bits are accumulators, and only this thread uses its registers.
        let accumulators = unsafe { (*saved(thread)).accumulators };
        let machine = Machine { this: ip, next: ip, fp, accumulators, thread };
        machine.enter(handler.take().unwrap_or_else(|| machine.next_handler()));
        // SAFETY: each handler ends by saving an exit.
        let exit = match *unsafe { &(*saved(thread)).exit } {
            // The usual exits are read field by field: a load that is wider than the handler's store stalls.
            Exit::Native { result, next } => return Exit::Native { result, next },
            Exit::Routine { routine, result, next, declined } => {
                return Exit::Routine { routine, result, next, declined };
            }
            other => other,
        };
        if cfg!(tail_calls) || !matches!(exit, Exit::FellThrough | Exit::Jumped) {
            return exit;
        }
        #[cfg(feature = "count-runs")]
        counting::step(thread, machine.toward(thread.position().1).next_handler(), exit);
    }
}

/// Gives the next step the result of one that was finished outside the handlers.
#[inline]
pub fn set_accumulators(thread: &Thread, bits: u64) {
    let accumulators = Accumulators { integer: bits, float: Scalar::from_bits(bits), double: Scalar::from_bits(bits) };
    // SAFETY: only this thread uses its registers.
    unsafe { (*saved(thread)).accumulators = accumulators };
}

/// A step that only exits.
pub(crate) struct Stop<E>(PhantomData<E>);

/// The exit of a [`Stop`].
pub(crate) trait Reason: 'static {
    const EXIT: Exit;
}

impl<E: Reason> Effect for Stop<E> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(E::EXIT)
    }
}

macro_rules! reasons {
    ($($name:ident),*) => {$(
        pub(crate) struct $name;

        impl Reason for $name {
            const EXIT: Exit = Exit::$name;
        }
    )*};
}

reasons!(Halt, Resolve, Dropped);

/// What a frame that Rust code called returns to: like any return address, it follows the slot for the result.
pub fn halt() -> Ip {
    static WORDS: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
    if WORDS[1].load(Relaxed) == 0 {
        WORDS[1].store(Form::of::<Stop<Halt>>().handler, Relaxed);
    }
    Ip(u32::try_from(WORDS[1].as_ptr() as usize).expect("the executable is linked with -no-pie"))
}

/// Makes the step at `offset` exit with [`Exit::Dropped`] from now on.
pub fn make_exit(code: &Code, offset: u32) {
    code.words()[offset as usize].store(Form::of::<Stop<Dropped>>().handler, Release);
}

/// Writes the operands of `step`, except its slots, over the placeholder at `offset`. Then it gives that the handler
/// of `form`, if there is one: last, since other threads may be running the code.
pub fn quicken(code: &Code, offset: u32, step: &impl Operands, form: Option<Form>) {
    let (handler, operands) = code.words()[offset as usize..].split_first().expect("a placeholder is in its code");
    let mut operands = operands.iter();
    step.encode(&mut |word| {
        if let (Word::Constant(value), Some(operand)) = (word, operands.next()) {
            operand.store(value, Relaxed);
        }
    });
    if let Some(form) = form {
        let dropped = Form::of::<Stop<Dropped>>().handler;
        _ = handler.fetch_update(Release, Relaxed, |old| (old != dropped).then_some(form.handler));
    }
}

impl Machine<'_> {
    /// Quickening writes a step's operands first and its handler last, so this load orders the others.
    #[inline(always)]
    fn next_handler(self) -> u32 {
        // SAFETY: it is a word of the running code.
        unsafe { &*self.next.cast::<AtomicU32>() }.load(Acquire)
    }

    #[inline(always)]
    fn enter(self, handler: u32) {
        // SAFETY: a step's first word is the address of a handler.
        let handler = unsafe { std::mem::transmute::<usize, Handler>(handler as usize) };
        let Accumulators { integer, float, double } = self.accumulators;
        handler(self.next, self.fp, integer, self.thread, double, float)
    }

    #[inline(always)]
    fn dispatch(self, without_tail_calls: Exit) {
        if cfg!(tail_calls) {
            return self.enter(self.next_handler());
        }
        // SAFETY: only this thread uses its registers.
        unsafe { (*saved(self.thread)).accumulators = self.accumulators };
        Self { this: self.next, ..self }.save(without_tail_calls)
    }

    #[inline(always)]
    fn save(self, exit: Exit) {
        // SAFETY: the machine is in that frame at that step, and only this thread uses its registers.
        unsafe {
            self.thread.set_position(self.fp, Ip(self.this as usize as u32));
            (*saved(self.thread)).exit = exit;
        }
    }

    /// Stops the handlers. The accumulators are lost.
    #[inline(always)]
    pub(crate) fn exit(self, exit: Exit) {
        cold_path();
        self.save(exit)
    }

    /// Stops the handlers because a check has failed.
    #[inline(always)]
    pub(crate) fn trap(self, trap: Trap) {
        self.exit(Exit::Trap(trap))
    }

    /// Starts the step over as `S`, a slow path with the same layout, whose calls would cost this one its registers.
    #[inline(always)]
    pub(crate) fn slow_path<S: Effect>(self) {
        cold_path();
        Self { next: self.this, ..self }.enter(address_of(handler::<Then<S, FallThrough>>))
    }

    /// Where the step after this one starts.
    #[inline(always)]
    pub(crate) fn next(self) -> Ip {
        Ip(self.next as usize as u32)
    }

    /// The machine with another step to run next.
    #[inline(always)]
    pub(crate) fn toward(self, target: Ip) -> Self {
        Self { next: target.0 as usize as *const u32, ..self }
    }

    /// Runs the step at `target`, which ends any fused run.
    #[inline(always)]
    pub(crate) fn jump(self, target: Ip) {
        self.toward(target).dispatch(Exit::Jumped)
    }

    /// Gives the result to `destination` and the accumulator, and goes on.
    #[inline(always)]
    pub(crate) fn finish<N: Next>(mut self, destination: &impl Destination, value: impl Scalar) {
        destination.write(self, value.to_bits());
        value.accumulate(&mut self.accumulators);
        N::go(self)
    }

    #[inline(always)]
    pub(crate) fn get(self, slot: Slot) -> u64 {
        // SAFETY: the slot is inside the frame.
        unsafe { self.fp.get(slot.0) }
    }

    /// Reads a slot, and only its lower half for a value of 32 bits.
    #[inline(always)]
    pub(crate) fn read<T: Scalar>(self, slot: Slot) -> T {
        if size_of::<T>() == size_of::<u64>() {
            return T::from_bits(self.get(slot));
        }
        // SAFETY: the slot is inside the frame, and the processor is little-endian.
        T::from_bits(unsafe { (self.fp.above(slot.0).address() as *const u32).read() }.into())
    }

    #[inline(always)]
    pub(crate) fn set(self, slot: Slot, bits: u64) {
        // SAFETY: the slot is inside the frame.
        unsafe { self.fp.set(slot.0, bits) }
    }

    /// The machine in a new frame that starts at `start` of this one and returns to the next step.
    #[inline(always)]
    pub(crate) fn push_frame(self, start: Slot, entry: Ip, arguments: &[Slot]) -> Self {
        let callee = Self { fp: self.fp.above(start.0), ..self };
        for (local, &slot) in (0..).zip(arguments) {
            callee.set(Slot(local), self.get(slot));
        }
        // SAFETY: a frame below the stack's limit has room for any other above it.
        unsafe { callee.fp.set_header(FrameHeader { return_to: self.next(), entry, distance: start.0 }) };
        callee
    }

    /// The machine in the caller's frame, about to run the step after the call.
    #[inline(always)]
    pub(crate) fn pop_frame(self) -> Self {
        // SAFETY: a running frame has a header.
        let header = unsafe { self.fp.header() };
        Self { fp: self.fp.below(header.distance), ..self }.toward(header.return_to)
    }

    /// After [`Self::pop_frame`], the last operand of the call: the slot for its result.
    #[inline(always)]
    pub(crate) fn result_slot(self) -> Slot {
        // SAFETY: it is a word of the caller's code.
        Slot(unsafe { self.next.wrapping_sub(1).read() })
    }
}

/// Stops the compiler from turning the branch that leads here into a conditional move. The processor predicts a
/// branch, but has to wait for the address that a move gives.
#[inline(always)]
pub(crate) fn keep_branch() {
    // SAFETY: it does nothing.
    unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) };
}

/// The address of words that lie after the steps.
#[repr(transparent)]
pub(crate) struct Table(u32);

impl Table {
    /// The first `count` words, as `T`, which is what they were encoded from and is one word long.
    #[inline(always)]
    pub(crate) fn entries<T>(&self, count: u32) -> &'static [T] {
        // SAFETY: the step's count is that of its table.
        unsafe { std::slice::from_raw_parts(self.0 as usize as *const T, count as usize) }
    }

    /// The word at `index`, which is less than the count.
    #[inline(always)]
    pub(crate) fn entry<T: Copy>(&self, index: u32) -> T {
        // SAFETY: as above.
        unsafe { (self.0 as usize as *const T).add(index as usize).read() }
    }
}

// Code refers only to classes that stay loaded as long as it is used, and so to their members and roots.

impl ClassRef {
    #[inline(always)]
    pub(crate) fn get(self) -> &'static Class {
        // SAFETY: see above.
        unsafe { Class::at(self.0) }
    }
}

impl Rooted {
    #[inline(always)]
    pub(crate) fn get(self) -> Ref {
        // SAFETY: see above.
        unsafe { &*(self.0 as usize as *const Root) }.raw()
    }
}

#[inline(always)]
pub(crate) fn class_at(address: u32) -> &'static Class {
    ClassRef(address).get()
}

#[inline(always)]
pub(crate) fn method_at(address: u32) -> &'static Method {
    // SAFETY: see above.
    unsafe { Method::at(address) }
}

#[inline(always)]
pub(crate) fn selector_at(address: u32) -> &'static Selector {
    // SAFETY: see above.
    unsafe { Selector::at(address) }
}

#[inline(always)]
pub(crate) fn routine_at(address: u32) -> runtime::Routine {
    // SAFETY: only `Routine::new` encodes such a word, and the executable lies below 4 GiB.
    unsafe { std::mem::transmute::<usize, runtime::Routine>(address as usize) }
}
