//! The `rjvm` command.
//!
//! [`command_line`] turns the arguments into plain data. Help, versions, `--inspect` and `--explain` are answered from
//! that alone. For anything else the [`launcher`] boots the VM, finds the main class and runs it. If that fails, the
//! user gets `java`'s message and then [`hints`].
//!
//! The executable also stands in for `libjvm.so`; `build.rs` has the link arguments for that.

mod command_line;
mod console;
mod crash;
mod file_pattern;
mod help;
mod hints;
mod launcher;
mod logging;
mod suggestion;

use std::error::Error;
use std::path::Path;
use std::{env, process};

use classloader::{Jdk, JdkError};

use crate::command_line::{Action, CommandLine, Environment};
use crate::console::{Stream, fail, print};

/// Lets the start-up cache save what Rust allocates.
#[global_allocator]
static ALLOCATOR: heap::Allocator = heap::Allocator;

fn main() {
    vm::record_if_asked(&interpreter::Threaded);
    env_logger::init();
    // Parsing may need the JDK. A missing or damaged one is reported afterwards, by the action that needs it.
    let mut jdk = None;
    let image_options = |java_home: Option<&Path>| {
        let image = jdk.insert(Jdk::find(java_home)).as_ref().ok().and_then(|jdk| jdk.image().ok());
        image.and_then(|image| image.vm_options().ok()?).unwrap_or_default()
    };
    let status = match CommandLine::parse(env::args_os().skip(1).collect(), &Environment::current(), image_options) {
        Ok(command) => run(command, jdk).unwrap_or_else(|error| fail(format_args!("Error: {error}"))),
        Err(error) => fail(error),
    };
    process::exit(status)
}

/// Returns the exit status, unless a VM is started.
fn run(command: CommandLine, found: Option<Result<Jdk, JdkError>>) -> Result<i32, Box<dyn Error>> {
    let java_home = command.java_home.as_deref();
    let find_jdk = || found.unwrap_or_else(|| Jdk::find(java_home));
    let reports_on_vm = command.show_settings.is_some() || command.process.log.is_in_use();
    print(Stream::Stdout, &command.process.echo);
    match &command.action {
        Action::Help(stream) => print(*stream, help::USAGE),
        Action::ExtraHelp(stream) => print(*stream, help::EXTRA),
        Action::FullVersion(stream) => print(*stream, help::full_version(&find_jdk()?, *stream)),
        Action::Explain(arguments) => return Ok(inspect::run(inspect::Mode::Explain, arguments, java_home)),
        Action::Inspect(arguments) => {
            let class_path = command.vm.property("java.class.path").filter(|path| !path.is_empty());
            let option = class_path.into_iter().flat_map(|path| ["-cp".into(), path.into()]);
            let arguments: Vec<_> = option.chain(arguments.iter().cloned()).collect();
            return Ok(inspect::run(inspect::Mode::Inspect, &arguments, java_home));
        }
        Action::Nothing if command.show_settings.is_none() => return Ok(fail(help::USAGE.trim_end())),
        Action::Version(stream) if !reports_on_vm => {
            let jdk = find_jdk().inspect_err(|_| print(*stream, help::own_version()))?;
            print(*stream, help::version(&jdk, *stream));
        }
        _ => {
            let jdk = find_jdk()?;
            match launcher::launch(command, jdk)? {}
        }
    }
    Ok(0)
}
