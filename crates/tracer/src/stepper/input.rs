//! The program's standard input, which the stepper fills so that it can keep the real one for commands.

use os::terminal::{self, StandardStream};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;

pub(crate) struct ProgramInput {
    reader: PipeReader,
    /// `None` once everything has been written.
    writer: Option<PipeWriter>,
    /// What the pipe has had no room for.
    unwritten: Vec<u8>,
    has_ended: bool,
}

impl ProgramInput {
    pub fn new() -> io::Result<ProgramInput> {
        let (reader, writer) = io::pipe()?;
        // A write to a full pipe would wait for the program, which may be waiting for the user.
        terminal::never_block(&writer)?;
        Ok(ProgramInput { reader, writer: Some(writer), unwritten: Vec::new(), has_ended: false })
    }

    /// Becomes the process's standard input, and hands back the real one.
    pub fn replace_stdin(&self) -> io::Result<File> {
        let real = io::stdin().as_fd().try_clone_to_owned()?;
        StandardStream::Input.redirect(&self.reader)?;
        Ok(real.into())
    }

    pub fn send(&mut self, line: &str) -> Result<(), String> {
        if self.has_ended {
            return Err("the program's input has ended".to_owned());
        }
        self.unwritten.extend(line.bytes().chain([b'\n']));
        self.refill();
        Ok(())
    }

    pub fn end(&mut self) {
        self.has_ended = true;
        self.refill();
    }

    /// Moves what fits into the pipe.
    pub fn refill(&mut self) {
        let written = self.writer.as_mut().and_then(|writer| writer.write(&self.unwritten).ok());
        self.unwritten.drain(..written.unwrap_or(0));
        if self.has_ended && self.unwritten.is_empty() {
            self.writer = None;
        }
    }

    /// Whether a read would have to wait for the user.
    pub fn is_dry(&self) -> bool {
        self.writer.is_some() && terminal::unread_bytes(&self.reader).is_ok_and(|count| count == 0)
    }
}
