//! Any step, for passes that inspect and rewrite lists of them.

use crate::instructions::*;
use crate::intrinsics::Intrinsic;
use crate::machine::operands::Word;
use crate::{Form, Input, Label, Operands, Output, Runnable};

macro_rules! any_step {
    ($($name:ident),*) => {
        /// One of the steps that hot code has, or that quickening makes.
        #[derive(Clone, PartialEq)]
        #[expect(missing_docs, reason = "each variant is the struct of its name")]
        pub enum Step {
            $($name($name)),*
        }

        $(impl From<$name> for Step {
            #[inline]
            fn from(step: $name) -> Self {
                Self::$name(step)
            }
        })*

        impl Operands for Step {
            fn encode(&self, out: &mut impl FnMut(Word)) {
                match self { $(Self::$name(step) => step.encode(out)),* }
            }

            fn print(&self, out: &mut String) {
                match self { $(Self::$name(step) => step.print(out)),* }
            }

            fn for_each_input(&self, visit: &mut impl FnMut(Input)) {
                match self { $(Self::$name(step) => step.for_each_input(visit)),* }
            }

            fn rewrite_inputs(&mut self, rewrite: &mut impl FnMut(&mut Input)) {
                match self { $(Self::$name(step) => step.rewrite_inputs(rewrite)),* }
            }

            fn rewrite_labels(&mut self, rewrite: &mut impl FnMut(&mut Label)) {
                match self { $(Self::$name(step) => step.rewrite_labels(rewrite)),* }
            }

            fn output(&mut self) -> Option<&mut Output> {
                match self { $(Self::$name(step) => step.output()),* }
            }
        }

        impl Runnable for Step {
            fn form(&self) -> Option<Form> {
                match self { $(Self::$name(step) => step.form()),* }
            }
        }
    };
}

any_step!(
    Move,
    Binary,
    Unary,
    If,
    Goto,
    Loop,
    Switch,
    Throw,
    GetField,
    PutField,
    ArrayLength,
    ArrayLoad,
    ArrayStore,
    New,
    NewArray,
    NewMultiArray,
    NullCheck,
    CheckCast,
    InstanceOf,
    IfInstance,
    CheckReceiver,
    MonitorEnter,
    MonitorExit,
    ExitLastMonitor,
    Call,
    ReturnValue,
    Return,
    Intrinsic,
    Unexplored,
    MaybeLeave,
    CheckInitialized
);

impl Step {
    /// Exchanges the two inputs, if the step can then still mean the same, and says whether it could.
    pub fn exchange_inputs(&mut self) -> bool {
        match self {
            Self::Binary(step) if step.operation.commutes() => std::mem::swap(&mut step.left, &mut step.right),
            Self::If(step) => {
                std::mem::swap(&mut step.left, &mut step.right);
                step.condition = step.condition.mirrored();
            }
            _ => return false,
        }
        true
    }

    /// Makes a conditional branch jump exactly when it did not, and says whether it could.
    pub fn negate(&mut self) -> bool {
        match self {
            Self::If(step) => step.condition = step.condition.negated(step.kind),
            Self::IfInstance(step) => step.when = step.when.negated(),
            _ => return false,
        }
        true
    }
}
