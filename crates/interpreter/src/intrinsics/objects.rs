//! Objects, classes, references and threads.

use std::sync::atomic::Ordering::Relaxed;

use heap::{HASH_SHIFT, Ref};
use runtime::Class;

use super::{field, mirrored, present};

const CLASS: &str = "java/lang/Class";
const REFERENCE: &str = "java/lang/ref/Reference";

intrinsics! { OBJECTS:
    "java/lang/Object" {
        "getClass()Ljava/lang/Class;" => try GetClass(this: Ref) { present(Class::of(present(this)?).mirror_root().raw()) }
        "hashCode()I" => try HashCode(this: Ref) { existing_hash(this) }
    }
    "java/lang/System" {
        "identityHashCode(Ljava/lang/Object;)I" => try IdentityHashCode(object: Ref) { existing_hash(object) }
    }
    "java/lang/Class" {
        "isInstance(Ljava/lang/Object;)Z" => try IsInstance[class: CLASS."vmClass"](this: Ref, object: Ref) {
            mirrored(this, class).map(|class| !object.is_null() && Class::of(object).is_subtype_of(class))
        }
        "cast(Ljava/lang/Object;)Ljava/lang/Object;" => try Cast[class: CLASS."vmClass"](this: Ref, object: Ref) {
            let class = mirrored(this, class)?;
            (object.is_null() || Class::of(object).is_subtype_of(class)).then_some(object)
        }
        "isAssignableFrom(Ljava/lang/Class;)Z" => try IsAssignableFrom[class: CLASS."vmClass"](this: Ref, other: Ref) {
            Some(mirrored(other, class)?.is_subtype_of(mirrored(this, class)?))
        }
        "isArray()Z" => try IsArray[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_array) }
        "isInterface()Z" => try IsInterface[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_interface) }
        "isPrimitive()Z" => try IsPrimitive[class: CLASS."vmClass"](this: Ref) { mirrored(this, class).map(Class::is_primitive) }
    }
    "java/lang/ref/Reference" {
        "refersTo0(Ljava/lang/Object;)Z" => try RefersTo[referent: REFERENCE."referent"](this: Ref, object: Ref) {
            Some(field::<Ref>(this, referent)? == object)
        }
    }
    "java/lang/Thread" {
        "currentThread()Ljava/lang/Thread;" => sure CurrentThread() on thread { thread.current_ref() }
    }
}

#[inline(always)]
fn existing_hash(object: Ref) -> Option<i32> {
    let hash = present(object)?.status().load(Relaxed) >> HASH_SHIFT;
    (hash != 0).then_some(hash as i32)
}
