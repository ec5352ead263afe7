//! Why the handlers stop.

use std::sync::atomic::AtomicU32;

use classfile::Bci;
use heap::Ref;
use runtime::{Class, Ip, Method, Selector};

use super::operands::Slot;

/// What the handlers ask of their caller. The thread stands at the start of the step that stopped, unless said
/// otherwise. Where there is a `next`, the caller finishes the step and goes on there.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Exit {
    /// Only inside the dispatch loop: the next step is to run.
    FellThrough,
    /// Likewise, after a branch, a call or a return.
    Jumped,
    /// The frame that Rust code called has returned.
    Halt,
    /// A frame has been pushed for this method, but has no code yet, or no room, or must poll.
    Enter(&'static Method),
    /// A loop has found its frame past the limit, as when another thread wants a safepoint.
    Poll { next: Ip },
    /// The step's constant has not been resolved.
    Resolve,
    /// The receiver's class has not yet met this selector. The call is then made again.
    Select(&'static Class, &'static Selector),
    /// This `MemberName`, of this method, needs a selector. The call is then made again.
    SelectMember(Ref, &'static Method),
    /// A counter has run out.
    CountedDown { counter: &'static AtomicU32, next: Ip },
    /// The allocation buffer has no room for an instance.
    NewInstance { class: &'static Class, result: Slot, next: Ip },
    /// It has no room for an array, or the length is negative.
    NewArray { class: &'static Class, length: i32, result: Slot, next: Ip },
    /// `multianewarray`, with the slots of its lengths.
    NewMultiArray { class: &'static Class, lengths: &'static [Slot], result: Slot, next: Ip },
    /// A constructed object has to be finalized some day.
    RegisterFinalizer { object: Ref, next: Ip },
    /// Entering the monitor takes waiting or searching.
    MonitorEnter { object: Ref, next: Ip },
    /// Exiting it takes waking or searching. For null it is the monitor that the frame entered last.
    MonitorExit { object: Ref, next: Ip },
    /// The method is about to return, and its monitors need more than the fast path.
    Unlock { next: Ip },
    /// The frame's method is native.
    Native { result: Slot, next: Ip },
    /// The frame's method has a routine, which goes on at `declined` if it leaves the work to the bytecode.
    Routine { routine: runtime::Routine, result: Slot, next: Ip, declined: Ip },
    /// `ret`, to this bytecode.
    Ret(Bci),
    /// `athrow`.
    Throw(Ref),
    /// One of the step's checks has failed, before it changed anything.
    Trap(Trap),
    /// Hot code has come to something that had never run.
    Unexplored,
    /// One of its guards has failed.
    Leave,
    /// It is to be left only for the sake of a test.
    StressLeave,
    /// The code has been dropped.
    Dropped,
    /// An observed method has been entered.
    Entered { next: Ip },
    /// An observed instruction is next.
    Observe { next: Ip },
}

/// A run-time exception that an instruction throws itself.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the variants are named after their exceptions")]
pub enum Trap {
    NullPointer,
    DivisionByZero,
    IndexOutOfBounds {
        index: i32,
        length: u32,
    },
    ClassCast {
        actual: &'static Class,
        wanted: &'static Class,
    },
    ArrayStore {
        actual: &'static Class,
    },
    /// The receiver of `invokespecial` in an interface does not implement that.
    WrongReceiver {
        actual: &'static Class,
        interface: &'static Class,
    },
}
