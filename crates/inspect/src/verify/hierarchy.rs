//! Where the classes that verification asks about come from: the JDK, the class path, and then the jar or folder of
//! the class being verified.

use std::path::{Path, PathBuf};

use classfile::{ClassFile, mutf8};
use classloader::ClassPath;
use verifier::{Hierarchy, OfflineClasses, Unloadable};

use crate::input::{Finder, Input};

type FindClass<'f> = Box<dyn FnMut(&[u8]) -> Option<Vec<u8>> + 'f>;

/// The classes read so far. They are kept for as long as the inputs come from one jar or folder.
pub struct Surroundings<'f> {
    finder: &'f Finder<'f>,
    home: Option<PathBuf>,
    classes: OfflineClasses<FindClass<'f>>,
}

impl<'f> Surroundings<'f> {
    pub fn new(finder: &'f Finder<'f>) -> Self {
        Self::at(finder, None)
    }

    fn at(finder: &'f Finder<'f>, home: Option<&Path>) -> Self {
        let home_path = home.map(|path| ClassPath::new(path, 0));
        let find = move |name: &[u8]| {
            let name = mutf8::to_string_lossy(name);
            let at_home = || Some(home_path.as_ref()?.find_class(&name).ok()??.bytes.into_owned());
            finder.class_bytes(&name).map(Vec::from).or_else(at_home)
        };
        Self { finder, home: home.map(Path::to_owned), classes: OfflineClasses::new(Box::new(find)) }
    }

    /// The hierarchy in which to verify `class`, which was read from `input`.
    pub fn around<'a>(
        &'a mut self,
        class: &ClassFile,
        input: &Input,
    ) -> Result<impl Hierarchy<Error = Unloadable> + use<'a, 'f>, Unloadable> {
        let home = home_of(class, input);
        if home != self.home.as_deref() {
            *self = Self::at(self.finder, home);
        }
        self.classes.around(class)
    }
}

/// The jar of a class, or the folder in which its package starts: `out` for `out/a/b/C.class`.
fn home_of<'i>(class: &ClassFile, input: &'i Input) -> Option<&'i Path> {
    let file = input.file.as_deref()?;
    let is_in_jar = input.location != file.to_string_lossy();
    if is_in_jar {
        return Some(file);
    }
    file.ancestors().nth(class.name().unwrap_or_default().split(|&byte| byte == b'/').count())
}

/// Why a class cannot be verified, with what to do about it.
pub fn explain(unloadable: &Unloadable) -> String {
    let advice = if unloadable.is_missing() { ": give its jar or folder with -cp" } else { "" };
    format!("{unloadable}{advice}")
}
