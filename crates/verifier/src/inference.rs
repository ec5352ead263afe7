//! Type inference (JVMS §4.10.2): frames are merged where paths meet, until none changes.

use classfile::{Bci, Instruction};

use crate::flow::{Flow, Mark};
use crate::frame::{Place, Saved};
use crate::report::{Fault, Result, fault};
use crate::types::Type;

impl Flow<'_> {
    pub(crate) fn infer_types(&mut self) -> Result<()> {
        self.mark_blocks()?;
        self.pending.clear();
        self.calls.clear();
        self.bci = Bci(0);
        self.flow_to(Bci(0))?;
        self.settle()
    }

    /// Visits every block once more with its final frame, noting the frame before each instruction.
    pub(crate) fn record_inferred_types(&mut self) -> Result<()> {
        self.is_recording = true;
        self.pending.extend(self.states.iter().zip(0..).filter_map(|(state, offset)| state.and(Some(Bci(offset)))));
        self.settle()
    }

    fn mark_blocks(&mut self) -> Result<()> {
        self.marks[0] = Mark::BlockStart;
        self.handlers.iter().for_each(|(target, _)| self.marks[target.index()] = Mark::BlockStart);
        let mut instructions = self.code.instructions();
        while let Some((bci, instruction)) = self.next_checked(&mut instructions)? {
            // A `ret` is revisited for each new caller, and needs the frame at each `jsr`.
            if matches!(instruction, Instruction::Jsr(_) | Instruction::Ret(_)) {
                self.marks[bci.index()] = Mark::BlockStart;
            }
            for target in instruction.targets() {
                if !self.is_instruction(target.index()) {
                    return Err(fault!("the branch target {target} is in the middle of an instruction"));
                }
                self.marks[target.index()] = Mark::BlockStart;
            }
        }
        Ok(())
    }

    /// Sweeps the code from top to bottom, again and again, visiting the blocks whose frames have changed.
    fn settle(&mut self) -> Result<()> {
        let mut cursor = Bci(0);
        while let Some(&start) = self.pending.range(cursor..).next().or(self.pending.first()) {
            self.pending.remove(&start);
            self.visit_block(start)?;
            self.frame.spend(4 * (self.bci.index() - start.index() + 8))?;
            cursor = Bci(start.0 + 1);
        }
        Ok(())
    }

    fn visit_block(&mut self, start: Bci) -> Result<()> {
        let Some(state) = self.states[start.index()] else { return Ok(()) };
        self.frame.restore(state);
        let mut instructions = self.code.instructions_from(start);
        while let Some(decoded) = instructions.next() {
            let ((bci, _, instruction), next) = (decoded?, instructions.next_bci());
            self.visit(bci, instruction)?;
            match instruction {
                Instruction::Jsr(entry) => self.call_subroutine(entry, next)?,
                Instruction::Ret(slot) => self.return_from_subroutine(slot.into())?,
                _ if instruction.target().is_some() => instruction.targets().try_for_each(|to| self.flow_to(to))?,
                _ => {}
            }
            if !instruction.falls_through() {
                return Ok(());
            }
            if self.marks.get(next.index()) == Some(&Mark::BlockStart) {
                return self.flow_to(next);
            }
        }
        Err(Fault::falls_off_the_end())
    }

    /// Merges the current frame into the one at `target`.
    pub(crate) fn flow_to(&mut self, target: Bci) -> Result<()> {
        let arriving = self.frame.save();
        self.merge_into(arriving, target)
    }

    pub(crate) fn merge_into(&mut self, arriving: Saved, target: Bci) -> Result<()> {
        let state = self.states.get_mut(target.index()).ok_or_else(Fault::falls_off_the_end)?;
        let Some(known) = state else {
            *state = Some(arriving);
            self.pending.insert(target);
            return self.frame.spend(1);
        };
        let frames = [("arriving", arriving), ("on another path", *known)];
        if arriving.depth != known.depth {
            let (first, second) = (arriving.depth, known.depth);
            return Err(fault!("paths meet at {target} with {first} and with {second} stack slots").showing(frames));
        }
        let types = &mut self.types;
        let mut changed = self.frame.combine(arriving, known, |place, new, old| {
            let merged = types.merge(new, old)?;
            if merged == Type::TOP && matches!(place, Place::Stack(_)) && types.classes.is_some() {
                let (new, old) = (types.names.describe(new), types.names.describe(old));
                return Err(fault!("paths meet at {target} with {new} and with {old} in {place}").showing(frames));
            }
            Ok(merged)
        })?;
        changed |= self.frame.store.subroutines.merge(arriving.subroutines, &mut known.subroutines);
        self.frame.steps_left -= self.frame.store.subroutines.get(arriving.subroutines).len().pow(2) as isize;
        changed |= arriving.this_uninitialized && !known.this_uninitialized;
        known.this_uninitialized |= arriving.this_uninitialized;
        if changed {
            self.pending.insert(target);
        }
        Ok(())
    }
}
