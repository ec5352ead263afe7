//! Calls to `sun.launcher.LauncherHelper`, the Java half of the JDK's launcher. It has `java`'s messages in every
//! language and the rules of its own release, but is slow to start. It reports a failure and then exits.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use classloader::{Change, Jdk};
use runtime::{Class, KnownClass, Object, Result, Thread, Value, allocate, exceptions, strings, vm};

use super::main_method::MainKind;
use crate::command_line::Program;

static HELPER: KnownClass = KnownClass::new("sun/launcher/LauncherHelper");

/// The first argument of most of its methods: whether messages go to stderr.
const TO_STDERR: Value = Value::Int(1);

/// The bits of its field `mainType`, before JDK 25.
const MAIN_WITHOUT_ARGUMENTS: i32 = 1;
const INSTANCE_MAIN: i32 = 2;

/// Its constants `LM_CLASS` and so on.
enum LaunchMode {
    Class = 1,
    Jar,
    Module,
    Source,
}

/// The module and class that compile and run a source file.
pub fn source_launcher(jdk: &Jdk) -> &'static str {
    match jdk.has(Change::NewLauncher) {
        false => "jdk.compiler/com.sun.tools.javac.launcher.Main",
        true => "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
    }
}

/// Loads the main class, applies a jar's manifest, and chooses `main`.
pub fn check_and_load_main(thread: &Thread, program: &Program) -> Result<(&'static Class, MainKind)> {
    let [mode, name] = mode_and_name(thread, program)?;
    let class = class_of(call(thread, "checkAndLoadMain", &[TO_STDERR, mode, name])?);
    let helper = HELPER.get(thread)?;
    let statics = helper.mirror(thread)?;
    let field = |name| helper.field_named(name).map_or(0, |field| statics.get_field(thread, field).int());
    let kind = match vm().jdk.has(Change::NewLauncher) {
        false => MainKind {
            is_static: field("mainType") & INSTANCE_MAIN == 0,
            takes_arguments: field("mainType") & MAIN_WITHOUT_ARGUMENTS == 0,
        },
        true => MainKind { is_static: field("isStaticMain") != 0, takes_arguments: field("noArgMain") == 0 },
    };
    Ok((class, kind))
}

/// The same without asking for a `main`.
pub fn load_main_class(thread: &Thread, program: &Program) -> Result<&'static Class> {
    let [mode, name] = mode_and_name(thread, program)?;
    call(thread, "initOutput(Z)", &[TO_STDERR])?;
    Ok(class_of(match program {
        Program::Module(_) => call(thread, "loadModuleMainClass", &[name])?,
        _ => call(thread, "loadMainClass", &[mode, name])?,
    }))
}

/// `-XshowSettings`.
pub fn show_settings(thread: &Thread, option: &str) -> Result<()> {
    let options = &vm().options;
    let [min, max, stack] = [options.min_heap, options.max_heap.unwrap_or(0), options.stack_size].map(|n| n as i64);
    let option = strings::new_string(thread, option)?;
    call(thread, "showSettings", &[TO_STDERR, option.into(), min.into(), max.into(), stack.into()]).map(drop)
}

/// `--list-modules`.
pub fn list_modules(thread: &Thread) -> Result<()> {
    call(thread, "listModules", &[]).map(drop)
}

/// `--describe-module`.
pub fn describe_module(thread: &Thread, name: &OsStr) -> Result<()> {
    call(thread, "describeModule", &[argument_string(thread, name)?.into()]).map(drop)
}

/// A word of the command line as a Java string, decoded as the locale says.
pub fn argument_string(thread: &Thread, word: &OsStr) -> Result<Option<Object>> {
    match word.to_str().filter(|word| word.is_ascii()) {
        Some(ascii) => strings::new_string(thread, ascii).map(Some),
        None => {
            let bytes = allocate::new_byte_array(thread, word.as_bytes())?;
            Ok(call(thread, "makePlatformString", &[TO_STDERR, bytes.into()])?.object())
        }
    }
}

fn mode_and_name(thread: &Thread, program: &Program) -> Result<[Value; 2]> {
    let (mode, name): (_, &OsStr) = match program {
        Program::Class(name) => (LaunchMode::Class, name),
        Program::Jar(name) => (LaunchMode::Jar, name),
        Program::Module(name) => (LaunchMode::Module, name),
        Program::Source(_) => (LaunchMode::Source, source_launcher(&vm().jdk).as_ref()),
    };
    Ok([(mode as i32).into(), argument_string(thread, name)?.into()])
}

fn class_of(mirror: Value) -> &'static Class {
    Class::of_mirror(mirror.object().expect("the helper exits rather than return null"))
}

fn call(thread: &Thread, selector: &str, arguments: &[Value]) -> Result<Value> {
    let method = HELPER.get(thread)?.methods.iter().find(|method| super::method_call::is_named(method, selector));
    thread.invoke(method.ok_or_else(|| exceptions::throw(thread, exceptions::NO_SUCH_METHOD, selector))?, arguments)
}
