//! Borrows the terminal for the view and gives it back.

use parking_lot::Mutex;
use ratatui::backend::{Backend, TermionBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::termion::{event::Key, input::TermRead};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::termios::{self, OptionalActions, Termios};
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l";
const LEAVE: &[u8] = b"\x1b[0m\x1b[?25h\x1b[?1049l";
/// For a terminal that does not know its size.
const USUAL_SIZE: Rect = Rect::new(0, 0, 80, 24);

/// What it takes to put the terminal back, where a dying process can find it.
static BORROWED: Mutex<Option<Borrowed>> = Mutex::new(None);

struct Borrowed {
    screen: File,
    settings: Termios,
    /// Takes what the process prints, which would tear the view, until the view closes.
    printed: File,
    diverted: Vec<Redirect>,
}

type Redirect = fn(BorrowedFd) -> rustix::io::Result<()>;

/// Closes the stepper's view, if it is open, and prints what the program wrote meanwhile.
pub fn restore_terminal() {
    // The lock is not to be had if it is the drawing that failed.
    let borrowed = BORROWED.try_lock_for(Duration::from_secs(1)).and_then(|mut borrowed| borrowed.take());
    let Some(Borrowed { mut screen, settings, mut printed, diverted }) = borrowed else { return };
    // The terminal may be gone, and then nobody is left to tell.
    _ = screen.write_all(LEAVE);
    _ = termios::tcsetattr(&screen, OptionalActions::Now, &settings);
    diverted.iter().for_each(|redirect| _ = redirect(screen.as_fd()));
    _ = printed.rewind().and_then(|()| io::copy(&mut printed, &mut screen));
}

pub(crate) fn is_open() -> bool {
    BORROWED.lock().is_some()
}

pub(super) struct Terminal {
    keyboard: File,
    drawn: Buffer,
}

impl Terminal {
    pub fn open(keyboard: File) -> io::Result<Terminal> {
        // Standard input may have been opened for reading only.
        let writable = rustix::fs::fcntl_getfl(&keyboard)?.contains(rustix::fs::OFlags::RDWR);
        let mut screen = if writable { keyboard.try_clone()? } else { File::options().write(true).open("/dev/tty")? };
        let settings = termios::tcgetattr(&keyboard)?;
        let printed = File::from(memfd_create("output", MemfdFlags::CLOEXEC)?);
        let streams: [(bool, Redirect); 2] = [
            (io::stdout().is_terminal(), |file| rustix::stdio::dup2_stdout(file)),
            (io::stderr().is_terminal(), |file| rustix::stdio::dup2_stderr(file)),
        ];
        let diverted: Vec<_> = streams.into_iter().filter_map(|(shown, redirect)| shown.then_some(redirect)).collect();
        let mut raw = settings.clone();
        raw.make_raw();
        let terminal = Terminal { keyboard, drawn: Buffer::default() };
        let mut borrowed = BORROWED.lock();
        screen.write_all(ENTER)?;
        let borrowed = borrowed.insert(Borrowed { screen, settings, printed, diverted });
        borrowed.diverted.iter().try_for_each(|redirect| redirect(borrowed.printed.as_fd()))?;
        termios::tcsetattr(&terminal.keyboard, OptionalActions::Now, &raw)?;
        Ok(terminal)
    }

    pub fn area(&self) -> Rect {
        let size = termios::tcgetwinsize(&self.keyboard).map(|size| Rect::new(0, 0, size.ws_col, size.ws_row));
        size.ok().filter(|area| !area.is_empty()).unwrap_or(USUAL_SIZE)
    }

    /// Sends the cells that differ from those on the screen.
    pub fn show(&mut self, picture: Buffer) -> io::Result<()> {
        if picture == self.drawn {
            return Ok(());
        }
        let mut bytes = Vec::new();
        let mut backend = TermionBackend::new(&mut bytes);
        if picture.area != self.drawn.area {
            backend.clear()?;
            self.drawn = Buffer::empty(picture.area);
        }
        backend.draw(self.drawn.diff(&picture).into_iter())?;
        self.drawn = picture;
        BORROWED.lock().as_mut().map_or(Ok(()), |borrowed| borrowed.screen.write_all(&bytes))
    }

    /// The keys that are pressed within `limit`.
    pub fn keys(&mut self, limit: Duration) -> io::Result<Vec<Key>> {
        let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.keyboard, PollFlags::IN)], Some(&limit)) {
            Ok(0) | Err(rustix::io::Errno::INTR) => return Ok(Vec::new()),
            ready => ready?,
        };
        let mut bytes = [0; 4096];
        match self.keyboard.read(&mut bytes)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            count => Ok(bytes[..count].keys().flatten().collect()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore_terminal();
    }
}
