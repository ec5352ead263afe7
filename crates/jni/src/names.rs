//! The names of the C functions behind native methods ("Resolving Native Method Names" in JNI's specification).

use std::ffi::CString;
use std::fmt::Write;

use classfile::mutf8;

/// The short name, and then the long one that tells overloads apart. A name that cannot be mangled is left out.
pub(crate) fn of(class: &[u8], name: &[u8], descriptor: &[u8]) -> Vec<CString> {
    let Some((class, name)) = mangle(class).zip(mangle(name)) else { return Vec::new() };
    let parameters = &descriptor[1..descriptor.iter().rposition(|&byte| byte == b')').unwrap_or(1)];
    let short = format!("Java_{class}_{name}");
    let long = mangle(parameters).map(|parameters| format!("{short}__{parameters}"));
    [Some(short), long].into_iter().filter_map(|name| CString::new(name?).ok()).collect()
}

fn mangle(text: &[u8]) -> Option<String> {
    let mut mangled = String::with_capacity(text.len());
    let mut starts_name = true;
    for unit in mutf8::utf16_units(text) {
        match u8::try_from(unit) {
            // After an underscore, these would read as escapes.
            Ok(b'0'..=b'3') if starts_name => return None,
            Ok(byte) if byte.is_ascii_alphanumeric() => mangled.push(byte.into()),
            Ok(b'/') => mangled.push('_'),
            Ok(b'_') => mangled.push_str("_1"),
            Ok(b';') => mangled.push_str("_2"),
            Ok(b'[') => mangled.push_str("_3"),
            _ => write!(mangled, "_0{unit:04x}").ok()?,
        }
        starts_name = unit == u16::from(b'/');
    }
    Some(mangled)
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn names_are_those_that_javac_writes_into_headers() {
        let names = of("p/q_r/A$é".as_bytes(), b"f", b"(I[Ljava/lang/String;)V");
        let expected = [c"Java_p_q_1r_A_00024_000e9_f", c"Java_p_q_1r_A_00024_000e9_f__I_3Ljava_lang_String_2"];
        assert_eq!(names, expected.map(std::ffi::CString::from));
    }

    #[test]
    fn a_name_that_would_read_as_an_escape_has_no_function() {
        assert!(of(b"p/1x", b"f", b"()V").is_empty());
        assert_eq!(of(b"p/X", b"f", b"(Lp/1x;)V").len(), 1);
    }
}
