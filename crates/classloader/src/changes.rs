//! What differs between the supported JDKs, other than a field or a native that only some of them have.

use crate::Jdk;

macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident since $version:literal,)*) => {
        /// A change in the library, or in what it expects of a VM.
        #[derive(Clone, Copy, Debug)]
        pub enum Change {
            $($(#[$doc])* $name,)*
        }

        impl Jdk {
            /// Whether this JDK has the change.
            pub fn has(&self, change: Change) -> bool {
                self.feature_version() >= match change { $(Change::$name => $version,)* }
            }
        }
    };
}

// Each number is the first supported JDK that has the change.
changes! {
    /// `NoSuchFieldError` names the class and the field's type.
    DetailedMissingField since 21,
    /// A reflective call with the wrong number of arguments says both numbers.
    DetailedArgumentCount since 21,
    /// The name of a lambda's class has no counter.
    UnnumberedLambdas since 21,
    /// The library's methods that link call sites and constants take no constant-pool index.
    LinkingWithoutIndex since 21,
    /// Pattern switches are no longer a preview with other rules.
    PatternSwitches since 21,
    /// Reflection calls through method handles, and generates no accessor classes.
    ReflectionByHandles since 21,
    /// The first phase of booting starts the threads for references.
    EarlyReferenceThreads since 21,
    /// The management interface is at version 4.
    FourthManagementInterface since 21,
    /// The constructor of `DirectByteBuffer` for JNI takes a `long` capacity.
    LongBufferCapacity since 21,
    /// `StackWalker` describes frames and sizes its batches in another way.
    ClassFrames since 25,
    /// Java 2D shapes text through the foreign-function linker unless it is told to use JNI.
    ForeignTextShaping since 25,
    /// `ClassLoader.findNative` also takes the class and the method's name.
    RestrictedNativeBinding since 25,
    /// A virtual thread gives up its carrier while it holds or waits for a monitor (JEP 491).
    MonitorsUnmount since 25,
    /// An access mode of `VarHandle` that is called by reflection is refused, not left unlinked.
    AccessModesRefuseReflection since 25,
    /// `SourceLauncher` runs source files, and `LauncherHelper` describes `main` in two fields.
    NewLauncher since 25,
    /// `main` may be an instance method, or have no parameter, without `--enable-preview`.
    InstanceMain since 25,
}
