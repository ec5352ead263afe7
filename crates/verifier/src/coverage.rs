//! Which exception handlers protect each instruction, without a search of the table at every one.

use std::ops::Range;

use classfile::{Bci, Code};

use crate::report::{Result, fault};

/// The most pairs of a handler and a stretch that it protects. Only thousands of nested handlers come near.
const MAX_PAIRS: usize = 1 << 22;

/// The code, cut wherever a handler's range starts or ends.
#[derive(Default)]
pub(crate) struct Coverage {
    cuts: Vec<Bci>,
    /// The start of a stretch, and the position in the exception table of a handler that protects it; sorted.
    pairs: Vec<(Bci, u16)>,
}

/// A stretch of code that has the same handlers throughout.
#[derive(Clone, Default)]
pub(crate) struct Stretch {
    pub code: Range<Bci>,
    /// Arguments for [`Coverage::handler`].
    pub handlers: Range<usize>,
}

impl Coverage {
    pub fn reset(&mut self, code: &Code) -> Result<()> {
        self.cuts.clear();
        self.pairs.clear();
        self.cuts.extend(code.handlers.iter().flat_map(|handler| [handler.start, handler.end]));
        self.cuts.sort_unstable();
        self.cuts.dedup();
        for (position, handler) in code.handlers.iter().enumerate() {
            let cuts = &self.cuts[self.cuts.partition_point(|&cut| cut < handler.start)..];
            self.pairs.extend(cuts.iter().take_while(|&&cut| cut < handler.end).map(|&cut| (cut, position as u16)));
            if self.pairs.len() > MAX_PAIRS {
                return Err(fault!("the exception handlers overlap past the limit of what can be verified"));
            }
        }
        self.pairs.sort_unstable();
        Ok(())
    }

    pub fn stretch_at(&self, bci: Bci) -> Stretch {
        let after = self.cuts.partition_point(|&cut| cut <= bci);
        let start = after.checked_sub(1).map_or(Bci(0), |position| self.cuts[position]);
        let end = self.cuts.get(after).copied().unwrap_or(Bci(u16::MAX));
        let first_from = |bci: Bci| self.pairs.partition_point(|&(cut, _)| cut < bci);
        Stretch { code: start..end, handlers: first_from(start)..first_from(end) }
    }

    /// A position in the exception table.
    pub fn handler(&self, pair: usize) -> usize {
        self.pairs[pair].1.into()
    }
}
