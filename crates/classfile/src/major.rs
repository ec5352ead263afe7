//! The major versions of the class-file format at which a rule changed (JVMS §4.1), by their Java release.

/// The first.
pub const JAVA_1_1: u16 = 45;
/// Modified UTF-8 must use its shortest form.
pub const JAVA_1_4: u16 = 48;
/// Generics, annotations and enums; names need no longer be Java identifiers.
pub const JAVA_5: u16 = 49;
/// Stack maps, with inference to fall back on.
pub const JAVA_6: u16 = 50;
/// `invokedynamic` and method handles; no subroutines, and no falling back.
pub const JAVA_7: u16 = 51;
/// Interfaces have methods with bodies.
pub const JAVA_8: u16 = 52;
/// Modules; only an initialiser may set a final field.
pub const JAVA_9: u16 = 53;
/// Nests and dynamic constants.
pub const JAVA_11: u16 = 55;
/// Preview features, marked by the minor version.
pub const JAVA_12: u16 = 56;
/// Records.
pub const JAVA_16: u16 = 60;
/// Sealed classes; all arithmetic is strict.
pub const JAVA_17: u16 = 61;

/// What a major version is above its release.
pub(crate) const ABOVE_RELEASE: u16 = JAVA_1_1 - 1;
