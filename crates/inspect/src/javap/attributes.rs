//! Attributes, as `javap -v` shows them.

use classfile::attribute::{BootstrapMethod, InnerClass, LocalVariable, MethodParameter, RecordComponent};
use classfile::{AccessFlags, Attribute, Attributes, ConstantIndex, FlagOwner, RawAttribute, Table};

use super::Listing;
use super::constants::decode;

/// How many spaces fill up `text` to a width in UTF-16 units, which is how Java counts.
fn padding(text: &str, width: usize) -> usize {
    width.saturating_sub(text.encode_utf16().count())
}

impl<'a> Listing<'a> {
    pub(super) fn attributes(&mut self, attributes: Attributes<'a>) {
        attributes.iter().for_each(|attribute| self.attribute(attribute));
    }

    pub(super) fn attribute(&mut self, raw: RawAttribute<'a>) {
        let Some(attribute) = self.constants.check(raw.decode(&self.class.pool)) else { return };
        let name = self.constants.utf8(raw.name);
        let heading = [&name, ":"].concat();
        match attribute {
            // These two hold attributes themselves, and misplaced ones could nest without end.
            Attribute::Code(_) | Attribute::Record(_) if self.out.depth() > 2 => {
                self.other_attribute(&name, raw.data())
            }
            Attribute::Code(code) => self.code(&code),
            Attribute::StackMapTable(table) => self.stack_map(table),
            Attribute::Synthetic | Attribute::Deprecated => writeln!(self.out, "{heading} true"),
            Attribute::ConstantValue(index) | Attribute::NestHost(index) => {
                writeln!(self.out, "{heading} {}", self.constants.with_kind(index));
            }
            Attribute::SourceFile(file) => writeln!(self.out, "{heading} \"{}\"", self.constants.utf8(file)),
            Attribute::Signature(index) => {
                write!(self.out, "{heading} {index}");
                self.out.comment(self.constants.utf8(index));
            }
            Attribute::ModuleMainClass(class) => {
                write!(self.out, "{heading} {class}");
                self.out.comment(self.constants.class_name(class));
            }
            Attribute::EnclosingMethod { class, method } => {
                let method_name = method.non_zero().and_then(|method| {
                    Some(format!(".{}", decode(self.constants.check(self.class.pool.name_and_type(method))?.name)))
                });
                write!(self.out, "{heading} {class}.{method}");
                self.out.comment(self.constants.class_name(class) + &method_name.unwrap_or_default());
            }
            Attribute::InnerClasses(classes) => {
                let visibility = self.style.visibility;
                let shown = classes.iter().filter(|class| visibility.shows(class.flags));
                if shown.clone().next().is_some() {
                    self.section(&heading, |this| shown.for_each(|class| this.inner_class(class)));
                }
            }
            Attribute::Unknown(data) => self.other_attribute(&name, data),
            _ => self.section(&heading, |this| this.attribute_body(attribute)),
        }
    }

    /// What stands below the name of an attribute that takes several lines.
    fn attribute_body(&mut self, attribute: Attribute<'a>) {
        match attribute {
            Attribute::Exceptions(classes) => {
                self.out.put("throws ");
                self.class_names(classes);
                self.out.end();
            }
            Attribute::NestMembers(classes) | Attribute::PermittedSubclasses(classes) => {
                classes.iter().for_each(|class| self.out.line(&self.constants.value(class)));
            }
            Attribute::LineNumberTable(lines) => {
                lines.iter().for_each(|entry| writeln!(self.out, "line {}: {}", entry.line, entry.start));
            }
            Attribute::LocalVariableTable(variables) | Attribute::LocalVariableTypeTable(variables) => {
                self.out.line("Start  Length  Slot  Name   Signature");
                variables.iter().for_each(|variable| self.local_variable(variable));
            }
            Attribute::MethodParameters(parameters) => {
                self.out.line("Name                           Flags");
                parameters.iter().for_each(|parameter| self.parameter(parameter));
            }
            Attribute::SourceDebugExtension(bytes) => {
                let text = String::from_utf8_lossy(bytes);
                let text_lines = text.trim_end_matches(['\r', '\n']).split(['\r', '\n']).enumerate();
                text_lines.filter(|&(n, line)| n == 0 || !line.is_empty()).for_each(|(_, line)| self.out.line(line));
            }
            Attribute::BootstrapMethods(methods) => {
                methods.iter().enumerate().for_each(|(position, method)| self.bootstrap_method(position, method));
            }
            Attribute::Record(components) => components.iter().for_each(|component| self.record_component(component)),
            Attribute::RuntimeVisibleAnnotations(list) | Attribute::RuntimeInvisibleAnnotations(list) => {
                self.annotations(&list);
            }
            Attribute::RuntimeVisibleParameterAnnotations(lists)
            | Attribute::RuntimeInvisibleParameterAnnotations(lists) => {
                for (position, list) in lists.iter().enumerate() {
                    self.section(&format!("parameter {position}:"), |this| this.annotations(list));
                }
            }
            Attribute::RuntimeVisibleTypeAnnotations(list) | Attribute::RuntimeInvisibleTypeAnnotations(list) => {
                self.type_annotations(&list);
            }
            Attribute::AnnotationDefault(value) => self.annotation_default(&value),
            _ => self.module_attribute_body(attribute),
        }
    }

    pub(super) fn class_names(&mut self, classes: Table<ConstantIndex>) {
        for (position, class) in classes.iter().enumerate() {
            write!(self.out, "{}{}", if position == 0 { "" } else { ", " }, self.constants.class_name(class));
        }
    }

    fn inner_class(&mut self, class: InnerClass) {
        let (mut indices, mut names) = (class.inner_class.to_string(), self.constants.with_kind(class.inner_class));
        if let Some(name) = class.name.non_zero() {
            (indices, names) = (format!("{name}= {indices}"), format!("{}={names}", self.constants.utf8(name)));
        }
        if let Some(outer) = class.outer_class.non_zero() {
            (indices, names) = (format!("{indices} of {outer}"), names + " of " + &self.constants.with_kind(outer));
        }
        self.modifiers(class.flags, FlagOwner::InnerClass);
        write!(self.out, "{indices};");
        self.out.comment(names);
    }

    fn local_variable(&mut self, LocalVariable { start, length, slot, name, descriptor }: LocalVariable) {
        let (name, descriptor) = (self.constants.value(name), self.constants.value(descriptor));
        writeln!(self.out, "{start:5} {length:7} {slot:5} {:1$}{name}   {descriptor}", "", padding(&name, 5));
    }

    fn parameter(&mut self, parameter: MethodParameter) {
        let name = parameter.name.non_zero().map_or("<no name>".into(), |name| self.constants.value(name));
        write!(self.out, "{name}{:1$}", "", padding(&name, 31));
        let mandated = AccessFlags::from(0x8000);
        let words = [(AccessFlags::FINAL, "final "), (mandated, "mandated "), (AccessFlags::SYNTHETIC, "synthetic")];
        words.iter().filter(|(flag, _)| parameter.flags.contains(*flag)).for_each(|(_, word)| self.out.put(word));
        self.out.end();
    }

    fn bootstrap_method(&mut self, position: usize, BootstrapMethod { method, arguments, .. }: &BootstrapMethod) {
        self.section(&format!("{position}: {method} {}", self.constants.value(*method)), |this| {
            this.section("Method arguments:", |this| {
                arguments.iter().for_each(|index| writeln!(this.out, "{index} {}", this.constants.value(index)));
            });
        });
    }

    fn record_component(&mut self, component: &RecordComponent<'a>) {
        self.variable(component.name, component.descriptor, component.attributes);
        self.section(";", |this| {
            this.descriptor(component.descriptor);
            this.attributes(component.attributes);
            this.out.end();
        });
    }

    /// An attribute that the JVMS does not define. `javap` knows the three that `javac -Xjcov` writes.
    fn other_attribute(&mut self, name: &str, data: &[u8]) {
        match (name, data) {
            ("CompilationID" | "SourceID", &[high, low]) => {
                self.out.put(&self.constants.with_kind(u16::from_be_bytes([high, low]).into()));
            }
            ("CharacterRangeTable", [_, _, ranges @ ..]) => self.section("CharacterRangeTable:", |this| {
                ranges.as_chunks().0.iter().for_each(|range| this.character_range(range));
            }),
            _ => {
                write!(self.out, "  {name}: length = {:#X} (unknown attribute)\n   ", data.len());
                for (position, byte) in data.iter().enumerate() {
                    write!(self.out, "{byte:02X}{}", if position % 16 == 15 { "\n   " } else { " " });
                }
                self.out.end();
            }
        }
    }

    fn character_range(&mut self, entry: &[u8; 14]) {
        const KINDS: &str =
            "statement block assignment flow-controller flow-target invoke create branch-true branch-false";
        let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | i32::from(byte));
        let [start, end, from, to, flags] = [0..2, 2..4, 4..8, 8..12, 12..14].map(|field| number(&entry[field]));
        let [from_place, to_place] = [from, to].map(|packed| format!("{:4}:{:02}", packed >> 10, packed & 0x3ff));
        let kinds = KINDS.split(' ').enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
        let kinds: String = kinds.flat_map(|(_, kind)| [", ", kind]).collect();
        write!(self.out, "    {start:2}, {end:2}, {from:6x}, {to:6x}, {flags:4x}");
        self.out.comment(format_args!("{start:2}, {end:2}, {from_place}, {to_place}{kinds}"));
    }
}
