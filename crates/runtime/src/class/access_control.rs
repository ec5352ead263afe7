//! Access to classes (JVMS §5.4.4): packages and modules.

use classfile::AccessFlags;

use crate::failure::exceptions;
use crate::{Class, Failure, dotted};

impl Class {
    /// Whether both are in the same run-time package.
    pub fn is_in_same_package(&self, other: &Class) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    /// Whether it is one of the accessors that reflection generates on older JDKs, which may access anything.
    pub(crate) fn is_magic_accessor(&self) -> bool {
        self.loader.may_define_accessors && self.extends_boot_class("jdk/internal/reflect/MagicAccessorImpl")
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

    /// Where the class is, as HotSpot's messages say it.
    pub(crate) fn location(&self) -> String {
        let module = self.module.name().map_or("unnamed module".into(), |name| format!("module {name}"));
        format!("{module} of loader {}", self.loader.name)
    }

    /// Where two classes are, as HotSpot's messages say it.
    pub(crate) fn locate_with(&self, other: &Class) -> String {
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
