//! Branches, switches, and the steps that count and observe.

use std::cmp::Ordering;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use heap::Ref;

use super::arithmetic::Ordered;
use crate::machine::{Exit, Slot, Source, keep_branch};

// A condition is the set of outcomes of a comparison for which the branch is taken.
pub(crate) const LESS: u8 = 1;
pub(crate) const EQUAL: u8 = 2;
pub(crate) const GREATER: u8 = 4;
pub(crate) const UNORDERED: u8 = 8;

#[inline(always)]
pub(crate) fn holds<T: PartialOrd>(condition: u8, left: T, right: T) -> bool {
    let if_unordered = condition & UNORDERED != 0;
    let ordered = if if_unordered { !condition } else { condition };
    if_unordered
        != match ordered & (LESS | EQUAL | GREATER) {
            1 => left < right,
            2 => left == right,
            3 => left <= right,
            4 => left > right,
            5 => left != right,
            _ => left >= right,
        }
}

step! {
    /// Every `if`, with the `lcmp`, `fcmp` or `dcmp` before it. References compare as ints: left, right, target.
    If<[CONDITION: u8] T: Ordered, A: Source, B: Source> |machine, N| {
        let taken = holds(CONDITION, machine.read::<T, A>(), machine.read::<T, B>());
        machine.branch::<N>(taken)
    }
}

step! {
    /// `goto` forwards: target. A fused run goes on at the target.
    Goto |machine, N| { N::go(machine.toward(machine.peek(0))) }
}

step! {
    /// `goto` backwards, where the thread may be asked to stop: target.
    Loop |machine, N| {
        if machine.thread.must_poll(machine.fp) {
            return machine.exit(Exit::Poll);
        }
        N::go(machine.toward(machine.peek(0)))
    }
}

step! {
    /// `tableswitch`: key, lowest key, count, that many targets, default target.
    TableSwitch<A: Source> |machine, _N| {
        let index = (machine.read::<i32, A>() as u32).wrapping_sub(machine.word());
        let count = machine.word();
        machine.toward(machine.peek(index.min(count) as isize)).jump()
    }
}

step! {
    /// `lookupswitch`: key, count, that many sorted keys, as many targets, default target.
    LookupSwitch<A: Source> |machine, _N| {
        let key = machine.read::<i32, A>();
        let count = machine.word() as usize;
        let keys = machine.words(count);
        // The search branches where the library's would not: a predicted branch lets the next step start early.
        let mut left = 0..count;
        while !left.is_empty() {
            let middle = (left.start + left.end) / 2;
            // SAFETY: `left` only shrinks.
            match key.cmp(&(unsafe { *keys.get_unchecked(middle) } as i32)) {
                Ordering::Equal => return machine.toward(machine.peek(middle as isize)).jump(),
                Ordering::Less => left.end = middle,
                Ordering::Greater => {
                    keep_branch();
                    left.start = middle + 1;
                }
            }
        }
        machine.toward(machine.peek(count as isize)).jump()
    }
}

step! {
    /// `ret`: the slot of the return address, which is a bytecode index.
    Ret |machine, _N| {
        let address = machine.read::<i32, Slot>();
        machine.exit_with(Exit::Ret, 0, address as u32)
    }
}

step! {
    /// `athrow`: exception.
    Throw<A: Source> |machine, _N| {
        let exception = non_null!(machine, machine.read::<_, A>());
        machine.exit_with(Exit::Throw, 0, exception.bits())
    }
}

step! {
    /// Leaves everything to the driver, which reads the operands that go with the reason.
    Slow<[REASON: u8]> |machine, _N| {
        // SAFETY: `slow!` makes the constant from an `Exit`.
        machine.exit(unsafe { std::mem::transmute::<u8, Exit>(REASON) })
    }
}

/// The form of a [`Slow`] step.
macro_rules! slow {
    ($exit:ident) => {
        $crate::machine::Form::of::<$crate::steps::control::Slow<{ $crate::machine::Exit::$exit as u8 }>>()
    };
}
pub(crate) use slow;

step! {
    /// Counts down how often it is passed before the method is lowered anew: counter. Racing threads may lose counts.
    Count |machine, N| {
        let Some(left) = machine.cell(0).load(Relaxed).checked_sub(1) else { return machine.exit(Exit::Hot) };
        machine.cell(0).store(left, Relaxed);
        machine.skip(1);
        N::go(machine)
    }
}

/// What a receiver profile holds once it has seen two classes. Before the first it holds zero.
pub(crate) const MANY_CLASSES: u32 = 1;

step! {
    /// Notes the class of a receiver: its slot, and the profile itself or, if `ELSEWHERE`, the profile's address.
    Profile<[ELSEWHERE: bool]> |machine, N| {
        let receiver = machine.read::<Ref, Slot>();
        // SAFETY: the address is that of a word in the method's cold code, which lasts as long as this code.
        let profile = if ELSEWHERE { unsafe { &*(machine.peek(0) as usize as *const AtomicU32) } } else { machine.cell(0) };
        let seen = profile.load(Relaxed);
        if !receiver.is_null() && seen != MANY_CLASSES && seen != receiver.layout_address() {
            profile.store(if seen == 0 { receiver.layout_address() } else { MANY_CLASSES }, Relaxed);
        }
        machine.skip(1);
        N::go(machine)
    }
}
