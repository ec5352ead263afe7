//! A frame of types, and cheap saved copies of it.
//!
//! A method can have 65,535 locals and thousands of branch targets, so saved frames must share. The locals are
//! cut into pages that are copied when first written after a save; a saved frame has a table of its pages. A saved
//! operand stack is a linked list that shares its bottom. Comparing two frames skips whatever they share.

use crate::report::{Result, fault};
use crate::subroutine::Subroutines;
use crate::types::Type;

/// The most four-byte words that the saved frames of one method may take.
const MAX_WORDS: usize = 1 << 24;

/// The page whose slots are all [`Type::TOP`].
const EMPTY_PAGE: u32 = 0;

/// A frame as it once was. It is read through the [`Store`] that it was saved in.
#[derive(Clone, Copy)]
pub(crate) struct Saved {
    table: u32,
    top: u32,
    pub depth: u16,
    pub this_uninitialized: bool,
    holds_uninitialized: bool,
    pub subroutines: u32,
}

/// A saved stack of one operand.
#[derive(Clone, Copy)]
pub(crate) struct LoneOperand(u32);

impl Saved {
    pub fn with_stack(self, stack: LoneOperand) -> Self {
        Self { top: stack.0, depth: 1, ..self }
    }

    /// This frame with the locals and the active subroutines of another.
    pub fn with_locals_of(self, other: Self) -> Self {
        Self { top: self.top, depth: self.depth, this_uninitialized: self.this_uninitialized, ..other }
    }
}

/// The contents of all the saved frames of a method.
#[derive(Default)]
pub(crate) struct Store {
    pub max_locals: usize,
    /// A page has `1 << page_bits` slots: about the square root of `max_locals`, which keeps tables small too.
    page_bits: u32,
    slots: Vec<Type>,
    /// For each page of each saved frame, where it starts in `slots`.
    tables: Vec<u32>,
    /// An operand, and the node of the one below it.
    nodes: Vec<(Type, u32)>,
    pub subroutines: Subroutines,
}

impl Store {
    #[inline]
    fn place(&self, table: &[u32], slot: usize) -> usize {
        table[slot >> self.page_bits] as usize + (slot & ((1 << self.page_bits) - 1))
    }

    pub fn local(&self, saved: Saved, slot: usize) -> Type {
        self.slots[self.place(&self.tables[saved.table as usize..], slot)]
    }

    pub fn locals(&self, saved: Saved) -> Vec<Type> {
        (0..self.max_locals).map(|slot| self.local(saved, slot)).collect()
    }

    /// The operand stack, from the bottom.
    pub fn stack(&self, saved: Saved) -> Vec<Type> {
        let mut stack = vec![Type::TOP; saved.depth.into()];
        let mut node = saved.top;
        stack.iter_mut().rev().for_each(|operand| (*operand, node) = self.nodes[node as usize]);
        stack
    }

    pub fn lone_operand(&mut self, operand: Type) -> LoneOperand {
        LoneOperand(self.add_node(operand, 0))
    }

    fn page(&self, page: u32) -> &[Type] {
        &self.slots[page as usize..][..1 << self.page_bits]
    }

    fn copy_page(&mut self, page: u32) -> u32 {
        let copy = self.slots.len() as u32;
        self.slots.extend_from_within(page as usize..page as usize + (1 << self.page_bits));
        copy
    }

    fn add_node(&mut self, operand: Type, below: u32) -> u32 {
        self.nodes.push((operand, below));
        self.nodes.len() as u32 - 1
    }
}

/// The types in the locals and on the operand stack at the instruction being analysed.
#[derive(Default)]
pub(crate) struct Frame {
    pub store: Store,
    pages: Vec<u32>,
    /// Pages that start before this belong to saved frames.
    frozen: u32,
    /// A saved table equal to `pages`, if the locals have not been written since.
    table: Option<u32>,
    /// Popped operands stay here, so that an error can show the stack as the instruction found it.
    stack: Vec<Type>,
    pub depth: usize,
    max_stack: usize,
    /// The saved nodes of the operands at the bottom that have not been popped since.
    links: Vec<u32>,
    /// In a constructor, whether another constructor has still to be called on `this`.
    pub this_uninitialized: bool,
    /// Whether any local may hold an uninitialised object.
    holds_uninitialized: bool,
    /// Which list of [`Subroutines`] is active.
    pub subroutines: u32,
    /// Set when something changes that an exception handler would see.
    pub changed: bool,
    /// How many more steps the analysis of this class may take.
    pub steps_left: isize,
}

impl Frame {
    /// Starts a method, with an empty stack and unusable locals.
    pub fn reset(&mut self, max_locals: u16, max_stack: u16) {
        let store = &mut self.store;
        store.max_locals = max_locals.into();
        store.page_bits = (u16::BITS - max_locals.leading_zeros()).div_ceil(2).max(4);
        store.slots.clear();
        store.slots.resize(1 << store.page_bits, Type::TOP);
        store.tables.clear();
        store.nodes.clear();
        store.subroutines.clear();
        self.frozen = store.slots.len() as u32;
        self.max_stack = max_stack.into();
        self.stack.resize(self.stack.len().max(self.max_stack), Type::TOP);
        self.clear_stack();
        self.clear_locals();
        (self.this_uninitialized, self.subroutines) = (false, 0);
    }

    /// Fails once the method has taken too much time or memory.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left -= steps as isize;
        let Store { slots, tables, nodes, subroutines, .. } = &self.store;
        if self.steps_left < 0 || slots.len() + tables.len() + 2 * nodes.len() + subroutines.words() > MAX_WORDS {
            return Err(fault!("the method is past the limit of what can be verified in reasonable time and memory"));
        }
        Ok(())
    }

    pub fn clear_locals(&mut self) {
        self.pages.clear();
        self.pages.resize(self.store.max_locals.div_ceil(1 << self.store.page_bits), EMPTY_PAGE);
        (self.table, self.holds_uninitialized) = (None, false);
    }

    pub fn clear_stack(&mut self) {
        self.depth = 0;
        self.links.clear();
    }

    /// The type of a local below `max_locals`.
    #[inline]
    pub fn local(&self, slot: usize) -> Type {
        self.store.slots[self.store.place(&self.pages, slot)]
    }

    /// Sets one local below `max_locals`.
    #[inline]
    pub fn set_local(&mut self, slot: usize, value: Type) {
        self.touch(slot);
        if self.local(slot) != value {
            let page = &mut self.pages[slot >> self.store.page_bits];
            if *page < self.frozen {
                *page = self.store.copy_page(*page);
            }
            let place = self.store.place(&self.pages, slot);
            self.store.slots[place] = value;
            self.holds_uninitialized |= value.is_uninitialized();
            (self.table, self.changed) = (None, true);
        }
    }

    /// Notes that the active subroutines use a local.
    #[inline]
    pub fn touch(&mut self, slot: usize) {
        if self.subroutines != 0 {
            self.changed |= self.store.subroutines.touch(&mut self.subroutines, slot);
        }
    }

    /// The operand stack, from the bottom.
    #[inline]
    pub fn stack(&self) -> &[Type] {
        &self.stack[..self.depth]
    }

    #[inline]
    pub fn push_slot(&mut self, operand: Type) -> Result<()> {
        if self.depth == self.max_stack {
            return Err(fault!("the operand stack overflows: max_stack is {}", self.max_stack));
        }
        self.stack[self.depth] = operand;
        self.depth += 1;
        Ok(())
    }

    #[inline]
    pub fn pop_slot(&mut self) -> Result<Type> {
        self.depth = self.depth.checked_sub(1).ok_or_else(|| fault!("the operand stack has too few values"))?;
        self.links.truncate(self.depth);
        Ok(self.stack[self.depth])
    }

    /// Replaces the uninitialised objects that `selects` picks, wherever they are.
    pub fn replace_uninitialized(&mut self, selects: impl Fn(Type) -> bool, replacement: Type) {
        for position in 0..self.depth {
            if selects(self.stack[position]) {
                self.stack[position] = replacement;
                self.links.truncate(position);
            }
        }
        self.steps_left -= self.depth as isize / 4;
        if !self.holds_uninitialized {
            return;
        }
        self.holds_uninitialized = false;
        let page_size = 1 << self.store.page_bits;
        for page in 0..self.pages.len() {
            let slots = if self.pages[page] == EMPTY_PAGE { 0..0 } else { page * page_size..(page + 1) * page_size };
            self.steps_left -= slots.len() as isize;
            for slot in slots {
                if selects(self.local(slot)) {
                    self.set_local(slot, replacement);
                }
                self.holds_uninitialized |= self.local(slot).is_uninitialized();
            }
        }
    }

    pub fn save(&mut self) -> Saved {
        let store = &mut self.store;
        let table = *self.table.get_or_insert_with(|| {
            store.tables.extend(&self.pages);
            (store.tables.len() - self.pages.len()) as u32
        });
        self.frozen = store.slots.len() as u32;
        store.subroutines.freeze();
        let mut top = self.links.last().copied().unwrap_or(0);
        for &operand in &self.stack[self.links.len()..self.depth] {
            top = store.add_node(operand, top);
            self.links.push(top);
        }
        let Self { this_uninitialized, holds_uninitialized, subroutines, .. } = *self;
        Saved { table, top, depth: self.depth as u16, this_uninitialized, holds_uninitialized, subroutines }
    }

    pub fn restore(&mut self, saved: Saved) {
        let count = self.pages.len();
        self.pages.copy_from_slice(&self.store.tables[saved.table as usize..][..count]);
        self.table = Some(saved.table);
        self.depth = saved.depth.into();
        let (linked, mut node) = (self.links.len(), saved.top);
        self.links.resize(self.depth, 0);
        for position in (0..self.depth).rev() {
            if position < linked && self.links[position] == node {
                break;
            }
            self.links[position] = node;
            (self.stack[position], node) = self.store.nodes[node as usize];
            self.steps_left -= 1;
        }
        self.this_uninitialized = saved.this_uninitialized;
        self.holds_uninitialized = saved.holds_uninitialized;
        (self.subroutines, self.changed) = (saved.subroutines, true);
    }

    /// Widens `known` so that it also describes `arriving`, which has a stack of the same depth, and says whether
    /// that changed it. `combine` gets a place and its two types, wherever they differ and the known one is usable.
    pub fn combine(
        &mut self,
        arriving: Saved,
        known: &mut Saved,
        mut combine: impl FnMut(Place, Type, Type) -> Result<Type>,
    ) -> Result<bool> {
        let (store, before, count) = (&mut self.store, *known, self.pages.len());
        let mut steps = count;
        for page in 0..if arriving.table == known.table { 0 } else { count } {
            let [from, to] = [arriving, before].map(|saved| store.tables[saved.table as usize + page]);
            if from == to || to == EMPTY_PAGE {
                continue;
            }
            steps += 1 << store.page_bits;
            if store
                .page(from)
                .iter()
                .zip(store.page(to))
                .fold(true, |fits, (a, b)| fits & ((a == b) | (*b == Type::TOP)))
            {
                continue;
            }
            let mut result = to;
            for offset in 0..1 << store.page_bits {
                let (new, old) = (store.page(from)[offset], store.page(to)[offset]);
                if new == old || old == Type::TOP {
                    continue;
                }
                let combined = combine(Place::Local((page << store.page_bits) + offset), new, old)?;
                if combined != old {
                    result = if result == to { store.copy_page(to) } else { result };
                    store.slots[result as usize + offset] = combined;
                }
            }
            if result != to {
                if known.table == before.table {
                    known.table = store.tables.len() as u32;
                    store.tables.extend_from_within(before.table as usize..before.table as usize + count);
                }
                store.tables[known.table as usize + page] = result;
                self.frozen = store.slots.len() as u32;
            }
        }

        let (mut from, mut to, mut widened) = (arriving.top, known.top, Vec::new());
        for position in (0..known.depth.into()).rev() {
            if from == to {
                break;
            }
            let (new, old);
            ((new, from), (old, to)) = (store.nodes[from as usize], store.nodes[to as usize]);
            let combined = if new == old { old } else { combine(Place::Stack(position), new, old)? };
            widened.extend((combined != old).then_some((position, combined)));
            steps += 1;
        }
        if !widened.is_empty() {
            let mut stack = store.stack(before);
            widened.iter().for_each(|&(position, combined)| stack[position] = combined);
            known.top = stack.into_iter().fold(0, |below, operand| store.add_node(operand, below));
        }
        self.spend(steps)?;
        Ok(known.table != before.table || known.top != before.top)
    }
}

/// A slot of a frame.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Local(usize),
    Stack(usize),
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Local(slot) => write!(f, "local {slot}"),
            Self::Stack(position) => write!(f, "stack slot {position}"),
        }
    }
}
