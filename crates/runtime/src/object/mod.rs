//! Java objects, as Rust code holds them.

pub(crate) mod access;
pub(crate) mod array;
pub(crate) mod owners;
pub(crate) mod place;
pub(crate) mod string;

use std::sync::atomic::Ordering::Relaxed;

use heap::HASH_SHIFT;

use crate::thread::HashSequence;
use crate::{Class, Field, Object, Offset, Primitive, Thread, Value};

impl Object {
    /// `instanceof`.
    #[inline]
    pub fn is_instance_of(self, class: &Class) -> bool {
        self.class().is_subtype_of(class)
    }

    /// Reads a primitive field. Like each access here, it panics unless the object has such a field of that size.
    #[inline]
    pub fn get<T: Primitive>(self, offset: Offset) -> T {
        self.field(offset).read()
    }

    /// Writes a primitive field.
    #[inline]
    pub fn set<T: Primitive>(self, offset: Offset, value: T) {
        self.field(offset).write(value);
    }

    /// Reads a reference field.
    #[inline]
    pub fn get_object(self, thread: &Thread, offset: Offset) -> Option<Object> {
        self.field(offset).read_object(thread)
    }

    /// Writes a reference field. As in JNI, the caller answers for the value being of the field's class.
    #[inline]
    pub fn set_object(self, offset: Offset, value: impl Into<Option<Object>>) {
        self.field(offset).write_object(value.into());
    }

    /// Reads `field`; for a static one, `self` is the mirror of its class.
    pub fn get_field(self, thread: &Thread, field: &Field) -> Value {
        self.field(field.offset).read_value(thread)
    }

    /// Writes `field`; for a static one, `self` is the mirror of its class.
    pub fn set_field(self, field: &Field, value: Value) {
        self.field(field.offset).write_value(value);
        if field.is_volatile() {
            std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
        }
    }

    /// The identity hash, if anything has asked for it yet.
    #[inline]
    pub(crate) fn existing_identity_hash(self) -> Option<i32> {
        let hash = self.peek().status().load(Relaxed) >> HASH_SHIFT;
        (hash != 0).then_some(hash as i32)
    }

    /// `System.identityHashCode`.
    ///
    /// How many of its own objects the library hashes depends on the start-up cache. The program's objects have a
    /// sequence of their own, so it prints the same hashes with the cache, without it, and under a trace.
    pub fn identity_hash(self, thread: &Thread) -> i32 {
        let class = self.class();
        let is_plain = class.is_array() || class.superclass.is_none();
        let is_programs = (is_plain || !class.loader.is_privileged()) && crate::vm().booted.load(Relaxed);
        self.hash_from(thread, if is_programs { HashSequence::Program } else { HashSequence::Library })
    }

    pub(crate) fn hash_from(self, thread: &Thread, sequence: HashSequence) -> i32 {
        self.existing_identity_hash().unwrap_or_else(|| {
            let hash = thread.next_hash(sequence) >> HASH_SHIFT;
            let assign = |status: u32| (status >> HASH_SHIFT == 0).then_some(status | hash << HASH_SHIFT);
            let raced = self.peek().status().fetch_update(Relaxed, Relaxed, assign).err();
            raced.map_or(hash, |status| status >> HASH_SHIFT) as i32
        })
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}@{:?}", self.class(), self.raw())
    }
}
