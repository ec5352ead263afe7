//! The arguments of `--inspect`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::style::{Style, Visibility};

pub const HELP: &str = "\
Shows what is in class files, without running them.

  rjvm --inspect -c out/Sum.class               the instructions, as javap prints them
  rjvm --inspect --hex -cp out Sum              every byte and what it means
  rjvm --inspect --html=list.html java.util.List
  rjvm --inspect --verify app.jar

Usage: rjvm --inspect [OPTIONS] (FILE.class | FILE.jar | FOLDER | CLASS)...

Views, instead of javap's text:
  --hex              offset, bytes and meaning, nested by structure
  --json             the same structure, as one line of JSON for each class
  --html=FILE        a page with the structure and the bytes side by side
  --verify           the types of the stack and locals at each instruction

javap's options:
  -c                 instructions
  -l                 with -c, line numbers and local variables
  -s                 descriptors
  -constants         the values of constant fields
  -sysinfo           path, size, date and checksum
  -v                 the constant pool, instructions and all attributes
  -p                 private members too; also -package, -protected, -public

Where class names are looked up:
  -cp PATH           folders and jars; the default is CLASSPATH, or else .
  -m MODULE          one module of the JDK
  --java-home DIR    the JDK; the default is JAVA_HOME, or else java on PATH
  --multi-release N  the release to take from multi-release jars
";

/// What is shown of each class.
#[derive(Default, PartialEq)]
pub enum View {
    #[default]
    Javap,
    Hex,
    Json,
    Html(PathBuf),
    Verify,
    Help,
}

/// The parsed arguments.
#[derive(Default)]
pub struct Options {
    pub view: View,
    pub style: Style,
    pub class_path: Option<OsString>,
    pub module: Option<String>,
    pub java_home: Option<PathBuf>,
    /// Zero for the base entries of multi-release jars.
    pub multi_release: u32,
    pub classes: Vec<OsString>,
}

impl Options {
    /// Options may stand before, between and after the classes.
    pub fn parse(arguments: &[OsString], java_home: Option<&Path>) -> Result<Self, String> {
        let mut options = Self { java_home: java_home.map(Path::to_owned), ..Self::default() };
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let bytes = argument.as_bytes();
            let equals = bytes.iter().position(|&byte| byte == b'=').filter(|_| bytes.starts_with(b"--"));
            let name = String::from_utf8_lossy(&bytes[..equals.unwrap_or(bytes.len())]);
            let mut attached = equals.map(|at| std::ffi::OsStr::from_bytes(&bytes[at + 1..]).to_owned());
            let mut value = |what: &str| {
                let given = attached.take().or_else(|| arguments.next().cloned());
                given.ok_or_else(|| format!("{name} needs {what}"))
            };
            let style = &mut options.style;
            match &*name {
                "-c" => style.code = true,
                "-l" => style.debug_tables = true,
                "-s" => style.descriptors = true,
                "-constants" => style.constants = true,
                "-sysinfo" => style.origin = true,
                "-v" | "-verbose" => (style.verbose, style.descriptors, style.origin) = (true, true, true),
                "-p" | "-private" => style.visibility = Visibility::Private,
                "-package" => style.visibility = Visibility::Package,
                "-protected" => style.visibility = Visibility::Protected,
                "-public" => style.visibility = Visibility::Public,
                "-cp" | "-classpath" | "--class-path" => options.class_path = Some(value("a class path")?),
                "-m" | "--module" => options.module = Some(value("a module")?.to_string_lossy().into()),
                "--java-home" | "--system" => options.java_home = Some(value("a folder")?.into()),
                "--multi-release" => {
                    let release = value("a release")?.to_string_lossy().parse();
                    options.multi_release = release.map_err(|_| "--multi-release needs a release, such as 21")?;
                }
                "--hex" => options.choose(View::Hex)?,
                "--json" => options.choose(View::Json)?,
                "--verify" | "-verify" => options.choose(View::Verify)?,
                // A separate value could be the class file, which the page would then overwrite.
                "--html" => match attached.take().filter(|file| !file.is_empty()) {
                    Some(file) => options.choose(View::Html(file.into()))?,
                    None => return Err("--html needs a file to write, as in --html=page.html".into()),
                },
                "-h" | "-?" | "-help" | "--help" => return Ok(Self { view: View::Help, ..options }),
                _ if name.starts_with('-') => return Err(format!("unknown option {name}")),
                _ => options.classes.push(argument.clone()),
            }
            if attached.is_some() {
                return Err(format!("{name} takes no value"));
            }
        }
        if options.classes.is_empty() {
            return Err("name a class, a class file or a jar, as in: rjvm --inspect -c java.lang.Object".into());
        }
        if let View::Html(page) = &options.view
            && classloader::would_lose_data(page, &options.classes)
        {
            return Err(format!("--html would overwrite {}; name the page as in --html=page.html", page.display()));
        }
        Ok(options)
    }

    fn choose(&mut self, view: View) -> Result<(), String> {
        if self.view != View::Javap && self.view != view {
            return Err("choose one of --hex, --json, --html and --verify".into());
        }
        self.view = view;
        Ok(())
    }
}
