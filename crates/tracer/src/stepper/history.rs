//! The steps that have been shown, and which of them is being shown now.

use crate::step::Step;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many steps can be gone back over.
pub(crate) const KEPT_STEPS: usize = 10_000;

#[derive(Default)]
pub(crate) struct History {
    steps: VecDeque<Arc<Step>>,
    cursor: usize,
    forgotten: usize,
}

impl History {
    /// Adds a step and shows it.
    pub fn push(&mut self, mut step: Step) {
        // Most objects are as they were a step ago, and are kept once.
        if let Some(last) = self.steps.back() {
            for (id, contents) in &mut step.objects {
                if let Some(same) = last.objects.get(id).filter(|earlier| *earlier == contents) {
                    *contents = same.clone();
                }
            }
        }
        if self.steps.len() == KEPT_STEPS {
            self.steps.pop_front();
            self.forgotten += 1;
        }
        self.cursor = self.steps.len();
        self.steps.push_back(Arc::new(step));
    }

    pub fn shown(&self) -> Option<&Arc<Step>> {
        self.steps.get(self.cursor)
    }

    /// The step where the program really is.
    pub fn latest(&self) -> Option<&Arc<Step>> {
        self.steps.back()
    }

    /// The step before the one that is shown.
    pub fn previous(&self) -> Option<&Arc<Step>> {
        self.steps.get(self.cursor.checked_sub(1)?)
    }

    /// The last earlier step in the frame that is shown.
    pub fn previous_in_frame(&self) -> Option<&Arc<Step>> {
        let shown = self.shown()?;
        let mut earlier = self.steps.range(..self.cursor).rev().filter(|step| step.thread.id == shown.thread.id);
        earlier.find(|step| step.depth <= shown.depth).filter(|step| step.shares_frame(shown))
    }

    /// The number of the step that is shown, from 1.
    pub fn number(&self) -> usize {
        self.forgotten + self.cursor + 1
    }

    /// How many steps lie between the one that is shown and the latest.
    pub fn behind(&self) -> usize {
        self.steps.len().saturating_sub(self.cursor + 1)
    }

    /// Goes back as far as it can, up to `count` steps. False if it is at the first already.
    pub fn back(&mut self, count: usize) -> bool {
        let could = self.cursor > 0;
        self.cursor = self.cursor.saturating_sub(count);
        could
    }

    /// Goes forward to the first step that is `wanted`. If there is none, goes to the latest and says false.
    pub fn forward_to(&mut self, wanted: impl Fn(&Step) -> bool) -> bool {
        let found = (self.cursor + 1..self.steps.len()).find(|&index| wanted(&self.steps[index]));
        self.cursor = found.unwrap_or(self.cursor + self.behind());
        found.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::step;

    #[test]
    fn old_steps_are_forgotten() {
        let mut history = History::default();
        (0..KEPT_STEPS + 5).for_each(|index| history.push(step(index % 8)));
        assert!(history.back(usize::MAX) && !history.back(1));
        assert_eq!((history.number(), history.shown().unwrap().frame.place.index), (6, 5));
        assert!(history.forward_to(|step| step.frame.stack.len() == 2));
        assert_eq!(history.number(), 7);
    }
}
