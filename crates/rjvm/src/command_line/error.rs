//! A command line that cannot be run, reported in `java`'s words and then with what to type instead.

use std::fmt;
use std::path::Path;

/// What is wrong with a command line. The exit status is 1.
#[derive(Debug, PartialEq)]
pub struct UsageError {
    message: String,
    hint: Option<String>,
}

impl UsageError {
    /// A mistake that `java`'s launcher finds.
    pub(super) fn launcher(message: impl fmt::Display) -> Self {
        Self { message: format!("Error: {message}"), hint: None }
    }

    /// A mistake that HotSpot finds. Build tools look for the line that follows it.
    pub(super) fn vm(message: impl fmt::Display) -> Self {
        Self { message: format!("{message}\nError: Could not create the Java Virtual Machine."), hint: None }
    }

    /// An option that switches on a `feature` that rjvm does not have.
    pub(super) fn unsupported(option: &str, feature: &str) -> Self {
        Self::vm(format!("Error: {option}: rjvm does not support {feature}"))
    }

    /// An option that names as its output a file that must not be lost.
    pub(super) fn would_overwrite(option: &str, file: &Path) -> Self {
        let hint = match option.starts_with("--") {
            true => format!("name a file to write in the form {option}=FILE, before the program"),
            false => "name another file".to_owned(),
        };
        Self::launcher(format!("{option} would overwrite {}", file.display())).with_hint(hint)
    }

    pub(super) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}
