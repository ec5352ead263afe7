//! Showing lowered code to whoever asks for it.

use std::sync::OnceLock;

use classfile::Bci;
use runtime::{Code, Method};

/// A step or a label.
pub struct Line {
    /// Where it is, in words from the entry.
    pub offset: u32,
    /// The scope and the instruction that it comes from, if it comes from one.
    pub origin: Option<(u16, Bci)>,
    /// The label with a colon, or the step with its operands.
    pub text: String,
}

/// Told about the code of the methods that it chooses.
pub trait Listener: Sync {
    /// Whether to be told about `method`.
    fn wants(&self, method: &'static Method) -> bool;

    /// `code` has been made. This comes on any thread, which must not run Java code.
    fn lowered(&self, code: &'static Code, lines: &[Line]);
}

static LISTENER: OnceLock<&'static dyn Listener> = OnceLock::new();

/// Tells `listener` of all code that is made from now on. Only the first one counts.
pub fn listen(listener: &'static dyn Listener) {
    _ = LISTENER.set(listener);
}

/// Where the steps of a method come from, if the listener wants to know.
pub(crate) struct Origins(Option<Vec<(u32, (u16, Bci))>>);

impl Origins {
    pub(crate) fn of(method: &'static Method) -> Self {
        Self(LISTENER.get().filter(|listener| listener.wants(method)).map(|_| Vec::new()))
    }

    pub(crate) fn are_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Says that the steps from `offset` on come from this instruction.
    #[inline]
    pub(crate) fn note(&mut self, offset: u32, scope: u16, bci: Bci) {
        if let Some(origins) = &mut self.0 {
            origins.push((offset, (scope, bci)));
        }
    }

    pub(crate) fn tell(self, code: &'static Code, texts: Option<Vec<(u32, String)>>) {
        let (Some(listener), Some(origins), Some(texts)) = (LISTENER.get(), self.0, texts) else { return };
        let origin = |offset| origins[..origins.partition_point(|&(first, _)| first <= offset)].last().map(|it| it.1);
        let lines: Vec<_> =
            texts.into_iter().map(|(offset, text)| Line { offset, origin: origin(offset), text }).collect();
        listener.lowered(code, &lines);
    }
}
