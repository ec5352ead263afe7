//! Finds the source file of a class.

use crate::event::Method;
use hashbrown::HashMap;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where projects keep sources, seen from the project's folder.
const SOURCE_FOLDERS: [&str; 6] = ["", "src", "src/main/java", "src/test/java", "src/main/kotlin", "src/main/scala"];
const EXTENSIONS: [&str; 7] = ["java", "kt", "scala", "groovy", "clj", "j", "jasm"];
const LARGEST_SOURCE_BYTES: u64 = 16 << 20;
/// `build/classes/java/main` is this far below its project.
const DEEPEST_OUTPUT_FOLDER: usize = 4;

/// The lines of a source file, safe to print.
pub(crate) type Source = Arc<[String]>;

/// Source files by class, each read once.
pub(crate) struct Sources {
    roots: Vec<PathBuf>,
    jdk_archive: PathBuf,
    read: Mutex<HashMap<String, Option<Source>>>,
}

impl Sources {
    /// Looks in the given folders, in the projects around them and in the working directory.
    pub fn new(source_path: &[PathBuf], java_home: &Path) -> Sources {
        let above = source_path.iter().flat_map(|entry| entry.ancestors().skip(1).take(DEEPEST_OUTPUT_FOLDER));
        let projects = source_path.iter().map(PathBuf::as_path).chain(above).chain([Path::new("")]);
        let roots = projects.flat_map(|project| SOURCE_FOLDERS.map(|folder| project.join(folder))).collect();
        Sources { roots, jdk_archive: java_home.join("lib/src.zip"), read: Mutex::default() }
    }

    pub fn of(&self, method: &Method) -> Option<Source> {
        let path = relative_path(method)?;
        let read = |path: &String| {
            let bytes = if method.in_jdk() { self.read_from_jdk(method, path) } else { self.read_from_project(path) }?;
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\t', "    ");
            let lines = text.trim_start_matches('\u{feff}').split_terminator(['\n', '\r']);
            Some(lines.map(|line| crate::printable(line).into_owned()).collect())
        };
        self.read.lock().entry(path).or_insert_with_key(read).clone()
    }

    fn read_from_project(&self, path: &str) -> Option<Vec<u8>> {
        // A small program often declares a package and lies in no folder of that name.
        let names = [Path::new(path), Path::new(Path::new(path).file_name()?)];
        let mut candidates = names.iter().flat_map(|name| self.roots.iter().map(move |root| root.join(name)));
        let is_source =
            |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_SOURCE_BYTES);
        std::fs::read(candidates.find(is_source)?).ok()
    }

    fn read_from_jdk(&self, method: &Method, path: &str) -> Option<Vec<u8>> {
        let archive = classloader::Jar::open(&self.jdk_archive).ok()?;
        archive.read(&format!("{}/{path}", method.module.as_ref()?)).ok()?
    }
}

/// A class file must not be able to put any file that it names into a page that is then mailed.
fn relative_path(method: &Method) -> Option<String> {
    let file = method.source_file.as_deref()?;
    let is_source = !file.contains('/') && EXTENSIONS.contains(&file.rsplit_once('.')?.1);
    let mut parts: Vec<_> = method.class.split('.').collect();
    *parts.last_mut()? = file;
    is_source.then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_sources_beside_the_output_folder_and_nothing_else() {
        let project = tempfile::tempdir().unwrap();
        let package = project.path().join("src/main/java/a");
        std::fs::create_dir_all(&package).unwrap();
        std::fs::write(package.join("B.java"), "\u{feff}class B {\r\n\tint x;\r\n}").unwrap();
        std::fs::write(package.join("notes.txt"), "private").unwrap();
        let sources = Sources::new(&[project.path().join("target/classes")], Path::new(""));
        let find = |file: &str| {
            sources.of(&Method { class: "a.B$1".to_owned(), source_file: Some(file.to_owned()), ..Method::default() })
        };
        assert_eq!(*find("B.java").unwrap(), ["class B {", "    int x;", "}"]);
        assert_eq!(find("notes.txt"), None);
        assert_eq!(find("../a/B.java"), None);
    }
}
