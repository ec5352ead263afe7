//! What the runtime needs from the crates above it.

use classfile::ConstantIndex;

use crate::{Boundary, Class, Code, Loader, Method, Native, NativeArguments, Object, Result, Thread, Value};

/// Runs bytecode.
pub trait Interpreter: Sync {
    /// Runs `method` in a new frame on `boundary`, which has its arguments. Returns the bits of the result.
    fn call(&self, thread: &Thread, boundary: &Boundary, method: &'static Method) -> Result<u64>;

    /// Gives `method` the code for its first call ahead of that.
    fn prepare(&self, method: &'static Method);

    /// Rewrites code that has just been dropped, while the world is stopped, so that each frame in it leaves as soon as
    /// it goes on.
    fn close(&self, code: &Code);

    /// Goes on with frames that were thawed onto `boundary`.
    fn resume(&self, thread: &Thread, boundary: &Boundary, resumption: Resumption) -> Result<u64>;
}

/// What the top one of some thawed frames does first.
#[derive(Clone, Copy)]
pub enum Resumption {
    /// It is the native method that froze them, and returns zero or nothing.
    Return,
    /// It is that method, and throws the pending exception.
    Throw,
    /// It stands at an instruction that has now entered its monitor, and goes on after that.
    Entered,
}

/// Does in Rust what the bytecode of one of the JDK's methods does, and is called like a [`Native`]. It gives `None`,
/// before it has had any effect, to leave the work to the bytecode.
pub type Routine = fn(thread: &Thread, method: &'static Method, arguments: NativeArguments) -> Result<Option<Value>>;

/// What a dynamic call site is linked to.
pub struct CallSite {
    /// A static method that takes the site's arguments, and then the appendix if there is one.
    pub target: &'static Method,
    /// The extra argument.
    pub appendix: Option<Object>,
}

/// Remembers the checks that class files have passed, in this run or an earlier one. It knows a file by its contents.
pub trait ClassMemo: classloader::ClassFileCache {
    /// Whether these very bytes have passed the format checks, under this run's options.
    fn is_well_formed(&self, class_file: &[u8]) -> bool;

    /// They have.
    fn note_well_formed(&self, class_file: &[u8]);

    /// The verifier's transcript from when these very bytes last passed.
    fn transcript(&self, class_file: &[u8]) -> Option<&'static [u8]>;

    /// They have passed.
    fn note_transcript(&self, class_file: &[u8], transcript: Vec<u8>);
}

/// Natives, and the parts of linking that the JDK's library takes part in.
pub trait Platform: Sync {
    /// Finds the body of a native method at its first call, or throws `UnsatisfiedLinkError`.
    fn bind_native(&self, thread: &Thread, method: &'static Method) -> Result<Native>;

    /// The routine for a method of the JDK, if there is one. It is asked whenever the method is lowered or might be
    /// inlined.
    fn routine(&self, method: &'static Method) -> Option<Routine>;

    /// Links an `invokedynamic` instruction of `class` (JVMS §5.4.3.6).
    fn link_call_site(&self, thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<CallSite>;

    /// Links a call in `class` to `method`, which is `MethodHandle.invoke`, `invokeExact` or an access mode of
    /// `VarHandle`. The target takes the receiver first.
    fn link_polymorphic(
        &self,
        thread: &Thread,
        class: &'static Class,
        index: ConstantIndex,
        method: &'static Method,
    ) -> Result<CallSite>;

    /// Makes the value of a `MethodType`, `MethodHandle` or `Dynamic` constant; a primitive comes boxed.
    fn make_constant(&self, thread: &Thread, class: &'static Class, index: ConstantIndex) -> Result<Option<Object>>;

    /// The method that a `java.lang.invoke.MemberName` has been resolved to, if it has been.
    fn method_of_member(&self, thread: &Thread, member: Object) -> Option<&'static Method>;

    /// Loads a class for `loader` without running its `loadClass`, where the result is known to be the same.
    /// `None` leaves it to `loadClass`.
    fn load_directly(&self, thread: &Thread, loader: &'static Loader, name: &[u8]) -> Result<Option<&'static Class>>;

    /// Ends the process at once.
    fn exit(&self, status: i32) -> !;
}
