//! The command's own messages.

use std::fmt;
use std::io::{self, Write};

/// Where `java` prints: its old single-dash options use stderr, and the double-dash ones stdout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// Unlike `print!`, this does not panic when the stream is closed.
pub fn print(stream: Stream, text: impl fmt::Display) {
    let text = text.to_string();
    _ = match stream {
        Stream::Stdout => io::stdout().write_all(text.as_bytes()),
        Stream::Stderr => io::stderr().write_all(text.as_bytes()),
    };
}

/// Reports why rjvm cannot go on, and returns the exit status for that.
pub fn fail(message: impl fmt::Display) -> i32 {
    print(Stream::Stderr, format_args!("{message}\n"));
    1
}
