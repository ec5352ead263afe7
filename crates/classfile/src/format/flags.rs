//! Which combinations of flags are legal (JVMS §4.1, §4.5, §4.6). The rules tightened with versions 49 and 52.

use crate::error::malformed;
use crate::major::{JAVA_5, JAVA_6, JAVA_7, JAVA_8, JAVA_9, JAVA_17};
use crate::{AccessFlags as Flags, Error, ErrorKind, FlagOwner, Result};

const VISIBILITY: Flags = Flags::PUBLIC.union(Flags::PRIVATE).union(Flags::PROTECTED);

/// Fails if any of `forbidden` is set or any of `required` is not. `subject` names what the rule is about.
#[inline]
fn demand(
    flags: Flags,
    required: Flags,
    forbidden: Flags,
    subject: &str,
    owner: FlagOwner,
    offset: usize,
) -> Result<()> {
    let (missing, extra) = (required - flags, flags & forbidden);
    if missing.is_empty() && extra.is_empty() {
        return Ok(());
    }
    let (verb, wrong) = if extra.is_empty() { ("must be", missing) } else { ("cannot be", extra) };
    let names = wrong.names(owner).collect::<Vec<_>>().join(" ").to_lowercase();
    Err(malformed!(offset, "illegal flags {:#06x}: {subject} {verb} {names}", flags.bits()))
}

fn check_visibility(flags: Flags, offset: usize) -> Result<()> {
    if (flags & VISIBILITY).bits().count_ones() > 1 {
        return Err(malformed!(
            offset,
            "illegal flags {:#06x}: more than one of public, private and protected",
            flags.bits()
        ));
    }
    Ok(())
}

fn when(condition: bool, flags: Flags) -> Flags {
    if condition { flags } else { Flags::empty() }
}

pub(super) fn refuse_module(flags: Flags, major: u16, offset: usize) -> Result<()> {
    if major >= JAVA_9 && flags.contains(Flags::MODULE) {
        return Err(Error::new(ErrorKind::NoClassDefFound, offset, format_args!("it is a module, not a class")));
    }
    Ok(())
}

pub(super) fn check_class(flags: Flags, major: u16, offset: usize) -> Result<()> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Class, offset);
    if flags.is_interface() {
        rule(
            when(major >= JAVA_6, Flags::ABSTRACT),
            Flags::FINAL | when(major >= JAVA_5, Flags::SUPER | Flags::ENUM),
            "an interface",
        )
    } else {
        rule(Flags::empty(), when(flags.contains(Flags::ABSTRACT), Flags::FINAL), "an abstract class")?;
        rule(Flags::empty(), when(major >= JAVA_5, Flags::ANNOTATION), "a class")
    }
}

pub(super) fn check_field(flags: Flags, class: Flags, major: u16, offset: usize) -> Result<()> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Field, offset);
    check_visibility(flags, offset)?;
    if class.is_interface() {
        rule(
            Flags::PUBLIC | Flags::STATIC | Flags::FINAL,
            Flags::TRANSIENT | when(major >= JAVA_5, Flags::ENUM),
            "an interface's field",
        )?;
    }
    rule(Flags::empty(), when(flags.contains(Flags::FINAL), Flags::VOLATILE), "a final field")
}

/// Gives the flags that count: all but `static` are ignored on a class initialiser.
pub(super) fn check_method(flags: Flags, name: &[u8], class: Flags, major: u16, offset: usize) -> Result<Flags> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Method, offset);
    if name == b"<clinit>" {
        return rule(when(major >= JAVA_7, Flags::STATIC), Flags::empty(), "a class initializer")
            .and(Ok(Flags::STATIC));
    }
    if class.is_interface() {
        if name == b"<init>" {
            return Err(malformed!(offset, "an interface cannot have a constructor"));
        }
        let required = when(major < JAVA_8, Flags::ABSTRACT)
            | when(major < JAVA_8 || !flags.contains(Flags::PRIVATE), Flags::PUBLIC);
        let forbidden = Flags::FINAL | Flags::NATIVE | when(major >= JAVA_5, Flags::PROTECTED | Flags::SYNCHRONIZED);
        rule(required, forbidden, "an interface's method")?;
        if major < JAVA_5 {
            return rule(Flags::empty(), Flags::STATIC, "an interface's method").and(Ok(flags));
        }
    }
    check_visibility(flags, offset)?;
    if name == b"<init>" {
        let forbidden = Flags::STATIC
            | Flags::FINAL
            | Flags::SYNCHRONIZED
            | Flags::NATIVE
            | Flags::ABSTRACT
            | when(major >= JAVA_5, Flags::BRIDGE);
        rule(Flags::empty(), forbidden, "a constructor")?;
    } else if flags.contains(Flags::ABSTRACT) {
        let by_version =
            when(major >= JAVA_5, Flags::SYNCHRONIZED) | when((JAVA_5..JAVA_17).contains(&major), Flags::STRICT);
        rule(
            Flags::empty(),
            Flags::FINAL | Flags::NATIVE | Flags::PRIVATE | Flags::STATIC | by_version,
            "an abstract method",
        )?;
    }
    Ok(flags)
}
