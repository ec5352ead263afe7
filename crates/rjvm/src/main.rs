//! The `rjvm` command.
//!
//! [`command_line`] turns the arguments into plain data. Help, versions, `--inspect` and `--explain` are answered from
//! that alone. For anything else the [`launcher`] boots the VM, finds the main class and runs it. If that fails, the
//! user gets `java`'s message and then [`hints`].
//!
//! The executable also stands in for `libjvm.so`; `build.rs` has the link arguments for that.

mod command_line;
mod help;
mod hints;
mod launcher;
mod spelling;

use std::error::Error;
use std::io::{self, Write};
use std::{env, fmt, process};

use classloader::Jdk;

use crate::command_line::{Action, CommandLine, Environment, Stream};

fn main() {
    natives::record_if_asked(&interpreter::Threaded);
    env_logger::init();
    let status = match CommandLine::parse(env::args_os().skip(1).collect(), &Environment::current()) {
        Ok(command) => run(command).unwrap_or_else(|error| fail(format_args!("Error: {error}"))),
        Err(error) => fail(error),
    };
    process::exit(status)
}

fn run(command: CommandLine) -> Result<i32, Box<dyn Error>> {
    let java_home = command.java_home.as_deref();
    match &command.action {
        Action::Help(stream) => print(*stream, help::USAGE),
        Action::ExtraHelp(stream) => print(*stream, help::EXTRA),
        Action::FullVersion(stream) => print(*stream, help::full_version(&Jdk::find(java_home)?, *stream)),
        Action::Explain(arguments) => return Ok(inspect::run(inspect::Mode::Explain, arguments, java_home)),
        Action::Inspect(arguments) => {
            let class_path = command.vm.property("java.class.path").filter(|path| !path.is_empty());
            let option = class_path.into_iter().flat_map(|path| ["-cp".into(), path.into()]);
            let arguments: Vec<_> = option.chain(arguments.iter().cloned()).collect();
            return Ok(inspect::run(inspect::Mode::Inspect, &arguments, java_home));
        }
        Action::Nothing if command.show_settings.is_none() => return Ok(fail(help::USAGE.trim_end())),
        Action::Version(stream) if command.show_settings.is_none() => {
            let jdk = Jdk::find(java_home).inspect_err(|_| print(*stream, help::own_version()))?;
            print(*stream, help::version(&jdk, *stream));
        }
        _ => {
            let jdk = Jdk::find(java_home)?;
            match launcher::launch(command, jdk)? {}
        }
    }
    Ok(0)
}

/// Reports why rjvm cannot go on, and returns the exit status for that.
fn fail(message: impl fmt::Display) -> i32 {
    print(Stream::Stderr, format_args!("{message}\n"));
    1
}

/// Unlike `print!`, this does not panic when the stream is closed.
fn print(stream: Stream, text: impl fmt::Display) {
    let text = text.to_string();
    _ = match stream {
        Stream::Stdout => io::stdout().write_all(text.as_bytes()),
        Stream::Stderr => io::stderr().write_all(text.as_bytes()),
    };
}
