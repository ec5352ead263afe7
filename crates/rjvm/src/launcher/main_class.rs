//! Finding the main class. The ordinary case is settled here; every other goes to the [`standard_launcher`].

use std::ffi::OsStr;
use std::path::Path;

use classfile::{dotted, internal_form, mutf8};
use classloader::{ClassPath, Jar};
use parking_lot::Mutex;
use runtime::{Class, KnownMethod, Loader, Result, Thread, vm};

use super::main_method::Main;
use super::{Failed, standard_launcher};
use crate::command_line::Program;
use crate::console::{Stream, print};
use crate::hints;

static SYSTEM_LOADER: KnownMethod =
    KnownMethod::new("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");

/// Manifest attributes that ask for more than loading a class.
const SPECIAL_ATTRIBUTES: [&str; 4] = ["Add-Exports", "Add-Opens", "Enable-Native-Access", "JavaFX-Application-Class"];

/// The class that the standard launcher is looking for. If the process exits meanwhile, it was not found fit to run.
static IN_DOUBT: Mutex<Option<String>> = Mutex::new(None);

/// The loader of the application.
pub fn system_loader(thread: &Thread) -> Result<&'static Loader> {
    Ok(Loader::of(thread, SYSTEM_LOADER.call(thread, &[])?.object()))
}

/// The `main` that starts `program`.
pub fn find_main(thread: &Thread, program: &Program) -> std::result::Result<Main, Failed> {
    let name = MainClassName::of(thread, program)?;
    if let Some(main) = name.try_quickly(thread, |class| Main::if_ordinary(thread, class)) {
        return Ok(main);
    }
    let (class, kind) = name.with_hints(|| standard_launcher::check_and_load_main(thread, program))?;
    Ok(Main::with_kind(thread, class, kind)?)
}

/// The main class of `program`, which need not have a `main`.
pub fn load(thread: &Thread, program: &Program) -> std::result::Result<&'static Class, Failed> {
    if let Program::Source(file) = program {
        let message =
            format!("Error: --method needs a compiled class\nhint: first run javac -d out {}", file.display());
        return Err(Failed::Refused(message));
    }
    let name = MainClassName::of(thread, program)?;
    let quick = name.try_quickly(thread, |class| Ok(Some(class)));
    Ok(quick.map_or_else(|| name.with_hints(|| standard_launcher::load_main_class(thread, program)), Ok)?)
}

/// The main class's binary name, as far as it can be told without a VM.
pub fn title(program: &Program) -> String {
    let name = program.name().to_string_lossy();
    let from_manifest = || Some(Jar::open(program.name().as_ref()).ok()?.attribute("Main-Class")?.trim().to_owned());
    match program {
        Program::Class(_) => dotted(&*name),
        Program::Jar(_) => from_manifest().unwrap_or(name.into_owned()),
        Program::Module(_) | Program::Source(_) => {
            name.rsplit('/').next().unwrap_or_default().trim_end_matches(".java").to_owned()
        }
    }
}

/// Follows the standard launcher's message, if that is why the process exits.
pub fn print_hints() {
    let Some(name) = IN_DOUBT.lock().take() else { return };
    let class_path = vm().options.property("java.class.path").unwrap_or_default();
    for hint in hints::for_main_class(&name, class_path, &vm().jdk) {
        print(Stream::Stderr, format_args!("hint: {hint}\n"));
    }
}

/// What is known of the main class before it is loaded.
struct MainClassName {
    /// As the user or the manifest wrote it, if it is a class of the class path.
    typed: Option<String>,
    /// Whether loading that class is all that the launcher has to do.
    is_all_that_matters: bool,
}

impl MainClassName {
    fn of(thread: &Thread, program: &Program) -> std::result::Result<Self, Failed> {
        let (typed, is_special) = match program {
            Program::Class(name) => (Some(name.to_string_lossy().into_owned()), false),
            Program::Jar(path) => read_manifest(path, vm::application_class_path(thread)?).map_err(Failed::Refused)?,
            Program::Module(_) | Program::Source(_) => (None, true),
        };
        // The locale decides what other bytes mean.
        Ok(Self { is_all_that_matters: !is_special && typed.as_ref().is_some_and(|name| name.is_ascii()), typed })
    }

    /// Loads the class and hands it to `check`. The standard launcher will meet any exception again, and report it.
    fn try_quickly<T>(&self, thread: &Thread, check: impl FnOnce(&'static Class) -> Result<Option<T>>) -> Option<T> {
        let name = internal_form(self.typed.as_ref().filter(|_| self.is_all_that_matters)?);
        let attempt = || system_loader(thread)?.load(thread, &mutf8::encode(&name))?.map_or(Ok(None), check);
        attempt().unwrap_or_else(|_| {
            thread.take_exception();
            None
        })
    }

    fn with_hints<T>(&self, may_exit: impl FnOnce() -> T) -> T {
        IN_DOUBT.lock().clone_from(&self.typed);
        let result = may_exit();
        *IN_DOUBT.lock() = None;
        result
    }
}

/// The jar's `Main-Class`, and whether it has [`SPECIAL_ATTRIBUTES`].
fn read_manifest(path: &OsStr, class_path: Option<&ClassPath>) -> std::result::Result<(Option<String>, bool), String> {
    let name = path.display();
    if !Path::new(path).exists() {
        return Err(format!("Error: Unable to access jarfile {name}"));
    }
    let corrupt = |error| format!("Error: Invalid or corrupt jarfile {name}\nhint: {error}");
    // The jar is the whole class path, where it will stay open.
    let entry = class_path.and_then(|class_path| class_path.entries().next());
    let reopened;
    let jar = match entry.as_ref().and_then(|entry| entry.jar()) {
        Some(jar) => jar,
        None => {
            reopened = Jar::open(path.as_ref()).map_err(corrupt)?;
            &reopened
        }
    };
    if jar.manifest().map_err(corrupt)?.is_none() {
        return Err(corrupt(classloader::ReadError::new(path.as_ref(), "it has no manifest")));
    }
    if jar.attribute("Launcher-Agent-Class").is_some() {
        return Err(format!("Error: {name} has a Launcher-Agent-Class: rjvm does not support Java agents"));
    }
    let Some(class) = jar.attribute("Main-Class") else {
        let hint = "it needs a line `Main-Class: NAME` with a line end; or name the class: rjvm -cp JAR NAME";
        return Err(format!("no main manifest attribute, in {name}\nhint: {hint}"));
    };
    Ok((Some(class.trim().to_owned()), SPECIAL_ATTRIBUTES.iter().any(|name| jar.attribute(name).is_some())))
}
