//! `file:` URLs, spelled as the JDK spells them: a program sees them in its classes' code sources.

use std::ffi::OsString;
use std::fmt::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const SCHEME: &str = "file:";

/// The URL of an absolute path. A directory's ends with a slash.
pub(crate) fn from_path(path: &Path) -> String {
    let mut url = SCHEME.to_owned();
    for &byte in path.as_os_str().as_bytes() {
        if byte.is_ascii_graphic() && !br##"=;?#<>%"{}|\^[]`"##.contains(&byte) {
            url.push(byte.into());
        } else {
            // The JDK writes lower-case digits, which `percent_encoding` cannot.
            let _ = write!(url, "%{byte:02x}");
        }
    }
    if path.is_dir() && !url.ends_with('/') {
        url.push('/');
    }
    url
}

/// The path of a URL that this module made.
pub(crate) fn to_path(url: &str) -> PathBuf {
    OsString::from_vec(percent_encoding::percent_decode_str(&url[SCHEME.len()..]).collect()).into()
}

/// Resolves an element of a `Class-Path` attribute against its jar's URL. `None` for one that is no local file.
pub(crate) fn resolve(base: &str, reference: &str) -> Option<String> {
    let path = match reference.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, path)) => scheme.eq_ignore_ascii_case("file").then_some(path)?,
        None => reference,
    };
    let path = match path.strip_prefix("//") {
        Some(with_host) => Some(with_host.trim_start_matches("localhost")).filter(|path| path.starts_with('/'))?,
        None => path,
    };
    if path.starts_with('/') {
        return Some(format!("{SCHEME}{path}"));
    }
    let mut segments: Vec<&str> = base.split('/').collect();
    segments.pop();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." if segments.len() > 1 => segments.truncate(segments.len() - 1),
            _ => segments.push(segment),
        }
    }
    if matches!(path.rsplit('/').next(), Some("." | "..")) {
        segments.push("");
    }
    Some(segments.join("/"))
}
