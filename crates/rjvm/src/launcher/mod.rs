//! Boots the VM and runs a program on it, as the `java` executable does.

mod lowered;
mod main_class;
mod main_method;
mod method_call;
mod standard_launcher;

use std::convert::Infallible;
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, mem, thread};

use classloader::{Change, Jdk};
use runtime::{Observer, Options, Thread, Thrown, exceptions, vm};
use tracer::Session;

use crate::command_line::{Action, CommandLine, Program};
use crate::console::{fail, print};
use crate::{crash, help};

/// Stack for Rust and C code, on top of `-Xss`.
const NATIVE_STACK_SIZE: usize = 1 << 20;

static SESSION: OnceLock<&Session> = OnceLock::new();
static CRASH_OPTIONS: OnceLock<crash::Options> = OnceLock::new();

/// Why a launch ends with status 1.
enum Failed {
    /// An exception is pending on the main thread.
    Thrown,
    /// With this message.
    Refused(String),
}

impl From<Thrown> for Failed {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

/// Does what `command` asks for, and ends the process. It returns only if the VM cannot be started.
pub fn launch(mut command: CommandLine, jdk: Jdk) -> Result<Infallible, Box<dyn Error>> {
    let mut options = mem::take(&mut command.vm);
    options.set_property("sun.java.launcher", "SUN_STANDARD");
    options.log = Some(Box::leak(Box::new(mem::take(&mut command.process.log).open()?)));
    if !command.process.keeps_open_file_limit {
        os::process::raise_open_file_limit();
    }
    CRASH_OPTIONS.get_or_init(|| mem::take(&mut command.process.crash));
    bridge::crash::on_crash_report(|| CRASH_OPTIONS.get().map_or((), crash::Options::before_report));
    if let Action::Run(program, arguments) = &command.action {
        describe_program(&mut options, program, arguments, &jdk)?;
        let mut tracing = mem::take(&mut command.tracing);
        tracing.source_path.extend(source_directories(program, &options));
        tracing.entry_method.clone_from(&command.method);
        tracing.java_home = jdk.home().to_owned();
        if tracing.trace.is_some() || tracing.step || tracing.replay.is_some() {
            tracing.title = main_class::title(program);
        }
        if let Some(session) = Session::start(tracing)? {
            SESSION.get_or_init(|| session);
            bridge::crash::on_crash(bridge::crash::Rescue {
                before_report: || SESSION.get().map_or((), |session| session.give_way()),
                after_report: |status| SESSION.get().map_or((), |session| session.save(status)),
            });
        }
    }
    if let Some(patterns) = &command.print_lowered {
        // The start-up cache has code that is lowered already, and the optimiser's thread may not finish before the program.
        (options.share, options.optimizes_in_background) = (false, false);
        interpreter::listen(Box::leak(Box::new(lowered::Printer(tracer::Filter::new(patterns)))));
    }
    #[cfg(feature = "count-runs")]
    bridge::exit::on_exit(steps::write_counts);
    bridge::exit::on_exit(|status| {
        main_class::print_hints();
        if let Some(session) = SESSION.get() {
            session.finish(status);
        }
    });
    os::process::tune_allocator();
    // The size of the first thread's stack is not ours to choose.
    let main = thread::Builder::new().name("main".to_owned()).stack_size(options.stack_size + NATIVE_STACK_SIZE);
    let main = main.spawn(move || boot_and_run(&command, options, jdk));
    main.map_err(|error| format!("cannot start the main thread: {error}"))?.join().map_err(|_| "it panicked".into())
}

/// Sets the properties that tell the JDK what is run.
fn describe_program(options: &mut Options, program: &Program, arguments: &[OsString], jdk: &Jdk) -> Result<(), String> {
    let mut words = vec![program.name().as_os_str()];
    if let Program::Source(file) = program {
        if jdk.release_value("MODULES").is_some_and(|modules| !modules.split(' ').any(|name| name == "jdk.compiler")) {
            let (file, home) = (file.display(), jdk.home().display());
            return Err(format!("cannot run {file}: the Java in {home} has no compiler; give --java-home a full JDK"));
        }
        words.insert(0, standard_launcher::source_launcher(jdk).as_ref());
        if jdk.has(Change::NewLauncher) {
            options.set_property("sun.java.launcher.mode", "source");
        }
    }
    words.extend(arguments.iter().map(OsString::as_os_str));
    options.set_property("sun.java.command", words.join(OsStr::new(" ")));
    Ok(())
}

/// Where the program's sources may be, or be near.
fn source_directories(program: &Program, options: &Options) -> Vec<PathBuf> {
    let paths = ["java.class.path", "jdk.module.path"].into_iter().filter_map(|name| options.property(name));
    let own = if let Program::Source(file) = program { Path::new(file).parent() } else { None };
    own.map(Path::to_owned).into_iter().chain(paths.flat_map(env::split_paths)).collect()
}

fn boot_and_run(command: &CommandLine, options: Options, jdk: Jdk) -> Infallible {
    let observer = SESSION.get().map(|&session| session as &dyn Observer);
    let thread = match vm::boot(options, jdk, &interpreter::Threaded, observer) {
        Ok(thread) => thread,
        Err(error) => bridge::exit::exit(fail(error)),
    };
    let status = match run(thread, command) {
        Ok(()) => 0,
        Err(Failed::Thrown) => 1,
        Err(Failed::Refused(message)) => fail(message),
    };
    bridge::exit::finish_main(thread);
    bridge::exit::exit(status)
}

fn run(thread: &Thread, command: &CommandLine) -> Result<(), Failed> {
    if command.process.starts_management_agent {
        start_management_agent(thread)?;
    }
    if let Some(option) = &command.show_settings {
        standard_launcher::show_settings(thread, option)?;
    }
    let version = if let Action::Version(stream) = command.action { Some(stream) } else { command.show_version };
    if let Some(stream) = version {
        print(stream, help::version(&vm().jdk, stream));
    }
    match &command.action {
        Action::Run(program, arguments) => match &command.method {
            Some(name) => method_call::run(thread, main_class::load(thread, program)?, name, arguments)?,
            None => {
                let main = main_class::find_main(thread, program)?;
                let source_file = if let Program::Source(file) = program { Some(file) } else { None };
                if !command.dry_run {
                    main.run(thread, source_file.into_iter().chain(arguments))?;
                }
            }
        },
        Action::ListModules => standard_launcher::list_modules(thread)?,
        Action::DescribeModule(name) => standard_launcher::describe_module(thread, name)?,
        Action::Nothing => return Err(Failed::Refused(help::USAGE.trim_end().to_owned())),
        // `--validate-modules` is done while booting.
        _ => {}
    }
    Ok(())
}

/// Starts the JDK's JMX server, which reads the `com.sun.management` properties itself.
fn start_management_agent(thread: &Thread) -> runtime::Result<()> {
    let agent = main_class::system_loader(thread)?.require(thread, b"jdk/internal/agent/Agent")?;
    let start = agent.declared_method("startAgent", "()V");
    thread
        .invoke(start.ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_METHOD, "Agent.startAgent"))?, &[])
        .map(drop)
}
