//! What cold code counts, in its own words, so that hot code can be made for what really happens. Threads that race may
//! lose counts.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::machine::memory::Live;
use crate::machine::operands::Word;
use crate::machine::places::Source;
use crate::machine::{Effect, Machine, Next};
use crate::{Exit, Operands, Slot};

/// Words that the running code changes.
#[repr(transparent)]
pub struct Counters<const COUNT: usize>(pub(super) [AtomicU32; COUNT]);

impl<const COUNT: usize> Counters<COUNT> {
    /// Counters with these first values.
    pub fn starting_at(values: [u32; COUNT]) -> Self {
        Self(values.map(AtomicU32::new))
    }

    fn values(&self) -> [u32; COUNT] {
        self.0.each_ref().map(|counter| counter.load(Relaxed))
    }
}

impl<const COUNT: usize> Default for Counters<COUNT> {
    fn default() -> Self {
        Self::starting_at([0; COUNT])
    }
}

impl<const COUNT: usize> Clone for Counters<COUNT> {
    fn clone(&self) -> Self {
        Self::starting_at(self.values())
    }
}

impl<const COUNT: usize> PartialEq for Counters<COUNT> {
    fn eq(&self, other: &Self) -> bool {
        self.values() == other.values()
    }
}

impl<const COUNT: usize> Operands for Counters<COUNT> {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        self.values().into_iter().map(Word::Counter).for_each(out);
    }

    fn print(&self, _: &mut String) {}
}

#[inline(always)]
fn increment(counter: &AtomicU32) {
    counter.store(counter.load(Relaxed).saturating_add(1), Relaxed);
}

step! {
    /// The start of a method or of a loop in cold code. It counts down to when hot code is wanted, and the thread may
    /// be asked to stop here.
    Count { remaining: Counters<1> }
}

impl Effect for Count {
    #[inline(always)]
    fn run<N: Next>(&'static self, machine: Machine) {
        if machine.thread.must_poll(machine.fp) {
            return machine.exit(Exit::Poll { next: machine.next() });
        }
        let [remaining] = &self.remaining.0;
        let Some(less) = remaining.load(Relaxed).checked_sub(1) else {
            return machine.exit(Exit::CountedDown { counter: remaining, next: machine.next() });
        };
        remaining.store(less, Relaxed);
        N::go(machine)
    }
}

step! {
    /// Counts the arrivals at a case of a switch, or at an exception handler.
    Tally { arrivals: Counters<1> }
}

impl Effect for Tally {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        increment(&self.arrivals.0[0]);
        N::go(machine)
    }
}

/// How often a branch has gone each way.
#[derive(Clone, Copy)]
pub struct BranchCounts<'a>(pub &'a [AtomicU32; 2]);

impl BranchCounts<'_> {
    #[inline(always)]
    pub(super) fn add(self, is_taken: bool) {
        increment(&self.0[usize::from(is_taken)]);
    }

    /// How often it fell through.
    pub fn not_taken(self) -> u32 {
        self.0[0].load(Relaxed)
    }

    /// How often it jumped.
    pub fn taken(self) -> u32 {
        self.0[1].load(Relaxed)
    }
}

/// The classes of a call's receivers: the addresses of the first three, and then a byte for the share of each of them
/// and one for all others.
#[derive(Clone, Copy)]
pub struct Receivers<'a>(pub &'a [AtomicU32; 4]);

impl Receivers<'_> {
    const OTHERS: usize = 3;

    #[inline(always)]
    fn add(self, class: u32) {
        let [classes @ .., shares] = self.0;
        let is_its_place = |known: &AtomicU32| known.load(Relaxed) == class || known.load(Relaxed) == 0;
        let place = classes.iter().position(is_its_place).unwrap_or(Self::OTHERS);
        if let Some(known) = classes.get(place) {
            known.store(class, Relaxed);
        }
        let mut bytes = shares.load(Relaxed) + (1 << (8 * place));
        // Before a byte overflows, all are halved. Rounding up keeps a class that was seen from being forgotten.
        if bytes & 0x8080_8080 != 0 {
            bytes -= bytes >> 1 & 0x7f7f_7f7f;
        }
        shares.store(bytes, Relaxed);
    }

    /// The address that each noted class had, with its share. The class may have been unloaded since.
    pub fn noted(self) -> impl Iterator<Item = (u32, u32)> {
        let [classes @ .., shares] = self.0.each_ref().map(|word| word.load(Relaxed));
        classes.into_iter().zip(shares.to_le_bytes().map(u32::from)).filter(|&(_, share)| share > 0)
    }

    /// The sum of all shares, which is zero if the call has never had a receiver.
    pub fn total(self) -> u32 {
        self.0[Self::OTHERS].load(Relaxed).to_le_bytes().into_iter().map(u32::from).sum()
    }
}

step! {
    /// Keeps the [`Receivers`] of the call after it.
    NoteReceiver { receiver: Slot, classes: Counters<4> }
}

impl Effect for NoteReceiver {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        if let Some(receiver) = Live::new(self.receiver.read(machine)) {
            Receivers(&self.classes.0).add(receiver.class().address());
        }
        N::go(machine)
    }
}

one_form!(Count, Tally, NoteReceiver);
