//! What the tests and benchmarks need of a child process, beyond `std::process`.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::{io, mem};

/// Kills the process group that the child with this id leads.
pub fn kill_group(leader: u32) {
    // SAFETY: the call touches no memory.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// Waits for `child`, and also returns the most memory that it had resident, in KiB.
pub fn wait_with_peak_memory(child: Child) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to locals of the right types.
    if unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as u64))
}
