//! Access flags as modifiers and as `ACC_` names. `javap` knows which bits each version of the format defines.

use classfile::{AccessFlags, FlagOwner};

use super::{Listing, Visibility};

/// The release whose `javap` is matched. It stands in for versions that it does not know.
const LATEST_RELEASE: u16 = 25;

impl Visibility {
    pub(super) fn shows(self, flags: AccessFlags) -> bool {
        let visibility = if flags.contains(AccessFlags::PRIVATE) {
            Self::Private
        } else if flags.contains(AccessFlags::PROTECTED) {
            Self::Protected
        } else if flags.contains(AccessFlags::PUBLIC) {
            Self::Public
        } else {
            Self::Package
        };
        self <= visibility
    }
}

/// The bits that have a meaning on `owner` in a release's class files, and `javap`'s name for the owner.
fn defined_bits(owner: FlagOwner, release: u16) -> (u16, &'static str) {
    match (owner, release) {
        (FlagOwner::Class, ..=4) => (0x0631, "CLASS"),
        (FlagOwner::Class, ..=8) => (0x7631, "CLASS"),
        (FlagOwner::Class, _) => (0xf631, "CLASS"),
        (FlagOwner::Field, ..=4) => (0x00df, "FIELD"),
        (FlagOwner::Field, _) => (0x50df, "FIELD"),
        (FlagOwner::Method, ..=1) => (0x053f, "METHOD"),
        (FlagOwner::Method, ..=4) => (0x0d3f, "METHOD"),
        (FlagOwner::Method, ..=16) => (0x1dff, "METHOD"),
        (FlagOwner::Method, _) => (0x15ff, "METHOD"),
        (_, ..=4) => (0x061f, "INNER_CLASS"),
        (_, _) => (0x761f, "INNER_CLASS"),
    }
}

impl Listing<'_> {
    /// The flags without those that the class's version lacks, which get a remark. The JVM ignores them.
    fn defined(&mut self, flags: AccessFlags, owner: FlagOwner) -> AccessFlags {
        let version = self.class.version;
        let release = match version.java_release() {
            12.. if version.minor != 0 => LATEST_RELEASE,
            known @ 1..LATEST_RELEASE => known,
            _ => LATEST_RELEASE,
        };
        let (defined, location) = defined_bits(owner, release);
        let stray = flags.bits() & !defined;
        if stray != 0 {
            self.out.interject(&format!(
                "Error: Access Flags: Unmatched bit position {stray:#x} for location {location} \
                 for class file format RELEASE_{release}\n"
            ));
        }
        (flags.bits() & defined).into()
    }

    /// `public static `, each keyword followed by a space.
    pub(super) fn modifiers(&mut self, flags: AccessFlags, owner: FlagOwner) {
        for name in self.defined(flags, owner).names(owner) {
            match name {
                "ABSTRACT" if flags.is_interface() && owner != FlagOwner::Method => {}
                "SUPER" | "BRIDGE" | "VARARGS" | "INTERFACE" | "SYNTHETIC" | "ANNOTATION" | "ENUM" | "MODULE" => {}
                "STRICT" => self.out.put("strictfp "),
                keyword => write!(self.out, "{} ", keyword.to_ascii_lowercase()),
            }
        }
    }

    /// `flags: (0x0009) ACC_PUBLIC, ACC_STATIC`
    pub(super) fn flags(&mut self, flags: AccessFlags, owner: FlagOwner) {
        let defined = self.defined(flags, owner);
        let mut names: Vec<_> = defined.names(owner).map(|name| ["ACC_", name].concat()).collect();
        if owner == FlagOwner::Class {
            let stray = (0..16).rev().map(|bit| (flags - defined).bits() & 1 << bit).filter(|&bit| bit != 0);
            names.extend(stray.map(|bit| format!("{bit:#x}")));
        }
        writeln!(self.out, "flags: ({:#06x}) {}", flags.bits(), names.join(", "));
    }
}
