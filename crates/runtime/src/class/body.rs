//! The bytecode of a method, and what has been found out about it.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use classfile::{Bci, ClassFile, Instruction, Member};
use parking_lot::Mutex;
use verifier::{Liveness, SlotKinds};

use crate::{Class, Set};

/// A method's bytecode. A method can be given a new one, while old frames finish in the old.
pub struct Body {
    code: classfile::Code<'static>,
    /// The class whose constant pool the bytecode names: the method's own, or a later version of that.
    pub constants: &'static Class,
    member: &'static Member<'static>,
    liveness: OnceLock<Box<Liveness>>,
    kinds: OnceLock<Option<Box<SlotKinds>>>,
    /// The instructions at which hot code has had to be left.
    surprises: Mutex<Option<Box<Set<Bci>>>>,
    /// Set when the optimiser has given up on it.
    pub stays_cold: AtomicBool,
    successor: OnceLock<Box<Body>>,
}

impl std::ops::Deref for Body {
    type Target = classfile::Code<'static>;

    fn deref(&self) -> &Self::Target {
        &self.code
    }
}

impl Body {
    /// The body of a method in the class file of `class`, if it has one.
    pub(crate) fn of(class: &'static Class, member: &'static Member<'static>) -> Option<Box<Self>> {
        let code = member.code(class.pool()).ok()??;
        let (liveness, kinds, surprises, stays_cold, successor) = Default::default();
        Some(Box::new(Self { code, constants: class, member, liveness, kinds, surprises, stays_cold, successor }))
    }

    /// The last body that has taken the place of this one, or this one itself.
    #[inline]
    pub(super) fn latest(&self) -> &Self {
        let mut body = self;
        while let Some(successor) = body.successor.get() {
            body = successor;
        }
        body
    }

    pub(crate) fn be_succeeded_by(&self, successor: Box<Self>) {
        _ = self.latest().successor.set(successor);
    }

    /// The instruction at `bci`, which is the start of one, and the offset after it.
    #[inline]
    pub fn instruction_at(&self, bci: Bci) -> (Instruction<'static>, Bci) {
        let mut instructions = self.instructions_from(bci);
        let (_, _, instruction) = instructions.next().and_then(Result::ok).expect("running code is well formed");
        (instruction, instructions.next_bci())
    }

    /// Its blocks, and the locals that are live in them.
    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Box::new(Liveness::of(&self.code)))
    }

    /// Works out what kind of value each slot holds. That fails for a method beyond the limits of the analysis.
    pub fn find_kinds(&self) -> Option<&SlotKinds> {
        let file: &'static ClassFile = &self.constants.file;
        self.kinds.get_or_init(|| verifier::slot_kinds(file, self.member).ok().map(Box::new)).as_deref()
    }

    /// What [`Self::find_kinds`] has found, if it has been called.
    pub(crate) fn known_kinds(&self) -> Option<&SlotKinds> {
        self.kinds.get()?.as_deref()
    }

    /// Notes that the instruction at `bci` has done what hot code took it never to do.
    pub fn note_surprise(&self, bci: Bci) {
        self.surprises.lock().get_or_insert_default().insert(bci);
    }

    /// The instructions that [`Self::note_surprise`] has been given.
    pub fn surprises(&self) -> Set<Bci> {
        self.surprises.lock().as_deref().cloned().unwrap_or_default()
    }
}
