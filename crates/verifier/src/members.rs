//! The effect of field accesses and calls, with the rules on constructors and protected members (JVMS §4.10.1.8).

use classfile::{ConstantIndex, InvokeKind, mutf8};

use crate::constants::Reference;
use crate::flow::Flow;
use crate::report::{Result, fault};
use crate::types::Type;

impl<'a> Flow<'a> {
    /// A field or a dynamic constant, and the type of its value.
    #[inline]
    pub(crate) fn field(&mut self, index: ConstantIndex) -> Result<(Reference<'a>, Type)> {
        let field = self.reference(index)?;
        Ok((field, field.signature.result.ok_or_else(|| fault!("constant {index} has no value"))?))
    }

    pub(crate) fn get_field(&mut self, index: ConstantIndex) -> Result<()> {
        let (field, value) = self.field(index)?;
        self.pop_field_holder(&field)?;
        self.push(value)
    }

    pub(crate) fn put_field(&mut self, index: ConstantIndex) -> Result<()> {
        let (field, value) = self.field(index)?;
        self.pop(value)?;
        // A constructor may set its class's own fields before it calls another constructor.
        if self.frame.stack().last() == Some(&Type::UNINITIALIZED_THIS) && self.declares_field(&field)? {
            return self.frame.pop_slot().map(drop);
        }
        self.pop_field_holder(&field)
    }

    fn declares_field(&mut self, field: &Reference) -> Result<bool> {
        self.frame.spend(self.class.fields.len())?;
        let is_text = |index, text| self.class.pool.utf8(index).is_ok_and(|it| it == text);
        Ok(field.class == self.this_type
            && self
                .class
                .fields
                .iter()
                .any(|it| is_text(it.name, field.name) && is_text(it.descriptor, field.descriptor)))
    }

    #[inline]
    fn pop_field_holder(&mut self, field: &Reference) -> Result<()> {
        if field.class.is_array() && self.is_verifying() {
            return Err(fault!("the array type {} has no fields", self.describe(field.class)));
        }
        let object = self.pop(field.class)?;
        self.check_protected(field, object)
    }

    /// A call; a dynamic one if it has no `kind`.
    pub(crate) fn invoke(&mut self, kind: Option<InvokeKind>, index: ConstantIndex) -> Result<()> {
        let method = self.reference(index)?;
        let mut parameters = method.signature.parameters();
        while let Some(last) = parameters.next_back() {
            let is_second_half = self.constants.parameters[last] == Type::SECOND_HALF;
            let position = if is_second_half { parameters.next_back().unwrap_or(last) } else { last };
            self.pop(self.constants.parameters[position])?;
        }
        match kind {
            None | Some(InvokeKind::Static) => {}
            Some(InvokeKind::Special) if method.name == b"<init>" && self.is_verifying() => self.initialize(&method)?,
            Some(InvokeKind::Special) => _ = self.pop(self.this_type)?,
            Some(InvokeKind::Interface) => _ = self.pop(method.class)?,
            Some(InvokeKind::Virtual) => {
                let object = self.pop(method.class)?;
                // Arrays make `Object.clone` public.
                if !(object.is_array() && method.class == Type::OBJECT && method.name == b"clone") {
                    self.check_protected(&method, object)?;
                }
            }
        }
        method.signature.result.map_or(Ok(()), |result| self.push(result))
    }

    /// A constructor call, after which every copy of the object can be used.
    fn initialize(&mut self, constructor: &Reference) -> Result<()> {
        let object = self.pop_matching(Type::is_uninitialized, "an uninitialized object")?;
        let made = object.made_at().and_then(|bci| self.class_made_at(bci));
        let class = made.map_or(Ok(self.this_type), |index| self.class_type(index))?;
        if constructor.class != class && (made.is_some() || Some(constructor.class) != self.super_type) {
            let (wrong, class) = (self.describe(constructor.class), self.describe(class));
            return Err(fault!("a constructor of {wrong} cannot initialize an object of {class}"));
        }
        if made.is_some() {
            self.check_protected(constructor, class)?;
        }
        self.frame.replace_uninitialized(|it| it == object, class);
        self.frame.spend(0)?;
        // The constructor may throw after it has finished with the object, so handlers must accept both states.
        if self.frame.changed && !self.handlers.is_empty() {
            self.follow_exceptions()?;
        }
        if made.is_none() {
            (self.frame.this_uninitialized, self.frame.changed) = (false, true);
        }
        Ok(())
    }

    /// A protected member inherited from another package is reachable only through this class or a subclass.
    #[inline]
    fn check_protected(&mut self, member: &Reference, object: Type) -> Result<()> {
        if object == self.this_type || member.class == self.this_type || member.class.is_array() {
            return Ok(());
        }
        let Some(classes) = &mut self.types.classes else { return Ok(()) };
        if !classes.is_foreign_protected(self.types.names.name(member.class), member.name, member.descriptor) {
            return Ok(());
        }
        // `Object` would pass for this type if it is an interface, so it is refused by name.
        if object != Type::OBJECT && self.types.is_assignable(object, self.this_type)? {
            return Ok(());
        }
        Err(fault!(
            "{}.{} is protected and in another package, so it can be used on {} but not on {}",
            self.describe(member.class),
            mutf8::to_string_lossy(member.name),
            self.describe(self.this_type),
            self.describe(object)
        ))
    }
}
