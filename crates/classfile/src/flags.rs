//! Access and property flags. The same bit means different things on a class, a field and a method.

bitflags::bitflags! {
    /// The flags of a class, field, method, parameter or module directive. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u16 {
        /// Accessible from any package.
        const PUBLIC = 0x0001;
        /// Accessible within the nest only.
        const PRIVATE = 0x0002;
        /// Accessible within the package and subclasses.
        const PROTECTED = 0x0004;
        /// Belongs to the class, not to an instance.
        const STATIC = 0x0008;
        /// Cannot be extended, overridden or reassigned.
        const FINAL = 0x0010;
        /// On a class: `invokespecial` searches from the direct superclass.
        const SUPER = 0x0020;
        /// On a method: runs with a monitor held.
        const SYNCHRONIZED = 0x0020;
        /// On a field: accesses are ordered between threads.
        const VOLATILE = 0x0040;
        /// On a method: made by the compiler to forward a call.
        const BRIDGE = 0x0040;
        /// On a field: not serialised.
        const TRANSIENT = 0x0080;
        /// On a method: takes a variable number of arguments.
        const VARARGS = 0x0080;
        /// Implemented outside Java.
        const NATIVE = 0x0100;
        /// An interface.
        const INTERFACE = 0x0200;
        /// Has no instances, or no body.
        const ABSTRACT = 0x0400;
        /// `strictfp`.
        const STRICT = 0x0800;
        /// Not in the source code.
        const SYNTHETIC = 0x1000;
        /// An annotation interface.
        const ANNOTATION = 0x2000;
        /// An enum class or one of its constants.
        const ENUM = 0x4000;
        /// On a class: the file describes a module.
        const MODULE = 0x8000;
    }
}

/// What a set of flags is attached to, which decides the name of each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagOwner {
    /// The class itself.
    Class,
    /// An entry of `InnerClasses`.
    InnerClass,
    /// A field.
    Field,
    /// A method.
    Method,
    /// An entry of `MethodParameters`.
    Parameter,
    /// A module.
    Module,
    /// A module's `requires`.
    Requires,
    /// A module's `exports` or `opens`.
    Exports,
}

impl FlagOwner {
    /// The names of bits 0 to 15, with `-` for an unassigned one.
    fn bit_names(self) -> &'static str {
        match self {
            Self::Class => "PUBLIC - - - FINAL SUPER - - - INTERFACE ABSTRACT - SYNTHETIC ANNOTATION ENUM MODULE",
            Self::InnerClass => {
                "PUBLIC PRIVATE PROTECTED STATIC FINAL - - - - INTERFACE ABSTRACT - SYNTHETIC ANNOTATION ENUM -"
            }
            Self::Field => "PUBLIC PRIVATE PROTECTED STATIC FINAL - VOLATILE TRANSIENT - - - - SYNTHETIC - ENUM -",
            Self::Method => {
                "PUBLIC PRIVATE PROTECTED STATIC FINAL SYNCHRONIZED BRIDGE VARARGS NATIVE - ABSTRACT STRICT SYNTHETIC"
            }
            Self::Parameter => "- - - - FINAL - - - - - - - SYNTHETIC - - MANDATED",
            Self::Module => "- - - - - OPEN - - - - - - SYNTHETIC - - MANDATED",
            Self::Requires => "- - - - - TRANSITIVE STATIC_PHASE - - - - - SYNTHETIC - - MANDATED",
            Self::Exports => "- - - - - - - - - - - - SYNTHETIC - - MANDATED",
        }
    }
}

impl AccessFlags {
    /// The specification's names, without `ACC_`, of the bits that are set and mean something on `owner`.
    pub fn names(self, owner: FlagOwner) -> impl Iterator<Item = &'static str> {
        let names = owner.bit_names().split(' ').enumerate();
        names.filter(move |&(bit, name)| self.bits() >> bit & 1 == 1 && name != "-").map(|(_, name)| name)
    }

    /// Whether [`Self::STATIC`] is set.
    pub fn is_static(self) -> bool {
        self.contains(Self::STATIC)
    }

    /// Whether [`Self::INTERFACE`] is set.
    pub fn is_interface(self) -> bool {
        self.contains(Self::INTERFACE)
    }
}

impl From<u16> for AccessFlags {
    fn from(bits: u16) -> Self {
        Self::from_bits_retain(bits)
    }
}
