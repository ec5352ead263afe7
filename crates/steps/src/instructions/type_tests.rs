//! Testing the class of an object. `Class::is_subtype_of` has the rule.

use runtime::Class;

use super::control::Branch;
use crate::machine::memory::Live;
use crate::machine::places::{Acc, Destination, Keep, Source, Target, Temp};
use crate::machine::{Effect, Machine, Next};
use crate::{ClassRef, Exit, Form, Input, Label, Output, Runnable, Slot, Trap};

/// What a step asks of an object's class.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Test {
    /// Whether it is the step's class or a subtype.
    Subtype,
    /// Whether it is the step's class itself.
    Exact,
    /// Nothing yet. The class is not resolved for null, so it may be missing.
    Unresolved,
}

impl Test {
    /// The quickest test for the instances of `class`.
    pub fn for_instances_of(class: &Class) -> Self {
        let innermost = class.innermost();
        let has_no_subtypes = innermost.is_primitive() || innermost.flags.contains(classfile::AccessFlags::FINAL);
        if has_no_subtypes { Self::Exact } else { Self::Subtype }
    }
}

/// How a handler does a [`Test`].
pub(crate) trait Tests: 'static {
    /// `None` if it takes a [`Search`].
    fn is_subtype(class: &Class, wanted: &Class) -> Option<bool>;
}

/// Looks in one place of the class's table of supertypes.
pub(crate) struct Quick;

/// The slow path of that.
pub(crate) struct Search;

/// [`Test::Exact`].
pub(crate) struct Exact;

/// [`Test::Unresolved`].
pub(crate) struct Unresolved;

impl Tests for Quick {
    #[inline(always)]
    fn is_subtype(class: &Class, wanted: &Class) -> Option<bool> {
        class.quick_subtype_test(wanted)
    }
}

impl Tests for Search {
    #[inline(always)]
    fn is_subtype(class: &Class, wanted: &Class) -> Option<bool> {
        Some(class.is_subtype_of(wanted))
    }
}

impl Tests for Exact {
    #[inline(always)]
    fn is_subtype(class: &Class, wanted: &Class) -> Option<bool> {
        Some(class == wanted)
    }
}

stands_for!(Test { Quick: Test::Subtype, Exact: Test::Exact, Unresolved: Test::Unresolved });

/// `instanceof`, which is false for null.
#[inline(always)]
fn is_instance<T: Tests>(object: Option<Live>, class: ClassRef) -> Option<bool> {
    object.map_or(Some(false), |object| T::is_subtype(object.class(), class.get()))
}

step! {
    /// `checkcast` (JVMS §6.5.checkcast): `…, object → …, object`.
    CheckCast<T = Test, A = Input> { test: T, class: ClassRef, object: A }
}

impl<T: Tests, A: Source> Effect for CheckCast<T, A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        if let Some(object) = Live::new(self.object.read(machine)) {
            let (actual, wanted) = (object.class(), self.class.get());
            match T::is_subtype(actual, wanted) {
                Some(true) => {}
                Some(false) => return machine.trap(Trap::ClassCast { actual, wanted }),
                None => return machine.slow_path::<CheckCast<Search, A>>(),
            }
        }
        N::go(machine)
    }
}

impl Effect for CheckCast<Unresolved, Slot> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match Live::new(self.object.read(machine)) {
            Some(_) => machine.exit(Exit::Resolve),
            None => N::go(machine),
        }
    }
}

impl Runnable for CheckCast {
    fn form(&self) -> Option<Form> {
        form!(CheckCast: (self.test, self.object) => [(Quick, Slot) (Quick, Acc) (Exact, Slot) (Exact, Acc) (Unresolved, Slot)])
    }
}

step! {
    /// `instanceof` (JVMS §6.5.instanceof): `…, object → …, result`.
    InstanceOf<T = Test, A = Input, D = Output> { test: T, class: ClassRef, object: A, result: D }
}

impl<T: Tests, A: Source, D: Destination> Effect for InstanceOf<T, A, D> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match is_instance::<T>(Live::new(self.object.read(machine)), self.class) {
            Some(result) => machine.finish::<N>(&self.result, result),
            None => machine.slow_path::<InstanceOf<Search, A, D>>(),
        }
    }
}

impl Effect for InstanceOf<Unresolved, Slot, Keep> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match Live::new(self.object.read(machine)) {
            Some(_) => machine.exit(Exit::Resolve),
            None => machine.finish::<N>(&self.result, false),
        }
    }
}

impl Runnable for InstanceOf {
    fn form(&self) -> Option<Form> {
        if self.test == Test::Unresolved {
            return form!(InstanceOf<Unresolved>: (self.object, self.result) => [(Slot, Keep)]);
        }
        form!(InstanceOf: (self.test) => [(Quick) (Exact)], (self.object) => [(Slot) (Acc)], (self.result) => [(Keep) (Temp)])
    }
}

/// For which result of its test a branch is taken.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum When {
    /// The object passes.
    Match,
    /// It does not, or is null.
    Mismatch,
}

impl When {
    /// The other one.
    pub fn negated(self) -> Self {
        if self == Self::Match { Self::Mismatch } else { Self::Match }
    }
}

/// A [`When`] that a handler is compiled for.
pub(crate) trait Polarity: 'static {
    const TAKEN_FOR: bool;
}

pub(crate) struct OnMatch;

pub(crate) struct OnMismatch;

impl Polarity for OnMatch {
    const TAKEN_FOR: bool = true;
}

impl Polarity for OnMismatch {
    const TAKEN_FOR: bool = false;
}

stands_for!(When { OnMatch: When::Match, OnMismatch: When::Mismatch });
selectors!(Test, When);

step! {
    /// `instanceof` with the branch after it, and the guard before a method that was inlined for one class.
    IfInstance<T = Test, W = When, A = Input, J = Label> { test: T, when: W, class: ClassRef, object: A, target: J }
}

impl<T: Tests, W: Polarity, A: Source> Effect for IfInstance<T, W, A, Target> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        match is_instance::<T>(Live::new(self.object.read(machine)), self.class) {
            Some(result) => self.target.branch::<N>(machine, result == W::TAKEN_FOR),
            None => machine.slow_path::<IfInstance<Search, W, A, Target>>(),
        }
    }
}

impl Runnable for IfInstance {
    fn form(&self) -> Option<Form> {
        form!(IfInstance:
            (self.test) => [(Quick) (Exact)],
            (self.when) => [(OnMatch) (OnMismatch)],
            (self.object, self.target) => [(Slot, Target) (Acc, Target)])
    }
}

step! {
    /// Before `invokespecial` in an interface (JVMS §6.5.invokespecial). The verifier lets any object pass for an
    /// interface, so the receiver has to be checked here.
    CheckReceiver<A = Input> { interface: ClassRef, receiver: A }
}

impl Effect for CheckReceiver<Slot> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (actual, interface) = (non_null!(machine, self.receiver.read(machine)).class(), self.interface.get());
        if !actual.is_subtype_of(interface) {
            return machine.trap(Trap::WrongReceiver { actual, interface });
        }
        N::go(machine)
    }
}

impl Runnable for CheckReceiver {
    fn form(&self) -> Option<Form> {
        form!(CheckReceiver: (self.receiver) => [(Slot)])
    }
}
