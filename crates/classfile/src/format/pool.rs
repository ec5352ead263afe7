//! The rules on constants (JVMS §4.4).

use super::names::Role;
use super::{Checker, quoted};
use crate::error::malformed;
use crate::major::{JAVA_7, JAVA_8, JAVA_11};
use crate::{Constant, ConstantIndex, NameAndType, ReferenceKind, Result, Tag, mutf8};

impl<'a> Checker<'_, 'a> {
    pub(super) fn check_constants(&mut self) -> Result<()> {
        let pool = &self.class.pool;
        pool.indices().try_for_each(|index| {
            let offset = pool.offset(index).unwrap_or_default();
            self.check_constant(index, offset).map_err(|error| error.within(format_args!("constant {index}")))
        })
    }

    /// Fails unless the constant that is used at `offset` is of one of the kinds given.
    #[inline]
    pub(super) fn expect(&self, index: ConstantIndex, allowed: &[Tag], offset: usize) -> Result<()> {
        if self.class.pool.tag(index).is_some_and(|tag| allowed.contains(&tag)) {
            return Ok(());
        }
        let kinds = allowed.iter().map(|tag| format!("{tag:?}")).collect::<Vec<_>>().join(" or ");
        Err(malformed!(offset, "{}", self.class.pool.unexpected(index, format_args!("a {kinds} constant")).cause()))
    }

    #[inline]
    fn check_constant(&mut self, index: ConstantIndex, offset: usize) -> Result<()> {
        let since = |version| {
            if self.major < version {
                return Err(malformed!(offset, "this kind of constant needs class file version {version} or later"));
            }
            Ok(())
        };
        match self.class.pool.get(index)? {
            Constant::Utf8(text) if !mutf8::is_valid(text, self.major) => {
                Err(malformed!(offset, "the text is not modified UTF-8"))
            }
            Constant::Utf8(_) | Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => {
                Ok(())
            }
            Constant::Class(name) => self.check_text(name, Role::ClassName, offset + 1).map(drop),
            Constant::String(text) => self.expect(text, &[Tag::Utf8], offset + 1),
            Constant::NameAndType { name, descriptor } => {
                let (name_role, descriptor_role) = match self.utf8(descriptor, offset + 3)? {
                    [b'(', ..] => (Role::MethodName, Role::MethodDescriptor),
                    _ => (Role::FieldName, Role::FieldDescriptor),
                };
                self.check_text(name, name_role, offset + 1)?;
                self.check_text(descriptor, descriptor_role, offset + 3).map(drop)
            }
            Constant::Fieldref { class, name_and_type } => {
                self.expect(class, &[Tag::Class], offset + 1)?;
                self.member(name_and_type, Role::FieldDescriptor, offset + 3).map(drop)
            }
            Constant::Methodref { class, name_and_type } => {
                self.expect(class, &[Tag::Class], offset + 1)?;
                let NameAndType { name, descriptor } =
                    self.member(name_and_type, Role::MethodDescriptor, offset + 3)?;
                if name == b"<clinit>" {
                    return Err(malformed!(offset + 3, "a class initializer cannot be referred to"));
                }
                self.check_initializer_descriptor(name, descriptor, offset + 3)
            }
            Constant::InterfaceMethodref { class, name_and_type } => {
                self.expect(class, &[Tag::Class], offset + 1)?;
                self.member(name_and_type, Role::MethodDescriptor, offset + 3).map(drop)
            }
            Constant::MethodHandle { kind, reference } => {
                since(JAVA_7).and_then(|()| self.check_handle(kind, reference, offset + 2))
            }
            Constant::MethodType(descriptor) => {
                since(JAVA_7)?;
                self.check_text(descriptor, Role::MethodDescriptor, offset + 1).map(drop)
            }
            Constant::Dynamic { name_and_type, .. } => {
                since(JAVA_11).and(self.member(name_and_type, Role::FieldDescriptor, offset + 3)).map(drop)
            }
            Constant::InvokeDynamic { name_and_type, .. } => {
                since(JAVA_7).and(self.member(name_and_type, Role::MethodDescriptor, offset + 3)).map(drop)
            }
            Constant::Module(_) | Constant::Package(_) => {
                Err(malformed!(offset, "only a module can have this kind of constant"))
            }
        }
    }

    /// The `NameAndType` constant at `index`, whose descriptor must be of the `wanted` kind.
    #[inline]
    fn member(&self, index: ConstantIndex, wanted: Role, offset: usize) -> Result<NameAndType<'a>> {
        self.expect(index, &[Tag::NameAndType], offset)?;
        let member = self.class.pool.name_and_type(index)?;
        let is_method = wanted == Role::MethodDescriptor;
        if member.descriptor.starts_with(b"(") != is_method {
            let noun = if is_method { "method" } else { "field" };
            return Err(malformed!(offset, "{} is not a {noun} descriptor", quoted(member.descriptor)));
        }
        Ok(member)
    }

    fn check_handle(&self, kind: ReferenceKind, reference: ConstantIndex, offset: usize) -> Result<()> {
        use ReferenceKind::*;
        let allowed: &[Tag] = match kind {
            GetField | GetStatic | PutField | PutStatic => return self.expect(reference, &[Tag::Fieldref], offset),
            InvokeInterface => return self.expect(reference, &[Tag::InterfaceMethodref], offset),
            InvokeStatic | InvokeSpecial if self.major >= JAVA_8 => &[Tag::Methodref, Tag::InterfaceMethodref],
            InvokeStatic | InvokeSpecial | InvokeVirtual | NewInvokeSpecial => &[Tag::Methodref],
        };
        self.expect(reference, allowed, offset)?;
        let name = self.class.pool.member_ref(reference)?.name;
        if (name == b"<init>") != (kind == NewInvokeSpecial) {
            return Err(malformed!(offset, "a method handle of kind {kind:?} cannot refer to {}", quoted(name)));
        }
        Ok(())
    }

    pub(super) fn check_bootstrap_references(&self) -> Result<()> {
        let pool = &self.class.pool;
        for index in pool.indices().filter(|&index| matches!(pool.tag(index), Some(Tag::Dynamic | Tag::InvokeDynamic)))
        {
            let (position, count) = (pool.dynamic(index)?.0, self.bootstrap_methods);
            if usize::from(position) >= count {
                let offset = pool.offset(index).unwrap_or_default() + 1;
                return Err(malformed!(
                    offset,
                    "constant {index} uses bootstrap method {position}, but there are {count}"
                ));
            }
        }
        Ok(())
    }
}
