//! Labels attributes (JVMS §4.7).

use classfile::module::Module;
use classfile::{Attribute, Attributes, ConstantIndex, FlagOwner, RawAttribute, Tag, mutf8};
use spelling::escape;

use super::labeller::{ANY, CLASS, Labeller, NAME_AND_TYPE, UTF8};

const MODULE: &[Tag] = &[Tag::Module];
const PACKAGE: &[Tag] = &[Tag::Package];
const FIELD_VALUE: &[Tag] = &[Tag::Integer, Tag::Long, Tag::Float, Tag::Double, Tag::String];

/// The groups around the body of a method's attribute: `methods`, `method` and `attribute`.
const METHOD_ATTRIBUTE_DEPTH: usize = 3;

impl<'a> Labeller<'a> {
    pub(super) fn attributes(&mut self, attributes: Attributes<'a>) {
        let declared = self.peek(2).unwrap_or(0) as usize;
        self.number("attributes_count", 2);
        for raw in attributes.iter() {
            self.attribute(raw.data().len(), |this| this.whole_attribute(raw));
        }
        if attributes.len() < declared && self.peek(RawAttribute::HEADER_SIZE).is_some() {
            let is_code = self.attribute_name() == "Code";
            let size = self.limit - self.position - RawAttribute::HEADER_SIZE;
            self.attribute(size, |this| {
                if is_code {
                    this.broken_code();
                }
            });
        }
    }

    fn attribute_name(&self) -> String {
        self.text_of(ConstantIndex(self.peek(2).unwrap_or(0) as u16))
    }

    /// An attribute's header, then its `size` bytes: what `body` labels, and the rest as unread.
    fn attribute(&mut self, size: usize, body: impl FnOnce(&mut Self)) {
        self.group("attribute", self.attribute_name(), |this| {
            this.constant("attribute_name_index", UTF8);
            this.number("attribute_length", 4);
            let (outer_limit, end) = (this.limit, this.position + size);
            this.limit = end;
            body(this);
            this.limit = end;
            this.rest("unread");
            this.limit = outer_limit;
        });
    }

    fn whole_attribute(&mut self, raw: RawAttribute<'a>) {
        let pool = &self.class.pool;
        if pool.tag(raw.name) != Some(Tag::Utf8) {
            return;
        }
        match self.check(raw.decode(pool)) {
            // These two hold attributes themselves, and misplaced ones could nest without end.
            Some(Attribute::Code(_) | Attribute::Record(_)) if self.depth > METHOD_ATTRIBUTE_DEPTH => self.rest("info"),
            Some(attribute) => self.attribute_body(attribute),
            None if raw.is_named(pool, "Code") => self.broken_code(),
            None => {}
        }
    }

    fn attribute_body(&mut self, attribute: Attribute<'a>) {
        match attribute {
            Attribute::Synthetic | Attribute::Deprecated => {}
            Attribute::Unknown(_) => self.rest("info"),
            Attribute::Code(code) => self.code(&code),
            Attribute::StackMapTable(table) => self.stack_map(table),
            Attribute::ConstantValue(_) => self.constant("constantvalue_index", FIELD_VALUE),
            Attribute::Signature(_) => self.constant("signature_index", UTF8),
            Attribute::SourceFile(_) => self.constant("sourcefile_index", UTF8),
            Attribute::NestHost(_) => self.constant("host_class_index", CLASS),
            Attribute::Exceptions(_) => self.constants(["number_of_exceptions", "exception"], CLASS),
            Attribute::NestMembers(_) | Attribute::PermittedSubclasses(_) => {
                self.constants(["number_of_classes", "class"], CLASS);
            }
            Attribute::EnclosingMethod { .. } => {
                self.constant("class_index", CLASS);
                self.optional("method_index", NAME_AND_TYPE);
            }
            Attribute::SourceDebugExtension(text) => {
                self.bytes("debug_extension", text.len(), escape::string_literal(mutf8::utf16_units(text)));
            }
            Attribute::InnerClasses(table) => self.table(["number_of_classes", "class"], table.iter(), |this, _| {
                this.constant("inner_class_info_index", CLASS);
                this.optional("outer_class_info_index", CLASS);
                this.optional("inner_name_index", UTF8);
                this.flags("inner_class_access_flags", FlagOwner::InnerClass);
            }),
            Attribute::LineNumberTable(table) => {
                self.table(["line_number_table_length", "line"], table.iter(), |this, _| {
                    this.numbers(&["start_pc", "line_number"]);
                });
            }
            Attribute::LocalVariableTable(table) => {
                self.local_variables("local_variable_table_length", table.len(), "descriptor_index");
            }
            Attribute::LocalVariableTypeTable(table) => {
                self.local_variables("local_variable_type_table_length", table.len(), "signature_index");
            }
            Attribute::MethodParameters(table) => {
                self.number("parameters_count", 1);
                for _ in table.iter() {
                    self.entry("parameter", |this| {
                        this.optional("name_index", UTF8);
                        this.flags("access_flags", FlagOwner::Parameter);
                    });
                }
            }
            Attribute::BootstrapMethods(list) => {
                self.table(["num_bootstrap_methods", "bootstrap_method"], list, |this, _| {
                    this.constant("bootstrap_method_ref", &[Tag::MethodHandle]);
                    this.constants(["num_bootstrap_arguments", "bootstrap_argument"], ANY);
                });
            }
            Attribute::Record(list) => self.table(["components_count", "component"], list, |this, component| {
                this.constant("name_index", UTF8);
                this.constant("descriptor_index", UTF8);
                this.attributes(component.attributes);
            }),
            Attribute::RuntimeVisibleAnnotations(list) | Attribute::RuntimeInvisibleAnnotations(list) => {
                self.annotations(&list);
            }
            Attribute::RuntimeVisibleParameterAnnotations(lists)
            | Attribute::RuntimeInvisibleParameterAnnotations(lists) => {
                self.number("num_parameters", 1);
                lists.iter().for_each(|list| self.entry("parameter_annotations", |this| this.annotations(list)));
            }
            Attribute::RuntimeVisibleTypeAnnotations(list) | Attribute::RuntimeInvisibleTypeAnnotations(list) => {
                self.table(["num_annotations", "type_annotation"], &list, Self::type_annotation);
            }
            Attribute::AnnotationDefault(value) => self.element_value(&value),
            Attribute::Module(module) => self.module(&module),
            Attribute::ModulePackages(_) => self.constants(["package_count", "package_index"], PACKAGE),
            Attribute::ModuleMainClass(_) => self.constant("main_class_index", CLASS),
            Attribute::ModuleTarget(_) => self.optional("target_platform_index", UTF8),
            Attribute::ModuleResolution(_) => self.number("resolution_flags", 2),
            Attribute::ModuleHashes { hashes, .. } => {
                self.constant("algorithm_index", UTF8);
                self.table(["hashes_count", "module_hash"], hashes, |this, entry| {
                    this.constant("module_name_index", MODULE);
                    this.number("hash_length", 2);
                    this.bytes("hash", entry.hash.len(), String::new());
                });
            }
        }
    }

    fn local_variables(&mut self, length_name: &'static str, length: usize, type_name: &'static str) {
        self.table([length_name, "variable"], 0..length, |this, _| {
            this.numbers(&["start_pc", "length"]);
            this.constant("name_index", UTF8);
            this.constant(type_name, UTF8);
            this.number("index", 2);
        });
    }

    fn module(&mut self, module: &Module) {
        self.constant("module_name_index", MODULE);
        self.flags("module_flags", FlagOwner::Module);
        self.optional("module_version_index", UTF8);
        self.table(["requires_count", "requires"], module.requires.iter(), |this, _| {
            this.constant("requires_index", MODULE);
            this.flags("requires_flags", FlagOwner::Requires);
            this.optional("requires_version_index", UTF8);
        });
        self.table(["exports_count", "exports"], &module.exports, |this, _| {
            this.constant("exports_index", PACKAGE);
            this.flags("exports_flags", FlagOwner::Exports);
            this.constants(["exports_to_count", "exports_to_index"], MODULE);
        });
        self.table(["opens_count", "opens"], &module.opens, |this, _| {
            this.constant("opens_index", PACKAGE);
            this.flags("opens_flags", FlagOwner::Exports);
            this.constants(["opens_to_count", "opens_to_index"], MODULE);
        });
        self.constants(["uses_count", "uses_index"], CLASS);
        self.table(["provides_count", "provides"], &module.provides, |this, _| {
            this.constant("provides_index", CLASS);
            this.constants(["provides_with_count", "provides_with_index"], CLASS);
        });
    }
}
