//! Annotations. `javap` shows each one twice: as indices into the pool, then spelled out.

use classfile::annotation::{Annotation, ElementValue, Target, TypeAnnotation};
use classfile::{Constant, ConstantIndex};

use super::Listing;
use crate::terms::{path_step_name, target_type_name};

impl Listing<'_> {
    pub(super) fn annotations(&mut self, annotations: &[Annotation]) {
        for (position, annotation) in annotations.iter().enumerate() {
            self.annotation(position, annotation, "");
        }
    }

    pub(super) fn type_annotations(&mut self, annotations: &[TypeAnnotation]) {
        for (position, annotated) in annotations.iter().enumerate() {
            let mut place = format!(": {}{}", target_type_name(annotated.target_type), target(annotated.target));
            if !annotated.path.is_empty() {
                let steps = annotated.path.iter().map(|step| match step.kind {
                    3 => format!("{}({})", path_step_name(step.kind), step.argument),
                    kind => path_step_name(kind).to_owned(),
                });
                place += &format!(", location=[{}]", joined(steps, ", "));
            }
            self.annotation(position, &annotated.annotation, &place);
        }
    }

    fn annotation(&mut self, position: usize, annotation: &Annotation, place: &str) {
        let heading = format!("{position}: {}{place}", annotation_indices(annotation));
        self.section(&heading, |this| this.spell_annotation(annotation));
        self.out.end();
    }

    pub(super) fn annotation_default(&mut self, value: &ElementValue) {
        self.section(&format!("default_value: {}", value_indices(value)), |this| this.spell_value(value));
        self.out.end();
    }

    fn spell_annotation(&mut self, annotation: &Annotation) {
        self.out.put(&self.type_name(annotation.descriptor));
        if !annotation.elements.is_empty() {
            self.section("(", |this| {
                for (name, value) in &annotation.elements {
                    write!(this.out, "{}=", this.constants.value(*name));
                    this.spell_value(value);
                    this.out.end();
                }
            });
            self.out.put(")");
        }
    }

    fn spell_value(&mut self, value: &ElementValue) {
        match *value {
            ElementValue::Constant(tag, index) => self.spell_constant(tag, index),
            ElementValue::Enum { descriptor, name } => {
                write!(self.out, "{}.{}", self.constants.value(descriptor), self.constants.value(name));
            }
            ElementValue::Class(descriptor) => write!(self.out, "class {}", self.constants.value(descriptor)),
            ElementValue::Annotation(ref annotation) => {
                self.out.put("@");
                self.spell_annotation(annotation);
            }
            ElementValue::Array(ref values) => {
                self.out.put("[");
                for (position, value) in values.iter().enumerate() {
                    self.out.put(if position == 0 { "" } else { "," });
                    self.spell_value(value);
                }
                self.out.put("]");
            }
        }
    }

    fn spell_constant(&mut self, tag: u8, index: ConstantIndex) {
        let (out, text) = (&mut self.out, self.constants.value(index));
        match (tag, self.class.pool.get(index)) {
            (b'B', _) => write!(out, "(byte) {text}"),
            (b'S', _) => write!(out, "(short) {text}"),
            (b's', _) => write!(out, "\"{text}\""),
            (b'C', Ok(Constant::Integer(unit))) => {
                write!(out, "'{}'", char::from_u32((unit as u16).into()).unwrap_or('?'));
            }
            (b'Z', Ok(Constant::Integer(value @ (0 | 1)))) => write!(out, "{}", value == 1),
            (b'Z', _) => write!(out, "{index}"),
            _ => out.put(&text),
        }
    }
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

fn annotation_indices(annotation: &Annotation) -> String {
    let elements = annotation.elements.iter().map(|(name, value)| format!("{name}={}", value_indices(value)));
    format!("{}({})", annotation.descriptor, joined(elements, ","))
}

fn value_indices(value: &ElementValue) -> String {
    match value {
        ElementValue::Constant(tag, index) => format!("{}{index}", char::from(*tag)),
        ElementValue::Enum { descriptor, name } => format!("e{descriptor}.{name}"),
        ElementValue::Class(descriptor) => format!("c{descriptor}"),
        ElementValue::Annotation(annotation) => format!("@{}", annotation_indices(annotation)),
        ElementValue::Array(values) => format!("[{}]", joined(values.iter().map(value_indices), ",")),
    }
}

fn target(target: Target) -> String {
    match target {
        Target::Empty => String::new(),
        Target::TypeParameter(position) | Target::FormalParameter(position) => format!(", param_index={position}"),
        Target::TypeParameterBound { parameter, bound } => format!(", param_index={parameter}, bound_index={bound}"),
        Target::Supertype(position) | Target::Throws(position) => format!(", type_index={position}"),
        Target::Catch(handler) => format!(", exception_index={handler}"),
        Target::Offset(offset) => format!(", offset={offset}"),
        Target::TypeArgument { offset, argument } => format!(", offset={offset}, type_index={argument}"),
        Target::LocalVariable(ranges) if ranges.is_empty() => ", lvarOffset is Null!".to_owned(),
        Target::LocalVariable(ranges) => {
            let ranges =
                ranges.iter().map(|it| format!("start_pc={}, length={}, index={}", it.start, it.length, it.slot));
            format!(", {{{}}}", joined(ranges, "; "))
        }
    }
}
