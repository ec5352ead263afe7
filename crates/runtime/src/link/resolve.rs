//! Resolving the symbolic references of a constant pool (JVMS §5.4.3).

use std::sync::atomic::Ordering::Release;

use classfile::{AccessFlags, Constant, ConstantIndex, FieldType, MemberRef, Tag, mutf8};
use classloader::Change;

use super::{boxing, throwing};
use crate::class::signature_hash;
use crate::failure::exceptions;
use crate::memory::{class_budget, exhaustion, new_strings};
use crate::{Class, Failure, Field, LinkKey, Method, Object, Result, Root, Thread, Value, vm};

/// What a symbolic reference stands for.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named after what it holds")]
pub enum Resolved {
    Class(&'static Class),
    Field(&'static Field),
    Method(&'static Method),
}

impl Class {
    fn remember(&self, thread: &Thread, index: ConstantIndex, address: u32) -> Result<()> {
        class_budget::with_metaspace(thread, || self.cell(index)).map(|cell| cell.0.store(address, Release))
    }

    /// Settles what a constant of the matching kind stands for, with no lookup and no access check. Classes that the
    /// VM writes reach private members and hidden classes this way. `target` must stay loaded while this class does.
    pub fn resolve_as(&self, thread: &Thread, index: ConstantIndex, target: Resolved) -> Result<()> {
        let (address, fits) = match (target, self.pool().tag(index)) {
            (Resolved::Class(class), tag) => (class.address(), tag == Some(Tag::Class)),
            (Resolved::Field(field), tag) => (field.address(), tag == Some(Tag::Fieldref)),
            (Resolved::Method(it), tag) => {
                (it.address(), matches!(tag, Some(Tag::Methodref | Tag::InterfaceMethodref)))
            }
        };
        assert!(fits, "constant {index} of {self} is of the right kind");
        self.remember(thread, index, address)
    }

    /// A hidden class cannot be found by name, so its constant for itself is resolved from the start.
    pub(super) fn resolve_own_name(&self) -> Option<()> {
        if self.is_hidden {
            self.cell(self.file.this_class)?.0.store(self.address(), Release);
        }
        Some(())
    }

    /// Where the object that `ldc` pushes for a constant is kept, once it is resolved. The root is in the metaspace.
    pub fn resolved_object(&self, index: ConstantIndex) -> Option<&'static Root> {
        let root = match self.pool().tag(index)? {
            Tag::Class => self.resolved_class(index)?.mirror_root(),
            Tag::Dynamic => {
                return self.existing_link(LinkKey::Constant(index)).filter(|it| !it.failed).map(|it| &it.value);
            }
            _ => self.existing_cell(index)?,
        };
        (!root.raw().is_null()).then_some(root)
    }

    /// Reads from the constant pool, and throws if the constant is not what was asked for.
    pub fn checked<T>(&self, thread: &Thread, read: classfile::Result<T>) -> Result<T> {
        read.map_err(|error| throwing::throw_malformed(thread, self, &error))
    }

    /// Resolves a `Class` constant (§5.4.3.1).
    pub fn resolve_class(&'static self, thread: &Thread, index: ConstantIndex) -> Result<&'static Class> {
        if let Some(class) = self.resolved_class(index) {
            return Ok(class);
        }
        let name = self.checked(thread, self.pool().class_name(index))?;
        let class = self.repeating_errors(thread, LinkKey::Constant(index), || {
            let is_own = self.is_hidden && self.file.name().is_ok_and(|own| own == name);
            let class = if is_own { self } else { self.loader.require(thread, name)? };
            self.check_access_to(class).map(|()| class).map_err(|failure| failure.throw(thread))
        })?;
        self.remember(thread, index, class.address()).map(|()| class)
    }

    /// Checks what `new` requires of this class beyond resolution.
    pub fn check_new(&self) -> std::result::Result<(), Failure> {
        if !self.is_instantiable() {
            return Err(Failure::new(exceptions::INSTANTIATION, self));
        }
        // A mirror is longer than its class says, so only the VM can make one.
        if self == vm().known().class { Err(Failure::new(exceptions::ILLEGAL_ACCESS, self)) } else { Ok(()) }
    }

    /// Field lookup (§5.4.3.2).
    pub fn find_field(&self, name: &[u8], descriptor: &[u8]) -> Option<&'static Field> {
        self.superclasses().find_map(|class| {
            let interfaces = class.interfaces.iter().flat_map(|&direct| direct.with_superinterfaces());
            [class].into_iter().chain(interfaces).find_map(|owner| owner.declared_field(name, descriptor))
        })
    }

    /// Resolves a `Fieldref` (§5.4.3.2).
    pub fn resolve_field(&'static self, thread: &Thread, index: ConstantIndex) -> Result<&'static Field> {
        if let Some(field) = self.resolved_field(index) {
            return Ok(field);
        }
        let reference = self.checked(thread, self.pool().member_ref(index))?;
        let class = self.resolve_class(thread, reference.class)?;
        let field = class.find_field(reference.name, reference.descriptor);
        let field = field
            .ok_or_else(|| throwing::throw(thread, exceptions::NO_SUCH_FIELD, missing_field(class, &reference)))?;
        self.check_member(thread, class, field.class, field.flags, field.descriptor, || format!("field {field}"))?;
        self.remember(thread, index, field.address()).map(|()| field)
    }

    /// Checks that this class may use a member, and that both loaders agree on the types in its descriptor.
    pub fn check_member(
        &'static self,
        thread: &Thread,
        referenced: &Class,
        declaring: &'static Class,
        flags: AccessFlags,
        descriptor: &[u8],
        describe: impl FnOnce() -> String,
    ) -> Result<()> {
        if !self.can_access_member(thread, referenced, declaring, flags)? {
            let words = [
                (AccessFlags::ABSTRACT, "abstract "),
                (AccessFlags::PROTECTED, "protected "),
                (AccessFlags::PRIVATE, "private "),
            ];
            let words: String = words.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| *word).collect();
            let message =
                format_args!("class {self} tried to access {words}{} ({})", describe(), self.locate_with(declaring));
            return Err(throwing::throw(thread, exceptions::ILLEGAL_ACCESS, message));
        }
        vm().universe
            .constraints
            .impose(descriptor, self.loader, declaring.loader)
            .map_err(|failure| failure.throw(thread))
    }

    /// Method lookup in a class (§5.4.3.3) or an interface (§5.4.3.4).
    pub fn find_method(&self, name: &[u8], descriptor: &[u8]) -> Option<&'static Method> {
        let hash = signature_hash(name, descriptor);
        if name.starts_with(b"<") {
            return self.method_by_hash(hash, name, descriptor);
        }
        let in_class = |class: &Class| {
            let polymorphic =
                || class.methods.iter().find(|method| method.name == name && method.is_signature_polymorphic());
            let method = class.method_by_hash(hash, name, descriptor);
            let method = method.or_else(|| class.name.starts_with(b"java/lang/invoke/").then(polymorphic)?)?;
            let is_inherited = method.flags.contains(AccessFlags::PUBLIC) && !method.is_static();
            (class == self || !self.is_interface() || is_inherited).then_some(method)
        };
        self.superclasses().find_map(in_class).or_else(|| {
            let candidates = self.maximally_specific(hash, name, descriptor);
            candidates.iter().find(|method| !method.is_abstract()).or(candidates.first()).copied()
        })
    }

    /// Resolves a `Methodref` or an `InterfaceMethodref`.
    pub fn resolve_method(&'static self, thread: &Thread, index: ConstantIndex) -> Result<&'static Method> {
        if let Some(method) = self.resolved_method(index) {
            return Ok(method);
        }
        let reference = self.checked(thread, self.pool().member_ref(index))?;
        let class = self.resolve_class(thread, reference.class)?;
        let method = class.find_referenced_method(&reference).map_err(|failure| failure.throw(thread))?;
        // Arrays inherit a protected `clone`, which is public for them.
        let flags = if class.is_array() && method.name == b"clone" { AccessFlags::PUBLIC } else { method.flags };
        self.check_member(thread, class, method.class, flags, method.descriptor, || format!("method '{method}'"))?;
        self.remember(thread, index, method.address()).map(|()| method)
    }

    /// Checks that a method reference with this tag may name this class or interface.
    pub fn check_reference_tag(&self, tag: Tag) -> std::result::Result<(), Failure> {
        if self.is_interface() == (tag == Tag::InterfaceMethodref) {
            return Ok(());
        }
        let (found, expected) = if self.is_interface() { ("interface", "class") } else { ("class", "interface") };
        let message = format_args!("Found {found} {self}, but {expected} was expected");
        Err(Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message))
    }

    fn find_referenced_method(&self, reference: &MemberRef) -> std::result::Result<&'static Method, Failure> {
        let method = self.find_method(reference.name, reference.descriptor);
        self.check_reference_tag(reference.tag).map_err(|failure| match method {
            Some(method) if method.is_static() => {
                let needed = if self.is_interface() { Tag::InterfaceMethodref } else { Tag::Methodref };
                let message = format_args!("Method '{method}' must be {needed:?} constant");
                Failure::new(exceptions::INCOMPATIBLE_CLASS_CHANGE, message)
            }
            _ => failure,
        })?;
        method.ok_or_else(|| {
            let method = Method::spell(self, reference.name, reference.descriptor);
            Failure::new(exceptions::NO_SUCH_METHOD, format_args!("'{method}'"))
        })
    }

    /// Resolves a constant that `ldc` can load, and gives its value.
    pub fn resolve_constant(&'static self, thread: &Thread, index: ConstantIndex) -> Result<Value> {
        let made = || vm().hooks.platform.make_constant(thread, self, index);
        let key = LinkKey::Constant(index);
        Ok(match self.checked(thread, self.pool().get(index))? {
            Constant::Integer(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Long(value) => value.into(),
            Constant::Double(value) => value.into(),
            Constant::Class(_) => self.resolve_class(thread, index)?.mirror(thread)?.into(),
            Constant::String(text) => {
                let intern =
                    || new_strings::intern_mutf8(thread, self.checked(thread, self.pool().utf8(text))?).map(Some);
                self.resolve_object(thread, index, intern)?.into()
            }
            Constant::Dynamic { .. } => {
                exhaustion::check_native_stack(thread)?;
                let value = self.link_once(thread, key, || Ok((None, made()?)))?.value.get(thread);
                let descriptor = self.checked(thread, self.pool().dynamic(index))?.1.descriptor;
                let unboxed = value.filter(|_| descriptor.len() == 1).and_then(|boxed| boxing::unboxed(thread, boxed));
                unboxed.map_or(value.into(), |(_, primitive)| primitive)
            }
            _ => self.resolve_object(thread, index, || self.repeating_errors(thread, key, made))?.into(),
        })
    }

    fn resolve_object(
        &self,
        thread: &Thread,
        index: ConstantIndex,
        make: impl FnOnce() -> Result<Option<Object>>,
    ) -> Result<Option<Object>> {
        let cell = class_budget::with_metaspace(thread, || self.cell(index))?;
        match cell.get(thread) {
            None => Ok(make()?.map(|object| cell.set_once(thread, object))),
            resolved => Ok(resolved),
        }
    }
}

impl Field {
    /// Checks what a field instruction in `method` requires beyond resolution.
    pub fn check_use(&self, method: &Method, is_static: bool, writes: bool) -> std::result::Result<(), Failure> {
        let kind = if is_static { "static" } else { "non-static" };
        if self.is_static() != is_static {
            return Err(Failure::new(
                exceptions::INCOMPATIBLE_CLASS_CHANGE,
                format_args!("Expected {kind} field {self}"),
            ));
        }
        let initializer = if is_static { "<clinit>" } else { "<init>" };
        // The accessors that the VM writes for `Field.set` are hidden classes of the boot loader.
        let is_accessor = method.class.is_hidden && method.class.loader.is_boot();
        let refusal = if !writes || !self.is_final() || is_accessor {
            return Ok(());
        } else if method.class != self.class {
            format!("class ({}) than the field's declaring class", method.class)
        } else if method.name != initializer.as_bytes() && method.class.file.version.major >= classfile::major::JAVA_9 {
            format!("method ({}) than the initializer method {initializer} ", mutf8::to_string_lossy(method.name))
        } else {
            return Ok(());
        };
        let message = format_args!("Update to {kind} final field {self} attempted from a different {refusal}");
        Err(Failure::new(exceptions::ILLEGAL_ACCESS, message))
    }
}

fn missing_field(class: &Class, reference: &MemberRef) -> String {
    let name = mutf8::to_string_lossy(reference.name);
    match FieldType::parse(reference.descriptor).filter(|_| vm().jdk.has(Change::DetailedMissingField)) {
        Some(field_type) => format!("Class {class} does not have member field '{field_type} {name}'"),
        None => name.into_owned(),
    }
}
