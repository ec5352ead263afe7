//! A list of directories and jars, searched in order.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;

use crate::cache::ClassFileCache;
use crate::error::{ReadError, checked_size, zeroed_buffer};
use crate::file_url;
use crate::jar::{Jar, folder_of};

/// A class path. Each element is opened when a search first reaches it.
pub struct ClassPath {
    feature_version: u32,
    follows_manifests: bool,
    search: Mutex<Search>,
}

/// How far searches have come.
#[derive(Default)]
struct Search {
    opened: Vec<Arc<Entry>>,
    /// The next to open is last.
    unopened: Vec<Element>,
    /// What has become of each URL that a search has reached.
    reached: HashMap<String, Reached>,
    /// The files of jars that [another reader](ClassPath::share_file) has opened, and no search has reached yet.
    shared_files: HashMap<String, Arc<File>>,
    skipped: Vec<ReadError>,
    /// Whether the entries opened from now on [may be shadowed](Entry::may_be_shadowed).
    is_in_doubt: bool,
    /// The opened entries that are directories, by index.
    directories: Vec<usize>,
    /// The opened jars that have files in each folder, so that a search need not try them all.
    jars_by_folder: HashMap<Box<[u8]>, Vec<usize>>,
}

enum Element {
    Path(PathBuf),
    Url(String),
}

enum Reached {
    Opened(Arc<Entry>),
    Missing,
    Unreadable,
}

/// What a second reader of a class path must know to see the same jar.
pub enum JarState {
    /// It may open the URL as it is.
    AtItsPath,
    /// There was no file when a search first got there, so there is none for good.
    Missing,
    /// The jar in use has been deleted or replaced, and can be opened only by this path.
    Displaced(PathBuf),
}

/// One directory or jar of a class path.
pub struct Entry {
    path: PathBuf,
    url: String,
    index: usize,
    may_be_shadowed: bool,
    jar: Option<Jar>,
}

/// A file found on a class path.
pub struct Found {
    /// Its contents.
    pub bytes: Cow<'static, [u8]>,
    /// Where it was.
    pub entry: Arc<Entry>,
}

impl ClassPath {
    /// A class path as the user writes it: an empty element is the working directory, and a jar's `Class-Path`
    /// follows that jar. `feature_version` selects in multi-release jars.
    pub fn new(path: impl AsRef<OsStr>, feature_version: u32) -> Self {
        Self::of_elements(std::env::split_paths(&path).map(Element::Path).collect(), feature_version)
    }

    /// The same from `file:` URLs, of which a directory's ends with a slash.
    pub fn of_urls(urls: Vec<String>, feature_version: u32) -> Self {
        Self::of_elements(urls.into_iter().map(Element::Url).collect(), feature_version)
    }

    /// A path for the boot loader (`-Xbootclasspath/a`), to which manifests and empty elements mean nothing.
    /// As on HotSpot, all of it is opened at once.
    pub fn boot(path: impl AsRef<OsStr>) -> Self {
        let elements = std::env::split_paths(&path).filter(|path| path != "").map(Element::Path).collect();
        let boot = Self { follows_manifests: false, ..Self::of_elements(elements, 0) };
        boot.entries().for_each(drop);
        boot
    }

    /// The directory or jar of one module, given by its location, and its file if that is open already.
    /// A `jmod` file or any other URL gives no classes.
    pub fn module(url: &str, file: Option<Arc<File>>, feature_version: u32) -> Self {
        let url = file_url::resolve("", url).filter(|_| url.starts_with("file:/"));
        let module = Self { follows_manifests: false, ..Self::of_urls(Vec::from_iter(url.clone()), feature_version) };
        module.search.lock().shared_files.extend(url.zip(file));
        module
    }

    fn of_elements(mut unopened: Vec<Element>, feature_version: u32) -> Self {
        unopened.reverse();
        Self { feature_version, follows_manifests: true, search: Mutex::new(Search { unopened, ..Search::default() }) }
    }

    /// Answers a second reader that is about to open `url`.
    pub fn jar_state(&self, url: &str) -> JarState {
        let mut search = self.search.lock();
        match search.reached.get(url) {
            Some(Reached::Opened(entry)) => {
                entry.jar().and_then(Jar::path_if_displaced).map_or(JarState::AtItsPath, JarState::Displaced)
            }
            Some(Reached::Missing) => JarState::Missing,
            None if is_missing_jar(url) => {
                search.reached.insert(url.to_owned(), Reached::Missing);
                JarState::Missing
            }
            Some(Reached::Unreadable) | None => JarState::AtItsPath,
        }
    }

    /// Reads the jar at `url` through a second reader's `file`, instead of opening it or keeping it open itself.
    pub fn share_file(&self, url: &str, file: Arc<File>) {
        let mut search = self.search.lock();
        match search.reached.get(url) {
            Some(Reached::Opened(entry)) => {
                if let Some(jar) = entry.jar() {
                    jar.share_file(file);
                }
            }
            Some(Reached::Missing | Reached::Unreadable) => {}
            None => {
                search.shared_files.insert(url.to_owned(), file);
            }
        }
    }

    /// The first class with this internal name, such as `com/example/Main`.
    pub fn find_class(&self, name: &str) -> Result<Option<Found>, ReadError> {
        self.find_class_through(None, name)
    }

    /// [`Self::find_class`], which inflates only what `cache` lacks.
    pub fn find_class_through(
        &self,
        cache: Option<&dyn ClassFileCache>,
        name: &str,
    ) -> Result<Option<Found>, ReadError> {
        self.search_for(cache, &[name, ".class"].concat())
    }

    /// The first file with this name.
    pub fn find(&self, name: &str) -> Result<Option<Found>, ReadError> {
        self.search_for(None, name)
    }

    fn search_for(&self, cache: Option<&dyn ClassFileCache>, name: &str) -> Result<Option<Found>, ReadError> {
        let search = self.search.lock();
        let (candidates, unopened) = (search.candidates(name), self.entries_from(search.opened.len()));
        drop(search);
        for entry in candidates.into_iter().chain(unopened) {
            if let Some(bytes) = entry.read(cache, name, self.feature_version)? {
                return Ok(Some(Found { bytes, entry }));
            }
        }
        Ok(None)
    }

    /// Its directories and jars in search order, without those that are missing, damaged or repeated.
    pub fn entries(&self) -> impl Iterator<Item = Arc<Entry>> + '_ {
        self.entries_from(0)
    }

    fn entries_from(&self, first: usize) -> impl Iterator<Item = Arc<Entry>> + '_ {
        (first..).map_while(|index| {
            let mut search = self.search.lock();
            while search.opened.len() <= index {
                let element = search.unopened.pop()?;
                if let Err(error) = search.open(element, self) {
                    log::debug!("skipped on the class path: {error}");
                    search.skipped.push(error);
                }
            }
            Some(Arc::clone(&search.opened[index]))
        })
    }

    /// The missing and damaged elements that searches have passed over so far, silently as `java` does.
    pub fn skipped(&self) -> Vec<ReadError> {
        self.search.lock().skipped.clone()
    }
}

impl Search {
    /// The opened entries that may have the file `name`, in order.
    fn candidates(&self, name: &str) -> Vec<Arc<Entry>> {
        let jars = self.jars_by_folder.get(folder_of(name.as_bytes())).into_iter().flatten();
        let mut indices: Vec<_> = jars.chain(&self.directories).collect();
        indices.sort();
        indices.into_iter().map(|&index| Arc::clone(&self.opened[index])).collect()
    }

    fn open(&mut self, element: Element, class_path: &ClassPath) -> Result<(), ReadError> {
        let (path, url) = match element {
            Element::Path(path) => {
                let real = Path::new(".").join(&path).canonicalize().map_err(|error| ReadError::new(&path, error))?;
                let url = file_url::from_path(&real);
                (real, url)
            }
            Element::Url(url) => (file_url::to_path(&url), url),
        };
        if self.reached.contains_key(&url) {
            return Ok(());
        }
        let jar = if url.ends_with('/') { None } else { Some(self.open_jar(&path, &url)?) };
        if let Some(more) =
            jar.as_ref().filter(|_| class_path.follows_manifests).and_then(|jar| jar.attribute("Class-Path"))
        {
            let urls = more.split_ascii_whitespace().filter_map(|reference| file_url::resolve(&url, reference));
            self.unopened.extend(urls.rev().map(Element::Url));
        }
        let (index, may_be_shadowed) = (self.opened.len(), self.is_in_doubt);
        match &jar {
            None => {
                self.is_in_doubt |= !path.as_os_str().is_ascii() && !path.exists();
                self.directories.push(index);
            }
            Some(jar) => {
                self.is_in_doubt |= class_path.feature_version == 17 && jar.contains("META-INF/INDEX.LIST");
                for folder in jar.folders() {
                    let jars = self.jars_by_folder.entry_ref(folder).or_default();
                    if jars.last() != Some(&index) {
                        jars.push(index);
                    }
                }
            }
        }
        let entry = Arc::new(Entry { path, url: url.clone(), index, may_be_shadowed, jar });
        self.reached.insert(url, Reached::Opened(Arc::clone(&entry)));
        self.opened.push(entry);
        Ok(())
    }

    fn open_jar(&mut self, path: &Path, url: &str) -> Result<Jar, ReadError> {
        let opened = match self.shared_files.remove(url) {
            Some(file) => Jar::of_file(path, file),
            None => Jar::open(path),
        };
        opened.inspect_err(|_| {
            let is_missing = is_missing_jar(url);
            self.is_in_doubt |= !is_missing;
            self.reached.insert(url.to_owned(), if is_missing { Reached::Missing } else { Reached::Unreadable });
        })
    }
}

/// A name beyond ASCII does not count: in a locale other than UTF-8, the JDK turns it into other bytes.
fn is_missing_jar(url: &str) -> bool {
    let path = file_url::to_path(url);
    !url.ends_with('/') && path.as_os_str().is_ascii() && !path.exists()
}

impl Entry {
    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The location of its classes' `CodeSource`, such as `file:/home/me/my%20app/out/`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its position in [`ClassPath::entries`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// Whether the JDK's own search might find more before this entry: in a file that was skipped as damaged, or
    /// through a jar's `INDEX.LIST`, which JDK 17 still follows.
    pub fn may_be_shadowed(&self) -> bool {
        self.may_be_shadowed
    }

    /// The jar, unless this is a directory.
    pub fn jar(&self) -> Option<&Jar> {
        self.jar.as_ref()
    }

    fn read(
        &self,
        cache: Option<&dyn ClassFileCache>,
        name: &str,
        feature_version: u32,
    ) -> Result<Option<Cow<'static, [u8]>>, ReadError> {
        if let Some(jar) = &self.jar {
            return jar.read_through(cache, name, feature_version);
        }
        // A name must not lead out of the directory.
        if name.split('/').any(|segment| matches!(segment, "" | "..")) {
            return Ok(None);
        }
        let path = self.path.join(name);
        let Some(metadata) = fs::metadata(&path).ok().filter(fs::Metadata::is_file) else { return Ok(None) };
        let mut bytes = checked_size(metadata.len()).and_then(zeroed_buffer).map_err(|cause| cause.in_file(&path))?;
        let read = File::open(&path).and_then(|mut file| file.read_exact(&mut bytes));
        read.map(|()| Some(bytes.into())).map_err(|error| ReadError::new(&path, error))
    }
}

/// Replaces each `dir/*` of a class path by the jars in `dir`, as `java` does before it sets `java.class.path`.
/// One that matches nothing stays as it is.
pub fn expand_wildcards(path: &OsStr) -> OsString {
    let elements = std::env::split_paths(path).flat_map(|element| {
        let jars = jars_matching(&element).filter(|jars| !jars.is_empty());
        jars.unwrap_or_else(|| vec![element.into_os_string()])
    });
    elements.collect::<Vec<_>>().join(OsStr::new(":"))
}

fn jars_matching(wildcard: &Path) -> Option<Vec<OsString>> {
    let prefix = wildcard.as_os_str().as_bytes().strip_suffix(b"*")?;
    if !(prefix.is_empty() || prefix.ends_with(b"/")) || wildcard.exists() {
        return None;
    }
    let prefix = OsStr::from_bytes(prefix);
    let names = fs::read_dir(Path::new(".").join(prefix)).ok()?.flatten().map(|file| file.file_name());
    let is_jar = |name: &[u8]| (name.ends_with(b".jar") || name.ends_with(b".JAR")) && !name.contains(&b':');
    Some(names.filter(|name| is_jar(name.as_bytes())).map(|name| [prefix, &name].into_iter().collect()).collect())
}
