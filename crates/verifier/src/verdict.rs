//! Verifying a class: which driver a version gets, and what comes out (JVMS §4.10).

use classfile::major::JAVA_6;
use classfile::{Bci, ClassFile, Member};

use crate::flow::{Driver, Flow};
use crate::frame::{Saved, Store};
use crate::hierarchy::{Classes, Inquiry};
use crate::types::Names;
use crate::{FrameTypes, Hierarchy, VerifyError};

/// Why a class did not pass.
#[derive(Debug)]
pub enum Failure<E> {
    /// Its code is wrong.
    Rejected(VerifyError),
    /// A class that the verdict depends on could not be loaded.
    Load(E),
}

/// Verifies every method of a class that has passed [`ClassFile::check_format`].
pub fn verify<H: Hierarchy>(class: &ClassFile, hierarchy: &mut H) -> Result<(), Failure<H::Error>> {
    let mut inquiry = Inquiry::new(hierarchy, class);
    let verdict = verify_class(class, &mut inquiry);
    verdict.map_err(|error| inquiry.load_error.map_or(Failure::Rejected(error), Failure::Load))
}

pub(crate) fn verify_class<'a>(class: &'a ClassFile<'a>, classes: &'a mut dyn Classes) -> Result<(), VerifyError> {
    Flow::new(class, Some(classes), Driver::Checking)?.verify_methods(&class.methods)
}

impl<'a> Flow<'a> {
    /// Stack maps came with version 50. In that version alone, code that fails against them gets a second chance.
    fn verify_methods(&mut self, methods: &[Member<'a>]) -> Result<(), VerifyError> {
        let major = self.class.version.major;
        if major >= JAVA_6 {
            match methods.iter().try_for_each(|method| self.analyse(method)) {
                Err(error) if major == JAVA_6 && !error.is_final => self.refuse_broken_stack_maps(methods)?,
                verdict => return verdict,
            }
        }
        self.driver = Driver::Inference;
        methods.iter().try_for_each(|method| self.analyse(method))
    }

    /// A stack map that is broken, and not just out of date, is fatal whichever method has it.
    fn refuse_broken_stack_maps(&mut self, methods: &[Member<'a>]) -> Result<(), VerifyError> {
        for method in methods {
            self.depth_before = None;
            let read = self.begin(method).and_then(|slots| slots.map_or(Ok(()), |it| self.read_declared_frames(it)));
            match read.map_err(|fault| self.report(method, fault)) {
                Err(error) if error.is_final => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

/// The verdict on one method, and the types that the verifier saw on its way to it.
pub struct MethodTypes<E> {
    /// Whether the method passes.
    pub verdict: Result<(), Failure<E>>,
    seen: Option<(Names<'static>, Store, Vec<Option<Saved>>)>,
}

impl<E> MethodTypes<E> {
    /// The types before an instruction; `None` if the verifier did not get there.
    pub fn at(&self, bci: Bci) -> Option<FrameTypes> {
        let (names, store, frames) = self.seen.as_ref()?;
        Some(FrameTypes::new(names, store, (*frames.get(bci.index())?)?))
    }
}

/// Verifies one method and keeps the types before each instruction, to show them.
pub fn method_types<H: Hierarchy>(class: &ClassFile, method: &Member, hierarchy: &mut H) -> MethodTypes<H::Error> {
    let mut inquiry = Inquiry::new(hierarchy, class);
    let (verdict, seen) = match Flow::new(class, Some(&mut inquiry), Driver::Checking) {
        Ok(mut flow) => {
            flow.is_recording = true;
            let verdict = flow.verify_methods(&[*method]);
            (verdict, Some((flow.types.names.into_owned(), flow.frame.store, flow.recorded)))
        }
        Err(fault) => (Err(fault.into()), None),
    };
    let verdict = verdict.map_err(|error| inquiry.load_error.map_or(Failure::Rejected(error), Failure::Load));
    MethodTypes { verdict, seen }
}
