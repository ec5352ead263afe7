//! A record's `equals`, `hashCode` and `toString`, in place of `ObjectMethods`.

use classfile::{AccessFlags, ElementType, Kind, Opcode, ReferenceKind, Tag};
use runtime::{CallSite, Class, Field, KnownMethod, Object, Thread};

use crate::bootstrap::Specifier;
use crate::concat::Recipe;
use crate::spin::{self, Body, OBJECT, STRING, Spinner};
use crate::{Attempt, Declined, require};

static SIMPLE_NAME: KnownMethod = KnownMethod::new("java/lang/Class", "getSimpleName", "()Ljava/lang/String;");

/// Stands in for `bootstrap`, whose arguments are the class, the components' names and a getter for each.
pub(crate) fn link(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    let record = site.caller;
    require(site.class_argument(thread, 0)? == record && !record.is_hidden)?;
    let field = |getter| {
        let (kind, index, reference) = site.handle(getter)?;
        require(kind == ReferenceKind::GetField && reference.tag == Tag::Fieldref)?;
        let field = record.resolve_field(thread, index)?;
        require(field.class == record && reference.class_name == record.name && !field.is_static()).map(|()| field)
    };
    let fields = site.arguments.iter().skip(2).map(field).collect::<Attempt<Vec<_>>>()?;
    let receiver = [b"(", &record.descriptor()[..]].concat();
    let rest = site.descriptor.strip_prefix(&receiver[..]).ok_or(Declined::Unusual)?;
    let mut spinner = Spinner::beside(record, "$$ObjectMethod");
    let mut appendix = None;
    match (site.name, rest) {
        (b"equals", b"Ljava/lang/Object;)Z") => {
            write_equals(spinner.body(AccessFlags::STATIC, site.name, site.descriptor), record, &fields);
        }
        (b"hashCode", b")I") => write_hash_code(spinner.body(AccessFlags::STATIC, site.name, site.descriptor), &fields),
        (b"toString", b")Ljava/lang/String;") => appendix = write_to_string(thread, &mut spinner, site, &fields)?,
        _ => return Err(Declined::Unusual),
    }
    Ok(CallSite { target: &spinner.define_beside(thread, record)?.methods[0], appendix })
}

/// Like the library, it compares the last component first.
fn write_equals(mut body: Body, record: &'static Class, fields: &[&'static Field]) {
    let (equal, unequal) = (body.code.label(), body.code.label());
    body.load_object(0).load_object(1).code.branch(Opcode::IfAcmpeq, equal);
    body.load_object(1).with_class(Opcode::Instanceof, record).code.branch(Opcode::Ifeq, unequal);
    for field in fields.iter().rev() {
        body.load_object(0).with_field(Opcode::Getfield, field).load_object(1).with_field(Opcode::Getfield, field);
        let (body, differs) = match field.element.kind() {
            Kind::Int => (&mut body, Opcode::IfIcmpne),
            Kind::Long => (body.op(Opcode::Lcmp), Opcode::Ifne),
            Kind::Float => (body.call(Opcode::Invokestatic, "java/lang/Float", "compare", "(FF)I"), Opcode::Ifne),
            Kind::Double => (body.call(Opcode::Invokestatic, "java/lang/Double", "compare", "(DD)I"), Opcode::Ifne),
            Kind::Reference => {
                let descriptor = format!("({OBJECT}{OBJECT})Z");
                (body.call(Opcode::Invokestatic, "java/util/Objects", "equals", descriptor), Opcode::Ifeq)
            }
        };
        body.code.branch(differs, unequal);
    }
    body.code.bind(equal).int(1).op(Opcode::Ireturn).bind(unequal).int(0).op(Opcode::Ireturn);
}

fn write_hash_code(mut body: Body, fields: &[&'static Field]) {
    if fields.is_empty() {
        body.code.int(0);
    }
    for (position, field) in fields.iter().enumerate() {
        if position > 0 {
            body.code.int(31).op(Opcode::Imul);
        }
        body.load_object(0).with_field(Opcode::Getfield, field);
        if field.element.kind() != Kind::Int || field.element == ElementType::Boolean {
            let class = spin::wrapper_name(field.element).unwrap_or("java/util/Objects");
            body.call(Opcode::Invokestatic, class, "hashCode", format!("({})I", spin::erased_type(field.element)));
        }
        if position > 0 {
            body.op(Opcode::Iadd);
        }
    }
    body.return_result();
}

/// Writes a method that passes the components on to a concatenation, and returns that one's recipe.
fn write_to_string(
    thread: &Thread,
    spinner: &mut Spinner,
    site: &Specifier,
    fields: &[&'static Field],
) -> Attempt<Option<Object>> {
    let names = site.caller.pool().text_of(site.argument(1)?, Tag::String)?;
    let names: Vec<_> = names.split(|&byte| byte == b';').filter(|_| !names.is_empty()).collect();
    require(names.len() == fields.len() && !names.contains(&&b""[..]))?;
    let simple_name = SIMPLE_NAME.call(thread, &[site.caller.mirror(thread)?.into()])?.object();
    let mut recipe = Recipe::default();
    recipe.text(&simple_name.ok_or(Declined::Unusual)?.to_mutf8());
    recipe.text(b"[");
    for (position, (name, field)) in names.into_iter().zip(fields).enumerate() {
        recipe.text(&[if position == 0 { &b""[..] } else { b", " }, name, b"="].concat());
        recipe.argument(field.field_type());
    }
    recipe.text(b"]");
    let CallSite { target, appendix } = recipe.link(thread)?;
    let descriptor = format!("({OBJECT}[B){STRING}");
    let mut body = spinner.body(AccessFlags::STATIC, site.name, &descriptor);
    body.code.max_stack += u16::from(target.parameter_slots);
    fields.iter().for_each(|field| _ = body.load_object(0).with_field(Opcode::Getfield, field));
    body.load_object(1).invoke(target.class, target).return_result();
    Ok(appendix)
}
