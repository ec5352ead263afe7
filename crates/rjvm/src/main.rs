//! The `rjvm` command.

mod command_line;
mod help;
mod hints;
mod spelling;

use std::io::{self, Write};
use std::{env, fmt, process};

use classloader::Jdk;

use crate::command_line::{Action, CommandLine, Environment, Stream};

fn main() {
    let status = match CommandLine::parse(env::args_os().skip(1).collect(), &Environment::current()) {
        Ok(command) => run(command).unwrap_or_else(|error| fail(format_args!("Error: {error}"))),
        Err(error) => fail(error),
    };
    process::exit(status)
}

fn run(command: CommandLine) -> Result<i32, Box<dyn std::error::Error>> {
    let find_jdk = || Jdk::find(command.java_home.as_deref());
    match command.action {
        Action::Nothing => return Ok(fail(help::USAGE.trim_end())),
        Action::Help(stream) => print(stream, help::USAGE),
        Action::ExtraHelp(stream) => print(stream, help::EXTRA),
        Action::Version(stream) => {
            let jdk = find_jdk().inspect_err(|_| print(stream, help::own_version()))?;
            print(stream, help::version(&jdk, stream));
        }
        Action::FullVersion(stream) => print(stream, help::full_version(&find_jdk()?, stream)),
        Action::Run(program, _) => {
            let class_path = command.vm.property("java.class.path").unwrap_or_default();
            let hints = hints::for_main_class(&program.name().to_string_lossy(), class_path, &find_jdk()?);
            return Err(format!("this build has no VM\n{}", hints.join("\n")).into());
        }
        _ => return Err("this build has no VM".into()),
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
    let _ = match stream {
        Stream::Stdout => io::stdout().write_all(text.as_bytes()),
        Stream::Stderr => io::stderr().write_all(text.as_bytes()),
    };
}
