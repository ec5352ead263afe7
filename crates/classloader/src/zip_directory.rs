//! The central directory of a zip archive, as the `zip` crate reads it.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use os::memory::FileView;
use parking_lot::Mutex;
use zip::ZipArchive;
use zip::result::ZipResult;

/// An archive that knows its entries, and can no longer read them.
pub(crate) type ZipDirectory = ZipArchive<Lent>;

/// Reads the directory from a mapping. That is dropped again, so a jar rebuilt while the program runs cannot fault
/// the VM.
pub(crate) fn read(file: &File) -> io::Result<ZipResult<ZipDirectory>> {
    let mapping = Arc::new(Mutex::new(Some(Cursor::new(FileView::new(file)?))));
    let directory = ZipArchive::new(Lent(Arc::clone(&mapping)));
    *mapping.lock() = None;
    Ok(directory)
}

/// A reader that can be taken back from the `ZipArchive` that owns it.
pub(crate) struct Lent(Arc<Mutex<Option<Cursor<FileView>>>>);

impl Read for Lent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.lock().as_mut().ok_or(io::ErrorKind::NotConnected)?.read(buffer)
    }
}

impl Seek for Lent {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.lock().as_mut().ok_or(io::ErrorKind::NotConnected)?.seek(position)
    }
}
