//! Throwing Java exceptions from Rust, and the internal names of those that the VM throws.

use std::fmt::Display;

use heap::Ref;

use crate::{Class, Object, Thread, vm};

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

    /// Makes and throws the exception.
    pub fn throw(self, thread: &Thread) -> Thrown {
        if self.class == OUT_OF_MEMORY {
            return thread.throw_out_of_memory(&self.message);
        }
        thread.throw_optional(self.class, Some(&self.message))
    }
}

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

impl Thread {
    /// Makes `exception` pending.
    pub fn throw_object(&self, exception: Object) -> Thrown {
        self.exception.set(exception.raw());
        Thrown
    }

    /// Throws a new exception of the boot loader's class `class`.
    #[cold]
    pub fn throw(&self, class: &str, message: impl Display) -> Thrown {
        self.throw_optional(class, Some(&message.to_string()))
    }

    /// [`Self::throw`], perhaps without a message.
    #[cold]
    pub fn throw_optional(&self, class: &str, message: Option<&str>) -> Thrown {
        self.throw_with_cause(class, message, None)
    }

    /// [`Self::throw`], perhaps without a message and perhaps with a cause.
    #[cold]
    pub fn throw_with_cause(&self, class: &str, message: Option<&str>, cause: Option<Object>) -> Thrown {
        if vm().universe.known.get().is_none() {
            panic!("{class} while loading the first classes: {}", message.unwrap_or_default());
        }
        self.scope(|| {
            let make =
                || self.new_exception(self.boot_class(class)?, message.map(|it| self.new_string(it)).transpose()?);
            if let Ok(exception) = make() {
                if cause.is_some() {
                    exception.set_object(vm().known().throwable_cause, cause);
                }
                self.throw_object(exception);
            }
            Thrown
        })
    }

    /// Constructs an exception with its message, or without arguments if there is none.
    pub fn new_exception(&self, class: &'static Class, message: Option<Object>) -> Result<Object> {
        match message {
            Some(message) => self.construct(class, "(Ljava/lang/String;)V", &[message.into()]),
            None => self.construct(class, "()V", &[]),
        }
    }

    /// Whether an exception is pending.
    #[inline]
    pub fn has_exception(&self) -> bool {
        !self.exception.get().is_null()
    }

    /// The pending exception, which stays pending.
    pub fn pending_exception(&self) -> Option<Object> {
        self.handle(self.exception.get())
    }

    /// The pending exception, which is then pending no more.
    pub fn take_exception(&self) -> Option<Object> {
        self.handle(self.exception.replace(Ref::NULL))
    }

    /// Takes the pending exception if it is an instance of the boot loader's class `class`.
    pub fn catch(&self, class: &str) -> Option<Object> {
        self.pending_exception().filter(|exception| exception.class().extends_boot_class(class))?;
        self.take_exception()
    }

    /// Throws `StackOverflowError`.
    #[cold]
    pub fn throw_stack_overflow(&self) -> Thrown {
        self.throw_bare(vm().known().stack_overflow_error, None)
    }

    /// Throws `OutOfMemoryError` for the heap or the metaspace, after what the command line asks for then.
    #[cold]
    pub fn throw_out_of_memory(&self, message: &str) -> Thrown {
        vm().options.on_out_of_memory.take(message);
        if !self.exhausted.replace(true) {
            let thrown = self.throw_bare(vm().known().out_of_memory_error, Some(message));
            self.exhausted.set(false);
            return thrown;
        }
        self.exception.set(vm().universe.last_resort_error.raw());
        Thrown
    }

    /// Throws an error whose constructor there may be no room to run.
    fn throw_bare(&self, class: &'static Class, message: Option<&str>) -> Thrown {
        self.scope(|| {
            let error = self.bare_error(class, message);
            error.and_then(|error| self.fill_in_stack_trace(error).map(|()| self.throw_object(error))).unwrap_or(Thrown)
        })
    }

    pub(crate) fn bare_error(&self, class: &'static Class, message: Option<&str>) -> Result<Object> {
        let error = self.new_instance(class)?;
        error.set_object(vm().known().throwable_message, message.map(|text| self.new_string(text)).transpose()?);
        Ok(error)
    }

    /// An exception's class and message, as `Throwable.toString` gives them, without running Java code.
    pub fn describe_exception(&self, exception: Object) -> String {
        match exception.get_object(self, vm().known().throwable_message) {
            Some(message) => format!("{}: {}", exception.class(), message.to_message()),
            None => exception.class().to_string(),
        }
    }
}
