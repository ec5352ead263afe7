//! Verification by type checking (JVMS §4.10.1): one pass, against the frames of the `StackMapTable`.

use classfile::stack_map::{StackMapFrame, VerificationType};
use classfile::{Bci, Tag};

use crate::flow::Flow;
use crate::frame::Saved;
use crate::report::{Fault, Result, fault};
use crate::types::Type;

impl Flow<'_> {
    pub(crate) fn check_types(&mut self, parameter_slots: usize) -> Result<()> {
        self.read_declared_frames(parameter_slots)?;
        let mut is_reached = true;
        let mut instructions = self.code.instructions();
        while let Some((bci, instruction)) = self.next_checked(&mut instructions)? {
            if let Some(declared) = self.states[bci.index()] {
                if is_reached {
                    let arriving = self.frame.save();
                    self.match_declared(arriving, bci, "the instruction")?;
                }
                self.frame.restore(declared);
            } else if !is_reached {
                return Err(fault!("the instruction before does not lead here, so a stack map frame is needed"));
            }
            self.visit(bci, instruction)?;
            if instruction.target().is_some() {
                let arriving = self.frame.save();
                instruction
                    .targets()
                    .try_for_each(|target| self.match_declared(arriving, target, "the branch target"))?;
            }
            is_reached = instruction.falls_through();
        }
        if is_reached { Err(Fault::falls_off_the_end()) } else { Ok(()) }
    }

    /// Checks that a frame is assignable to the one declared at `target`, which messages call `role`.
    pub(crate) fn match_declared(&mut self, arriving: Saved, target: Bci, role: &str) -> Result<()> {
        let Some(mut declared) = self.states[target.index()] else {
            return Err(fault!("{role} at {target} has no stack map frame"));
        };
        let frames = [("arriving", arriving), ("declared", declared)];
        let mismatch =
            |cause: std::fmt::Arguments| fault!("the stack map frame of {role} at {target} {cause}").showing(frames);
        if arriving.depth != declared.depth {
            return Err(mismatch(format_args!("has {} stack slots, but {} arrive", declared.depth, arriving.depth)));
        }
        let types = &mut self.types;
        self.frame.combine(arriving, &mut declared, |place, found, expected| {
            if types.is_assignable(found, expected)? {
                return Ok(expected);
            }
            let (expected, found) = (types.names.describe(expected), types.names.describe(found));
            Err(mismatch(format_args!("declares {expected} in {place}, but {found} arrives")))
        })?;
        if arriving.this_uninitialized && !declared.this_uninitialized {
            return Err(mismatch(format_args!("has no uninitializedThis, but no constructor has been called yet")));
        }
        Ok(())
    }

    /// Fills `states`. Each frame is a change to the one before, starting from the method's first frame.
    pub(crate) fn read_declared_frames(&mut self, mut locals: usize) -> Result<()> {
        let table = self.code.stack_map_table(&self.class.pool).map_err(|error| Fault::from(error).stop_at_once())?;
        let Some(table) = table else { return Ok(()) };
        let first = self.frame.save();
        let mut earliest = 0;
        for entry in table.frames() {
            let entry =
                entry.map_err(|error| fault!("the StackMapTable is malformed: {error}").in_format().stop_at_once())?;
            let offset = earliest + usize::from(entry.offset_delta);
            self.apply_declared_frame(entry, &mut locals)
                .map_err(|fault| fault.within(&format!("the stack map frame at {offset} is malformed")).in_format())?;
            if !self.is_instruction(offset) {
                return Err(fault!("a stack map frame is at {offset}, where no instruction starts").in_no_instruction());
            }
            self.states[offset] = Some(self.frame.save());
            self.frame.spend(1)?;
            earliest = offset + 1;
        }
        self.frame.restore(first);
        Ok(())
    }

    /// `locals` counts the slots that the frames so far have declared.
    fn apply_declared_frame(&mut self, entry: StackMapFrame, locals: &mut usize) -> Result<()> {
        if entry.is_full() {
            self.frame.clear_locals();
            (*locals, self.frame.this_uninitialized) = (0, false);
        }
        for _ in 0..entry.chop {
            let last = locals.checked_sub(1).ok_or_else(|| fault!("it drops more locals than there are"))?;
            let first = last - usize::from(self.frame.local(last) == Type::SECOND_HALF);
            (first..=last).for_each(|slot| self.frame.set_local(slot, Type::TOP));
            *locals = first;
        }
        if entry.chop > 0 && self.frame.this_uninitialized {
            self.frame.this_uninitialized = (0..*locals).any(|slot| self.frame.local(slot) == Type::UNINITIALIZED_THIS);
            self.frame.steps_left -= *locals as isize;
        }
        for declared in entry.locals {
            let declared = self.declared_type(declared)?;
            for &half in &[declared, Type::SECOND_HALF][..1 + usize::from(declared.is_wide())] {
                if *locals == self.code.max_locals.into() {
                    return Err(fault!("it has too many locals: max_locals is {locals}"));
                }
                self.frame.set_local(*locals, half);
                *locals += 1;
            }
        }
        self.frame.clear_stack();
        for declared in entry.stack {
            let declared = self.declared_type(declared)?;
            self.push(declared)?;
        }
        Ok(())
    }

    fn declared_type(&mut self, declared: VerificationType) -> Result<Type> {
        Ok(match declared {
            VerificationType::Top => Type::TOP,
            VerificationType::Integer => Type::INT,
            VerificationType::Float => Type::FLOAT,
            VerificationType::Double => Type::DOUBLE,
            VerificationType::Long => Type::LONG,
            VerificationType::Null => Type::NULL,
            VerificationType::UninitializedThis => {
                self.frame.this_uninitialized = true;
                Type::UNINITIALIZED_THIS
            }
            VerificationType::Object(index) if self.class.pool.tag(index) == Some(Tag::Class) => {
                self.class_type(index)?
            }
            VerificationType::Object(index) => return Err(fault!("{index} is not a Class constant").stop_at_once()),
            VerificationType::Uninitialized(bci) if self.class_made_at(bci).is_some() => Type::uninitialized(bci),
            VerificationType::Uninitialized(bci) => return Err(fault!("there is no new instruction at {bci}")),
        })
    }
}
