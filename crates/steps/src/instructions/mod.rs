//! What each step does (JVMS §6.5). A comment gives the instructions that it stands for, and their effect on the
//! operand stack as the specification writes it.

pub(crate) mod arithmetic;
pub(crate) mod arrays;
pub(crate) mod calls;
pub(crate) mod conditions;
pub(crate) mod control;
pub(crate) mod fields;
pub(crate) mod monitors;
pub(crate) mod objects;
pub(crate) mod profile;
pub(crate) mod services;
pub(crate) mod type_tests;

pub use arithmetic::{Binary, Conversion, Move, Operation, Unary};
pub use arrays::{ArrayLength, ArrayLoad, ArrayStore};
pub use calls::{Call, Callee, Return, ReturnValue};
pub use conditions::Outcomes;
pub use control::{Cases, Goto, If, Jump, Loop, Ret, Switch, Throw};
pub use fields::{GetField, Member, PutField};
pub use monitors::{ExitLastMonitor, MonitorEnter, MonitorExit, Unlock};
pub use objects::{Constructed, New, NewArray, NewMultiArray, NullCheck};
pub use profile::{BranchCounts, Count, Counters, NoteReceiver, Receivers, Tally};
pub use services::{CheckInitialized, Entered, Leave, MaybeLeave, Native, Observe, Routine, Unexplored};
pub use type_tests::{CheckCast, CheckReceiver, IfInstance, InstanceOf, Test, When};
