//! What to type instead, when the main class could not be run. `java`'s own message comes first; this looks at the
//! files to find out what the user meant.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use classfile::{AccessFlags, ClassFile, FieldType, MethodDescriptor, dotted, internal_form, mutf8};
use classloader::{ClassPath, Jdk, MAX_ENTRY_SIZE, SUPPORTED_VERSIONS};

use crate::suggestion;

/// Keeps the search short when the working directory is someone's whole home.
const MAX_FILES_SEARCHED: usize = 20_000;
const MAX_DEPTH_SEARCHED: usize = 12;

/// Hints for a main class, `typed` as on the command line, that `class_path` did not give in a form that runs.
pub fn for_main_class(typed: &str, class_path: &OsStr, jdk: &Jdk) -> Vec<String> {
    let search = ClassPath::new(class_path, jdk.feature_version());
    let name = internal_form(typed);
    let mut hints = match search.find_class(&name) {
        Err(error) => vec![error.to_string()],
        Ok(Some(found)) => match ClassFile::parse(&found.bytes) {
            Ok(class) if class.name() == Ok(&mutf8::encode(&name)) => {
                if let Some(hint) =
                    too_new(&class, jdk).or_else(|| needs_preview(&class)).or_else(|| missing_main(&class))
                {
                    return vec![hint];
                }
                vec![
                    format!("{typed} itself was found; if a class that it uses is missing, add that to the class path"),
                    format!("if its bytecode was refused, `rjvm --inspect --verify {typed}` shows where"),
                ]
            }
            Ok(_) => Vec::from_iter(command_for_file(&found.entry.path().join(name + ".class"))),
            Err(_) => vec![format!("`rjvm --inspect --hex` shows where the class file of {typed} is broken")],
        },
        Ok(None) => Vec::from_iter(not_found(typed, &search)),
    };
    if class_path.as_encoded_bytes().contains(&b';') {
        hints.push("the entries of a class path are separated by `:`, not `;`".to_owned());
    }
    hints.extend(search.skipped().iter().map(|error| format!("skipped on the class path: {error}")));
    hints
}

fn needs_preview(class: &ClassFile) -> Option<String> {
    let release = class.version.java_release();
    let is_refused = class.version.is_preview() && runtime::Vm::get().is_some_and(|vm| !vm.options.enable_preview);
    is_refused.then(|| format!("the class uses preview features: run it on JDK {release} with --enable-preview"))
}

fn too_new(class: &ClassFile, jdk: &Jdk) -> Option<String> {
    let (needed, running) = (u32::from(class.version.java_release()), jdk.feature_version());
    let newer_jdk = match SUPPORTED_VERSIONS.iter().find(|&&version| version >= needed) {
        Some(version) => format!(", or give --java-home a JDK {version}"),
        None => String::new(),
    };
    (needed > running).then(|| {
        format!(
            "the class is for Java {needed}, and the JDK in {} is {running}: compile with `javac --release {running}`{newer_jdk}",
            jdk.home().display()
        )
    })
}

/// Lists the methods of a class that has no ordinary `main`.
fn missing_main(class: &ClassFile) -> Option<String> {
    let mut listed = String::new();
    for method in &class.methods {
        let (name, descriptor) = (class.pool.utf8(method.name).ok()?, class.pool.utf8(method.descriptor).ok()?);
        let is_public_static = method.flags.contains(AccessFlags::PUBLIC | AccessFlags::STATIC);
        if is_public_static && name == b"main" && descriptor == b"([Ljava/lang/String;)V" {
            return None;
        }
        if !name.starts_with(b"<") && !method.flags.intersects(AccessFlags::SYNTHETIC | AccessFlags::ABSTRACT) {
            listed += &format!("\n    {}", declaration(method.flags, name, &MethodDescriptor::parse(descriptor)?));
        }
    }
    (!listed.is_empty()).then(|| format!("`--method NAME`, before the class's name, runs one of its methods:{listed}"))
}

/// A method as its source declares it, such as `static int add(int, int)`.
pub fn declaration(flags: AccessFlags, name: &[u8], descriptor: &MethodDescriptor) -> String {
    let parameters: Vec<String> = descriptor.parameters().map(simple_type_name).collect();
    let text = format!(
        "{}{} {}({})",
        if flags.contains(AccessFlags::STATIC) { "static " } else { "" },
        descriptor.return_type().map_or("void".to_owned(), simple_type_name),
        mutf8::to_string_lossy(name),
        parameters.join(", "),
    );
    text.escape_debug().to_string()
}

fn simple_type_name(field_type: FieldType) -> String {
    field_type.to_string().rsplit('.').next().unwrap_or_default().to_owned()
}

fn not_found(typed: &str, class_path: &ClassPath) -> Option<String> {
    if typed.ends_with(".java") {
        return Some(format!("there is no file {typed} in this directory"));
    }
    if typed.ends_with(".jar") {
        return Some(format!("a jar is run with -jar: rjvm -jar {}", quoted(typed)));
    }
    let stem = typed.strip_suffix(".class").unwrap_or(typed);
    if let Some(command) = command_for_file(format!("{stem}.class").as_ref()) {
        return Some(command);
    }

    let simple_name = stem.rsplit(['.', '/']).next()?;
    let mut places: Vec<PathBuf> = Vec::new();
    for entry in class_path.entries() {
        let Some(jar) = entry.jar() else {
            places.push(entry.path().to_owned());
            continue;
        };
        let mut classes = jar.names().filter_map(|name| name.strip_suffix(".class"));
        if let Some(class) =
            classes.find(|class| class.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(simple_name)))
        {
            return Some(command(entry.path(), class));
        }
    }
    places.push(".".into());
    let files: Vec<PathBuf> = places.iter().flat_map(|place| files_below(place)).take(MAX_FILES_SEARCHED).collect();
    let closest_with = |extension: &str| {
        let files = || files.iter().filter(|file| file.extension().is_some_and(|found| found == extension));
        let name = suggestion::closest(simple_name, files().filter_map(|file| file.file_stem()?.to_str()))?;
        // Of several with that name, the one in the package that was typed.
        let in_package = format!("{}.{extension}", internal_form(stem));
        files().filter(|file| file.file_stem() == Some(name.as_ref())).min_by_key(|file| !file.ends_with(&in_package))
    };
    closest_with("class").and_then(|file| command_for_file(file)).or_else(|| {
        let source = quoted(&relative(closest_with("java")?));
        Some(format!("{source} is not compiled; to run it as it is: rjvm {source}"))
    })
}

fn files_below(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = walkdir::WalkDir::new(directory).max_depth(MAX_DEPTH_SEARCHED).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.flatten().map(walkdir::DirEntry::into_path)
}

/// The command that runs the class in `file`, from the name that is written inside it.
fn command_for_file(file: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_ENTRY_SIZE)?;
    let bytes = std::fs::read(&file).ok()?;
    let name = mutf8::to_string_lossy(ClassFile::parse(&bytes).ok()?.name().ok()?).into_owned();
    if file.ends_with(format!("{name}.class")) {
        return Some(command(file.ancestors().nth(name.split('/').count())?, &name));
    }
    let name = name.escape_debug();
    Some(format!("{} must be at {name}.class below the class path; `javac -d DIR` puts it there", relative(&file)))
}

fn command(class_path: &Path, class: &str) -> String {
    let class = quoted(&dotted(class));
    format!(
        "give the class's full name, and with -cp where its packages start: rjvm -cp {} {class}",
        quoted(&relative(class_path))
    )
}

fn relative(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    if path == "" { ".".to_owned() } else { path.display().to_string() }
}

/// As a word for the shell.
fn quoted(word: &str) -> String {
    let word = word.replace(char::is_control, "?");
    shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into)
}
