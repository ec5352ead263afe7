//! Pattern switches, in place of `SwitchBootstraps`.
//!
//! The target takes the selector and the case to start from. It gives the first case that matches from there on,
//! -1 for null, and the number of cases if none does.

use classfile::writer::Label;
use classfile::{AccessFlags, Constant, ConstantIndex, ElementType, Kind, Opcode, ReferenceKind, Tag};
use classloader::Change;
use runtime::{CallSite, Class, KnownField, Thread, vm};

use crate::bootstrap::{Signature, Specifier};
use crate::spin::{Body, OBJECT, Spinner};
use crate::{Attempt, Declined, require};

static ENUM_NAME: KnownField = KnownField::new("java/lang/Enum", "name");

enum Case {
    Type(&'static Class),
    Text(&'static [u8]),
    Integer(i32),
    /// An enum class, and the name of one of its constants.
    Constant(&'static Class, &'static [u8]),
}

/// Stands in for `typeSwitch`.
pub(crate) fn link_on_types(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    link(thread, site, &read(thread, site)?.1)
}

/// Stands in for `enumSwitch`, where a text is the name of a constant.
pub(crate) fn link_on_enum(thread: &Thread, site: &Specifier) -> Attempt<CallSite> {
    let (selector, cases) = read(thread, site)?;
    require(is_enum(selector))?;
    let named = |case| match case {
        Case::Type(class) if class == selector => Ok(case),
        Case::Text(name) if !name.is_empty() => Ok(Case::Constant(selector, name)),
        _ => Err(Declined::Unusual),
    };
    link(thread, site, &cases.into_iter().map(named).collect::<Attempt<Vec<_>>>()?)
}

fn is_enum(class: &Class) -> bool {
    class.flags.contains(AccessFlags::ENUM) && class.superclass.is_some_and(|above| above.name == b"java/lang/Enum")
}

/// The arguments in a dynamic constant that calls the static method `of` of the class `owner`.
fn factory_arguments(
    thread: &Thread,
    site: &Specifier,
    index: ConstantIndex,
    owner: &str,
) -> Attempt<Vec<ConstantIndex>> {
    let constant = Specifier::read(thread, site.caller, index)?;
    let is_call = |handle, class: &str, name: &str| {
        let (kind, _, method) = site.handle(handle)?;
        require(
            kind == ReferenceKind::InvokeStatic && [method.class_name, method.name] == [class, name].map(str::as_bytes),
        )
    };
    is_call(constant.bootstrap_method, "java/lang/invoke/ConstantBootstraps", "invoke")?;
    is_call(constant.argument(0)?, owner, "of")?;
    Ok(constant.arguments.iter().skip(1).collect())
}

/// Reads what `javac` writes for a qualified enum constant: `EnumDesc.of(ClassDesc.of(class), name)`.
fn read_constant(thread: &Thread, site: &Specifier, index: ConstantIndex) -> Attempt<Case> {
    let [class, name] = factory_arguments(thread, site, index, "java/lang/Enum$EnumDesc")?[..] else {
        return Err(Declined::Unusual);
    };
    let [class] = factory_arguments(thread, site, class, "java/lang/constant/ClassDesc")?[..] else {
        return Err(Declined::Unusual);
    };
    let text = |index| site.caller.pool().text_of(index, Tag::String);
    let class: Vec<_> = text(class)?.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect();
    let class = site.caller.loader.require(thread, &class)?;
    require(is_enum(class) && site.caller.check_access_to(class).is_ok())?;
    Ok(Case::Constant(class, text(name)?))
}

/// The selector's type, and the cases.
fn read(thread: &Thread, site: &Specifier) -> Attempt<(&'static Class, Vec<Case>)> {
    let (pool, int) = (site.caller.pool(), vm().known().primitive(ElementType::Int));
    let Signature { parameters, result } = Signature::resolve(thread, site.caller, site.descriptor)?;
    let [selector, start] = parameters[..] else { return Err(Declined::Unusual) };
    require(!selector.is_primitive() && start == int && result == int && vm().jdk.has(Change::PatternSwitches))?;
    let case = |index| match pool.get(index)? {
        Constant::Class(_) => Ok(Case::Type(site.caller.resolve_class(thread, index)?)),
        Constant::String(text) => Ok(Case::Text(pool.utf8(text)?)),
        Constant::Integer(value) => Ok(Case::Integer(value)),
        Constant::Dynamic { .. } => read_constant(thread, site, index),
        _ => Err(Declined::Unusual),
    };
    Ok((selector, site.arguments.iter().map(case).collect::<Attempt<_>>()?))
}

/// Jumps unless the object on top of the stack equals the string below it.
fn write_text_test(body: &mut Body, differs: Label) {
    body.call(Opcode::Invokevirtual, "java/lang/String", "equals", format!("({OBJECT})Z"));
    body.code.branch(Opcode::Ifeq, differs);
}

fn link(thread: &Thread, site: &Specifier, cases: &[Case]) -> Attempt<CallSite> {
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
            Case::Text(text) => write_text_test(body.text(text).load_object(0), next),
            Case::Constant(class, name) => {
                body.load_object(0).with_class(Opcode::Instanceof, class).code.branch(Opcode::Ifeq, next);
                write_text_test(body.text(name).load_object(0).with_field(Opcode::Getfield, name_field), next);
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
