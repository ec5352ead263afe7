//! Writing the small classes that the VM needs at run time. They are not verified, and stack traces leave them out.

use std::borrow::Cow;

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, Constant, ConstantIndex, ElementType, FieldType, Kind, MethodDescriptor, Opcode};
use runtime::{Class, Definition, Field, Hidden, Loader, Method, Object, Resolved, Result, Thread, exceptions, vm};

/// The descriptors of two common types.
pub(crate) const OBJECT: &str = "Ljava/lang/Object;";
pub(crate) const STRING: &str = "Ljava/lang/String;";

/// The last version in which any method of a class may set its final fields.
const VERSION: u16 = classfile::major::JAVA_8;
/// The operands that a body may have on top of a copy of its parameters.
const SPARE_STACK: u16 = 6;

/// A class under construction.
pub(crate) struct Spinner {
    pub writer: ClassWriter,
    pub name: Vec<u8>,
    /// The constants that are resolved from the start.
    resolved: Vec<(ConstantIndex, Resolved)>,
    is_shared: bool,
}

impl Spinner {
    /// Starts a hidden class.
    pub(crate) fn new(name: impl Into<Vec<u8>>, superclass: &str) -> Self {
        let (name, flags) = (name.into(), AccessFlags::FINAL | AccessFlags::SUPER | AccessFlags::SYNTHETIC);
        Self { writer: ClassWriter::new(VERSION, flags, &name, superclass), name, resolved: vec![], is_shared: false }
    }

    /// Starts a hidden class that serves `caller`, and is named after it.
    pub(crate) fn beside(caller: &Class, suffix: &str) -> Self {
        let name = caller.name.iter().map(|&byte| if caller.is_hidden && byte == b'+' { b'_' } else { byte });
        Self::new(name.chain(suffix.bytes()).collect::<Vec<_>>(), "java/lang/Object")
    }

    /// The boot loader's class with this name, which `write` fills in at its first use. It names all that it uses.
    pub(crate) fn shared(
        thread: &Thread,
        name: &str,
        flags: AccessFlags,
        write: impl FnOnce(&mut Self),
    ) -> Result<&'static Class> {
        let loader = vm().universe.boot_loader;
        if let Some(class) = loader.find_loaded(name.as_bytes()) {
            return Ok(class);
        }
        let writer = ClassWriter::new(VERSION, flags | AccessFlags::SYNTHETIC, name, "java/lang/Object");
        let mut spinner = Self { writer, name: name.into(), resolved: vec![], is_shared: true };
        write(&mut spinner);
        spinner.define(thread, loader, Definition { may_race: true, ..Definition::default() })
    }

    /// Defines the class as a nestmate of `caller`, which it stays loaded with.
    pub(crate) fn define_beside(self, thread: &Thread, caller: &'static Class) -> Result<&'static Class> {
        let mirror = caller.mirror(thread)?;
        let hidden = Hidden {
            nest_host: Some(caller.nest_host(thread)?),
            is_strong: !caller.is_hidden,
            class_data: caller.is_hidden.then_some(mirror),
        };
        let protection_domain = mirror.get_object(thread, vm().known().class_protection_domain);
        let definition = Definition { protection_domain, hidden: Some(hidden), ..Definition::default() };
        self.define(thread, caller.loader, definition)
    }

    /// Defines the class in the boot loader. It keeps `kept` alive, and is unloaded when nothing refers to it.
    pub(crate) fn define_keeping(self, thread: &Thread, kept: Object) -> Result<&'static Class> {
        let hidden = Some(Hidden { class_data: Some(kept), ..Hidden::default() });
        self.define(thread, vm().universe.boot_loader, Definition { hidden, ..Definition::default() })
    }

    fn define(self, thread: &Thread, loader: &'static Loader, definition: Definition) -> Result<&'static Class> {
        let bytes = self.writer.finish().map_err(|error| exceptions::throw(thread, exceptions::LINKAGE, error))?;
        let definition = Definition { is_trusted: true, source: Some("__rjvm__"), ..definition };
        let class = loader.define(thread, Cow::Owned(bytes), definition)?;
        // The handle keeps the class loaded.
        class.mirror(thread)?;
        self.resolved.into_iter().try_for_each(|(index, target)| class.resolve_as(thread, index, target))?;
        Ok(class)
    }

    /// What the new class calls `class`. Two loaders may use one name, and must not share a constant then.
    fn name_for(&self, class: &Class) -> Vec<u8> {
        let is_namesake = |&(_, other): &(_, Resolved)| match other {
            Resolved::Class(other) => other.name == class.name && other != class,
            _ => false,
        };
        let suffix =
            if self.resolved.iter().any(is_namesake) { format!("+{}", class.address()) } else { String::new() };
        [class.name, suffix.as_bytes()].concat()
    }

    /// Adds a method. A shared class is not hidden, so each of its methods says that it is.
    pub(crate) fn declare(&mut self, flags: AccessFlags, name: &[u8], descriptor: &[u8], code: Option<&[u8]>) {
        let mut attributes = Vec::from_iter(code.map(|code| ("Code", code)));
        let annotations;
        if self.is_shared {
            let mut annotation = |name| self.writer.pool.utf8(name).0;
            let hidden = annotation("Ljdk/internal/vm/annotation/Hidden;");
            let intermediary = annotation("Ljava/lang/invoke/LambdaForm$Compiled;");
            annotations = [2, hidden, 0, intermediary, 0].map(u16::to_be_bytes);
            attributes.push(("RuntimeVisibleAnnotations", annotations.as_flattened()));
        }
        self.writer.method_with(flags, name, descriptor, &attributes);
    }

    /// Starts a method, which is added when the result is dropped.
    pub(crate) fn body<'a>(
        &'a mut self,
        flags: AccessFlags,
        name: &'a (impl AsRef<[u8]> + ?Sized),
        descriptor: &'a (impl AsRef<[u8]> + ?Sized),
    ) -> Body<'a> {
        let (name, descriptor) = (name.as_ref(), descriptor.as_ref());
        let signature = MethodDescriptor::parse(descriptor).expect("the VM writes sound descriptors");
        let locals = signature.parameter_slots() as u16 + u16::from(!flags.is_static());
        let code = Assembler::new(2 * locals + SPARE_STACK, locals);
        Body { spinner: self, code, flags, name, descriptor, signature }
    }
}

/// A method under construction.
pub(crate) struct Body<'a> {
    pub spinner: &'a mut Spinner,
    pub code: Assembler,
    flags: AccessFlags,
    name: &'a [u8],
    descriptor: &'a [u8],
    signature: MethodDescriptor<'a>,
}

impl Drop for Body<'_> {
    fn drop(&mut self) {
        let code = std::mem::take(&mut self.code);
        match code.clone().finish() {
            Ok(code) => self.spinner.declare(self.flags, self.name, self.descriptor, Some(&code)),
            // The writer reports the failure when the class is finished.
            Err(_) => self.spinner.writer.method(self.flags, self.name, self.descriptor, code),
        }
    }
}

impl<'a> Body<'a> {
    /// The slot and the type of each parameter, without the receiver.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (u16, FieldType<'a>)> + use<'a> {
        let first = u16::from(!self.flags.is_static());
        let place = |slot: &mut u16, it: FieldType<'a>| Some((std::mem::replace(slot, *slot + it.slots() as u16), it));
        self.signature.parameters().scan(first, place)
    }

    /// Pushes every parameter.
    pub(crate) fn load_parameters(&mut self) {
        self.parameters().for_each(|(slot, parameter)| _ = self.code.load(parameter.kind(), slot));
    }

    /// Pushes the reference in a local.
    pub(crate) fn load_object(&mut self, slot: u16) -> &mut Self {
        self.code.load(Kind::Reference, slot);
        self
    }

    /// Appends an instruction that has no operands.
    pub(crate) fn op(&mut self, opcode: Opcode) -> &mut Self {
        self.code.op(opcode);
        self
    }

    /// Pushes a string constant.
    pub(crate) fn text(&mut self, text: &[u8]) -> &mut Self {
        self.code.with_constant(Opcode::LdcW, self.spinner.writer.pool.string(text));
        self
    }

    /// Returns what is on top of the stack, or nothing, as the descriptor says.
    pub(crate) fn return_result(&mut self) {
        self.code.return_value(self.signature.return_type().map(FieldType::kind));
    }

    /// Calls a method of a class by name.
    pub(crate) fn call(
        &mut self,
        opcode: Opcode,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
    ) -> &mut Self {
        self.code.with_constant(opcode, self.spinner.writer.pool.method_ref(class, name, descriptor));
        self
    }

    /// Appends an instruction that names a class.
    pub(crate) fn with_class_named(&mut self, opcode: Opcode, name: impl AsRef<[u8]>) -> &mut Self {
        self.code.with_constant(opcode, self.spinner.writer.pool.class(name));
        self
    }

    fn resolved_class(&mut self, class: &'static Class) -> ConstantIndex {
        let name = self.spinner.name_for(class);
        let index = self.spinner.writer.pool.class(name);
        self.spinner.resolved.push((index, Resolved::Class(class)));
        index
    }

    /// Appends an instruction on a class, whether or not the new class could access it.
    pub(crate) fn with_class(&mut self, opcode: Opcode, class: &'static Class) -> &mut Self {
        let index = self.resolved_class(class);
        self.code.with_constant(opcode, index);
        self
    }

    /// Appends an instruction on a field, likewise.
    pub(crate) fn with_field(&mut self, opcode: Opcode, field: &'static Field) -> &mut Self {
        let class = self.resolved_class(field.class);
        let pool = &mut self.spinner.writer.pool;
        let name_and_type = pool.name_and_type(field.name, field.descriptor);
        let index = pool.add(Constant::Fieldref { class, name_and_type });
        self.spinner.resolved.push((index, Resolved::Field(field)));
        self.code.with_constant(opcode, index);
        self
    }

    /// Calls a method, likewise, with the instruction that suits it and the class that it is named through.
    pub(crate) fn invoke(&mut self, referenced: &'static Class, method: &'static Method) -> &mut Self {
        let class = self.resolved_class(referenced);
        let pool = &mut self.spinner.writer.pool;
        let name_and_type = pool.name_and_type(method.name, method.descriptor);
        let index = pool.add(match referenced.is_interface() {
            true => Constant::InterfaceMethodref { class, name_and_type },
            false => Constant::Methodref { class, name_and_type },
        });
        self.spinner.resolved.push((index, Resolved::Method(method)));
        match referenced.is_interface() {
            _ if method.is_static() => self.code.with_constant(Opcode::Invokestatic, index),
            _ if method.is_private() || method.is_constructor() => {
                self.code.with_constant(Opcode::Invokespecial, index)
            }
            true => self.code.invoke_interface(index, method.parameter_slots),
            false => self.code.with_constant(Opcode::Invokevirtual, index),
        };
        self
    }

    /// Applies a widening primitive conversion to the value on top of the stack.
    pub(crate) fn widened(&mut self, from: ElementType, to: ElementType) -> &mut Self {
        let opcode = match (from.kind(), to.kind()) {
            (Kind::Int, Kind::Long) => Opcode::I2l,
            (Kind::Int, Kind::Float) => Opcode::I2f,
            (Kind::Int, Kind::Double) => Opcode::I2d,
            (Kind::Long, Kind::Float) => Opcode::L2f,
            (Kind::Long, Kind::Double) => Opcode::L2d,
            (Kind::Float, Kind::Double) => Opcode::F2d,
            _ => return self,
        };
        self.op(opcode)
    }

    /// Boxes the value on top of the stack, unless it is a reference.
    pub(crate) fn boxed(&mut self, element: ElementType) -> &mut Self {
        let Some(wrapper) = wrapper_name(element) else { return self };
        self.call(Opcode::Invokestatic, wrapper, "valueOf", format!("({})L{wrapper};", char::from(element.letter())))
    }

    /// Calls `intValue` or its kin on the instance of `class` that is on top of the stack.
    pub(crate) fn unboxed(&mut self, class: &str, element: ElementType) -> &mut Self {
        let (name, letter) = (element.name(), char::from(element.letter()));
        self.call(Opcode::Invokevirtual, class, format!("{name}Value"), format!("(){letter}"))
    }
}

/// The internal name of a primitive type's wrapper class.
pub(crate) fn wrapper_name(element: ElementType) -> Option<&'static str> {
    Some(match element {
        ElementType::Boolean => "java/lang/Boolean",
        ElementType::Char => "java/lang/Character",
        ElementType::Float => "java/lang/Float",
        ElementType::Double => "java/lang/Double",
        ElementType::Byte => "java/lang/Byte",
        ElementType::Short => "java/lang/Short",
        ElementType::Int => "java/lang/Integer",
        ElementType::Long => "java/lang/Long",
        ElementType::Reference => return None,
    })
}

/// The descriptor of a primitive type, or of `Object` for any reference.
pub(crate) fn erased_type(element: ElementType) -> String {
    if element == ElementType::Reference { OBJECT.into() } else { char::from(element.letter()).into() }
}

/// A method descriptor with `Object` for every reference.
pub(crate) fn erased(signature: MethodDescriptor) -> String {
    let erase = |named: FieldType| erased_type(named.element_type());
    let parameters: String = signature.parameters().map(erase).collect();
    format!("({parameters}){}", signature.return_type().map_or("V".into(), erase))
}

/// A method descriptor with one more parameter in front.
pub(crate) fn with_first(parameter: &str, descriptor: &str) -> String {
    format!("({parameter}{}", &descriptor[1..])
}

/// Spells a descriptor of primitives, objects and strings in letters that a class's name may have: `LI_V`.
pub(crate) fn shape_name(descriptor: &str) -> String {
    descriptor[1..].replace(OBJECT, "L").replace(STRING, "T").replace('[', "A").replace(')', "_")
}
