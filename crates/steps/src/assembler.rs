//! Writing steps out as words.

use runtime::Ip;

use crate::machine::operands::Word;
use crate::machine::{Resolve, Stop};
use crate::{Form, Label, ObjectIndex, Operands, Runnable, fusion};

/// A word that is filled in once the code has an address.
#[derive(Clone, Copy)]
enum Fixup {
    Label(Label),
    /// The position of a table in [`Assembler::tables`].
    Table(u32),
}

/// A step that has been emitted.
#[derive(Clone, Copy)]
struct Emitted {
    offset: u32,
    /// Where control goes on, if that is always a label.
    continues_at: Option<Label>,
}

/// Collects the steps of one method. Offsets count words from the first.
#[derive(Default)]
pub struct Assembler {
    words: Vec<u32>,
    fixups: Vec<(u32, Fixup)>,
    /// The words that follow the steps.
    tables: Vec<Word<'static>>,
    /// The offset of each label that has been placed.
    labels: Vec<Option<u32>>,
    steps: Vec<Emitted>,
    objects: Vec<(u32, ObjectIndex)>,
    counters: u32,
    listing: Option<Vec<(u32, String)>>,
}

impl Assembler {
    /// Starts over, and keeps the memory. With `lists`, it also keeps a line of text for each step.
    pub fn reset(&mut self, lists: bool) {
        self.words.clear();
        self.fixups.clear();
        self.tables.clear();
        self.labels.clear();
        self.steps.clear();
        self.objects.clear();
        self.listing = lists.then(Vec::new);
    }

    /// Where the next step goes.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.words.len() as u32
    }

    /// Makes a label, which has to be placed if anything jumps to it.
    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts `label` before the next step.
    #[inline]
    pub fn place(&mut self, label: Label) {
        let offset = self.offset();
        self.labels[label.0 as usize] = Some(offset);
        if let Some(listing) = &mut self.listing {
            listing.push((offset, format!("L{}:", label.0)));
        }
    }

    /// Where a label has been placed.
    #[inline]
    pub fn offset_of(&self, label: Label) -> Option<u32> {
        self.labels[label.0 as usize]
    }

    /// Adds a step, unless it has no form, and says whether it did.
    #[inline]
    pub fn try_emit(&mut self, step: &impl Runnable) -> bool {
        let Some(form) = step.form() else { return false };
        let start = self.offset();
        self.write(form.handler, step);
        debug_assert_eq!(self.offset() - start - 1, form.operand_words, "a step is encoded as its handler reads it");
        true
    }

    /// Adds a step that has a form.
    #[inline]
    pub fn emit(&mut self, step: &impl Runnable) {
        if !self.try_emit(step) {
            let mut text = String::new();
            step.print(&mut text);
            panic!("no handler runs {text}");
        }
    }

    /// Adds a step that always goes on at `target`, so that a fused run can too.
    pub fn emit_jump(&mut self, step: &impl Runnable, target: Label) {
        self.emit(step);
        self.steps.last_mut().expect("it was just emitted").continues_at = Some(target);
    }

    /// Adds the words of a step whose constant has not been resolved, under a handler that asks for that.
    #[inline]
    pub fn emit_placeholder(&mut self, step: &impl Operands) {
        self.write(Form::of::<Stop<Resolve>>().handler, step);
    }

    #[inline]
    fn write(&mut self, handler: u32, step: &impl Operands) {
        let offset = self.offset();
        if let Some(listing) = &mut self.listing {
            let mut text = String::new();
            step.print(&mut text);
            listing.push((offset, text));
        }
        self.steps.push(Emitted { offset, continues_at: None });
        self.words.push(handler);
        self.counters = u32::MAX;
        step.encode(&mut |word| self.push(word));
    }

    #[inline(always)]
    fn push(&mut self, word: Word) {
        let offset = self.offset();
        let value = match word {
            Word::Slot(slot) => slot.0,
            Word::Constant(value) => value,
            Word::Counter(value) => {
                self.counters = self.counters.min(offset);
                value
            }
            Word::Label(label) => {
                self.fixups.push((offset, Fixup::Label(label)));
                0
            }
            Word::Object(index) => {
                self.objects.push((offset, index));
                0
            }
            Word::Table(entries) => {
                self.add_table(entries);
                0
            }
        };
        self.words.push(value);
    }

    fn add_table(&mut self, entries: &[Word]) {
        self.fixups.push((self.offset(), Fixup::Table(self.tables.len() as u32)));
        self.tables.extend(entries.iter().map(|&word| match word {
            Word::Slot(slot) => Word::Slot(slot),
            Word::Constant(value) => Word::Constant(value),
            Word::Label(label) => Word::Label(label),
            _ => unreachable!("tables hold slots, keys and labels"),
        }));
    }

    /// Where the counters of the last step start.
    #[inline]
    pub fn counters_offset(&self) -> u32 {
        self.counters
    }

    /// Adds a word that is no step but holds an object, after the last step, and gives its offset.
    pub fn add_object(&mut self, object: ObjectIndex) -> u32 {
        self.push(Word::Object(object));
        self.offset() - 1
    }

    /// The offset of each word that is to hold an object, with that object.
    pub fn objects(&self) -> &[(u32, ObjectIndex)] {
        &self.objects
    }

    /// Gives each step the handler of the run that leads on from it in the fewest dispatches.
    pub fn fuse(&mut self) {
        let handlers: Vec<u32> = self.steps.iter().map(|step| self.words[step.offset as usize]).collect();
        let position_at = |offset| self.steps.partition_point(|step| step.offset < offset);
        let successor = |(position, step): (usize, &Emitted)| match step.continues_at {
            Some(label) => self.offset_of(label).map_or(handlers.len(), position_at),
            None => position + 1,
        };
        let successors: Vec<usize> = self.steps.iter().enumerate().map(successor).collect();
        for (step, run) in self.steps.iter().zip(fusion::choose_runs(&handlers, &successors)) {
            self.words[step.offset as usize] = run.handler;
            if let Some(listing) = self.listing.as_mut().filter(|_| run.length > 1) {
                let last = listing.partition_point(|line| line.0 <= step.offset) - 1;
                listing[last].1 += &format!("  [fused with the next {}]", run.length - 1);
            }
        }
    }

    /// How many words the code has.
    pub fn word_count(&self) -> usize {
        self.words.len() + self.tables.len()
    }

    /// The words of the code, for it to start at `entry`.
    pub fn finish(&mut self, entry: Ip) -> &[u32] {
        let (first_table, mut tables) = (self.offset(), std::mem::take(&mut self.tables));
        tables.drain(..).for_each(|word| self.push(word));
        self.tables = tables;
        for &(offset, fixup) in &self.fixups {
            let target = match fixup {
                Fixup::Label(label) => self.labels[label.0 as usize].expect("each label that is jumped to is placed"),
                Fixup::Table(position) => first_table + position,
            };
            self.words[offset as usize] = entry.plus_words(target).0;
        }
        &self.words
    }

    /// The text of each label and step, with its offset, if [`Self::reset`] asked for that.
    pub fn take_listing(&mut self) -> Option<Vec<(u32, String)>> {
        self.listing.take()
    }
}
