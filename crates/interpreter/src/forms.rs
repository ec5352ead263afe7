//! Choosing the handler for an instruction, from its types and from where its operands are.

use classfile::{Comparison, ElementType, InvokeKind, Kind, Operator};
use runtime::{Dispatch, Field, vm};

use crate::machine::{Acc, Form, Imm, Scalar, Slot, Source};
use crate::steps::arithmetic::*;
use crate::steps::call::*;
use crate::steps::control::*;
use crate::steps::memory::*;
use crate::steps::object::*;

/// Where a step finds a value. One step has at most one `Acc` and one `Imm`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Operand {
    Slot(u32),
    Acc,
    /// The bits, and whether they take two words.
    Imm(u64, bool),
}

/// The form of a step whose last parameters are the sources of these operands.
macro_rules! form {
    ($step:ident[$($fixed:tt),*], $a:expr) => {
        form!(@among $step [$($fixed),*] ($a,) (Slot) (Acc) (Imm))
    };
    ($step:ident[$($fixed:tt),*], $a:expr, $b:expr) => {
        form!(@among $step [$($fixed),*] ($a, $b) (Slot Slot) (Slot Acc) (Slot Imm) (Acc Slot) (Acc Imm) (Imm Slot) (Imm Acc))
    };
    ($step:ident[$($fixed:tt),*], $a:expr, $b:expr, $c:expr) => {
        form!(@among $step [$($fixed),*] ($a, $b, $c) (Slot Slot Slot) (Slot Slot Acc) (Slot Slot Imm) (Slot Acc Slot)
            (Slot Acc Imm) (Slot Imm Slot) (Slot Imm Acc) (Acc Slot Slot) (Acc Slot Imm) (Acc Imm Slot))
    };
    (@among $step:ident $fixed:tt $operands:tt $(($($source:ident)*))*) => {
        match $operands {
            $(($(Operand::$source { .. },)*) => form!(@one $step $fixed $($source)*),)*
            #[allow(unreachable_patterns, reason = "some lists are complete")]
            other => unreachable!("lowering does not give {} the operands {other:?}", stringify!($step)),
        }
    };
    (@one $step:ident [$($fixed:tt),*] $($source:ident)*) => {
        Form::of::<$step<$($fixed,)* $($source),*>>()
    };
}

/// Evaluates `$body` with `$name` standing for the type that a value selects.
macro_rules! with_type {
    ($name:ident = match $value:tt { $($pattern:pat => $type:ty),* $(,)? } in $body:expr) => {
        match $value {
            $($pattern => {
                type $name = $type;
                $body
            })*
            #[allow(unreachable_patterns, reason = "some lists are complete")]
            other => unreachable!("no instruction has {other:?}"),
        }
    };
}

/// `$body` with `$name` as the type in which a value of this kind is moved.
macro_rules! with_carrier {
    ($name:ident = $kind:tt in $body:expr) => {
        with_type!($name = match $kind { Kind::Long => i64, Kind::Double => f64, _ => i32 } in $body)
    };
}

/// `$body` with `$name` as the storage that loads this type.
macro_rules! with_loaded {
    ($name:ident = $element:tt in $body:expr) => {{
        use ElementType as E;
        with_type!($name = match $element {
            E::Boolean | E::Byte => Byte, E::Char => Char, E::Short => Short, E::Long => Long, E::Double => Double, _ => Word,
        } in $body)
    }};
}

/// `$body` with `$name` as the storage that stores this type.
macro_rules! with_stored {
    ($name:ident = $element:tt in $body:expr) => {{
        use ElementType as E;
        with_type!($name = match $element {
            E::Boolean => Boolean, E::Byte => Byte, E::Char | E::Short => Char, E::Int | E::Float => Word,
            E::Long => Long, E::Double => Double, E::Reference => Reference,
        } in $body)
    }};
}

macro_rules! with_operation {
    ($name:ident = $kind:ident, $operator:ident in $body:expr) => {{
        use Kind::{Double as D, Float as F, Int as I, Long as L};
        use Operator::*;
        with_type!($name = match ($kind, $operator) {
            (I, Add) => Iadd, (I, Sub) => Isub, (I, Mul) => Imul, (I, Div) => Idiv, (I, Rem) => Irem,
            (I, Shl) => Ishl, (I, Shr) => Ishr, (I, Ushr) => Iushr, (I, And) => Iand, (I, Or) => Ior, (I, Xor) => Ixor,
            (L, Add) => Ladd, (L, Sub) => Lsub, (L, Mul) => Lmul, (L, Div) => Ldiv, (L, Rem) => Lrem,
            (L, Shl) => Lshl, (L, Shr) => Lshr, (L, Ushr) => Lushr, (L, And) => Land, (L, Or) => Lor, (L, Xor) => Lxor,
            (F, Add) => Fadd, (F, Sub) => Fsub, (F, Mul) => Fmul, (F, Div) => Fdiv, (F, Rem) => Frem,
            (D, Add) => Dadd, (D, Sub) => Dsub, (D, Mul) => Dmul, (D, Div) => Ddiv, (D, Rem) => Drem,
        } in $body)
    }};
}

/// A conversion to the value's own type stands for its negation.
macro_rules! with_conversion {
    ($name:ident = $from:ident, $to:ident in $body:expr) => {{
        use ElementType as E;
        use Kind::{Double as D, Float as F, Int as I, Long as L};
        with_type!($name = match ($from, $to) {
            (I, E::Int) => Ineg, (I, E::Long) => I2l, (I, E::Float) => I2f, (I, E::Double) => I2d,
            (I, E::Byte) => I2b, (I, E::Char) => I2c, (I, E::Short) => I2s, (I, E::Boolean) => I2z,
            (L, E::Int) => L2i, (L, E::Long) => Lneg, (L, E::Float) => L2f, (L, E::Double) => L2d,
            (F, E::Int) => F2i, (F, E::Long) => F2l, (F, E::Float) => Fneg, (F, E::Double) => F2d,
            (D, E::Int) => D2i, (D, E::Long) => D2l, (D, E::Float) => D2f, (D, E::Double) => Dneg,
        } in $body)
    }};
}

pub(crate) fn move_value(kind: Kind, value: Operand) -> Form {
    with_carrier!(T = kind in form!(Move[T], value))
}

pub(crate) fn return_value(kind: Kind, value: Operand) -> Form {
    with_carrier!(T = kind in form!(ReturnValue[T], value))
}

pub(crate) fn binary(kind: Kind, operator: Operator, left: Operand, right: Operand) -> Form {
    with_operation!(O = kind, operator in form!(Binary[O], left, right))
}

/// The result of an operation on constants, unless it throws.
pub(crate) fn fold_binary(kind: Kind, operator: Operator, left: u64, right: u64) -> Option<u64> {
    with_operation!(O = kind, operator in O::apply(Scalar::from_bits(left), Scalar::from_bits(right)).map(Scalar::to_bits))
}

pub(crate) fn unary(from: Kind, to: ElementType, value: Operand) -> Form {
    with_conversion!(C = from, to in form!(@among Unary [C] (value,) (Slot) (Acc)))
}

pub(crate) fn fold_unary(from: Kind, to: ElementType, value: u64) -> u64 {
    with_conversion!(C = from, to in Scalar::to_bits(C::apply(Scalar::from_bits(value))))
}

/// Both operands are in slots.
pub(crate) fn compare(kind: Kind, comparison: Comparison) -> Form {
    with_type!(T = match kind { Kind::Long => i64, Kind::Float => f32, Kind::Double => f64 } in match comparison {
        Comparison::NanIsLess => Form::of::<Compare<-1, T, Slot, Slot>>(),
        Comparison::NanIsGreater => Form::of::<Compare<1, T, Slot, Slot>>(),
    })
}

/// The left operand is no constant, and the right one is not in the accumulator.
pub(crate) fn branch(kind: Kind, condition: u8, left: Operand, right: Operand) -> Form {
    macro_rules! among {
        ($type:ty: $($condition:literal)*) => {{
            type T = $type;
            match condition {
                $($condition => form!(@among If [$condition, T] (left, right) (Slot Slot) (Slot Imm) (Acc Slot) (Acc Imm)),)*
                _ => unreachable!("no instruction has the condition {condition}"),
            }
        }};
    }
    match kind {
        Kind::Int | Kind::Reference => among!(i32: 1 2 3 4 5 6),
        Kind::Long => among!(i64: 1 2 3 4 5 6),
        Kind::Float => among!(f32: 1 2 3 4 6 9 11 12 13 14),
        Kind::Double => among!(f64: 1 2 3 4 6 9 11 12 13 14),
    }
}

pub(crate) fn switch(is_table: bool, key: Operand) -> Form {
    if is_table { form!(TableSwitch[], key) } else { form!(LookupSwitch[], key) }
}

pub(crate) fn throw(exception: Operand) -> Form {
    form!(Throw[], exception)
}

pub(crate) fn get_field(field: &Field, object: Operand) -> Form {
    let element = field.element;
    with_loaded!(S = element in form!(GetField[S], object))
}

pub(crate) fn get_static(field: &Field) -> Form {
    let element = field.element;
    with_loaded!(S = element in Form::of::<GetField<S, Statics>>())
}

fn put<A: Source>(field: &Field, value: Operand) -> Form {
    fn of<S: Storage, A: Source>(value: Operand) -> Form {
        form!(PutField[S, A], value)
    }
    let element = field.element;
    with_stored!(S = element in if field.is_volatile() { of::<Volatile<S>, A>(value) } else { of::<S, A>(value) })
}

/// The object is no constant.
pub(crate) fn put_field(field: &Field, object: Operand, value: Operand) -> Form {
    if object == Operand::Acc { put::<Acc>(field, value) } else { put::<Slot>(field, value) }
}

pub(crate) fn put_static(field: &Field, value: Operand) -> Form {
    put::<Statics>(field, value)
}

pub(crate) fn array_length(array: Operand) -> Form {
    form!(ArrayLength[], array)
}

pub(crate) fn array_load(element: ElementType, array: Operand, index: Operand) -> Form {
    with_loaded!(S = element in form!(ArrayLoad[S], array, index))
}

/// The array is no constant.
pub(crate) fn array_store(element: ElementType, array: Operand, index: Operand, value: Operand) -> Form {
    use ElementType as E;
    match element {
        E::Byte => form!(ByteArrayStore[], array, index, value),
        E::Reference => form!(ReferenceArrayStore[false], array, index, value),
        _ => with_type!(S = match element {
            E::Char | E::Short => Char, E::Int | E::Float => Word, E::Long => Long, E::Double => Double,
        } in form!(ArrayStore[S], array, index, value)),
    }
}

pub(crate) fn check_cast(object: Operand) -> Form {
    form!(CheckCast[false], object)
}

pub(crate) fn instance_of(object: Operand) -> Form {
    form!(InstanceOf[false], object)
}

pub(crate) fn if_instance(wanted: bool, object: Operand) -> Form {
    if wanted { form!(IfInstance[false, true], object) } else { form!(IfInstance[false, false], object) }
}

pub(crate) fn null_check(object: Operand) -> Form {
    form!(NullCheck[], object)
}

pub(crate) fn guard_class(receiver: Operand) -> Form {
    form!(GuardClass[], receiver)
}

pub(crate) fn guard_method(receiver: Operand) -> Form {
    form!(GuardMethod[], receiver)
}

/// The form of a call with `count` argument slots, and its first operand word.
pub(crate) fn call(dispatch: Dispatch, count: usize) -> (Form, u32) {
    fn counted<T: Target>(count: usize) -> Form {
        match count {
            0 => Form::of::<Call<0, T>>(),
            1 => Form::of::<Call<1, T>>(),
            2 => Form::of::<Call<2, T>>(),
            3 => Form::of::<Call<3, T>>(),
            4 => Form::of::<Call<4, T>>(),
            5 => Form::of::<Call<5, T>>(),
            6 => Form::of::<Call<6, T>>(),
            _ => Form::of::<Call<MANY, T>>(),
        }
    }
    const METHOD: (&str, &str) = ("java/lang/invoke/MemberName", "method");
    const TARGET: (&str, &str) = ("java/lang/invoke/ResolvedMethodName", "vmtarget");
    const FORM: (&str, &str) = ("java/lang/invoke/MethodHandle", "form");
    const ENTRY: (&str, &str) = ("java/lang/invoke/LambdaForm", "vmentry");
    let member = || packed_offsets(&[METHOD, TARGET, ("java/lang/invoke/MemberName", "vmindex")]);
    let loaded = "a method handle's classes are loaded before its lambda forms";
    match dispatch {
        Dispatch::Static(method) => (counted::<Static>(count), method.address()),
        Dispatch::Direct(method) => (counted::<Direct>(count), method.address()),
        Dispatch::Virtual(_, index) => (counted::<Virtual>(count), index),
        Dispatch::Interface(selector) => (counted::<Interface>(count), selector.address()),
        Dispatch::InvokeBasic => {
            (counted::<Basic>(count), packed_offsets(&[FORM, ENTRY, METHOD, TARGET]).expect(loaded))
        }
        Dispatch::LinkTo(InvokeKind::Static | InvokeKind::Special) => {
            (counted::<LinkExact>(count), member().expect(loaded))
        }
        Dispatch::LinkTo(_) => (counted::<LinkSelected>(count), member().expect(loaded)),
    }
}

/// The offsets of up to four fields of the JDK's classes, a byte each; `None` if one is not loaded or does not fit.
pub(crate) fn packed_offsets(fields: &[(&str, &str)]) -> Option<u32> {
    let mut offsets = [0; 4];
    for (offset, (class, name)) in offsets.iter_mut().zip(fields) {
        let class = vm().universe.boot_loader.find_loaded(class.as_bytes())?;
        *offset = class.field_named(name)?.offset.bytes().try_into().ok()?;
    }
    Some(u32::from_le_bytes(offsets))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// JVMS §6.5 in integers that cannot overflow, before the result is cut to `width` bits.
    fn exactly(operator: Operator, width: u32, left: i128, right: i128) -> Option<i128> {
        let scale = 1 << right.rem_euclid(width.into());
        match operator {
            Operator::Add => Some(left + right),
            Operator::Sub => Some(left - right),
            Operator::Mul => Some(left * right),
            Operator::Div => left.checked_div(right),
            Operator::Rem => left.checked_div(right).map(|quotient| left - quotient * right),
            Operator::Shl => Some(left * scale),
            Operator::Shr => Some(left.div_euclid(scale)),
            Operator::Ushr => Some(left.rem_euclid(1 << width) / scale),
            Operator::And => Some(left & right),
            Operator::Or => Some(left | right),
            Operator::Xor => Some(left ^ right),
        }
    }

    fn integers() -> impl Strategy<Value = i64> {
        prop_oneof![select(&[0, -1, i64::MIN, i64::MAX, i32::MIN as i64, i32::MAX as i64][..]), any::<i64>()]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// An `int` must also come out zero-extended, as a slot holds it.
        #[test]
        fn integer_operations_fold_as_specified(left in integers(), right in integers()) {
            use Operator::*;
            for operator in [Add, Sub, Mul, Div, Rem, Shl, Shr, Ushr, And, Or, Xor] {
                let long = exactly(operator, 64, left.into(), right.into()).map(|result| result as u64);
                prop_assert_eq!(fold_binary(Kind::Long, operator, left as u64, right as u64), long);
                let (left, right) = (left as i32, right as i32);
                let int = exactly(operator, 32, left.into(), right.into()).map(|result| u64::from(result as u32));
                prop_assert_eq!(fold_binary(Kind::Int, operator, left.to_bits(), right.to_bits()), int);
            }
        }
    }
}
