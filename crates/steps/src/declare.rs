//! How a step is declared: its operands once, as a struct, and then the forms in which it has handlers.

use crate::machine::Form;
pub use crate::machine::operands::Operands;

/// A step that lowering can emit.
pub trait Runnable: Operands {
    /// The handler for these types and these places of operands, if there is one.
    fn form(&self) -> Option<Form>;
}

/// Declares the struct of a step, and derives how its operands are visited, encoded and printed: one after the other.
macro_rules! step {
    ($(#[$doc:meta])* $name:ident $(<$($parameter:ident = $default:ty),+>)? { $($field:ident: $type:ty),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq)]
        #[repr(C)]
        #[allow(missing_docs, reason = "the step's own comment covers its operands")]
        pub struct $name $(<$($parameter = $default),+>)? {
            $(pub $field: $type),*
        }

        #[allow(unused_variables, reason = "some steps have no operands")]
        impl $(<$($parameter: $crate::Operands),+>)? $crate::Operands for $name $(<$($parameter),+>)? {
            #[inline(always)]
            fn encode(&self, out: &mut impl FnMut($crate::machine::operands::Word)) {
                $(self.$field.encode(out);)*
            }

            fn print(&self, out: &mut String) {
                out.push_str(stringify!($name));
                $($crate::declare::print_field(stringify!($field), &self.$field, out);)*
            }

            #[inline(always)]
            fn for_each_input(&self, visit: &mut impl FnMut($crate::Input)) {
                $(self.$field.for_each_input(visit);)*
            }

            #[inline(always)]
            fn rewrite_inputs(&mut self, rewrite: &mut impl FnMut(&mut $crate::Input)) {
                $(self.$field.rewrite_inputs(rewrite);)*
            }

            #[inline(always)]
            fn rewrite_labels(&mut self, rewrite: &mut impl FnMut(&mut $crate::Label)) {
                $(self.$field.rewrite_labels(rewrite);)*
            }

            #[inline(always)]
            fn output(&mut self) -> Option<&mut $crate::Output> {
                None$(.or(self.$field.output()))*
            }
        }
    };
}

/// Adds ` name=operand`, unless the operand has nothing to show.
pub(crate) fn print_field(name: &str, operand: &impl Operands, out: &mut String) {
    let mut text = String::new();
    operand.print(&mut text);
    if !text.is_empty() {
        out.extend([" ", name, "=", &text]);
    }
}

/// A type that a handler is compiled for, and the operands of lowering that it can stand for.
pub(crate) trait StandsFor<Operand> {
    fn stands_for(operand: &Operand) -> bool;
}

/// Chooses a form. Each line gives some operands, and the types that they can have, in the order of the step's type
/// parameters: `form!(Move: (self.value) => [(Slot) (Imm)])` is `Move<Slot>`, `Move<Imm>` or `None`.
macro_rules! form {
    ($step:ident $(<$($given:ty),*>)? $(: $($operands:tt => $choices:tt),+ $(,)?)?) => {
        form!(@next $step [$($($given),*)?] [$($($operands $choices)+)?])
    };
    (@next $step:ident [$($chosen:ty),*] []) => {
        Some($crate::machine::Form::of::<$step<$($chosen),*>>())
    };
    (@next $step:ident $chosen:tt [$operands:tt $choices:tt $($rest:tt)*]) => {
        form!(@among $step $chosen $operands $choices [$($rest)*])
    };
    (@among $step:ident $chosen:tt $operands:tt [$($choice:tt)+] $rest:tt) => {
        $(if form!(@test $operands $choice) { form!(@take $step $chosen $choice $rest) } else)+ { None }
    };
    (@test ($($operand:expr),+) ($($type:ty),+)) => {
        $(<$type as $crate::declare::StandsFor<_>>::stands_for(&$operand))&&+
    };
    (@take $step:ident [$($chosen:ty),*] ($($type:ty),+) $rest:tt) => {
        form!(@next $step [$($chosen,)* $($type),+] $rest)
    };
}

/// Declares a step that has one form, and no type parameters.
macro_rules! one_form {
    ($($step:ident),+) => {$(
        impl $crate::Runnable for $step {
            #[inline]
            fn form(&self) -> Option<$crate::Form> {
                Some($crate::Form::of::<Self>())
            }
        }
    )+};
}

/// Lets types of the specification choose among forms. They take no word.
macro_rules! selectors {
    ($($type:ty),+) => {$(
        impl $crate::Operands for $type {
            #[inline(always)]
            fn encode(&self, _: &mut impl FnMut($crate::machine::operands::Word)) {}

            fn print(&self, out: &mut String) {
                out.push_str(&format!("{self:?}"));
            }
        }
    )+};
}

/// Says which operands of lowering each type stands for, by a pattern.
macro_rules! stands_for {
    ($operand:ty { $($type:ty: $pattern:pat $(if $guard:expr)?),+ $(,)? }) => {$(
        impl $crate::declare::StandsFor<$operand> for $type {
            #[inline(always)]
            fn stands_for(operand: &$operand) -> bool {
                matches!(operand, $pattern $(if $guard)?)
            }
        }
    )+};
}

/// Unwraps a reference that must not be null, or stops the step with `NullPointerException`.
macro_rules! non_null {
    ($machine:ident, $reference:expr) => {
        match $crate::machine::memory::Live::new($reference) {
            Some(object) => object,
            None => return $machine.trap($crate::Trap::NullPointer),
        }
    };
}
