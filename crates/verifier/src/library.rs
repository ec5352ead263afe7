//! A [`Hierarchy`] read straight from class files, for verifying without a running VM.

use std::fmt;
use std::iter::successors;

use classfile::{AccessFlags, ClassFile};
use hashbrown::{HashMap, HashSet};

use crate::Hierarchy;
use crate::types::source_name;

/// A class that is missing, malformed or its own superclass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unloadable {
    /// Its name, with dots.
    pub name: String,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for Unloadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "class {:?} {}", self.name, self.cause)
    }
}

impl std::error::Error for Unloadable {}

fn unloadable(name: &[u8], cause: impl Into<String>) -> Unloadable {
    Unloadable { name: source_name(name), cause: cause.into() }
}

/// What verification can ask about a class.
struct Outline {
    name: Vec<u8>,
    super_name: Option<Vec<u8>>,
    superclass: Option<usize>,
    is_interface: bool,
    members: Vec<(Vec<u8>, Vec<u8>, AccessFlags)>,
}

impl Outline {
    fn of(class: &ClassFile) -> classfile::Result<Self> {
        let text = |index| class.pool.utf8(index).map(Vec::from);
        let members = class.fields.iter().chain(&class.methods);
        Ok(Self {
            name: class.name()?.into(),
            super_name: class.super_name()?.map(Vec::from),
            superclass: None,
            is_interface: class.flags.is_interface(),
            members: members
                .map(|it| Ok((text(it.name)?, text(it.descriptor)?, it.flags)))
                .collect::<Result<_, _>>()?,
        })
    }

    fn package(&self) -> &[u8] {
        &self.name[..self.name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
    }
}

/// The classes that a function can find by internal name, as if one loader had defined them all.
pub struct Library<F> {
    find: F,
    classes: Vec<Outline>,
    by_name: HashMap<Vec<u8>, usize>,
}

/// A library as one class sees it.
struct View<'a, F> {
    library: &'a mut Library<F>,
    this_class: usize,
}

impl<F: FnMut(&[u8]) -> Option<Vec<u8>>> Library<F> {
    /// A library that reads each class when it is first needed.
    pub fn new(find: F) -> Self {
        Self { find, classes: Vec::new(), by_name: HashMap::new() }
    }

    /// The hierarchy in which to verify `class`, whose superclasses must be in the library.
    pub fn around<'a>(
        &'a mut self,
        class: &ClassFile,
    ) -> Result<impl Hierarchy<Error = Unloadable> + use<'a, F>, Unloadable> {
        let name = class.name().unwrap_or_default();
        let mut outline = Outline::of(class).map_err(|error| unloadable(name, format!("is malformed: {error}")))?;
        outline.superclass = outline.super_name.as_ref().map(|name| self.load_lineage(name)).transpose()?;
        let mut ancestors = successors(outline.superclass, |&class| self.classes[class].superclass);
        if ancestors.any(|class| self.classes[class].name == name) {
            return Err(unloadable(name, "is its own superclass"));
        }
        self.classes.push(outline);
        Ok(View { this_class: self.classes.len() - 1, library: self })
    }

    fn load_lineage(&mut self, name: &[u8]) -> Result<usize, Unloadable> {
        let (mut unknown, mut next) = (Vec::<Outline>::new(), Some(name.to_vec()));
        let mut seen = HashSet::new();
        while let Some(name) = next.take_if(|name| !self.by_name.contains_key(name)) {
            let bytes = (self.find)(&name).ok_or_else(|| unloadable(&name, "is not found"))?;
            let outline = ClassFile::parse(&bytes).and_then(|class| Outline::of(&class));
            let outline = outline.map_err(|error| unloadable(&name, format!("is malformed: {error}")))?;
            if outline.name != name {
                return Err(unloadable(&name, "is in the file of another class"));
            }
            if !seen.insert(name) {
                return Err(unloadable(&outline.name, "is its own superclass"));
            }
            next.clone_from(&outline.super_name);
            unknown.push(outline);
        }
        let mut superclass = next.map(|name| self.by_name[&name]);
        for outline in unknown.into_iter().rev() {
            self.by_name.insert(outline.name.clone(), self.classes.len());
            self.classes.push(Outline { superclass, ..outline });
            superclass = Some(self.classes.len() - 1);
        }
        Ok(self.by_name[name])
    }
}

impl<F: FnMut(&[u8]) -> Option<Vec<u8>>> Hierarchy for View<'_, F> {
    type Class = usize;
    type Error = Unloadable;

    fn this_class(&self) -> usize {
        self.this_class
    }

    fn load(&mut self, name: &[u8]) -> Result<usize, Unloadable> {
        self.library.by_name.get(name).copied().map_or_else(|| self.library.load_lineage(name), Ok)
    }

    fn name(&self, class: usize) -> &[u8] {
        &self.library.classes[class].name
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        // The library's own copy of the class being verified gives way to the one that was handed in.
        let superclass = self.library.classes[class].superclass?;
        Some(if self.name(superclass) == self.name(self.this_class) { self.this_class } else { superclass })
    }

    fn is_interface(&self, class: usize) -> bool {
        self.library.classes[class].is_interface
    }

    fn member_flags(&self, class: usize, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        let mut members = self.library.classes[class].members.iter();
        members.find(|member| member.0 == name && member.1 == descriptor).map(|member| member.2)
    }

    fn is_in_this_package(&self, class: usize) -> bool {
        self.library.classes[class].package() == self.library.classes[self.this_class].package()
    }
}
