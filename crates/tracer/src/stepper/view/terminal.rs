//! Borrows the terminal for the view and gives it back.

use os::terminal::{self, Settings, StandardStream};
use parking_lot::Mutex;
use ratatui::backend::{Backend, TermionBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::termion::{event::Key, input::TermRead};
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::time::Duration;

const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l";
const LEAVE: &[u8] = b"\x1b[0m\x1b[?25h\x1b[?1049l";
/// For a terminal that does not know its size.
const USUAL_SIZE: Rect = Rect::new(0, 0, 80, 24);

/// What it takes to put the terminal back, where a dying process can find it.
static BORROWED: Mutex<Option<Borrowed>> = Mutex::new(None);

struct Borrowed {
    screen: File,
    settings: Settings,
    /// Takes what the process prints, which would tear the view, until the view closes.
    printed: File,
    diverted: Vec<StandardStream>,
}

/// Closes the stepper's view, if it is open, and prints what the program wrote meanwhile.
pub fn restore_terminal() {
    // The lock is not to be had if it is the drawing that failed.
    let borrowed = BORROWED.try_lock_for(Duration::from_secs(1)).and_then(|mut borrowed| borrowed.take());
    let Some(Borrowed { mut screen, settings, mut printed, diverted }) = borrowed else { return };
    // The terminal may be gone, and then nobody is left to tell.
    _ = screen.write_all(LEAVE);
    _ = settings.apply(&screen);
    diverted.iter().for_each(|stream| _ = stream.redirect(&screen));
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
        let mut screen = terminal::screen_of(&keyboard)?;
        let settings = Settings::of(&keyboard)?;
        let printed = os::files::in_memory()?;
        let streams =
            [(io::stdout().is_terminal(), StandardStream::Output), (io::stderr().is_terminal(), StandardStream::Error)];
        let diverted: Vec<_> = streams.into_iter().filter_map(|(shown, stream)| shown.then_some(stream)).collect();
        let raw = settings.clone().raw();
        let terminal = Terminal { keyboard, drawn: Buffer::default() };
        let mut borrowed = BORROWED.lock();
        screen.write_all(ENTER)?;
        let borrowed = borrowed.insert(Borrowed { screen, settings, printed, diverted });
        borrowed.diverted.iter().try_for_each(|stream| stream.redirect(&borrowed.printed))?;
        raw.apply(&terminal.keyboard)?;
        Ok(terminal)
    }

    pub fn area(&self) -> Rect {
        let size = terminal::size(&self.keyboard).map(|(columns, rows)| Rect::new(0, 0, columns, rows));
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
        if !terminal::wait_for_input(&self.keyboard, limit)? {
            return Ok(Vec::new());
        }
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
