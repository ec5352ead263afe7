//! Runs a command under a time limit and keeps what it printed.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

/// Far above what any test takes on a busy machine.
const DEFAULT_LIMIT: Duration = Duration::from_secs(120);

/// How a command ended. Its `Display` form suits a failure message.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The exit status as a shell reports it: 128 plus the signal's number if a signal ended the process.
    pub status: i32,
    /// Standard output, with invalid UTF-8 replaced.
    pub stdout: String,
    /// Standard error, with invalid UTF-8 replaced.
    pub stderr: String,
    /// Whether the command was killed at its time limit.
    pub timed_out: bool,
    /// Wall-clock time from start to exit.
    pub elapsed: Duration,
    /// Peak resident memory in KiB.
    pub peak_kib: u64,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.timed_out {
            writeln!(f, "killed after {:.0?}", self.elapsed)?;
        }
        write!(f, "status {}\n--- stdout\n{}--- stderr\n{}", self.status, self.stdout, self.stderr)
    }
}

/// Runs a [`Command`] to its end. At the time limit it is killed, with every process that it started.
pub trait Run {
    /// Runs with the given standard input and time limit. Reaching the limit sets [`Outcome::timed_out`].
    fn run_with(&mut self, input: &[u8], limit: Duration) -> Outcome;

    /// Runs with no input. Panics if the command hangs.
    #[track_caller]
    fn run(&mut self) -> Outcome
    where
        Self: fmt::Debug,
    {
        let outcome = self.run_with(b"", DEFAULT_LIMIT);
        assert!(!outcome.timed_out, "{self:?}: {outcome}");
        outcome
    }

    /// Runs with no input. Panics unless the command succeeds.
    #[track_caller]
    fn run_ok(&mut self) -> Outcome
    where
        Self: fmt::Debug,
    {
        let outcome = self.run();
        assert!(outcome.status == 0, "{self:?}: {outcome}");
        outcome
    }
}

impl Run for Command {
    fn run_with(&mut self, input: &[u8], limit: Duration) -> Outcome {
        // Files, unlike pipes, never fill up and need no thread to drain them.
        let [stdin, stdout, stderr] = [input, b"", b""].map(file_holding);
        let shared = |file: &File| file.try_clone().expect("a file descriptor");
        self.stdin(stdin).stdout(shared(&stdout)).stderr(shared(&stderr)).process_group(0);

        let started = Instant::now();
        let child = self.spawn().unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        let id = child.id();
        let (exited, exit) = mpsc::channel::<()>();
        let watchdog = thread::spawn(move || {
            let timed_out = exit.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
            if timed_out {
                os::child::kill_group(id);
            }
            timed_out
        });
        let (status, peak_kib) = os::child::wait_with_peak_memory(child).expect("a child to wait for");
        let elapsed = started.elapsed();
        drop(exited);

        Outcome {
            status: status.code().or(status.signal().map(|signal| 128 + signal)).expect("the process has ended"),
            stdout: text_of(stdout),
            stderr: text_of(stderr),
            timed_out: watchdog.join().expect("the watchdog does not panic"),
            elapsed,
            peak_kib,
        }
    }
}

fn file_holding(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().expect("a temporary file");
    file.write_all(bytes).and_then(|()| file.rewind()).expect("a writable temporary file");
    file
}

fn text_of(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).expect("a readable temporary file");
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The status after `SIGKILL`.
    const KILLED: i32 = 128 + 9;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn keeps_both_streams_and_the_status() {
        let outcome = shell("cat; echo b >&2; exit 3").run_with(b"a", DEFAULT_LIMIT);
        assert_eq!((&*outcome.stdout, &*outcome.stderr, outcome.status, outcome.timed_out), ("a", "b\n", 3, false));
    }

    #[test]
    fn kills_a_command_that_hangs() {
        let outcome = shell("sleep 1000").run_with(b"", Duration::from_millis(50));
        assert_eq!((outcome.status, outcome.timed_out), (KILLED, true));
    }
}
