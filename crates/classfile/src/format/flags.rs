//! Which combinations of flags are legal (JVMS §4.1, §4.5, §4.6). The rules tightened with versions 49 and 52.

use crate::error::malformed;
use crate::{AccessFlags as F, Error, ErrorKind, FlagOwner, Result};

const VISIBILITY: F = F::PUBLIC.union(F::PRIVATE).union(F::PROTECTED);

/// Fails if any of `forbidden` is set or any of `required` is not. `subject` names what the rule is about.
#[inline]
fn demand(flags: F, required: F, forbidden: F, subject: &str, owner: FlagOwner, offset: usize) -> Result<()> {
    let (missing, extra) = (required - flags, flags & forbidden);
    if missing.is_empty() && extra.is_empty() {
        return Ok(());
    }
    let (verb, wrong) = if extra.is_empty() { ("must be", missing) } else { ("cannot be", extra) };
    let names = wrong.names(owner).collect::<Vec<_>>().join(" ").to_lowercase();
    Err(malformed!(offset, "illegal flags {:#06x}: {subject} {verb} {names}", flags.bits()))
}

fn check_visibility(flags: F, offset: usize) -> Result<()> {
    if (flags & VISIBILITY).bits().count_ones() > 1 {
        return Err(malformed!(
            offset,
            "illegal flags {:#06x}: more than one of public, private and protected",
            flags.bits()
        ));
    }
    Ok(())
}

fn when(condition: bool, flags: F) -> F {
    if condition { flags } else { F::empty() }
}

pub(super) fn refuse_module(flags: F, major: u16, offset: usize) -> Result<()> {
    if major >= 53 && flags.contains(F::MODULE) {
        return Err(Error::new(ErrorKind::NoClassDefFound, offset, format_args!("it is a module, not a class")));
    }
    Ok(())
}

pub(super) fn check_class(flags: F, major: u16, offset: usize) -> Result<()> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Class, offset);
    if flags.is_interface() {
        rule(when(major >= 50, F::ABSTRACT), F::FINAL | when(major >= 49, F::SUPER | F::ENUM), "an interface")
    } else {
        rule(F::empty(), when(flags.contains(F::ABSTRACT), F::FINAL), "an abstract class")?;
        rule(F::empty(), when(major >= 49, F::ANNOTATION), "a class")
    }
}

pub(super) fn check_field(flags: F, class: F, major: u16, offset: usize) -> Result<()> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Field, offset);
    check_visibility(flags, offset)?;
    if class.is_interface() {
        rule(F::PUBLIC | F::STATIC | F::FINAL, F::TRANSIENT | when(major >= 49, F::ENUM), "an interface's field")?;
    }
    rule(F::empty(), when(flags.contains(F::FINAL), F::VOLATILE), "a final field")
}

/// Gives the flags that count: all but `static` are ignored on a class initialiser.
pub(super) fn check_method(flags: F, name: &[u8], class: F, major: u16, offset: usize) -> Result<F> {
    let rule = |required, forbidden, subject| demand(flags, required, forbidden, subject, FlagOwner::Method, offset);
    if name == b"<clinit>" {
        return rule(when(major >= 51, F::STATIC), F::empty(), "a class initializer").and(Ok(F::STATIC));
    }
    if class.is_interface() {
        if name == b"<init>" {
            return Err(malformed!(offset, "an interface cannot have a constructor"));
        }
        let required = when(major < 52, F::ABSTRACT) | when(major < 52 || !flags.contains(F::PRIVATE), F::PUBLIC);
        let forbidden = F::FINAL | F::NATIVE | when(major >= 49, F::PROTECTED | F::SYNCHRONIZED);
        rule(required, forbidden, "an interface's method")?;
        if major < 49 {
            return rule(F::empty(), F::STATIC, "an interface's method").and(Ok(flags));
        }
    }
    check_visibility(flags, offset)?;
    if name == b"<init>" {
        let forbidden = F::STATIC | F::FINAL | F::SYNCHRONIZED | F::NATIVE | F::ABSTRACT | when(major >= 49, F::BRIDGE);
        rule(F::empty(), forbidden, "a constructor")?;
    } else if flags.contains(F::ABSTRACT) {
        let by_version = when(major >= 49, F::SYNCHRONIZED) | when((49..61).contains(&major), F::STRICT);
        rule(F::empty(), F::FINAL | F::NATIVE | F::PRIVATE | F::STATIC | by_version, "an abstract method")?;
    }
    Ok(flags)
}
