//! Access to members (JVMS §5.4.4). That of a private one may have to load the host of its nest.

use classfile::{AccessFlags, Attribute};

use super::throwing;
use crate::failure::exceptions;
use crate::{Class, Result, Thread};

impl Class {
    /// The host of its nest. A class whose claim to a nest does not hold is its own host.
    pub fn nest_host(&'static self, thread: &Thread) -> Result<&'static Class> {
        if let Some(host) = self.nest_host.get() {
            return Ok(host);
        }
        let claimed = match self.attribute("NestHost") {
            Some(Attribute::NestHost(index))
                if self.file.version.major >= classfile::major::JAVA_11 && !self.is_hidden =>
            {
                match self.resolve_class(thread, index) {
                    Ok(host) => Some(host),
                    Err(thrown) => throwing::catch(thread, exceptions::LINKAGE).map(|_| None).ok_or(thrown)?,
                }
            }
            _ => None,
        };
        let lists_this = |host: &&Class| match host.attribute("NestMembers") {
            Some(Attribute::NestMembers(members)) if host.file.version.major >= classfile::major::JAVA_11 => {
                members.iter().any(|member| host.pool().class_name(member).is_ok_and(|name| name == self.name))
            }
            _ => false,
        };
        let host = claimed.filter(|host| host.is_in_same_package(self)).filter(lists_this);
        Ok(self.nest_host.get_or_init(|| host.unwrap_or(self)))
    }

    /// Whether this class may use a member with `flags` that `declaring` declares, naming it through `referenced`.
    pub(crate) fn can_access_member(
        &'static self,
        thread: &Thread,
        referenced: &Class,
        declaring: &'static Class,
        flags: AccessFlags,
    ) -> Result<bool> {
        let allowed = if flags.contains(AccessFlags::PUBLIC) || self == declaring {
            true
        } else if flags.contains(AccessFlags::PRIVATE) {
            self.is_in_same_package(declaring) && self.nest_host(thread)? == declaring.nest_host(thread)?
        } else {
            let is_related = || {
                flags.contains(AccessFlags::STATIC)
                    || referenced == declaring
                    || referenced.is_subtype_of(self)
                    || self.is_subtype_of(referenced)
            };
            let inherits = flags.contains(AccessFlags::PROTECTED) && self.is_subtype_of(declaring) && is_related();
            inherits || self.is_in_same_package(declaring)
        };
        Ok(allowed || self.is_magic_accessor())
    }
}
