//! The symbolic operand stack, and the instructions that only move values: loads, stores, constants, `dup` and `pop`.
//!
//! For `c = a + 1`, with `a` in slot 1, `c` in slot 2 and the operand stack starting at slot 3:
//!
//! | Bytecode   | Symbolic stack after it | Step                         |
//! |------------|-------------------------|------------------------------|
//! | `iload_1`  | copy of 1               |                              |
//! | `iconst_1` | copy of 1, constant 1   |                              |
//! | `iadd`     | written                 | add slot 1 and 1, to slot 3  |
//! | `istore_2` |                         | move slot 3 to slot 2        |
//!
//! In fact `iadd` sees the store coming and writes straight to slot 2, so that is one step in all.

use classfile::{Kind, Shuffle};
use runtime::{SlotLinks, SlotSet, Value};
use steps::{Input, Move, Slot};

use super::Lowering;
use crate::constants::constant_bits;

/// Only so many of the top entries are kept one by one, so that no instruction costs the depth of the stack.
const WINDOW: usize = 16;

/// Where the value that the bytecode has in a slot really is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// In that slot. The second slot of a `long` or a `double` counts as this too.
    Written,
    /// In this lower slot. It is written out before that slot changes.
    CopyOf(Slot),
    /// In the steps that use it.
    Constant(Input),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub place: Place,
    is_reference: bool,
}

/// An operand stack all of whose values are written.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The first free slot.
    pub top: u32,
    pub references: SlotSet,
}

#[derive(Default)]
pub(super) struct OperandStack {
    /// The slot of the lowest operand.
    base: u32,
    /// The lower part, and the entries above that.
    settled: Shape,
    window: Vec<Entry>,
    pub links: SlotLinks,
}

impl OperandStack {
    pub(super) fn reset(&mut self, base: u32) {
        self.base = base;
        self.restore(self.empty());
    }

    pub(super) fn empty(&self) -> Shape {
        Shape { top: self.base, references: SlotSet::default() }
    }

    pub(super) fn restore(&mut self, shape: Shape) {
        self.settled = shape;
        self.window.clear();
    }

    /// `shape` with one more slot.
    pub(super) fn grown(&mut self, shape: Shape, is_reference: bool) -> Shape {
        let references = if is_reference { self.links.with(shape.references, shape.top) } else { shape.references };
        Shape { top: shape.top + 1, references }
    }

    /// The first free slot.
    pub(super) fn top(&self) -> u32 {
        self.settled.top + self.window.len() as u32
    }

    pub(super) fn is_empty(&self) -> bool {
        self.top() == self.base
    }

    /// The entry of a slot. If that is in the settled part, the window is first widened to it.
    pub(super) fn entry(&mut self, slot: u32) -> &mut Entry {
        while slot < self.settled.top {
            self.settled.top -= 1;
            let is_reference = self.links.take_highest(&mut self.settled.references, self.settled.top);
            self.window.insert(0, Entry { place: Place::Written, is_reference });
        }
        &mut self.window[(slot - self.settled.top) as usize]
    }

    /// Where a step finds the value of a slot.
    pub(super) fn input(&mut self, slot: u32) -> Input {
        match self.entry(slot).place {
            Place::Written => Input::Slot(Slot(slot)),
            Place::CopyOf(source) => Input::Slot(source),
            Place::Constant(constant) => constant,
        }
    }

    pub(super) fn pop(&mut self, slots: usize) {
        if slots > 0 {
            self.entry(self.top() - slots as u32);
            self.window.truncate(self.window.len() - slots);
        }
    }

    /// The slots that really hold the references which the bytecode has on the stack.
    pub(super) fn references(&mut self) -> SlotSet {
        let mut set = self.settled.references;
        for (slot, entry) in (self.settled.top..).zip(&self.window).filter(|(_, entry)| entry.is_reference) {
            match entry.place {
                Place::Written => set = self.links.with(set, slot),
                Place::CopyOf(source) => set = self.links.with(set, source.0),
                Place::Constant(_) => {}
            }
        }
        set
    }
}

impl Lowering<'_> {
    fn push_entry(&mut self, entry: Entry) {
        if self.stack.window.len() >= WINDOW {
            self.flush_below(WINDOW / 2);
        }
        self.stack.window.push(entry);
    }

    pub(super) fn push(&mut self, kind: Kind, place: Place) {
        self.push_entry(Entry { place, is_reference: kind == Kind::Reference });
        if kind.slots() == 2 {
            self.push_entry(Entry { place: Place::Written, is_reference: false });
        }
    }

    pub(super) fn push_constant(&mut self, kind: Kind, bits: i64) {
        let constant = if kind.slots() == 2 { Input::wide(bits as u64) } else { Input::Imm(bits as i32) };
        self.push(kind, Place::Constant(constant));
    }

    /// Pushes a primitive.
    pub(super) fn push_value(&mut self, value: Value) {
        self.push_constant(if value.slots() == 2 { Kind::Long } else { Kind::Int }, constant_bits(value));
    }

    /// Makes a slot really hold its value.
    fn write_out(&mut self, slot: u32) {
        if self.stack.entry(slot).place != Place::Written {
            self.out.emit(&Move { value: self.stack.input(slot), to: Slot(slot) });
            self.stack.entry(slot).place = Place::Written;
        }
    }

    /// Writes out the constants among the top `count` slots, for a step that takes none.
    pub(super) fn write_out_constants(&mut self, count: usize) {
        for slot in self.stack.top() - count as u32..self.stack.top() {
            if matches!(self.stack.entry(slot).place, Place::Constant(_)) {
                self.write_out(slot);
            }
        }
    }

    /// Writes out all but the top `kept` slots.
    pub(super) fn flush_below(&mut self, kept: usize) {
        let count = self.stack.window.len().saturating_sub(kept);
        let mut settled = self.stack.settled;
        for position in 0..count {
            self.write_out(settled.top);
            settled = self.stack.grown(settled, self.stack.window[position].is_reference);
        }
        self.stack.window.drain(..count);
        self.stack.settled = settled;
    }

    /// Writes out the whole stack, as each path to a label must.
    pub(super) fn flush(&mut self) -> Shape {
        self.flush_below(0);
        self.stack.settled
    }

    /// Writes out the copies of a local that is about to change, but for the top `kept` slots: `i++ + i` needs the old
    /// value.
    pub(super) fn write_out_copies_of(&mut self, local: Slot, kind: Kind, kept: usize) {
        // A wide value is all in its first slot, so a store to its second needs no copy written out.
        let changed = local.0..local.0 + kind.slots() as u32;
        for slot in self.stack.settled.top..self.stack.top() - kept as u32 {
            if matches!(self.stack.entry(slot).place, Place::CopyOf(source) if changed.contains(&source.0)) {
                self.write_out(slot);
            }
        }
    }

    /// Asks for an entry if that costs nothing. Hot code then need not remember what came before.
    pub(super) fn end_statement(&mut self) {
        self.wants_entry |= self.stack.is_empty();
    }

    pub(super) fn load(&mut self, kind: Kind, local: Slot) {
        self.push(kind, Place::CopyOf(local));
    }

    pub(super) fn store(&mut self, kind: Kind, local: Slot) {
        self.write_out_copies_of(local, kind, kind.slots());
        let value = self.stack.input(self.stack.top() - kind.slots() as u32);
        self.out.emit(&Move { value, to: local });
        self.stack.pop(kind.slots());
        self.end_statement();
    }

    pub(super) fn shuffle(&mut self, shuffle: Shuffle) {
        match shuffle {
            Shuffle::Pop => self.stack.pop(1),
            Shuffle::Pop2 => self.stack.pop(2),
            Shuffle::Dup => self.duplicate(1),
            Shuffle::Dup2 => self.duplicate(2),
            Shuffle::DupX1 => self.duplicate_under(1, 1),
            Shuffle::DupX2 => self.duplicate_under(1, 2),
            Shuffle::Dup2X1 => self.duplicate_under(2, 1),
            Shuffle::Dup2X2 => self.duplicate_under(2, 2),
            Shuffle::Swap => {
                self.duplicate_under(1, 1);
                self.stack.pop(1);
            }
        }
    }

    /// Pushes copies of the top `count` slots.
    fn duplicate(&mut self, count: u32) {
        for slot in self.stack.top() - count..self.stack.top() {
            let entry = *self.stack.entry(slot);
            let place = if entry.place == Place::Written { Place::CopyOf(Slot(slot)) } else { entry.place };
            self.push_entry(Entry { place, ..entry });
        }
    }

    /// Moves the top `count + skipped` slots up by `count`, and copies the top `count` into the gap.
    fn duplicate_under(&mut self, count: u32, skipped: u32) {
        let (top, bottom) = (self.stack.top(), self.stack.top() - count - skipped);
        for slot in bottom..top {
            if matches!(self.stack.entry(slot).place, Place::CopyOf(source) if source.0 >= bottom) {
                self.write_out(slot);
            }
        }
        self.stack.window.extend((0..count).map(|_| Entry { place: Place::Written, is_reference: false }));
        let upwards = (bottom..top).rev().map(|slot| (slot, slot + count));
        for (from, to) in upwards.chain((0..count).map(|index| (top + index, bottom + index))) {
            let entry = *self.stack.entry(from);
            if entry.place == Place::Written {
                self.out.emit(&Move { value: Input::Slot(Slot(from)), to: Slot(to) });
            }
            *self.stack.entry(to) = entry;
        }
        self.flush_below(WINDOW);
    }
}
