//! What the standard library cannot say about files.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{Access, Mode, OFlags};

pub use crate::c_library::share_descriptor;

/// Opens a file for reading, unless it is a symbolic link. It does not wait for the writer of a pipe.
pub fn open_plain(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

/// Whether a file belongs to the user that the process runs as.
pub fn is_the_users(metadata: &Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw()
}

/// Fails unless the user may write a file or a directory.
pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, Access::WRITE_OK)?)
}

/// How many bytes the user may still write to the disk of `file`.
pub fn free_space(file: &File) -> io::Result<u64> {
    let disk = rustix::fs::fstatvfs(file)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Makes the directory that is open as standard input the working directory.
pub fn enter_standard_input() -> io::Result<()> {
    Ok(rustix::process::fchdir(io::stdin())?)
}

/// A file without a name, in memory.
pub fn in_memory() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("rjvm", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}
