//! What verification needs to know about other classes, and when it loads them to find out.

use std::iter::successors;

use classfile::{AccessFlags, ClassFile};

use crate::report::{Result, fault};

/// The classes around the one being verified.
pub trait Hierarchy {
    /// A loaded class. Its superclasses are loaded too.
    type Class: Copy + PartialEq;
    /// Why a class could not be loaded.
    type Error;

    /// The class being verified.
    fn this_class(&self) -> Self::Class;

    /// Loads, without linking it, another class or interface through the defining loader of the class being
    /// verified. The name is an internal one in modified UTF-8, and never that of an array.
    fn load(&mut self, name: &[u8]) -> std::result::Result<Self::Class, Self::Error>;

    /// A class's internal name.
    fn name(&self, class: Self::Class) -> &[u8];

    /// A class's direct superclass.
    fn superclass(&self, class: Self::Class) -> Option<Self::Class>;

    /// Whether a class is an interface.
    fn is_interface(&self, class: Self::Class) -> bool;

    /// The flags of a member that the class itself declares. A method's descriptor starts with `(`.
    fn member_flags(&self, class: Self::Class, name: &[u8], descriptor: &[u8]) -> Option<AccessFlags>;

    /// Whether a class has the same package and defining loader as the class being verified.
    fn is_in_this_package(&self, class: Self::Class) -> bool;
}

/// The questions that the rules ask, by class name. This keeps the analysis free of the [`Hierarchy`]'s types.
pub(crate) trait Classes {
    fn is_interface(&mut self, name: &[u8]) -> Result<bool>;

    fn is_subclass(&mut self, name: &[u8], ancestor: &[u8]) -> Result<bool>;

    fn common_superclass(&mut self, first: &[u8], second: &[u8]) -> Result<Vec<u8>>;

    /// Whether the class being verified has a superclass of this name. It loads nothing.
    fn has_superclass(&self, name: &[u8]) -> bool;

    /// Whether `class` is a superclass in which the member resolves to a protected one of another package.
    fn is_foreign_protected(&mut self, class: &[u8], name: &[u8], descriptor: &[u8]) -> bool;
}

/// Answers from a [`Hierarchy`], keeping the error of a failed load for the caller.
pub(crate) struct Inquiry<'a, H: Hierarchy> {
    hierarchy: &'a mut H,
    /// The name in the class file, by which a hidden class cannot be loaded.
    this_name: &'a [u8],
    pub load_error: Option<H::Error>,
    aliases: Vec<(Vec<u8>, H::Class)>,
}

impl<'a, H: Hierarchy> Inquiry<'a, H> {
    pub fn new(hierarchy: &'a mut H, class: &ClassFile<'a>) -> Self {
        Self { hierarchy, this_name: class.name().unwrap_or_default(), load_error: None, aliases: Vec::new() }
    }

    /// A name for a class that was found as a superclass. Its own name will not do: to this class's loader that may
    /// mean another class, or none. No real name has a semicolon.
    fn alias(&mut self, class: H::Class) -> Vec<u8> {
        if let Some((alias, _)) = self.aliases.iter().find(|&&(_, known)| known == class) {
            return alias.clone();
        }
        let alias = [self.hierarchy.name(class), format!(";{}", self.aliases.len()).as_bytes()].concat();
        self.aliases.push((alias.clone(), class));
        alias
    }

    fn load(&mut self, name: &[u8]) -> Result<H::Class> {
        if name == self.this_name {
            return Ok(self.hierarchy.this_class());
        }
        if let Some(&(_, class)) = self.aliases.iter().find(|(alias, _)| alias == name) {
            return Ok(class);
        }
        self.hierarchy.load(name).map_err(|error| {
            self.load_error = Some(error);
            fault!("a class cannot be loaded").stop_at_once()
        })
    }

    /// A class and then its superclasses.
    fn lineage(&self, class: H::Class) -> impl Iterator<Item = H::Class> {
        successors(Some(class), |&class| self.hierarchy.superclass(class))
    }

    /// The names of the superclasses of the class being verified.
    pub fn superclass_names(&self) -> impl Iterator<Item = &[u8]> {
        self.lineage(self.hierarchy.this_class()).skip(1).map(|class| self.hierarchy.name(class))
    }

    fn superclass_named(&self, name: &[u8]) -> Option<H::Class> {
        self.lineage(self.hierarchy.this_class()).skip(1).find(|&class| self.hierarchy.name(class) == name)
    }
}

impl<H: Hierarchy> Classes for Inquiry<'_, H> {
    fn is_interface(&mut self, name: &[u8]) -> Result<bool> {
        self.load(name).map(|class| self.hierarchy.is_interface(class))
    }

    fn is_subclass(&mut self, name: &[u8], ancestor: &[u8]) -> Result<bool> {
        let (ancestor, class) = (self.load(ancestor)?, self.load(name)?);
        Ok(self.lineage(class).any(|class| class == ancestor))
    }

    fn common_superclass(&mut self, first: &[u8], second: &[u8]) -> Result<Vec<u8>> {
        let classes = [self.load(first)?, self.load(second)?];
        let lineages = classes.map(|class| self.lineage(class).collect::<Vec<_>>());
        let shared = lineages[0].iter().rev().zip(lineages[1].iter().rev()).take_while(|(a, b)| a == b).skip(1).last();
        Ok(match shared.map(|(&class, _)| class) {
            None => b"java/lang/Object".into(),
            Some(class) if class == classes[0] => first.into(),
            Some(class) if class == classes[1] => second.into(),
            Some(class) => self.alias(class),
        })
    }

    fn has_superclass(&self, name: &[u8]) -> bool {
        self.superclass_named(name).is_some()
    }

    fn is_foreign_protected(&mut self, class: &[u8], name: &[u8], descriptor: &[u8]) -> bool {
        let declaration = |holder| Some((holder, self.hierarchy.member_flags(holder, name, descriptor)?));
        self.superclass_named(class).and_then(|class| self.lineage(class).find_map(declaration)).is_some_and(
            |(holder, flags)| flags.contains(AccessFlags::PROTECTED) && !self.hierarchy.is_in_this_package(holder),
        )
    }
}
