//! Labels annotations (JVMS §4.7.16 to §4.7.22).

use classfile::Tag;
use classfile::annotation::{Annotation, ElementValue, Target, TypeAnnotation};

use super::labeller::{Labeller, UTF8};
use crate::terms::{path_step_name, target_type_name};

impl Labeller<'_> {
    pub(super) fn annotations(&mut self, annotations: &[Annotation]) {
        self.table(["num_annotations", "annotation"], annotations, Self::annotation);
    }

    fn annotation(&mut self, annotation: &Annotation) {
        self.constant("type_index", UTF8);
        self.table(["num_element_value_pairs", "element"], &annotation.elements, |this, (_, value)| {
            this.constant("element_name_index", UTF8);
            this.element_value(value);
        });
    }

    pub(super) fn element_value(&mut self, value: &ElementValue) {
        self.described("tag", 1, |tag| format!("'{}'", char::from(tag as u8)));
        match value {
            ElementValue::Constant(tag, _) => {
                let kind = match tag {
                    b's' => Tag::Utf8,
                    b'J' => Tag::Long,
                    b'F' => Tag::Float,
                    b'D' => Tag::Double,
                    _ => Tag::Integer,
                };
                self.constant("const_value_index", &[kind]);
            }
            ElementValue::Enum { .. } => {
                self.constant("type_name_index", UTF8);
                self.constant("const_name_index", UTF8);
            }
            ElementValue::Class(_) => self.constant("class_info_index", UTF8),
            ElementValue::Annotation(annotation) => self.entry("annotation", |this| this.annotation(annotation)),
            ElementValue::Array(values) => self.table(["num_values", "value"], values, Self::element_value),
        }
    }

    pub(super) fn type_annotation(&mut self, annotated: &TypeAnnotation) {
        self.described("target_type", 1, |byte| format!("{byte:#04x} ({})", target_type_name(annotated.target_type)));
        match annotated.target {
            Target::Empty => {}
            Target::TypeParameter(_) => self.number("type_parameter_index", 1),
            Target::Supertype(_) => self.number("supertype_index", 2),
            Target::TypeParameterBound { .. } => {
                self.number("type_parameter_index", 1);
                self.number("bound_index", 1);
            }
            Target::FormalParameter(_) => self.number("formal_parameter_index", 1),
            Target::Throws(_) => self.number("throws_type_index", 2),
            Target::LocalVariable(ranges) => self.table(["table_length", "range"], ranges.iter(), |this, _| {
                this.numbers(&["start_pc", "length", "index"]);
            }),
            Target::Catch(_) => self.number("exception_table_index", 2),
            Target::Offset(_) => self.number("offset", 2),
            Target::TypeArgument { .. } => {
                self.number("offset", 2);
                self.number("type_argument_index", 1);
            }
        }
        self.number("path_length", 1);
        for step in annotated.path.iter() {
            self.entry("path", |this| {
                this.described("type_path_kind", 1, |kind| format!("{kind} ({})", path_step_name(step.kind)));
                this.number("type_argument_index", 1);
            });
        }
        self.entry("annotation", |this| this.annotation(&annotated.annotation));
    }
}
