//! Cutting the text of a variable or an `@argfile` into arguments, and an argument into name and value.

use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

/// Splits `name=value` at its first `=`.
pub fn split_assignment(word: &OsStr) -> (&OsStr, Option<&OsStr>) {
    let mut parts = word.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    (parts.next().unwrap_or_default(), parts.next())
}

/// `word` without `prefix`, if it starts so.
pub fn strip_prefix<'a>(word: &'a OsStr, prefix: &str) -> Option<&'a OsStr> {
    word.as_bytes().strip_prefix(prefix.as_bytes()).map(OsStr::from_bytes)
}

/// `prefix` followed by `word`.
pub fn with_prefix(prefix: &str, word: &OsStr) -> OsString {
    [prefix.as_ref(), word].into_iter().collect()
}

/// The words of a variable such as `JAVA_TOOL_OPTIONS`: quotes group, and nothing escapes. `None` if a quote is open.
pub fn split_quoted(text: &OsStr) -> Option<Vec<OsString>> {
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut open_quote = None;
    for &byte in text.as_bytes() {
        match open_quote {
            Some(quote) if byte == quote => open_quote = None,
            None if byte.is_ascii_whitespace() => words.extend(word.take()),
            None if is_quote(byte) => {
                open_quote = Some(byte);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(byte),
        }
    }
    open_quote.is_none().then(|| words.into_iter().chain(word).map(OsString::from_vec).collect())
}

/// The words of an `@argfile`: `#` starts a comment, quotes group, and within them a backslash escapes.
pub fn split_argfile(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.iter().copied().peekable();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_whitespace() {
            words.extend(word.take());
        } else if byte == b'#' {
            // As in `java`, the comment takes with it a word that it touches.
            word = None;
            while bytes.next_if(|&byte| !is_line_end(byte)).is_some() {}
        } else if is_quote(byte) {
            read_quoted(&mut bytes, byte, word.get_or_insert_default());
        } else {
            word.get_or_insert_default().push(byte);
        }
    }
    words.into_iter().chain(word.filter(|last| !last.is_empty())).map(OsString::from_vec).collect()
}

/// Reads up to the closing `quote`, or to the end of the line if there is none.
fn read_quoted(bytes: &mut Peekable<impl Iterator<Item = u8>>, quote: u8, word: &mut Vec<u8>) {
    while let Some(byte) = bytes.next_if(|&byte| !is_line_end(byte)).filter(|&byte| byte != quote) {
        if byte != b'\\' {
            word.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'\n' | b'\r') | None => while bytes.next_if(u8::is_ascii_whitespace).is_some() {},
            Some(b'n') => word.push(b'\n'),
            Some(b'r') => word.push(b'\r'),
            Some(b't') => word.push(b'\t'),
            Some(b'f') => word.push(0x0c),
            Some(other) => word.push(other),
        }
    }
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn quoted(word: &[u8]) -> Vec<u8> {
        let escaped = word.iter().flat_map(|&byte| match byte {
            b'\n' => b"\\n".to_vec(),
            b'\r' => b"\\r".to_vec(),
            b'"' | b'\\' => vec![b'\\', byte],
            _ => vec![byte],
        });
        [b'"'].into_iter().chain(escaped).chain(*b"\"\r\n").collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_words_survive_quoting_in_an_argfile(words: Vec<Vec<u8>>) {
            let text: Vec<u8> = words.iter().flat_map(|word| quoted(word)).collect();
            prop_assert_eq!(split_argfile(&text), words.into_iter().map(OsString::from_vec).collect::<Vec<_>>());
        }

        #[test]
        fn both_syntaxes_agree_without_escapes_and_comments(text in r#"([a-zé=-]|[ \t\n]|"[a-z' ]+"|'[a-z" ]+')*"#) {
            prop_assert_eq!(split_quoted(text.as_ref()), Some(split_argfile(text.as_bytes())));
        }
    }
}
