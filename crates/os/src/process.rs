//! This process: who and where it is, and the limits that it may change for itself.

use std::ffi::{CStr, OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

/// The machine's name.
pub fn host_name() -> OsString {
    let mut buffer = [0u8; 256];
    // SAFETY: the length is within the buffer, and leaves its last zero in place.
    unsafe { libc::gethostname(buffer.as_mut_ptr().cast(), buffer.len() - 1) };
    OsStr::from_bytes(CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_bytes()).to_owned()
}

/// The kernel's number for the calling thread.
pub fn thread_id() -> i32 {
    // SAFETY: the call has no preconditions.
    unsafe { libc::gettid() }
}

/// The time since an origin that all processes share. `Instant` would hide that origin.
pub fn monotonic_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

/// A path by which this process can open `file` again, even if it has been deleted.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Makes standard error lead to `file`.
pub fn redirect_stderr(file: &File) {
    // SAFETY: no `File` owns the descriptor that is replaced.
    unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) };
}

/// Raises the soft limit on open files to the hard one.
pub fn raise_open_file_limit() {
    let limit = limit(libc::RLIMIT_NOFILE);
    set_limit(libc::RLIMIT_NOFILE, libc::rlimit { rlim_cur: limit.rlim_max, ..limit });
}

/// Keeps a fatal signal from writing a core file.
pub fn forbid_core_dump() {
    set_limit(libc::RLIMIT_CORE, libc::rlimit { rlim_cur: 0, rlim_max: 0 });
}

/// `ulimit -v`, in bytes; `usize::MAX` if there is none.
pub fn address_space_limit() -> usize {
    limit(libc::RLIMIT_AS).rlim_cur as usize
}

fn limit(resource: libc::__rlimit_resource_t) -> libc::rlimit {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit
}

fn set_limit(resource: libc::__rlimit_resource_t, limit: libc::rlimit) {
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::setrlimit(resource, &limit) };
}
