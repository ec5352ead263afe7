//! Which objects get finalized (JLS §12.6.1): those on which the constructor of `Object` has completed, and clones.
//!
//! That constructor is empty, so hot code leaves the call to it out. It may do so in the constructors of a class that
//! has no finalizable subclass. When the first such subclass is linked, that code is dropped.

use std::sync::atomic::Ordering::SeqCst;

use crate::{Assumption, Class, KnownMethod, Object, Result, Thread, vm};

static REGISTER: KnownMethod = KnownMethod::new("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V");

/// Has `object` finalized when it dies, if its class has a `finalize` that does something.
pub fn register(thread: &Thread, object: Object) -> Result<()> {
    if object.class().is_finalizable() && vm().options.finalization {
        REGISTER.call(thread, &[object.into()])?;
    }
    Ok(())
}

/// Whether a call to `Object.<init>` in the code of `class` may have a finalizable receiver, and so must be made.
pub fn may_construct_finalizable(class: &Class) -> bool {
    // Deserialisation runs the constructor of one class on an instance of another, from an unverified accessor.
    let is_accessor = class.is_magic_accessor() || class.is_hidden && class.is_trusted;
    is_accessor || class.has_finalizable_subclass.load(SeqCst)
}

/// Prepares the constructors that instances of a class will pass through.
pub(crate) fn note_class(thread: &Thread, class: &Class) {
    if class.is_finalizable() {
        for above in class.superclasses() {
            above.has_finalizable_subclass.store(true, SeqCst);
            Assumption::no_finalizable_subclass(above).revoke(thread);
        }
    }
}
