//! Terminals, pipes and the standard streams.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{self, OptionalActions, Termios};

/// One of the process's first three descriptors.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum StandardStream {
    Input,
    Output,
    Error,
}

impl StandardStream {
    /// Makes the stream lead to `file`.
    pub fn redirect(self, file: impl AsFd) -> io::Result<()> {
        Ok(match self {
            Self::Input => rustix::stdio::dup2_stdin(file),
            Self::Output => rustix::stdio::dup2_stdout(file),
            Self::Error => rustix::stdio::dup2_stderr(file),
        }?)
    }
}

/// How a terminal treats what is typed and printed.
#[derive(Clone)]
pub struct Settings(Termios);

impl Settings {
    /// Those in force.
    pub fn of(terminal: &File) -> io::Result<Self> {
        Ok(Self(termios::tcgetattr(terminal)?))
    }

    /// The same, but with each key passed on at once, and no echo.
    pub fn raw(mut self) -> Self {
        self.0.make_raw();
        self
    }

    /// Puts them in force.
    pub fn apply(&self, terminal: &File) -> io::Result<()> {
        Ok(termios::tcsetattr(terminal, OptionalActions::Now, &self.0)?)
    }
}

/// A terminal's columns and rows.
pub fn size(terminal: &File) -> io::Result<(u16, u16)> {
    Ok(termios::tcgetwinsize(terminal).map(|size| (size.ws_col, size.ws_row))?)
}

/// The terminal that `keyboard` reads from, open for writing.
pub fn screen_of(keyboard: &File) -> io::Result<File> {
    let is_writable = rustix::fs::fcntl_getfl(keyboard)?.contains(rustix::fs::OFlags::RDWR);
    if is_writable { keyboard.try_clone() } else { File::options().write(true).open("/dev/tty") }
}

/// Waits up to `limit`, and says whether a read would then return at once.
pub fn wait_for_input(file: &File, limit: Duration) -> io::Result<bool> {
    let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&limit)) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// Has writes to a full pipe fail, where they would wait.
pub fn never_block(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// How many bytes a pipe holds.
pub fn unread_bytes(pipe: impl AsFd) -> io::Result<u64> {
    Ok(rustix::io::ioctl_fionread(pipe)?)
}
