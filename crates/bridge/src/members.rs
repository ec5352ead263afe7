//! From the objects of `java.lang.reflect` to the fields and methods that they stand for.
//!
//! Each has its class in `clazz` and its position there in `slot`.

use classfile::Attribute;
use classfile::attribute::RecordComponent;
use runtime::{Class, Field, KnownClass, KnownField, Method, Object, Result, Thread};

use crate::errors::illegal_argument;

/// The flags that JVMS §4.5 and §4.6 define.
const FIELD_FLAGS: u16 = 0x50df;
const METHOD_FLAGS: u16 = 0x1dff;
/// The first class-file version in which the `Record` attribute counts.
const RECORDS_SINCE: u16 = classfile::major::JAVA_16;

/// Whose a field or a method is.
#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    /// Each object's.
    Instance,
    /// The class's.
    Static,
}

/// One of the three classes of reflected members.
pub struct Reflected {
    /// The class itself.
    pub class: KnownClass,
    owner: KnownField,
    slot: KnownField,
}

impl Reflected {
    const fn new(name: &'static str) -> Self {
        Self {
            class: KnownClass::new(name),
            owner: KnownField::new(name, "clazz"),
            slot: KnownField::new(name, "slot"),
        }
    }

    /// The class that declares the member, and the member's position there.
    fn locate(&self, thread: &Thread, object: Object) -> Result<Option<(&'static Class, usize)>> {
        if object.class() != self.class.get(thread)? {
            return Ok(None);
        }
        let (owner, slot) = (self.owner.read(thread, object)?.object(), self.slot.read(thread, object)?.int());
        Ok(owner.map(|owner| (Class::of_mirror(owner), slot as usize)))
    }
}

/// `java.lang.reflect.Field`.
pub static FIELD: Reflected = Reflected::new("java/lang/reflect/Field");
/// `java.lang.reflect.Method`.
pub static METHOD: Reflected = Reflected::new("java/lang/reflect/Method");
/// `java.lang.reflect.Constructor`.
pub static CONSTRUCTOR: Reflected = Reflected::new("java/lang/reflect/Constructor");

/// The method behind a `Method` or a `Constructor`.
pub fn method_of(thread: &Thread, executable: Object) -> Result<&'static Method> {
    let place = match METHOD.locate(thread, executable)? {
        None => CONSTRUCTOR.locate(thread, executable)?,
        found => found,
    };
    place.and_then(|(class, slot)| class.methods.get(slot)).ok_or_else(|| illegal_argument(thread, "not a method"))
}

/// The field behind a `Field`.
pub fn field_of(thread: &Thread, field: Object) -> Result<&'static Field> {
    let place = FIELD.locate(thread, field)?;
    place.and_then(|(class, slot)| class.fields.get(slot)).ok_or_else(|| illegal_argument(thread, "not a field"))
}

/// `Field.getModifiers`.
pub fn field_modifiers(field: &Field) -> i32 {
    (field.flags.bits() & FIELD_FLAGS).into()
}

/// `Method.getModifiers`.
pub fn method_modifiers(method: &Method) -> i32 {
    (method.flags.bits() & METHOD_FLAGS).into()
}

/// Whether not even `setAccessible` lets the field be written.
pub fn is_trusted_final(field: &Field) -> bool {
    let is_in_record = || field.class.extends_boot_class("java/lang/Record") && components_of(field.class).is_some();
    field.is_final() && (field.is_static() || field.class.is_hidden || is_in_record())
}

/// The components of a record.
pub fn components_of(class: &Class) -> Option<Vec<RecordComponent<'static>>> {
    let Attribute::Record(components) = class.attribute("Record")? else { return None };
    (class.file.version.major >= RECORDS_SINCE).then_some(components)
}
