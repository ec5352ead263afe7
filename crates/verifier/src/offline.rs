//! A [`Hierarchy`] read straight from class files, for verifying without a running VM.

use std::fmt;
use std::iter::successors;

use classfile::{AccessFlags, ClassFile, dotted, package_of};
use hashbrown::{HashMap, HashSet};

use crate::Hierarchy;

/// A class that verification needs and cannot have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unloadable {
    name: String,
    obstacle: Obstacle,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Obstacle {
    Missing,
    Malformed(classfile::Error),
    WrongName,
    Circular,
}

impl Unloadable {
    fn new(name: &[u8], obstacle: Obstacle) -> Self {
        Self { name: dotted(name), obstacle }
    }

    /// Whether there is no file for it at all.
    pub fn is_missing(&self) -> bool {
        self.obstacle == Obstacle::Missing
    }
}

impl fmt::Display for Unloadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "class {} ", self.name)?;
        match &self.obstacle {
            Obstacle::Missing => f.write_str("is needed but was not found"),
            Obstacle::Malformed(error) => write!(f, "is broken: {error}"),
            Obstacle::WrongName => f.write_str("is needed, but its file holds another class"),
            Obstacle::Circular => f.write_str("is its own superclass"),
        }
    }
}

impl std::error::Error for Unloadable {}

/// What verification can ask about a class.
struct Outline {
    name: Vec<u8>,
    super_name: Option<Vec<u8>>,
    superclass: Option<usize>,
    is_interface: bool,
    /// By name and descriptor.
    members: HashMap<(Vec<u8>, Vec<u8>), AccessFlags>,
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
                .map(|it| Ok(((text(it.name)?, text(it.descriptor)?), it.flags)))
                .collect::<Result<_, _>>()?,
        })
    }
}

/// The classes that a function can find by internal name, as if one loader had defined them all.
pub struct OfflineClasses<F> {
    find: F,
    classes: Vec<Outline>,
    by_name: HashMap<Vec<u8>, usize>,
}

/// Those classes as one class sees them.
struct View<'a, F> {
    all: &'a mut OfflineClasses<F>,
    this_class: usize,
}

impl<F: FnMut(&[u8]) -> Option<Vec<u8>>> OfflineClasses<F> {
    /// Each class is read when it is first needed.
    pub fn new(find: F) -> Self {
        Self { find, classes: Vec::new(), by_name: HashMap::new() }
    }

    /// The hierarchy in which to verify `class`, whose superclasses must be found. Later classes can then find it.
    pub fn around<'a>(
        &'a mut self,
        class: &ClassFile,
    ) -> Result<impl Hierarchy<Error = Unloadable> + use<'a, F>, Unloadable> {
        let name = class.name().unwrap_or_default();
        let mut outline = Outline::of(class).map_err(|error| Unloadable::new(name, Obstacle::Malformed(error)))?;
        outline.superclass = outline.super_name.as_ref().map(|name| self.load_lineage(name)).transpose()?;
        let mut ancestors = successors(outline.superclass, |&class| self.classes[class].superclass);
        if ancestors.any(|class| self.classes[class].name == name) {
            return Err(Unloadable::new(name, Obstacle::Circular));
        }
        self.by_name.entry(outline.name.clone()).or_insert(self.classes.len());
        self.classes.push(outline);
        Ok(View { this_class: self.classes.len() - 1, all: self })
    }

    /// Reads a class, and those of its superclasses that are new.
    fn load_lineage(&mut self, name: &[u8]) -> Result<usize, Unloadable> {
        let (mut unknown, mut next) = (Vec::<Outline>::new(), Some(name.to_vec()));
        let mut seen = HashSet::new();
        while let Some(name) = next.take_if(|name| !self.by_name.contains_key(name)) {
            let bytes = (self.find)(&name).ok_or_else(|| Unloadable::new(&name, Obstacle::Missing))?;
            let outline = ClassFile::parse(&bytes).and_then(|class| Outline::of(&class));
            let outline = outline.map_err(|error| Unloadable::new(&name, Obstacle::Malformed(error)))?;
            if outline.name != name {
                return Err(Unloadable::new(&name, Obstacle::WrongName));
            }
            if !seen.insert(name) {
                return Err(Unloadable::new(&outline.name, Obstacle::Circular));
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
        self.all.by_name.get(name).copied().map_or_else(|| self.all.load_lineage(name), Ok)
    }

    fn name(&self, class: usize) -> &[u8] {
        &self.all.classes[class].name
    }

    fn superclass(&self, class: usize) -> Option<usize> {
        // Another copy of the class being verified gives way to the one that was handed in.
        let superclass = self.all.classes[class].superclass?;
        Some(if self.name(superclass) == self.name(self.this_class) { self.this_class } else { superclass })
    }

    fn is_interface(&self, class: usize) -> bool {
        self.all.classes[class].is_interface
    }

    fn member_flags(&self, class: usize, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags> {
        self.all.classes[class].members.get(&(name.to_vec(), descriptor.to_vec())).copied()
    }

    fn is_in_this_package(&self, class: usize) -> bool {
        package_of(self.name(class)) == package_of(self.name(self.this_class))
    }
}
