//! Assignability (JVMS §4.10.1.2) and the merging of types (§4.10.2.2).
//!
//! Which classes get loaded is visible to programs, so the order of the questions matters: nothing is loaded for
//! equal names or for `Object`, and a value's class is not loaded when the target turns out to be an interface.

use hashbrown::HashMap;

use crate::hierarchy::Classes;
use crate::report::Result;
use crate::types::{Names, Type};

pub(crate) struct Subtyping<'a> {
    pub names: Names<'a>,
    /// Without it nothing is checked, and only the kinds of the types mean anything.
    pub classes: Option<&'a mut dyn Classes>,
    assignable: HashMap<(Type, Type), bool>,
    merged: HashMap<(Type, Type), Type>,
}

impl<'a> Subtyping<'a> {
    pub fn new(names: Names<'a>, classes: Option<&'a mut dyn Classes>) -> Self {
        Self { names, classes, assignable: HashMap::new(), merged: HashMap::new() }
    }

    /// Whether a value of type `from` may be used where `to` is expected.
    #[inline]
    pub fn is_assignable(&mut self, from: Type, to: Type) -> Result<bool> {
        if from == to || to == Type::TOP { Ok(true) } else { self.is_subtype(from, to) }
    }

    fn is_subtype(&mut self, from: Type, to: Type) -> Result<bool> {
        let Some(classes) = &mut self.classes else { return Ok(true) };
        if !from.is_initialized_reference() || !to.is_initialized_reference() || to == Type::NULL {
            return Ok(false);
        }
        if from == Type::NULL || to == Type::OBJECT {
            return Ok(true);
        }
        if to.is_array() {
            return from.component().zip(to.component()).map_or(Ok(false), |(from, to)| self.is_assignable(from, to));
        }
        if let Some(&known) = self.assignable.get(&(from, to)) {
            return Ok(known);
        }
        // Any object passes for any interface; `invokeinterface` checks at run time.
        let is_interface = classes.is_interface(self.names.name(to))?;
        let answer = if from.is_array() {
            is_array_interface(to)
        } else {
            is_interface || classes.is_subclass(self.names.name(from), self.names.name(to))?
        };
        self.assignable.insert((from, to), answer);
        Ok(answer)
    }

    /// The type of a slot that held `known` on the paths seen so far and holds `arriving` on another.
    pub fn merge(&mut self, arriving: Type, known: Type) -> Result<Type> {
        let Some(classes) = &mut self.classes else {
            return Ok(if arriving == known || arriving.is_reference() && known.is_reference() {
                known
            } else {
                Type::TOP
            });
        };
        if arriving == known {
            return Ok(known);
        }
        if !arriving.is_initialized_reference() || !known.is_initialized_reference() {
            return Ok(Type::TOP);
        }
        Ok(match (arriving, known) {
            (Type::NULL, other) | (other, Type::NULL) => other,
            (Type::OBJECT, _) | (_, Type::OBJECT) => Type::OBJECT,
            (array, other) | (other, array) if array.is_array() => match arriving.component().zip(known.component()) {
                Some((arriving, known)) => self.merge(arriving, known)?.with_dimensions(1)?,
                None if is_array_interface(other) => other,
                None => Type::OBJECT,
            },
            _ => {
                if let Some(&merged) = self.merged.get(&(arriving, known)) {
                    return Ok(merged);
                }
                let (first, second) = (self.names.name(known), self.names.name(arriving));
                let merged = if classes.is_interface(first)? || classes.is_interface(second)? {
                    Type::OBJECT
                } else {
                    let common = classes.common_superclass(first, second)?;
                    self.names.intern(common.into())?
                };
                self.merged.insert((arriving, known), merged);
                merged
            }
        })
    }
}

fn is_array_interface(class: Type) -> bool {
    class == Type::CLONEABLE || class == Type::SERIALIZABLE
}
