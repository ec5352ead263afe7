//! Access control (JVMS §5.4.4): packages, modules and nests.

use classfile::{AccessFlags, Attribute};

use crate::{Class, Failure, Result, Thread, dotted, exceptions};

impl Class {
    /// Whether both are in the same run-time package.
    pub fn is_in_same_package(&self, other: &Class) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    /// Whether it is one of the accessors that reflection generates on older JDKs, which may access anything.
    pub(crate) fn is_magic_accessor(&self) -> bool {
        self.loader.may_define_accessors && self.extends_boot_class("jdk/internal/reflect/MagicAccessorImpl")
    }

    /// The host of its nest. A class whose claim to a nest does not hold is its own host.
    pub fn nest_host(&'static self, thread: &Thread) -> Result<&'static Class> {
        if let Some(host) = self.nest_host.get() {
            return Ok(host);
        }
        let claimed = match self.attribute("NestHost") {
            Some(Attribute::NestHost(index)) if self.file.version.major >= 55 && !self.is_hidden => {
                match self.resolve_class(thread, index) {
                    Ok(host) => Some(host),
                    Err(thrown) => thread.catch(exceptions::LINKAGE).map(|_| None).ok_or(thrown)?,
                }
            }
            _ => None,
        };
        let lists_this = |host: &&Class| match host.attribute("NestMembers") {
            Some(Attribute::NestMembers(members)) if host.file.version.major >= 55 => {
                members.iter().any(|member| host.pool().class_name(member).is_ok_and(|name| name == self.name))
            }
            _ => false,
        };
        let host = claimed.filter(|host| host.is_in_same_package(self)).filter(lists_this);
        Ok(self.nest_host.get_or_init(|| host.unwrap_or(self)))
    }

    pub(crate) fn join_nest(&self, host: &'static Class) {
        _ = self.nest_host.set(host);
    }

    /// Checks that this class may refer to `other`.
    pub fn check_access_to(&self, other: &Class) -> std::result::Result<(), Failure> {
        let other = other.innermost();
        let is_public = other.flags.contains(AccessFlags::PUBLIC);
        if other.is_primitive() || is_public && self.module == other.module || self.is_in_same_package(other) {
            return Ok(());
        }
        let (from, to) = (self.module, other.module);
        let reason = match is_public {
            true if !from.reads(to) => Some(format!("{from} does not read {to}")),
            true if !to.exports(other.package(), from) => {
                Some(format!("{to} does not export {} to {from}", dotted(other.package())))
            }
            true => return Ok(()),
            false => None,
        };
        let message = match reason {
            _ if self.is_magic_accessor() => return Ok(()),
            Some(reason) => format!("class {self} (in {from}) cannot access class {other} (in {to}) because {reason}"),
            None => format!("failed to access class {other} from class {self} ({})", other.locate_with(self)),
        };
        Err(Failure::new(exceptions::ILLEGAL_ACCESS, message))
    }

    /// Whether this class may use a member with `flags` that `declaring` declares, naming it through `referenced`.
    pub fn can_access_member(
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

    /// Where the class is, as HotSpot's messages say it.
    pub(crate) fn location(&self) -> String {
        let module = self.module.name().map_or("unnamed module".into(), |name| format!("module {name}"));
        format!("{module} of loader {}", self.loader.name)
    }

    /// Where two classes are, as HotSpot's messages say it.
    pub fn locate_with(&self, other: &Class) -> String {
        if self.module == other.module {
            format!("{self} and {other} are in {}", self.location())
        } else {
            format!("{self} is in {}; {other} is in {}", self.location(), other.location())
        }
    }

    /// The `ClassCastException` for casting an instance of this class to `target`.
    pub fn cast_failure(&self, target: &Class) -> Failure {
        let message = format_args!("class {self} cannot be cast to class {target} ({})", self.locate_with(target));
        Failure::new(exceptions::CLASS_CAST, message)
    }
}
