//! How a Java exception passes through Rust code, and the internal names of those that the VM throws.

use std::fmt::Display;

/// Says that an exception is pending on the thread.
#[derive(Debug)]
pub struct Thrown;

/// The result of anything that can throw a Java exception.
pub type Result<T> = std::result::Result<T, Thrown>;

/// An exception that has not been made yet: the verdict of a check that can neither allocate nor run Java code.
#[derive(Debug)]
pub struct Failure {
    /// The internal name of the exception's class.
    pub class: &'static str,
    /// Its message.
    pub message: String,
}

impl Failure {
    /// An exception of `class` with `message`.
    #[cold]
    pub fn new(class: &'static str, message: impl Display) -> Self {
        Self { class, message: message.to_string() }
    }
}

impl Failure {
    pub(crate) fn out_of_metaspace() -> Self {
        Self::new(exceptions::OUT_OF_MEMORY, "Metaspace")
    }
}

/// The internal names.
pub(crate) mod exceptions {
    macro_rules! names {
    ($($constant:ident = $name:literal,)*) => {$(
        #[doc = concat!("`java.lang.", $name, "`.")]
        pub const $constant: &str = concat!("java/lang/", $name);
    )*};
}

    names! {
        ABSTRACT_METHOD = "AbstractMethodError",
        ARITHMETIC = "ArithmeticException",
        ARRAY_INDEX = "ArrayIndexOutOfBoundsException",
        ARRAY_STORE = "ArrayStoreException",
        CLASS_CAST = "ClassCastException",
        CLASS_CIRCULARITY = "ClassCircularityError",
        CLASS_FORMAT = "ClassFormatError",
        CLASS_NOT_FOUND = "ClassNotFoundException",
        ERROR = "Error",
        EXCEPTION_IN_INITIALIZER = "ExceptionInInitializerError",
        ILLEGAL_ACCESS = "IllegalAccessError",
        ILLEGAL_ARGUMENT = "IllegalArgumentException",
        ILLEGAL_MONITOR_STATE = "IllegalMonitorStateException",
        ILLEGAL_STATE = "IllegalStateException",
        INCOMPATIBLE_CLASS_CHANGE = "IncompatibleClassChangeError",
        INSTANTIATION = "InstantiationError",
        INTERNAL = "InternalError",
        INTERRUPTED = "InterruptedException",
        LINKAGE = "LinkageError",
        NEGATIVE_ARRAY_SIZE = "NegativeArraySizeException",
        NO_CLASS_DEF_FOUND = "NoClassDefFoundError",
        NO_SUCH_FIELD = "NoSuchFieldError",
        NO_SUCH_METHOD = "NoSuchMethodError",
        NULL_POINTER = "NullPointerException",
        OUT_OF_MEMORY = "OutOfMemoryError",
        RUNTIME = "RuntimeException",
        SECURITY = "SecurityException",
        STACK_OVERFLOW = "StackOverflowError",
        UNSATISFIED_LINK = "UnsatisfiedLinkError",
        UNSUPPORTED_OPERATION = "UnsupportedOperationException",
    }
}
