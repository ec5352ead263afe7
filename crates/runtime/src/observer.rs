//! How a tracer or a stepper watches a run.

use classfile::Bci;

use crate::{Class, Frame, Method, Object, Thread};

/// Told about the execution of the methods that it chooses. Those are lowered one bytecode at a time, so their
/// frames hold every local and operand, and they are never inlined or replaced by an intrinsic.
///
/// Each call comes on the thread concerned, which may use [`Thread::blocking`] but must not run Java code.
/// Returns and monitor operations are seen as instructions, or follow from a method's flags.
pub trait Observer: Sync {
    /// Whether to be told about `method`, which has bytecode. After the answer has changed,
    /// [`Method::lower_again`] makes it count.
    fn observes(&self, method: &'static Method) -> bool;

    /// A frame has been entered, and holds its arguments. A synchronized method does not have its monitor yet.
    fn entered(&self, thread: &Thread, frame: Frame);

    /// The instruction at [`Frame::bci`] is about to be executed.
    fn instruction(&self, thread: &Thread, frame: Frame);

    /// `exception` was thrown in `frame`, or has reached it from a callee.
    fn thrown(&self, thread: &Thread, frame: Frame, exception: Object);

    /// The handler of `frame` that starts at `handler` takes `exception`.
    fn caught(&self, thread: &Thread, frame: Frame, exception: Object, handler: Bci);

    /// `frame` has no handler for `exception`, and ends.
    fn unwound(&self, thread: &Thread, frame: Frame, exception: Object);

    /// The initialisation of a class, observed or not, starts. Its supertypes have been initialised.
    fn initializing(&self, thread: &Thread, class: &'static Class);
}
