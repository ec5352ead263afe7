//! What each instruction does (JVMS §6.5). Each step's comment lists its operand words in order.

/// Declares a step: a type, generic over operations and operand sources, and its effect.
macro_rules! step {
    ($(#[$doc:meta])* $name:ident $(<$([$constant:ident: $type:ty])* $($parameter:ident: $bound:ident),*>)?
        |$machine:ident, $next:ident| $body:block) => {
        $(#[$doc])*
        pub(crate) struct $name $(<$(const $constant: $type,)* $($parameter),*>(std::marker::PhantomData<($($parameter,)*)>))?;

        impl $(<$(const $constant: $type,)* $($parameter: $bound),*>)? $crate::machine::Step for $name $(<$($constant,)* $($parameter),*>)? {
            #[inline(always)]
            #[allow(unused_mut, reason = "some steps have no operands")]
            fn run<$next: $crate::machine::Next>(mut $machine: $crate::machine::Machine) -> $crate::machine::Exit $body
        }
    };
}
pub(crate) use step;

/// Reads a reference operand, and throws `NullPointerException` if it is null.
macro_rules! non_null {
    ($machine:ident, $reference:expr) => {{
        let reference: heap::Ref = $reference;
        if reference.is_null() {
            return $machine.exit($crate::machine::Exit::NullPointer);
        }
        reference
    }};
}

pub(crate) mod arithmetic;
pub(crate) mod call;
pub(crate) mod control;
pub(crate) mod memory;
pub(crate) mod object;
