//! Running instructions along a path.

use std::sync::atomic::Ordering::Relaxed;

use classfile::{Bci, ElementType, Instruction, Kind, Shuffle};
use runtime::{MarkKind, vm};
use smallvec::SmallVec;
use steps::{
    Binary, BranchCounts, Cases, Conversion, ExitLastMonitor, If, Input, Jump, MonitorEnter, MonitorExit, Operation,
    Outcomes, Return, ReturnValue, Switch, Throw, Unary, Value,
};

use super::path::Path;
use super::{Builder, Profile};
use crate::constants::{Access, constant_bits};
use crate::lower;
use crate::optimize::fold::narrowed_by;
use crate::optimize::graph::{LEAVE, RESULT};

/// A switch becomes a table if that has at most so many entries for each case.
const TABLE_ENTRIES_PER_CASE: i64 = 8;

/// The widest type of a kind.
pub(super) fn element_of(kind: Kind) -> ElementType {
    match kind {
        Kind::Int => ElementType::Int,
        Kind::Long => ElementType::Long,
        Kind::Float => ElementType::Float,
        Kind::Double => ElementType::Double,
        Kind::Reference => ElementType::Reference,
    }
}

impl Builder<'_> {
    /// Runs from an instruction to the end of its block.
    pub(super) fn run_from(&mut self, mut path: Path, mut bci: Bci) {
        let (body, blocks) = (self.context().body, &self.context().liveness.blocks);
        let end = blocks.end(blocks.containing(bci));
        loop {
            let (instruction, next) = body.instruction_at(bci);
            (self.context_mut().bci, self.context_mut().next) = (bci, next);
            self.refresh_checkpoint(&mut path);
            let Some(going_on) = self.instruction(path, instruction) else { return };
            if Some(next) == end {
                return self.jump(going_on, next);
            }
            (path, bci) = (going_on, next);
        }
    }

    /// Runs one instruction, and gives the path that goes on at the next.
    #[inline(always)]
    fn instruction(&mut self, mut path: Path, instruction: Instruction<'static>) -> Option<Path> {
        use Instruction as I;
        let equality = |is_equal| if is_equal { Outcomes::EQUAL } else { Outcomes::UNEQUAL };
        let mut is_explored = true;
        match instruction {
            I::Nop => {}
            I::Null => path.push(Kind::Reference, self.graph.constant(0)),
            I::Int(value) => self.push_primitive(&mut path, value.into()),
            I::Long(value) => self.push_primitive(&mut path, value.into()),
            I::Float(value) => self.push_primitive(&mut path, value.into()),
            I::Double(value) => self.push_primitive(&mut path, value.into()),
            I::Load(kind, local) => self.load(&mut path, kind, local.into()),
            I::Store(kind, local) => self.store(&mut path, kind, local.into()),
            I::Increment(local, amount) => self.increment(&mut path, local.into(), amount),
            I::Shuffle(shuffle) => rearrange(&mut path, shuffle),
            I::Arithmetic(kind, operator) => self.binary(&mut path, Operation::of(kind, operator)),
            I::Compare(kind, comparison) => self.binary(&mut path, Operation::comparing(kind, comparison)),
            I::Negate(kind) => self.unary(&mut path, Conversion::negating(kind)),
            I::Convert(from, to) => self.unary(&mut path, Conversion::between(from, to)),
            I::If(condition, target) => return self.if_zero(path, Kind::Int, condition.into(), target),
            I::IfNull(is_null, target) => return self.if_zero(path, Kind::Reference, equality(is_null), target),
            I::IfCompare(condition, target) => return self.if_pair(path, Kind::Int, condition.into(), target),
            I::IfSame(is_same, target) => return self.if_pair(path, Kind::Reference, equality(is_same), target),
            I::Invoke(..) | I::InvokeDynamic(_) => return self.invoke(path, instruction),
            I::Goto(_) | I::Switch(_) | I::Return(_) | I::Throw | I::Jsr(_) | I::Ret(_) => {
                self.end_block(path, instruction);
                return None;
            }
            I::Ldc(index) => is_explored = self.load_constant(&mut path, index),
            I::GetStatic(index) => is_explored = self.field(&mut path, index, Access::GetStatic),
            I::PutStatic(index) => is_explored = self.field(&mut path, index, Access::PutStatic),
            I::GetField(index) => is_explored = self.field(&mut path, index, Access::GetField),
            I::PutField(index) => is_explored = self.field(&mut path, index, Access::PutField),
            I::ArrayLoad(element) => self.array_load(&mut path, element),
            I::ArrayStore(element) => self.array_store(&mut path, element),
            I::ArrayLength => self.array_length(&mut path),
            I::New(index) => is_explored = self.new_instance(&mut path, index),
            I::NewArray(element) => {
                is_explored = self.new_array(&mut path, Some(vm().known().primitive_array(element)))
            }
            I::NewReferenceArray(index) => {
                is_explored = self.new_array(&mut path, self.context().constants.array_of(index))
            }
            I::NewMultiArray(index, dimensions) => is_explored = self.new_multi_array(&mut path, index, dimensions),
            I::CheckCast(index) => return self.check_cast(path, index),
            I::InstanceOf(index) => return self.instance_of(path, index),
            I::MonitorEnter => self.enter_monitor(&mut path),
            I::MonitorExit => is_explored = self.exit_monitor(&mut path),
        }
        if !is_explored {
            self.end_unexplored(path);
            return None;
        }
        Some(path)
    }

    fn end_block(&mut self, mut path: Path, instruction: Instruction<'static>) {
        match instruction {
            Instruction::Goto(target) => self.jump(path, target),
            Instruction::Switch(switch) => self.switch(path, switch),
            Instruction::Return(kind) => self.return_instruction(path, kind),
            Instruction::Throw => {
                let exception = path.pop_input(Kind::Reference);
                self.add_throwing(&mut path, Throw { exception }.into(), None);
            }
            _ => self.has_given_up = true,
        }
    }

    pub(super) fn push_primitive(&mut self, path: &mut Path, value: runtime::Value) {
        path.push(if value.slots() == 2 { Kind::Long } else { Kind::Int }, self.graph.constant(constant_bits(value)));
    }

    /// Gives the local of the instruction at hand a value, which it keeps only if it will be read.
    fn set_local(&mut self, path: &mut Path, local: usize, value: Value) {
        path.slots[local] = Some(value).filter(|_| self.context().liveness.stays_live(self.context().bci));
    }

    fn local(&mut self, path: &Path, local: usize) -> Value {
        path.slots[local].unwrap_or_else(|| {
            self.has_given_up = true;
            self.graph.constant(0)
        })
    }

    fn load(&mut self, path: &mut Path, kind: Kind, local: usize) {
        let value = self.local(path, local);
        self.set_local(path, local, value);
        path.push(kind, value);
    }

    fn store(&mut self, path: &mut Path, kind: Kind, local: usize) {
        let value = path.pop(kind);
        self.set_local(path, local, value);
        if kind.slots() == 2 {
            path.slots[local + 1] = None;
        }
        // The old value could share a slot with the new one, if the checkpoint did not keep it.
        path.is_checkpoint_stale |= path.checkpoint.is_some_and(|state| {
            self.graph[state].scope == self.context().scope
                && self.graph[state].values.iter().any(|it| usize::from(it.0) == local)
        });
    }

    fn increment(&mut self, path: &mut Path, local: usize, amount: i16) {
        path.push(Kind::Int, self.local(path, local));
        self.push_primitive(path, amount.into());
        self.binary(path, Operation::Iadd);
        self.store(path, Kind::Int, local);
    }

    pub(super) fn binary(&mut self, path: &mut Path, operation: Operation) {
        let [left, right, result] = operation.kinds();
        let (right, left) = (path.pop_input(right), path.pop_input(left));
        self.compute(path, Binary { operation, left, right, result: RESULT }, element_of(result));
    }

    pub(super) fn unary(&mut self, path: &mut Path, conversion: Conversion) {
        let [from, to] = conversion.kinds();
        let value = path.pop_input(from);
        self.compute(
            path,
            Unary { conversion, value, result: RESULT },
            narrowed_by(conversion).unwrap_or(element_of(to)),
        );
    }

    fn if_zero(&mut self, mut path: Path, kind: Kind, condition: Outcomes, target: Bci) -> Option<Path> {
        path.push(kind, self.graph.constant(0));
        self.if_pair(path, kind, condition, target)
    }

    fn if_pair(&mut self, mut path: Path, kind: Kind, condition: Outcomes, target: Bci) -> Option<Path> {
        let (right, left) = (path.pop_input(kind), path.pop_input(kind));
        let counts = self.context().cold.counters(self.context().bci, MarkKind::Branch).map(BranchCounts);
        let (taken, not_taken) = counts.map_or((0, 0), |counts| (counts.taken(), counts.not_taken()));
        let odds =
            (taken != 0 || not_taken != 0 || self.profile == Profile::Ignored).then(|| self.odds(taken, not_taken));
        let fork = self.branch(path, If { kind, condition, left, right, target: Jump::To(LEAVE) }, odds);
        if let Some(taken) = fork.taken {
            self.jump(taken, target);
        }
        fork.not_taken
    }

    fn switch(&mut self, mut path: Path, switch: classfile::Switch<'static>) {
        let key = path.pop(Kind::Int);
        let (keys, targets) = as_table_if_small(lower::sorted_cases(switch));
        if let Some(key) = self.graph.bits_of(key) {
            return self.jump(path, targets[keys.binary_search(&(key as i32)).unwrap_or(keys.len())]);
        }
        let mut distinct = targets.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let cold = self.context().cold;
        let least = u32::from(self.profile == Profile::Ignored);
        let arrivals =
            |target| cold.counters(target, MarkKind::Arrivals).map_or(0, |[count]| count.load(Relaxed).max(least));
        let counted: Vec<_> =
            distinct.iter().map(|&target| (target, arrivals(target))).filter(|&(_, count)| count > 0).collect();
        let total: f32 = counted.iter().map(|&(_, count)| count as f32).sum();

        let cases: Vec<_> =
            counted.iter().map(|&(target, count)| (target, self.side_path(&path, count as f32 / total))).collect();
        let unexplored = (cases.len() < distinct.len()).then(|| self.side_path(&path, 0.0));
        let path_to =
            |target: &Bci| cases.binary_search_by_key(target, |case| case.0).map(|position| &cases[position].1).ok();
        let labels = targets.iter().filter_map(|target| Some(path_to(target).or(unexplored.as_ref())?.block)).collect();
        self.append(
            &mut path,
            Switch { cases: Cases { keys, targets: labels }, key: Input::Value(key) }.into(),
            None,
            None,
        );
        if let Some(path) = unexplored {
            self.end_unexplored(path);
        }
        cases.into_iter().for_each(|(target, path)| self.jump(path, target));
    }

    fn enter_monitor(&mut self, path: &mut Path) {
        let object = path.pop_input(Kind::Reference);
        self.graph.catches_or_locks = true;
        self.add_throwing(path, MonitorEnter { object }.into(), None);
        path.monitors += 1;
    }

    fn own_monitors(&self) -> u16 {
        self.context().constants.method.is_synchronized().into()
    }

    fn exit_monitor(&mut self, path: &mut Path) -> bool {
        if path.monitors <= self.own_monitors() {
            return false;
        }
        let object = path.pop_input(Kind::Reference);
        self.add_throwing(path, MonitorExit { object }.into(), None);
        path.monitors -= 1;
        true
    }

    /// A return instruction.
    fn return_instruction(&mut self, mut path: Path, kind: Option<Kind>) {
        if path.monitors != self.own_monitors() {
            return self.end_unexplored(path);
        }
        if let Some(conversion) = lower::result_narrowing(self.context().constants.method) {
            self.unary(&mut path, conversion);
        }
        let result = kind.map(|kind| path.pop(kind));
        if self.contexts.len() > 1 {
            return self.context_mut().returns.push((path, result));
        }
        if path.monitors > 0 {
            self.append(&mut path, ExitLastMonitor {}.into(), None, None);
        }
        let step = kind
            .zip(result)
            .map_or(Return {}.into(), |(kind, value)| ReturnValue { kind, value: Input::Value(value) }.into());
        self.append(&mut path, step, None, None);
    }
}

fn rearrange(path: &mut Path, shuffle: Shuffle) {
    let (popped, pushed) = shuffle.effect();
    let taken: SmallVec<[_; 4]> = path.slots.drain(path.slots.len() - popped..).collect();
    path.slots.extend(pushed.iter().map(|&position| taken[position]));
}

/// Fills the gaps between the keys of a switch with its default, unless they are wide.
fn as_table_if_small((keys, targets): (Box<[i32]>, Vec<Bci>)) -> (Box<[i32]>, Vec<Bci>) {
    let (Some(&lowest), Some(&highest)) = (keys.first(), keys.last()) else { return (keys, targets) };
    if i64::from(highest) - i64::from(lowest) > (TABLE_ENTRIES_PER_CASE * keys.len() as i64).max(128) {
        return (keys, targets);
    }
    let target_of = |key| targets[keys.binary_search(&key).unwrap_or(keys.len())];
    ((lowest..=highest).collect(), (lowest..=highest).map(target_of).chain([targets[keys.len()]]).collect())
}
