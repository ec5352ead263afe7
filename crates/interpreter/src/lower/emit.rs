//! The words that lowering has produced so far, with their labels.

use classfile::{Bci, Kind};
use runtime::Site;

use crate::forms::Operand;
use crate::fusion;
use crate::machine::Form;
use crate::steps::control::Goto;

/// A place that steps can jump to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);

#[derive(Clone, Copy, Default)]
pub(super) struct LabelState {
    /// Where it is, once it has been placed.
    pub offset: Option<u32>,
    /// How many symbolic stack entries there are at it, once something leads to it.
    pub depth: Option<u32>,
    /// The activation's level and the bytecode that it stands for, if it does.
    pub bytecode: Option<(u8, Bci)>,
    /// Whether something jumps backwards to it.
    pub is_loop: bool,
    /// Whether the driver can send a frame to it.
    pub is_public: bool,
    /// How many steps jump to it, or will.
    pub uses: u32,
}

/// An operand word that is to hold the distance from a step to a label.
struct Jump {
    step: u32,
    word: u32,
    label: Label,
}

/// A step that has been emitted.
#[derive(Clone, Copy)]
pub(super) struct Emitted {
    pub offset: u32,
    /// Where control goes on, if that is always a label.
    pub continues_at: Option<Label>,
}

#[derive(Default)]
pub(super) struct Emitter {
    pub words: Vec<u32>,
    pub sites: Vec<Site>,
    pub steps: Vec<Emitted>,
    labels: Vec<LabelState>,
    jumps: Vec<Jump>,
    /// No step before this offset may be taken back, because a label lies here.
    fence: u32,
    /// The slots whose values the two accumulators hold.
    accumulated: [Option<u32>; 2],
    /// The destination words of the steps that can have run last, all of which name one slot.
    pub producers: Vec<u32>,
}

impl std::ops::Index<Label> for Emitter {
    type Output = LabelState;

    fn index(&self, label: Label) -> &LabelState {
        &self.labels[label.0 as usize]
    }
}

impl std::ops::IndexMut<Label> for Emitter {
    fn index_mut(&mut self, label: Label) -> &mut LabelState {
        &mut self.labels[label.0 as usize]
    }
}

fn accumulator_for(kind: Kind) -> usize {
    usize::from(kind == Kind::Double)
}

impl Emitter {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.sites.clear();
        self.steps.clear();
        self.labels.clear();
        self.jumps.clear();
        self.fence = 0;
        self.forget_accumulators();
    }

    pub(super) fn offset(&self) -> u32 {
        self.words.len() as u32
    }

    /// Starts a step with its fixed words and its operands. A target or a destination may follow.
    #[inline]
    pub(super) fn step(&mut self, form: Form, fixed: &[u32], operands: &[Operand]) {
        self.producers.clear();
        self.steps.push(Emitted { offset: self.offset(), continues_at: None });
        self.words.push(form.0);
        fixed.iter().for_each(|&word| self.words.push(word));
        for operand in operands {
            match *operand {
                Operand::Slot(slot) => self.words.push(slot),
                Operand::Acc => {}
                Operand::Imm(bits, false) => self.words.push(bits as u32),
                Operand::Imm(bits, true) => self.words.extend([bits as u32, (bits >> 32) as u32]),
            }
        }
    }

    /// Ends a step with the slot for its result.
    #[inline]
    pub(super) fn destination(&mut self, kind: Kind, slot: u32) {
        self.producers.push(self.offset());
        self.words.push(slot);
        self.accumulate(kind, slot);
    }

    /// Notes that `slot` has just been written, and that the accumulator for `kind` has its value.
    pub(super) fn accumulate(&mut self, kind: Kind, slot: u32) {
        self.accumulated = self.accumulated.map(|held| held.filter(|&held| held != slot));
        self.accumulated[accumulator_for(kind)] = Some(slot);
    }

    /// The slot that the last step wrote, if its destination can still be changed.
    pub(super) fn last_destination(&self) -> Option<u32> {
        self.producers.first().map(|&word| self.words[word as usize])
    }

    /// Makes the last step write to another slot.
    pub(super) fn retarget(&mut self, slot: u32) {
        let earlier = self.last_destination();
        self.producers.iter().for_each(|&word| self.words[word as usize] = slot);
        self.accumulated =
            self.accumulated.map(|held| if held == earlier { Some(slot) } else { held.filter(|&it| it != slot) });
    }

    pub(super) fn is_accumulated(&self, kind: Kind, slot: u32) -> bool {
        self.accumulated[accumulator_for(kind)] == Some(slot)
    }

    /// For after a step that may leave to the driver and go on, and for where paths meet.
    pub(super) fn forget_accumulators(&mut self) {
        self.accumulated = [None; 2];
        self.producers.clear();
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    /// Adds a branch target to the step.
    pub(super) fn target(&mut self, label: Label) {
        let step = self.steps.last().expect("a target follows a step").offset;
        self.jumps.push(Jump { step, word: self.offset(), label });
        self.words.push(0);
        self[label].uses += 1;
    }

    /// Emits a step that always goes to `label`.
    pub(super) fn jump(&mut self, form: Form, label: Label) {
        self.step(form, &[], &[]);
        self.target(label);
        self.steps.last_mut().expect("it was just emitted").continues_at = Some(label);
    }

    /// Takes back the last step, if it has this form and no label lies after its start.
    pub(super) fn take_back(&mut self, form: Form) -> bool {
        let last = self.steps.pop_if(|last| last.offset >= self.fence && self.words[last.offset as usize] == form.0);
        last.inspect(|last| self.words.truncate(last.offset as usize)).is_some()
    }

    /// Puts `label` here. A jump to it from just before is dropped.
    pub(super) fn place(&mut self, label: Label) {
        if self.steps.last().is_some_and(|last| last.continues_at == Some(label)) && self.take_back(Form::of::<Goto>())
        {
            self.jumps.pop();
            self[label].uses -= 1;
        }
        self[label].offset = Some(self.offset());
        if self[label].uses > 0 {
            self.fence_off();
        }
    }

    /// Says that control may come here from elsewhere.
    pub(super) fn fence_off(&mut self) {
        self.fence = self.offset();
        self.forget_accumulators();
    }

    pub(super) fn resolve_jumps(&mut self) {
        for Jump { step, word, label } in &self.jumps {
            let target = self.labels[label.0 as usize].offset.expect("each label that is jumped to is placed");
            self.words[*word as usize] = target.wrapping_sub(*step).wrapping_mul(size_of::<u32>() as u32);
        }
    }

    /// Gives each step the handler of the longest run that starts with it.
    pub(super) fn fuse(&mut self) {
        let forms: Vec<Form> = self.steps.iter().map(|step| Form(self.words[step.offset as usize])).collect();
        let successor = |&position: &usize| match self.steps[position].continues_at {
            Some(label) => self[label].offset.map(|target| self.steps.partition_point(|step| step.offset < target)),
            None => Some(position + 1).filter(|&next| next < forms.len()),
        };
        let run_at = |first| fusion::longest_run(std::iter::successors(Some(first), successor).map(|it| forms[it]));
        let fused: Vec<Form> = (0..forms.len()).map(|first| run_at(first).unwrap_or(forms[first])).collect();
        self.steps.iter().zip(fused).for_each(|(step, form)| self.words[step.offset as usize] = form.0);
    }

    pub(super) fn public_labels(&self) -> Box<[(Bci, u32)]> {
        let public = self.labels.iter().filter(|label| label.is_public);
        let mut labels: Box<[_]> = public.filter_map(|label| Some((label.bytecode?.1, label.offset?))).collect();
        labels.sort_unstable();
        labels
    }
}
