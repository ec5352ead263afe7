//! A class as the text that JDK 25's `javap` prints, to the last space.

mod annotations;
mod attributes;
mod code;
mod constants;
mod flags;
mod lines;
mod module;

use std::cell::OnceCell;
use std::io;

use classfile::{
    AccessFlags, Attribute, Attributes, ClassFile, ConstantIndex, Error, ErrorKind, FlagOwner, Member, Tag,
};
use sha2::{Digest, Sha256};

use self::constants::Constants;
use self::lines::Lines;
use crate::input::Input;
use crate::output::Device;
use crate::signature::{self, OBJECT, ObjectBound};
use crate::style::{Style, Visibility};

impl Style {
    fn object_bound(self) -> ObjectBound {
        if self.verbose { ObjectBound::Shown } else { ObjectBound::Implied }
    }
}

/// Prints what can be read of a class. Returns the first fault that it met.
pub fn write(input: &Input, style: Style, device: Device, output: &mut dyn io::Write) -> io::Result<Option<Error>> {
    let (class, fault) = ClassFile::parse_partial(&input.bytes);
    let constants = Constants { class: &class, fault: fault.map_or_else(OnceCell::new, OnceCell::from) };
    let mut listing = Listing { class: &class, style, constants, out: Lines::new(output, device) };
    listing.origin(input);
    if class.sections.fields.is_some() {
        listing.class();
    } else if class.pool.count() > 1 {
        listing.constant_pool();
    }
    listing.out.finish().map(|()| listing.constants.fault.into_inner())
}

struct Listing<'a> {
    class: &'a ClassFile<'a>,
    style: Style,
    constants: Constants<'a>,
    out: Lines<'a>,
}

impl<'a> Listing<'a> {
    fn find(&self, attributes: Attributes<'a>, name: &str) -> Option<Attribute<'a>> {
        self.constants.check(attributes.get(&self.class.pool, name))?
    }

    /// Writes a heading, and what `body` writes one level deeper.
    fn section(&mut self, heading: &str, body: impl FnOnce(&mut Self)) {
        self.out.line(heading);
        self.indented(body);
    }

    fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.out.indent(1);
        body(self);
        self.out.indent(-1);
    }

    fn generic_signature(&self, attributes: Attributes<'a>) -> Option<ConstantIndex> {
        match self.find(attributes, "Signature")? {
            Attribute::Signature(index) => Some(index),
            _ => None,
        }
    }

    fn parse_signature<T>(&self, index: ConstantIndex, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let offset = self.class.pool.offset(index).unwrap_or(0);
        let malformed = || Error::new(ErrorKind::ClassFormat, offset, format_args!("{index} does not spell a type"));
        self.constants.check(self.class.pool.utf8(index))?;
        self.constants.check(parse(&self.constants.utf8(index)).ok_or_else(malformed))
    }

    fn type_name(&self, index: ConstantIndex) -> String {
        self.parse_signature(index, signature::parse_type).unwrap_or("???".into())
    }

    /// `java.util.List<T> name`, for a field or a record component.
    fn variable(&mut self, name: ConstantIndex, descriptor: ConstantIndex, attributes: Attributes<'a>) {
        let type_name = self.type_name(self.generic_signature(attributes).unwrap_or(descriptor));
        write!(self.out, "{type_name} {}", self.constants.utf8(name));
    }

    fn descriptor(&mut self, descriptor: ConstantIndex) {
        if self.style.descriptors {
            writeln!(self.out, "descriptor: {}", self.constants.utf8(descriptor));
        }
    }

    fn origin(&mut self, input: &Input) {
        if self.style.origin {
            writeln!(self.out, "Classfile {}", input.location);
            self.out.indent(1);
            match input.modified {
                Some(date) => write!(self.out, "Last modified {}; size", date.format("%b %-d, %Y")),
                None => self.out.put("Size"),
            }
            writeln!(self.out, " {} bytes\nSHA-256 checksum {:x}", input.bytes.len(), Sha256::digest(&input.bytes));
        }
        if let Some(Attribute::SourceFile(file)) = self.find(self.class.attributes, "SourceFile") {
            writeln!(self.out, "Compiled from \"{}\"", self.constants.utf8(file));
        }
        self.out.indent(-isize::from(self.style.origin));
    }

    fn class(&mut self) {
        let class = self.class;
        let module = match self.find(class.attributes, "Module") {
            Some(Attribute::Module(module)) if class.flags.contains(AccessFlags::MODULE) => Some(module),
            _ => None,
        };
        self.modifiers(class.flags, FlagOwner::Class);
        if let Some(module) = &module {
            self.module_name(module);
        } else {
            let keyword = if class.flags.is_interface() { "interface" } else { "class" };
            write!(self.out, "{keyword} {}", self.constants.class_name(class.this_class));
        }
        self.supertypes();
        if self.style.verbose {
            self.section("", Self::summary);
            self.constant_pool();
        } else {
            self.out.put(" ");
        }
        self.section("{", |this| {
            if let Some(module) = module.filter(|_| !this.style.verbose) {
                this.module_directives(&module);
            }
            let visibility = this.style.visibility;
            let is_shown = |member: &&Member| visibility.shows(member.flags);
            class.fields.iter().filter(is_shown).for_each(|field| this.field(field));
            class.methods.iter().filter(is_shown).for_each(|method| this.method(method));
            this.out.gap_pending = false;
        });
        self.out.line("}");
        if self.style.verbose {
            self.attributes(class.attributes);
        }
    }

    fn supertypes(&mut self) {
        let (class, verbose) = (self.class, self.style.verbose);
        let (superclass, interfaces) = if let Some(index) = self.generic_signature(class.attributes) {
            let Some(generic) =
                self.parse_signature(index, |text| signature::parse_class(text, self.style.object_bound()))
            else {
                return;
            };
            self.out.put(&generic.type_parameters);
            let superclass = Some(generic.supertypes[0].clone()).filter(|name| verbose || name != OBJECT);
            (superclass, generic.supertypes[1..].join(", "))
        } else {
            let name = |index| self.constants.class_name(index);
            let superclass = class.super_class.non_zero().map(name).filter(|name| name != OBJECT);
            (superclass, class.interfaces.iter().map(name).collect::<Vec<_>>().join(","))
        };
        if let Some(superclass) = superclass.filter(|_| !class.flags.is_interface()) {
            write!(self.out, " extends {superclass}");
        }
        if !interfaces.is_empty() {
            write!(self.out, " {} {interfaces}", if class.flags.is_interface() { "extends" } else { "implements" });
        }
    }

    fn summary(&mut self) {
        let class = self.class;
        writeln!(self.out, "minor version: {}\nmajor version: {}", class.version.minor, class.version.major);
        self.flags(class.flags, FlagOwner::Class);
        write!(self.out, "this_class: {}", class.this_class);
        self.out.comment(self.constants.text_of(class.this_class, Tag::Class));
        write!(self.out, "super_class: {}", class.super_class);
        match class.super_class.non_zero() {
            Some(index) => self.out.comment(self.constants.text_of(index, Tag::Class)),
            None => self.out.end(),
        }
        write!(self.out, "interfaces: {}, fields: {}, ", class.interfaces.len(), class.fields.len());
        writeln!(self.out, "methods: {}, attributes: {}", class.methods.len(), class.attributes.len());
    }

    fn field(&mut self, field: &Member<'a>) {
        self.modifiers(field.flags, FlagOwner::Field);
        self.variable(field.name, field.descriptor, field.attributes);
        if self.style.constants
            && let Some(Attribute::ConstantValue(value)) = self.find(field.attributes, "ConstantValue")
        {
            write!(self.out, " = {}", self.constants.literal(value, &self.constants.utf8(field.descriptor)));
        }
        self.section(";", |this| this.member_details(field, FlagOwner::Field));
        if self.style.verbose || self.style.code || self.style.debug_tables {
            self.out.end();
        }
    }

    fn member_details(&mut self, member: &Member<'a>, owner: FlagOwner) {
        self.descriptor(member.descriptor);
        if self.style.verbose {
            self.flags(member.flags, owner);
            self.attributes(member.attributes);
        }
    }

    fn method(&mut self, method: &Member<'a>) {
        let style = self.style;
        self.modifiers(method.flags, FlagOwner::Method);
        self.method_declaration(method);
        self.section(";", |this| {
            this.member_details(method, FlagOwner::Method);
            if style.code
                && !style.verbose
                && let Some(Attribute::Code(code)) = this.find(method.attributes, "Code")
            {
                this.code(&code);
            }
        });
        self.out.gap_pending = style.code || style.descriptors || style.debug_tables;
    }

    fn method_declaration(&mut self, method: &Member<'a>) {
        let (class, name) = (self.class, self.constants.utf8(method.name));
        let never_default = AccessFlags::ABSTRACT | AccessFlags::STATIC | AccessFlags::PRIVATE;
        if class.flags.is_interface()
            && class.version.java_release() >= 8
            && !method.flags.intersects(never_default)
            && name != "<clinit>"
        {
            self.out.put("default ");
        }

        let index = self.generic_signature(method.attributes).unwrap_or(method.descriptor);
        let Some(declared) =
            self.parse_signature(index, |text| signature::parse_method(text, self.style.object_bound()))
        else {
            return write!(self.out, "??? {name}(???)");
        };
        if !declared.type_parameters.is_empty() {
            write!(self.out, "{} ", declared.type_parameters);
        }
        let mut parameters = declared.parameters.join(", ");
        if let Some(brackets) = parameters.rfind("[]").filter(|_| method.flags.contains(AccessFlags::VARARGS)) {
            parameters.replace_range(brackets..brackets + 2, "...");
        }
        match &*name {
            "<clinit>" => self.out.put("{}"),
            "<init>" => write!(self.out, "{}({parameters})", self.constants.class_name(class.this_class)),
            _ => write!(self.out, "{} {name}({parameters})", declared.result),
        }
        if let Some(Attribute::Exceptions(erased)) = self.find(method.attributes, "Exceptions") {
            self.out.put(" throws ");
            if declared.throws.is_empty() {
                self.class_names(erased)
            } else {
                self.out.put(&declared.throws.join(", "))
            }
        }
    }
}
