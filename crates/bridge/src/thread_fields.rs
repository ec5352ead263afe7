//! The fields of `java.lang.Thread` that the VM reads, wherever the JDK keeps them.

use std::sync::atomic::AtomicI64;

use runtime::{Field, KnownClass, Object, Thread, ThreadStatus, vm};

/// The class.
pub static THREAD: KnownClass = KnownClass::new("java/lang/Thread");

/// From JDK 21 on, the library counts thread ids here, through `Unsafe`.
pub static NEXT_ID: AtomicI64 = AtomicI64::new(0);

/// Finds a field of a thread: in its `FieldHolder` if this JDK keeps it there, and otherwise in the thread itself.
pub fn locate(thread: &Thread, object: Object, name: &str) -> Option<(Object, &'static Field)> {
    let holder = vm().known().thread_holder.and_then(|offset| object.get_object(thread, offset));
    let in_holder = holder.and_then(|holder| Some((holder, holder.class().field_named(name)?)));
    in_holder.or_else(|| Some((object, THREAD.get(thread).ok()?.field_named(name)?)))
}

/// The bits of a thread's primitive field. They are zero where a virtual thread does not have it.
pub fn number(thread: &Thread, object: Object, name: &str) -> i64 {
    locate(thread, object, name).map_or(0, |(owner, field)| owner.get_field(thread, field).bits() as i64)
}

/// `Thread.isDaemon`.
pub fn is_daemon(thread: &Thread, object: Object) -> bool {
    number(thread, object, "daemon") != 0
}

/// `Thread.getId`.
pub fn id(thread: &Thread, object: Object) -> i64 {
    number(thread, object, "tid")
}

/// One of the values of [`ThreadStatus`], or zero for a thread that has not been started.
pub fn status(thread: &Thread, object: Object) -> i32 {
    number(thread, object, "threadStatus") as i32
}

/// The name for a report or for the OS.
pub fn name(thread: &Thread, object: Object) -> String {
    object.get_object(thread, vm().known().thread_name).map_or(String::new(), Object::to_message)
}

/// Whether a platform thread has been started and has not ended.
pub fn is_live(thread: &Thread, object: Object) -> bool {
    ![0, ThreadStatus::Terminated as i32].contains(&status(thread, object))
}
