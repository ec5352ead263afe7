//! `jdk.internal.reflect.ConstantPool`, through which the library reads the constants that annotations refer to.
//!
//! Each native takes the `ConstantPool`, the class that it holds, and an index.

use bridge::declare::FromObject;
use bridge::errors::illegal_argument;
use bridge::objects::{array_of, new_filled};
use bridge::{ClassNatives, natives};
use classfile::{Constant, ConstantIndex, MemberRef, Tag};
use runtime::{Class, KnownClass, Object, Result, Thread, Value, exceptions, strings, vm};

use super::member::{field_object, method_object};

static CONSTANT_POOL: KnownClass = KnownClass::new("jdk/internal/reflect/ConstantPool");

const MEMBERS: &[Tag] = &[Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref];

/// Makes a native of a function of the thread and an [`Entry`] that has one of the tags.
macro_rules! at {
    ($tags:expr, $read:expr) => {
        |thread: &Thread, _: Object, Owner(class): Owner, index: i32| {
            $read(thread, Entry::new(thread, class, index)?.expect_tag(thread, $tags)?)
        }
    };
}

pub(super) const NATIVES: &[ClassNatives] = natives! {
    "java/lang/Class" { "getConstantPool" => constant_pool }
    "jdk/internal/reflect/ConstantPool" {
        "getSize0" => |_: &Thread, _: Object, Owner(class): Owner| class.pool().count() as i32,
        "getTagAt0" => tag,
        "getIntAt0" => at!(&[Tag::Integer], value),
        "getLongAt0" => at!(&[Tag::Long], value),
        "getFloatAt0" => at!(&[Tag::Float], value),
        "getDoubleAt0" => at!(&[Tag::Double], value),
        "getStringAt0" => at!(&[Tag::String], value),
        "getUTF8At0" => at!(&[Tag::Utf8], text),
        "getClassAt0" => at!(&[Tag::Class], value),
        "getClassAtIfLoaded0" => at!(&[Tag::Class], |_, entry: Entry| Ok(loaded_class(entry.class, entry.index))),
        "getClassRefIndexAt0" => at!(MEMBERS, |thread, entry: Entry| Ok(i32::from(entry.reference(thread)?.class.0))),
        "getMethodAt0" => at!(&MEMBERS[1..], member),
        "getMethodAtIfLoaded0" => at!(&MEMBERS[1..], member_if_loaded),
        "getFieldAt0" => at!(&MEMBERS[..1], member),
        "getFieldAtIfLoaded0" => at!(&MEMBERS[..1], member_if_loaded),
        "getMemberRefInfoAt0" => at!(MEMBERS, member_texts),
        "getNameAndTypeRefIndexAt0" => name_and_type_index,
        "getNameAndTypeRefInfoAt0" => at!(&[Tag::NameAndType], name_and_type_texts),
    }
};

/// The class whose constant pool is asked for. The library passes its mirror as an `Object`.
struct Owner(&'static Class);

impl FromObject for Owner {
    const TYPE: &str = "L";

    fn from_object(thread: &Thread, mirror: Object) -> Result<Self> {
        if mirror.class() != runtime::vm().known().class {
            return Err(illegal_argument(thread, "not a constant pool"));
        }
        Ok(Self(Class::of_mirror(mirror)))
    }
}

/// An index that lies within a class's constant pool.
#[derive(Clone, Copy)]
struct Entry {
    class: &'static Class,
    index: ConstantIndex,
}

impl Entry {
    fn new(thread: &Thread, class: &'static Class, index: i32) -> Result<Self> {
        if !(1..class.pool().count() as i32).contains(&index) {
            return Err(illegal_argument(thread, "Constant pool index out of bounds"));
        }
        Ok(Self { class, index: ConstantIndex(index as u16) })
    }

    fn expect_tag(self, thread: &Thread, tags: &[Tag]) -> Result<Self> {
        let fits = self.class.pool().tag(self.index).is_some_and(|tag| tags.contains(&tag));
        if fits { Ok(self) } else { Err(wrong_type(thread)) }
    }

    fn reference(self, thread: &Thread) -> Result<MemberRef<'static>> {
        self.class.checked(thread, self.class.pool().member_ref(self.index))
    }
}

fn wrong_type(thread: &Thread) -> runtime::Thrown {
    illegal_argument(thread, "Wrong type at constant pool index")
}

/// The pool of a class that has a class file.
pub(crate) fn constant_pool(thread: &Thread, class: &'static Class) -> Result<Option<Object>> {
    if class.is_array() || class.is_primitive() {
        return Ok(None);
    }
    new_filled(thread, &CONSTANT_POOL, &[("constantPoolOop", class.mirror(thread)?.into())]).map(Some)
}

fn tag(thread: &Thread, _: Object, Owner(class): Owner, index: i32) -> Result<i8> {
    Ok(class.pool().tag(Entry::new(thread, class, index)?.index).map_or(0, |tag| tag as i8))
}

fn value(thread: &Thread, Entry { class, index }: Entry) -> Result<Value> {
    class.resolve_constant(thread, index)
}

fn text(thread: &Thread, Entry { class, index }: Entry) -> Result<Object> {
    strings::new_string_mutf8(thread, class.checked(thread, class.pool().utf8(index))?)
}

fn loaded_class(class: &'static Class, index: ConstantIndex) -> Option<&'static Class> {
    class.resolved_class(index).or_else(|| class.loader.find_loaded(class.pool().class_name(index).ok()?))
}

fn member(thread: &Thread, entry: Entry) -> Result<Object> {
    let MemberRef { tag, class, name, descriptor, .. } = entry.reference(thread)?;
    let class = entry.class.resolve_class(thread, class)?;
    let (kind, object) = match tag {
        Tag::Fieldref => ("field", class.find_field(name, descriptor).map(|field| field_object(thread, field))),
        _ => ("method", class.find_method(name, descriptor).map(|method| method_object(thread, method))),
    };
    let message = format_args!("Unable to look up {kind} in target class");
    object.unwrap_or_else(|| Err(exceptions::throw(thread, exceptions::RUNTIME, message)))
}

fn member_if_loaded(thread: &Thread, entry: Entry) -> Result<Option<Object>> {
    loaded_class(entry.class, entry.reference(thread)?.class).map(|_| member(thread, entry)).transpose()
}

fn string_array(thread: &Thread, texts: &[&[u8]]) -> Result<Object> {
    array_of(thread, vm().known().string, texts, |text| strings::new_string_mutf8(thread, text))
}

fn member_texts(thread: &Thread, entry: Entry) -> Result<Object> {
    let reference = entry.reference(thread)?;
    string_array(thread, &[reference.class_name, reference.name, reference.descriptor])
}

fn name_and_type_texts(thread: &Thread, Entry { class, index }: Entry) -> Result<Object> {
    let texts = class.checked(thread, class.pool().name_and_type(index))?;
    string_array(thread, &[texts.name, texts.descriptor])
}

fn name_and_type_index(thread: &Thread, _: Object, Owner(class): Owner, index: i32) -> Result<i32> {
    match class.pool().get(Entry::new(thread, class, index)?.index) {
        Ok(
            Constant::Fieldref { name_and_type, .. }
            | Constant::Methodref { name_and_type, .. }
            | Constant::InterfaceMethodref { name_and_type, .. }
            | Constant::InvokeDynamic { name_and_type, .. },
        ) => Ok(name_and_type.0.into()),
        _ => Err(wrong_type(thread)),
    }
}
