//! What the command line asks for when the heap or the metaspace first runs out.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::Write;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, process};

use crate::vm;

/// The exit status that HotSpot gives for `-XX:+ExitOnOutOfMemoryError`.
const EXIT_STATUS: i32 = 3;

/// The actions, in the order in which they are taken.
#[derive(Clone, Debug, Default)]
pub struct OutOfMemoryActions {
    /// `-XX:+HeapDumpOnOutOfMemoryError`.
    pub dump_heap: bool,
    /// Each `-XX:OnOutOfMemoryError`: shell commands between semicolons, in which `%p` is the process id.
    pub commands: Vec<OsString>,
    /// `-XX:+CrashOnOutOfMemoryError`.
    pub abort: bool,
    /// `-XX:+ExitOnOutOfMemoryError`.
    pub exit: bool,
}

impl OutOfMemoryActions {
    /// Takes the actions for an error with this message, unless there has been one before.
    pub(crate) fn take(&self, message: &str) {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        if TAKEN.swap(true, Relaxed) {
            return;
        }
        let error = format!("java.lang.OutOfMemoryError: {message}");
        if self.dump_heap {
            print(format_args!("{error}\n-XX:+HeapDumpOnOutOfMemoryError: rjvm does not support heap dumps"));
        }
        if !self.commands.is_empty() {
            let commands = self.commands.join(OsStr::new("\n"));
            print(format_args!("#\n# {error}\n# -XX:OnOutOfMemoryError=\"{}\"", commands.display()));
            commands.to_string_lossy().split(';').map(str::trim_start).filter(|it| !it.is_empty()).for_each(run);
        }
        if self.abort {
            print(format_args!("Aborting due to {error}"));
            process::abort();
        }
        if self.exit {
            print(format_args!("Terminating due to {error}"));
            vm().hooks.platform.exit(EXIT_STATUS);
        }
    }
}

fn run(command: &str) {
    let command = command.replace("%p", &process::id().to_string());
    print(format_args!("#   Executing /bin/sh -c \"{command}\"..."));
    if let Err(error) = Command::new("/bin/sh").arg("-c").arg(command).status() {
        print(format_args!("#   It could not be run: {error}"));
    }
}

fn print(line: impl Display) {
    _ = writeln!(io::stdout(), "{line}");
}
