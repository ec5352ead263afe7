//! This process: who and where it is, and the limits that it may change for itself.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::time::{ClockId, clock_gettime};

pub use crate::c_library::{
    close_inherited_files, expect_many_allocations, load_averages, locale_names, run_in_copy, tune_allocator,
};

/// A path to the running executable, even if it has been replaced since.
pub const EXECUTABLE: &str = "/proc/self/exe";

/// Whether the calling thread is the only one.
pub fn has_one_thread() -> bool {
    std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
}

/// The machine's name.
pub fn host_name() -> OsString {
    OsStr::from_bytes(rustix::system::uname().nodename().to_bytes()).to_owned()
}

/// The kernel's number for the calling thread.
pub fn thread_id() -> i32 {
    rustix::thread::gettid().as_raw_nonzero().get()
}

/// The time since an origin that all processes share. `Instant` would hide that origin.
#[inline]
pub fn monotonic_time() -> Duration {
    let now = clock_gettime(ClockId::Monotonic);
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

/// A path by which this process can open `file` again, even if it has been deleted.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Raises the soft limit on open files to the hard one.
pub fn raise_open_file_limit() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

/// Keeps a fatal signal from writing a core file.
pub fn forbid_core_dump() {
    _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

/// `ulimit -v`, in bytes; `usize::MAX` if there is none.
pub fn address_space_limit() -> usize {
    getrlimit(Resource::As).current.map_or(usize::MAX, |bytes| bytes as usize)
}
