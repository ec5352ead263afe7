//! Running the verifier on a class (JVMS §4.10).

use classfile::AccessFlags;
use verifier::{Failure, Hierarchy};

use super::throwing;
use crate::{Class, Result, Thread, Thrown, vm};

/// Answers the verifier's questions with the classes that the verified one's loader sees.
struct LoadedHierarchy<'a> {
    thread: &'a Thread,
    verified: &'static Class,
}

impl Hierarchy for LoadedHierarchy<'_> {
    type Class = &'static Class;
    type Error = Thrown;

    fn this_class(&self) -> Self::Class {
        self.verified
    }

    fn load(&mut self, name: &[u8]) -> Result<Self::Class> {
        self.thread.scope(|| self.verified.loader.require(self.thread, name))
    }

    fn name(&self, class: Self::Class) -> &[u8] {
        class.name
    }

    fn superclass(&self, class: Self::Class) -> Option<Self::Class> {
        class.superclass
    }

    fn is_interface(&self, class: Self::Class) -> bool {
        class.is_interface()
    }

    fn member_flags(&self, class: Self::Class, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        match descriptor {
            [b'(', ..] => class.declared_method(name, descriptor).map(|method| method.flags),
            _ => class.declared_field(name, descriptor).map(|field| field.flags),
        }
    }

    fn is_in_this_package(&self, class: Self::Class) -> bool {
        class.is_in_same_package(self.verified)
    }
}

impl Class {
    pub(super) fn verify(&'static self, thread: &Thread) -> Result<()> {
        let mut hierarchy = LoadedHierarchy { thread, verified: self };
        // A hidden class's file has been given a name that no other has.
        let verdict = match vm().hooks.memo.filter(|_| !self.is_hidden) {
            None => verifier::verify(&self.file, &mut hierarchy),
            Some(memo) => {
                if let Some(transcript) = memo.transcript(self.file.bytes)
                    && verifier::passes_again(&self.file, &mut hierarchy, transcript)?
                {
                    return Ok(());
                }
                let passed = verifier::verify_with_transcript(&self.file, &mut hierarchy);
                passed.map(|transcript| memo.note_transcript(self.file.bytes, transcript))
            }
        };
        verdict.map_err(|failure| match failure {
            Failure::Rejected(error) if vm().options.asks_not_to_verify => {
                let refusal = "rjvm does not support running such a class with -noverify or -Xverify:none";
                throwing::throw(thread, error.kind.java_class(), format_args!("{error}\n{refusal}"))
            }
            Failure::Rejected(error) => throwing::throw(thread, error.kind.java_class(), error),
            Failure::Load(thrown) => thrown,
        })
    }
}
