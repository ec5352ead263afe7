//! Keeps text from class files from acting as anything but text in a terminal, a page or a script.

use std::borrow::Cow;

use classfile::mutf8;

/// Whether a terminal acts on a character: controls, line separators, and marks that reorder what follows.
pub fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Appends a UTF-16 code unit as Java source escapes it: `\n`, `\"` or `\u001b`.
pub fn push_escaped(text: &mut String, unit: u16) {
    match u8::try_from(unit) {
        Ok(b'\x08') => text.push_str("\\b"),
        Ok(b'\t') => text.push_str("\\t"),
        Ok(b'\n') => text.push_str("\\n"),
        Ok(b'\x0c') => text.push_str("\\f"),
        Ok(b'\r') => text.push_str("\\r"),
        Ok(itself @ (b'"' | b'\'' | b'\\')) => text.extend(['\\', itself.into()]),
        _ => text.push_str(&format!("\\u{unit:04x}")),
    }
}

/// Escapes the characters that `chosen` picks, which must all be below U+10000.
pub fn escape_where(text: &str, chosen: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&chosen) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if chosen(character) { push_escaped(&mut escaped, character as u16) } else { escaped.push(character) }
    }
    escaped.into()
}

/// One line that is safe on a terminal: control characters become Java escapes.
pub fn terminal(text: &str) -> Cow<'_, str> {
    escape_where(text, is_active)
}

/// A name in modified UTF-8, made safe like [`terminal`]. Lone surrogates become Java escapes too.
pub fn name(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => terminal(text),
        Err(_) => escape_units(mutf8::utf16_units(bytes), is_active).into(),
    }
}

/// UTF-16 code units as a Java string literal, with its quotes, that is safe on a terminal.
pub fn string_literal(units: impl IntoIterator<Item = u16>) -> String {
    format!("\"{}\"", escape_units(units, |character| is_active(character) || matches!(character, '"' | '\\')))
}

fn escape_units(units: impl IntoIterator<Item = u16>, chosen: impl Fn(char) -> bool) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(character) if chosen(character) => push_escaped(&mut text, character as u16),
            Ok(character) => text.push(character),
            Err(lone) => push_escaped(&mut text, lone.unpaired_surrogate()),
        }
    }
    text
}

/// Text for an HTML element or a quoted attribute.
pub fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// A JSON string, with its quotes, that is also safe on a terminal.
pub fn json_string(text: &str) -> String {
    json_on_terminal(&serde_json::Value::from(text).to_string()).into_owned()
}

/// Escapes what JSON allows in a string but a terminal acts on. `json` has no line breaks between its tokens.
pub fn json_on_terminal(json: &str) -> Cow<'_, str> {
    escape_where(json, is_active)
}

/// JSON that can stand in a `<script>` element: without `<` there is no `</script>` and no `<!--`.
pub fn json_in_script(json: &str) -> Cow<'_, str> {
    escape_where(json, |character| character == '<')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spells_escapes_as_java_does() {
        assert_eq!(terminal("a\x1b[2J\n\u{9b}é"), r"a\u001b[2J\n\u009bé");
        assert_eq!(string_literal([0x22, 0xd800, 0x5c, 0xd83d, 0xde00]), r#""\"\ud800\\😀""#);
        assert_eq!(name(b"\xed\xa0\x80\xc0\x80"), r"\ud800\u0000");
        assert_eq!(html("<a href='&'>"), "&lt;a href=&#39;&amp;&#39;&gt;");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn json_keeps_its_meaning(text in r"(</script>|[\x00-\xff\u{2028}😀])*") {
            let json = json_in_script(&json_string(&text)).into_owned();
            prop_assert!(!json.contains(|character| character == '<' || is_active(character)));
            prop_assert_eq!(serde_json::from_str::<String>(&json)?, text);
        }

        #[test]
        fn no_bytes_give_a_control_character(bytes: Vec<u8>) {
            prop_assert!(!name(&bytes).contains(is_active));
        }
    }
}
