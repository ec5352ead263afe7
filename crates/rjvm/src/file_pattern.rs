//! The names of the files that the VM writes: `%p` stands for the process id, `%t` for the time at which it started,
//! and `%hn` for the host's name.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::process;
use std::sync::LazyLock;

use chrono::Local;

/// The path that `pattern` stands for. It is the same each time.
pub fn expand(pattern: &OsStr) -> PathBuf {
    static START_TIME: LazyLock<String> = LazyLock::new(|| Local::now().format("%Y-%m-%d_%H-%M-%S").to_string());
    let mut path = Vec::new();
    let mut rest = pattern.as_bytes();
    loop {
        rest = match rest {
            [] => return OsString::from_vec(path).into(),
            [b'%', b'p', rest @ ..] => {
                path.extend(process::id().to_string().bytes());
                rest
            }
            [b'%', b't', rest @ ..] => {
                path.extend(START_TIME.bytes());
                rest
            }
            [b'%', b'h', b'n', rest @ ..] => {
                path.extend(os::process::host_name().as_bytes());
                rest
            }
            [byte, rest @ ..] => {
                path.push(*byte);
                rest
            }
        };
    }
}
