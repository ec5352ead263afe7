//! The options that say what to run and how to show it, up to the main class.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::vm_options::MODULE_OPTIONS;
use super::words::{split_argfile, split_assignment, split_quoted, strip_prefix, with_prefix};
use super::{Action, CommandLine, Environment, Program, UsageError};
use crate::console::{Stream, print};

/// How the class path is passed on to the VM.
pub const CLASS_PATH: &str = "-Djava.class.path=";
const VARIABLE: &str = "JDK_JAVA_OPTIONS";
/// Far more than any build tool writes; it stops `@/dev/zero`.
const MAX_ARGFILE_SIZE: u64 = 64 << 20;

/// What the launcher's layer makes of the arguments.
pub struct Parsed {
    /// Its own part of the command line.
    pub command: CommandLine,
    /// The options that it leaves to the VM.
    pub passed_on: Vec<OsString>,
    /// The files that it has read.
    pub argfiles: Vec<PathBuf>,
}

/// Reads `JDK_JAVA_OPTIONS` and the arguments.
pub fn parse(arguments: Vec<OsString>, environment: &Environment) -> Result<Parsed, UsageError> {
    let mut parser = LauncherParser { has_display: environment.has_display, ..LauncherParser::default() };
    if let Some(class_path) = &environment.class_path {
        parser.set_class_path(class_path);
    }
    if let Some(value) = &environment.launcher_options {
        print(Stream::Stderr, format_args!("NOTE: Picked up {VARIABLE}: {}\n", value.display()));
        let unmatched = || UsageError::launcher(format!("Unmatched quote in environment variable {VARIABLE}"));
        parser.written = split_quoted(value).ok_or_else(unmatched)?.into();
        parser.is_in_variable = true;
        parser.read_options()?;
        parser.is_in_variable = false;
    }
    parser.written = arguments.into();
    parser.read_options()?;
    let has_class_path = parser.passed_on.iter().any(|option| strip_prefix(option, CLASS_PATH).is_some());
    if !has_class_path && matches!(parser.command.action, Action::Run(Program::Class(_) | Program::Source(_), _)) {
        parser.set_class_path(".".as_ref());
    }
    Ok(Parsed { command: parser.command, passed_on: parser.passed_on, argfiles: parser.argfiles })
}

/// The words of the file at `path`, which the user wrote after `@`, `-XX:VMOptionsFile=` or `-XX:Flags=`.
pub fn read_argfile(path: &OsStr) -> Result<Vec<OsString>, UsageError> {
    let error = |hint: String| UsageError::launcher(format!("could not open `{}'", path.display())).with_hint(hint);
    let mut text = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_ARGFILE_SIZE + 1).read_to_end(&mut text));
    if read.map_err(|cause| error(cause.to_string()))? as u64 > MAX_ARGFILE_SIZE {
        return Err(error(format!("an argument file may have {} MiB at most", MAX_ARGFILE_SIZE >> 20)));
    }
    if text.contains(&0) {
        return Err(error("it has zero bytes, as UTF-16 does; save it as UTF-8".to_owned()));
    }
    Ok(split_argfile(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text)))
}

#[derive(Default)]
struct LauncherParser {
    written: VecDeque<OsString>,
    /// The rest of the last `@argfile`. These come before `written` and are not expanded again.
    from_file: VecDeque<OsString>,
    argfiles_disabled: bool,
    has_source_option: bool,
    is_in_variable: bool,
    has_display: bool,
    command: CommandLine,
    passed_on: Vec<OsString>,
    argfiles: Vec<PathBuf>,
}

impl LauncherParser {
    /// Reads words until one ends the options, such as a main class or `--help`.
    fn read_options(&mut self) -> Result<(), UsageError> {
        while let Some(word) = self.next_word()? {
            let action = self.final_action(&word);
            if self.is_in_variable && action != Ok(None) {
                return Err(UsageError::launcher(if word.as_bytes().starts_with(b"-") {
                    format!("Option {} is not allowed in environment variable {VARIABLE}", word.display())
                } else {
                    format!("Cannot specify main class in environment variable {VARIABLE}")
                }));
            }
            if let Some(action) = action? {
                // `--list-modules` and its kin win over a program.
                if self.command.action == Action::Nothing {
                    self.command.action = action;
                }
                break;
            }
            self.option(&word)?;
        }
        Ok(())
    }

    fn next_word(&mut self) -> Result<Option<OsString>, UsageError> {
        while self.from_file.is_empty() {
            let Some(word) = self.written.pop_front() else { return Ok(None) };
            if is_shebang_argument(&word) {
                let words = word.as_bytes().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
                let words = words.map(|word| OsStr::from_bytes(word).to_owned());
                self.written = words.chain(self.written.drain(..)).collect();
                continue;
            }
            match strip_prefix(&word, "@").filter(|path| !path.is_empty() && !self.argfiles_disabled) {
                None => return Ok(Some(word)),
                Some(escaped) if escaped.as_bytes().starts_with(b"@") => return Ok(Some(escaped.to_owned())),
                Some(path) => {
                    self.from_file = read_argfile(path)?.into();
                    self.argfiles.push(path.into());
                }
            }
        }
        Ok(self.from_file.pop_front())
    }

    fn rest(&mut self) -> Vec<OsString> {
        self.from_file.drain(..).chain(self.written.drain(..)).collect()
    }

    /// The value of the option `word`: after its `=`, or the next word unless that is an option itself.
    fn value(&mut self, word: &OsStr, what: &str) -> Result<OsString, UsageError> {
        let (name, attached) = split_assignment(word);
        let value = match attached {
            Some(value) => Some(value.to_owned()),
            None => self.next_word()?.filter(|next| !next.as_bytes().starts_with(b"-")),
        };
        let may_be_empty = matches!(name.to_str(), Some("-cp" | "-classpath" | "--class-path"));
        let missing = || UsageError::launcher(format!("{} requires {what}", name.display()));
        value.filter(|value| may_be_empty || !value.is_empty()).ok_or_else(missing)
    }

    /// The value of an option that names a file to write. Where that is left out, the program comes next.
    fn output_file(&mut self, word: &OsStr, what: &str) -> Result<PathBuf, UsageError> {
        let (name, attached) = split_assignment(word);
        let file = PathBuf::from(self.value(word, what)?);
        if attached.is_none() && file.is_file() {
            return Err(UsageError::would_overwrite(&name.to_string_lossy(), &file));
        }
        Ok(file)
    }

    fn text_value(&mut self, word: &OsStr, what: &str) -> Result<String, UsageError> {
        Ok(self.value(word, what)?.to_string_lossy().into_owned())
    }

    /// What to do, if `word` is the last that rjvm reads for itself.
    fn final_action(&mut self, word: &OsStr) -> Result<Option<Action>, UsageError> {
        let name = option_name(word);
        let stream = stream_of(&name);
        let program = match &*name {
            "-h" | "-?" | "-help" | "--help" => return Ok(Some(Action::Help(stream))),
            "-X" | "--help-extra" => return Ok(Some(Action::ExtraHelp(stream))),
            "-version" | "--version" => return Ok(Some(Action::Version(stream))),
            "-fullversion" | "--full-version" => return Ok(Some(Action::FullVersion(stream))),
            "--inspect" | "--explain" => {
                let attached = split_assignment(word).1.map(OsStr::to_owned);
                let arguments = attached.into_iter().chain(self.rest()).collect();
                return Ok(Some(if name == "--inspect" {
                    Action::Inspect(arguments)
                } else {
                    Action::Explain(arguments)
                }));
            }
            "-jar" | "-m" | "--module" if self.has_source_option => {
                return Err(UsageError::launcher(format!("Option {name} is not allowed with --source")));
            }
            "-jar" => {
                // Options may stand between `-jar` and its file.
                let missing = || UsageError::launcher("-jar requires jar file specification");
                let mut next = self.next_word()?.ok_or_else(missing)?;
                while next.as_bytes().starts_with(b"-") {
                    self.option(&next)?;
                    next = self.next_word()?.ok_or_else(missing)?;
                }
                self.set_class_path(&next);
                Program::Jar(next)
            }
            "-m" | "--module" => {
                let target = self.text_value(word, "module name")?;
                self.pass_on(format!("-Djdk.module.main={}", target.split('/').next().unwrap_or_default()));
                Program::Module(target.into())
            }
            _ if name.starts_with('-') => return Ok(None),
            _ if self.has_source_option || (name.ends_with(".java") && Path::new(word).exists()) => {
                self.pass_on("--add-modules=ALL-DEFAULT");
                Program::Source(word.to_owned())
            }
            _ => Program::Class(word.to_owned()),
        };
        Ok(Some(Action::Run(program, self.rest())))
    }

    fn option(&mut self, word: &OsStr) -> Result<(), UsageError> {
        let name = option_name(word);
        match &*name {
            "-cp" | "-classpath" | "--class-path" => {
                let class_path = self.value(word, "class path specification")?;
                self.set_class_path(&class_path);
            }
            "--source" => {
                let version = self.text_value(word, "source version")?;
                self.pass_on(format!("-Djdk.internal.javac.source={version}"));
                self.has_source_option = true;
            }
            "--list-modules" => self.command.action = Action::ListModules,
            "-d" | "--describe-module" => {
                self.command.action = Action::DescribeModule(self.value(word, "module name")?)
            }
            "--validate-modules" => {
                self.pass_on("-Djdk.module.validation=true");
                self.command.action = Action::ValidateModules;
            }
            "--show-module-resolution" => self.pass_on("-Djdk.module.showModuleResolution=true"),
            "-showversion" | "--show-version" => self.command.show_version = Some(stream_of(&name)),
            "--dry-run" => self.command.dry_run = true,
            "--disable-@files" => self.argfiles_disabled = true,
            "-Xdiag" => self.pass_on("-Dsun.java.launcher.diag=true"),
            "-verbosegc" => self.pass_on("-verbose:gc"),
            "-server" | "-client" => {}
            // Without a display or the image, `java` shows nothing either.
            _ if name.starts_with("-splash:") => {
                let has_image = strip_prefix(word, "-splash:").is_some_and(|image| Path::new(image).is_file());
                if has_image && self.has_display {
                    return Err(UsageError::unsupported(&name, "splash screens"));
                }
            }
            _ if name.split(':').next() == Some("-XshowSettings") => self.command.show_settings = Some(name),

            "--java-home" => self.command.java_home = Some(self.value(word, "a JDK's directory")?.into()),
            "--method" => self.command.method = Some(self.text_value(word, "a method's name")?),
            "--trace" => add_patterns(&mut self.command.tracing.trace, word),
            "--print-lowered" => add_patterns(&mut self.command.print_lowered, word),
            "--trace-file" => self.command.tracing.trace_file = Some(self.output_file(word, "a file to write")?),
            "--trace-format" => {
                let format = self.text_value(word, "text or json")?.parse();
                let unknown = |_| UsageError::launcher("--trace-format requires text or json");
                self.command.tracing.trace_format = Some(format.map_err(unknown)?);
            }
            "--step" => self.command.tracing.step = true,
            "--replay" => self.command.tracing.replay = Some(self.output_file(word, "a page to write")?),
            "--source-path" => {
                let directories = self.value(word, "directories of sources")?;
                self.command.tracing.source_path.extend(std::env::split_paths(&directories));
            }

            _ if is_old_size_option(&name) => self.pass_on(format!("-X{}", &name[1..])),
            _ => {
                let name = if name == "-p" { "--module-path" } else { &name };
                let Some(option) = MODULE_OPTIONS.iter().find(|option| option.name == name) else {
                    self.pass_on(word);
                    return Ok(());
                };
                let value = self.value(word, option.requires)?;
                self.pass_on(with_prefix(&format!("{name}="), &value));
            }
        }
        Ok(())
    }

    fn set_class_path(&mut self, class_path: &OsStr) {
        self.pass_on(with_prefix(CLASS_PATH, &classloader::expand_wildcards(class_path)));
    }

    fn pass_on(&mut self, option: impl Into<OsString>) {
        self.passed_on.push(option.into());
    }
}

/// The kernel passes all the options of a `#!` line as one argument. `java` splits one that starts with `--source`,
/// at every space: quotes mean nothing there.
fn is_shebang_argument(word: &OsStr) -> bool {
    matches!(word.as_bytes().strip_prefix(b"--source"), Some(rest @ [b' ' | b'=', ..]) if rest.contains(&b' '))
}

/// `-mx512m` and its kin stand for `-Xmx512m`.
fn is_old_size_option(option: &str) -> bool {
    matches!(option.split_at_checked(3), Some(("-mx" | "-ms" | "-ss", size)) if size.starts_with(|c: char| c.is_ascii_digit()))
}

/// Only options with two dashes take a value after `=`.
fn option_name(word: &OsStr) -> String {
    let name = if word.as_bytes().starts_with(b"--") { split_assignment(word).0 } else { word };
    name.to_string_lossy().into_owned()
}

fn stream_of(option: &str) -> Stream {
    if option.starts_with("--") { Stream::Stdout } else { Stream::Stderr }
}

/// Adds what follows the `=` of an option, if anything, to its patterns so far.
fn add_patterns(patterns: &mut Option<String>, word: &OsStr) {
    let (patterns, more) = (patterns.get_or_insert_default(), split_assignment(word).1.unwrap_or_default());
    let comma = if patterns.is_empty() || more.is_empty() { "" } else { "," };
    *patterns += &format!("{comma}{}", more.display());
}
