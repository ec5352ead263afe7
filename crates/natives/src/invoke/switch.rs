//! Pattern switches, in place of `SwitchBootstraps`.
//!
//! The target takes the selector and the case to start from. It gives the first case that matches from there on,
//! -1 for null, and the number of cases if none does.

use classfile::{AccessFlags, Constant, ElementType, Kind, Opcode};
use runtime::{CallSite, Class, KnownField, Thread, vm};

use super::bootstrap::{Signature, Specifier};
use super::spin::{OBJECT, Spinner};
use super::{Attempt, Declined, usually};

static ENUM_NAME: KnownField = KnownField::new("java/lang/Enum", "name");

enum Case {
    Type(&'static Class),
    Text(&'static [u8]),
    Integer(i32),
}

/// Stands in for `typeSwitch`.
pub(super) fn link_on_types(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    link(thread, site, &read(thread, site)?.1, false)
}

/// Stands in for `enumSwitch`, where a text is the name of a constant.
pub(super) fn link_on_enum(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    let (selector, cases) = read(thread, site)?;
    let is_enum =
        selector.superclass == Some(ENUM_NAME.get(thread)?.class) && selector.flags.contains(AccessFlags::ENUM);
    let fits = |case: &Case| match *case {
        Case::Type(class) => class == selector,
        Case::Text(name) => !name.is_empty(),
        Case::Integer(_) => false,
    };
    usually(is_enum && cases.iter().all(fits))?;
    link(thread, site, &cases, true)
}

/// The selector's type, and the cases.
fn read(thread: &Thread, site: &Specifier) -> Attempt<(&'static Class, Vec<Case>)> {
    let (pool, int) = (site.caller.pool(), vm().known().primitive(ElementType::Int));
    let Signature { parameters, result } = Signature::resolve(thread, site.caller, site.descriptor)?;
    let [selector, start] = parameters[..] else { return Err(Declined::Unusual) };
    // Pattern switches were a preview, with other rules, before JDK 21.
    usually(!selector.is_primitive() && start == int && result == int && vm().jdk.feature_version() >= 21)?;
    let case = |index| match pool.get(index)? {
        Constant::Class(_) => Ok(Case::Type(site.caller.resolve_class(thread, index)?)),
        Constant::String(text) => Ok(Case::Text(pool.utf8(text)?)),
        Constant::Integer(value) => Ok(Case::Integer(value)),
        _ => Err(Declined::Unusual),
    };
    Ok((selector, site.arguments.iter().map(case).collect::<Attempt<_>>()?))
}

fn link(thread: &Thread, site: &Specifier, cases: &[Case], compares_names: bool) -> Attempt<CallSite> {
    let count = i16::try_from(cases.len() + 1).map_err(|_| Declined::Unusual)? - 1;
    let name_field = ENUM_NAME.get(thread)?;
    let mut spinner = Spinner::beside(site.caller, "$$TypeSwitch");
    let mut body = spinner.body(AccessFlags::STATIC, "typeSwitch", site.descriptor);
    let starts: Vec<_> = (0..=count).map(|_| body.code.label()).collect();
    let (null, restart, out_of_range) = (body.code.label(), body.code.label(), body.code.label());
    body.load_object(0).code.branch(Opcode::Ifnull, null).load(Kind::Int, 1).branch(Opcode::Ifne, restart);
    for (position, case) in cases.iter().enumerate() {
        let next = starts[position + 1];
        body.code.bind(starts[position]);
        match *case {
            Case::Type(class) => {
                _ = body.load_object(0).with_class(Opcode::Instanceof, class).code.branch(Opcode::Ifeq, next)
            }
            Case::Text(text) => {
                body.text(text).load_object(0);
                if compares_names {
                    body.with_field(Opcode::Getfield, name_field);
                }
                body.call(Opcode::Invokevirtual, "java/lang/String", "equals", format!("({OBJECT})Z"));
                body.code.branch(Opcode::Ifeq, next);
            }
            Case::Integer(value) => {
                let (not_number, compare) = (body.code.label(), body.code.label());
                body.load_object(0).with_class_named(Opcode::Instanceof, "java/lang/Number");
                body.code.branch(Opcode::Ifeq, not_number);
                body.load_object(0).unboxed("java/lang/Number", ElementType::Int);
                body.code.branch(Opcode::Goto, compare).bind(not_number);
                body.load_object(0).with_class_named(Opcode::Instanceof, "java/lang/Character");
                body.code.branch(Opcode::Ifeq, next);
                body.load_object(0).unboxed("java/lang/Character", ElementType::Char);
                let label = body.spinner.writer.pool.add(Constant::Integer(value));
                body.code.bind(compare).with_constant(Opcode::LdcW, label).branch(Opcode::IfIcmpne, next);
            }
        }
        body.code.int(position as i16).op(Opcode::Ireturn);
    }
    body.code.bind(starts[cases.len()]).int(count).op(Opcode::Ireturn);
    body.code.bind(restart).load(Kind::Int, 1).table_switch(0, &starts, out_of_range);
    // For null too, a start that is out of range throws.
    body.code.bind(null).bind(out_of_range).load(Kind::Int, 1).int(count + 1);
    body.call(Opcode::Invokestatic, "java/util/Objects", "checkIndex", "(II)I").op(Opcode::Pop);
    body.code.int(-1).op(Opcode::Ireturn);
    drop(body);
    Ok(CallSite { target: &spinner.define_beside(thread, site.caller)?.methods[0], appendix: None })
}
