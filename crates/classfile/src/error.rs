//! What is wrong with a class file, and where.

use std::fmt;

/// The result of reading part of a class file.
pub type Result<T> = std::result::Result<T, Error>;

/// The Java error that a fault in a class file becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The file breaks the format.
    ClassFormat,
    /// The file's version is not one that the JDK runs.
    UnsupportedClassVersion,
    /// The file describes a module, not a class.
    NoClassDefFound,
    /// An instruction is malformed, which only verification notices.
    Verify,
}

impl ErrorKind {
    /// The internal name of the error's class.
    pub fn java_class(self) -> &'static str {
        match self {
            Self::ClassFormat => "java/lang/ClassFormatError",
            Self::UnsupportedClassVersion => "java/lang/UnsupportedClassVersionError",
            Self::NoClassDefFound => "java/lang/NoClassDefFoundError",
            Self::Verify => "java/lang/VerifyError",
        }
    }
}

/// A fault in a class file. It is one pointer wide, so that results stay in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    offset: usize,
    cause: String,
}

impl Error {
    /// A fault of the given kind at a byte offset in the file.
    #[cold]
    pub fn new(kind: ErrorKind, offset: usize, cause: fmt::Arguments) -> Self {
        Self(Box::new(Details { kind, offset, cause: cause.to_string() }))
    }

    /// Which Java error to throw.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is, in bytes from the start of the file.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// What is wrong, without the offset.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Says which part of the file the fault is in.
    #[cold]
    pub(crate) fn within(mut self, part: fmt::Arguments) -> Self {
        self.0.cause = format!("{part}: {}", self.cause());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} (at byte {:#x})", self.cause(), self.offset())
    }
}

impl std::error::Error for Error {}

/// Makes a `ClassFormatError` from an offset and a format string.
macro_rules! malformed {
    ($offset:expr, $($cause:tt)+) => {
        $crate::Error::new($crate::ErrorKind::ClassFormat, $offset, format_args!($($cause)+))
    };
}
pub(crate) use malformed;
