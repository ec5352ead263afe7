//! Finds the class files that an argument names: a file, a jar, a folder, a class name or a URL.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{self, Component, Path, PathBuf};
use std::time::SystemTime;
use std::{env, iter};

use chrono::{DateTime, Local, NaiveDate};
use classfile::internal_form;
use classloader::{ClassPath, Image, Jar, Jdk, MAX_ENTRY_SIZE, Resource, expand_wildcards};
use percent_encoding::percent_decode_str;
use zip::{ExtraField, ZipArchive};

use crate::options::Options;

/// The bytes of one class file, and where they came from.
pub struct Input {
    /// Its path or URL, as `javap -v` gives it.
    pub location: String,
    /// The local date of its last change, if the options show it.
    pub modified: Option<NaiveDate>,
    /// The class file or its jar, unless it is the JDK's.
    pub file: Option<PathBuf>,
    pub bytes: Cow<'static, [u8]>,
}

/// A class file, or the message that says why there is none.
pub type Lookup = Result<Input, String>;

/// The places where classes are looked for. Nothing is opened before it is needed.
pub struct Finder<'o> {
    options: &'o Options,
    class_path_text: OsString,
    class_path: ClassPath,
    /// The class path's elements as the user spelled them, by their real paths.
    spellings: OnceCell<HashMap<PathBuf, PathBuf>>,
    jdk: OnceCell<Result<(Image, Option<NaiveDate>), String>>,
    jar_directories: RefCell<HashMap<PathBuf, Option<ZipArchive<BufReader<File>>>>>,
}

impl<'o> Finder<'o> {
    pub fn new(options: &'o Options) -> Self {
        let given = options.class_path.clone().or_else(|| env::var_os("CLASSPATH"));
        let class_path_text = expand_wildcards(&given.unwrap_or(".".into()));
        Self {
            options,
            class_path: ClassPath::new(&class_path_text, options.multi_release),
            class_path_text,
            spellings: OnceCell::new(),
            jdk: OnceCell::new(),
            jar_directories: RefCell::default(),
        }
    }

    /// Every class file that an argument stands for.
    pub fn find(&self, argument: &OsStr) -> Box<dyn Iterator<Item = Lookup> + '_> {
        let (path, text) = (Path::new(argument), argument.to_string_lossy());
        let is_file_name = path.extension().is_some_and(|ending| ending == "class" || ending == "jar");
        let single = match self.by_url(&text) {
            None if !is_file_name => self.by_name(&text),
            by_url => by_url,
        };
        Box::new(iter::once(match single {
            Some(found) => found,
            None if path.is_dir() => return self.in_folder(path),
            None if is_archive(path) => return self.in_jar(path),
            None if text.ends_with(".java") => Err(format!("{text} is source code: compile it with javac first")),
            None if is_file_name || path.exists() => read_file(path),
            None => Err(self.not_found(&text)),
        }))
    }

    /// The bytes of the class with this internal name, in the JDK or on the class path.
    pub fn class_bytes(&self, name: &str) -> Option<Cow<'static, [u8]>> {
        self.by_internal_name(name)?.ok().map(|input| input.bytes)
    }

    /// The JDK's classes and their date.
    fn jdk(&self) -> &Result<(Image, Option<NaiveDate>), String> {
        self.jdk.get_or_init(|| {
            let path = Jdk::find(self.options.java_home.as_deref()).map_err(|error| error.to_string())?.image_path();
            Ok((Image::open(&path).map_err(|error| error.to_string())?, file_date(&path)))
        })
    }

    fn spelling<'p>(&'p self, real_path: &'p Path) -> &'p Path {
        let spellings = self.spellings.get_or_init(|| {
            env::split_paths(&self.class_path_text).filter_map(|path| Some((path.canonicalize().ok()?, path))).collect()
        });
        spellings.get(real_path).map_or(real_path, PathBuf::as_path)
    }

    fn not_found(&self, name: &str) -> String {
        let class_path = self.class_path_text.to_string_lossy();
        let mut message = match (self.jdk(), &self.options.module) {
            (Ok(_), Some(module)) => format!("class not found: {name}: the JDK has no module {module} with that class"),
            (Ok(_), None) => format!(
                "class not found: {name}: it is not in the JDK or on the class path ({class_path}). \
                 Give its full name and -cp FOLDER, or the path of its .class file"
            ),
            (Err(error), _) => format!("class not found: {name}: it is not on the class path ({class_path}). {error}"),
        };
        message.extend(self.class_path.skipped().iter().map(|skipped| format!("\nskipped {skipped}")));
        message
    }

    /// `java.util.Map.Entry` may be `java/util/Map/Entry`, `java/util/Map$Entry` and so on.
    fn by_name(&self, name: &str) -> Option<Lookup> {
        let mut candidate = name.to_owned();
        if name.split(['.', '/']).any(str::is_empty) {
            return None;
        }
        loop {
            let internal_name = internal_form(&candidate);
            let found = match &self.options.module {
                Some(module) => self.in_jdk(|image| image.resource(module, &format!("{internal_name}.class"))),
                None => self.by_internal_name(&internal_name),
            };
            if found.is_some() {
                return found;
            }
            let last_dot = candidate.rfind('.')?;
            candidate.replace_range(last_dot..=last_dot, "$");
        }
    }

    fn by_internal_name(&self, name: &str) -> Option<Lookup> {
        // The JDK has no class outside a package.
        let in_jdk = if name.contains('/') { self.in_jdk(|image| image.class(name)) } else { None };
        in_jdk.or_else(|| self.on_class_path(&format!("{name}.class")))
    }

    fn in_jdk(&self, look_up: impl FnOnce(&Image) -> Option<Resource>) -> Option<Lookup> {
        let (image, modified) = self.jdk().as_ref().ok()?;
        let resource = look_up(image)?;
        let location = format!("jrt:/{}/{}", resource.module, resource.name());
        let bytes = image.bytes(&resource).map_err(|error| error.to_string());
        Some(bytes.map(|bytes| Input { location, modified: *modified, file: None, bytes }))
    }

    fn on_class_path(&self, file: &str) -> Option<Lookup> {
        let found = self.class_path.find(file).map_err(|error| error.to_string()).transpose()?;
        Some(found.map(|classloader::Found { bytes, entry }| {
            let bytes = bytes.into_owned();
            let place = self.spelling(entry.path());
            if entry.jar().is_some() {
                self.jar_entry(place, file, bytes)
            } else {
                file_input(&place.join(file), bytes)
            }
        }))
    }

    fn by_url(&self, url: &str) -> Option<Lookup> {
        let (scheme, rest) = url.split_once(':')?;
        let rest = percent_decode_str(rest).decode_utf8_lossy();
        let missing = || format!("class not found: {url}");
        match scheme {
            "file" => Some(read_file(Path::new(&*rest))),
            "jrt" => {
                let (module, file) = rest.trim_start_matches('/').split_once('/')?;
                self.in_jdk(|image| image.resource(module, file))
            }
            "jar" => {
                let (path, entry) = rest.strip_prefix("file:")?.split_once("!/")?;
                let bytes = Jar::open(Path::new(path)).and_then(|jar| jar.read(entry));
                let bytes = bytes.map_err(|error| error.to_string()).and_then(|bytes| bytes.ok_or_else(missing));
                let (location, modified) = (url.to_owned(), file_date(Path::new(path)));
                Some(bytes.map(|bytes| Input { location, modified, file: Some(path.into()), bytes: bytes.into() }))
            }
            _ => None,
        }
    }

    fn in_folder(&self, folder: &Path) -> Box<dyn Iterator<Item = Lookup> + '_> {
        let mut files = Vec::new();
        match list_class_files(folder, &mut files) {
            Err(error) => Box::new(iter::once(Err(format!("{}: {error}", folder.display())))),
            Ok(()) if files.is_empty() => Box::new(iter::once(Err(no_classes(folder)))),
            Ok(()) => Box::new(files.into_iter().map(|file| read_file(&file))),
        }
    }

    fn in_jar(&self, path: &Path) -> Box<dyn Iterator<Item = Lookup> + '_> {
        let jar = match Jar::open(path) {
            Ok(jar) => jar,
            Err(error) => return Box::new(iter::once(Err(error.to_string()))),
        };
        let names: Vec<_> = jar.names().filter(|name| name.ends_with(".class")).map(str::to_owned).collect();
        if names.is_empty() {
            return Box::new(iter::once(Err(no_classes(path))));
        }
        Box::new(names.into_iter().filter_map(move |name| {
            let bytes = jar.read(&name).map_err(|error| error.to_string()).transpose()?;
            Some(bytes.map(|bytes| self.jar_entry(jar.path(), &name, bytes)))
        }))
    }

    fn jar_entry(&self, jar: &Path, name: &str, bytes: Vec<u8>) -> Input {
        let mut location = "jar:file://".to_owned();
        for character in format!("{}!/{name}", env::current_dir().unwrap_or_default().join(jar).display()).chars() {
            if character.is_ascii_control() || " \"#%<>\\^`{|}".contains(character) {
                location += &format!("%{:02X}", character as u8);
            } else {
                location.push(character);
            }
        }
        let modified = if self.options.style.origin { self.jar_entry_date(jar, name) } else { None };
        Input { location, modified, file: Some(jar.into()), bytes: bytes.into() }
    }

    /// The VM has no use for the dates of entries, so its [`Jar`] does not give them.
    fn jar_entry_date(&self, jar: &Path, name: &str) -> Option<NaiveDate> {
        let mut directories = self.jar_directories.borrow_mut();
        let open = || ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok();
        let directory = directories.entry(jar.to_owned()).or_insert_with(open).as_mut()?;
        let entry = directory.by_index_raw(directory.index_for_name_raw(name.as_bytes())?).ok()?;
        let unix_time = entry.extra_data_fields().find_map(|field| match field {
            ExtraField::ExtendedTimestamp(times) => DateTime::from_timestamp(times.mod_time()?.into(), 0),
            _ => None,
        });
        unix_time.map(|time| local_date(time.into())).or_else(|| {
            let time = entry.last_modified()?;
            NaiveDate::from_ymd_opt(time.year().into(), time.month().into(), time.day().into())
        })
    }
}

fn no_classes(place: &Path) -> String {
    format!("{} holds no class files", place.display())
}

fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["jar", "zip", "war", "jmod"].iter().any(|known| ending == *known))
}

/// Lists in the order of names, without following links to folders.
fn list_class_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type()?.is_dir() {
            list_class_files(&entry.path(), files)?;
        } else if entry.path().extension().is_some_and(|ending| ending == "class") {
            files.push(entry.path());
        }
    }
    Ok(())
}

fn read_file(path: &Path) -> Lookup {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_ENTRY_SIZE + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 <= MAX_ENTRY_SIZE => Ok(file_input(path, bytes)),
        Ok(_) => Err(format!("{}: larger than the limit of {} MiB", path.display(), MAX_ENTRY_SIZE >> 20)),
        Err(error) => Err(format!("{}: {error}", path.display())),
    }
}

fn file_input(path: &Path, bytes: Vec<u8>) -> Input {
    let mut location = PathBuf::new();
    for component in path::absolute(path).as_deref().unwrap_or(path).components() {
        if component == Component::ParentDir {
            location.pop();
        } else {
            location.push(component);
        }
    }
    Input {
        location: location.display().to_string(),
        modified: file_date(path),
        file: Some(location),
        bytes: bytes.into(),
    }
}

fn file_date(path: &Path) -> Option<NaiveDate> {
    let seconds = path.metadata().ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs();
    DateTime::from_timestamp(seconds.try_into().ok()?, 0).map(|time| local_date(time.into()))
}

fn local_date(time: DateTime<Local>) -> NaiveDate {
    time.date_naive()
}
