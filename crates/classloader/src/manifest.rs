//! `META-INF/MANIFEST.MF`, as the JAR File Specification and `java.util.jar.Manifest` define it.

use std::fmt;

use hashbrown::HashMap;

/// The JDK refuses a line that does not fit in this many bytes with its line end.
const MAX_LINE: usize = 512;
const MAX_NAME: usize = 70;

/// A jar's manifest: main attributes, and attributes of single entries or packages.
#[derive(Debug, Default)]
pub struct Manifest {
    main: Attributes,
    sections: HashMap<String, Attributes>,
}

/// The `Name: value` pairs of one section.
#[derive(Debug, Default)]
pub struct Attributes(Vec<(String, String)>);

/// A line that `java` refuses too.
#[derive(Clone, Debug, PartialEq)]
pub struct ManifestError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: &'static str,
}

impl Attributes {
    /// The value of an attribute. Letter case in its name does not matter, and the last of several counts.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

impl Manifest {
    /// Parses a manifest. As in the JDK, a last line with no line end is ignored.
    pub fn parse(bytes: &[u8]) -> Result<Self, ManifestError> {
        let mut manifest = Self::default();
        let mut lines = Lines { rest: bytes, number: 0 };
        let mut section = Some(&mut manifest.main);
        while let Some(line) = lines.next_joined()? {
            if line.is_empty() {
                section = None;
                continue;
            }
            let (name, value) = split_attribute(&line).map_err(|cause| lines.error(cause))?;
            match &mut section {
                Some(attributes) => attributes.0.push((name, value)),
                None if name.eq_ignore_ascii_case("Name") => {
                    section = Some(manifest.sections.entry(value).or_default())
                }
                None => return Err(lines.error("after an empty line, a section must start with `Name: `")),
            }
        }
        Ok(manifest)
    }

    /// The attributes of the jar as a whole, such as `Main-Class`.
    pub fn main(&self) -> &Attributes {
        &self.main
    }

    /// An attribute of a package (written with slashes): from the package's own section, or else the main one.
    pub fn package_attribute(&self, package: &str, name: &str) -> Option<&str> {
        let own = self.sections.get(&format!("{package}/")).and_then(|section| section.get(name));
        own.or_else(|| self.main.get(name))
    }

    /// Whether all classes of a package (written with slashes) must come from this jar.
    pub fn seals(&self, package: &str) -> bool {
        self.package_attribute(package, "Sealed").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}

fn split_attribute(line: &[u8]) -> Result<(String, String), &'static str> {
    let line = String::from_utf8_lossy(line);
    let parts = line.split_once(':').and_then(|(name, rest)| Some((name, rest.strip_prefix(' ')?)));
    let (name, value) = parts.ok_or("expected `Name: value`, with a space after the colon")?;
    if name.starts_with('\u{feff}') {
        return Err("the file starts with a byte order mark; save it without one");
    }
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    if !(1..=MAX_NAME).contains(&name.len()) || !name.bytes().all(is_allowed) {
        return Err("an attribute's name is 1 to 70 letters, digits, `-` and `_`");
    }
    Ok((name.to_owned(), value.to_owned()))
}

struct Lines<'a> {
    rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    /// The next line with its continuations, which start with a space. They may split a character.
    fn next_joined(&mut self) -> Result<Option<Vec<u8>>, ManifestError> {
        let Some(first) = self.next()? else { return Ok(None) };
        let mut line = first.to_vec();
        while !line.is_empty() && self.rest.starts_with(b" ") {
            let Some(continuation) = self.next()? else { return Ok(None) };
            line.extend_from_slice(&continuation[1..]);
        }
        Ok(Some(line))
    }

    fn next(&mut self) -> Result<Option<&'a [u8]>, ManifestError> {
        self.number += 1;
        let end = self.rest.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        if end.unwrap_or(self.rest.len()) >= MAX_LINE {
            return Err(self.error("the line is longer than 511 bytes; continue it on lines that start with a space"));
        }
        let Some(end) = end else { return Ok(None) };
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix(b"\r\n").unwrap_or(&rest[1..]);
        Ok(Some(line))
    }

    fn error(&self, cause: &'static str) -> ManifestError {
        ManifestError { line: self.number, cause }
    }
}

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of the manifest: {}", self.line, self.cause)
    }
}

impl std::error::Error for ManifestError {}
