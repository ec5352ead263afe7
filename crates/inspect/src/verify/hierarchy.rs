//! The classes that verification asks about, read from the JDK and the class path without a VM.

use std::collections::HashMap;
use std::iter::successors;
use std::path::{Path, PathBuf};

use classfile::{AccessFlags, ClassFile, mutf8};
use classloader::ClassPath;
use verifier::Hierarchy;

use crate::input::{Finder, Input};

/// The longest chain of superclasses. It also ends a circular one.
const MAX_DEPTH: usize = 1000;

/// What the verifier needs of a class.
struct Outline {
    name: Vec<u8>,
    superclass: Option<usize>,
    is_interface: bool,
    members: HashMap<(Vec<u8>, Vec<u8>), AccessFlags>,
}

/// The classes read so far. They are kept for as long as the inputs come from one jar or folder.
pub struct Classes<'f> {
    finder: &'f Finder<'f>,
    /// The jar or folder of the class being verified, searched after the class path.
    home: Option<(PathBuf, ClassPath)>,
    outlines: Vec<Outline>,
    by_name: HashMap<Vec<u8>, usize>,
    this_class: usize,
}

impl<'f> Classes<'f> {
    pub fn new(finder: &'f Finder<'f>) -> Self {
        Self { finder, home: None, outlines: Vec::new(), by_name: HashMap::new(), this_class: 0 }
    }

    /// Makes `class` the one being verified. Fails with the name of a superclass that cannot be read.
    pub fn enter(&mut self, class: &ClassFile, input: &Input) -> Result<(), String> {
        let levels = class.name().unwrap_or_default().split(|&byte| byte == b'/').count();
        let is_loose = |file: &Path| input.location == file.to_string_lossy();
        let home = input.file.as_deref().and_then(|file| file.ancestors().nth(if is_loose(file) { levels } else { 0 }));
        // A second class of a known name must not change what the first one's subclasses descend from.
        let known = self.by_name.get(class.name().unwrap_or_default());
        let known_superclass = known.map(|&known| self.superclass(known).map(|superclass| self.name(superclass)));
        let contradicts = known_superclass.is_some_and(|name| name != class.super_name().unwrap_or_default());
        if contradicts || home != self.home.as_ref().map(|(path, _)| path.as_path()) {
            let home = home.map(|path| (path.to_owned(), ClassPath::new(path, 0)));
            *self = Self { home, ..Self::new(self.finder) };
        }
        self.this_class = self.add(class, 0)?;
        Ok(())
    }

    fn add(&mut self, class: &ClassFile, depth: usize) -> Result<usize, String> {
        let superclass = class.super_name().ok().flatten().map(|name| self.read(name, depth + 1)).transpose()?;
        let text = |index| class.pool.utf8(index).unwrap_or_default().to_vec();
        let members = class.fields.iter().chain(&class.methods);
        let members = members.map(|member| ((text(member.name), text(member.descriptor)), member.flags)).collect();
        let name = class.name().unwrap_or_default().to_vec();
        if successors(superclass, |&class| self.superclass(class)).any(|class| self.name(class) == name) {
            return Err(format!("class {} is its own superclass", mutf8::to_string_lossy(&name).replace('/', ".")));
        }
        let position = *self.by_name.entry(name.clone()).or_insert(self.outlines.len());
        let outline = Outline { name, superclass, is_interface: class.flags.is_interface(), members };
        match self.outlines.get_mut(position) {
            Some(known) => *known = outline,
            None => self.outlines.push(outline),
        }
        Ok(position)
    }

    fn read(&mut self, name: &[u8], depth: usize) -> Result<usize, String> {
        if let Some(&known) = self.by_name.get(name) {
            return Ok(known);
        }
        let text = mutf8::to_string_lossy(name);
        let failure = |cause: &str| format!("class {} {cause}", text.replace('/', "."));
        if depth > MAX_DEPTH {
            return Err(failure(&format!("is its own superclass, or has more than {MAX_DEPTH}")));
        }
        let at_home = || Some(self.home.as_ref()?.1.find_class(&text).ok()??.bytes.into());
        let bytes = self.finder.class_bytes(&text).or_else(at_home);
        let bytes = bytes.ok_or_else(|| failure("is needed but was not found: give its jar or folder with -cp"))?;
        let class = ClassFile::parse(&bytes).map_err(|error| failure(&format!("is broken: {error}")))?;
        if class.name().ok() != Some(name) {
            return Err(failure("is needed, but its file holds another class"));
        }
        self.add(&class, depth)
    }

    fn package(&self, class: usize) -> &[u8] {
        let name = self.name(class);
        &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
    }
}

impl Hierarchy for Classes<'_> {
    type Class = usize;
    type Error = String;

    fn this_class(&self) -> usize {
        self.this_class
    }

    fn load(&mut self, name: &[u8]) -> Result<usize, String> {
        self.read(name, 0)
    }

    fn name(&self, class: usize) -> &[u8] {
        &self.outlines[class].name
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        self.outlines[class].superclass
    }

    fn is_interface(&self, class: usize) -> bool {
        self.outlines[class].is_interface
    }

    fn member_flags(&self, class: usize, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        self.outlines[class].members.get(&(name.to_vec(), descriptor.to_vec())).copied()
    }

    fn is_in_this_package(&self, class: usize) -> bool {
        self.package(class) == self.package(self.this_class)
    }
}
