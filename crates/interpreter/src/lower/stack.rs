//! The symbolic operand stack, and the instructions that only move values: loads, stores, constants, `dup` and `pop`.

use classfile::{Instruction, Kind, Operator, Shuffle};
use runtime::{Site, Value};

use super::Lowering;
use crate::forms::{self, Operand};

/// Only so many entries can be left unwritten, as a [`Site`] has a bit for each.
const LAZY_ENTRIES: usize = u64::BITS as usize;

/// What a frame needs beyond `max_stack`: for an appendix, a native's result, or a value on its way through `swap`.
pub(super) const SPARE_SLOTS: u32 = 2;

/// What the bytecode has in a slot.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Entry {
    /// A value that is really there.
    Written,
    /// The value that is in this lower slot. It is written out before that slot changes.
    CopyOf(u32),
    /// These bits, and whether they are a `long` or a `double`.
    Constant(u64, bool),
    /// Nothing: it is the second slot of a `long` or a `double`.
    Half,
}

/// Where a step accepts an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accepts {
    Anywhere,
    NoConstant,
    /// A step that the driver may start over cannot rely on the accumulator.
    SlotOnly,
}

impl Lowering {
    /// The first free slot.
    pub(super) fn top(&self) -> u32 {
        self.own_locals + self.entries.len() as u32
    }

    pub(super) fn entry(&self, slot: u32) -> Entry {
        slot.checked_sub(self.own_locals).map_or(Entry::Written, |index| self.entries[index as usize])
    }

    pub(super) fn set_entry(&mut self, slot: u32, entry: Entry) {
        self.entries[(slot - self.own_locals) as usize] = entry;
    }

    /// The entry for another slot that is to have the same value as this one.
    pub(super) fn copy_of(&self, slot: u32) -> Entry {
        match self.entry(slot) {
            Entry::Written => Entry::CopyOf(slot),
            lazy => lazy,
        }
    }

    /// The value that starts `depth` slots below [`Self::top`], if it is a constant.
    pub(super) fn constant_at(&self, depth: usize) -> Option<u64> {
        if let Entry::Constant(bits, _) = self.entry(self.top() - depth as u32) { Some(bits) } else { None }
    }

    pub(super) fn push_entry(&mut self, entry: Entry) {
        self.entries.push(entry);
        if self.entries.len() > LAZY_ENTRIES {
            self.write_out(self.top() - 1);
            self.set_entry(self.top() - 1, Entry::Written);
        }
    }

    pub(super) fn push(&mut self, kind: Kind, entry: Entry) {
        self.push_entry(entry);
        if kind.slots() == 2 {
            self.push_entry(Entry::Half);
        }
    }

    pub(super) fn push_constant(&mut self, kind: Kind, bits: u64) {
        self.push(kind, Entry::Constant(bits, kind.slots() == 2));
    }

    /// Pushes a primitive.
    pub(super) fn push_value(&mut self, value: Value) {
        self.push_constant(if value.slots() == 2 { Kind::Long } else { Kind::Int }, value.bits());
    }

    /// Ends a step with its destination, which is pushed.
    pub(super) fn push_result(&mut self, kind: Kind) {
        self.out.destination(kind, self.top());
        self.push(kind, Entry::Written);
    }

    pub(super) fn pop(&mut self, slots: usize) {
        self.entries.truncate(self.entries.len() - slots);
    }

    /// Leaves `depth` entries, as at a label, where every operand of this activation is written.
    pub(super) fn reset_to(&mut self, depth: u32) {
        self.entries.resize(depth as usize, Entry::Written);
        let own = (self.at.stack_base - self.own_locals) as usize;
        self.entries.iter_mut().take(LAZY_ENTRIES).skip(own).for_each(|entry| *entry = Entry::Written);
    }

    /// Emits what puts the value of slot `from` into slot `to`. The last step is always one that writes `to`.
    pub(super) fn emit_move(&mut self, kind: Kind, from: u32, to: u32) {
        let (kind, value) = match self.operand(kind, from, true) {
            Operand::Imm(bits, is_wide) if kind != Kind::Double => {
                (if is_wide { Kind::Long } else { Kind::Int }, Operand::Imm(bits, is_wide))
            }
            // All 64 bits are copied, so one handler serves every kind.
            value => (if kind == Kind::Double { kind } else { Kind::Long }, value),
        };
        self.out.step(forms::move_value(kind, value), &[], &[value]);
        self.out.destination(kind, to);
    }

    /// Moves the top value, which the bytecode then drops, to `slot`.
    pub(super) fn move_top_to(&mut self, kind: Kind, slot: u32) {
        let from = self.top() - kind.slots() as u32;
        let was_just_made = self.out.last_destination() == Some(from) && self.out.is_accumulated(kind, from);
        if self.entry(from) == Entry::Written && was_just_made {
            self.out.retarget(slot);
        } else {
            self.emit_move(kind, from, slot);
        }
    }

    /// Makes a slot really hold its value.
    pub(super) fn write_out(&mut self, slot: u32) {
        if let Entry::CopyOf(_) | Entry::Constant(..) = self.entry(slot) {
            self.emit_move(Kind::Long, slot, slot);
            self.set_entry(slot, Entry::Written);
        }
    }

    /// The slots from `first` up to `end` whose entries can be unwritten.
    fn lazy_slots(&self, first: u32, end: u32) -> std::ops::Range<u32> {
        first..end.min(self.own_locals + LAZY_ENTRIES as u32)
    }

    /// Writes out this activation's operands, but for the top `kept` slots, as each path to a label must.
    pub(super) fn flush_below(&mut self, kept: usize) {
        self.lazy_slots(self.at.stack_base, self.top() - kept as u32).for_each(|slot| self.write_out(slot));
    }

    pub(super) fn flush(&mut self) {
        self.flush_below(0);
    }

    /// Writes out this activation's operands that are copies of other slots, unless they are about to be returned.
    pub(super) fn write_out_copies(&mut self) {
        let is_returning = matches!(self.instruction_at(self.at.bci), Some((Instruction::Return(_), _)));
        for slot in self.lazy_slots(self.at.stack_base, self.top()) {
            if matches!(self.entry(slot), Entry::CopyOf(_)) && (self.at.locks || !is_returning) {
                self.write_out(slot);
            }
        }
    }

    /// Writes out the copies of a local that is about to change: `i = i++ + i` needs the old value.
    fn preserve(&mut self, local: u32, kind: Kind, kept: usize) {
        // A wide value is all in its first slot, so a store to its second needs no copy written out.
        let changed = local..local + kind.slots() as u32;
        for slot in self.lazy_slots(self.at.stack_base, self.top() - kept as u32) {
            if matches!(self.entry(slot), Entry::CopyOf(source) if changed.contains(&source)) {
                self.write_out(slot);
            }
        }
    }

    /// Where a step finds the value of a slot.
    pub(super) fn operand(&self, kind: Kind, slot: u32, may_accumulate: bool) -> Operand {
        match self.copy_of(slot) {
            Entry::Constant(bits, is_wide) => Operand::Imm(bits, is_wide),
            Entry::CopyOf(source) if may_accumulate && self.out.is_accumulated(kind, source) => Operand::Acc,
            Entry::CopyOf(source) => Operand::Slot(source),
            Entry::Written | Entry::Half => Operand::Slot(slot),
        }
    }

    /// The slot that really holds the value of `slot`.
    pub(super) fn source_of(&mut self, slot: u32) -> u32 {
        if let Entry::Constant(..) = self.entry(slot) {
            self.write_out(slot);
        }
        if let Entry::CopyOf(source) = self.entry(slot) { source } else { slot }
    }

    /// Finds the top values for a step, and leaves them on the stack.
    pub(super) fn peek<const N: usize>(&mut self, wanted: [(Kind, Accepts); N]) -> [Operand; N] {
        let mut next = self.top() - wanted.iter().map(|(kind, _)| kind.slots() as u32).sum::<u32>();
        let slots = wanted.map(|(kind, _)| {
            next += kind.slots() as u32;
            next - kind.slots() as u32
        });
        let mut has_constant = false;
        for (slot, (_, accepts)) in slots.into_iter().zip(wanted).rev() {
            let is_constant = matches!(self.entry(slot), Entry::Constant(..));
            if is_constant && (accepts != Accepts::Anywhere || std::mem::replace(&mut has_constant, true)) {
                self.write_out(slot);
            }
        }
        let mut has_accumulator = false;
        std::array::from_fn(|index| {
            let (kind, accepts) = wanted[index];
            let operand = self.operand(kind, slots[index], accepts != Accepts::SlotOnly && !has_accumulator);
            has_accumulator |= operand == Operand::Acc;
            operand
        })
    }

    /// Pops the operands of a step that cannot stop.
    pub(super) fn take<const N: usize>(&mut self, wanted: [(Kind, Accepts); N]) -> [Operand; N] {
        let operands = self.peek(wanted);
        self.pop(wanted.iter().map(|(kind, _)| kind.slots()).sum());
        operands
    }

    /// Pops the operands of a step at which a frame can stop.
    pub(super) fn take_at_site<const N: usize>(&mut self, wanted: [(Kind, Accepts); N]) -> [Operand; N] {
        let operands = self.peek(wanted);
        self.site();
        self.pop(wanted.iter().map(|(kind, _)| kind.slots()).sum());
        operands
    }

    /// Notes that a frame can stop at the next step, in the state before the instruction at hand.
    pub(super) fn site(&mut self) {
        let is_lazy = |entry: &Entry| u64::from(*entry != Entry::Written);
        let unwritten = self.entries.iter().take(LAZY_ENTRIES).rfold(0, |bits, entry| bits << 1 | is_lazy(entry));
        let site = Site { unwritten, offset: self.out.offset(), bci: self.at.bci, scope: self.at.scope, arguments: 0 };
        self.out.sites.push(site);
    }

    pub(super) fn load(&mut self, kind: Kind, local: u16) {
        self.push(kind, self.copy_of(self.at.base + u32::from(local)));
    }

    pub(super) fn store(&mut self, kind: Kind, local: u16) {
        let (local, width) = (self.at.base + u32::from(local), kind.slots());
        let from = self.top() - width as u32;
        self.preserve(local, kind, width);
        match self.entry(from) {
            Entry::CopyOf(source) if source == local => {}
            // After `dup`, both copies can be read from the local.
            Entry::CopyOf(source)
                if source + width as u32 == from
                    && source >= self.at.stack_base
                    && self.out.last_destination() == Some(source) =>
            {
                self.out.retarget(local);
                self.set_entry(source, Entry::CopyOf(local));
            }
            _ => self.move_top_to(kind, local),
        }
        self.pop(width);
        // The destination is a local now, which no later instruction may take for a temporary.
        self.out.producers.clear();
    }

    pub(super) fn increment(&mut self, local: u16, amount: i16) {
        let local = self.at.base + u32::from(local);
        self.preserve(local, Kind::Int, 0);
        let operands = [Operand::Slot(local), Operand::Imm((i32::from(amount) as u32).into(), false)];
        self.out.step(forms::binary(Kind::Int, Operator::Add, operands[0], operands[1]), &[], &operands);
        self.out.destination(Kind::Int, local);
        self.out.producers.clear();
    }

    pub(super) fn shuffle(&mut self, shuffle: Shuffle) {
        match shuffle {
            Shuffle::Pop => self.pop(1),
            Shuffle::Pop2 => self.pop(2),
            Shuffle::Dup => self.duplicate(1, 0),
            Shuffle::DupX1 => self.duplicate(1, 1),
            Shuffle::DupX2 => self.duplicate(1, 2),
            Shuffle::Dup2 => self.duplicate(2, 0),
            Shuffle::Dup2X1 => self.duplicate(2, 1),
            Shuffle::Dup2X2 => self.duplicate(2, 2),
            Shuffle::Swap => {
                self.duplicate(1, 1);
                self.pop(1);
            }
        }
    }

    /// Copies the top `count` slots to below the `skipped` ones under them.
    fn duplicate(&mut self, count: u32, skipped: u32) {
        let (top, bottom) = (self.top(), self.top() - count - skipped);
        if skipped == 0 {
            return (bottom..top).for_each(|slot| self.push_entry(self.copy_of(slot)));
        }
        for slot in bottom..top {
            if matches!(self.entry(slot), Entry::CopyOf(source) if source >= bottom) {
                self.write_out(slot);
            }
        }
        (0..count).for_each(|_| self.entries.push(Entry::Written));
        let moves = (bottom..top).rev().map(|slot| (slot, slot + count));
        for (from, to) in moves.chain((0..count).map(|index| (top + index, bottom + index))) {
            let mut entry = self.entry(from);
            if entry == Entry::Written || to - self.own_locals >= LAZY_ENTRIES as u32 {
                self.emit_move(Kind::Long, from, to);
                entry = Entry::Written;
            }
            self.set_entry(to, entry);
        }
        self.out.producers.clear();
    }
}
