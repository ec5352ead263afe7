//! Lowering arithmetic, conversions and comparisons.

use classfile::{Comparison, ElementType, Instruction, Kind, Operator};

use super::Lowering;
use super::condition::outcomes_after;
use super::stack::Accepts::{Anywhere, SlotOnly};
use crate::forms::{self, Operand};

impl Lowering {
    pub(super) fn arithmetic(&mut self, kind: Kind, operator: Operator) {
        use Operator::*;
        let right_kind = if matches!(operator, Shl | Shr | Ushr) { Kind::Int } else { kind };
        let (slots, divisor) = (kind.slots() + right_kind.slots(), self.constant_at(right_kind.slots()));
        let constants = self.constant_at(slots).zip(divisor);
        if let Some(result) = constants.and_then(|(left, right)| forms::fold_binary(kind, operator, left, right)) {
            self.pop(slots);
            return self.push_constant(kind, result);
        }
        let is_integer = matches!(kind, Kind::Int | Kind::Long);
        let wanted = [(kind, Anywhere), (right_kind, Anywhere)];
        let can_throw = is_integer && matches!(operator, Div | Rem) && divisor.is_none_or(|divisor| divisor == 0);
        let mut operands = if can_throw { self.take_at_site(wanted) } else { self.take(wanted) };
        if matches!(operator, Add | Mul | And | Or | Xor) && is_unusual_order(operands) {
            operands.reverse();
        }
        self.out.step(forms::binary(kind, operator, operands[0], operands[1]), &[], &operands);
        self.push_result(kind);
    }

    pub(super) fn negate(&mut self, kind: Kind) {
        let own = ElementType::PRIMITIVES.into_iter().rfind(|element| element.kind() == kind);
        self.convert(kind, own.expect("only numbers are negated"));
    }

    pub(super) fn convert(&mut self, from: Kind, to: ElementType) {
        self.pushed = Some(to);
        if let Some(value) = self.constant_at(from.slots()) {
            self.pop(from.slots());
            return self.push_constant(to.kind(), forms::fold_unary(from, to, value));
        }
        let [value] = self.take([(from, Anywhere)]);
        self.out.step(forms::unary(from, to, value), &[], &[value]);
        self.push_result(to.kind());
    }

    pub(super) fn compare(&mut self, kind: Kind, comparison: Comparison) {
        if let Some((Instruction::If(condition, target), after)) = self.following() {
            self.at.next = after;
            return self.if_pair(kind, outcomes_after(kind, comparison, condition), target);
        }
        let operands = self.take([(kind, SlotOnly), (kind, SlotOnly)]);
        self.out.step(forms::compare(kind, comparison), &[], &operands);
        self.push_result(Kind::Int);
    }
}

/// Whether two operands are the other way round from the accumulator first and a constant last. Keeping to one
/// order leaves fewer handlers to fuse.
pub(super) fn is_unusual_order([left, right]: [Operand; 2]) -> bool {
    matches!(left, Operand::Imm(..)) || right == Operand::Acc
}
