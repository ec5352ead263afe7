//! The primitive types.

use classfile::ElementType::{self, Byte, Char, Double, Float, Int, Long, Short};
use runtime::{Class, vm};

/// Whether an identity or a widening conversion leads from one primitive type to the other (JLS §5.1.2).
pub fn widens(from: ElementType, to: ElementType) -> bool {
    from == to
        || matches!((from, to), (Byte, Short) | (Byte | Short | Char, Int) | (Byte | Short | Char | Int, Long))
        || matches!((from, to), (Byte | Short | Char | Int | Long, Float | Double) | (Float, Double))
}

/// The class `int`, `void` and so on.
pub fn primitive_named(name: &[u8]) -> Option<&'static Class> {
    let known = vm().known();
    let mut all = ElementType::PRIMITIVES.into_iter().map(|element| known.primitive(element)).chain([known.void]);
    all.find(|class| class.name == name)
}
