//! Finding that a step is needless, or a simpler one that does the same.

use classfile::{ElementType, Kind};
use steps::intrinsics::Memory;
use steps::{Conversion, If, IfInstance, Input, Jump, Operation, Outcomes, Step, Value, When};

use super::effects::is_read_afresh;
use super::graph::{Graph, value_of};
use super::knowledge::{Key, Knowledge, are_different_objects, fits};

/// What a step comes to.
pub(super) enum Folded {
    /// It stays, perhaps as a simpler one.
    Step,
    /// Its result is this value.
    Value(Value),
    /// It is a check that passes, or a branch that is not taken.
    Nothing,
    /// It is a branch that is taken.
    Taken,
}

pub(super) fn fold(graph: &mut Graph, known: &Knowledge, step: &mut Step) -> Folded {
    let passes_if = |passes| if passes { Folded::Nothing } else { Folded::Step };
    let branches =
        |is_taken: Option<bool>| is_taken.map_or(Folded::Step, |it| if it { Folded::Taken } else { Folded::Nothing });
    if let Step::If(branch) = step
        && let Some(simpler) = simplify_branch(graph, branch)
    {
        *step = simpler;
    }
    let value = match step {
        Step::Binary(_) => fold_binary(graph, step),
        Step::Unary(unary) => fold_unary(graph, unary.conversion, value_of(unary.value)),
        Step::ArrayLength(get) => {
            // Behind a check that always fails, it may be no array.
            let array = graph.object_of(value_of(get.array)).filter(|array| array.class().is_array());
            array.map(|array| graph.constant(array.length() as i64))
        }
        Step::InstanceOf(test) => {
            is_instance(graph, known, test.object, test.test, test.class).map(|it| graph.constant(it.into()))
        }
        Step::ArrayStore(put) if put.element == ElementType::Boolean && is_plain_byte_store(graph, known, put) => {
            put.element = ElementType::Byte;
            None
        }
        Step::If(branch) => return branches(decide(graph, known, branch)),
        Step::IfInstance(test) => {
            return branches(
                is_instance(graph, known, test.object, test.test, test.class)
                    .map(|it| it == (test.when == When::Match)),
            );
        }
        Step::NullCheck(check) => return passes_if(known.is_not_null(graph, value_of(check.object))),
        Step::CheckCast(check) => {
            let object = value_of(check.object);
            return passes_if(
                graph.bits_of(object).is_some() || known.passes(graph, object, check.test, check.class) == Some(true),
            );
        }
        Step::CheckReceiver(check) => {
            return passes_if(
                is_instance(graph, known, check.receiver, steps::Test::Subtype, check.interface) == Some(true),
            );
        }
        Step::CheckInitialized(check) => return passes_if(known.is_initialized(check.class)),
        _ => None,
    };
    value.or_else(|| known.result_of(Key::of(step)?)).map_or(Folded::Step, Folded::Value)
}

/// Whether a step that falls through can also stop, so that it needs a state.
pub(super) fn can_stop(graph: &Graph, known: &Knowledge, step: &Step) -> bool {
    let may_be_null = |object| !known.is_not_null(graph, value_of(object));
    match step {
        Step::Unary(_) | Step::InstanceOf(_) | Step::Switch(_) | Step::Return(_) | Step::ReturnValue(_) => false,
        Step::Binary(step) => {
            step.operation.divides() && graph.bits_of(value_of(step.right)).is_none_or(|divisor| divisor == 0)
        }
        Step::GetField(step) => may_be_null(step.object),
        Step::PutField(step) => may_be_null(step.object),
        Step::ArrayLength(step) => may_be_null(step.array),
        Step::ArrayLoad(step) => !known.is_in_bounds(value_of(step.array), value_of(step.index)),
        Step::ArrayStore(step) => {
            step.element == ElementType::Reference || !known.is_in_bounds(value_of(step.array), value_of(step.index))
        }
        Step::Intrinsic(step) => step.function.can_decline(),
        _ => true,
    }
}

/// Whether a step does nothing but give its result.
pub(super) fn only_computes(step: &Step) -> bool {
    match step {
        Step::Binary(_) | Step::Unary(_) | Step::InstanceOf(_) | Step::ArrayLength(_) | Step::ArrayLoad(_) => true,
        Step::GetField(step) => step.field.0.is_some_and(|field| !is_read_afresh(field)),
        Step::Intrinsic(step) => matches!(step.function.memory, Memory::Pure | Memory::Reads),
        _ => false,
    }
}

fn fold_binary(graph: &mut Graph, step: &mut Step) -> Option<Value> {
    use Operation::*;
    if matches!(step, Step::Binary(binary) if graph.is_constant(value_of(binary.left))) {
        step.exchange_inputs();
    }
    let Step::Binary(binary) = step else { return None };
    let (left, right) = (value_of(binary.left), graph.bits_of(value_of(binary.right))?);
    if let Some(left) = graph.bits_of(left) {
        return binary.operation.fold(left, right).map(|result| graph.constant(result));
    }
    match (binary.operation, right) {
        (Iadd | Isub | Ior | Ixor | Ishl | Ishr | Iushr | Ladd | Lsub | Lor | Lxor | Lshl | Lshr | Lushr, 0)
        | (Imul | Idiv | Lmul | Ldiv, 1)
        | (Iand | Land, -1) => Some(left),
        (Imul | Iand | Lmul | Land, 0) => Some(graph.constant(0)),
        // With one of the two, fewer runs of steps need a fused handler.
        (Isub | Lsub, _) => {
            let (add, negate) =
                if binary.operation == Isub { (Iadd, Conversion::Ineg) } else { (Ladd, Conversion::Lneg) };
            (binary.operation, binary.right) = (add, Input::Value(graph.constant(negate.fold(right))));
            None
        }
        _ => None,
    }
}

fn fold_unary(graph: &mut Graph, conversion: Conversion, value: Value) -> Option<Value> {
    if let Some(bits) = graph.bits_of(value) {
        return Some(graph.constant(conversion.fold(bits)));
    }
    if narrowed_by(conversion).is_some_and(|element| fits(graph, value, element)) {
        return Some(value);
    }
    match (conversion, graph.step(value)?) {
        (Conversion::L2i, Step::Unary(widening)) if widening.conversion == Conversion::I2l => {
            Some(value_of(widening.value))
        }
        _ => None,
    }
}

/// The type that a conversion cuts an `int` down to.
pub(super) fn narrowed_by(conversion: Conversion) -> Option<ElementType> {
    let narrow = [ElementType::Boolean, ElementType::Byte, ElementType::Char, ElementType::Short];
    narrow.into_iter().find(|&element| Conversion::narrowing_to(element) == Some(conversion))
}

/// Whether it makes no difference to a `bastore` if its array is one of `boolean`.
fn is_plain_byte_store(graph: &Graph, known: &Knowledge, store: &steps::ArrayStore) -> bool {
    let array = value_of(store.array);
    fits(graph, value_of(store.value), ElementType::Boolean)
        || known.exact_class(graph, array).is_some_and(|class| class.element_type() == Some(ElementType::Byte))
        || matches!(graph.step(array), Some(Step::GetField(get)) if get.field.0.is_some_and(|field| field.descriptor == b"[B"))
}

fn is_instance(
    graph: &Graph,
    known: &Knowledge,
    object: Input,
    test: steps::Test,
    class: steps::ClassRef,
) -> Option<bool> {
    let object = value_of(object);
    if graph.bits_of(object).is_some() {
        return Some(false);
    }
    known.passes(graph, object, test, class).filter(|&passes| !passes || known.is_not_null(graph, object))
}

/// Puts a constant on the right, and lets a branch on the result of `lcmp` or `instanceof` do their work itself.
fn simplify_branch(graph: &Graph, branch: &mut If) -> Option<Step> {
    if graph.is_constant(value_of(branch.left)) && graph.bits_of(value_of(branch.right)).is_none() {
        *branch = If { condition: branch.condition.mirrored(), left: branch.right, right: branch.left, ..*branch };
    }
    if branch.kind != Kind::Int || graph.bits_of(value_of(branch.right)) != Some(0) {
        return None;
    }
    match graph.step(value_of(branch.left))? {
        Step::Binary(comparison) => {
            let nan_counts_as = match comparison.operation {
                Operation::Icmp | Operation::Lcmp => None,
                Operation::Fcmpl | Operation::Dcmpl => Some(Outcomes::LESS),
                Operation::Fcmpg | Operation::Dcmpg => Some(Outcomes::GREATER),
                _ => return None,
            };
            let holds_for_nan = nan_counts_as.is_some_and(|outcome| branch.condition.contains(outcome));
            let condition = branch.condition | if holds_for_nan { Outcomes::UNORDERED } else { Outcomes::NONE };
            let (kind, left, right) = (comparison.operation.kinds()[0], comparison.left, comparison.right);
            Some(If { kind, condition, left, right, target: branch.target }.into())
        }
        Step::InstanceOf(test) => {
            let (Jump::To(target) | Jump::Counted(target)) = branch.target;
            let (for_match, for_mismatch) =
                (branch.condition.contains(Outcomes::GREATER), branch.condition.contains(Outcomes::EQUAL));
            let when = if for_match { When::Match } else { When::Mismatch };
            (for_match != for_mismatch)
                .then(|| IfInstance { test: test.test, when, class: test.class, object: test.object, target }.into())
        }
        _ => None,
    }
}

fn decide(graph: &Graph, known: &Knowledge, branch: &If) -> Option<bool> {
    let (kind, left, right) = (branch.kind, value_of(branch.left), value_of(branch.right));
    let is_null = |value| graph.bits_of(value).is_some();
    let possible = match (graph.bits_of(left), graph.bits_of(right)) {
        (Some(left), Some(right)) => Outcomes::of_constants(kind, left, right),
        _ if left == right => Outcomes::all(kind) & (Outcomes::EQUAL | Outcomes::UNORDERED),
        _ if kind == Kind::Reference && are_different_objects(graph, left, right) => Outcomes::UNEQUAL,
        _ if kind == Kind::Reference && is_null(right) && known.is_not_null(graph, left) => Outcomes::UNEQUAL,
        (_, Some(bound)) if kind == Kind::Int && bound <= 0 && is_never_negative(graph, left) => {
            let by_sign = if bound == 0 { Outcomes::GREATER | Outcomes::EQUAL } else { Outcomes::GREATER };
            known.possible_outcomes(kind, left, right) & by_sign
        }
        _ => known.possible_outcomes(kind, left, right),
    };
    match possible & branch.condition {
        Outcomes::NONE => Some(false),
        holding => (holding == possible).then_some(true),
    }
}

fn is_never_negative(graph: &Graph, value: Value) -> bool {
    match graph.step(value) {
        Some(Step::ArrayLength(_)) => true,
        Some(Step::Binary(mask)) if mask.operation == Operation::Iand => {
            graph.bits_of(value_of(mask.right)).is_some_and(|it| it >= 0)
        }
        _ => matches!(graph[value].result, Some(ElementType::Boolean | ElementType::Char)),
    }
}
