//! Objects, classes, references and threads.

use heap::Ref;
use runtime::Class;

use super::field;
use crate::machine::class_at;
use crate::machine::memory::{Live, Reference, Word};

const CLASS: &str = "java/lang/Class";
const REFERENCE: &str = "java/lang/ref/Reference";

intrinsics! { OBJECTS:
    "java/lang/Object" {
        "getClass()Ljava/lang/Class;" => try Pure GetClass(this: Ref) {
            Live::new(Live::new(this)?.class().mirror_root().raw()).map(Live::raw)
        }
        "hashCode()I" => try Pure HashCode(this: Ref) { Live::new(this)?.existing_hash() }
    }
    "java/lang/System" {
        "identityHashCode(Ljava/lang/Object;)I" => try Pure IdentityHashCode(object: Ref) { Live::new(object)?.existing_hash() }
    }
    "java/lang/Class" {
        "isInstance(Ljava/lang/Object;)Z" => try Pure IsInstance[class: CLASS."vmClass"](this: Ref, object: Ref) {
            mirrored(this, class).map(|class| Live::new(object).is_some_and(|object| object.class().is_subtype_of(class)))
        }
        "cast(Ljava/lang/Object;)Ljava/lang/Object;" => try Pure Cast[class: CLASS."vmClass"](this: Ref, object: Ref) {
            let class = mirrored(this, class)?;
            Live::new(object).is_none_or(|object| object.class().is_subtype_of(class)).then_some(object)
        }
        "isAssignableFrom(Ljava/lang/Class;)Z" => try Pure IsAssignableFrom[class: CLASS."vmClass"](this: Ref, other: Ref) {
            Some(mirrored(other, class)?.is_subtype_of(mirrored(this, class)?))
        }
        "isArray()Z" => try Pure IsArray[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_array) }
        "isInterface()Z" => try Pure IsInterface[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_interface) }
        "isPrimitive()Z" => try Pure IsPrimitive[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_primitive) }
    }
    "java/lang/ref/Reference" {
        "refersTo0(Ljava/lang/Object;)Z" => try Writes RefersTo[referent: REFERENCE."referent"](this: Ref, object: Ref) {
            Some(field::<Reference>(this, referent)? == object)
        }
    }
    "java/lang/Thread" {
        "currentThread()Ljava/lang/Thread;" => sure Reads CurrentThread() on thread { thread.current_ref() }
        "onSpinWait()V" => sure Writes OnSpinWait() { std::hint::spin_loop() }
    }
}

/// The class that a `java.lang.Class` stands for.
#[inline(always)]
fn mirrored(mirror: Ref, vm_class: u8) -> Option<&'static Class> {
    field::<Word>(mirror, vm_class).map(|address| class_at(address as u32))
}
