//! `java`'s command line, and rjvm's own options, parsed into plain data.
//!
//! As in the JDK there are two layers. The launcher's ([`launcher_options`]) reads `JDK_JAVA_OPTIONS`, the arguments
//! and their `@argfiles`, and decides what to run. It passes the rest on, one word an option, to the VM's layer
//! ([`vm_options`]), which also reads the options in the JDK's image, `JAVA_TOOL_OPTIONS` and `_JAVA_OPTIONS`.

mod error;
mod flags;
mod heap_size;
mod launcher_options;
mod log_options;
mod outputs;
mod settings;
mod vm_options;
mod words;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

pub use error::UsageError;
use launcher_options::Parsed;
use settings::ProcessOptions;

use crate::console::{Stream, print};

/// Everything that the user asked for.
#[derive(Debug, Default)]
pub struct CommandLine {
    /// What to do.
    pub action: Action,
    /// `--java-home`.
    pub java_home: Option<PathBuf>,
    /// `-showversion`: print the version there, then go on.
    pub show_version: Option<Stream>,
    /// The whole `-XshowSettings` option.
    pub show_settings: Option<String>,
    /// `--dry-run`: load the main class, but do not run it.
    pub dry_run: bool,
    /// `--method`: run this method instead of `main`.
    pub method: Option<String>,
    /// How the run is shown.
    pub tracing: tracer::Options,
    /// The patterns of `--print-lowered`.
    pub print_lowered: Option<String>,
    /// How the VM is set up.
    pub vm: runtime::Options,
    /// How the process around it is set up.
    pub process: ProcessOptions,
}

/// The one thing that a command does.
#[derive(Debug, Default, PartialEq)]
pub enum Action {
    /// Nothing was named to run.
    #[default]
    Nothing,
    /// `--help`.
    Help(Stream),
    /// `--help-extra` and `-X`.
    ExtraHelp(Stream),
    /// `-version` and `--version`.
    Version(Stream),
    /// `-fullversion` and `--full-version`.
    FullVersion(Stream),
    /// `--inspect`, with the arguments after it.
    Inspect(Vec<OsString>),
    /// `--explain`, with the arguments after it.
    Explain(Vec<OsString>),
    /// `--list-modules`.
    ListModules,
    /// `--describe-module`.
    DescribeModule(OsString),
    /// `--validate-modules`.
    ValidateModules,
    /// A program, with its arguments.
    Run(Program, Vec<OsString>),
}

/// The four ways to name a program.
#[derive(Clone, Debug, PartialEq)]
pub enum Program {
    /// A class on the class path.
    Class(OsString),
    /// `-jar FILE`.
    Jar(OsString),
    /// `-m MODULE[/CLASS]`.
    Module(OsString),
    /// A source file.
    Source(OsString),
}

impl Program {
    /// As the user wrote it.
    pub fn name(&self) -> &OsString {
        let (Self::Class(name) | Self::Jar(name) | Self::Module(name) | Self::Source(name)) = self;
        name
    }
}

/// The variables that add to a command line.
#[derive(Default)]
pub struct Environment {
    class_path: Option<OsString>,
    /// `JDK_JAVA_OPTIONS`: comes before the arguments.
    launcher_options: Option<OsString>,
    /// `JAVA_TOOL_OPTIONS`: comes before that.
    tool_options: Option<OsString>,
    /// `_JAVA_OPTIONS`: comes last, and so wins.
    overriding_options: Option<OsString>,
    /// Whether `DISPLAY` is set.
    has_display: bool,
}

impl Environment {
    /// Reads this process's variables.
    pub fn current() -> Self {
        Self {
            class_path: std::env::var_os("CLASSPATH"),
            launcher_options: std::env::var_os("JDK_JAVA_OPTIONS"),
            tool_options: std::env::var_os("JAVA_TOOL_OPTIONS"),
            overriding_options: std::env::var_os("_JAVA_OPTIONS"),
            has_display: std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()),
        }
    }
}

impl CommandLine {
    /// Parses the arguments after the program's own name. Notes and warnings go to stderr, as `java`'s do.
    ///
    /// `image_options` is given `--java-home`, and returns what `jlink --add-options` has put into that JDK.
    pub fn parse(
        arguments: Vec<OsString>,
        environment: &Environment,
        image_options: impl FnOnce(Option<&Path>) -> Vec<u8>,
    ) -> Result<Self, UsageError> {
        let Parsed { mut command, passed_on, mut argfiles } = launcher_options::parse(arguments, environment)?;
        let mut options = Vec::new();
        if command.action.needs_vm_options() {
            let text = OsString::from_vec(image_options(command.java_home.as_deref()));
            options =
                words::split_quoted(&text).ok_or_else(|| UsageError::vm("Unmatched quote in the JDK's options"))?;
        }
        options.extend(picked_up("JAVA_TOOL_OPTIONS", &environment.tool_options)?);
        options.extend(passed_on);
        options.extend(picked_up("_JAVA_OPTIONS", &environment.overriding_options)?);
        (command.vm, command.process) = vm_options::parse(options, &mut argfiles)?;
        outputs::check(&command, &argfiles)?;
        Ok(command)
    }
}

impl Action {
    fn needs_vm_options(&self) -> bool {
        !matches!(self, Self::Help(_) | Self::ExtraHelp(_) | Self::FullVersion(_) | Self::Inspect(_) | Self::Explain(_))
    }
}

fn picked_up(variable: &str, value: &Option<OsString>) -> Result<Vec<OsString>, UsageError> {
    let Some(value) = value.as_ref().filter(|value| !value.is_empty()) else { return Ok(Vec::new()) };
    print(Stream::Stderr, format_args!("Picked up {variable}: {}\n", value.display()));
    words::split_quoted(value).ok_or_else(|| UsageError::vm(format!("Unmatched quote in {variable}")))
}

#[cfg(test)]
mod tests;
