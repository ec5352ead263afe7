//! The two ways to write the name of a class or a package (JVMS §4.2.1). Source code and reflection have dots, as in
//! `java.lang.String`; class files have the *internal form* with slashes, as in `java/lang/String`.

use crate::mutf8;

/// A name with dots, from its internal form in modified UTF-8 or as a Rust string.
pub fn dotted(internal_form: impl AsRef<[u8]>) -> String {
    mutf8::to_string_lossy(internal_form.as_ref()).replace('/', ".")
}

/// The internal form of a name with dots.
pub fn internal_form(dotted: &str) -> String {
    dotted.replace('.', "/")
}

/// The package of a class, both in internal form. The unnamed package is empty.
pub fn package_of(class: &[u8]) -> &[u8] {
    &class[..class.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}
