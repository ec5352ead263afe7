//! Branches, switches and `athrow`.

use std::cmp::Ordering;
use std::fmt::Write;
use std::marker::PhantomData;

use classfile::{Bci, Kind};

use super::conditions::{Eq, Ge, Gt, Holds, Le, Lt, Ne, NotEq, NotGe, NotGt, NotLe, NotLt, Outcomes};
use super::profile::{BranchCounts, Counters};
use crate::declare::StandsFor;
use crate::machine::operands::Word;
use crate::machine::places::{Acc, Imm, Source, Target, Wide};
use crate::machine::scalar::Scalar;
use crate::machine::{Effect, Machine, Next, Table, keep_branch};
use crate::{Exit, Form, Input, Label, Operands, Runnable, Slot};

/// Where a conditional branch goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    /// To a label.
    To(Label),
    /// Likewise, and it keeps [`BranchCounts`].
    Counted(Label),
}

impl Operands for Jump {
    #[inline(always)]
    fn encode(&self, out: &mut impl FnMut(Word)) {
        let (Self::To(label) | Self::Counted(label)) = self;
        label.encode(out);
        if matches!(self, Self::Counted(_)) {
            Counters::<2>::default().encode(out);
        }
    }

    fn print(&self, out: &mut String) {
        let (Self::To(label) | Self::Counted(label)) = self;
        label.print(out);
    }

    #[inline(always)]
    fn rewrite_labels(&mut self, rewrite: &mut impl FnMut(&mut Label)) {
        let (Self::To(label) | Self::Counted(label)) = self;
        rewrite(label);
    }
}

/// How a handler takes a branch or goes on.
pub(crate) trait Branch: 'static {
    fn branch<N: Next>(&self, machine: Machine, is_taken: bool);
}

impl Branch for Target {
    #[inline(always)]
    fn branch<N: Next>(&self, machine: Machine, is_taken: bool) {
        if is_taken {
            keep_branch();
            return machine.jump(*self);
        }
        N::go(machine)
    }
}

/// [`Jump::Counted`].
#[repr(C)]
pub(crate) struct Counted(Target, Counters<2>);

impl Branch for Counted {
    #[inline(always)]
    fn branch<N: Next>(&self, machine: Machine, is_taken: bool) {
        BranchCounts(&self.1.0).add(is_taken);
        self.0.branch::<N>(machine, is_taken)
    }
}

stands_for!(Jump { Target: Jump::To(_), Counted: Jump::Counted(_) });

/// The type of the values that a step compares or returns, which takes no word.
pub(crate) struct As<T>(PhantomData<T>);

impl<T: StandsFor<Kind>> StandsFor<Kind> for As<T> {
    #[inline(always)]
    fn stands_for(kind: &Kind) -> bool {
        T::stands_for(kind)
    }
}

step! {
    /// `if_icmp<cond>` and every other conditional branch (JVMS §6.5.if_icmp_cond): `…, left, right → …`. In hot code
    /// it includes the `lcmp`, `fcmp<op>` or `dcmp<op>` before it.
    If<T = Kind, C = Outcomes, A = Input, B = Input, J = Jump> { kind: T, condition: C, left: A, right: B, target: J }
}

impl<T: Scalar + PartialOrd, C: Holds, A: Source, B: Source, J: Branch> Effect for If<As<T>, C, A, B, J> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        self.target.branch::<N>(machine, C::holds::<T>(self.left.read(machine), self.right.read(machine)))
    }
}

impl Runnable for If {
    fn form(&self) -> Option<Form> {
        let Self { kind, condition, left, right, target } = *self;
        match (kind, target) {
            (_, Jump::Counted(_)) => form!(If:
                (kind) => [(As<i32>)],
                (condition) => [(Eq) (Ne) (Lt) (Le) (Gt) (Ge)],
                (left, right, target) => [(Slot, Imm, Counted) (Slot, Slot, Counted)]),
            (Kind::Int | Kind::Reference, _) => form!(If<As<i32>>:
                (condition) => [(Eq) (Ne) (Lt) (Le) (Gt) (Ge)],
                (left, right, target) => [(Slot, Slot, Target) (Slot, Imm, Target) (Acc, Slot, Target) (Acc, Imm, Target)]),
            (Kind::Long, _) => form!(If<As<i64>>:
                (condition) => [(Eq) (Ne) (Lt) (Le) (Gt) (Ge)],
                (left, right, target) => [(Slot, Slot, Target) (Slot, Wide, Target) (Acc, Slot, Target) (Acc, Wide, Target)]),
            (Kind::Float, _) => form!(If<As<f32>>:
                (condition) => [(Eq) (Lt) (Le) (Gt) (Ge) (NotEq) (NotLt) (NotLe) (NotGt) (NotGe)],
                (left, right, target) => [(Slot, Slot, Target) (Slot, Imm, Target) (Acc, Slot, Target) (Acc, Imm, Target)]),
            (Kind::Double, _) => form!(If<As<f64>>:
                (condition) => [(Eq) (Lt) (Le) (Gt) (Ge) (NotEq) (NotLt) (NotLe) (NotGt) (NotGe)],
                (left, right, target) => [(Slot, Slot, Target) (Slot, Wide, Target) (Acc, Slot, Target) (Acc, Wide, Target)]),
        }
    }
}

step! {
    /// `goto` (JVMS §6.5.goto). A fused run goes on at the target.
    Goto<J = Label> { target: J }
}

impl Effect for Goto<Target> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        N::go(machine.toward(self.target))
    }
}

impl Runnable for Goto {
    #[inline]
    fn form(&self) -> Option<Form> {
        form!(Goto<Target>)
    }
}

step! {
    /// The jump back to the start of a loop in hot code, where the thread may be asked to stop.
    Loop<J = Label> { target: J }
}

impl Effect for Loop<Target> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        if machine.thread.must_poll(machine.fp) {
            return machine.exit(Exit::Poll { next: self.target });
        }
        N::go(machine.toward(self.target))
    }
}

impl Runnable for Loop {
    fn form(&self) -> Option<Form> {
        form!(Loop<Target>)
    }
}

/// The cases of a switch.
#[derive(Clone, PartialEq)]
pub struct Cases {
    /// In rising order.
    pub keys: Box<[i32]>,
    /// One for each key, and then the default.
    pub targets: Box<[Label]>,
}

impl Cases {
    fn is_dense(&self) -> bool {
        self.keys.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    }
}

impl Operands for Cases {
    fn encode(&self, out: &mut impl FnMut(Word)) {
        out(Word::Constant(self.keys.len() as u32));
        if self.is_dense() {
            out(Word::Constant(self.keys.first().map_or(0, |&lowest| lowest as u32)));
        } else {
            out(Word::Table(&self.keys.iter().map(|&key| Word::Constant(key as u32)).collect::<Vec<_>>()));
        }
        out(Word::Table(&self.targets.iter().copied().map(Word::Label).collect::<Vec<_>>()));
    }

    fn print(&self, out: &mut String) {
        out.push('(');
        for (key, target) in self.keys.iter().zip(&self.targets) {
            _ = write!(out, "{key}: L{}, ", target.0);
        }
        _ = write!(out, "default: L{})", self.targets[self.keys.len()].0);
    }

    fn rewrite_labels(&mut self, rewrite: &mut impl FnMut(&mut Label)) {
        self.targets.iter_mut().for_each(rewrite);
    }
}

/// [`Cases`] whose keys are consecutive.
#[repr(C)]
pub(crate) struct Dense {
    count: u32,
    lowest: i32,
    targets: Table,
}

/// Any other [`Cases`].
#[repr(C)]
pub(crate) struct Sparse {
    count: u32,
    keys: Table,
    targets: Table,
}

stands_for!(Cases { Dense: cases if cases.is_dense(), Sparse: _ });

step! {
    /// `tableswitch` and `lookupswitch` (JVMS §6.5.tableswitch): `…, key → …`.
    Switch<C = Cases, A = Input> { cases: C, key: A }
}

impl<A: Source> Effect for Switch<Dense, A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let position = self.key.read::<i32>(machine).wrapping_sub(self.cases.lowest) as u32;
        machine.jump(self.cases.targets.entry(position.min(self.cases.count)))
    }
}

impl<A: Source> Effect for Switch<Sparse, A> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let (key, Sparse { count, keys, targets }) = (self.key.read::<i32>(machine), &self.cases);
        // The search branches where the library's would not: a predicted branch lets the next step start early.
        let mut remaining = 0..*count;
        while !remaining.is_empty() {
            let middle = (remaining.start + remaining.end) / 2;
            match key.cmp(&keys.entry(middle)) {
                Ordering::Equal => return machine.jump(targets.entry(middle)),
                Ordering::Less => remaining.end = middle,
                Ordering::Greater => {
                    keep_branch();
                    remaining.start = middle + 1;
                }
            }
        }
        machine.jump(targets.entry(*count))
    }
}

impl Runnable for Switch {
    fn form(&self) -> Option<Form> {
        form!(Switch: (self.cases) => [(Dense) (Sparse)], (self.key) => [(Slot) (Acc)])
    }
}

step! {
    /// `ret` (JVMS §6.5.ret). A return address is the index of a bytecode.
    Ret { address: Slot }
}

impl Effect for Ret {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        machine.exit(Exit::Ret(Bci(machine.get(self.address) as u16)))
    }
}

one_form!(Ret);

step! {
    /// `athrow` (JVMS §6.5.athrow): `…, exception → exception`. The search for a handler is the driver's.
    Throw<A = Input> { exception: A }
}

impl Effect for Throw<Slot> {
    #[inline(always)]
    fn run<N: Next>(&self, machine: Machine) {
        let exception = non_null!(machine, self.exception.read(machine));
        machine.exit(Exit::Throw(exception.raw()))
    }
}

impl Runnable for Throw {
    fn form(&self) -> Option<Form> {
        form!(Throw: (self.exception) => [(Slot)])
    }
}
